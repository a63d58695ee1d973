//! The open and visited nodes of a best-first search over numbered nodes.

mod queue;
#[cfg(feature = "serde")]
mod saved;
mod snapshot;

use self::queue::{Queue, Ticket};
pub(crate) use self::snapshot::Snapshot;

/// A node's cost, its parent and its stamp. The stamp is the frontier's while the node is open, one
/// more once it is closed, and less if it belongs to an earlier search.
///
/// This is a tuple because `vec!` then takes zeroed pages from the allocator and writes nothing, so
/// the first search on a large map pays only for the pages that it touches.
type Visit = (f64, u32, u32);

const UNVISITED: Visit = (0.0, 0, 0);

/// Scratch space that is cleared in constant time and keeps its memory.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "Snapshot"))]
pub(crate) struct Frontier {
    visits: Vec<Visit>,
    stamp: u32,
    queue: Queue,
    /// The nodes closed so far, so that a copy need not look at the others.
    closed: Vec<u32>,
}

impl Default for Frontier {
    fn default() -> Self {
        Self { visits: Vec::new(), stamp: 2, queue: Queue::default(), closed: Vec::new() }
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
    /// Forgets every node.
    pub fn clear(&mut self) {
        if self.stamp >= u32::MAX - 3 {
            self.visits.fill(UNVISITED);
            self.stamp = 0;
        }
        self.stamp += 2;
        self.queue.clear();
        self.closed.clear();
    }

    /// Tells an empty frontier by how much an edge usually raises a node's total, at most. This
    /// affects only speed.
    pub fn expect_rises_of(&mut self, rise: f64) {
        self.queue.set_span(rise);
    }

    /// Makes room for the nodes below `count`.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        if self.visits.len() < count {
            self.grow(count);
        }
    }

    /// [`reserve`](Self::reserve) that writes to all the new memory, so that no search has to wait
    /// for a page of it.
    pub fn commit(&mut self, count: usize) {
        // A stamp of 1 belongs to no search, and unlike zeros it has to be written.
        self.visits.resize(count.max(self.visits.len()), (0.0, 0, 1));
    }

    fn grow(&mut self, count: usize) {
        // A table that grows a little at a time must go through `resize`, which doubles it.
        if self.closed.is_empty() && self.queue.is_empty() && count > 2 * self.visits.len() + 1024 {
            self.visits = vec![UNVISITED; count];
        } else {
            self.visits.resize(count, UNVISITED);
        }
    }

    /// Makes room for a search that reaches this many nodes.
    pub fn reserve_open(&mut self, count: usize) {
        self.queue.reserve(count / 8);
        self.closed.reserve(count);
    }

    /// Whether `cost` is the cheapest way yet to a node that is not closed.
    #[inline]
    pub fn improves(&self, node: u32, cost: f64) -> bool {
        let (known, _, stamp) = self.visits[node as usize];
        (stamp < self.stamp) | ((stamp == self.stamp) & (cost < known))
    }

    /// Whether `cost` is the cheapest way yet to a node, closed or not, by more than rounding.
    #[inline]
    pub fn undercuts(&self, node: u32, cost: f64) -> bool {
        !self.has_reached(node) || cost < self.cost(node) * (1.0 - 1e-12)
    }

    #[inline]
    pub fn has_reached(&self, node: u32) -> bool {
        self.visits.get(node as usize).is_some_and(|&(_, _, stamp)| stamp >= self.stamp)
    }

    /// Opens `node`, reached at `cost` and thought to be `left` from the goal. A root is its own
    /// parent.
    #[inline(always)]
    pub fn push(&mut self, node: u32, parent: u32, cost: f64, left: f64) {
        self.visits[node as usize] = (cost, parent, self.stamp);
        self.queue.push(Ticket::new(cost + left, left as f32, node));
    }

    /// Closes and returns the most promising open node.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        let is_open = |ticket: Ticket| self.visits[ticket.node() as usize].2 == self.stamp;
        let node = self.queue.pop(is_open)?.node();
        self.visits[node as usize].2 += 1;
        self.closed.push(node);
        Some(node)
    }

    /// Whether the queue is empty, as it is once [`pop`](Self::pop) has found no open node.
    pub fn is_exhausted(&self) -> bool {
        self.queue.is_empty()
    }

    #[inline]
    pub fn cost(&self, node: u32) -> f64 {
        self.visits[node as usize].0
    }

    #[inline]
    pub fn parent(&self, node: u32) -> u32 {
        self.visits[node as usize].1
    }

    /// `node`, its parent, and so on back to the root.
    pub fn ancestry(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(node), |&node| Some(self.parent(node)).filter(|&p| p != node))
    }

    /// Every node that was reached, in order of number, and whether it is closed.
    pub fn reached(&self) -> impl Iterator<Item = (u32, bool)> + '_ {
        let reached = (0..).zip(&self.visits).filter(|(_, visit)| visit.2 >= self.stamp);
        reached.map(|(node, visit)| (node, visit.2 > self.stamp))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_searches_stay_forgotten_when_the_stamp_wraps() {
        let mut frontier = Frontier { stamp: u32::MAX - 9, ..Frontier::default() };
        frontier.reserve(8);
        for node in 0..8 {
            frontier.clear();
            assert_eq!(frontier.reached().count(), 0);
            frontier.push(node, node, 0.0, 0.0);
            assert_eq!((frontier.pop(), frontier.pop()), (Some(node), None));
        }
    }
}
