//! Dynamic scripting (Spronck, Ponsen, Sprinkhuizen-Kuyper and Postma, 2006).

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::MAX_OPTIONS;
use crate::Error;
use crate::error::{UNIT_INTERVAL, count, valid_index, within};
use crate::saved::saved;

/// Settings for a [`Rulebase`]. Weights start at 1, and their mean stays 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RulebaseSettings {
    /// The minimum weight, which keeps every rule available. From 0.001 to 1. The default is 0.05.
    pub lowest: f32,
    /// The maximum weight. From 1 to 1,000. The default is 10. A lower maximum keeps scripts more
    /// varied.
    pub highest: f32,
    /// The fitness at which weights do not change. From 0.01 to 0.99. The default is 0.5.
    pub break_even: f32,
    /// The weight that a used rule gains for a fitness of 1. From 0 to 10. The default is 0.5.
    pub reward: f32,
    /// The weight that a used rule loses for a fitness of 0. From 0 to 10. The default is 0.5.
    pub penalty: f32,
}

impl Default for RulebaseSettings {
    fn default() -> Self {
        Self { lowest: 0.05, highest: 10.0, break_even: 0.5, reward: 0.5, penalty: 0.5 }
    }
}

/// Dynamic scripting (Spronck and others, 2006): online learning of the weights of hand-written
/// rules.
///
/// Each opponent's script is drawn from the rules by weight. After a fight, the rules that were
/// used gain or lose weight according to the result. The other rules compensate, so the total stays
/// constant.
///
/// ```
/// use ai_learning::adapt::{Rulebase, RulebaseSettings};
/// use ai_learning::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
///
/// let mut rules = Rulebase::new(10, RulebaseSettings::default())?;
/// let mut script = Vec::new();
/// let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
/// for _fight in 0..60 {
///     rules.draw_script(3, &mut script, rng);
///     rules.observe(&script, script.contains(&7))?; // only rule 7 wins
/// }
/// assert!(rules.weights()[7] > 2.0);
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[doc(alias = "dynamic scripting")]
#[derive(Clone, Debug)]
pub struct Rulebase {
    settings: RulebaseSettings,
    weights: Vec<f32>,
    used: Vec<bool>,
}

saved!(Rulebase { settings: RulebaseSettings, weights: Vec<f32>; used });

impl Rulebase {
    /// Creates `rules` rules of equal weight.
    ///
    /// # Errors
    /// [`Error::Count`] unless `rules` is from 1 to [`MAX_OPTIONS`]. [`Error::Number`] names a
    /// setting that is out of range.
    pub fn new(rules: usize, settings: RulebaseSettings) -> Result<Self, Error> {
        check_size(rules, &settings)?;
        Ok(Self { settings, weights: vec![1.0; rules], used: Vec::new() })
    }

    /// The weight of each rule.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Fills `script` with `length` distinct rules, or with every rule if there are fewer. This is
    /// weighted sampling without replacement.
    ///
    /// The script is sorted by index, so number the rules by priority. The time is linear in the
    /// number of rules.
    pub fn draw_script(
        &self,
        length: usize,
        script: &mut Vec<usize>,
        rng: &mut (impl Rng + ?Sized),
    ) {
        script.clear();
        let length = length.min(self.weights.len());
        if length == 0 {
            return;
        }
        // The method of Efraimidis and Spirakis (2006): give each rule an exponential waiting time
        // whose rate is its weight, and take the earliest. The times are computed twice from one
        // seed, so `script` is the only memory needed. The first pass uses it to find the cutoff
        // time.
        let times = Xoshiro256PlusPlus::seed_from_u64(rng.next_u64());
        let mut draws = times.clone();
        let mut cutoff = usize::MAX;
        for &weight in &self.weights {
            script.extend(arrival(weight, cutoff, &mut draws));
            if script.len() == 2 * length {
                cutoff = *script.select_nth_unstable(length - 1).1;
                script.truncate(length);
            }
        }
        // The second pass collects the rules up to the cutoff, including only as many ties as fit.
        let (earlier, &mut cutoff, _) = script.select_nth_unstable(length - 1);
        let mut ties = 1 + earlier.iter().filter(|&&time| time == cutoff).count();
        script.clear();
        let mut draws = times;
        for (rule, &weight) in self.weights.iter().enumerate() {
            match arrival(weight, cutoff, &mut draws) {
                Some(time) if time < cutoff => script.push(rule),
                Some(_) if ties > 0 => {
                    ties -= 1;
                    script.push(rule);
                }
                _ => {}
            }
        }
    }

