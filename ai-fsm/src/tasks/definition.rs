//! The tasks from which a playbook is built.

use crate::{Name, Set};

crate::names! {
    /// What happens to a task whose preconditions do not hold.
    pub enum Otherwise {
        /// It fails, and with it the whole order.
        Fail,
        /// The agent waits until they hold.
        Wait,
        /// It counts as done.
        Skip,
    }
}

/// The definition of a task. Its guards are evaluated for its own target.
#[derive(Clone, Debug, PartialEq)]
pub struct Task<K, G: Name> {
    /// Which task this is.
    pub name: K,
    /// Its sub-tasks, in order. With none, it is primitive, and the handler [runs](super::Handler::act) it. If one
    /// fails, so does the whole order.
    pub steps: Vec<K>,
    /// Preconditions: guards that must be true for it to start, or to resume after an interruption.
    pub when: Set<G>,
    /// Guards that must be false for it to start or resume.
    pub unless: Set<G>,
    /// What happens if its preconditions do not hold. It fails by default.
    pub otherwise: Otherwise,
    /// It is done as soon as any of these holds, even before it starts.
    pub until: Set<G>,
    /// It fails as soon as any of these holds. They are evaluated before `until`.
    pub abort: Set<G>,
    /// Whether it starts again whenever it finishes. Later orders then wait for `until`. False by default.
    pub repeat: bool,
    /// Whether it resumes at its first step after an interruption, and not where it left off. Set
    /// it when the first step is to walk somewhere. False by default.
    pub restart: bool,
}

impl<K: Name, G: Name> Task<K, G> {
    /// A primitive task with no conditions.
    pub fn new(name: K) -> Self {
        Self {
            name,
            steps: Vec::new(),
            when: Set::EMPTY,
            unless: Set::EMPTY,
            otherwise: Otherwise::Fail,
            until: Set::EMPTY,
            abort: Set::EMPTY,
            repeat: false,
            restart: false,
        }
    }

    /// Sets its sub-tasks.
    #[must_use]
    pub fn steps(self, steps: impl IntoIterator<Item = K>) -> Self {
        Self { steps: steps.into_iter().collect(), ..self }
    }

    /// Lets it start only while this guard holds.
    #[must_use]
    pub fn when(self, guard: G) -> Self {
        Self { when: self.when.with(guard), ..self }
    }

    /// Lets it start only while this guard does not hold.
    #[must_use]
    pub fn unless(self, guard: G) -> Self {
        Self { unless: self.unless.with(guard), ..self }
    }

    /// Sets what happens if its preconditions do not hold.
    #[must_use]
    pub fn otherwise(self, otherwise: Otherwise) -> Self {
        Self { otherwise, ..self }
    }

    /// Adds a guard that makes it succeed.
    #[must_use]
    pub fn until(self, guard: G) -> Self {
        Self { until: self.until.with(guard), ..self }
    }

    /// Adds a guard that makes it fail.
    #[must_use]
    pub fn abort(self, guard: G) -> Self {
        Self { abort: self.abort.with(guard), ..self }
    }

    /// Makes it [repeat](Self::repeat).
    #[must_use]
    pub fn repeating(self) -> Self {
        Self { repeat: true, ..self }
    }

    /// Makes it [restart](Self::restart) after an interruption.
    #[must_use]
    pub fn restarting(self) -> Self {
        Self { restart: true, ..self }
    }
}
