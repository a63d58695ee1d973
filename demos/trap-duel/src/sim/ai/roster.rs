//! The bred opponents of `roster.toml`.

use std::collections::BTreeMap;

use ai_fsm::Name;
use anyhow::{Context, Result, anyhow, ensure};
use runner::TextFile;
use serde::{Deserialize, Serialize};

use super::genome::Genome;
use super::tree::State;

const VERSION: u32 = 1;
const MAX_OPPONENTS: usize = 64;
const MAX_BYTES: usize = 1 << 20;

/// What an opponent does in an average match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Style {
    /// Traps and snares laid.
    pub traps_laid: f64,
    /// Tokens taken.
    pub tokens: f64,
    /// Strikes landed.
    pub attacks: f64,
}

impl Style {
    /// The three figures.
    pub fn figures(&self) -> [f64; 3] {
        [self.traps_laid, self.tokens, self.attacks]
    }

    /// The style with these [`figures`](Self::figures).
    pub fn of([traps_laid, tokens, attacks]: [f64; 3]) -> Self {
        Self { traps_laid, tokens, attacks }
    }

    /// How many times more one does than the other, of whatever they differ in most. Two is added to
    /// each figure, so that next to nothing is not many times nothing.
    pub fn contrast(&self, other: &Self) -> f64 {
        let pairs = self.figures().into_iter().zip(other.figures());
        pairs.map(|(a, b)| (a.max(b) + 2.0) / (a.min(b) + 2.0)).fold(1.0, f64::max)
    }
}

/// One of the roster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opponent {
    /// What it is called.
    pub name: String,
    /// How it played when it was bred. This only describes it.
    #[serde(default)]
    pub style: Style,
    /// Its genes by name. Any that is left out is the default genome's.
    #[serde(default)]
    pub genes: BTreeMap<String, f64>,
}

impl Opponent {
    /// Its genome on the default one's tree. A weight for a way that the tree lacks is passed over.
    pub fn genome(&self, default: &Genome) -> Result<Genome> {
        let (names, mut genes) = (Vec::from_iter(default.layout()), default.genes());
        let mut given: Vec<String> = Vec::new();
        for (name, &value) in &self.genes {
            let mut found = false;
            for (gene, (known, _)) in genes.iter_mut().zip(&names) {
                if known.eq_ignore_ascii_case(name) {
                    (*gene, found) = (value, true);
                }
            }
            let is_state = |word| State::from_name(word).is_some();
            let way = name.split_once('-').is_some_and(|(a, b)| is_state(a) && is_state(b));
            ensure!(found || way, "there is no gene {name:?}");
            ensure!(!given.contains(&name.to_lowercase()), "the gene {name:?} is given twice");
            given.push(name.to_lowercase());
        }
        default.with_genes(&genes)
    }
}

/// The opponents that the game draws from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Roster {
    version: u32,
    /// From 1 to 64.
    #[serde(rename = "opponent")]
    pub opponents: Vec<Opponent>,
}

impl Roster {
    /// A roster of these.
    pub fn new(opponents: Vec<Opponent>) -> Self {
        Self { version: VERSION, opponents }
    }

    /// Reads a roster, and checks it against the default genome's tree.
    pub fn read(file: &TextFile, default: &Genome) -> Result<Self> {
        ensure!(file.text.len() <= MAX_BYTES, "{}: a roster is at most 1 MiB", file.name);
        let roster: Self = toml::from_str(&file.text).map_err(|error| {
            let before = error.span().and_then(|span| file.text.get(..span.start));
            let line = before.unwrap_or_default().matches('\n').count() + 1;
            anyhow!("{}, line {line}: {}", file.name, error.message())
        })?;
        roster.check(default).with_context(|| file.name.clone())?;
        Ok(roster)
    }

    /// The text of its file.
    pub fn to_toml(&self) -> Result<String> {
        Ok(toml::to_string(self)?)
    }

    /// The opponent of this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<&Opponent> {
        self.opponents.iter().find(|opponent| opponent.name.to_lowercase() == name.to_lowercase())
    }

    pub(crate) fn check(&self, default: &Genome) -> Result<()> {
        let (version, count) = (self.version, self.opponents.len());
        ensure!(version == VERSION, "its version is {version}, and this game reads {VERSION}");
        ensure!((1..=MAX_OPPONENTS).contains(&count), "it needs 1 to {MAX_OPPONENTS} opponents");
        for opponent in &self.opponents {
            let name = &opponent.name;
            ensure!((1..=32).contains(&name.chars().count()), "a name needs 1 to 32 characters");
            let reserved = ["any", "default"].iter().any(|word| name.eq_ignore_ascii_case(word));
            let first = self.find(name).is_some_and(|first| std::ptr::eq(first, opponent));
            ensure!(first && !reserved, "the name {name:?} is taken");
            opponent.genome(default).with_context(|| format!("the opponent {name:?}"))?;
        }
        Ok(())
    }
}
