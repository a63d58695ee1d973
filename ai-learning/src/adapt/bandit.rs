//! A multi-armed bandit for non-stationary rewards: discounted UCB (Garivier and Moulines, 2011).
//!
//! Each tactic is an arm. Its upper confidence bound (UCB) is its mean reward plus an exploration
//! bonus that shrinks the more it has been tried. Choosing the highest bound balances exploration
//! and exploitation. Old results are discounted, so the bandit notices when the player changes.

use std::fmt;

use rand::{Rng, RngExt};

use super::MAX_OPTIONS;
use crate::Error;
use crate::error::{UNIT_INTERVAL, count, valid_index, within};
use crate::saved::saved;

/// How a bandit chooses an arm from the upper confidence bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Policy {
    /// UCB: the tactic with the highest bound, with ties broken at random. This earns the most
    /// reward.
    #[doc(alias = "UCB")]
    #[default]
    Optimistic,
    /// Softmax (Boltzmann) selection over the bounds. This is harder for a player to predict.
    #[doc(alias = "softmax", alias = "Boltzmann")]
    Unpredictable,
}

/// Settings for a [`Bandit`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BanditSettings {
    /// The selection policy. The default is [`Policy::Optimistic`].
    pub policy: Policy,
    /// The number of rounds after which a result has half its weight. From 1 to 1,000,000.
    ///
    /// The default is [`AUTO_HALF_LIFE`](Self::AUTO_HALF_LIFE). A tactic's results then halve in 20
    /// of its own tries, so one that stops working is soon dropped. While a tactic is unused, its
    /// results halve in 20 rounds with up to 4 tactics, and more slowly with more, so that
    /// exploration stays a small part of play.
    #[doc(alias = "discount")]
    pub half_life: f32,
    /// The UCB exploration coefficient, in standard errors. From 0 to 10. Higher values explore
    /// more. The default is 1.5.
    #[doc(alias = "exploration")]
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

/// The statistics of one tactic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    /// The discounted mean reward, shrunk toward ½ while there are few results.
    pub mean: f32,
    /// An upper bound on the standard error of the mean.
    pub error: f32,
    /// The probability that this tactic is chosen next.
    pub chance: f32,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "mean reward {:.2} ± {:.2}, chosen {:.0}% of the time",
            self.mean,
            self.error,
            100.0 * self.chance
        )
    }
}

/// The statistics behind a bandit's next choice. It prints one line for each tactic.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The statistics of each tactic, by index.
    pub tactics: Vec<Standing>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (tactic, standing) in self.tactics.iter().enumerate() {
            writeln!(f, "tactic {tactic}: {standing}")?;
        }
        Ok(())
    }
}

/// A multi-armed bandit that finds the best tactic by trying them, using discounted upper
/// confidence bounds (UCB; Garivier and Moulines, 2011).
///
/// Old results are discounted, so an unused tactic is eventually tried again, and the bandit
/// follows a player who changes.
///
/// ```
/// use ai_learning::adapt::{Bandit, BanditSettings};
/// use ai_learning::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
///
/// let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
/// let mut bandit = Bandit::new(3, BanditSettings::default())?;
/// for _fight in 0..30 {
///     let tactic = bandit.choose(&mut rng);
///     bandit.observe(tactic, tactic == 2)?; // Only tactic 2 wins.
/// }
/// assert!(bandit.explain().tactics[2].mean > 0.9);
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[doc(alias = "UCB", alias = "multi-armed bandit")]
#[derive(Clone, Debug, PartialEq)]
pub struct Bandit {
    settings: BanditSettings,
    /// For each tactic: the discounted number of tries, and the discounted sum of rewards.
    tactics: Vec<[f32; 2]>,
}

saved!(Bandit { settings: BanditSettings, tactics: Vec<[f32; 2]> } as V2 after [V1]);

/// The number of tactics that the two constants below were tuned for.
const FEW_TACTICS: f32 = 4.0;
/// The automatic half-life of a tactic that is being tried, in rounds.
const SHORT_HALF_LIFE: f32 = 20.0;
/// The softmax temperature: a bound that is higher by this much makes a tactic e times as likely.
const TEMPERATURE: f32 = 0.12;

impl Bandit {
    /// Creates a bandit with `tactics` arms and no results.
    ///
    /// # Errors
    /// [`Error::Count`] unless `tactics` is from 1 to [`MAX_OPTIONS`]. [`Error::Number`] names a
    /// setting that is out of range.
    pub fn new(tactics: usize, settings: BanditSettings) -> Result<Self, Error> {
        check_size(tactics, &settings)?;
        Ok(Self { settings, tactics: vec![[0.0; 2]; tactics] })
    }

