//! Fitness statistics for one generation.

use std::fmt;

use crate::Direction;
use crate::cost::Cost;

/// Fitness statistics for one generation. Failed evaluations are counted and excluded; if all
/// failed, the four statistics are NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Statistics {
    /// The generation's number, from 1.
    pub generation: u64,
    /// The total evaluations so far, including this generation's.
    pub evaluations: u64,
    /// The best fitness in this generation. Under noise it is optimistically biased.
    #[cfg_attr(feature = "serde", serde(with = "crate::cost::bits"))]
    pub best: f64,
    /// The mean fitness.
    #[cfg_attr(feature = "serde", serde(with = "crate::cost::bits"))]
    pub mean: f64,
    /// The worst fitness.
    #[cfg_attr(feature = "serde", serde(with = "crate::cost::bits"))]
    pub worst: f64,
    /// The sample standard deviation, or 0 for a single value.
    #[cfg_attr(feature = "serde", serde(with = "crate::cost::bits"))]
    pub deviation: f64,
    /// The number of evaluations that were NaN or infinitely bad.
    pub failed: u32,
}

/// The size, mean and sample standard deviation of some values.
pub(crate) struct Moments {
    pub count: u32,
    pub mean: f64,
    pub deviation: f64,
}

impl Moments {
    /// The mean and the deviation are NaN if there are no values.
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let mut count = 0;
        let mut sum = 0.0;
        for value in values.clone() {
            count += 1;
            sum += value;
        }
        let mean = sum / f64::from(count);
        let squares: f64 = values.map(|value| (value - mean) * (value - mean)).sum();
        let deviation =
            if count == 0 { f64::NAN } else { (squares / f64::from(count.max(2) - 1)).sqrt() };
        Self { count, mean, deviation }
    }
}

impl Statistics {
    pub(crate) fn of(
        costs: &[Cost],
        direction: Direction,
        generation: u64,
        evaluations: u64,
    ) -> Self {
        let usable = costs.iter().copied().filter(|cost| !cost.failed());
        let Moments { count, mean, deviation } =
            Moments::of(usable.clone().map(|cost| cost.score(direction)));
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
