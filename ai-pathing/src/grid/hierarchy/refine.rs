//! Turning a route from portal to portal into a path from cell to cell.

use super::cluster::{Cluster, Way};
use super::{Hierarchy, Straightener};
use crate::frontier::Frontier;
use crate::grid::route::Trail;
use crate::grid::{Cell, Footprint, Grid};

impl Hierarchy {
    /// Fills the empty `trail` with the path by which a search reached `end`, and gives its cost.
    /// `None` if a repair has taken away a part of the route.
    pub(in crate::grid) fn refine(
        &self,
        grid: &Grid,
        frontier: &Frontier,
        end: u32,
        is_final: bool,
        walk: &mut Straightener,
        trail: &mut Trail,
    ) -> Option<f64> {
        // The path is put together backwards, which costs the same.
        let unit = self.unit(grid);
        let mut later = end;
        let mut cost = 0.0;
        walk.is_idle = !is_final;
        walk.cells.clear();
        walk.cells.push(self.layout.cell(end));
        if !unit.fits(walk.cells[0]) {
            return None;
        }
        for node in frontier.ancestry(end).skip(1) {
            let [from, to] = [node, later].map(|node| self.layout.cell(node));
            if !unit.fits(from) {
                return None;
            }
            let costs = [frontier.cost(node), frontier.cost(later)];
            if let Some(hop) = grid.links.taken(from, to, costs, || 0.0) {
                cost += walk.flush(unit, trail) + hop.cost;
                trail.cross(hop.link, from);
                walk.cells.push(from);
            } else {
                self.join(unit, to, from, &mut walk.cells)?;
            }
            later = node;
        }
        cost += walk.flush(unit, trail);
        trail.reverse();
        Some(cost)
    }

    /// Adds the cells after `from` on the cheapest way to `to` within one cluster.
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
        let mut forward = |way: Way<'_>| way.follow(unit, from, |cell| cells.push(cell));
        match [from, to].map(|cell| cluster.portal(self.layout.node(cell))) {
            [_, Some(portal)] => forward(cluster.way_to(portal)),
            [None, None] => cluster.flood_to(unit, to, forward),
            [Some(portal), None] => {
                cells.push(to);
                let cost = cluster.way_to(portal).follow(unit, to, |cell| cells.push(cell))?;
                cells.pop();
                cells[first..].reverse();
                Some(cost)
            }
        }
    }
}
