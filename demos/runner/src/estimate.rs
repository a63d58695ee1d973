//! Figures from many runs, with their 95% intervals.

use serde::Serialize;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_964;

/// A measured figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The figure. NaN, which JSON shows as `null`, if there were no runs.
    pub mean: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// The mean of some runs, with Student's interval. One run gives an infinite interval.
    pub fn of_mean(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let margin = match values.len() {
            0 | 1 => f64::INFINITY,
            runs => student(runs - 1) * (squares / (count - 1.0) / count).sqrt(),
        };
        Self { mean, low: mean - margin, high: mean + margin }
    }

    /// A share such as a win rate, with Wilson's interval. A draw may count as half a hit.
    pub fn of_share(hits: f64, tries: f64) -> Self {
        let (mean, pull) = (hits / tries, Z * Z / tries);
        let middle = (mean + pull / 2.0) / (1.0 + pull);
        let margin = Z * ((mean * (1.0 - mean) + pull / 4.0) / tries).sqrt() / (1.0 + pull);
        Self { mean, low: (middle - margin).max(0.0), high: (middle + margin).min(1.0) }
    }

    /// Whether the two intervals share a point.
    pub fn overlaps(&self, other: &Self) -> bool {
        !(self.high < other.low || other.high < self.low)
    }
}

/// Prints `mean (low to high)`, to three decimals unless the format asks otherwise.
impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digits = f.precision().unwrap_or(3);
        write!(f, "{:.digits$} ({:.digits$} to {:.digits$})", self.mean, self.low, self.high)
    }
}

/// The 97.5th percentile of Student's t: exact for few degrees of freedom, and then by Fisher's series.
fn student(freedom: usize) -> f64 {
    let exact = [12.706, 4.303, 3.182, 2.776, 2.571];
    let x = 1.0 / freedom as f64;
    exact.get(freedom - 1).copied().unwrap_or(Z + x * (2.372_27 + x * (2.822_5 + x * 2.555_8)))
}
