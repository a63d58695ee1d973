//! The task queue of one agent.

use crate::Name;
use crate::name::ByName;

/// A task that has been ordered or reached.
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
    /// Which of its steps it has reached.
    pub step: u8,
    /// Whether it was ordered. If not, it is a step of the frame before.
    pub ordered: bool,
    /// Whether it has started, and not yet ended.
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

    /// Whether it has no orders.
    pub fn is_idle(&self) -> bool {
        self.frames.is_empty()
    }

    /// Its orders, from the current one to the last in the queue.
    pub fn orders(&self) -> impl Iterator<Item = (K, T)> + '_ {
        self.frames.iter().rev().filter(|frame| frame.ordered).map(|f| (f.task.0, f.target))
    }

    /// The current order, and then the steps that it has reached, from outermost to innermost.
    pub fn doing(&self) -> impl DoubleEndedIterator<Item = (K, T)> + '_ {
        self.frames[self.base()..].iter().map(|frame| (frame.task.0, frame.target))
    }

    /// The index of the current order's frame.
    pub(super) fn base(&self) -> usize {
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
            let (queued, current) = agent.frames.split_at(agent.base());
            let mut later = queued.iter().chain(current.iter().skip_while(|frame| frame.started));
            if later.any(|frame| frame.started) {
                return Err(D::Error::custom("a task has started out of turn"));
            }
            Ok(agent)
        }
    }
}
