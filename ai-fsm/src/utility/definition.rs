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

/// How a chooser picks, and how firmly an agent keeps to its choice. A choice that is vetoed, or
/// whose target is gone, is given up at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The best, by default, or by weight.
    pub pick: Pick,
    /// An agent picks again only when the best option has gained more than this on its own since
    /// it picked. It is in units of score: 0.1, the default, suits scores from 0 to 1.
    pub margin: f32,
    /// The least time that it keeps to a choice, in seconds. 0 by default.
    pub hold: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { pick: Pick::Best, margin: 0.1, hold: 0.0 }
    }
}

/// One reason for or against: a reading from 0 to 1, times a weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factor<I> {
    /// What it adds to the score at its fullest. A cost has a negative one.
    pub weight: f32,
    /// How fully it applies.
    pub reading: Reading<I>,
}

/// Something that may come of an action. It adds its probability times its worth to the score,
/// which makes that an expected utility. If an action's probabilities add up to more than 1 they are
/// scaled down alike; if to less, what is left over is worth nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<I> {
    /// Its probability, from 0 to 1, before `given`.
    pub chance: f32,
    /// Readings by which the probability is multiplied, such as the odds of a hit.
    pub given: Vec<Reading<I>>,
    /// Its worth, before `factors`. A loss has a negative one.
    pub value: f32,
    /// What adds to its worth.
    pub factors: Vec<Factor<I>>,
}

impl<I: Name> Outcome<I> {
    /// An outcome with this probability and worth.
    pub fn new(chance: f32, value: f32) -> Self {
        Self { chance, given: Vec::new(), value, factors: Vec::new() }
    }

    /// Multiplies its probability by a reading.
    #[must_use]
    pub fn given(mut self, reading: Reading<I>) -> Self {
        self.given.push(reading);
        self
    }

    /// Adds a factor to its worth.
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
    /// The score that it has for nothing. 0 by default.
    pub base: f32,
    /// The reasons for and against it.
    pub factors: Vec<Factor<I>>,
    /// What may come of it.
    pub outcomes: Vec<Outcome<I>>,
}

impl<A: Name, I: Name, G: Name> Action<A, I, G> {
    /// An action that scores 0 and is never vetoed.
    pub fn new(name: A) -> Self {
        let (when, unless) = (Set::EMPTY, Set::EMPTY);
        Self { name, when, unless, base: 0.0, factors: Vec::new(), outcomes: Vec::new() }
    }

    /// Sets the score that it has for nothing.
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
