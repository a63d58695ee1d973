//! The states and transitions from which a machine is built.

use std::fmt;

use super::MAX_COMPARISONS;
use crate::{Blackboard, Comparison, Name, Set};

/// The target of a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target<S> {
    /// Goes to this state. If it is already active, it is left and entered again.
    To(S),
    /// Goes to this state, and pushes the current innermost state on the agent's stack. Disabled
    /// while the stack is full.
    Push(S),
    /// Returns to the state that was pushed last. Disabled while the stack is empty.
    Pop,
    /// An internal transition: it consumes the event without leaving the state. Parent states do
    /// not receive the event.
    #[doc(alias = "internal transition")]
    Stay,
}

/// The comparisons of a transition, each with the result that it must have. They are stored inline,
/// so that a [`Transition`] is `Copy`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparisons<B> {
    entries: [Option<(Comparison<B>, bool)>; MAX_COMPARISONS],
    /// The number that were added. A machine refuses a transition with more than fit.
    requested: u8,
}

impl<B: Blackboard> Comparisons<B> {
    /// No comparisons.
    pub const NONE: Self = Self { entries: [None; MAX_COMPARISONS], requested: 0 };

    /// Each comparison, and whether it must be true (`when`) or false (`unless`).
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Comparison<B>, bool)> + '_ {
        self.entries.iter().map_while(|&entry| entry)
    }

    /// Adds a comparison. Those that must be true stay first, as in a file.
    pub(super) fn with(mut self, comparison: Comparison<B>, expected: bool) -> Self {
        if let Some(free) = self.entries.get_mut(self.requested as usize) {
            *free = Some((comparison, expected));
            self.entries[..=self.requested.into()]
                .sort_by_key(|entry| entry.map(|(_, expected)| !expected));
        }
        self.requested = self.requested.saturating_add(1);
        self
    }

    pub(super) fn requested(&self) -> usize {
        self.requested.into()
    }
}

/// A transition out of a state. It is enabled when all of its conditions hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition<S, E, G: Name, B = ()> {
    /// Where it leads.
    pub target: Target<S>,
    /// The event that triggers it. With none, it is tried on every tick.
    pub on: Option<E>,
    /// Guards that must be true.
    pub when: Set<G>,
    /// Guards that must be false.
    pub unless: Set<G>,
    /// Conditions on the blackboard. A file lists them among the guards of `when` and `unless`.
    pub comparisons: Comparisons<B>,
    /// The seconds for which its state must have been active: 0 or more, and 0 by default.
    pub after: f32,
    /// From 0 to 1, and none by default. If the first enabled transition has a weight, one of that
    /// state's enabled weighted transitions is drawn by weight. A weight of 0 is never drawn.
    pub weight: Option<f32>,
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Transition<S, E, G, B> {
    /// A transition with no conditions.
    pub fn new(target: Target<S>) -> Self {
        Self {
            target,
            on: None,
            when: Set::EMPTY,
            unless: Set::EMPTY,
            comparisons: Comparisons::NONE,
            after: 0.0,
            weight: None,
        }
    }

    /// A transition to `state` with no conditions.
    pub fn to(state: S) -> Self {
        Self::new(Target::To(state))
    }

    /// Sets the event that triggers it.
    #[must_use]
    pub fn on(self, event: E) -> Self {
        Self { on: Some(event), ..self }
    }

    /// Adds a guard that must be true.
    #[must_use]
    pub fn when(self, guard: G) -> Self {
        Self { when: self.when.with(guard), ..self }
    }

    /// Adds a guard that must be false.
    #[must_use]
    pub fn unless(self, guard: G) -> Self {
        Self { unless: self.unless.with(guard), ..self }
    }

    /// Adds a comparison that must be true.
    #[must_use]
    pub fn when_true(self, comparison: Comparison<B>) -> Self {
        Self { comparisons: self.comparisons.with(comparison, true), ..self }
    }

    /// Adds a comparison that must be false.
    #[must_use]
    pub fn when_false(self, comparison: Comparison<B>) -> Self {
        Self { comparisons: self.comparisons.with(comparison, false), ..self }
    }

    /// Waits until its state has been active this long. With no other condition, that is a timeout.
    #[doc(alias = "timeout")]
    #[must_use]
    pub fn after(self, seconds: f32) -> Self {
        Self { after: seconds, ..self }
    }

    /// Sets the [weight](Self::weight), from 0 to 1.
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight: Some(weight), ..self }
    }

    /// Its conditions in words, such as `on Noise, when Armed and morale < 0.3, after 2 s`.
    pub fn conditions(&self) -> String {
        let clause = |word: &str, expected: bool, separator: &str| {
            let tests = self.tests(expected);
            (!tests.is_empty()).then(|| format!("{word} {}", tests.join(separator)))
        };
        let parts = [
            self.on.map(|event| format!("on {}", event.name())),
            clause("when", true, " and "),
            clause("unless", false, " or "),
            (self.after > 0.0).then(|| format!("after {} s", self.after)),
            self.weight.map(|weight| format!("by weight {weight}")),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "at once".into() } else { parts.join(", ") }
    }

    /// The guards and comparisons that must have the result `expected`, as text.
    pub(super) fn tests(&self, expected: bool) -> Vec<String> {
        let guards = if expected { self.when } else { self.unless };
        let comparisons = self.comparisons.iter().filter(|entry| entry.1 == expected);
        guards
            .iter()
            .map(|guard| guard.name().into())
            .chain(comparisons.map(|entry| entry.0.to_string()))
            .collect()
    }
}

impl<S: Name> fmt::Display for Target<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::To(state) => write!(f, "to {}", state.name()),
            Self::Push(state) => write!(f, "push {}", state.name()),
            Self::Pop => f.write_str("pop"),
            Self::Stay => f.write_str("stay"),
        }
    }
}

/// A state, with its transitions in order of priority.
#[derive(Clone, Debug, PartialEq)]
pub struct State<S, E, G: Name, B = ()> {
    /// Which state this is.
    pub name: S,
    /// Its superstate, whose transitions apply when none of its own is enabled. Entering a parent
    /// enters the first of its children to be declared.
    pub parent: Option<S>,
    /// Shallow history: entering it returns to the child that was last active. False by default.
    pub history: bool,
    /// Deep history: entering it returns to the last active states at every level below it. False
    /// by default.
    pub deep_history: bool,
    /// Whether its children are parallel regions, which are all active together. False by default.
    #[doc(alias = "orthogonal")]
    pub parallel: bool,
    /// The transitions out of it.
    pub transitions: Vec<Transition<S, E, G, B>>,
}

impl<S: Name, E: Name, G: Name, B: Blackboard> State<S, E, G, B> {
    /// A top-level state.
    pub fn new(name: S, transitions: impl IntoIterator<Item = Transition<S, E, G, B>>) -> Self {
        let transitions = transitions.into_iter().collect();
        Self {
            name,
            parent: None,
            history: false,
            deep_history: false,
            parallel: false,
            transitions,
        }
    }

    /// Sets its [parent](Self::parent).
    #[must_use]
    pub fn inside(self, parent: S) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Gives it shallow [history](Self::history).
    #[must_use]
    pub fn with_history(self) -> Self {
        Self { history: true, ..self }
    }

    /// Gives it [deep history](Self::deep_history).
    #[must_use]
    pub fn with_deep_history(self) -> Self {
        Self { deep_history: true, ..self }
    }

    /// Makes its children [parallel](Self::parallel) regions.
    #[must_use]
    pub fn with_regions(self) -> Self {
        Self { parallel: true, ..self }
    }
}
