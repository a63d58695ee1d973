//! Behaviour trees: actions and checks at the leaves, and above them nodes that say which to try
//! next when one succeeds or fails. [`Kind`] describes each node.
//!
//! ```
//! use ai_fsm::Status;
//! use ai_fsm::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//! use ai_fsm::tree::{Handler, Node, Tree};
//!
//! ai_fsm::names! {
//!     enum Act { Flee, Graze }
//!     enum Guard { SeesWolf }
//! }
//! struct Sheep { sees_wolf: bool, doing: Option<Act> }
//! impl Handler<Act, Guard> for Sheep {
//!     fn check(&mut self, _: Guard) -> bool { self.sees_wolf }
//!     fn act(&mut self, action: Act, _dt: f32) -> Status {
//!         self.doing = Some(action);
//!         Status::Running
//!     }
//! }
//! let escape = Node::sequence([Node::check(Guard::SeesWolf), Node::action(Act::Flee)]);
//! let tree = Tree::new(Node::reactive_selector([escape, Node::action(Act::Graze)]))?;
//! let (mut agent, mut sheep) = (tree.start(), Sheep { sees_wolf: true, doing: None });
//! tree.tick(&mut agent, 0.1, &mut sheep, &mut Xoshiro256PlusPlus::seed_from_u64(1));
//! assert_eq!(sheep.doing, Some(Act::Flee));
//! # Ok::<(), ai_fsm::Error>(())
//! ```

mod adopt;
mod agent;
mod compile;
mod definition;
mod explain;
#[cfg(feature = "ron")]
mod read;
mod run;
mod walk;

pub use self::agent::Agent;
pub use self::definition::{Kind, Node};
pub use self::explain::{Explanation, Line};
pub use self::run::Handler;
use crate::{Error, Name, Never};

/// The deepest that nodes may nest.
pub const MAX_DEPTH: usize = 32;
/// The most nodes in a tree.
pub const MAX_NODES: usize = 4096;

/// A node as the running tree needs it. Its descendants follow it in the list.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot<A, G> {
    kind: Kind<A, G>,
    weight: Option<f32>,
    depth: usize,
    /// The position after its last descendant.
    end: u16,
    /// Which of an agent's numbers is its timer or counter, if it has one.
    number: u16,
    /// Whether it can succeed by checks alone, and so is tried again by a reactive sequence.
    is_condition: bool,
}

/// A checked tree over the caller's enums of actions `A` and guards `G`. It holds nothing of any
/// agent, so one serves them all. Two trees are equal if they are defined alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree<A, G = Never> {
    /// Parents before children, and children in order.
    slots: Vec<Slot<A, G>>,
    /// The numbers that are cooldowns, which run down whether or not their nodes are ticked.
    cooldowns: Vec<u16>,
    shape: agent::Shape,
}

impl<A: Name, G: Name> Tree<A, G> {
    /// Checks and compiles the tree under `root`.
    pub fn new(root: Node<A, G>) -> Result<Self, Error> {
        let (mut slots, mut waiting) = (Vec::new(), vec![(root, 0)]);
        while let Some((Node { kind, weight, children }, depth)) = waiting.pop() {
            slots.push(Slot::new(kind, weight, depth));
            waiting.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
        }
        Self::compile(slots).map_err(|(error, _)| error)
    }

    /// The weights of the children of [`Kind::Random`] nodes, in the order of their declaration.
    pub fn weights(&self) -> Vec<f32> {
        self.slots.iter().filter_map(|slot| slot.weight).collect()
    }

    /// The same tree with other [`weights`](Self::weights), such as an optimiser proposes.
    pub fn with_weights(&self, weights: &[f32]) -> Result<Self, Error> {
        let mut slots = self.slots.clone();
        Error::fill(slots.iter_mut().filter_map(|slot| slot.weight.as_mut()), weights)?;
        Self::compile(slots).map_err(|(error, _)| error)
    }
}

/// The positions of a node's children.
#[inline]
fn children<A, G>(slots: &[Slot<A, G>], at: usize) -> impl Iterator<Item = usize> + '_ {
    let (mut next, end) = (at + 1, usize::from(slots[at].end));
    std::iter::from_fn(move || {
        (next < end).then(|| {
            let after = slots[next].end.into();
            std::mem::replace(&mut next, after)
        })
    })
}
