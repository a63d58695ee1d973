//! The tasks from which a playbook is built.

use crate::{Name, Set};

crate::names! {
    /// What happens to a task whose preconditions do not hold.
    pub enum Otherwise {
        /// The task fails, and so does the whole order.
        Fail,
        /// The agent waits until the preconditions hold.
        Wait,
        /// The task counts as done.
        Skip,
    }
}

/// The definition of a task. Its guards are evaluated for its own target.
#[derive(Clone, Debug, PartialEq)]
pub struct Task<K, G: Name> {
    /// The variant that this defines.
    pub name: K,
    /// The subtasks, in order. If one fails, so does the whole order. A task without subtasks is
    /// primitive, and is run by [`Handler::act`](super::Handler::act).
    pub steps: Vec<K>,
    /// Preconditions: guards that must be true for the task to start, or to resume after an
    /// interruption.
    pub when: Set<G>,
    /// Preconditions: guards that must be false for the task to start or resume.
    pub unless: Set<G>,
    /// What happens if the preconditions do not hold. [`Otherwise::Fail`] by default.
    pub otherwise: Otherwise,
    /// Success conditions: the task is done as soon as any of these guards is true, even before it
    /// starts.
    pub until: Set<G>,
    /// Failure conditions: the task fails as soon as any of these guards is true. They are evaluated
    /// before `until`.
    pub abort: Set<G>,
    /// Whether the task starts again whenever it finishes, until an `until` or `abort` guard ends it.
    /// Later orders wait meanwhile. False by default.
    pub repeat: bool,
    /// Whether the task resumes at its first step after an interruption, instead of where it left off.
    /// Set this when the first step is to walk somewhere. False by default.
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

    /// Sets the subtasks.
    #[must_use]
    pub fn steps(self, steps: impl IntoIterator<Item = K>) -> Self {
        Self { steps: steps.into_iter().collect(), ..self }
    }

    /// Adds the precondition that `guard` is true.
    #[must_use]
    pub fn when(self, guard: G) -> Self {
        Self { when: self.when.with(guard), ..self }
    }

    /// Adds the precondition that `guard` is false.
    #[must_use]
    pub fn unless(self, guard: G) -> Self {
        Self { unless: self.unless.with(guard), ..self }
    }

    /// Sets what happens if the preconditions do not hold.
    #[must_use]
    pub fn otherwise(self, otherwise: Otherwise) -> Self {
        Self { otherwise, ..self }
    }

    /// Adds a guard that makes the task succeed.
    #[must_use]
    pub fn until(self, guard: G) -> Self {
        Self { until: self.until.with(guard), ..self }
    }

    /// Adds a guard that makes the task fail.
    #[must_use]
    pub fn abort(self, guard: G) -> Self {
        Self { abort: self.abort.with(guard), ..self }
    }

    /// Makes the task [repeat](Self::repeat).
    #[must_use]
    pub fn repeating(self) -> Self {
        Self { repeat: true, ..self }
    }

    /// Makes the task [restart](Self::restart) after an interruption.
    #[must_use]
    pub fn restarting(self) -> Self {
        Self { restart: true, ..self }
    }
}