    /// Updates the weights after a fight, given the rules that were `used` and a `fitness` from 0
    /// to 1.
    ///
    /// # Errors
    /// [`Error::Count`] if a rule is out of range, and [`Error::Number`] if `fitness` is.
    pub fn observe(&mut self, used: &[usize], fitness: impl Into<f32>) -> Result<(), Error> {
        let fitness = fitness.into();
        let RulebaseSettings { lowest, highest, break_even, reward, penalty } = self.settings;
        within("the fitness", fitness, UNIT_INTERVAL)?;
        for &rule in used {
            valid_index("the rule", rule, self.weights.len())?;
        }
        let slope =
            if fitness > break_even { reward / (1.0 - break_even) } else { penalty / break_even };
        let change = (fitness - break_even) * slope;
        self.used.clear();
        self.used.resize(self.weights.len(), false);
        for &rule in used {
            if !std::mem::replace(&mut self.used[rule], true) {
                self.weights[rule] = (self.weights[rule] + change).clamp(lowest, highest);
            }
        }
        // Restore the mean weight to 1. The unused rules compensate first, each in proportion to
        // its distance from the bound. If that is not enough, every rule does.
        for among_all in [false, true] {
            let excess = self.weights.iter().map(|&weight| f64::from(weight) - 1.0).sum::<f64>();
            let bound = if excess > 0.0 { lowest } else { highest };
            let adjustable =
                self.weights.iter().zip(&self.used).filter(|(_, used)| among_all || !**used);
            let room: f64 = adjustable.map(|(&weight, _)| f64::from(weight - bound)).sum();
            let fraction = if room == 0.0 { 0.0 } else { (excess / room).min(1.0) as f32 };
            for (weight, _) in
                self.weights.iter_mut().zip(&self.used).filter(|(_, used)| among_all || !**used)
            {
                *weight = (*weight + (bound - *weight) * fraction).clamp(lowest, highest);
            }
        }
        Ok(())
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        check_size(self.weights.len(), &self.settings)?;
        crate::error::all_within(
            "a weight",
            &self.weights,
            self.settings.lowest..=self.settings.highest,
        )?;
        let total = self.weights.iter().copied().map(f64::from).sum::<f64>() as f32;
        within("the mean weight", total / self.weights.len() as f32, 0.99..=1.01)
    }
}

/// Draws a rule's waiting time, or returns `None` if it is after `cutoff`. A time is the bits of a
/// non-negative `f32`, which sort in the same order as the number.
#[inline]
fn arrival(weight: f32, cutoff: usize, rng: &mut impl Rng) -> Option<usize> {
    let uniform = rng.random::<f32>();
    let in_time = |time: f32| Some(time.abs().to_bits() as usize).filter(|&time| time <= cutoff);
    // −ln(1 − u) is at least u, so most late rules need no logarithm.
    in_time(uniform / weight)?;
    in_time((-libm::logf(1.0 - uniform)).max(uniform) / weight)
}

fn check_size(rules: usize, settings: &RulebaseSettings) -> Result<(), Error> {
    count("the number of rules", rules, 1..=MAX_OPTIONS)?;
    within("lowest", settings.lowest, 0.001..=1.0)?;
    within("highest", settings.highest, 1.0..=1000.0)?;
    within("break_even", settings.break_even, 0.01..=0.99)?;
    within("reward", settings.reward, 0.0..=10.0)?;
    within("penalty", settings.penalty, 0.0..=10.0)
}
