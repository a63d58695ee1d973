//! The game's side of a machine: its events, guards and hooks.

use arrayvec::ArrayVec;

use super::Change;
use crate::Name;

/// The most events that hooks can raise during one call, so that no call goes on for ever.
pub const MAX_RAISED: usize = 32;

/// Something that happened, perhaps with a payload. Every [`Name`] is an event with none.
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

/// The queue of events that hooks have raised. They are handled in order, after the transition
/// under way is complete and before the call returns.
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

    /// Queues an event. Past [`MAX_RAISED`] in one call it is dropped, and the answer is false.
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

/// Answers a machine's guards and carries out its hooks, for states `S`, events `E` and guards `G`.
/// It is borrowed for one call, so it may hold references to the frame's data.
///
/// A closure `|guard| bool` is a handler with no hooks.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<S: Name, E: Name, G: Name> {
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
    fn changed(&mut self, change: &Change<S, E, G>, event: Option<&Self::Event>) {}
}

impl<S: Name, E: Name, G: Name, F: FnMut(G) -> bool> Handler<S, E, G> for F {
    type Event = E;

    #[inline]
    fn check(&mut self, guard: G, _: Option<&Self::Event>) -> bool {
        self(guard)
    }
}
