//! The actions, factors and settings from which a chooser is built.

use crate::{Name, Reading, Set};

crate::names! {
    /// How one option is picked from those that are not vetoed.
    pub enum Pick {
        /// The highest score, even if that is 0 or less.
        Best,
        /// At random, in proportion to score. If no score is above 0, the best.
        Weighted,
    }
}

/// The selection rule and the inertia of a chooser. A choice that is vetoed, or whose target has
/// disappeared, ends at once whatever the inertia.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The selection rule. [`Pick::Best`] by default.
    pub pick: Pick,
    /// Hysteresis: an agent chooses again only when the best option's lead over its choice has grown
    /// by more than this. In units of score, 0 or more; the default of 0.1 suits scores from 0 to 1.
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
    /// What it adds to the score when the reading is 1, within ±10⁹. A cost has a negative weight.
    pub weight: f32,
    /// The input and its response curve.
    pub reading: Reading<I>,
}

/// A possible result of an action. It adds its probability times its value to the score,
/// which makes that an expected utility. If an action's probabilities add up to more than 1 they are
/// normalised; if to less, the remainder has a value of 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<I> {
    /// Its probability, from 0 to 1, before `given`.
    pub chance: f32,
    /// Readings by which the probability is multiplied, such as the odds of a hit.
    pub given: Vec<Reading<I>>,
    /// Its value, before `factors`. A loss has a negative one.
    pub value: f32,
    /// What adds to its value.
    pub factors: Vec<Factor<I>>,
}

impl<I: Name> Outcome<I> {
    /// An outcome with this probability and value.
    pub fn new(chance: f32, value: f32) -> Self {
        Self { chance, given: Vec::new(), value, factors: Vec::new() }
    }

    /// Multiplies its probability by a reading.
    #[must_use]
    pub fn given(mut self, reading: Reading<I>) -> Self {
        self.given.push(reading);
        self
    }

    /// Adds a factor to its value.
    #[must_use]
    pub fn factor(mut self, weight: f32, reading: Reading<I>) -> Self {
        self.factors.push(Factor { weight, reading });
        self
    }
}

/// Something that an agent may do. Its score is its base, plus its factors, plus its outcomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Action<A, I, G: Name> {
    /// Which action this is.
    pub name: A,
    /// Guards that must hold, or it is vetoed.
    pub when: Set<G>,
    /// Guards that veto it.
    pub unless: Set<G>,
    /// The constant part of its score, within ±10⁹. 0 by default.
    pub base: f32,
    /// Its considerations.
    pub factors: Vec<Factor<I>>,
    /// Its possible results.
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

    /// Sets the constant part of its score.
    #[must_use]
    pub fn base(self, base: f32) -> Self {
        Self { base, ..self }
    }

    /// Adds a [`Factor`].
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

    /// Vetoes it whenever this guard does not hold.
    #[must_use]
    pub fn when(self, guard: G) -> Self {
        Self { when: self.when.with(guard), ..self }
    }

    /// Vetoes it whenever this guard holds.
    #[must_use]
    pub fn unless(self, guard: G) -> Self {
        Self { unless: self.unless.with(guard), ..self }
    }
}
