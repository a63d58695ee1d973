//! The actions, considerations and settings from which a utility selector is built.

use crate::{Name, Reading, Set};

crate::names! {
    /// The selection policy: how one option is picked from those that are not vetoed.
    #[doc(alias = "selection policy")]
    pub enum Pick {
        /// The highest score, even if that is 0 or less.
        Best,
        /// Weighted random selection, in proportion to score. If no score is above 0, the highest.
        Weighted,
    }
}

/// The selection policy and the inertia of a [`Chooser`](super::Chooser). Inertia does not protect a
/// choice that is vetoed or whose target has disappeared: that ends at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The selection policy. [`Pick::Best`] by default.
    pub pick: Pick,
    /// The hysteresis: an agent chooses again only when the best option's lead over the current one
    /// has grown by more than this. In units of score, 0 or more; the default of 0.1 suits scores from
    /// 0 to 1.
    pub margin: f32,
    /// The minimum time for which an agent keeps a choice, in seconds: 0 or more, and 0 by default.
    pub hold: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { pick: Pick::Best, margin: 0.1, hold: 0.0 }
    }
}

/// A consideration: a reading from 0 to 1, times a weight.
#[doc(alias = "consideration")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factor<I> {
    /// The amount added to the score when the reading is 1, within ±10⁹. Use a negative weight for a
    /// cost.
    pub weight: f32,
    /// The input and its response curve.
    pub reading: Reading<I>,
}

/// A possible result of an action. Its probability times its value is added to the action's score,
/// which makes the score an expected utility. If the probabilities of an action's outcomes add up to
/// more than 1, they are normalised. If they add up to less, the remainder has a value of 0.
#[doc(alias = "expected utility")]
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<I> {
    /// The base probability, from 0 to 1. It is 1 if a file omits it.
    pub chance: f32,
    /// Readings by which the probability is multiplied, such as the odds of a hit.
    pub given: Vec<Reading<I>>,
    /// The base utility, within ±10⁹, and negative for a loss. It is 0 if a file omits it.
    pub value: f32,
    /// Considerations that are added to `value`.
    pub factors: Vec<Factor<I>>,
}

impl<I: Name> Outcome<I> {
    /// An outcome with this probability and value.
    pub fn new(chance: f32, value: f32) -> Self {
        Self { chance, given: Vec::new(), value, factors: Vec::new() }
    }

    /// Multiplies the probability by a reading.
    #[must_use]
    pub fn given(mut self, reading: Reading<I>) -> Self {
        self.given.push(reading);
        self
    }

    /// Adds a consideration to the value.
    #[must_use]
    pub fn factor(mut self, weight: f32, reading: Reading<I>) -> Self {
        self.factors.push(Factor { weight, reading });
        self
    }
}

/// An action that an agent can choose. Its score is `base`, plus its considerations, plus the expected
/// utility of its outcomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Action<A, I, G: Name> {
    /// The variant that this defines.
    pub name: A,
    /// The action is vetoed if any of these guards is false.
    pub when: Set<G>,
    /// The action is vetoed if any of these guards is true.
    pub unless: Set<G>,
    /// The constant part of the score, within ±10⁹. 0 by default.
    pub base: f32,
    /// The considerations.
    pub factors: Vec<Factor<I>>,
    /// The possible results.
    pub outcomes: Vec<Outcome<I>>,
}

impl<A: Name, I: Name, G: Name> Action<A, I, G> {
    /// An action that scores 0 and is never vetoed.
    pub fn new(name: A) -> Self {
        Self {
            name,
            when: Set::EMPTY,
            unless: Set::EMPTY,
            base: 0.0,
            factors: Vec::new(),
            outcomes: Vec::new(),
        }
    }

    /// Sets the constant part of the score.
    #[must_use]
    pub fn base(self, base: f32) -> Self {
        Self { base, ..self }
    }

    /// Adds a consideration ([`Factor`]).
    #[must_use]
    pub fn factor(mut self, weight: f32, reading: Reading<I>) -> Self {
        self.factors.push(Factor { weight, reading });
        self
    }

    /// Adds an [`Outcome`].
    #[must_use]
    pub fn outcome(mut self, outcome: Outcome<I>) -> Self {
        self.outcomes.push(outcome);
        self
    }

    /// Vetoes the action whenever `guard` is false.
    #[must_use]
    pub fn when(self, guard: G) -> Self {
        Self { when: self.when.with(guard), ..self }
    }

    /// Vetoes the action whenever `guard` is true.
    #[must_use]
    pub fn unless(self, guard: G) -> Self {
        Self { unless: self.unless.with(guard), ..self }
    }
}
