//! A* over packed states.
//!
//! The heuristic depends on the path as well as the state, so it is admissible but not consistent.
//! A state is therefore opened again whenever a cheaper path to it appears.

#[cfg(feature = "serde")]
pub(crate) mod saved;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Rules;
use super::heuristic::{Heuristic, Open};
use super::packing::Packing;
use super::relaxation::{Cost, Relaxation, UNREACHABLE, refill};
use crate::planning::model::Model;
use crate::planning::{Outcome, Plan, Snapshot};

/// Costs are scaled by a power of two that brings the highest just below 2⁴⁰. Every cost within a
/// factor of 65,536 of it is then exact, and the longest possible path still fits in 64 bits.
const COST_BITS: i32 = 40;
/// The hash table starts small, so that a small search has little to clear.
const INITIAL_BUCKETS: usize = 256;
const EMPTY: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Phase {
    /// Nothing is done yet, or the relaxed problem has no solution.
    #[default]
    Relaxing,
    FindingLandmarks,
    Searching,
    /// The search has run out of nodes. It runs once more, with counters that forget their values
    /// outside a range. That problem is finite and easier, so if it has no plan then none exists.
    Widened,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The cost of the cheapest known path to it.
    cost: Cost,
    open: Open,
    parent: u32,
    action: u16,
}

/// An entry of the open list. Of equal totals, the one nearest to the goal comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The cost of the path so far, plus the heuristic: A*'s f.
    total: Cost,
    /// The heuristic: A*'s h.
    remaining: Cost,
    node: u32,
}

/// The visited states: a list of nodes, and a hash table with linear probing that indexes it. The
/// length of a state is only known at run time, and a standard map would box every key.
#[derive(Clone, Debug, Default)]
struct Visited {
    nodes: Vec<Node>,
    /// The words of each node's state, one state after another.
    states: Vec<i64>,
    buckets: Vec<u32>,
}

impl Visited {
    /// The bucket that holds `state`, or the empty one where it belongs.
    #[inline(always)]
    fn bucket(&self, state: &[i64]) -> usize {
        // Fibonacci hashing: the top bits of the product depend on all the bits of the input.
        let mix = |hash: u64, &word: &i64| {
            (hash.rotate_left(29) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let mut bucket =
            (state.iter().fold(0, mix) >> (64 - self.buckets.len().trailing_zeros())) as usize;
        loop {
            let node = self.buckets[bucket];
            // Comparing word by word is faster than a call of `memcmp` for so few words.
            if node == EMPTY || self.state(node, state.len()).iter().zip(state).all(|(a, b)| a == b)
            {
                return bucket;
            }
            bucket = (bucket + 1) & (self.buckets.len() - 1);
        }
    }

    #[inline(always)]
    fn state(&self, node: u32, words: usize) -> &[i64] {
        &self.states[node as usize * words..][..words]
    }

    #[inline(always)]
    fn insert(&mut self, bucket: usize, node: Node, state: &[i64]) -> u32 {
        let index = self.nodes.len() as u32;
        self.buckets[bucket] = index;
        self.nodes.push(node);
        self.states.extend(state.iter().copied());
        if self.nodes.len() * 2 > self.buckets.len() {
            self.rebuild_table(state.len());
        }
        index
    }

    /// Indexes all the nodes in a new table that is at most a quarter full.
    #[cold]
    fn rebuild_table(&mut self, words: usize) {
        let length = (self.nodes.len() * 4).next_power_of_two().max(INITIAL_BUCKETS);
        refill(&mut self.buckets, length, EMPTY);
        for node in 0..self.nodes.len() as u32 {
            let bucket = self.bucket(self.state(node, words));
            self.buckets[bucket] = node;
        }
    }
}

/// The memory of a GOAP search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Engine {
    pub(super) phase: Phase,
    pub(super) relaxation: Relaxation,
    pub(super) packing: Packing,
    heuristic: Heuristic,
    costs: Vec<Cost>,
    visited: Visited,
    open: BinaryHeap<Reverse<Entry>>,
    current: Vec<i64>,
    successor: Vec<i64>,
}

impl Engine {
    pub fn reset(&mut self) {
        self.phase = Phase::Relaxing;
    }

    /// Does one unit of work. [`Outcome::OutOfBudget`] means that there is more to do.
    #[inline]
    pub fn step(
        &mut self,
        model: &Model,
        rules: &Rules,
        start: &Snapshot,
        plan: &mut Plan,
    ) -> Outcome {
        let goal = &rules.facts.goals[usize::from(plan.goal)];
        let max_nodes = model.settings.max_nodes as usize;
        match self.phase {
            Phase::Relaxing => return self.prepare(model, rules, start, goal),
            Phase::FindingLandmarks => {
                if !self.heuristic.add_landmark(&rules.facts, &mut self.relaxation, start, goal) {
                    self.begin(Phase::Searching);
                }
            }
            Phase::Searching => match self.expand::<false>(max_nodes, plan) {
                Outcome::OutOfNodes if self.packing.is_unbounded() => self.begin(Phase::Widened),
                outcome => return outcome,
            },
            Phase::Widened => match self.expand::<true>(max_nodes, plan) {
                Outcome::Found => return Outcome::OutOfNodes,
                outcome => return outcome,
            },
        }
        Outcome::OutOfBudget
    }

