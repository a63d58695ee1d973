//! Cutting a graph down to its core, as contraction hierarchies do (Geisberger and others).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Edge, Hubs, NONE, Way};
use crate::frontier::Frontier;

/// A graph of this many nodes is labelled whole.
pub(super) const CORE: usize = 12_000;
/// A node with more neighbours than this would leave too many shortcuts, and stays.
const MAX_DEGREE: usize = 24;
/// The nodes that the search for another way may settle. Giving up only costs a needless shortcut.
const WITNESS_BUDGET: u32 = 40;

/// A contraction under way.
#[derive(Clone, Debug, Default)]
pub(super) struct Contractor {
    /// How many rounds of contraction lie under each node. Keeping it low keeps the climb short.
    depths: Vec<usize>,
    /// Priority and node.
    queue: BinaryHeap<Reverse<(usize, u32)>>,
    frontier: Frontier,
}

impl Contractor {
    /// Queues or removes one node, and gives the work done. `None` once `core` nodes are left, or
    /// none is cheap to remove. `hubs.ways` is the graph.
    pub fn step(&mut self, hubs: &mut Hubs, core: usize) -> Option<u32> {
        if hubs.core <= core {
            return None;
        }
        let unqueued = self.depths.len();
        if let Some(ways) = hubs.ways.get(unqueued) {
            self.depths.push(0);
            self.queue.push(Reverse((ways.len(), unqueued as u32)));
            self.frontier.reserve(unqueued + 1);
            return Some(1);
        }
        let Reverse((priority, node)) = self.queue.pop()?;
        let degree = hubs.ways[node as usize].len();
        let depth = self.depths[node as usize];
        if hubs.order[node as usize] != NONE || priority != degree + depth || degree > MAX_DEGREE {
            return Some(1);
        }
        hubs.order[node as usize] = (hubs.ways.len() - hubs.core) as u32;
        hubs.core -= 1;
        let mut ways = std::mem::take(&mut hubs.ways[node as usize]);
        for way in &ways {
            hubs.ways[way.to as usize].retain(|back| back.to != node);
        }
        let mut work = 1;
        for index in 1..ways.len() {
            work += hubs.bridge(ways[index], &ways[..index], &mut self.frontier);
        }
        for next in ways.iter().map(|way| way.to as usize) {
            self.depths[next] = self.depths[next].max(depth + 1);
            self.queue.push(Reverse((hubs.ways[next].len() + self.depths[next], next as u32)));
        }
        ways.shrink_to_fit();
        hubs.ways[node as usize] = ways;
        Some(work)
    }
}

impl Hubs {
    /// Joins `one` neighbour of a removed node to each of the `others`, unless a way as short remains.
    /// Gives the number of nodes settled.
    fn bridge(&mut self, one: Way, others: &[Way], frontier: &mut Frontier) -> u32 {
        let farthest = one.cost + others.iter().fold(0.0, |most, other| other.cost.max(most));
        let witnessed =
            |frontier: &Frontier, other: &Way| !frontier.undercuts(other.to, one.cost + other.cost);
        frontier.clear();
        frontier.push(one.to, one.to, 0.0, 0.0);
        let mut settled = 0;
        while settled < WITNESS_BUDGET {
            settled += 1;
            let Some(node) =
                frontier.pop().filter(|_| !others.iter().all(|other| witnessed(frontier, other)))
            else {
                break;
            };
            for way in &self.ways[node as usize] {
                let cost = frontier.cost(node) + way.cost;
                if cost <= farthest && frontier.improves(way.to, cost) {
                    frontier.push(way.to, node, cost, 0.0);
                }
            }
        }
        for other in others.iter().filter(|other| !witnessed(frontier, other)) {
            let (cost, via) = (one.cost + other.cost, self.edges.len() as u32);
            self.edges.push(Edge { ends: [one.to, other.to], halves: [one.via, other.via] });
            for (from, to) in [(one.to, other.to), (other.to, one.to)] {
                self.ways[from as usize].retain(|old| old.to != to || old.cost < cost);
                self.ways[from as usize].push(Way { cost, to, via });
            }
        }
        settled
    }
}
