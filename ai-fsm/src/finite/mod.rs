//! Hierarchical finite state machines (statecharts).
//!
//! An agent is in one state at a time, and transitions move it to another on an event, a guard, a
//! comparison or a timeout. States can nest, so that one transition of a parent serves all its
//! children. A parent can remember its last child (shallow or deep history), or run all its children
//! at once as parallel regions. These ideas are from Harel, *Statecharts: A Visual Formalism for
//! Complex Systems* (1987). Transitions can also push and pop states, as in a pushdown automaton.
//!
//! One [`Machine`] is shared, each character has an [`Agent`], and a [`Handler`] lends the game's
//! side for one call. [`messages`](crate::messages) sends events between agents.
//!
//! ```
//! use ai_fsm::finite::{Handler, Machine};
//! use ai_fsm::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//! use ai_fsm::Never;
//!
//! ai_fsm::names! {
//!     enum State { Alive, Legs, Stand, Flee, Gun, Holstered, Drawn }
//!     enum Event { Noise }
//! }
//! ai_fsm::blackboard! { struct Soldier { morale: f32 } }
//! impl Handler<State, Event, Never, Soldier> for Soldier {
//!     type Event = Event;
//!     fn check(&mut self, guard: Never, _: Option<&Event>) -> bool { match guard {} }
//! }
//! # #[cfg(feature = "ron")] {
//! let machine: Machine<State, Event, Never, Soldier> = Machine::from_ron("soldier.ron", "[
//!     (name: Alive, parallel: true),
//!     (name: Legs, parent: Alive),
//!     (name: Stand, parent: Legs, transitions: [(to: Flee, on: Noise, when: [Morale < 0.3])]),
//!     (name: Flee, parent: Legs),
//!     (name: Gun, parent: Alive),
//!     (name: Holstered, parent: Gun, transitions: [(to: Drawn, on: Noise)]),
//!     (name: Drawn, parent: Gun),
//! ]")?;
//! let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
//! let mut soldier = Soldier { morale: 0.1 };
//! let mut agent = machine.start(&mut soldier, rng);
//! machine.handle(&mut agent, &Event::Noise, &mut soldier, rng);
//! assert_eq!(Vec::from_iter(agent.states()), [State::Flee, State::Drawn]);
//! # }
//! # Ok::<(), ai_fsm::ParseError>(())
//! ```
//!
//! # How a machine runs
//!
//! - An agent starts in the first state declared. Entering a parent enters its first child, or the
//!   child that its history remembers, or all its children if it is parallel.
//! - [`Machine::tick`] tries the transitions that wait for no event, and [`Machine::handle`] those
//!   that wait for the given event. The innermost state's are tried first, and then its parents'.
//! - The first enabled transition is taken. If it has a weight, one of that state's enabled weighted
//!   transitions is drawn instead. Nothing else uses the random number generator.
//! - Each parallel region takes at most one transition, in order of declaration. The parallel state's
//!   own transitions are tried only if no region took one.
//! - Events that hooks raise are handled in order before the call returns. An event that no active
//!   state uses is dropped.

mod agent;
mod compile;
mod definition;
mod explain;
mod handler;
mod jump;
mod mermaid;
#[cfg(feature = "ron")]
mod read;
mod run;
#[cfg(feature = "serde")]
mod saved;
mod step;

use std::ops::Range;

use arrayvec::ArrayVec;

pub use self::agent::Agent;
pub use self::definition::{Comparisons, State, Target, Transition};
pub use self::explain::{Change, Exit, Explanation, Verdict};
pub use self::handler::{Event, Handler, MAX_RAISED, Raise};
use self::jump::Jump;
use crate::time::Timer;
use crate::{Blackboard, Error, Name, Never};

/// The deepest that states can nest, and the most that an agent can have pushed.
pub const MAX_DEPTH: usize = 16;
/// The most transitions out of one state.
pub const MAX_TRANSITIONS: usize = 1024;
/// The most parallel regions that can be active together.
pub const MAX_REGIONS: usize = 32;
/// The most comparisons in one transition.
pub const MAX_COMPARISONS: usize = 8;

/// The innermost active state of each region, in order of declaration.
type Leaves<S> = ArrayVec<S, MAX_REGIONS>;

/// A compiled state.
#[derive(Clone, Debug)]
struct Node<S> {
    /// The states from the outermost to this one. Empty if the machine does not declare this one.
    path: ArrayVec<S, MAX_DEPTH>,
    children: Vec<S>,
    /// Whether it is declared and has no children.
    is_leaf: bool,
    parallel: bool,
    history: bool,
    deep_history: bool,
    /// Whether agents must remember its last child, for its own history or an ancestor's deep one.
    records_child: bool,
}

/// A transition with the state that declares it.
#[derive(Clone, Debug)]
struct Rule<S, E, G: Name, B> {
    owner: S,
    /// The owner's depth.
    depth: usize,
    /// The transition's `after`.
    deadline: Timer,
    transition: Transition<S, E, G, B>,
}

