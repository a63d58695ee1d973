//! The settings that all algorithms share: direction, noise and termination.

use std::fmt;

use crate::error::{Error, require, within};

/// Whether fitness is minimised or maximised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// Lower is better, as for a cost or an error.
    #[doc(alias = "Minimize")]
    #[default]
    Minimise,
    /// Higher is better, as for points or a win rate.
    #[doc(alias = "Maximize")]
    Maximise,
}

impl Direction {
    #[inline]
    pub(crate) fn sign(self) -> f64 {
        if self == Self::Minimise { 1.0 } else { -1.0 }
    }
}

/// Termination criteria. The search ends when any one is met. All but the budget are checked
/// between generations.
#[doc(alias = "Termination")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stop {
    /// The budget of fitness evaluations, which is never exceeded. It includes re-evaluations and
    /// the final trials. At least 1. The default is 10,000.
    pub evaluations: u64,
    /// A target fitness, which must be finite. The default is none.
    ///
    /// Under noise one good score may be luck, so the goal applies to the median fitness, smoothed
    /// over about four generations.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact", default = "Option::default"))]
    pub goal: Option<f64>,
    /// The maximum number of generations, at least 1. The default is none.
    pub generations: Option<u64>,
    /// The maximum number of consecutive generations without improvement, at least 1. Under noise
    /// this applies to the smoothed median. The default is none; start with 50.
    pub stagnation: Option<u64>,
}

impl Default for Stop {
    fn default() -> Self {
        Self::after(10_000)
    }
}

impl Stop {
    /// Stops after this many evaluations, with no other criterion.
    pub fn after(evaluations: u64) -> Self {
        Self { evaluations, goal: None, generations: None, stagnation: None }
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Stopped {
    /// The fitness reached [`Stop::goal`].
    Goal,
    /// The search used all its [`Stop::evaluations`].
    Budget,
    /// The search completed [`Stop::generations`].
    Generations,
    /// The fitness did not improve for [`Stop::stagnation`] generations.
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
    /// Whether fitness is minimised or maximised. The default is to minimise.
    pub direction: Direction,
    /// The seed of all randomness, including the trial seeds. The default is 1.
    pub seed: u64,
    /// The termination criteria. The default is 10,000 evaluations.
    pub stop: Stop,
    /// Whether one genome can get different fitness values. The default is `false`.
    ///
    /// With noisy fitness, the best single score is mostly luck. If this is set, survivors are
    /// re-evaluated, and the reported results are means of new trials at the end.
    #[doc(alias = "stochastic")]
    pub noisy: bool,
    /// The evaluations reserved for estimating the winner's fitness under noise. From 2 to
    /// 1,000,000. The default, `None`, reserves a tenth of the budget and at most 200.
    pub trials: Option<u32>,
    /// Whether to keep the statistics of every generation, or only the latest. Nothing else grows
    /// during a search. The default is `true`.
    pub history: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            direction: Direction::Minimise,
            seed: 1,
            stop: Stop::default(),
            noisy: false,
            trials: None,
            history: true,
        }
    }
}

impl Settings {
    /// The evaluations reserved for the winner's final trials.
    pub(crate) fn reserve(&self) -> u64 {
        let fraction = (self.stop.evaluations / 10).clamp(2, 200);
        if self.noisy { self.trials.map_or(fraction, u64::from) } else { 0 }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        within("trials", self.trials.unwrap_or(2), 2..=1_000_000)?;
        within("evaluations", self.stop.evaluations, self.reserve() + 1..=u64::MAX)?;
        require(self.stop.goal.is_none_or(f64::is_finite), "goal", "must be a finite number")?;
        require(self.stop.generations != Some(0), "generations", "must be at least 1")?;
        require(self.stop.stagnation != Some(0), "stagnation", "must be at least 1")
    }
}
