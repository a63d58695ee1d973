//! Dynamic scripting (Spronck and others).

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::MAX_OPTIONS;
use crate::Error;
use crate::error::{SHARE, count, one_of, within};
use crate::saved::saved;

/// How a [`Rulebase`] learns. Weights start at 1, and their mean stays 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RulebaseSettings {
    /// The lowest weight, from 0.001 to 1, so that no rule is ever lost for good.
    pub lowest: f32,
    /// The highest weight, from 1 to 1,000. A low one keeps the scripts varied.
    pub highest: f32,
    /// The fitness at which nothing changes, from 0.01 to 0.99.
    pub break_even: f32,
    /// What a rule gains for a fitness of 1, and loses for a fitness of 0, each from 0 to 10.
    pub reward: f32,
    /// See `reward`.
    pub penalty: f32,
}

impl Default for RulebaseSettings {
    fn default() -> Self {
        Self { lowest: 0.05, highest: 10.0, break_even: 0.5, reward: 0.5, penalty: 0.5 }
    }
}

/// Hand-written rules from which each opponent's script is drawn. Rules that did well gain weight at
/// the others' expense, so the total stays the same.
///
/// ```
/// use ai_learning::adapt::{Rulebase, RulebaseSettings};
/// use ai_learning::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
///
/// let (mut rules, mut script) = (Rulebase::new(10, RulebaseSettings::default())?, Vec::new());
/// let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
/// for _fight in 0..60 {
///     rules.draw_script(3, &mut script, rng);
///     rules.observe(&script, script.contains(&7))?; // only rule 7 wins
/// }
/// assert!(rules.weights()[7] > 2.0);
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rulebase {
    settings: RulebaseSettings,
    weights: Vec<f32>,
    used: Vec<bool>,
}

saved!(Rulebase { settings: RulebaseSettings, weights: Vec<f32>; used });

impl Rulebase {
    /// `rules` of equal weight.
    pub fn new(rules: usize, settings: RulebaseSettings) -> Result<Self, Error> {
        check_size(rules, &settings)?;
        Ok(Self { settings, weights: vec![1.0; rules], used: Vec::new() })
    }

    /// Each rule's weight, which is all that it has learnt.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Fills `script` with `length` different rules, or with all of them, drawn by weight. They are
    /// in the order of their numbers, so number the rules by priority.
    ///
    /// It takes time in proportion to the number of rules, whatever the length.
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
        // Efraimidis and Spirakis: give each rule an exponential waiting time whose rate is its
        // weight. The first to arrive have the odds of drawing one after another. The times are
        // computed twice from one seed, so that `script` is the only memory needed.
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

    /// Learns from a fight: the rules that were `used` in it, and a `fitness` from 0 to 1.
    pub fn observe(&mut self, used: &[usize], fitness: impl Into<f32>) -> Result<(), Error> {
        let (fitness, RulebaseSettings { lowest, highest, break_even, reward, penalty }) =
            (fitness.into(), self.settings);
        within("the fitness", fitness, SHARE)?;
        used.iter().try_for_each(|&rule| one_of("the rule", rule, self.weights.len()))?;
        let change = (fitness - break_even)
            * if fitness > break_even { reward / (1.0 - break_even) } else { penalty / break_even };
        self.used.clear();
        self.used.resize(self.weights.len(), false);
        for &rule in used {
            if !std::mem::replace(&mut self.used[rule], true) {
                self.weights[rule] = (self.weights[rule] + change).clamp(lowest, highest);
            }
        }
        // The other rules make up the difference, each by its room to move. What they cannot, all do.
        for among_all in [false, true] {
            let excess = self.weights.iter().map(|&weight| f64::from(weight) - 1.0).sum::<f64>();
            let bound = if excess > 0.0 { lowest } else { highest };
            let movers =
                self.weights.iter().zip(&self.used).filter(|(_, used)| among_all || !**used);
            let room: f64 = movers.map(|(&weight, _)| f64::from(weight - bound)).sum();
            let share = if room == 0.0 { 0.0 } else { (excess / room).min(1.0) as f32 };
            for (weight, _) in
                self.weights.iter_mut().zip(&self.used).filter(|(_, used)| among_all || !**used)
            {
                *weight = (*weight + (bound - *weight) * share).clamp(lowest, highest);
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
        within(
            "the mean weight",
            self.weights.iter().copied().map(f64::from).sum::<f64>() as f32
                / self.weights.len() as f32,
            0.99..=1.01,
        )
    }
}

/// Draws a rule's waiting time, unless it is after `cutoff`. Times are the bits of an `f32` that is
/// not negative, which sort as the numbers do.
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
    within("reward", settings.reward, 0.0..=10.0).and(within(
        "penalty",
        settings.penalty,
        0.0..=10.0,
    ))
}
