//! A copy of a frontier that holds only the nodes that were reached.

use super::{Frontier, Ticket};

#[derive(Clone, Copy, Debug)]
pub(super) struct Reached {
    pub node: u32,
    pub parent: u32,
    pub cost: f64,
}

/// What a clone or a save keeps of a search. Its size depends on the work done, not on the map.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "super::saved::Saved"))]
pub(crate) struct Snapshot {
    /// In any order, and possibly with repeats.
    pub(super) reached: Vec<Reached>,
    /// At least one ticket for each node that is open.
    pub(super) open: Vec<Ticket>,
}

impl Snapshot {
    /// Every node, in order of number, and whether it is closed.
    pub fn reached(&self) -> Vec<(u32, bool)> {
        let open = self.open.iter().map(|ticket| (ticket.node(), false));
        let mut nodes: Vec<_> = self.reached.iter().map(|r| (r.node, true)).chain(open).collect();
        nodes.sort_unstable();
        nodes.dedup_by_key(|&mut (node, _)| node);
        nodes
    }
}

impl Frontier {
    /// Copies the open and closed nodes.
    pub fn snapshot(&self) -> Snapshot {
        let is_open = |ticket: &Ticket| self.visits[ticket.node() as usize].2 == self.stamp;
        let open: Vec<Ticket> = self.queue.tickets().filter(is_open).collect();
        let nodes = self.closed.iter().copied().chain(open.iter().map(|ticket| ticket.node()));
        Snapshot { reached: nodes.map(|node| self.record(node)).collect(), open }
    }

    /// Copies only the route to `node`, which is all that a finished search needs.
    pub fn snapshot_of_route(&self, node: u32) -> Snapshot {
        if !self.has_reached(node) {
            return Snapshot::default();
        }
        let reached = self.ancestry(node).map(|node| self.record(node)).collect();
        Snapshot { reached, open: Vec::new() }
    }

    /// Replaces the nodes with those of a snapshot.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.clear();
        self.reserve(snapshot.reached.iter().map(|r| r.node as usize + 1).max().unwrap_or(0));
        for &Reached { node, parent, cost } in &snapshot.reached {
            self.visits[node as usize] = (cost, parent, self.stamp + 1);
            self.closed.push(node);
        }
        for &ticket in &snapshot.open {
            self.visits[ticket.node() as usize].2 = self.stamp;
            self.queue.push(ticket);
        }
        self.closed.retain(|&node| self.visits[node as usize].2 > self.stamp);
    }

    fn record(&self, node: u32) -> Reached {
        Reached { node, parent: self.parent(node), cost: self.cost(node) }
    }
}
