//! Path refinement: turning an abstract path between portals into a path between cells.

use super::cluster::{Cluster, StepField};
use super::{Hierarchy, Straightener};
use crate::frontier::Frontier;
use crate::grid::path::PathBuffer;
use crate::grid::{Cell, Footprint, Grid};

impl Hierarchy {
    /// Fills the empty `path` with the path by which a search reached `end`, and returns its cost.
    /// Returns `None` if an edit has removed a part of it.
    pub(in crate::grid) fn refine(
        &self,
        grid: &Grid,
        frontier: &Frontier,
        end: u32,
        is_final: bool,
        straightener: &mut Straightener,
        path: &mut PathBuffer,
    ) -> Option<f64> {
        // The path is built backwards, which costs the same.
        let unit = self.unit(grid);
        let mut later = end;
        let mut cost = 0.0;
        straightener.is_disabled = !is_final;
        straightener.cells.clear();
        straightener.cells.push(self.layout.cell(end));
        if !unit.fits(straightener.cells[0]) {
            return None;
        }
        for node in frontier.ancestors(end).skip(1) {
            let [from, to] = [node, later].map(|node| self.layout.cell(node));
            if !unit.fits(from) {
                return None;
            }
            let costs = [frontier.cost(node), frontier.cost(later)];
            if let Some(edge) = grid.links.taken(from, to, costs, || 0.0) {
                cost += straightener.flush(unit, path) + edge.cost;
                path.cross(edge.link, from);
                straightener.cells.push(from);
            } else {
                self.join(unit, to, from, &mut straightener.cells)?;
            }
            later = node;
        }
        cost += straightener.flush(unit, path);
        path.reverse();
        Some(cost)
    }

    /// Appends the cells after `from` on the shortest path to `to` within one cluster. Two cells on
    /// a border share two clusters, and the cheaper path is kept.
    fn join(&self, unit: Footprint<'_>, from: Cell, to: Cell, cells: &mut Vec<Cell>) -> Option<()> {
        let first = cells.len();
        let mut best = None;
        for cluster in self.clusters_at(from).filter(|cluster| cluster.area.contains(to)) {
            let before = cells.len();
            match self.join_within(cluster, unit, from, to, cells) {
                Some(cost) if best.is_none_or(|best| cost < best) => {
                    best = Some(cost);
                    cells.drain(first..before);
                }
                _ => cells.truncate(before),
            }
        }
        best.map(|_| ())
    }

    fn join_within(
        &self,
        cluster: &Cluster,
        unit: Footprint<'_>,
        from: Cell,
        to: Cell,
        cells: &mut Vec<Cell>,
    ) -> Option<f64> {
        let first = cells.len();
        let mut forward = |field: StepField<'_>| field.follow(unit, from, |cell| cells.push(cell));
        match [from, to].map(|cell| cluster.portal(self.layout.node(cell))) {
            [_, Some(portal)] => forward(cluster.field_to(portal)),
            [None, None] => cluster.with_field_to(unit, to, forward),
            [Some(portal), None] => {
                // Only `from` has a field, so follow it from `to` and reverse the cells.
                cells.push(to);
                let cost = cluster.field_to(portal).follow(unit, to, |cell| cells.push(cell))?;
                cells.pop();
                cells[first..].reverse();
                Some(cost)
            }
        }
    }
}
