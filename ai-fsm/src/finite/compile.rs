//! Validating the states of a machine, and building its tables.

use arrayvec::ArrayVec;

use super::{
    MAX_COMPARISONS, MAX_DEPTH, MAX_REGIONS, MAX_TRANSITIONS, Machine, Node, Rule, State, Target,
    Transition,
};
use crate::error::Fault;
use crate::name::positions;
use crate::time::Timer;
use crate::{Blackboard, Error, Name};

impl<S: Name, E: Name, G: Name, B: Blackboard> Machine<S, E, G, B> {
    pub(super) fn compile(states: Vec<State<S, E, G, B>>) -> Result<Self, Fault> {
        if states.is_empty() {
            return Err(Error::Empty { item: "a machine", what: "state" }.into());
        }
        let declared = positions(states.iter().map(|state| state.name))?;
        let mut machine = Self {
            nodes: build_nodes(&states, &declared)?,
            has_regions: states.iter().any(|state| state.parallel),
            states,
            table: Vec::new(),
            rules: Vec::new(),
            jumps: Vec::new(),
            times_parents: false,
        };
        for (at, state) in machine.states.iter().enumerate() {
            let regions = machine.most_regions(state.name);
            Error::check_limit(state.name.name(), "parallel regions", regions, MAX_REGIONS)
                .map_err(|error| error.at(at))?;
            for (index, transition) in state.transitions.iter().enumerate() {
                machine.check(state, transition).map_err(|error| error.at_part(at, index))?;
            }
        }
        machine.build_table(&declared);
        machine.jumps = machine.build_jumps();
        Ok(machine)
    }

    /// The most leaves that can be active together inside `state`.
    fn most_regions(&self, state: S) -> usize {
        let node = self.node(state);
        let inside = node.children.iter().map(|&child| self.most_regions(child));
        let regions = if node.parallel { inside.sum() } else { inside.max().unwrap_or(0) };
        regions.max(1)
    }

    fn check(
        &self,
        state: &State<S, E, G, B>,
        transition: &Transition<S, E, G, B>,
    ) -> Result<(), Error> {
        let item = state.name.name();
        Error::check_limit(item, "transitions", state.transitions.len(), MAX_TRANSITIONS)?;
        Error::check_limit(
            item,
            "comparisons in a transition",
            transition.comparisons.requested(),
            MAX_COMPARISONS,
        )?;
        if let Target::To(target) | Target::Push(target) = transition.target {
            if self.path(target).is_empty() {
                return Err(Error::Undeclared(target.name()));
            }
            let common = self.common_depth(state.name, target);
            let diverges = common < self.path(state.name).len().min(self.path(target).len());
            if diverges && common > 0 && self.node(self.path(target)[common - 1]).parallel {
                return Err(Error::CrossRegion { from: item, to: target.name() });
            }
        }
        Error::check_non_negative(item, "timeout", transition.after)?;
        Error::check_weight(item, transition.weight.unwrap_or(0.0))
    }

    /// Lists the transitions that apply to each leaf and trigger, so that a step climbs no hierarchy.
    fn build_table(&mut self, declared: &[Option<usize>]) {
        for node in &self.nodes {
            let path: &[S] = if node.is_leaf { &node.path } else { &[] };
            for trigger in Self::triggers() {
                let start = self.rules.len() as u32;
                for (depth, &owner) in path.iter().enumerate().rev() {
                    let transitions =
                        declared[owner.index()].iter().flat_map(|&at| &self.states[at].transitions);
                    for &transition in transitions.filter(|transition| transition.on == trigger) {
                        self.times_parents |= transition.after > 0.0 && depth + 1 < path.len();
                        self.rules.push(Rule {
                            owner,
                            depth,
                            deadline: Timer::deadline(transition.after),
                            transition,
                        });
                    }
                }
                self.table.push(start..self.rules.len() as u32);
            }
        }
    }
}

fn build_nodes<S: Name, E: Name, G: Name, B>(
    states: &[State<S, E, G, B>],
    declared: &[Option<usize>],
) -> Result<Vec<Node<S>>, Fault> {
    let undeclared = Node {
        path: ArrayVec::new(),
        children: Vec::new(),
        is_leaf: false,
        parallel: false,
        history: false,
        deep_history: false,
        records_child: false,
    };
    let find = |name: S| {
        declared[name.index()].map(|at| &states[at]).ok_or(Error::Undeclared(name.name()))
    };
    let mut nodes = vec![undeclared; S::ALL.len()];
    for (at, state) in states.iter().enumerate() {
        let path =
            path_to(state.name, |name| Ok(find(name)?.parent)).map_err(|error| error.at(at))?;
        let children = states.iter().filter(|child| child.parent == Some(state.name));
        let children = Vec::from_iter(children.map(|child| child.name));
        let under_deep_history =
            path.iter().any(|&name| find(name).is_ok_and(|state| state.deep_history));
        nodes[state.name.index()] = Node {
            path,
            is_leaf: children.is_empty(),
            children,
            parallel: state.parallel,
            history: state.history,
            deep_history: state.deep_history,
            records_child: state.history || under_deep_history,
        };
    }
    Ok(nodes)
}

/// The states from the outermost ancestor of `state` to `state`.
fn path_to<S: Name>(
    state: S,
    parent: impl Fn(S) -> Result<Option<S>, Error>,
) -> Result<ArrayVec<S, MAX_DEPTH>, Error> {
    let mut path = ArrayVec::new();
    let mut next = Some(state);
    while let Some(name) = next {
        if path.contains(&name) {
            return Err(Error::Cycle(name.name()));
        }
        Error::check_limit(state.name(), "nested states", path.len() + 1, MAX_DEPTH)?;
        path.push(name);
        next = parent(name)?;
    }
    path.reverse();
    Ok(path)
}
