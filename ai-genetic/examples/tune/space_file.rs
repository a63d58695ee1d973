//! The file of `--space`: a TOML table for each gene.

use std::path::Path;

use ai_genetic::{Gene, Mixed};
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

const MAX_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    gene: Vec<Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    min: Option<f64>,
    max: Option<f64>,
    #[serde(default)]
    log: bool,
    options: Option<Vec<String>>,
}

impl Entry {
    fn gene(&self) -> Result<Gene> {
        let name = &self.name;
        let bounds = || {
            ensure!(
                self.options.is_none(),
                "gene `{name}` is a number, so it cannot have `options`"
            );
            self.min.zip(self.max).with_context(|| format!("gene `{name}` needs `min` and `max`"))
        };
        let gene = match self.kind.trim().to_lowercase().as_str() {
            "real" => bounds().map(|(min, max)| Gene::real(name, min..=max))?,
            "integer" => {
                let (min, max) = bounds()?;
                let whole = min.fract() == 0.0 && max.fract() == 0.0;
                ensure!(whole, "gene `{name}` is an integer, so its bounds must be whole numbers");
                Gene::integer(name, min as i64..=max as i64)
            }
            "choice" => {
                let unbounded = self.min.or(self.max).is_none();
                ensure!(unbounded, "gene `{name}` is a choice, so it cannot have `min` or `max`");
                let options = self.options.as_ref();
                let options = options.with_context(|| format!("gene `{name}` needs `options`"))?;
                for option in options {
                    // The program gets a genome as one line of words.
                    let one_word = !option.is_empty() && !option.contains(char::is_whitespace);
                    ensure!(one_word, "the option {option:?} of gene `{name}` must be one word");
                }
                Gene::choice(name, options)
            }
            other => bail!("gene `{name}` has the type {other:?}; use real, integer or choice"),
        };
        let gene = if self.log { gene.log_scale() } else { gene };
        // Checked alone, a fault gets the line of its own table.
        Mixed::new([gene.clone()])?;
        Ok(gene)
    }
}

pub fn read(path: &Path) -> Result<Mixed> {
    let name = path.display();
    let unreadable = || format!("cannot read {name}");
    let size = std::fs::metadata(path).with_context(unreadable)?.len();
    ensure!(size <= MAX_BYTES, "{name} is over the limit of {} MiB", MAX_BYTES >> 20);
    let text = std::fs::read_to_string(path).with_context(unreadable)?;
    let place = |offset: usize| {
        let before = text.get(..offset).unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        format!("{name}, line {}, column {column}", before.matches('\n').count() + 1)
    };
    let file: File = toml::from_str(&text).map_err(|error| {
        anyhow!("{}: {}", place(error.span().map_or(0, |span| span.start)), error.message())
    })?;
    let genes = file
        .gene
        .iter()
        .map(|entry| entry.get_ref().gene().with_context(|| place(entry.span().start)));
    Mixed::new(genes.collect::<Result<Vec<_>>>()?).with_context(|| name.to_string())
}
