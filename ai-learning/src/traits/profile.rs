//! One player's traits.

use std::fmt;

use super::{SituationId, TraitId, Traits};
use crate::Error;
use crate::error::{SHARE, within};

/// A moving average that keeps apart what it has seen and what it still takes from a prior.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Average {
    /// The observations, each times its present weight.
    seen: f32,
    /// The prior's weight. With the observations' weights it sums to 1.
    doubt: f32,
    /// The sum of the squares of all those weights.
    squares: f32,
}

const BLANK: Average = Average { seen: 0.0, doubt: 1.0, squares: 1.0 };

impl Average {
    /// t ← t + α·(observed − t), with α = ½, ⅓, ¼… until that falls to `rate`.
    #[inline]
    fn observe(&mut self, observed: f32, rate: f32) {
        let step = if self.doubt > rate { self.doubt / (1.0 + self.doubt) } else { rate };
        let step = if step > rate { step } else { rate };
        // Tiny values are dropped, because subnormal numbers are slow.
        let kept = |value: f32| if value < 1e-20 { 0.0 } else { value * (1.0 - step) };
        *self = Self {
            seen: kept(self.seen) + step * observed,
            doubt: kept(self.doubt),
            squares: self.squares * (1.0 - step) * (1.0 - step) + step * step,
        };
    }

    fn estimate(self, prior: f32) -> Estimate {
        let value = (self.seen + self.doubt * prior).min(1.0);
        // The spread of a yes or no, drawn a little toward even odds so that a short run is not certain.
        let odds = (value + self.squares) / (1.0 + 2.0 * self.squares);
        Estimate {
            value,
            confidence: 1.0 - self.doubt,
            error: (odds * (1.0 - odds) * self.squares).sqrt(),
        }
    }
}

/// What is believed of a trait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The tactic's frequency among the chances to use it, from 0 to 1.
    pub value: f32,
    /// How much of the value rests on observations and not on the prior, from 0 to 1.
    pub confidence: f32,
    /// The value's standard error. It never reaches 0, because old observations fade.
    pub error: f32,
}

impl Estimate {
    /// The value, drawn toward a `guess` as far as luck could explain the gap between them: it is
    /// the guess while that lies within so many standard `errors`, and nears the value as the gap
    /// grows beyond. This keeps an AI from acting on habits that are only noise. 2 is a good first
    /// number of errors.
    pub fn toward(self, guess: f32, errors: f32) -> f32 {
        let (gap, luck) = (self.value - guess, errors * self.error);
        if self.confidence > 0.0 && gap.abs() > luck.abs() {
            self.value - luck * luck / gap
        } else {
            guess
        }
    }
}

/// What has been learnt about one player, at 12 bytes for each trait in each situation.
///
/// A saved profile carries the traits that it was made with. After loading it, call
/// [`switch_to`](Self::switch_to) with the game's present ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub(super) traits: Traits,
    /// For each trait: overall, and then in each situation.
    pub(super) averages: Vec<Average>,
}

/// Every trait and group of a profile. It prints as a line for each.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation(
    /// The name, the situation if it is for one, and the estimate.
    pub Vec<(String, Option<String>, Estimate)>,
);

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, situation, Estimate { value, confidence, error })| {
            let when = situation
                .as_ref()
                .map(|situation| format!(" when {situation}"))
                .unwrap_or_default();
            writeln!(f, "{name}{when}: {value:.2} ± {error:.2}, confidence {confidence:.2}")
        })
    }
}

impl Profile {
    /// A player of whom nothing is known.
    pub fn new(traits: &Traits) -> Self {
        Self {
            traits: traits.clone(),
            averages: vec![BLANK; traits.0.traits.len() * (traits.0.situations.len() + 1)],
        }
    }

    /// The traits that it keeps, for finding their handles.
    pub fn traits(&self) -> &Traits {
        &self.traits
    }

    /// Records one chance to use a tactic: 1 or `true` if it was taken, 0 if not, or anything between.
    #[inline]
    pub fn observe(&mut self, id: TraitId, observed: impl Into<f32>) -> Result<(), Error> {
        self.record(id, None, observed.into())
    }

