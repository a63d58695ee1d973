//! Fitness in the one form that the algorithms compare.

use std::cmp::Ordering;

use crate::Direction;

/// A fitness value with its sign set so that lower is better. It is never NaN or negative zero, so
/// it has a total order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "u64", into = "u64"))]
pub struct Cost(f64);

impl Cost {
    /// The cost of a failed evaluation, which is worse than any other.
    pub(crate) const FAILED: Self = Self(f64::INFINITY);

    #[inline]
    pub(crate) fn new(cost: f64) -> Self {
        if cost.is_nan() { Self::FAILED } else { Self(cost + 0.0) }
    }

    #[inline]
    pub(crate) fn of(score: f64, direction: Direction) -> Self {
        Self::new(score * direction.sign())
    }

    #[inline]
    pub(crate) fn get(self) -> f64 {
        self.0
    }

    pub(crate) fn score(self, direction: Direction) -> f64 {
        self.0 * direction.sign() + 0.0
    }

    #[inline]
    pub(crate) fn failed(self) -> bool {
        self == Self::FAILED
    }

    /// Interpolates from this cost toward `trial` by `fraction`. The result has failed if either
    /// has.
    pub(crate) fn toward(self, trial: Self, fraction: f64) -> Self {
        if self == trial { self } else { Self::new(self.0 * (1.0 - fraction) + trial.0 * fraction) }
    }

    /// One step of an exponential moving average of the median of the `costs` that did not fail.
    pub(crate) fn smoothed(self, costs: &mut [Self]) -> Self {
        let usable = costs.iter().filter(|cost| !cost.failed()).count();
        if usable == 0 {
            return self;
        }
        let median = *costs.select_nth_unstable(usable / 2).1;
        if self.failed() { median } else { self.toward(median, 0.25) }
    }

    /// An integer with the same order, which sorts faster.
    #[inline]
    pub(crate) fn key(self) -> i64 {
        let bits = self.0.to_bits() as i64;
        // Negative floats order backward as integers, so flip all their bits but the sign.
        bits ^ ((bits >> 63) & i64::MAX)
    }
}

impl Eq for Cost {}

impl Ord for Cost {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Cost {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

// A cost is saved as its bits, because text formats have no infinity.
impl From<u64> for Cost {
    fn from(bits: u64) -> Self {
        Self::new(f64::from_bits(bits))
    }
}

impl From<Cost> for u64 {
    fn from(cost: Cost) -> Self {
        cost.0.to_bits()
    }
}

/// Saves any `f64` as its bits. The sign of a NaN differs by platform, so it is dropped.
#[cfg(feature = "serde")]
pub(crate) mod bits {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() })
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        u64::deserialize(deserializer).map(f64::from_bits)
    }
}
