//! The open and closed sets of a best-first search such as A* or Dijkstra's algorithm.
//!
//! Nodes are numbered, and their records live in one array. Each record carries a generation stamp,
//! so starting a new search takes constant time: the stamp advances, and all older records count as
//! unvisited.
//!
//! In the usual notation, `g` is the cost from the start to a node, `h` is the heuristic from the
//! node to the goal, and `f = g + h` orders the open list.

mod open_list;
#[cfg(feature = "serde")]
mod saved;

use self::open_list::{Entry, OpenList};

/// A node's `g` cost, parent and stamp. The stamp equals the frontier's while the node is open, is
/// one more once the node is closed, and is less if the record belongs to an earlier search.
///
/// This is a tuple and not a struct because `vec!` recognises a tuple of zeros and requests zeroed
/// pages without writing them. The first search on a large map then pays only for the pages that it
/// touches.
type Record = (f64, u32, u32);

const UNVISITED: Record = (0.0, 0, 0);

/// Search state that is cleared in constant time and keeps its memory.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "Snapshot"))]
pub(crate) struct Frontier {
    records: Vec<Record>,
    /// The stamp of this search's open nodes. Always even.
    stamp: u32,
    open: OpenList,
    /// The nodes closed so far, so that a snapshot need not scan all the records.
    closed: Vec<u32>,
}

impl Default for Frontier {
    fn default() -> Self {
        Self { records: Vec::new(), stamp: 2, open: OpenList::default(), closed: Vec::new() }
    }
}

impl Clone for Frontier {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.restore(&self.snapshot());
        copy
    }
}

impl Frontier {
    /// Marks every node as unvisited.
    pub fn clear(&mut self) {
        if self.stamp >= u32::MAX - 3 {
            self.records.fill(UNVISITED);
            self.stamp = 0;
        }
        self.stamp += 2;
        self.open.clear();
        self.closed.clear();
    }

    /// Tells an empty frontier the most by which one edge usually raises `f`. Affects only speed.
    pub fn set_bucket_span(&mut self, span: f64) {
        self.open.set_span(span);
    }

    /// Makes room for the nodes numbered below `count`.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        if self.records.len() < count {
            self.grow(count);
        }
    }

    /// Like [`reserve`](Self::reserve), but writes to all the new memory, so that no later search
    /// takes a page fault.
    pub fn reserve_and_touch(&mut self, count: usize) {
        // A stamp of 1 belongs to no search, and unlike zeros it has to be written.
        self.records.resize(count.max(self.records.len()), (0.0, 0, 1));
    }

    fn grow(&mut self, count: usize) {
        let is_unused = self.closed.is_empty() && self.open.is_empty();
        // A large jump takes fresh zeroed pages. Gradual growth needs `resize`, which is amortised.
        if is_unused && count > 2 * self.records.len() + 1024 {
            self.records = vec![UNVISITED; count];
        } else {
            self.records.resize(count, UNVISITED);
        }
    }

    /// Makes room in the open and closed lists for a search that reaches `count` nodes.
    pub fn reserve_lists(&mut self, count: usize) {
        // The open list holds only the rim of the explored area.
        self.open.reserve(count / 8);
        self.closed.reserve(count);
    }

    /// Whether `node` is unvisited, or is open with a higher cost. A closed node is never improved,
    /// which is correct for a consistent heuristic.
    #[inline]
    pub fn improves(&self, node: u32, cost: f64) -> bool {
        let (known_cost, _, stamp) = self.records[node as usize];
        // `|` and `&` avoid branches that are hard to predict.
        (stamp < self.stamp) | ((stamp == self.stamp) & (cost < known_cost))
    }

    /// Like [`improves`](Self::improves), but a closed node also counts, and the gain must exceed
    /// rounding error.
    #[inline]
    pub fn improves_or_reopens(&self, node: u32, cost: f64) -> bool {
        !self.has_reached(node) || cost < self.cost(node) * (1.0 - 1e-12)
    }

    /// Whether `node` is open or closed.
    #[inline]
    pub fn has_reached(&self, node: u32) -> bool {
        self.records.get(node as usize).is_some_and(|&(_, _, stamp)| stamp >= self.stamp)
    }

    /// Opens `node` with the given `g` cost and heuristic. The start is its own parent.
    ///
    /// An older entry for the node stays in the open list, and is skipped when it comes up (lazy
    /// deletion).
    #[inline(always)]
    pub fn push(&mut self, node: u32, parent: u32, cost: f64, heuristic: f64) {
        self.records[node as usize] = (cost, parent, self.stamp);
        self.open.push(Entry::new(cost + heuristic, heuristic as f32, node));
    }

    /// Closes and returns the open node with the lowest `f`.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        let is_open = |entry: Entry| self.records[entry.node() as usize].2 == self.stamp;
        let node = self.open.pop(is_open)?.node();
        self.records[node as usize].2 += 1;
        self.closed.push(node);
        Some(node)
    }

    /// Whether the open list is empty, as it is once [`pop`](Self::pop) has returned `None`.
    pub fn is_exhausted(&self) -> bool {
        self.open.is_empty()
    }

    /// The `g` cost of a reached node.
    #[inline]
    pub fn cost(&self, node: u32) -> f64 {
        self.records[node as usize].0
    }

    #[inline]
    pub fn parent(&self, node: u32) -> u32 {
        self.records[node as usize].1
    }

    /// `node`, its parent, and so on back to the start.
    pub fn ancestors(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(node), |&node| Some(self.parent(node)).filter(|&p| p != node))
    }

    /// Every reached node in ascending order, and whether it is closed.
    pub fn reached(&self) -> impl Iterator<Item = (u32, bool)> + '_ {
        let stamps = (0..).zip(&self.records).map(|(node, &(_, _, stamp))| (node, stamp));
        let reached = stamps.filter(|&(_, stamp)| stamp >= self.stamp);
        reached.map(|(node, stamp)| (node, stamp > self.stamp))
    }

    /// Copies the open and closed nodes.
    pub fn snapshot(&self) -> Snapshot {
        let is_open = |entry: &Entry| self.records[entry.node() as usize].2 == self.stamp;
        let open: Vec<Entry> = self.open.entries().filter(is_open).collect();
        let nodes = self.closed.iter().copied().chain(open.iter().map(|entry| entry.node()));
        Snapshot { reached: nodes.map(|node| self.copy_node(node)).collect(), open }
    }

    /// Copies only the path to `node`, which is all that a finished search needs.
    pub fn snapshot_of_path(&self, node: u32) -> Snapshot {
        if !self.has_reached(node) {
            return Snapshot::default();
        }
        let reached = self.ancestors(node).map(|node| self.copy_node(node)).collect();
        Snapshot { reached, open: Vec::new() }
    }

    /// Replaces all nodes with those of a snapshot.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.clear();
        self.reserve(snapshot.reached.iter().map(|r| r.node as usize + 1).max().unwrap_or(0));
        // Close every node first, and then reopen those that have an entry.
        for &Reached { node, parent, cost } in &snapshot.reached {
            self.records[node as usize] = (cost, parent, self.stamp + 1);
            self.closed.push(node);
        }
        for &entry in &snapshot.open {
            self.records[entry.node() as usize].2 = self.stamp;
            self.open.push(entry);
        }
        self.closed.retain(|&node| self.records[node as usize].2 > self.stamp);
    }

    fn copy_node(&self, node: u32) -> Reached {
        Reached { node, parent: self.parent(node), cost: self.cost(node) }
    }
}

