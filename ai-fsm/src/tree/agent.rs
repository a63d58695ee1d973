//! What one character holds of a tree.

const SMALL_NODES: usize = 19;
const SMALL_NUMBERS: usize = 9;

/// How a node stands between ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Mark {
    Idle,
    Running,
    /// An action that was halted for a rival, and starts again if that comes to nothing.
    Halted,
    /// A child of a parallel node that has ended before the others.
    Succeeded,
    Failed,
}

/// What an agent must have in common with a tree to run on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub hash: u32,
    pub nodes: u16,
    pub numbers: u16,
}

#[derive(Clone, Debug, PartialEq)]
enum Store {
    Small([Mark; SMALL_NODES], [f32; SMALL_NUMBERS]),
    Large(Box<[Mark]>, Box<[f32]>),
}

/// One character's place in a [`Tree`](super::Tree), in 64 bytes. With over 19 nodes, or over 9
/// that time or count, it also has a byte a node and 4 bytes a timer or counter on the heap.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    pub(super) shape: Shape,
    store: Store,
}

impl Agent {
    pub(super) fn new(shape: Shape) -> Self {
        let (nodes, numbers) = (shape.nodes.into(), shape.numbers.into());
        let store = if nodes <= SMALL_NODES && numbers <= SMALL_NUMBERS {
            Store::Small([Mark::Idle; SMALL_NODES], [0.0; SMALL_NUMBERS])
        } else {
            Store::Large(vec![Mark::Idle; nodes].into(), vec![0.0; numbers].into())
        };
        Self { shape, store }
    }

    /// Whether its last tick left the tree running.
    pub fn is_running(&self) -> bool {
        self.parts().0.first() == Some(&Mark::Running)
    }

    /// A mark for each node, and the timers and counters. Either may have spare room at its end.
    pub(super) fn parts(&self) -> (&[Mark], &[f32]) {
        match &self.store {
            Store::Small(marks, numbers) => (marks, numbers),
            Store::Large(marks, numbers) => (marks, numbers),
        }
    }

    #[inline]
    pub(super) fn parts_mut(&mut self) -> (&mut [Mark], &mut [f32]) {
        match &mut self.store {
            Store::Small(marks, numbers) => (marks, numbers),
            Store::Large(marks, numbers) => (marks, numbers),
        }
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Agent, Mark, Shape};
    use crate::Error;
    use crate::tree::MAX_NODES;

    /// The variant's name is the format's version. Nodes have no names, so they are saved in the
    /// order of their declaration, with a hash of the tree's outline and the names in it.
    #[derive(Serialize, Deserialize)]
    enum Saved {
        V1 { outline: u32, nodes: Vec<Mark>, numbers: Vec<f32> },
    }

    impl Serialize for Agent {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let (marks, numbers) = self.parts();
            let nodes = marks[..self.shape.nodes.into()].to_vec();
            let numbers = numbers[..self.shape.numbers.into()].to_vec();
            Saved::V1 { outline: self.shape.hash, nodes, numbers }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Agent {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::V1 { outline, nodes, numbers } = Saved::deserialize(deserializer)?;
            Error::check_limit("an agent", "nodes", nodes.len(), MAX_NODES)
                .and(Error::check_limit("an agent", "timers", numbers.len(), nodes.len()))
                .and(numbers.iter().try_for_each(|&n| Error::check_amount("an agent", "time", n)))
                .map_err(D::Error::custom)?;
            let shape =
                Shape { hash: outline, nodes: nodes.len() as u16, numbers: numbers.len() as u16 };
            let mut agent = Self::new(shape);
            agent.parts_mut().0[..nodes.len()].copy_from_slice(&nodes);
            agent.parts_mut().1[..numbers.len()].copy_from_slice(&numbers);
            Ok(agent)
        }
    }
}