    /// Returns the index of the tactic to use now. [`Policy::Optimistic`] uses `rng` only to break
    /// ties, such as between untried tactics.
    pub fn choose(&self, rng: &mut (impl Rng + ?Sized)) -> usize {
        let weights = self.weights();
        if self.settings.policy == Policy::Unpredictable {
            return draw(weights, rng).unwrap_or(0);
        }
        let mut leaders = weights.enumerate().filter(|&(_, weight)| weight > 0.0);
        let count = leaders.clone().count() as u32;
        let pick = if count > 1 { rng.random_range(0..count) } else { 0 };
        leaders.nth(pick as usize).map_or(0, |(tactic, _)| tactic)
    }

    /// Records the reward for a tactic, from 0 (or `false`) to 1 (or `true`).
    ///
    /// # Errors
    /// [`Error::Count`] if `tactic` is out of range, and [`Error::Number`] if `reward` is.
    pub fn observe(&mut self, tactic: usize, reward: impl Into<f32>) -> Result<(), Error> {
        let reward = reward.into();
        valid_index("the tactic", tactic, self.tactics.len())?;
        within("the reward", reward, UNIT_INTERVAL)?;
        let [tried_discount, idle_discount] =
            self.half_lives().map(|rounds| libm::exp2f(-1.0 / rounds));
        for (index, sums) in self.tactics.iter_mut().enumerate() {
            let discount = if index == tactic { tried_discount } else { idle_discount };
            // Flush tiny sums to zero, because subnormal numbers are slow.
            *sums = sums.map(|sum| if sum < 1e-9 { 0.0 } else { sum * discount });
        }
        self.tactics[tactic][0] += 1.0;
        self.tactics[tactic][1] += reward;
        Ok(())
    }

    /// The statistics of every tactic.
    pub fn explain(&self) -> Explanation {
        let total = self.weights().map(f64::from).sum::<f64>() as f32;
        let standings = self.tactics.iter().zip(self.weights()).map(|(&sums, weight)| {
            let (mean, error) = estimate(sums);
            Standing { mean, error, chance: weight / total }
        });
        Explanation { tactics: standings.collect() }
    }

    /// The number of tactics divided by [`FEW_TACTICS`], and at least 1.
    fn size_ratio(&self) -> f32 {
        (self.tactics.len() as f32 / FEW_TACTICS).max(1.0)
    }

    /// The half-lives of the tactic that was tried, and of the others.
    fn half_lives(&self) -> [f32; 2] {
        if self.settings.half_life != BanditSettings::AUTO_HALF_LIFE {
            return [self.settings.half_life; 2];
        }
        // Each losing tactic is tried a few times in a half-life. Growing faster than the number
        // of tactics keeps those tries to a small fraction of the rounds.
        let ratio = self.size_ratio();
        [SHORT_HALF_LIFE, SHORT_HALF_LIFE * ratio * (1.0 + 2.0 * libm::log2f(ratio).min(4.0))]
    }

    /// Each tactic's weight in the next choice. The highest is 1.
    fn weights(&self) -> impl Iterator<Item = f32> + Clone + '_ {
        let bounds = self.tactics.iter().map(|&sums| {
            let (mean, error) = estimate(sums);
            mean + self.settings.optimism * error
        });
        let highest = bounds.clone().fold(f32::MIN, f32::max);
        // With many tactics, the small probabilities of the poor ones add up, so lower the
        // temperature.
        let temperature = TEMPERATURE / (1.0 + 0.5 * libm::log2f(self.size_ratio()));
        bounds.map(move |bound| match self.settings.policy {
            Policy::Optimistic => f32::from(bound == highest),
            Policy::Unpredictable => libm::expf((bound - highest) / temperature),
        })
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        check_size(self.tactics.len(), &self.settings)?;
        for &[tries, rewards] in &self.tactics {
            within("the number of tries", tries, 0.0..=1e8)?;
            within("the sum of rewards", rewards, 0.0..=tries + 1e-3)?;
        }
        Ok(())
    }
}

/// The mean reward and its standard error. The prior is half a try with a reward of ½. A reward
/// from 0 to 1 has a standard deviation of at most ½.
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

/// Draws an index with probability proportional to its weight. Returns `None` if no weight is above
/// 0.
fn draw(
    weights: impl Iterator<Item = f32> + Clone,
    rng: &mut (impl Rng + ?Sized),
) -> Option<usize> {
    let mut remaining = rng.random::<f64>() * weights.clone().map(f64::from).sum::<f64>();
    let mut last = None;
    for (index, weight) in weights.enumerate().filter(|entry| entry.1 > 0.0) {
        remaining -= f64::from(weight);
        last = Some(index);
        if remaining < 0.0 {
            break;
        }
    }
    last
}
