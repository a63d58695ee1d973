//! Node contraction (Geisberger, Sanders, Schultes and Delling, "Contraction hierarchies", 2008),
//! which reduces a graph to its core.
//!
//! Contracting a node removes it, and joins each pair of its neighbours by a *shortcut* edge, so
//! that all distances stay the same. A shortcut is left out if a short *witness search* finds
//! another path that is no longer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Edge, Entry, HubLabels, NONE};
use crate::frontier::Frontier;

/// Contraction stops at this many nodes. A smaller graph is labelled whole.
pub(super) const CORE_SIZE: usize = 12_000;
/// A node with more neighbours would create too many shortcuts, and stays in the core.
const MAX_DEGREE: usize = 24;
/// The nodes that a witness search may settle. Giving up early only adds a redundant shortcut.
const WITNESS_LIMIT: u32 = 40;

#[derive(Clone, Debug, Default)]
pub(super) struct Contractor {
    /// The levels of contracted nodes below each node. Preferring low depths keeps a query's upward
    /// search short.
    depths: Vec<usize>,
    /// Priority (degree plus depth) and node. An entry whose priority is out of date is skipped.
    queue: BinaryHeap<Reverse<(usize, u32)>>,
    frontier: Frontier,
}

impl Contractor {
    /// Queues or contracts one node, and returns the work done. Returns `None` once `core_size`
    /// nodes are left or no node can be contracted. `graph.entries` holds the adjacency lists.
    pub fn step(&mut self, graph: &mut HubLabels, core_size: usize) -> Option<u32> {
        if graph.core_size <= core_size {
            return None;
        }
        let unqueued = self.depths.len();
        if let Some(neighbours) = graph.entries.get(unqueued) {
            self.depths.push(0);
            self.queue.push(Reverse((neighbours.len(), unqueued as u32)));
            self.frontier.reserve(unqueued + 1);
            return Some(1);
        }
        let Reverse((priority, node)) = self.queue.pop()?;
        let degree = graph.entries[node as usize].len();
        let is_stale =
            graph.order[node as usize] != NONE || priority != degree + self.depths[node as usize];
        if is_stale || degree > MAX_DEGREE {
            return Some(1);
        }
        Some(self.contract(graph, node))
    }

    fn contract(&mut self, graph: &mut HubLabels, node: u32) -> u32 {
        graph.order[node as usize] = (graph.entries.len() - graph.core_size) as u32;
        graph.core_size -= 1;
        let mut neighbours = std::mem::take(&mut graph.entries[node as usize]);
        for neighbour in &neighbours {
            graph.entries[neighbour.to as usize].retain(|back| back.to != node);
        }
        let mut work = 1;
        for index in 1..neighbours.len() {
            work += self.add_shortcuts(graph, neighbours[index], &neighbours[..index]);
        }
        let depth = self.depths[node as usize];
        for neighbour in neighbours.iter().map(|entry| entry.to as usize) {
            self.depths[neighbour] = self.depths[neighbour].max(depth + 1);
            let priority = graph.entries[neighbour].len() + self.depths[neighbour];
            self.queue.push(Reverse((priority, neighbour as u32)));
        }
        // The node keeps these as its upward edges.
        neighbours.shrink_to_fit();
        graph.entries[node as usize] = neighbours;
        work
    }

    /// Adds a shortcut from one neighbour of a contracted node to each of the `targets` that has no
    /// witness path. Returns the number of nodes settled.
    fn add_shortcuts(&mut self, graph: &mut HubLabels, source: Entry, targets: &[Entry]) -> u32 {
        let frontier = &mut self.frontier;
        let max_cost = source.cost + targets.iter().fold(0.0, |max, target| target.cost.max(max));
        let has_witness = |frontier: &Frontier, target: &Entry| {
            !frontier.improves_or_reopens(target.to, source.cost + target.cost)
        };
        frontier.clear();
        frontier.push(source.to, source.to, 0.0, 0.0);
        let mut settled = 0;
        while settled < WITNESS_LIMIT {
            settled += 1;
            let Some(node) = frontier.pop() else { break };
            if targets.iter().all(|target| has_witness(frontier, target)) {
                break;
            }
            for entry in &graph.entries[node as usize] {
                let cost = frontier.cost(node) + entry.cost;
                if cost <= max_cost && frontier.improves(entry.to, cost) {
                    frontier.push(entry.to, node, cost, 0.0);
                }
            }
        }
        for target in targets.iter().filter(|target| !has_witness(frontier, target)) {
            let cost = source.cost + target.cost;
            let via = graph.edges.len() as u32;
            graph
                .edges
                .push(Edge { ends: [source.to, target.to], halves: [source.via, target.via] });
            for [from, to] in [[source.to, target.to], [target.to, source.to]] {
                let neighbours = &mut graph.entries[from as usize];
                neighbours.retain(|old| old.to != to || old.cost < cost);
                neighbours.push(Entry { cost, to, via });
            }
        }
        settled
    }
}
