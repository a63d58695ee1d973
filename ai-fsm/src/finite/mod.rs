//! Finite state machines: one shared [`Machine`], an [`Agent`] for each character, and a
//! [`Handler`] that lends the game's side of things for one call.

mod agent;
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

use std::ops::Range;

use arrayvec::ArrayVec;

pub use self::agent::Agent;
pub use self::definition::{State, Target, Transition};
pub use self::explain::{Change, Explanation, Verdict};
pub use self::handler::{Event, Handler, MAX_RAISED, Raise};
use self::jump::Jump;
use crate::{Error, Name, Never};

/// The deepest that states may nest, and the most that an agent may have pushed.
pub const MAX_DEPTH: usize = 16;
/// The most transitions out of one state.
pub const MAX_TRANSITIONS: usize = 1024;

/// A state as the running machine needs it.
#[derive(Clone, Debug)]
struct Node<S> {
    /// From the outermost state to this one. Empty if this machine does not declare it.
    path: ArrayVec<S, MAX_DEPTH>,
    first_child: Option<S>,
    history: bool,
    /// Whether an agent can be in it: it is declared and has no children.
    is_leaf: bool,
}

/// A transition, with the state that declares it and that state's depth.
#[derive(Clone, Debug)]
struct Rule<S, E, G: Name> {
    owner: S,
    depth: usize,
    transition: Transition<S, E, G>,
}

/// A checked definition over the caller's enums of states `S`, events `E` and guards `G`. It holds
/// nothing of any agent, so one serves them all, and it can be swapped for another in play.
#[derive(Clone, Debug)]
pub struct Machine<S, E = Never, G: Name = Never> {
    states: Vec<State<S, E, G>>,
    /// By [`Name::index`].
    nodes: Vec<Node<S>>,
    /// For each state and trigger, the rules to try: its own, and then its ancestors'.
    table: Vec<Range<u32>>,
    rules: Vec<Rule<S, E, G>>,
    /// For each state and event, what happens if that is known beforehand.
    jumps: Vec<Jump<S>>,
    /// Whether a state with children has a timeout, so that agents must time those too.
    times_parents: bool,
}

/// An error, with the state at fault and perhaps one of its transitions, both by position.
type Fault = (Error, usize, Option<usize>);

impl<S: Name, E: Name, G: Name> Machine<S, E, G> {
    /// Checks and compiles `states`. An agent starts in the first.
    pub fn new(states: impl IntoIterator<Item = State<S, E, G>>) -> Result<Self, Error> {
        Self::compile(states.into_iter().collect()).map_err(|(error, ..)| error)
    }

    /// The states, as they were declared.
    pub fn states(&self) -> &[State<S, E, G>] {
        &self.states
    }

    /// The weights of the transitions that have one, in the order of their declaration.
    pub fn weights(&self) -> Vec<f32> {
        self.states.iter().flat_map(|state| &state.transitions).filter_map(|t| t.weight).collect()
    }

    /// The same machine with other [`weights`](Self::weights), such as an optimiser proposes.
    pub fn with_weights(&self, weights: &[f32]) -> Result<Self, Error> {
        let mut states = self.states.clone();
        let slots = states.iter_mut().flat_map(|state| &mut state.transitions);
        Error::fill(slots.filter_map(|t| t.weight.as_mut()), weights)?;
        Self::new(states)
    }

    /// Whether `state` is the agent's state, or one round it.
    pub fn is_in(&self, agent: &Agent<S>, state: S) -> bool {
        agent.state == state || self.node(agent.state).path.contains(&state)
    }

    #[inline]
    fn node(&self, state: S) -> &Node<S> {
        &self.nodes[state.index()]
    }

    #[inline]
    fn rules(&self, state: S, trigger: Option<E>) -> &[Rule<S, E, G>] {
        let column = trigger.map_or(0, |event| event.index() + 1);
        let range = &self.table[state.index() * (E::ALL.len() + 1) + column];
        &self.rules[range.start as usize..range.end as usize]
    }

    fn compile(states: Vec<State<S, E, G>>) -> Result<Self, Fault> {
        let mut declared: Vec<Option<&State<S, E, G>>> = vec![None; S::ALL.len()];
        for (at, state) in states.iter().enumerate() {
            if declared[state.name.index()].replace(state).is_some() {
                return Err((Error::Duplicate(state.name.name()), at, None));
            }
        }
        if states.is_empty() {
            return Err((Error::Empty { item: "a machine", what: "state" }, 0, None));
        }
        let find = |name: S| declared[name.index()].ok_or(Error::Undeclared(name.name()));
        let absent =
            Node { path: ArrayVec::new(), first_child: None, history: false, is_leaf: false };
        let mut nodes = vec![absent; S::ALL.len()];
        for (at, state) in states.iter().enumerate() {
            let first_child = states.iter().find(|s| s.parent == Some(state.name)).map(|s| s.name);
            let path = path_to(state, find).map_err(|error| (error, at, None))?;
            let (history, is_leaf) = (state.history, first_child.is_none());
            nodes[state.name.index()] = Node { path, first_child, history, is_leaf };
            for (number, transition) in state.transitions.iter().enumerate() {
                check(state, transition, find).map_err(|error| (error, at, Some(number)))?;
            }
        }

        let (mut table, mut rules) = (Vec::new(), Vec::new());
        for node in &nodes {
            for trigger in [None].into_iter().chain(E::ALL.iter().copied().map(Some)) {
                let start = rules.len() as u32;
                for (depth, &owner) in node.path.iter().enumerate().rev().filter(|_| node.is_leaf) {
                    let own = declared[owner.index()].iter().flat_map(|state| &state.transitions);
                    let waiting = own.filter(|transition| transition.on == trigger);
                    rules.extend(waiting.map(|&transition| Rule { owner, depth, transition }));
                }
                table.push(start..rules.len() as u32);
            }
        }
        let times_parents = rules
            .iter()
            .any(|rule| rule.transition.after > 0.0 && !nodes[rule.owner.index()].is_leaf);
        let mut machine = Self { states, nodes, table, rules, jumps: Vec::new(), times_parents };
        machine.jumps = machine.plan_jumps();
        Ok(machine)
    }
}

fn path_to<'a, S: Name, E: Name, G: Name>(
    state: &'a State<S, E, G>,
    find: impl Fn(S) -> Result<&'a State<S, E, G>, Error>,
) -> Result<ArrayVec<S, MAX_DEPTH>, Error> {
    let (mut path, mut next) = (ArrayVec::new(), Some(state.name));
    while let Some(name) = next {
        if path.contains(&name) {
            return Err(Error::Cycle(name.name()));
        }
        Error::check_limit(state.name.name(), "nested states", path.len() + 1, MAX_DEPTH)?;
        path.push(name);
        next = find(name)?.parent;
    }
    path.reverse();
    Ok(path)
}

fn check<'a, S: Name, E: Name, G: Name>(
    state: &'a State<S, E, G>,
    transition: &Transition<S, E, G>,
    find: impl Fn(S) -> Result<&'a State<S, E, G>, Error>,
) -> Result<(), Error> {
    let item = state.name.name();
    Error::check_limit(item, "transitions", state.transitions.len(), MAX_TRANSITIONS)?;
    if let Target::To(target) | Target::Push(target) = transition.target {
        find(target)?;
    }
    Error::check_amount(item, "timeout", transition.after)?;
    Error::check_weight(item, transition.weight.unwrap_or(0.0))
}
