//! A summary of one generation's scores.

use std::fmt;

use crate::Direction;
use crate::cost::Cost;

/// The scores that were told in one generation. Those that failed are counted and left out; if all
/// did, the four figures are NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Statistics {
    /// Counted from 1.
    pub generation: u64,
    /// Spent so far, this generation included.
    pub evaluations: u64,
    /// The best score of this generation. Under noise it is too good to be true.
    #[cfg_attr(feature = "serde", serde(with = "crate::cost::bits"))]
    pub best: f64,
    /// The mean score.
    #[cfg_attr(feature = "serde", serde(with = "crate::cost::bits"))]
    pub mean: f64,
    /// The worst score.
    #[cfg_attr(feature = "serde", serde(with = "crate::cost::bits"))]
    pub worst: f64,
    /// The scores' sample standard deviation; 0 for a single score.
    #[cfg_attr(feature = "serde", serde(with = "crate::cost::bits"))]
    pub deviation: f64,
    /// How many scores were NaN or infinitely bad.
    pub failed: u32,
}

/// How many values there are, their mean, and their sample standard deviation.
pub(crate) fn moments(values: impl Iterator<Item = f64> + Clone) -> (u32, f64, f64) {
    let (count, sum) =
        values.clone().fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
    let mean = sum / f64::from(count);
    let squares: f64 = values.map(|value| (value - mean) * (value - mean)).sum();
    (
        count,
        mean,
        if count == 0 { f64::NAN } else { (squares / f64::from(count.max(2) - 1)).sqrt() },
    )
}

impl Statistics {
    pub(crate) fn of(
        costs: &[Cost],
        direction: Direction,
        generation: u64,
        evaluations: u64,
    ) -> Self {
        let usable = costs.iter().copied().filter(|cost| !cost.failed());
        let (count, mean, deviation) = moments(usable.clone().map(|cost| cost.score(direction)));
        let ends = usable
            .map(|cost| [cost; 2])
            .reduce(|[best, worst], [cost, _]| [best.min(cost), worst.max(cost)]);
        let [best, worst] =
            ends.map_or([f64::NAN; 2], |ends| ends.map(|cost| cost.score(direction)));
        let failed = costs.len() as u32 - count;
        Self { generation, evaluations, best, mean, worst, deviation, failed }
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generation, best, mean, worst, failed, .. } = self;
        write!(f, "generation {generation}: best {best:.3e}, mean {mean:.3e}, worst {worst:.3e}")?;
        if *failed > 0 { write!(f, ", {failed} failed") } else { Ok(()) }
    }
}