    /// The states that the search has seen.
    pub(super) fn states(&self) -> impl Iterator<Item = &[i64]> {
        self.visited.states.chunks_exact(self.packing.words)
    }

    fn prepare(
        &mut self,
        model: &Model,
        rules: &Rules,
        start: &Snapshot,
        goal: &[usize],
    ) -> Outcome {
        let facts = &rules.facts;
        let enabled = model.operators.iter().zip(&start.costs);
        let enabled = enabled.map(|(operator, cost)| {
            cost.is_some() && operator.requirement.failed_guard(&start.guards).is_none()
        });
        self.relaxation.usable.clear();
        self.relaxation.usable.extend(enabled);
        // Only reachability matters here, and that is quickest to find when every cost is 0.
        refill(&mut self.costs, model.operators.len(), 0);
        self.relaxation.explore(facts, start, &self.costs);
        if goal.iter().any(|&fact| self.relaxation.fact_costs[fact] == UNREACHABLE) {
            return Outcome::NoPlan;
        }
        self.relaxation.prune(facts, goal);
        self.packing.build(model, facts, &self.relaxation, start, goal);

        let cost = |action: usize| f64::from(start.costs[action].unwrap_or(0.0));
        let highest = self.packing.moves.iter().map(|step| cost(step.action)).fold(0.0, f64::max);
        let scale = libm::ldexp(1.0, COST_BITS - libm::frexp(highest).1);
        for step in &self.packing.moves {
            self.costs[step.action] = (cost(step.action) * scale) as Cost;
        }
        self.heuristic.reset(&self.costs);
        self.heuristic.add_counters(model, facts, &self.relaxation, &self.packing, start, goal);
        self.phase = Phase::FindingLandmarks;
        Outcome::OutOfBudget
    }

    /// Puts the start state in an empty open list.
    fn begin(&mut self, phase: Phase) {
        self.phase = phase;
        self.visited.nodes.clear();
        self.visited.states.clear();
        refill(&mut self.visited.buckets, INITIAL_BUCKETS, EMPTY);
        self.open.clear();
        let start = &self.packing.start;
        self.current.clone_from(start);
        self.successor.clone_from(start);
        let open = self.heuristic.initial();
        let node = self.visited.insert(
            self.visited.bucket(start),
            Node { cost: 0, open, parent: 0, action: 0 },
            start,
        );
        let remaining = self.heuristic.lower_bound(open, start);
        self.open.push(Reverse(Entry { total: remaining, remaining, node }));
    }

    /// Expands the best open node.
    #[inline]
    fn expand<const WIDENED: bool>(&mut self, max_nodes: usize, plan: &mut Plan) -> Outcome {
        let Self { packing, heuristic, costs, visited, open, current, successor, .. } = self;
        let (index, node) = loop {
            let Some(Reverse(entry)) = open.pop() else { return Outcome::NoPlan };
            let node = visited.nodes[entry.node as usize];
            // Otherwise a cheaper path has superseded the entry.
            if node.cost + entry.remaining == entry.total {
                break (entry.node, node);
            }
        };
        copy_words(current, visited.state(index, packing.words));
        if packing.goal.iter().all(|check| check.passes::<WIDENED>(current)) {
            trace_back(&visited.nodes, index, &mut plan.steps);
            return Outcome::Found;
        }
        for block in packing.moves.chunks(64) {
            // Testing a block without branches first avoids a misprediction for every action.
            let mut candidates = 0u64;
            for (bit, step) in block.iter().enumerate() {
                candidates |= u64::from(step.first_check.passes::<WIDENED>(current)) << bit;
            }
            while candidates != 0 {
                let step = &block[candidates.trailing_zeros() as usize];
                candidates &= candidates - 1;
                if !packing.allows::<WIDENED>(step, current) {
                    continue;
                }
                copy_words(successor, current);
                packing.apply::<WIDENED>(step, successor);
                let cost = node.cost + costs[step.action];
                let bucket = visited.bucket(successor);
                let mut known = visited.buckets[bucket];
                if known != EMPTY && visited.nodes[known as usize].cost <= cost {
                    continue;
                }
                let landmarks = heuristic.after(node.open, step.action);
                let child =
                    Node { cost, open: landmarks, parent: index, action: step.action as u16 };
                if known != EMPTY {
                    visited.nodes[known as usize] = child;
                } else if visited.nodes.len() < max_nodes {
                    known = visited.insert(bucket, child, successor);
                } else {
                    return Outcome::OutOfNodes;
                }
                let remaining = heuristic.lower_bound(landmarks, successor);
                open.push(Reverse(Entry { total: cost + remaining, remaining, node: known }));
            }
        }
        Outcome::OutOfBudget
    }
}

/// Most states are one word, for which a call of `memcpy` would cost more than the copy.
#[inline(always)]
fn copy_words(destination: &mut [i64], source: &[i64]) {
    if let ([to], [from]) = (&mut *destination, source) {
        *to = *from;
    } else {
        destination.copy_from_slice(source);
    }
}

fn trace_back(nodes: &[Node], mut index: u32, steps: &mut Vec<u16>) {
    while index != 0 {
        let node = nodes[index as usize];
        steps.push(node.action);
        index = node.parent;
    }
    steps.reverse();
}
