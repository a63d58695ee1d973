//! The nodes from which a tree is built.

use std::fmt;

use arrayvec::ArrayString;

use crate::leaf::{Call, describe};
use crate::{Bindings, Blackboard, Comparison, Error, Key, Leaf, Operand, Reading};

/// What a node does.
///
/// No node ticks a child twice in one tick, so a tick always ends. A timer counts from the tick on
/// which its node starts. Times are in seconds.
// A plain tag byte lets the tick's `match` be a single jump.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind<A, G, B = ()> {
    /// An action leaf: the handler runs this action.
    Do(A),
    /// A condition leaf: succeeds if this guard holds, and fails otherwise.
    Check(G),
    /// A leaf that succeeds after this time.
    Wait(f32),
    /// Runs its children in order until one fails. It continues from the running child.
    Sequence,
    /// Tries its children in order until one succeeds. It continues from the running child.
    #[doc(alias = "Fallback")]
    Selector,
    /// A sequence that, on every tick, evaluates again those earlier children that can succeed by
    /// checks alone, such as `Check(Armed)` or `Selector([Check(Armed), Do(Draw)])`. A finished
    /// action or wait is not repeated.
    ReactiveSequence,
    /// A selector that tries the earlier children again on every tick, so that they have priority.
    /// Begin each with a check: the running action is halted before another action is even tried.
    #[doc(alias = "priority selector")]
    ReactiveSelector,
    /// Runs all its children. It succeeds when this many have succeeded, fails when that has become
    /// impossible, and then halts the rest.
    Parallel(u16),
    /// Draws one child by [weight](Node::weight) and runs it. Fails if every weight is 0.
    Random,
    /// Swaps its child's success and failure.
    Invert,
    /// Succeeds however its child ends.
    Succeed,
    /// Fails however its child ends.
    Fail,
    /// Runs its child until it has succeeded this many times. Fails if the child fails.
    Repeat(u16),
    /// Runs its child until it succeeds. Fails once the child has failed this many times.
    Retry(u16),
    /// Runs its child until it succeeds.
    UntilSuccess,
    /// Runs its child until it fails, and then succeeds.
    UntilFailure,
    /// Runs its child again and again, however it ends.
    Forever,
    /// Halts its child and fails after this time.
    Timeout(f32),
    /// Fails for this time after its child has succeeded.
    Cooldown(f32),
    /// A [`Do`](Self::Do) with arguments from the blackboard.
    DoWith(A, Bindings<B>),
    /// A [`Check`](Self::Check) with arguments from the blackboard.
    CheckWith(G, Bindings<B>),
    /// A condition leaf that tests the blackboard. A file writes `Check(Morale < 0.3)`.
    Compare(Comparison<B>),
    /// A leaf that assigns to a key and succeeds.
    Set(Key<B>, Operand<B>),
    /// A leaf that adds to a numeric key and succeeds. The sum saturates.
    Add(Key<B>, Operand<B>),
    /// A [`Wait`](Self::Wait) whose time is determined when it starts.
    WaitFor(Duration<B>),
    /// A [`Timeout`](Self::Timeout) whose time is determined when it starts.
    TimeoutAfter(Duration<B>),
    /// A [`Cooldown`](Self::Cooldown) whose time is determined when its child succeeds. Cooldowns
    /// with the same label share one timer, which can be reset.
    CooldownFor(Duration<B>, Option<Label>),
    /// A leaf that ends the cooldown with this label, and succeeds.
    ResetCooldown(Label),
    /// A sequence that remembers its running child when it is interrupted, and resumes there. The
    /// interrupted child starts again. After success or failure it begins at its first child.
    #[doc(alias = "SequenceWithMemory")]
    ResumingSequence,
    /// Tries its children, which are [`Score`](Self::Score) nodes, from the highest score to the
    /// lowest until one succeeds. Scores are read on every tick, and the running child gets this
    /// margin as a bonus, so that it is not replaced by a nearly equal one. The margin is in units
    /// of score, 0 or more; a file's default is 0.1.
    UtilitySelector(f32),
    /// Gives its child a score for the [`UtilitySelector`](Self::UtilitySelector) above it.
    Score(Score<B>),
    /// Runs its child, which is the body of the subtree with this label.
    Subtree(Label),
}

