//! The successors of a node in a hierarchical search, and the cells that such a search can reach.

use super::Hierarchy;
use super::cluster::{Cluster, Way};
use crate::frontier::Frontier;
use crate::grid::goals::Goals;
use crate::grid::regions::Nearest;
use crate::grid::{Area, Cell, Footprint, Grid};

/// On open ground, many routes through the portals cost nearly the same. This weight spares the
/// search from trying them all. It can add 5% to a path's cost, and adds about 0.3% on average.
const HEURISTIC_WEIGHT: f64 = 1.05;

/// One node's search for its successors.
struct Expansion<'a> {
    hierarchy: &'a Hierarchy,
    unit: Footprint<'a>,
    goals: &'a Goals<'a>,
    frontier: &'a mut Frontier,
    node: u32,
    cell: Cell,
    so_far: f64,
}

impl Hierarchy {
    /// Opens the portals, goals and link exits that follow a node. With `again`, the node is being
    /// expanded a second time after an edit, and nothing is assumed about its parent.
    #[inline]
    pub(in crate::grid) fn expand(
        &self,
        grid: &Grid,
        goals: &Goals<'_>,
        frontier: &mut Frontier,
        (node, cell): (u32, Cell),
        again: bool,
    ) {
        let is_root = frontier.parent(node) == node;
        let parent = self.layout.cell(frontier.parent(node));
        let at_link = grid.links.touch(cell);
        let own = self.layout.span(Area { min: cell, max: cell });
        // If just one cluster holds the parent too, the parent has offered that cluster's portals
        // and goals as cheaply as this node could.
        let theirs = self.layout.span(Area { min: parent, max: parent });
        let shared = Area { min: own.min.sup(&theirs.min), max: own.max.inf(&theirs.max) };
        let skips = !(again || is_root || at_link) && shared.min == shared.max;
        let so_far = frontier.cost(node);
        let unit = self.unit(grid);
        let mut expansion =
            Expansion { hierarchy: self, unit, goals, frontier, node, cell, so_far };
        for y in own.min.y..own.max.y + 1 {
            for x in own.min.x..own.max.x + 1 {
                if skips && shared.min == Cell::new(x, y) {
                    continue;
                }
                let cluster = &self.shared.clusters[self.layout.cluster(Cell::new(x, y))];
                match cluster.portal(node) {
                    Some(portal) => expansion.leave_portal(cluster, portal),
                    None if is_root => expansion.leave_start(cluster),
                    None => {}
                }
            }
        }
        if at_link {
            for hop in grid.links.leaving(cell).iter().filter(|hop| unit.fits(hop.to)) {
                expansion.open(self.layout.node(hop.to), hop.to, hop.cost_after(so_far, 0.0));
            }
        }
    }

    /// Offers the cells that can be reached from `start`, once a search from it has run out of nodes.
    pub(in crate::grid) fn offer_reachable(
        &self,
        grid: &Grid,
        frontier: &Frontier,
        start: Cell,
        goal: Cell,
        nearest: &mut Nearest<'_>,
    ) {
        for cluster in &self.shared.clusters {
            if !nearest.may_be_in(cluster.area, goal) {
                continue;
            }
            let mut offer = |way: Way<'_>| {
                for cell in cluster.area.cells().filter(|&cell| way.leads_from(cell)) {
                    nearest.offer(cell, goal);
                }
            };
            for (number, portal) in cluster.portals.iter().enumerate() {
                // Portals that are connected reach the same cells, so the first stands for all.
                let is_first = cluster.costs_from(number)[..number].iter().all(|c| c.is_infinite());
                if is_first && frontier.has_reached(portal.node) {
                    offer(cluster.way_to(number));
                }
            }
            if cluster.area.contains(start) {
                cluster.flood_to(self.unit(grid), start, offer);
            }
        }
    }
}

impl Expansion<'_> {
    #[inline]
    fn leave_portal(&mut self, cluster: &Cluster, portal: usize) {
        for (next, &cost) in cluster.portals.iter().zip(cluster.costs_from(portal)) {
            if cost < f32::INFINITY {
                self.open(next.node, next.cell, self.so_far + f64::from(cost));
            }
        }
        if self.goals.within(cluster.area).next().is_some() {
            self.reach_goals(cluster, cluster.way_to(portal));
        }
    }

    fn leave_start(&mut self, cluster: &Cluster) {
        for (number, next) in cluster.portals.iter().enumerate() {
            if let Some(cost) = cluster.way_to(number).follow(self.unit, self.cell, |_| {}) {
                self.open(next.node, next.cell, cost);
            }
        }
        if self.goals.within(cluster.area).next().is_some() {
            cluster.flood_to(self.unit, self.cell, |way| self.reach_goals(cluster, way));
        }
    }

    /// Opens the goals in a cluster, given the way from each cell to this node.
    fn reach_goals(&mut self, cluster: &Cluster, way: Way<'_>) {
        let unit = self.unit;
        for goal in self.goals.within(cluster.area).filter(|&goal| unit.fits(goal)) {
            if let Some(cost) = way.follow(unit, goal, |_| {}) {
                self.open(self.hierarchy.layout.node(goal), goal, self.so_far + cost);
            }
        }
    }

    #[inline(always)]
    fn open(&mut self, next: u32, cell: Cell, cost: f64) {
        if self.frontier.improves(next, cost) {
            self.frontier.push(next, self.node, cost, HEURISTIC_WEIGHT * self.goals.estimate(cell));
        }
    }
}