/// A validated state machine over the game's states `S`, events `E`, guards `G` and blackboard `B`.
///
/// It holds no state of any agent, so one machine serves them all, and it can be replaced in play.
/// The [module's page](self) has an example.
#[doc(alias = "FSM", alias = "HFSM", alias = "statechart")]
#[derive(Clone, Debug)]
pub struct Machine<S, E = Never, G: Name = Never, B = ()> {
    states: Vec<State<S, E, G, B>>,
    /// Indexed by [`Name::index`].
    nodes: Vec<Node<S>>,
    /// For each leaf and trigger, its range of `rules`: the leaf's own, and then its ancestors'.
    table: Vec<Range<u32>>,
    rules: Vec<Rule<S, E, G, B>>,
    /// The fast path of `handle`: an entry for each state and event, and then the entries that those
    /// fall through to.
    jumps: Vec<Jump<S, G>>,
    /// Whether a state with children has a timeout, so that agents must time parents too.
    times_parents: bool,
    has_regions: bool,
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Machine<S, E, G, B> {
    /// Validates and compiles `states`. An agent starts in the first.
    ///
    /// ```
    /// use ai_fsm::finite::{Machine, State, Transition};
    ///
    /// ai_fsm::names! { enum Door { Shut, Open } enum Event { Knock } }
    /// let machine: Machine<Door, Event> = Machine::new([
    ///     State::new(Door::Shut, [Transition::to(Door::Open).on(Event::Knock)]),
    ///     State::new(Door::Open, [Transition::to(Door::Shut).after(5.0)]),
    /// ])?;
    /// assert_eq!(machine.states().len(), 2);
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Empty`] if there are no states.
    /// - [`Error::Duplicate`], [`Error::Undeclared`] or [`Error::Cycle`] for a fault in the hierarchy.
    /// - [`Error::CrossRegion`] for a transition between the regions of a parallel state.
    /// - [`Error::Number`] for a timeout or a weight that is out of range.
    /// - [`Error::Limit`] past one of the module's `MAX_` constants.
    pub fn new(states: impl IntoIterator<Item = State<S, E, G, B>>) -> Result<Self, Error> {
        Ok(Self::compile(states.into_iter().collect())?)
    }

    /// The states, as they were declared.
    pub fn states(&self) -> &[State<S, E, G, B>] {
        &self.states
    }

    /// The weights of the transitions that have one, in order of declaration. `parameters` gives
    /// every number.
    pub fn weights(&self) -> Vec<f32> {
        self.states.iter().flat_map(|state| &state.transitions).filter_map(|t| t.weight).collect()
    }

    /// A copy with other [`weights`](Self::weights), such as an optimiser proposes.
    ///
    /// # Errors
    ///
    /// [`Error::WeightCount`] if the slice has the wrong length, and [`Error::Number`] if a weight
    /// is not from 0 to 1.
    pub fn with_weights(&self, weights: &[f32]) -> Result<Self, Error> {
        let mut states = self.states.clone();
        let transitions = states.iter_mut().flat_map(|state| &mut state.transitions);
        Error::fill(transitions.filter_map(|t| t.weight.as_mut()), weights)?;
        Self::new(states)
    }

    /// Whether `state` is active: an innermost state of the agent, or an ancestor of one.
    pub fn is_in(&self, agent: &Agent<S>, state: S) -> bool {
        agent.states().any(|leaf| leaf == state || self.path(leaf).contains(&state))
    }

    #[inline]
    fn node(&self, state: S) -> &Node<S> {
        &self.nodes[state.index()]
    }

    #[inline]
    fn path(&self, state: S) -> &[S] {
        &self.node(state).path
    }

    /// The number of states that contain both, counting the states themselves.
    #[inline]
    fn common_depth(&self, first: S, second: S) -> usize {
        self.path(first).iter().zip(self.path(second)).take_while(|(a, b)| a == b).count()
    }

    /// The number of ancestors of `leaf` that stay active in a transition to `target`. The target
    /// itself is always left and entered again.
    #[inline]
    fn kept_depth(&self, leaf: S, target: S) -> usize {
        self.common_depth(leaf, target).min(self.path(target).len() - 1)
    }

    #[inline]
    fn rule_range(&self, leaf: S, trigger: Option<E>) -> Range<usize> {
        let column = trigger.map_or(0, |event| event.index() + 1);
        let range = &self.table[leaf.index() * (E::ALL.len() + 1) + column];
        range.start as usize..range.end as usize
    }

    #[inline]
    fn rules(&self, leaf: S, trigger: Option<E>) -> &[Rule<S, E, G, B>] {
        &self.rules[self.rule_range(leaf, trigger)]
    }

    /// No event, and then each event.
    fn triggers() -> impl Iterator<Item = Option<E>> {
        [None].into_iter().chain(E::ALL.iter().copied().map(Some))
    }

    /// The states that are active when `leaves` are, in the order of entry, each with its depth.
    fn active_states<'a>(
        &'a self,
        leaves: &'a [S],
    ) -> impl DoubleEndedIterator<Item = (usize, S)> + 'a {
        leaves.iter().enumerate().flat_map(move |(index, &leaf)| {
            let listed = if index == 0 { 0 } else { self.common_depth(leaves[index - 1], leaf) };
            self.path(leaf).iter().copied().enumerate().skip(listed)
        })
    }
}
