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
const WITNESS_BUDGET: usize = 40;

impl Hubs {
    /// Removes nodes until `core` are left, or none is cheap to remove. `ways` is the graph.
    pub(super) fn contract(&mut self, core: usize) {
        if self.core <= core {
            return;
        }
        // How many rounds of contraction lie under each node. Keeping it low keeps the climb short.
        let mut depths = vec![0; self.ways.len()];
        let priority = |ways: &[Way], depth: usize| ways.len() + depth;
        let mut queue: BinaryHeap<_> = (0u32..)
            .zip(&self.ways)
            .map(|(node, ways)| Reverse((priority(ways, 0), node)))
            .collect();
        let mut frontier = Frontier::default();
        frontier.reserve(self.ways.len());
        while self.core > core
            && let Some(Reverse((queued, node))) = queue.pop()
        {
            let (ways, depth) = (&self.ways[node as usize], depths[node as usize]);
            if self.order[node as usize] != NONE
                || queued != priority(ways, depth)
                || ways.len() > MAX_DEGREE
            {
                continue;
            }
            self.order[node as usize] = (self.ways.len() - self.core) as u32;
            self.core -= 1;
            let mut ways = std::mem::take(&mut self.ways[node as usize]);
            ways.iter().for_each(|way| self.ways[way.to as usize].retain(|back| back.to != node));
            (1..ways.len())
                .for_each(|index| self.bridge(ways[index], &ways[..index], &mut frontier));
            for next in ways.iter().map(|way| way.to as usize) {
                depths[next] = depths[next].max(depth + 1);
                queue.push(Reverse((priority(&self.ways[next], depths[next]), next as u32)));
            }
            ways.shrink_to_fit();
            self.ways[node as usize] = ways;
        }
    }

    /// Joins `one` neighbour of a removed node to each of the `others`, unless a way as short remains.
    fn bridge(&mut self, one: Way, others: &[Way], frontier: &mut Frontier) {
        let farthest = one.cost + others.iter().fold(0.0, |most, other| other.cost.max(most));
        let witnessed =
            |frontier: &Frontier, other: &Way| !frontier.undercuts(other.to, one.cost + other.cost);
        frontier.clear();
        frontier.push(one.to, one.to, 0.0, 0.0);
        for _ in 0..WITNESS_BUDGET {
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
    }
}
