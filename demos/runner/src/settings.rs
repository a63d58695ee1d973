//! Settings in layers: the defaults or a save's, then a replaced `settings.toml`, then `--set`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Table, Value};

use crate::{Assets, TextFile};

const FILE: &str = "settings.toml";

/// Refuses a setting that is NaN or out of range, by name.
pub fn within<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    let (low, high) = (range.start(), range.end());
    ensure!(
        range.contains(&value),
        "the setting `{key}` is {value}, but must be from {low} to {high}"
    );
    Ok(())
}

/// The settings of a new game.
pub(crate) fn for_new_game<T: Serialize + DeserializeOwned>(
    assets: &Assets,
    sets: &[String],
) -> Result<T> {
    layered(&toml::from_str(&assets.embedded(FILE)?.text)?, &[], assets, sets)
}

/// `base` with the layers on top. The file's values for `fixed` keys are passed over, and a `--set`
/// that would change one is an error.
pub(crate) fn layered<T: Serialize + DeserializeOwned>(
    base: &T,
    fixed: &[&str],
    assets: &Assets,
    sets: &[String],
) -> Result<T> {
    let before = Table::try_from(base)?;
    let mut table = before.clone();
    if let Some(file) = assets.replaced(FILE)? {
        apply_file::<T>(&mut table, &file)?;
        table.extend(before.clone().into_iter().filter(|(key, _)| fixed.contains(&key.as_str())));
    }
    for set in sets {
        let (key, text) =
            set.split_once('=').with_context(|| format!("--set {set}: write KEY=VALUE"))?;
        let value = text.trim().parse().unwrap_or_else(|_| Value::String(text.trim().into()));
        let key = apply::<T>(&mut table, key, value).with_context(|| format!("--set {set}"))?;
        let (old, new) = (&before[&key], &table[&key]);
        ensure!(
            old == new || !fixed.contains(&key.as_str()),
            "--set {set}: this game began with {old}, and that cannot change"
        );
    }
    Ok(table.try_into()?)
}

fn apply_file<T: Serialize + DeserializeOwned>(table: &mut Table, file: &TextFile) -> Result<()> {
    let place = |offset: usize| {
        let before = file.text.get(..offset).unwrap_or_default();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{}:{}:{column}", file.name, before.matches('\n').count() + 1)
    };
    let entries: BTreeMap<Spanned<String>, Value> =
        toml::from_str(&file.text).map_err(|error| {
            anyhow!("{}: {}", place(error.span().map_or(0, |span| span.start)), error.message())
        })?;
    let mut seen = Vec::new();
    for (word, value) in entries {
        let place = place(word.span().start);
        let key = apply::<T>(table, word.get_ref(), value).context(place.clone())?;
        ensure!(!seen.contains(&key), "{place}: `{key}` is set twice");
        seen.push(key);
    }
    Ok(())
}

/// Sets one key, in any letter case, and gives its proper spelling.
fn apply<T: Serialize + DeserializeOwned>(
    table: &mut Table,
    word: &str,
    mut value: Value,
) -> Result<String> {
    let key = word.trim().to_lowercase().replace('-', "_");
    if !table.contains_key(&key) {
        let keys: Vec<&str> = table.keys().map(String::as_str).collect();
        bail!("there is no setting `{word}`; the settings are: {}", keys.join(", "));
    }
    if let Value::String(text) = &mut value {
        *text = text.to_lowercase();
    }
    table.insert(key.clone(), value);
    // Through the game's own type and back, which checks the value and gives it its usual form.
    let typed: T = table.clone().try_into().map_err(|error| anyhow!("{}", error.message()))?;
    *table = Table::try_from(typed)?;
    Ok(key)
}
