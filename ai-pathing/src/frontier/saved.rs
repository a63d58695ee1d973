//! The save format of a frontier: a list of its nodes. Costs are stored as bits, so that no text
//! format rounds them.

use serde::{Deserialize, Serialize, Serializer};

use super::{Entry, Frontier, Reached, Snapshot};
use crate::Error;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// Node, parent and `g` cost.
    visited: Vec<(u32, u32, u64)>,
    /// Node, `f` and `h`, for the visited nodes that are still open.
    open: Vec<(u32, u64, u32)>,
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let visited = self.reached.iter().map(|r| (r.node, r.parent, r.cost.to_bits()));
        let mut visited: Vec<_> = visited.collect();
        visited.sort_unstable();
        visited.dedup();
        let open =
            self.open.iter().map(|e| (e.node(), e.f_cost().to_bits(), e.heuristic().to_bits()));
        let mut open: Vec<_> = open.collect();
        // A node that was improved has several entries, of which only the best counts.
        open.sort_unstable();
        open.dedup_by_key(|entry| entry.0);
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
        for (node, f_cost, heuristic) in saved.open {
            let f_cost = f64::from_bits(f_cost);
            if position(&reached, node).is_none() || !is_cost(f_cost) {
                return Err(damaged(node, "is open, but was never reached"));
            }
            open.push(Entry::new(f_cost, f32::from_bits(heuristic), node));
        }
        check_ancestors(&reached)?;
        Ok(Self { reached, open })
    }
}

fn position(sorted: &[Reached], node: u32) -> Option<usize> {
    sorted.binary_search_by_key(&node, |reached| reached.node).ok()
}

/// Checks that each node's parents lead back to a start, with no cycle and no rise in cost.
fn check_ancestors(sorted: &[Reached]) -> Result<(), Error> {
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

/// A frontier that is loaded directly must number its nodes from 0 with no gaps, so that a short
/// save cannot allocate a large array. A search with sparse node numbers loads a [`Snapshot`]
/// instead.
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
