//! One player's learnt traits.

use std::fmt;

use super::{SituationId, TraitId, Traits};
use crate::Error;
use crate::error::{UNIT_INTERVAL, within};

/// An exponential moving average that stores the observations separately from the prior's weight,
/// so that the prior can be supplied when the average is read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Average {
    /// The weighted sum of the observations.
    #[cfg_attr(feature = "serde", serde(rename = "seen"))]
    weighted_sum: f32,
    /// The prior's weight. It and the observations' weights sum to 1.
    #[cfg_attr(feature = "serde", serde(rename = "doubt"))]
    prior_weight: f32,
    /// The sum of the squares of all those weights, which is 1 ÷ the effective sample size.
    squares: f32,
}

const BLANK: Average = Average { weighted_sum: 0.0, prior_weight: 1.0, squares: 1.0 };

impl Average {
    /// t ← t + α·(observed − t), with α = ½, ⅓, ¼… until that falls to `rate`.
    #[inline]
    fn observe(&mut self, observed: f32, rate: f32) {
        let step = if self.prior_weight > rate {
            self.prior_weight / (1.0 + self.prior_weight)
        } else {
            rate
        };
        let step = if step > rate { step } else { rate };
        // Flush tiny values to zero, because subnormal numbers are slow.
        let decayed = |value: f32| if value < 1e-20 { 0.0 } else { value * (1.0 - step) };
        *self = Self {
            weighted_sum: decayed(self.weighted_sum) + step * observed,
            prior_weight: decayed(self.prior_weight),
            squares: self.squares * (1.0 - step) * (1.0 - step) + step * step,
        };
    }

    fn estimate(self, prior: f32) -> Estimate {
        let value = (self.weighted_sum + self.prior_weight * prior).min(1.0);
        // The variance is that of a Bernoulli variable. Its probability is shrunk toward ½, so that
        // a short run of equal observations does not give an error of zero.
        let probability = (value + self.squares) / (1.0 + 2.0 * self.squares);
        Estimate {
            value,
            confidence: 1.0 - self.prior_weight,
            error: (probability * (1.0 - probability) * self.squares).sqrt(),
        }
    }
}

/// The estimated value of a trait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// How often the player uses the tactic when they have the chance, from 0 to 1.
    pub value: f32,
    /// The fraction of the value that comes from observations instead of the prior, from 0 to 1.
    pub confidence: f32,
    /// The standard error of the value. It never reaches 0, because old observations decay.
    pub error: f32,
}

impl Estimate {
    /// Shrinks the value toward `guess`, so that an AI does not react to noise.
    ///
    /// Returns `guess` if it is within `errors` standard errors of the value. Beyond that, the
    /// result approaches the value as the gap grows. Start with 2 standard errors.
    #[doc(alias = "shrinkage")]
    pub fn toward(self, guess: f32, errors: f32) -> f32 {
        let gap = self.value - guess;
        let margin = errors * self.error;
        if self.confidence > 0.0 && gap.abs() > margin.abs() {
            self.value - margin * margin / gap
        } else {
            guess
        }
    }
}

/// One player's model. It takes 12 bytes for each trait, overall and in each situation.
///
/// A saved profile includes its own [`Traits`]. After loading, call [`switch_to`](Self::switch_to)
/// with the game's current ones. See the [module's example](super).
#[doc(alias = "player model")]
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub(super) traits: Traits,
    /// For each trait: overall, and then in each situation.
    pub(super) averages: Vec<Average>,
}

/// Every trait and group of a profile. It prints one line for each.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation(
    /// The name, the situation (`None` for the overall value), and the estimate.
    pub Vec<(String, Option<String>, Estimate)>,
);

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, situation, Estimate { value, confidence, error }) in &self.0 {
            write!(f, "{name}")?;
            if let Some(situation) = situation {
                write!(f, " when {situation}")?;
            }
            writeln!(f, ": {value:.2} ± {error:.2}, confidence {confidence:.2}")?;
        }
        Ok(())
    }
}

impl Profile {
    /// Creates a profile with no observations.
    pub fn new(traits: &Traits) -> Self {
        Self {
            traits: traits.clone(),
            averages: vec![BLANK; traits.0.traits.len() * (traits.0.situations.len() + 1)],
        }
    }

    /// The profile's traits, for looking up handles.
    pub fn traits(&self) -> &Traits {
        &self.traits
    }

    /// Records one chance to use a tactic: 1 or `true` if the player took it, 0 or `false` if not,
    /// or any value between.
    ///
    /// # Errors
    /// [`Error::Number`] unless `observed` is from 0 to 1, [`Error::Invalid`] if `id` is a group,
    /// and [`Error::Handle`] if this profile does not declare the trait.
    #[inline]
    pub fn observe(&mut self, id: TraitId, observed: impl Into<f32>) -> Result<(), Error> {
        self.record(id, None, observed.into())
    }

