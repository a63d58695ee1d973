//! The inputs that the benchmarks, the comparison with peers and the data checks share.

pub mod agents;
pub mod crowds;
pub mod decisions;
pub mod flocks;
pub mod fronts;
pub mod fuzzy;
pub mod genetic;
pub mod grids;
pub mod levels;
pub mod planning;
pub mod scenes;
pub mod tactics;
pub mod tours;

use std::path::Path;

use anyhow::{Context, Result};

/// A text file's name, for messages, and its contents.
pub fn read(path: &Path) -> Result<(String, String)> {
    let name = path.display().to_string();
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
    Ok((name, text))
}

/// The geometric mean, which is how ratios and times over unlike inputs are summed up.
pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    libm::exp(values.map(libm::log).sum::<f64>() / count)
}

/// About `count` of `items`, evenly spread.
pub fn by_stride<T>(items: &[T], count: usize) -> Vec<&T> {
    items.iter().step_by((items.len() / count).max(1)).collect()
}
