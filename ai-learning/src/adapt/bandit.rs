//! Choosing a counter-tactic against a player who changes.

use std::fmt;

use rand::Rng;

use super::{MAX_OPTIONS, draw};
use crate::Error;
use crate::error::{SHARE, count, one_of, within};
use crate::saved::saved;

/// How a bandit trades what has worked against what it has not tried lately.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Policy {
    /// Always the tactic with the highest hopeful estimate (discounted UCB). It wins the most.
    #[default]
    Optimistic,
    /// Drawn at random, with odds that rise steeply with that estimate. It is harder to read.
    Unpredictable,
}

/// How a [`Bandit`] learns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BanditSettings {
    /// How it chooses.
    pub policy: Policy,
    /// The rounds after which a result counts half, from 1. Allow a few for each tactic.
    pub half_life: f32,
    /// How many standard errors of hope a tactic gets, from 0 to 10. More tries more.
    pub optimism: f32,
}

impl Default for BanditSettings {
    fn default() -> Self {
        Self { policy: Policy::Optimistic, half_life: 20.0, optimism: 1.5 }
    }
}

/// How one tactic stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    /// Its recent mean reward, drawn toward ½ while there are few.
    pub mean: f32,
    /// The standard error of that.
    pub error: f32,
    /// The probability that it is chosen next.
    pub chance: f32,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "earns {:.2} ± {:.2}, chosen {:.0}% of the time",
            self.mean,
            self.error,
            100.0 * self.chance
        )
    }
}

/// Why a bandit chooses as it does. It prints a line for each tactic.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// How each tactic stands, by its number.
    pub tactics: Vec<Standing>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tactics = self.tactics.iter().enumerate();
        tactics.try_for_each(|(tactic, standing)| writeln!(f, "tactic {tactic} {standing}"))
    }
}

/// Finds the tactic that works by trying them. Old results fade, so it tries a neglected one again
/// in time, and notices when the player has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Bandit {
    settings: BanditSettings,
    /// For each tactic: the faded count of its tries, and the faded sum of its rewards.
    tactics: Vec<[f32; 2]>,
}

saved!(Bandit { settings: BanditSettings, tactics: Vec<[f32; 2]> });

/// Under [`Policy::Unpredictable`], a lead of this much makes a tactic e times as likely.
const TEMPERATURE: f32 = 0.12;

impl Bandit {
    /// A bandit that knows nothing of its `tactics`.
    pub fn new(tactics: usize, settings: BanditSettings) -> Result<Self, Error> {
        check_size(tactics, &settings)?;
        Ok(Self { settings, tactics: vec![[0.0; 2]; tactics] })
    }

    /// The tactic to use now. Only [`Policy::Unpredictable`] uses `rng`.
    pub fn choose(&self, rng: &mut (impl Rng + ?Sized)) -> usize {
        let best = self.best();
        match self.settings.policy {
            Policy::Optimistic => best,
            Policy::Unpredictable => {
                draw((0..self.tactics.len()).map(|tactic| self.odds(tactic, best)), rng)
                    .unwrap_or(best)
            }
        }
    }

    /// Learns how a tactic did, from 0 for badly to 1 for well.
    pub fn observe(&mut self, tactic: usize, reward: impl Into<f32>) -> Result<(), Error> {
        let reward = reward.into();
        one_of("the tactic", tactic, self.tactics.len()).and(within(
            "the reward",
            reward,
            SHARE,
        ))?;
        let kept = libm::exp2f(-1.0 / self.settings.half_life);
        self.tactics
            .as_flattened_mut()
            .iter_mut()
            .for_each(|sum| *sum = if *sum < 1e-9 { 0.0 } else { *sum * kept });
        self.tactics[tactic][0] += 1.0;
        self.tactics[tactic][1] += reward;
        Ok(())
    }

    /// How each tactic stands.
    pub fn explain(&self) -> Explanation {
        let (tactics, best) = (0..self.tactics.len(), self.best());
        let total: f32 = tactics.clone().map(|tactic| self.odds(tactic, best)).sum();
        let standing = |tactic: usize| {
            let (mean, error) = self.estimate(tactic);
            Standing { mean, error, chance: self.odds(tactic, best) / total }
        };
        Explanation { tactics: tactics.map(standing).collect() }
    }

    fn estimate(&self, tactic: usize) -> (f32, f32) {
        let [tries, rewards] = self.tactics[tactic];
        ((rewards + 0.25) / (tries + 0.5), 0.5 / (tries + 1.0).sqrt())
    }

    fn hope(&self, tactic: usize) -> f32 {
        let (mean, error) = self.estimate(tactic);
        mean + self.settings.optimism * error
    }

    fn best(&self) -> usize {
        (0..self.tactics.len())
            .fold(0, |best, tactic| if self.hope(tactic) > self.hope(best) { tactic } else { best })
    }

    fn odds(&self, tactic: usize, best: usize) -> f32 {
        match self.settings.policy {
            Policy::Optimistic => f32::from(tactic == best),
            Policy::Unpredictable => {
                libm::expf((self.hope(tactic) - self.hope(best)) / TEMPERATURE)
            }
        }
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        check_size(self.tactics.len(), &self.settings)?;
        self.tactics.iter().try_for_each(|&[tries, rewards]| {
            within("the tries", tries, 0.0..=1e8).and(within(
                "the rewards",
                rewards,
                0.0..=tries + 1e-3,
            ))
        })
    }
}

fn check_size(tactics: usize, settings: &BanditSettings) -> Result<(), Error> {
    count("the number of tactics", tactics, 1..=MAX_OPTIONS)?;
    within("half_life", settings.half_life, 1.0..=1e6).and(within(
        "optimism",
        settings.optimism,
        0.0..=10.0,
    ))
}
