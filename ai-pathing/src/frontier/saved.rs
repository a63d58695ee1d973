//! A frontier as a list of its nodes. Costs are kept as bits, which no text format rounds.

use serde::{Deserialize, Serialize, Serializer};

use super::snapshot::Reached;
use super::{Frontier, Snapshot, Ticket};
use crate::Error;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// Node, parent and cost.
    visited: Vec<(u32, u32, u64)>,
    /// Node, total estimate and distance left, for the visited nodes that are still open.
    open: Vec<(u32, u64, u32)>,
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let visited = self.reached.iter().map(|r| (r.node, r.parent, r.cost.to_bits()));
        let mut visited: Vec<_> = visited.collect();
        visited.sort_unstable();
        visited.dedup();
        let open = self.open.iter().map(|t| (t.node(), t.total().to_bits(), t.left().to_bits()));
        let mut open: Vec<_> = open.collect();
        // A node that was improved has several tickets, of which only the best counts.
        open.sort_unstable();
        open.dedup_by_key(|ticket| ticket.0);
        Saved { visited, open }.serialize(serializer)
    }
}

impl Serialize for Frontier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.snapshot().serialize(serializer)
    }
}

fn damaged(node: u32, what: &str) -> Error {
    Error::Save(format!("search node {node} {what}"))
}

fn is_cost(cost: f64) -> bool {
    cost.is_finite() && cost.is_sign_positive()
}

impl TryFrom<Saved> for Snapshot {
    type Error = Error;

    fn try_from(mut saved: Saved) -> Result<Self, Error> {
        saved.visited.sort_unstable();
        let mut reached: Vec<Reached> = Vec::with_capacity(saved.visited.len());
        for (node, parent, cost) in saved.visited {
            let cost = f64::from_bits(cost);
            if !is_cost(cost) || reached.last().is_some_and(|last| last.node == node) {
                return Err(damaged(node, "is listed twice, or has an impossible cost"));
            }
            reached.push(Reached { node, parent, cost });
        }
        let mut open = Vec::with_capacity(saved.open.len());
        for (node, total, left) in saved.open {
            let total = f64::from_bits(total);
            if position(&reached, node).is_none() || !is_cost(total) {
                return Err(damaged(node, "is open, but was never reached"));
            }
            open.push(Ticket::new(total, f32::from_bits(left), node));
        }
        check_ancestry(&reached)?;
        Ok(Self { reached, open })
    }
}

fn position(sorted: &[Reached], node: u32) -> Option<usize> {
    sorted.binary_search_by_key(&node, |reached| reached.node).ok()
}

/// Each node must lead back to a root through nodes that cost no more.
fn check_ancestry(sorted: &[Reached]) -> Result<(), Error> {
    // The first walk that passed each node. Meeting an earlier walk is success, and meeting the
    // same walk is a cycle.
    let mut walks = vec![None; sorted.len()];
    for walk in 0..sorted.len() {
        let mut index = walk;
        while walks[index].is_none() {
            walks[index] = Some(walk);
            let Reached { node, parent, cost } = sorted[index];
            let is_sound = |&above: &usize| {
                parent == node || (sorted[above].cost <= cost && walks[above] != Some(walk))
            };
            index = position(sorted, parent)
                .filter(is_sound)
                .ok_or_else(|| damaged(node, "does not lead back to the start"))?;
        }
    }
    Ok(())
}

/// A frontier that is loaded by itself must number its nodes from 0 with no gaps, so that a short
/// save cannot ask for a large table. A search with sparse numbers loads a [`Snapshot`].
impl TryFrom<Snapshot> for Frontier {
    type Error = Error;

    fn try_from(snapshot: Snapshot) -> Result<Self, Error> {
        let count = snapshot.reached.len();
        if let Some(stray) = snapshot.reached.iter().find(|r| r.node as usize >= count) {
            return Err(damaged(stray.node, "has an impossible number"));
        }
        let mut frontier = Self::default();
        frontier.restore(&snapshot);
        Ok(frontier)
    }
}
