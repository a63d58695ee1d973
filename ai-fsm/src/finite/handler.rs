//! The game's side of a machine: its events, guards and hooks.

use arrayvec::ArrayVec;

use super::Change;
use crate::{Blackboard, Name};

/// The most events that hooks can raise during one call, which guarantees that the call ends.
pub const MAX_RAISED: usize = 32;

/// An event, which may carry a payload. Every [`Name`] is an event without one.
pub trait Event {
    /// The enum by which transitions name events.
    type Kind: Name;

    /// Which kind this is.
    fn kind(&self) -> Self::Kind;
}

impl<N: Name> Event for N {
    type Kind = Self;

    #[inline]
    fn kind(&self) -> Self {
        *self
    }
}

/// The queue of events that hooks have raised. They are handled in order, after the current
/// transition is complete and before the call returns (run-to-completion).
#[derive(Debug)]
pub struct Raise<V> {
    queue: ArrayVec<V, MAX_RAISED>,
    raised: usize,
}

impl<V> Raise<V> {
    #[inline]
    pub(super) fn new() -> Self {
        Self { queue: ArrayVec::new(), raised: 0 }
    }

    /// Queues an event. Past [`MAX_RAISED`] in one call the event is dropped, and this returns false.
    pub fn raise(&mut self, event: V) -> bool {
        self.raised = self.raised.saturating_add(1);
        self.raised <= MAX_RAISED && self.queue.try_push(event).is_ok()
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<V> {
        self.queue.pop_at(0)
    }
}

/// The game's side of a machine: it evaluates the guards and runs the entry, exit and update hooks.
/// It is borrowed for one call, so it can hold references to the frame's data. If the machine has a
/// blackboard `B`, the handler also implements [`HasBlackboard`](crate::HasBlackboard).
///
/// A closure `|guard| bool` is a handler with no hooks.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<S: Name, E: Name, G: Name, B: Blackboard = ()> {
    /// The events with their payloads; `E` itself if they have none.
    type Event: Event<Kind = E>;

    /// Whether a guard holds. `event` is the one being handled, if any.
    fn check(&mut self, guard: G, event: Option<&Self::Event>) -> bool;

    /// A state has become active; parents come before children. `event` is the cause, if any.
    fn enter(&mut self, state: S, event: Option<&Self::Event>, events: &mut Raise<Self::Event>) {}

    /// A state is being left; children come before parents.
    fn exit(&mut self, state: S, events: &mut Raise<Self::Event>) {}

    /// Called on each tick for every active state, parents first, once transitions are done.
    fn update(&mut self, state: S, dt: f32, events: &mut Raise<Self::Event>) {}

    /// A transition is complete.
    fn changed(&mut self, change: &Change<S, E, G, B>, event: Option<&Self::Event>) {}
}

impl<S: Name, E: Name, G: Name, F: FnMut(G) -> bool> Handler<S, E, G> for F {
    type Event = E;

    #[inline]
    fn check(&mut self, guard: G, _: Option<&Self::Event>) -> bool {
        self(guard)
    }
}