/// The expanded node that is nearest to a goal, which is where a partial path ends.
///
/// It orders by distance and then by node. The distance is held as bits: they sort as non-negative
/// floats do, and no save format rounds them. Saves store the two fields as a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Closest(u64, u32);

impl Closest {
    #[inline]
    pub fn new(distance: f64, node: u32) -> Self {
        Self(distance.to_bits(), node)
    }

    pub fn at_goal(node: u32) -> Self {
        Self::new(0.0, node)
    }

    /// The start before it is expanded. Any measured node is closer.
    pub fn unmeasured(node: u32) -> Self {
        Self(u64::MAX, node)
    }

    #[inline]
    pub fn distance_bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub fn node(self) -> u32 {
        self.1
    }
}

#[derive(Clone, Copy, Debug)]
struct Reached {
    node: u32,
    parent: u32,
    cost: f64,
}

/// A sparse copy of a frontier, for clones and saves. Its size depends on the work done, not on the
/// size of the map.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "saved::Saved"))]
pub(crate) struct Snapshot {
    /// In any order, and possibly with duplicates.
    reached: Vec<Reached>,
    /// At least one entry for each open node.
    open: Vec<Entry>,
}

impl Snapshot {
    /// Every node in ascending order, and whether it is closed.
    pub fn reached(&self) -> Vec<(u32, bool)> {
        let open = self.open.iter().map(|entry| (entry.node(), false));
        let mut nodes: Vec<_> = self.reached.iter().map(|r| (r.node, true)).chain(open).collect();
        // `false` sorts first, so an open node keeps its `false`.
        nodes.sort_unstable();
        nodes.dedup_by_key(|&mut (node, _)| node);
        nodes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_records_stay_unvisited_when_the_stamp_wraps() {
        let mut frontier = Frontier { stamp: u32::MAX - 9, ..Frontier::default() };
        frontier.reserve(8);
        for node in 0..8 {
            frontier.clear();
            assert_eq!(frontier.reached().count(), 0);
            frontier.push(node, node, 0.0, 0.0);
            assert_eq!(frontier.pop(), Some(node));
            assert_eq!(frontier.pop(), None);
        }
    }
}
