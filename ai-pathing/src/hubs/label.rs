//! Pruned landmark labelling (Akiba, Iwata and Yoshida, "Fast exact shortest-path distance queries
//! on large networks by pruned landmark labeling", 2013).
//!
//! Each core node in turn becomes a hub, and runs Dijkstra's algorithm. The hub is added to the
//! label of every node that it settles. The search is pruned at any node whose distance the earlier
//! hubs already give. The more shortest paths the early hubs lie on, the smaller the labels are.

use std::collections::BinaryHeap;

use super::{Entry, HubLabels, NONE, TreeStep};
use crate::frontier::Frontier;

/// Reading this many label entries or edges takes about as long as settling one node.
const READS_PER_UNIT: usize = 64;
/// Distances within this factor count as equal, since they may differ only by rounding.
const TOLERANCE: f64 = 1.0 + 1e-13;

/// A node's place in the current hub's shortest-path tree.
#[derive(Clone, Copy, Debug)]
struct TreeNode {
    /// The edge from its parent.
    edge: u32,
    /// Its index in `tree_steps`, once it is settled.
    step: u32,
}

#[derive(Clone, Copy, Debug)]
struct Subtree {
    size: u32,
    /// The child with the largest subtree, or `NONE` for a leaf.
    heaviest_child: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Labeller {
    /// The adjacency lists of the core.
    graph: Vec<Vec<Entry>>,
    /// Degree and node: the fallback order of hubs, for when the last tree suggests none.
    by_degree: BinaryHeap<(usize, u32)>,
    /// The hub whose search is running, and the number of hubs before it.
    hub: Option<u32>,
    rank: u32,
    frontier: Frontier,
    /// Every path through a hub is already covered, so later searches do not enter hubs.
    is_hub: Vec<bool>,
    /// The current hub's own label, as an array indexed by rank. Infinite where it has no entry.
    hub_distances: Vec<f64>,
    /// The nodes that the current hub has labelled, parents first.
    tree: Vec<u32>,
    /// Indexed by node.
    tree_nodes: Vec<TreeNode>,
    subtrees: Vec<Subtree>,
}

impl Labeller {
    /// Does one piece of work, and returns its cost. Returns `None` once every core node is a hub.
    pub fn step(&mut self, labels: &mut HubLabels) -> Option<u32> {
        if self.graph.len() < labels.entries.len() {
            self.take_next_node(labels);
            return Some(1);
        }
        let mut suggested = None;
        let mut reads = 0;
        if let Some(hub) = self.hub {
            if let Some(node) = self.frontier.pop() {
                return Some(1 + (self.settle(labels, node) / READS_PER_UNIT) as u32);
            }
            for entry in &labels.entries[hub as usize] {
                self.hub_distances[entry.to as usize] = f64::INFINITY;
            }
            suggested = self.suggest_next_hub(hub);
            reads = 4 * self.tree.len();
            self.rank += 1;
        }
        let by_degree = std::iter::from_fn(|| self.by_degree.pop().map(|(_, node)| node));
        self.hub = suggested.into_iter().chain(by_degree).find(|&node| !self.is_hub[node as usize]);
        self.begin_search(labels, self.hub?);
        Some(1 + (reads / READS_PER_UNIT) as u32)
    }

    /// Makes room for the next node. A core node's adjacency list moves to `graph`, which leaves an
    /// empty label in its place.
    fn take_next_node(&mut self, labels: &mut HubLabels) {
        let node = self.graph.len();
        let mut neighbours = Vec::new();
        if labels.order[node] == NONE {
            neighbours = std::mem::take(&mut labels.entries[node]);
            self.by_degree.push((neighbours.len(), node as u32));
            self.hub_distances.push(f64::INFINITY);
        }
        self.graph.push(neighbours);
        self.is_hub.push(false);
        self.tree_nodes.push(TreeNode { edge: NONE, step: NONE });
        self.subtrees.push(Subtree { size: 0, heaviest_child: NONE });
        self.frontier.reserve(node + 1);
    }

    fn begin_search(&mut self, labels: &HubLabels, hub: u32) {
        for entry in &labels.entries[hub as usize] {
            self.hub_distances[entry.to as usize] = entry.cost;
        }
        self.is_hub[hub as usize] = true;
        self.tree.clear();
        self.frontier.clear();
        self.frontier.push(hub, hub, 0.0, 0.0);
        self.tree_nodes[hub as usize] = TreeNode { edge: NONE, step: NONE };
    }

    /// Adds the hub to a node's label and relaxes its edges, unless earlier hubs already give the
    /// distance. Returns the number of entries and edges read.
    #[inline]
    fn settle(&mut self, labels: &mut HubLabels, node: u32) -> usize {
        let cost = self.frontier.cost(node);
        let label = &mut labels.entries[node as usize];
        let covers =
            |entry: &Entry| entry.cost + self.hub_distances[entry.to as usize] <= cost * TOLERANCE;
        if let Some(reads) = label.iter().position(covers) {
            return reads;
        }
        let step = labels.tree_steps.len() as u32;
        let next = self.tree_nodes[self.frontier.parent(node) as usize].step;
        labels.tree_steps.push(TreeStep { edge: self.tree_nodes[node as usize].edge, next });
        // Growing by a quarter, and not by doubling, keeps peak memory near the final size.
        if label.len() == label.capacity() {
            label.reserve_exact(label.len() / 4 + 8);
        }
        label.push(Entry { cost, to: self.rank, via: step });
        self.tree_nodes[node as usize].step = step;
        self.tree.push(node);
        for edge in &self.graph[node as usize] {
            if !self.is_hub[edge.to as usize] && self.frontier.improves(edge.to, cost + edge.cost) {
                self.frontier.push(edge.to, node, cost + edge.cost, 0.0);
                self.tree_nodes[edge.to as usize].edge = edge.via;
            }
        }
        label.len() + self.graph[node as usize].len()
    }

    /// The significant-path order (Li, U, Yiu and Kou, "An experimental study on hub labeling based
    /// shortest path algorithms", 2017).
    ///
    /// Follows the heaviest branch of the last hub's tree, and picks the node at which most
    /// descendants leave that branch, weighted by its degree.
    fn suggest_next_hub(&mut self, hub: u32) -> Option<u32> {
        if self.tree.is_empty() {
            return None;
        }
        for &node in &self.tree {
            self.subtrees[node as usize] = Subtree { size: 1, heaviest_child: NONE };
        }
        // Children come before parents in this order, so each size is final when it is read.
        for &node in self.tree[1..].iter().rev() {
            let size = self.subtrees[node as usize].size;
            let parent = self.frontier.parent(node) as usize;
            self.subtrees[parent].size += size;
            let heaviest = self.subtrees.get(self.subtrees[parent].heaviest_child as usize);
            if heaviest.is_none_or(|heaviest| heaviest.size < size) {
                self.subtrees[parent].heaviest_child = node;
            }
        }
        let size = |node: u32| self.subtrees[node as usize].size;
        let heaviest_child = |&node: &u32| {
            Some(self.subtrees[node as usize].heaviest_child).filter(|&child| child != NONE)
        };
        std::iter::successors(heaviest_child(&hub), heaviest_child).max_by_key(|&node| {
            let leaving = size(node) - heaviest_child(&node).map_or(0, size);
            u64::from(leaving) * self.graph[node as usize].len() as u64
        })
    }
}
