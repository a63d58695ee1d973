//! Labelling the core, by pruned landmark labelling (Akiba, Iwata and Yoshida).
//!
//! Each node in turn becomes a hub, and spreads by Dijkstra's algorithm until it meets nodes whose
//! distance earlier hubs already give. The more routes the early hubs lie on, the smaller the labels.

use super::{Hubs, NONE, Step, Way};
use crate::Error;
use crate::error::check_limit;
use crate::frontier::Frontier;

/// About a gigabyte.
const MAX_ENTRIES: usize = 40_000_000;

struct Labeller {
    graph: Vec<Vec<Way>>,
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

impl Hubs {
    /// Turns the core's ways into labels.
    pub(super) fn label(&mut self) -> Result<(), Error> {
        let count = self.ways.len();
        let own = |(ways, &order): (&mut Vec<Way>, &u32)| {
            if order == NONE { std::mem::take(ways) } else { Vec::new() }
        };
        let graph: Vec<Vec<Way>> = self.ways.iter_mut().zip(&self.order).map(own).collect();
        let mut waiting: Vec<u32> =
            (0..count as u32).filter(|&node| self.order[node as usize] == NONE).collect();
        waiting.sort_by_key(|&node| graph[node as usize].len());
        let (to_hub, arrivals, weights) =
            (vec![f64::INFINITY; self.core], vec![(NONE, NONE); count], vec![(0, NONE); count]);
        let mut labeller = Labeller {
            graph,
            frontier: Frontier::default(),
            ranked: vec![false; count],
            to_hub,
            tree: Vec::new(),
            arrivals,
            weights,
        };
        labeller.frontier.reserve(count);

        let mut suggested = None;
        for rank in 0..self.core as u32 {
            let mut candidates = suggested.into_iter().chain(std::iter::from_fn(|| waiting.pop()));
            let Some(hub) = candidates.find(|&node| !labeller.ranked[node as usize]) else { break };
            labeller.spread(self, hub, rank);
            suggested = labeller.busiest(hub);
            check_limit("entries in an index", self.steps.len(), MAX_ENTRIES)?;
        }
        self.ways.iter_mut().for_each(Vec::shrink_to_fit);
        self.steps.shrink_to_fit();
        self.edges.shrink_to_fit();
        Ok(())
    }
}

impl Labeller {
    fn spread(&mut self, hubs: &mut Hubs, hub: u32, rank: u32) {
        hubs.ways[hub as usize].iter().for_each(|way| self.to_hub[way.to as usize] = way.cost);
        self.ranked[hub as usize] = true;
        self.tree.clear();
        self.frontier.clear();
        self.frontier.push(hub, hub, 0.0, 0.0);
        self.arrivals[hub as usize] = (NONE, NONE);
        while let Some(node) = self.frontier.pop() {
            let (cost, label) = (self.frontier.cost(node), &mut hubs.ways[node as usize]);
            if label
                .iter()
                .any(|way| way.cost + self.to_hub[way.to as usize] <= cost * (1.0 + 1e-13))
            {
                continue;
            }
            let (via, next) =
                (hubs.steps.len() as u32, self.arrivals[self.frontier.parent(node) as usize].1);
            hubs.steps.push(Step { edge: self.arrivals[node as usize].0, next });
            // Growing by a quarter, not by doubling, keeps the peak of memory near the final size.
            if label.len() == label.capacity() {
                label.reserve_exact(label.len() / 4 + 8);
            }
            label.push(Way { cost, to: rank, via });
            self.arrivals[node as usize].1 = via;
            self.tree.push(node);
            for way in &self.graph[node as usize] {
                if !self.ranked[way.to as usize] && self.frontier.improves(way.to, cost + way.cost)
                {
                    self.frontier.push(way.to, node, cost + way.cost, 0.0);
                    self.arrivals[way.to as usize].0 = way.via;
                }
            }
        }
        hubs.ways[hub as usize].iter().for_each(|way| self.to_hub[way.to as usize] = f64::INFINITY);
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