    /// [`observe`](Self::observe), both overall and for a situation.
    #[inline]
    pub fn observe_in(
        &mut self,
        id: TraitId,
        situation: SituationId,
        observed: impl Into<f32>,
    ) -> Result<(), Error> {
        let column =
            self.traits.0.situation_names.find(situation.0).ok_or_else(|| gone("the situation"))?;
        self.record(id, Some(column + 1), observed.into())
    }

    /// A trait or a group. A handle to one that is not among this profile's traits gives 0.5 with no
    /// confidence.
    pub fn get(&self, id: TraitId) -> Estimate {
        self.traits
            .0
            .trait_names
            .find(id.0)
            .map_or(BLANK.estimate(0.5), |index| self.estimate(index, None))
    }

    /// The same in a situation. The overall value serves as its prior, so a situation that has seldom
    /// come up is judged by the others.
    pub fn get_in(&self, id: TraitId, situation: SituationId) -> Estimate {
        let column = self.traits.0.situation_names.find(situation.0);
        self.traits
            .0
            .trait_names
            .find(id.0)
            .map_or(BLANK.estimate(0.5), |index| self.estimate(index, column))
    }

    /// Changes to other traits, as after an update of the game. What has the same name keeps what was
    /// learnt, what is new starts at its prior, and what is gone is dropped.
    pub fn switch_to(&mut self, traits: &Traits) {
        let old = std::mem::replace(self, Self::new(traits));
        let (before, after) = (&old.traits.0, &traits.0);
        for (index, own) in after.traits.iter().enumerate() {
            let Ok(from) = before.trait_names.handle(&own.name) else { continue };
            let columns = after
                .situations
                .iter()
                .map(|name| before.situation_names.handle(name).ok().map(|handle| handle.0 + 1));
            for (column, old_column) in [Some(0)].into_iter().chain(columns).enumerate() {
                let slot = self.slot(index, column);
                self.averages[slot] = old_column
                    .map_or(BLANK, |old_column| old.averages[old.slot(from.0, old_column)]);
            }
        }
    }

    /// Every trait and group, overall and in each situation in which it has been seen.
    pub fn explain(&self) -> Explanation {
        let rows = self.traits.0.traits.iter().enumerate().flat_map(|(index, own)| {
            let situations = self.traits.0.situations.iter().enumerate().map(Some);
            let row = move |situation: Option<(usize, &String)>| {
                (
                    own.name.clone(),
                    situation.map(|s| s.1.clone()),
                    self.estimate(index, situation.map(|s| s.0)),
                )
            };
            [None].into_iter().chain(situations).map(row)
        });
        Explanation(rows.filter(|row| row.1.is_none() || row.2.confidence > 0.0).collect())
    }

    #[inline]
    fn slot(&self, index: usize, column: usize) -> usize {
        index * (self.traits.0.situations.len() + 1) + column
    }

    #[inline]
    fn record(&mut self, id: TraitId, column: Option<usize>, observed: f32) -> Result<(), Error> {
        within("an observation", observed, SHARE)?;
        let index = self.traits.0.trait_names.find(id.0).ok_or_else(|| gone("the trait"))?;
        let (own, first) = (&self.traits.0.traits[index], self.slot(index, 0));
        if !own.children.is_empty() {
            return Err(Error::Invalid {
                item: own.name.clone(),
                cause: "is a group; observe its children",
            });
        }
        self.averages[first].observe(observed, own.rate);
        if let Some(column) = column {
            self.averages[first + column].observe(observed, own.rate);
        }
        Ok(())
    }

    fn estimate(&self, index: usize, situation: Option<usize>) -> Estimate {
        let (mut value, mut confidence, mut variance) = (0.0, 0.0, 0.0);
        for &(leaf, share) in &self.traits.0.leaves[index] {
            let overall =
                self.averages[self.slot(leaf, 0)].estimate(self.traits.0.traits[leaf].prior);
            let own = situation.map_or(overall, |situation| {
                self.averages[self.slot(leaf, situation + 1)].estimate(overall.value)
            });
            value += share * own.value;
            confidence += share * own.confidence;
            variance += share * share * own.error * own.error;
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
        self.averages.iter().try_for_each(|own| {
            within("a doubt", own.doubt, SHARE)?;
            within("a value", own.seen, 0.0..=1.001 - own.doubt)?;
            within("a spread", own.squares, 0.0..=1.001)
        })
    }
}

#[cold]
fn gone(what: &'static str) -> Error {
    Error::Handle(what)
}
