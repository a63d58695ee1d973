//! Labelling the core, by pruned landmark labelling (Akiba, Iwata and Yoshida).
//!
//! Each node in turn becomes a hub, and spreads by Dijkstra's algorithm until it meets nodes whose
//! distance earlier hubs already give. The more routes the early hubs lie on, the smaller the labels.

use std::collections::BinaryHeap;

use super::{Hubs, NONE, Step, Way};
use crate::frontier::Frontier;

/// Label entries or edges that take about as long to read as a node takes to settle.
const READS_PER_UNIT: usize = 64;

/// A labelling under way.
#[derive(Clone, Debug, Default)]
pub(super) struct Labeller {
    /// The core's edges, by node.
    graph: Vec<Vec<Way>>,
    /// The core's nodes by degree, from which a hub is taken when the last tree suggests none.
    waiting: BinaryHeap<(usize, u32)>,
    /// The hub that is spreading, and how many spread before it.
    hub: Option<u32>,
    rank: u32,
    frontier: Frontier,
    /// Which nodes are hubs. Every route through one is known, so later hubs stop short of them.
    ranked: Vec<bool>,
    /// The new hub's distance to each earlier one, by rank.
    to_hub: Vec<f64>,
    /// The nodes of the new hub's tree, parents first.
    tree: Vec<u32>,
    /// For each node: the edge by which it was reached, and its step.
    arrivals: Vec<(u32, u32)>,
    /// For each node: how many nodes of the tree are under it, and its child with the most.
    weights: Vec<(u32, u32)>,
}

impl Labeller {
    /// Does a little of the work of turning the core's ways into labels, and says how much. `None`
    /// once every node of the core is a hub.
    pub fn step(&mut self, hubs: &mut Hubs) -> Option<u32> {
        if self.graph.len() < hubs.ways.len() {
            self.take_node(hubs);
            return Some(1);
        }
        let mut suggested = None;
        let mut reads = 0;
        if let Some(hub) = self.hub {
            if let Some(node) = self.frontier.pop() {
                return Some(1 + (self.settle(hubs, node) / READS_PER_UNIT) as u32);
            }
            for way in &hubs.ways[hub as usize] {
                self.to_hub[way.to as usize] = f64::INFINITY;
            }
            suggested = self.busiest(hub);
            reads = 4 * self.tree.len();
            self.rank += 1;
        }
        let by_degree = std::iter::from_fn(|| self.waiting.pop().map(|(_, node)| node));
        self.hub = suggested.into_iter().chain(by_degree).find(|&node| !self.ranked[node as usize]);
        self.begin_spreading(hubs, self.hub?);
        Some(1 + (reads / READS_PER_UNIT) as u32)
    }

    /// Makes room for the next node and, if it is in the core, takes its edges.
    fn take_node(&mut self, hubs: &mut Hubs) {
        let node = self.graph.len();
        let mut ways = Vec::new();
        if hubs.order[node] == NONE {
            ways = std::mem::take(&mut hubs.ways[node]);
            self.waiting.push((ways.len(), node as u32));
            self.to_hub.push(f64::INFINITY);
        }
        self.graph.push(ways);
        self.ranked.push(false);
        self.arrivals.push((NONE, NONE));
        self.weights.push((0, NONE));
        self.frontier.reserve(node + 1);
    }

    fn begin_spreading(&mut self, hubs: &Hubs, hub: u32) {
        for way in &hubs.ways[hub as usize] {
            self.to_hub[way.to as usize] = way.cost;
        }
        self.ranked[hub as usize] = true;
        self.tree.clear();
        self.frontier.clear();
        self.frontier.push(hub, hub, 0.0, 0.0);
        self.arrivals[hub as usize] = (NONE, NONE);
    }

    /// Adds the hub to a node's label, unless earlier hubs give the distance. Returns the entries
    /// and edges read.
    #[inline]
    fn settle(&mut self, hubs: &mut Hubs, node: u32) -> usize {
        let cost = self.frontier.cost(node);
        let label = &mut hubs.ways[node as usize];
        let is_as_short =
            |way: &Way| way.cost + self.to_hub[way.to as usize] <= cost * (1.0 + 1e-13);
        if let Some(read) = label.iter().position(is_as_short) {
            return read;
        }
        let via = hubs.steps.len() as u32;
        let next = self.arrivals[self.frontier.parent(node) as usize].1;
        hubs.steps.push(Step { edge: self.arrivals[node as usize].0, next });
        // Growing by a quarter, not by doubling, keeps the peak of memory near the final size.
        if label.len() == label.capacity() {
            label.reserve_exact(label.len() / 4 + 8);
        }
        label.push(Way { cost, to: self.rank, via });
        self.arrivals[node as usize].1 = via;
        self.tree.push(node);
        for way in &self.graph[node as usize] {
            if !self.ranked[way.to as usize] && self.frontier.improves(way.to, cost + way.cost) {
                self.frontier.push(way.to, node, cost + way.cost, 0.0);
                self.arrivals[way.to as usize].0 = way.via;
            }
        }
        label.len() + self.graph[node as usize].len()
    }

    /// A good next hub: on the tree's heaviest branch, the node where most of the tree turns off,
    /// weighted by its degree (the significant-path rule of Li and others).
    fn busiest(&mut self, hub: u32) -> Option<u32> {
        self.tree.iter().for_each(|&node| self.weights[node as usize] = (1, NONE));
        for &node in self.tree.iter().skip(1).rev() {
            let (weight, parent) =
                (self.weights[node as usize].0, self.frontier.parent(node) as usize);
            self.weights[parent].0 += weight;
            if self
                .weights
                .get(self.weights[parent].1 as usize)
                .is_none_or(|heaviest| heaviest.0 < weight)
            {
                self.weights[parent].1 = node;
            }
        }
        let heavy_child =
            |node: &u32| Some(self.weights[*node as usize].1).filter(|&child| child != NONE);
        let branch = std::iter::successors(self.tree.first().and(heavy_child(&hub)), heavy_child);
        branch.max_by_key(|node| {
            let turning_off = self.weights[*node as usize].0
                - heavy_child(node).map_or(0, |child| self.weights[child as usize].0);
            u64::from(turning_off) * self.graph[*node as usize].len() as u64
        })
    }
}
