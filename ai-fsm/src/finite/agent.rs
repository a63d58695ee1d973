//! What one character holds of a machine.

use arrayvec::ArrayVec;

use super::MAX_DEPTH;
use crate::Name;
use crate::name::ByName;

/// One character's place in a [`Machine`](super::Machine), in 16 bytes. History, a stack and the
/// timeouts of parent states add one small allocation, the first time that the agent needs it.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent<S> {
    pub(super) state: S,
    pub(super) seconds: f32,
    pub(super) memory: Option<Box<Memory<S>>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "S: Name")
)]
pub(super) struct Memory<S> {
    /// How long the state at each depth has been active.
    pub seconds: [f32; MAX_DEPTH],
    pub stack: ArrayVec<ByName<S>, MAX_DEPTH>,
    /// Each parent with history that has been left, and the child that was active.
    pub history: Vec<(ByName<S>, ByName<S>)>,
}

impl<S: Name> Agent<S> {
    /// The innermost active state.
    #[inline]
    pub fn state(&self) -> S {
        self.state
    }

    /// How long it has been in that state.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// The states that it has pushed, oldest first.
    pub fn stack(&self) -> impl DoubleEndedIterator<Item = S> + '_ {
        self.memory.iter().flat_map(|memory| &memory.stack).map(|state| state.0)
    }

    pub(super) fn memory(&mut self) -> &mut Memory<S> {
        self.memory.get_or_insert_with(|| {
            Box::new(Memory {
                seconds: [0.0; MAX_DEPTH],
                stack: ArrayVec::new(),
                history: Vec::new(),
            })
        })
    }

    pub(super) fn remember(&mut self, parent: S, child: S) {
        let history = &mut self.memory().history;
        history.retain(|entry| entry.0.0 != parent);
        history.push((ByName(parent), ByName(child)));
    }

    pub(super) fn recall(&self, parent: S) -> Option<S> {
        self.memory
            .as_ref()?
            .history
            .iter()
            .find(|entry| entry.0.0 == parent)
            .map(|entry| entry.1.0)
    }
}
