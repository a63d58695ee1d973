//! The open and visited nodes of a best-first search over numbered nodes.

mod queue;
#[cfg(feature = "serde")]
mod saved;

use self::queue::{Queue, Ticket};

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    cost: f64,
    parent: u32,
    /// The frontier's `stamp` while open, one more once closed, and less if of an earlier search.
    stamp: u32,
}

/// Scratch space that is cleared in constant time and keeps its memory.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "saved::Saved"))]
pub(crate) struct Frontier {
    visits: Vec<Visit>,
    stamp: u32,
    queue: Queue,
}

impl Default for Frontier {
    fn default() -> Self {
        Self { visits: Vec::new(), stamp: 2, queue: Queue::default() }
    }
}

impl Frontier {
    /// Forgets every node.
    pub fn clear(&mut self) {
        if self.stamp >= u32::MAX - 3 {
            self.visits.fill(Visit::default());
            self.stamp = 0;
        }
        self.stamp += 2;
        self.queue.clear();
    }

    /// Makes room for the nodes below `count`.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        if self.visits.len() < count {
            self.visits.resize(count, Visit::default());
        }
    }

    /// Makes room for this many open nodes.
    pub fn reserve_open(&mut self, count: usize) {
        self.queue.reserve(count);
    }

    /// Whether `cost` is the cheapest way yet to a node that is not closed.
    #[inline]
    pub fn improves(&self, node: u32, cost: f64) -> bool {
        let visit = &self.visits[node as usize];
        (visit.stamp < self.stamp) | ((visit.stamp == self.stamp) & (cost < visit.cost))
    }

    /// Whether `cost` is the cheapest way yet to a node, closed or not, by more than rounding.
    #[inline]
    pub fn undercuts(&self, node: u32, cost: f64) -> bool {
        !self.has_reached(node) || cost < self.cost(node) * (1.0 - 1e-12)
    }

    #[inline]
    pub fn has_reached(&self, node: u32) -> bool {
        self.visits.get(node as usize).is_some_and(|visit| visit.stamp >= self.stamp)
    }

    /// Opens `node`, reached at `cost` and thought to be `left` from the goal. A root is its own
    /// parent.
    #[inline]
    pub fn push(&mut self, node: u32, parent: u32, cost: f64, left: f64) {
        self.visits[node as usize] = Visit { cost, parent, stamp: self.stamp };
        self.queue.push(Ticket::new(cost + left, left as f32, node));
    }

    /// Closes and returns the most promising open node.
    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let is_open = |ticket: Ticket| self.visits[ticket.node() as usize].stamp == self.stamp;
        let node = self.queue.pop(is_open)?.node();
        self.visits[node as usize].stamp += 1;
        Some(node)
    }

    #[inline]
    pub fn cost(&self, node: u32) -> f64 {
        self.visits[node as usize].cost
    }

    #[inline]
    pub fn parent(&self, node: u32) -> u32 {
        self.visits[node as usize].parent
    }

    /// `node`, its parent, and so on back to the root.
    pub fn ancestry(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(node), |&node| Some(self.parent(node)).filter(|&p| p != node))
    }

    /// Every node that was reached, in order of number, and whether it is closed.
    pub fn reached(&self) -> impl Iterator<Item = (u32, bool)> + '_ {
        let reached = (0..).zip(&self.visits).filter(|(_, visit)| visit.stamp >= self.stamp);
        reached.map(|(node, visit)| (node, visit.stamp > self.stamp))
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
