//! The nodes from which a tree is built.

use std::fmt;

use crate::Name;

/// What a node does. No node ticks a child twice in one tick, so a tick always ends. A timer
/// counts from the tick on which its node starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind<A, G> {
    /// A leaf: the handler carries out this action.
    Do(A),
    /// A leaf: succeeds if this guard holds, and fails if not.
    Check(G),
    /// A leaf: succeeds after this many seconds.
    Wait(f32),
    /// Runs its children in order until one fails. It remembers which it has reached.
    Sequence,
    /// Tries its children in order until one succeeds. It remembers which it has reached.
    Selector,
    /// A sequence that on every tick goes back to the earlier children that can succeed by checks
    /// alone, such as `Check(Armed)` or `Selector([Check(Armed), Do(Draw)])`. An action or a wait
    /// that has finished is not done again.
    ReactiveSequence,
    /// A selector that on every tick tries the earlier children again, so that they take priority.
    /// Begin each with a check: the running action is halted before an earlier one is even tried.
    ReactiveSelector,
    /// Runs all its children together. It succeeds when this many have, fails when too many have
    /// failed for that, and halts the rest.
    Parallel(u16),
    /// Draws one child by [weight](Node::weight) and runs it. Fails if every weight is 0.
    Random,
    /// Swaps its child's success and failure.
    Invert,
    /// Succeeds however its child ends.
    Succeed,
    /// Fails however its child ends.
    Fail,
    /// Runs its child until it has succeeded this many times, and fails if it does.
    Repeat(u16),
    /// Runs its child until it succeeds, and fails once it has failed this many times.
    Retry(u16),
    /// Runs its child until it succeeds.
    UntilSuccess,
    /// Runs its child until it fails, and then succeeds.
    UntilFailure,
    /// Runs its child again and again, however it ends.
    Forever,
    /// Halts its child and fails after this many seconds.
    Timeout(f32),
    /// Fails for this many seconds after its child has succeeded.
    Cooldown(f32),
}

impl<A: Name, G: Name> Kind<A, G> {
    /// The word that a file has for it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Do(_) => "Do",
            Self::Check(_) => "Check",
            Self::Wait(_) => "Wait",
            Self::Sequence => "Sequence",
            Self::Selector => "Selector",
            Self::ReactiveSequence => "ReactiveSequence",
            Self::ReactiveSelector => "ReactiveSelector",
            Self::Parallel(_) => "Parallel",
            Self::Random => "Random",
            Self::Invert => "Invert",
            Self::Succeed => "Succeed",
            Self::Fail => "Fail",
            Self::Repeat(_) => "Repeat",
            Self::Retry(_) => "Retry",
            Self::UntilSuccess => "UntilSuccess",
            Self::UntilFailure => "UntilFailure",
            Self::Forever => "Forever",
            Self::Timeout(_) => "Timeout",
            Self::Cooldown(_) => "Cooldown",
        }
    }

    /// The name of its action or guard.
    pub(super) fn subject(self) -> Option<&'static str> {
        match self {
            Self::Do(action) => Some(action.name()),
            Self::Check(guard) => Some(guard.name()),
            _ => None,
        }
    }

    /// Whether an agent needs a timer or a counter for it.
    pub(super) fn has_number(self) -> bool {
        use Kind::{Cooldown, Repeat, Retry, Timeout, Wait};
        matches!(self, Wait(_) | Repeat(_) | Retry(_) | Timeout(_) | Cooldown(_))
    }
}

impl<A: Name, G: Name> fmt::Display for Kind<A, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())?;
        match *self {
            Self::Wait(s) | Self::Timeout(s) | Self::Cooldown(s) => write!(f, " {s} s"),
            Self::Parallel(n) | Self::Repeat(n) | Self::Retry(n) => write!(f, " {n}"),
            kind => kind.subject().map_or(Ok(()), |name| write!(f, " {name}")),
        }
    }
}

/// A node, with everything under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<A, G> {
    /// What it does.
    pub kind: Kind<A, G>,
    /// From 0 to 1. The children of a [`Kind::Random`] have one, and no other node does.
    pub weight: Option<f32>,
    /// None under a leaf, one under a decorator, and one or more under any other.
    pub children: Vec<Self>,
}

impl<A: Name, G: Name> Node<A, G> {
    /// A node of any kind.
    pub fn new(kind: Kind<A, G>, children: impl IntoIterator<Item = Self>) -> Self {
        Self { kind, weight: None, children: children.into_iter().collect() }
    }

    /// A [`Kind::Do`].
    pub fn action(action: A) -> Self {
        Self::new(Kind::Do(action), [])
    }

    /// A [`Kind::Check`].
    pub fn check(guard: G) -> Self {
        Self::new(Kind::Check(guard), [])
    }

    /// A [`Kind::Wait`].
    pub fn wait(seconds: f32) -> Self {
        Self::new(Kind::Wait(seconds), [])
    }

    /// A [`Kind::Sequence`].
    pub fn sequence(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::Sequence, children)
    }

    /// A [`Kind::Selector`].
    pub fn selector(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::Selector, children)
    }

    /// A [`Kind::ReactiveSequence`].
    pub fn reactive_sequence(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::ReactiveSequence, children)
    }

    /// A [`Kind::ReactiveSelector`].
    pub fn reactive_selector(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::ReactiveSelector, children)
    }

    /// A [`Kind::Random`] over children with weights from 0 to 1.
    pub fn random(children: impl IntoIterator<Item = (f32, Self)>) -> Self {
        let weighted = |(weight, child): (f32, Self)| Self { weight: Some(weight), ..child };
        Self::new(Kind::Random, children.into_iter().map(weighted))
    }

    /// This node under a decorator, such as `Kind::Timeout(2.0)`.
    #[must_use]
    pub fn under(self, decorator: Kind<A, G>) -> Self {
        Self::new(decorator, [self])
    }
}
