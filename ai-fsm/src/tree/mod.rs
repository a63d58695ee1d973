//! Behaviour trees.
//!
//! The leaves of a tree run the game's actions and test its conditions. Each returns running,
//! success or failure, and the composite nodes and decorators above them use those results to decide
//! what runs next. [`Kind`] describes every node. The vocabulary is that of Colledanchise and
//! Ögren, *Behavior Trees in Robotics and AI* (2018).
//!
//! One [`Tree`] is shared by all agents. Leaves can take [arguments](crate::leaves), and conditions
//! can compare the keys of each agent's [blackboard](crate::blackboard):
//!
//! ```
//! use ai_fsm::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//! use ai_fsm::tree::{Handler, Tree};
//! use ai_fsm::{HasBlackboard, Never, Status};
//!
//! ai_fsm::names! { enum Place { Cover, Post } }
//! ai_fsm::leaves! { enum Act { Look, MoveTo { place: Place, speed: f32 = 2.0 } } }
//! ai_fsm::blackboard! { struct Memory { morale: f32 } }
//!
//! struct Soldier { memory: Memory, doing: Option<Act> }
//! impl HasBlackboard<Memory> for Soldier {
//!     fn blackboard(&mut self) -> &mut Memory { &mut self.memory }
//! }
//! impl Handler<Act> for Soldier {
//!     fn check(&mut self, guard: Never) -> bool { match guard {} }
//!     fn act(&mut self, action: Act, _dt: f32) -> Status {
//!         self.doing = Some(action);
//!         Status::Running
//!     }
//! }
//! # #[cfg(feature = "ron")] {
//! let tree: Tree<Act, Never, Memory> = Tree::from_ron("soldier.ron", r#"
//!     DefineSubtree("search", Sequence([Do(Look), Wait(1..3)]))
//!     Sequence([Check(Morale < 0.3), Do(MoveTo(Cover, speed: 4)), Subtree("search")])
//! "#)?;
//! let mut soldier = Soldier { memory: Memory { morale: 0.2 }, doing: None };
//! let mut agent = tree.start();
//! tree.tick(&mut agent, 0.1, &mut soldier, &mut Xoshiro256PlusPlus::seed_from_u64(1));
//! assert_eq!(soldier.doing, Some(Act::MoveTo { place: Place::Cover, speed: 4.0 }));
//! # }
//! # Ok::<(), ai_fsm::ParseError>(())
//! ```

mod agent;
mod compile;
mod definition;
mod explain;
#[cfg(feature = "ron")]
mod read;
mod reload;
mod run;
#[cfg(feature = "ron")]
mod subtrees;
mod walk;
#[cfg(feature = "ron")]
mod write;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::agent::Agent;
use self::agent::Layout;
pub use self::definition::{Duration, Kind, Label, Node, Score};
pub use self::explain::{Explanation, Line};
pub use self::run::Handler;
use crate::{Blackboard, Error, Leaf, Never};

/// The deepest that nodes can nest. A subtree counts as one level.
pub const MAX_DEPTH: usize = 32;
/// The most nodes in a tree, once its subtrees are expanded.
pub const MAX_NODES: usize = 4096;

/// A compiled node. Its descendants follow it in the tree's list.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot<A, G, B> {
    kind: Kind<A, G, B>,
    weight: Option<f32>,
    depth: usize,
    /// The root is its own parent.
    parent: u16,
    /// The index after its last descendant.
    end: u16,
    /// The agent's register that holds its timer or counter, if it has one.
    register: u16,
    /// Whether it can succeed by checks alone, so that a reactive sequence evaluates it again.
    is_condition: bool,
}

/// A validated behaviour tree over the game's actions `A`, guards `G` and blackboard `B`.
///
/// It holds no state of any agent, so one tree serves them all. Two trees are equal if they have the
/// same nodes. The [module's page](self) has an example.
#[doc(alias = "behavior tree", alias = "BehaviorTree")]
#[derive(Clone, Debug)]
pub struct Tree<A, G = Never, B = ()> {
    /// The nodes in pre-order: parents before children, and children in order.
    slots: Vec<Slot<A, G, B>>,
    /// The registers of cooldowns, which count down whether or not their nodes are ticked.
    cooldowns: Vec<u16>,
    /// The action leaves that have each [identity](crate::Bindings::identity), in pre-order.
    leaves: BTreeMap<u64, Vec<u16>>,
    layout: Arc<Layout>,
    /// The file's text, kept if it defines subtrees, because `slots` has them expanded.
    #[cfg(feature = "ron")]
    source: Option<Arc<str>>,
}

