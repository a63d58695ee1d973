//! A frontier as a list of its nodes. Costs are kept as bits, which no text format rounds.

use serde::{Deserialize, Serialize, Serializer};

use super::{Frontier, Ticket, Visit};
use crate::Error;
use crate::grid::MAX_CELLS;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// Node, parent and cost.
    visited: Vec<(u32, u32, u64)>,
    /// Node, total estimate and distance left, for the visited nodes that are still open.
    open: Vec<(u32, u64, u32)>,
}

impl Serialize for Frontier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let visited = self.reached().map(|(n, _)| (n, self.parent(n), self.cost(n).to_bits()));
        let mut open: Vec<_> = self
            .queue
            .tickets()
            .filter(|&t| self.visits[t.node() as usize].stamp == self.stamp)
            .map(|t| (t.node(), t.total().to_bits(), t.left().to_bits()))
            .collect();
        // A node that was improved has several tickets, of which only the best counts.
        open.sort_unstable();
        open.dedup_by_key(|ticket| ticket.0);
        Saved { visited: visited.collect(), open }.serialize(serializer)
    }
}

impl TryFrom<Saved> for Frontier {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self, Error> {
        let bad = |node: u32, what: &str| Err(Error::Save(format!("search node {node} {what}")));
        let is_cost = |cost: f64| cost.is_finite() && cost.is_sign_positive();
        let mut frontier = Self::default();
        for &(node, parent, cost) in &saved.visited {
            let cost = f64::from_bits(cost);
            if node as usize >= MAX_CELLS || !is_cost(cost) {
                return bad(node, "has an impossible number or cost");
            }
            frontier.reserve(node as usize + 1);
            frontier.visits[node as usize] = Visit { cost, parent, stamp: frontier.stamp + 1 };
        }
        for &(node, total, left) in &saved.open {
            let total = f64::from_bits(total);
            if !frontier.has_reached(node) || !is_cost(total) {
                return bad(node, "is open, but was never reached");
            }
            frontier.visits[node as usize].stamp = frontier.stamp;
            frontier.queue.push(Ticket::new(total, f32::from_bits(left), node));
        }
        // Each node must lead back to a root through nodes that cost no more. `walks` holds the first walk
        // that passed each node: meeting an earlier walk is success, and meeting its own a cycle.
        let mut walks = vec![0; frontier.visits.len()];
        for (walk, &(mut node, ..)) in (1..).zip(&saved.visited) {
            while walks[node as usize] == 0 {
                walks[node as usize] = walk;
                let parent = frontier.parent(node);
                let fits =
                    frontier.has_reached(parent) && frontier.cost(parent) <= frontier.cost(node);
                if parent != node && (!fits || walks[parent as usize] == walk) {
                    return bad(node, "does not lead back to the start");
                }
                node = parent;
            }
        }
        Ok(frontier)
    }
}
