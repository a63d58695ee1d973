//! The states and transitions from which a machine is built.

use std::fmt;

use crate::{Name, Set};

/// Where a transition leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target<S> {
    /// To this state. If it is active already, it is left and entered again.
    To(S),
    /// To this state, remembering the present one. Not allowed while the stack is full.
    Push(S),
    /// Back to the state last remembered. Not allowed while the stack is empty.
    Pop,
    /// Nowhere: no state is left, and the states round this one do not see the event.
    Stay,
}

/// A way out of a state. It is allowed when all of its conditions hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition<S, E, G: Name> {
    /// Where it leads.
    pub target: Target<S>,
    /// The event that it waits for. With none, it is tried on every tick.
    pub on: Option<E>,
    /// Guards that must hold.
    pub when: Set<G>,
    /// Guards that must not.
    pub unless: Set<G>,
    /// The seconds that its state must have been active.
    pub after: f32,
    /// From 0 to 1. If the first transition allowed has a weight, then one is drawn by weight from
    /// all of that state's that are allowed and have one. A weight of 0 is never drawn.
    pub weight: Option<f32>,
}

impl<S: Name, E: Name, G: Name> Transition<S, E, G> {
    /// A transition with no conditions.
    pub fn new(target: Target<S>) -> Self {
        Self { target, on: None, when: Set::EMPTY, unless: Set::EMPTY, after: 0.0, weight: None }
    }

    /// A transition to `state` with no conditions.
    pub fn to(state: S) -> Self {
        Self::new(Target::To(state))
    }

    /// Waits for an event.
    #[must_use]
    pub fn on(self, event: E) -> Self {
        Self { on: Some(event), ..self }
    }

    /// Adds a guard that must hold.
    #[must_use]
    pub fn when(self, guard: G) -> Self {
        Self { when: self.when.with(guard), ..self }
    }

    /// Adds a guard that must not hold.
    #[must_use]
    pub fn unless(self, guard: G) -> Self {
        Self { unless: self.unless.with(guard), ..self }
    }

    /// Waits until its state has been active this long. Alone, that is a timeout.
    #[must_use]
    pub fn after(self, seconds: f32) -> Self {
        Self { after: seconds, ..self }
    }

    /// Enters it in the draw, with a [weight](Self::weight) from 0 to 1.
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight: Some(weight), ..self }
    }

    /// Its conditions in words, such as `on Noise, when Armed, after 2 s`.
    pub fn conditions(&self) -> String {
        let guards = |word: &str, set: Set<G>, join: &str| {
            let names: Vec<&str> = set.iter().map(Name::name).collect();
            (!names.is_empty()).then(|| format!("{word} {}", names.join(join)))
        };
        let parts = [
            self.on.map(|event| format!("on {}", event.name())),
            guards("when", self.when, " and "),
            guards("unless", self.unless, " or "),
            (self.after > 0.0).then(|| format!("after {} s", self.after)),
            self.weight.map(|weight| format!("by weight {weight}")),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "at once".into() } else { parts.join(", ") }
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

/// A state, and the ways out of it in order of priority.
#[derive(Clone, Debug, PartialEq)]
pub struct State<S, E, G: Name> {
    /// Which state this is.
    pub name: S,
    /// The state that it is inside, whose transitions apply when none of its own is allowed.
    /// Entering a parent enters the first of its children to be declared.
    pub parent: Option<S>,
    /// Whether entering it goes back to the child that was last active.
    pub history: bool,
    /// The ways out.
    pub transitions: Vec<Transition<S, E, G>>,
}

impl<S: Name, E: Name, G: Name> State<S, E, G> {
    /// A state that is inside no other.
    pub fn new(name: S, transitions: impl IntoIterator<Item = Transition<S, E, G>>) -> Self {
        Self { name, parent: None, history: false, transitions: transitions.into_iter().collect() }
    }

    /// Puts it inside a [parent](Self::parent).
    #[must_use]
    pub fn inside(self, parent: S) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Gives it [history](Self::history).
    #[must_use]
    pub fn with_history(self) -> Self {
        Self { history: true, ..self }
    }
}