/// A time that can vary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duration<B> {
    /// This many seconds.
    Fixed(f32),
    /// Drawn uniformly between these two times, which can be in either order. A file writes `1..3`.
    Between(f32, f32),
    /// The value of a numeric key. A negative or NaN value counts as 0.
    Key(Key<B>),
}

/// The utility of one child of a [`Kind::UtilitySelector`]. NaN is the lowest score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score<B> {
    /// A constant.
    Fixed(f32),
    /// The value of a `bool` or numeric key, times a weight.
    Key(Key<B>, f32),
    /// A key through a response curve, times a weight.
    Reading(Reading<Key<B>>, f32),
}

impl<B: Blackboard> Score<B> {
    /// The score for one agent.
    pub fn value(&self, blackboard: &B) -> f32 {
        let read = |key| blackboard.get(key).number() as f32;
        let score = match *self {
            Self::Fixed(score) => score,
            Self::Key(key, weight) => weight * read(key),
            Self::Reading(reading, weight) => weight * reading.at(read(reading.input)),
        };
        if score.is_nan() { f32::NEG_INFINITY } else { score }
    }
}

/// The name of a subtree or a cooldown. It is stored inline, so that [`Kind`] is `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(ArrayString<{ Label::MAX_BYTES }>);

impl Label {
    /// The longest label.
    pub const MAX_BYTES: usize = 48;

    /// Makes a label.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidName`] if `name` is empty or too long, or has a quote or a backslash.
    pub fn new(name: &str) -> Result<Self, Error> {
        Error::check_name(name, Self::MAX_BYTES)?;
        Ok(Self(ArrayString::from(name).unwrap_or_default()))
    }