impl<A: Leaf, G: Leaf, B: Blackboard> PartialEq for Tree<A, G, B> {
    fn eq(&self, other: &Self) -> bool {
        self.slots == other.slots
    }
}

impl<A: Leaf, G: Leaf> Tree<A, G> {
    /// Validates and compiles a tree that uses no blackboard.
    ///
    /// ```
    /// use ai_fsm::tree::{Kind, Node, Tree};
    ///
    /// ai_fsm::names! { enum Act { Flee, Graze } enum Guard { SeesWolf } }
    /// let escape = Node::sequence([Node::check(Guard::SeesWolf), Node::action(Act::Flee)]);
    /// let graze = Node::action(Act::Graze).under(Kind::Timeout(5.0));
    /// let tree = Tree::new(Node::reactive_selector([escape, graze]))?;
    /// assert!(!tree.start().is_running());
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`with_blackboard`](Self::with_blackboard).
    pub fn new(root: Node<A, G>) -> Result<Self, Error> {
        Self::with_blackboard(root)
    }
}

impl<A: Leaf, G: Leaf, B: Blackboard> Tree<A, G, B> {
    /// Validates and compiles a tree whose nodes can use the blackboard `B`.
    ///
    /// ```
    /// use ai_fsm::tree::{Kind, Node, Tree};
    /// use ai_fsm::{Comparison, Never, Relation};
    ///
    /// ai_fsm::names! { enum Act { Flee } }
    /// ai_fsm::blackboard! { struct Memory { morale: f32 } }
    /// let shaken = Node::new(Kind::Compare(Comparison::new("morale", Relation::Less, 0.3)?), []);
    /// let root = Node::sequence([shaken, Node::action(Act::Flee)]);
    /// let tree: Tree<Act, Never, Memory> = Tree::with_blackboard(root)?;
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Limit`] past [`MAX_NODES`] or [`MAX_DEPTH`], or if a node has too many children.
    /// - [`Error::Empty`] if a composite or a decorator has no child.
    /// - [`Error::Number`] for a time, count or weight that is out of range.
    /// - [`Error::WrongType`] for a key or a constant of the wrong type.
    /// - [`Error::Misplaced`] unless `Score` nodes are exactly the children of utility selectors.
    /// - [`Error::UnknownName`] if a `ResetCooldown` names no cooldown.
    pub fn with_blackboard(root: Node<A, G, B>) -> Result<Self, Error> {
        let mut slots = Vec::new();
        // An explicit stack, because the depth has not been checked yet.
        let mut pending = vec![(root, 0)];
        while let Some((Node { kind, weight, children }, depth)) = pending.pop() {
            slots.push(Slot::new(kind, weight, depth));
            pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
        }
        Ok(Self::compile(slots)?)
    }

    /// The weights of the children of [`Kind::Random`] nodes, in order of declaration. `parameters`
    /// gives every number.
    pub fn weights(&self) -> Vec<f32> {
        self.slots.iter().filter_map(|slot| slot.weight).collect()
    }

    /// A copy with other [`weights`](Self::weights), such as an optimiser proposes.
    ///
    /// # Errors
    ///
    /// [`Error::WeightCount`] if the slice has the wrong length, and [`Error::Number`] if a weight
    /// is not from 0 to 1.
    pub fn with_weights(&self, weights: &[f32]) -> Result<Self, Error> {
        let mut slots = self.slots.clone();
        Error::fill(slots.iter_mut().filter_map(|slot| slot.weight.as_mut()), weights)?;
        Ok(Self::compile(slots)?)
    }
}

/// The indices of a node's children.
#[inline]
fn children<A, G, B>(slots: &[Slot<A, G, B>], at: usize) -> impl Iterator<Item = usize> + '_ {
    let mut next = at + 1;
    let end = usize::from(slots[at].end);
    std::iter::from_fn(move || {
        if next >= end {
            return None;
        }
        let child = next;
        next = slots[child].end.into();
        Some(child)
    })
}
