//! What every search is told: which way is better, whether scores are noisy, and when to stop.

use std::fmt;

use crate::error::{Error, require, within};

/// Which scores are better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// Lower ones, as for a cost or an error.
    #[default]
    Minimise,
    /// Higher ones, as for points or a share of wins.
    Maximise,
}

impl Direction {
    #[inline]
    pub(crate) fn sign(self) -> f64 {
        if self == Self::Minimise { 1.0 } else { -1.0 }
    }
}

/// When a search ends: at the first of these. All but the budget are judged between generations.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stop {
    /// The budget, which is never exceeded. Repeats and the winner's trials count. 10,000 by default.
    pub evaluations: u64,
    /// A score that is good enough. Under noise one lucky score proves nothing, so the goal must be
    /// met by the median score, smoothed over about four generations.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact", default = "Option::default"))]
    pub goal: Option<f64>,
    /// A number of generations.
    pub generations: Option<u64>,
    /// This many generations in a row with no better score (under noise, no better smoothed
    /// median). 50 is a good first value.
    pub stagnation: Option<u64>,
}

impl Default for Stop {
    fn default() -> Self {
        Self::after(10_000)
    }
}

impl Stop {
    /// Stops on a budget alone.
    pub fn after(evaluations: u64) -> Self {
        Self { evaluations, goal: None, generations: None, stagnation: None }
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Stopped {
    /// It met [`Stop::goal`].
    Goal,
    /// It spent [`Stop::evaluations`].
    Budget,
    /// It bred [`Stop::generations`].
    Generations,
    /// It found nothing better for [`Stop::stagnation`] generations.
    Stagnation,
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Goal => "the goal was met",
            Self::Budget => "the budget is spent",
            Self::Generations => "the last generation is done",
            Self::Stagnation => "the scores stopped improving",
        })
    }
}

/// The settings that all algorithms share.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// Which scores are better. Lower ones by default.
    pub direction: Direction,
    /// Decides everything random, the trial seeds included.
    pub seed: u64,
    /// When to end.
    pub stop: Stop,
    /// Set this if one genome can get different scores. The best single score is then mostly luck,
    /// so survivors are evaluated again, and the scores of the winner, the hall of fame, a grid and a
    /// front come from new trials at the end.
    pub noisy: bool,
    /// How much of the budget is kept for judging the winner under noise, from 2 to 1,000,000.
    /// `None` keeps a tenth, and at most 200.
    pub trials: Option<u32>,
    /// Whether to keep the statistics of every generation, or only of the latest. Nothing else
    /// grows as a search goes on.
    pub history: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let (direction, stop) = Default::default();
        Self { direction, seed: 1, stop, noisy: false, trials: None, history: true }
    }
}

impl Settings {
    /// The evaluations that are kept for the winner.
    pub(crate) fn reserve(&self) -> u64 {
        let share = (self.stop.evaluations / 10).clamp(2, 200);
        if self.noisy { self.trials.map_or(share, u64::from) } else { 0 }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        within("trials", self.trials.unwrap_or(2), 2..=1_000_000)?;
        within("evaluations", self.stop.evaluations, self.reserve() + 1..=u64::MAX)?;
        require(self.stop.goal.is_none_or(f64::is_finite), "goal", "must be a finite number")?;
        require(self.stop.generations != Some(0), "generations", "must be at least 1")?;
        require(self.stop.stagnation != Some(0), "stagnation", "must be at least 1")
    }
}
