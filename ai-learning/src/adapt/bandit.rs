//! A multi-armed bandit, for choosing a counter-tactic against a player who changes.
//!
//! It is discounted UCB (Garivier and Moulines, 2011): each tactic has a fading mean reward, and a
//! bonus that is larger the less the tactic has been tried lately. Their sum is its upper bound.

use std::fmt;

use rand::{Rng, RngExt};

use super::MAX_OPTIONS;
use crate::Error;
use crate::error::{SHARE, count, one_of, within};
use crate::saved::saved;

/// How a bandit trades what has worked against what it has not tried lately.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Policy {
    /// Always the tactic with the highest upper bound, or a random one of equals. It wins the most.
    #[default]
    Optimistic,
    /// Drawn at random, with odds that rise steeply with the upper bound. It is harder to read.
    Unpredictable,
}

/// How a [`Bandit`] learns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BanditSettings {
    /// How it chooses.
    pub policy: Policy,
    /// The rounds after which a result counts half, from 1 to 1,000,000.
    ///
    /// The default is [`AUTO_HALF_LIFE`](Self::AUTO_HALF_LIFE). A tactic's results then halve in 20
    /// of its own tries, so one that stops working is soon dropped. While it is not tried they halve
    /// in 20 rounds for up to 4 tactics, and more slowly for more, so that going back to the losers
    /// never takes over the game.
    pub half_life: f32,
    /// The UCB exploration coefficient, in standard errors, from 0 to 10. Higher values explore
    /// more. The default is 1.5.
    pub optimism: f32,
}

impl BanditSettings {
    /// The value of `half_life` that scales with the number of tactics.
    pub const AUTO_HALF_LIFE: f32 = 0.0;
}

impl Default for BanditSettings {
    fn default() -> Self {
        Self { policy: Policy::Optimistic, half_life: Self::AUTO_HALF_LIFE, optimism: 1.5 }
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

saved!(Bandit { settings: BanditSettings, tactics: Vec<[f32; 2]> } as V2 after [V1]);

/// The number of tactics that the two constants below were tuned for.
const FEW_TACTICS: f32 = 4.0;
/// The automatic half-life of a tactic that is being tried, in rounds.
const SHORT_HALF_LIFE: f32 = 20.0;
/// Under [`Policy::Unpredictable`], a lead of this much makes a tactic e times as likely.
const TEMPERATURE: f32 = 0.12;

impl Bandit {
    /// A bandit that knows nothing of its `tactics`.
    pub fn new(tactics: usize, settings: BanditSettings) -> Result<Self, Error> {
        check_size(tactics, &settings)?;
        Ok(Self { settings, tactics: vec![[0.0; 2]; tactics] })
    }

    /// The tactic to use now. [`Policy::Optimistic`] uses `rng` only to break ties, as among the
    /// tactics that it has not tried.
    pub fn choose(&self, rng: &mut (impl Rng + ?Sized)) -> usize {
        let odds = self.odds();
        if self.settings.policy == Policy::Unpredictable {
            return draw(odds, rng).unwrap_or(0);
        }
        let mut leaders = odds.enumerate().filter(|&(_, odds)| odds > 0.0);
        let count = leaders.clone().count() as u32;
        let pick = if count > 1 { rng.random_range(0..count) } else { 0 };
        leaders.nth(pick as usize).map_or(0, |(tactic, _)| tactic)
    }

    /// Learns how a tactic did, from 0 for badly to 1 for well.
    pub fn observe(&mut self, tactic: usize, reward: impl Into<f32>) -> Result<(), Error> {
        let reward = reward.into();
        one_of("the tactic", tactic, self.tactics.len()).and(within(
            "the reward",
            reward,
            SHARE,
        ))?;
        let [tried_kept, idle_kept] = self.half_lives().map(|rounds| libm::exp2f(-1.0 / rounds));
        for (index, sums) in self.tactics.iter_mut().enumerate() {
            let kept = if index == tactic { tried_kept } else { idle_kept };
            // Tiny sums are dropped, because subnormal numbers are slow.
            *sums = sums.map(|sum| if sum < 1e-9 { 0.0 } else { sum * kept });
        }
        self.tactics[tactic][0] += 1.0;
        self.tactics[tactic][1] += reward;
        Ok(())
    }

    /// How each tactic stands.
    pub fn explain(&self) -> Explanation {
        let total = self.odds().map(f64::from).sum::<f64>() as f32;
        let standings = self.tactics.iter().zip(self.odds()).map(|(&sums, odds)| {
            let (mean, error) = estimate(sums);
            Standing { mean, error, chance: odds / total }
        });
        Explanation { tactics: standings.collect() }
    }

    /// How many times [`FEW_TACTICS`] there are, and at least 1.
    fn size_ratio(&self) -> f32 {
        (self.tactics.len() as f32 / FEW_TACTICS).max(1.0)
    }

    /// The half-lives of the tactic that was tried, and of the others.
    fn half_lives(&self) -> [f32; 2] {
        if self.settings.half_life != BanditSettings::AUTO_HALF_LIFE {
            return [self.settings.half_life; 2];
        }
        // Each losing tactic is tried a few times in a half-life. Growing faster than the number
        // of tactics keeps those tries to a small share of the rounds.
        let ratio = self.size_ratio();
        [SHORT_HALF_LIFE, SHORT_HALF_LIFE * ratio * (1.0 + 2.0 * libm::log2f(ratio).min(4.0))]
    }

    /// Each tactic's weight in the next choice. The highest is 1.
    fn odds(&self) -> impl Iterator<Item = f32> + Clone + '_ {
        let bounds = self.tactics.iter().map(|&sums| {
            let (mean, error) = estimate(sums);
            mean + self.settings.optimism * error
        });
        let highest = bounds.clone().fold(f32::MIN, f32::max);
        // With many tactics the losers' small odds add up, so the choice is made sharper.
        let temperature = TEMPERATURE / (1.0 + 0.5 * libm::log2f(self.size_ratio()));
        bounds.map(move |bound| match self.settings.policy {
            Policy::Optimistic => f32::from(bound == highest),
            Policy::Unpredictable => libm::expf((bound - highest) / temperature),
        })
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

/// The mean reward and its standard error, from the faded tries and rewards.
fn estimate([tries, rewards]: [f32; 2]) -> (f32, f32) {
    ((rewards + 0.25) / (tries + 0.5), 0.5 / (tries + 1.0).sqrt())
}

fn check_size(tactics: usize, settings: &BanditSettings) -> Result<(), Error> {
    count("the number of tactics", tactics, 1..=MAX_OPTIONS)?;
    if settings.half_life != BanditSettings::AUTO_HALF_LIFE {
        within("half_life", settings.half_life, 1.0..=1e6)?;
    }
    within("optimism", settings.optimism, 0.0..=10.0)
}

/// Draws a position in proportion to its weight. `None` if no weight is above 0.
fn draw(
    weights: impl Iterator<Item = f32> + Clone,
    rng: &mut (impl Rng + ?Sized),
) -> Option<usize> {
    let mut left = rng.random::<f64>() * weights.clone().map(f64::from).sum::<f64>();
    let mut last = None;
    for (index, weight) in weights.enumerate().filter(|entry| entry.1 > 0.0) {
        (left, last) = (left - f64::from(weight), Some(index));
        if left < 0.0 {
            break;
        }
    }
    last
}
