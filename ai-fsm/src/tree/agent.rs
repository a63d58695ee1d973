//! The state of one agent in a tree.

use std::sync::Arc;

use crate::leaf::Call;
use crate::time::Timer;

// Together with the tag and the layout pointer, these fill 64 bytes.
const INLINE_NODES: usize = 23;
const INLINE_REGISTERS: usize = 4;

/// The state of a node between ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Mark {
    Idle,
    Running,
    /// An action that was halted for a higher-priority branch. It restarts if that branch fails.
    Halted,
    /// A child of a parallel node that has ended before its siblings.
    Succeeded,
    Failed,
}

/// The meaning of an agent's marks and registers. A tree shares its layout with its agents, so an
/// agent can name its running actions after that tree is gone.
#[derive(Debug)]
pub(super) struct Layout {
    /// The hash of the tree's shape.
    pub outline: u32,
    pub nodes: usize,
    pub register_count: usize,
    /// One entry for each node that has a register, in pre-order.
    pub registers: Vec<Register>,
    /// The action leaves. A loaded agent knows only those that were running, and an agent from a
    /// version 1 save knows none.
    pub actions: Option<Vec<ActionLeaf>>,
}

impl Layout {
    /// Whether marks and registers mean the same in both.
    pub fn matches(&self, other: &Self) -> bool {
        self.outline == other.outline
            && self.nodes == other.nodes
            && self.registers.len() == other.registers.len()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Register {
    pub index: u16,
    /// The node that must be running for the value to mean anything, if the register is shared.
    pub owner: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ActionLeaf {
    pub node: u16,
    pub call: Call,
    pub identity: u64,
    /// The number of earlier leaves with the same identity.
    pub occurrence: u16,
}

#[derive(Clone, Debug)]
enum Store {
    Inline([Mark; INLINE_NODES], [Timer; INLINE_REGISTERS]),
    Heap(Box<[Mark]>, Box<[Timer]>),
}

/// The state of one agent in a [`Tree`](super::Tree), in 64 bytes. Get one from
/// [`Tree::start`](super::Tree::start).
///
/// With over 23 nodes, or over 4 timers and counters that can be in use together, it also has 1 byte
/// a node and 8 bytes a timer on the heap.
#[derive(Clone, Debug)]
pub struct Agent {
    pub(super) layout: Arc<Layout>,
    store: Store,
}

impl Agent {
    pub(super) fn new(layout: Arc<Layout>) -> Self {
        let store = if layout.nodes <= INLINE_NODES && layout.register_count <= INLINE_REGISTERS {
            Store::Inline([Mark::Idle; INLINE_NODES], [Timer::ZERO; INLINE_REGISTERS])
        } else {
            Store::Heap(
                vec![Mark::Idle; layout.nodes].into(),
                vec![Timer::ZERO; layout.register_count].into(),
            )
        };
        Self { layout, store }
    }

    /// An agent with these marks, and with a value for each entry of `layout.registers`.
    pub(super) fn restore(
        layout: Arc<Layout>,
        marks: &[Mark],
        values: impl IntoIterator<Item = Timer>,
    ) -> Self {
        let mut agent = Self::new(Arc::clone(&layout));
        let (own_marks, registers) = agent.parts_mut();
        own_marks[..marks.len()].copy_from_slice(marks);
        for (register, value) in layout.registers.iter().zip(values) {
            if register.is_in_use(marks) {
                registers[usize::from(register.index)] = value;
            }
        }
        agent
    }

    /// Whether the last tick left the tree running.
    pub fn is_running(&self) -> bool {
        self.marks().first() == Some(&Mark::Running)
    }

    /// The mark of each node.
    pub(super) fn marks(&self) -> &[Mark] {
        match &self.store {
            Store::Inline(marks, _) => &marks[..self.layout.nodes],
            Store::Heap(marks, _) => marks,
        }
    }

    /// The timer or counter of each node that has one, in pre-order.
    pub(super) fn values(&self) -> impl Iterator<Item = Timer> + '_ {
        let registers: &[Timer] = match &self.store {
            Store::Inline(_, registers) => registers,
            Store::Heap(_, registers) => registers,
        };
        self.layout.registers.iter().map(|register| {
            if register.is_in_use(self.marks()) {
                registers[usize::from(register.index)]
            } else {
                Timer::ZERO
            }
        })
    }

    /// The marks and the registers. Both can have unused entries at the end.
    #[inline]
    pub(super) fn parts_mut(&mut self) -> (&mut [Mark], &mut [Timer]) {
        match &mut self.store {
            Store::Inline(marks, registers) => (marks, registers),
            Store::Heap(marks, registers) => (marks, registers),
        }
    }

    /// The running leaves among those that `layout` lists.
    pub(super) fn running<'a>(
        &'a self,
        layout: &'a Layout,
    ) -> impl Iterator<Item = &'a ActionLeaf> {
        let is_running =
            |leaf: &&ActionLeaf| self.marks().get(usize::from(leaf.node)) == Some(&Mark::Running);
        layout.actions.iter().flatten().filter(is_running)
    }
}

impl Register {
    fn is_in_use(self, marks: &[Mark]) -> bool {
        self.owner.is_none_or(|node| marks[usize::from(node)] == Mark::Running)
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.layout.matches(&other.layout)
            && self.marks() == other.marks()
            && self.values().eq(other.values())
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{ActionLeaf, Agent, Arc, Layout, Mark, Register, Timer};
    use crate::Error;
    use crate::tree::MAX_NODES;

    /// The variant's name is the format's version. Nodes have no names, so they are saved in
    /// pre-order, with the hash of the tree's shape.
    #[derive(Serialize, Deserialize)]
    enum Saved {
        V1 { outline: u32, nodes: Vec<Mark>, numbers: Vec<f32> },
        V2 { outline: u32, nodes: Vec<Mark>, timers: Vec<Timer>, running: Vec<ActionLeaf> },
    }

    impl Serialize for Agent {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let outline = self.layout.outline;
            let nodes = self.marks().to_vec();
            // An agent from a version 1 save learns the names of its actions on its first tick.
            let saved = if self.layout.actions.is_none() {
                Saved::V1 { outline, nodes, numbers: self.values().map(Timer::seconds).collect() }
            } else {
                let running = self.running(&self.layout).cloned().collect();
                Saved::V2 { outline, nodes, timers: self.values().collect(), running }
            };
            saved.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Agent {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            match Saved::deserialize(deserializer)? {
                Saved::V1 { outline, nodes, numbers } => {
                    for &number in &numbers {
                        Error::check_non_negative("an agent", "time", number)
                            .map_err(D::Error::custom)?;
                    }
                    load(outline, &nodes, numbers.into_iter().map(Timer::new).collect(), None)
                }
                Saved::V2 { outline, nodes, timers, running } => {
                    load(outline, &nodes, timers, Some(running))
                }
            }
            .map_err(D::Error::custom)
        }
    }

    fn load(
        outline: u32,
        marks: &[Mark],
        timers: Vec<Timer>,
        actions: Option<Vec<ActionLeaf>>,
    ) -> Result<Agent, Error> {
        Error::check_limit("an agent", "nodes", marks.len(), MAX_NODES)?;
        Error::check_limit("an agent", "timers", timers.len(), marks.len())?;
        let registers =
            (0..timers.len() as u16).map(|index| Register { index, owner: None }).collect();
        let layout = Layout {
            outline,
            nodes: marks.len(),
            register_count: timers.len(),
            registers,
            actions,
        };
        Ok(Agent::restore(Arc::new(layout), marks, timers))
    }
}
