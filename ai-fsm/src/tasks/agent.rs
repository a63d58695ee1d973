//! The task queue of one agent.

use crate::Name;
use crate::name::ByName;

/// A stack frame: an order, or a subtask that is in progress.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "K: Name, T: serde::Serialize",
        deserialize = "K: Name, T: serde::Deserialize<'de>"
    ))
)]
pub(super) struct Frame<K, T> {
    pub task: ByName<K>,
    pub target: T,
    /// The index of the task's current step.
    pub step: u8,
    /// Whether this is an order. Otherwise it is a subtask of the previous frame.
    pub ordered: bool,
    /// Whether the handler's `start` has been called, and its `end` has not.
    pub started: bool,
}

impl<K, T> Frame<K, T> {
    pub fn new(task: K, target: T, ordered: bool) -> Self {
        Self { task: ByName(task), target, step: 0, ordered, started: false }
    }
}

/// One character's queue of tasks `K` with targets `T`: 24 bytes, and on the heap 4 bytes plus a
/// target for each order and each step in progress.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent<K, T = ()> {
    /// The current order is last, and each order is followed by the steps that it has reached.
    pub(super) frames: Vec<Frame<K, T>>,
}

impl<K: Name, T: Copy> Agent<K, T> {
    /// An agent with no orders.
    pub fn new() -> Self {
        Self { frames: Vec::new() }
    }

    /// Whether the queue is empty.
    pub fn is_idle(&self) -> bool {
        self.frames.is_empty()
    }

    /// The orders, from the current one to the last in the queue.
    pub fn orders(&self) -> impl Iterator<Item = (K, T)> + '_ {
        self.frames.iter().rev().filter(|frame| frame.ordered).map(|f| (f.task.0, f.target))
    }

    /// The active tasks: the current order, and then its subtasks in progress, outermost first.
    #[doc(alias = "stack", alias = "active")]
    pub fn doing(&self) -> impl DoubleEndedIterator<Item = (K, T)> + '_ {
        self.frames[self.current_order()..].iter().map(|frame| (frame.task.0, frame.target))
    }

    /// The index of the current order's frame.
    pub(super) fn current_order(&self) -> usize {
        self.frames.iter().rposition(|frame| frame.ordered).unwrap_or(0)
    }
}

impl<K: Name, T: Copy> Default for Agent<K, T> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(feature = "serde")]
mod saved {
    use std::borrow::Cow;

    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Agent, Frame};
    use crate::tasks::MAX_ORDERS;
    use crate::{Error, Name};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    #[serde(bound(serialize = "T: Serialize", deserialize = "T: Deserialize<'de>"))]
    enum Saved<'a, K: Name, T: Copy> {
        V1 { tasks: Cow<'a, [Frame<K, T>]> },
    }

    impl<K: Name, T: Copy + Serialize> Serialize for Agent<K, T> {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            Saved::V1 { tasks: Cow::from(&self.frames) }.serialize(serializer)
        }
    }

    impl<'de, K: Name, T: Copy + Deserialize<'de>> Deserialize<'de> for Agent<K, T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::V1 { tasks } = Saved::deserialize(deserializer)?;
            let agent = Self { frames: tasks.into_owned() };
            Error::check_limit("an agent", "orders", agent.orders().count(), MAX_ORDERS)
                .map_err(D::Error::custom)?;
            if agent.frames.first().is_some_and(|frame| !frame.ordered) {
                return Err(D::Error::custom("a step belongs to no order"));
            }
            let (queued, current) = agent.frames.split_at(agent.current_order());
            let mut later = queued.iter().chain(current.iter().skip_while(|frame| frame.started));
            if later.any(|frame| frame.started) {
                return Err(D::Error::custom("a task has started out of turn"));
            }
            Ok(agent)
        }
    }
}