    /// Like [`observe`](Self::observe), but updates both the overall value and the value in
    /// `situation`.
    ///
    /// # Errors
    /// As for [`observe`](Self::observe), and [`Error::Handle`] if this profile does not declare
    /// the situation.
    #[inline]
    pub fn observe_in(
        &mut self,
        id: TraitId,
        situation: SituationId,
        observed: impl Into<f32>,
    ) -> Result<(), Error> {
        let column = self
            .traits
            .0
            .situation_names
            .find(situation.0)
            .ok_or_else(|| undeclared("the situation"))?;
        self.record(id, Some(column + 1), observed.into())
    }

    /// The estimate of a trait or group. If this profile does not declare it, the value is 0.5 with
    /// zero confidence.
    pub fn get(&self, id: TraitId) -> Estimate {
        self.traits
            .0
            .trait_names
            .find(id.0)
            .map_or(BLANK.estimate(0.5), |index| self.estimate(index, None))
    }

    /// The estimate in one situation. The overall value is its prior, so a rare situation is
    /// estimated from the others.
    pub fn get_in(&self, id: TraitId, situation: SituationId) -> Estimate {
        let column = self.traits.0.situation_names.find(situation.0);
        self.traits
            .0
            .trait_names
            .find(id.0)
            .map_or(BLANK.estimate(0.5), |index| self.estimate(index, column))
    }

    /// Migrates the profile to different traits, such as after a game update.
    ///
    /// Traits and situations with the same name keep their observations. New ones start at their
    /// prior, and those no longer declared are removed.
    #[doc(alias = "migrate")]
    pub fn switch_to(&mut self, traits: &Traits) {
        let old = std::mem::replace(self, Self::new(traits));
        let before = &old.traits.0;
        let after = &traits.0;
        for (index, declared) in after.traits.iter().enumerate() {
            let Ok(from) = before.trait_names.handle(&declared.name) else { continue };
            let columns = after.situations.iter().map(|name| {
                before.situation_names.handle(name).ok().map(|handle| handle.index + 1)
            });
            for (column, old_column) in [Some(0)].into_iter().chain(columns).enumerate() {
                let slot = self.slot(index, column);
                self.averages[slot] = old_column
                    .map_or(BLANK, |old_column| old.averages[old.slot(from.index, old_column)]);
            }
        }
    }

    /// Every trait and group, overall and in each situation in which it has been observed.
    pub fn explain(&self) -> Explanation {
        let mut rows = Vec::new();
        for (index, declared) in self.traits.0.traits.iter().enumerate() {
            rows.push((declared.name.clone(), None, self.estimate(index, None)));
            for (column, situation) in self.traits.0.situations.iter().enumerate() {
                let estimate = self.estimate(index, Some(column));
                if estimate.confidence > 0.0 {
                    rows.push((declared.name.clone(), Some(situation.clone()), estimate));
                }
            }
        }
        Explanation(rows)
    }

    #[inline]
    fn slot(&self, index: usize, column: usize) -> usize {
        index * (self.traits.0.situations.len() + 1) + column
    }

    #[inline]
    fn record(&mut self, id: TraitId, column: Option<usize>, observed: f32) -> Result<(), Error> {
        within("an observation", observed, UNIT_INTERVAL)?;
        let index = self.traits.0.trait_names.find(id.0).ok_or_else(|| undeclared("the trait"))?;
        let declared = &self.traits.0.traits[index];
        let first = self.slot(index, 0);
        if !declared.children.is_empty() {
            return Err(Error::Invalid {
                item: declared.name.clone(),
                cause: "is a group; observe its children",
            });
        }
        self.averages[first].observe(observed, declared.rate);
        if let Some(column) = column {
            self.averages[first + column].observe(observed, declared.rate);
        }
        Ok(())
    }

    fn estimate(&self, index: usize, situation: Option<usize>) -> Estimate {
        let mut value = 0.0;
        let mut confidence = 0.0;
        let mut variance = 0.0;
        for &(leaf, share) in &self.traits.0.leaves[index] {
            let overall =
                self.averages[self.slot(leaf, 0)].estimate(self.traits.0.traits[leaf].prior);
            let estimate = situation.map_or(overall, |situation| {
                self.averages[self.slot(leaf, situation + 1)].estimate(overall.value)
            });
            value += share * estimate.value;
            confidence += share * estimate.confidence;
            variance += share * share * estimate.error * estimate.error;
        }
        Estimate {
            value: f32::min(value, 1.0),
            confidence: f32::min(confidence, 1.0),
            error: f32::sqrt(variance),
        }
    }

    #[cfg(feature = "serde")]
    pub(super) fn check(&self) -> Result<(), Error> {
        let expected = self.slot(self.traits.0.traits.len(), 0);
        crate::error::count("the number of values", self.averages.len(), expected..=expected)?;
        for average in &self.averages {
            within("a prior's weight", average.prior_weight, UNIT_INTERVAL)?;
            within("a value", average.weighted_sum, 0.0..=1.001 - average.prior_weight)?;
            within("a sum of squared weights", average.squares, 0.0..=1.001)?;
        }
        Ok(())
    }
}

#[cold]
fn undeclared(what: &'static str) -> Error {
    Error::Handle(what)
}