    /// The label's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<A: Leaf, G: Leaf, B: Blackboard> Kind<A, G, B> {
    /// The keyword of this node in a file.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Do(_) | Self::DoWith(..) => "Do",
            Self::Check(_) | Self::CheckWith(..) | Self::Compare(_) => "Check",
            Self::Wait(_) | Self::WaitFor(_) => "Wait",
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
            Self::Timeout(_) | Self::TimeoutAfter(_) => "Timeout",
            Self::Cooldown(_) | Self::CooldownFor(..) => "Cooldown",
            Self::Set(..) => "Set",
            Self::Add(..) => "Add",
            Self::ResetCooldown(_) => "ResetCooldown",
            Self::ResumingSequence => "ResumingSequence",
            Self::UtilitySelector(_) => "UtilitySelector",
            Self::Score(_) => "Score",
            Self::Subtree(_) => "Subtree",
        }
    }

    /// The name of its action, guard or key.
    pub(super) fn subject(self) -> Option<&'static str> {
        match self {
            Self::Do(action) | Self::DoWith(action, _) => Some(describe(action).0.name),
            Self::Check(guard) | Self::CheckWith(guard, _) => Some(describe(guard).0.name),
            Self::Compare(Comparison { key, .. }) | Self::Set(key, _) | Self::Add(key, _) => {
                Some(key.name())
            }
            _ => None,
        }
    }

    /// The action of an action leaf.
    #[inline]
    pub(super) fn action(&self) -> Option<(A, Bindings<B>)> {
        match *self {
            Self::Do(action) => Some((action, Bindings::NONE)),
            Self::DoWith(action, bindings) => Some((action, bindings)),
            _ => None,
        }
    }

    /// Whether it has a list of children.
    pub(super) fn is_composite(&self) -> bool {
        use Kind::*;
        matches!(self, Sequence | ReactiveSequence | ResumingSequence | Parallel(_))
            || matches!(self, Selector | ReactiveSelector | UtilitySelector(_) | Random)
    }

    pub(super) fn is_cooldown(&self) -> bool {
        matches!(self, Self::Cooldown(_) | Self::CooldownFor(..))
    }

    /// Whether its register matters even while it is not running.
    pub(super) fn is_persistent(&self) -> bool {
        self.is_cooldown() || matches!(self, Self::ResumingSequence)
    }

    /// Whether an agent needs a timer or a counter for it.
    pub(super) fn has_register(&self) -> bool {
        use Kind::{Repeat, Retry, Timeout, TimeoutAfter, Wait, WaitFor};
        self.is_persistent()
            || matches!(
                self,
                Wait(_) | WaitFor(_) | Repeat(_) | Retry(_) | Timeout(_) | TimeoutAfter(_)
            )
    }

    /// What a file writes in the node's brackets before its children.
    pub(super) fn arguments(self) -> Option<String> {
        Some(match self {
            Self::Do(action) => Call::constant(action).to_string(),
            Self::Check(guard) => Call::constant(guard).to_string(),
            Self::DoWith(action, bindings) => Call::new(action, bindings).to_string(),
            Self::CheckWith(guard, bindings) => Call::new(guard, bindings).to_string(),
            Self::Compare(comparison) => comparison.to_string(),
            Self::Set(key, value) | Self::Add(key, value) => {
                format!("{}, {}", key.name(), value.write(key.ty()))
            }
            Self::Wait(seconds) | Self::Timeout(seconds) | Self::Cooldown(seconds) => {
                format!("{seconds:?}")
            }
            Self::Parallel(count) | Self::Repeat(count) | Self::Retry(count) => count.to_string(),
            Self::WaitFor(time) | Self::TimeoutAfter(time) | Self::CooldownFor(time, None) => {
                time.to_string()
            }
            Self::CooldownFor(time, Some(label)) => format!("{time}, name: \"{}\"", label.as_str()),
            Self::ResetCooldown(label) | Self::Subtree(label) => format!("\"{}\"", label.as_str()),
            Self::UtilitySelector(margin) => format!("margin: {margin:?}"),
            Self::Score(score) => score.to_string(),
            _ => return None,
        })
    }
}

impl<A: Leaf, G: Leaf, B: Blackboard> fmt::Display for Kind<A, G, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())?;
        match (*self, self.arguments()) {
            (Self::Wait(seconds) | Self::Timeout(seconds) | Self::Cooldown(seconds), _) => {
                write!(f, " {seconds} s")
            }
            (_, Some(arguments)) => write!(f, " {arguments}"),
            (_, None) => Ok(()),
        }
    }
}

impl<B: Blackboard> fmt::Display for Duration<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(seconds) => write!(f, "{seconds:?}"),
            Self::Between(min, max) => write!(f, "{min:?}..{max:?}"),
            Self::Key(key) => f.write_str(key.name()),
        }
    }
}

impl<B: Blackboard> fmt::Display for Score<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(score) => write!(f, "{score:?}"),
            Self::Key(key, weight) => write!(f, "{}, weight: {weight:?}", key.name()),
            Self::Reading(Reading { input, from, to, curve }, weight) => {
                let key = input.name();
                write!(f, "{key}, from: {from:?}, to: {to:?}, curve: {curve:?}, weight: {weight:?}")
            }
        }
    }
}

/// A node with its descendants, for building a [`Tree`](super::Tree) in code.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<A, G, B = ()> {
    /// What the node does.
    pub kind: Kind<A, G, B>,
    /// From 0 to 1. The children of a [`Kind::Random`] have a weight, and no other node does.
    pub weight: Option<f32>,
    /// None under a leaf, one under a decorator, and one or more under a composite.
    pub children: Vec<Self>,
}

impl<A: Leaf, G: Leaf, B: Blackboard> Node<A, G, B> {
    /// A node of any kind.
    pub fn new(kind: Kind<A, G, B>, children: impl IntoIterator<Item = Self>) -> Self {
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
    pub fn under(self, decorator: Kind<A, G, B>) -> Self {
        Self::new(decorator, [self])
    }
}
