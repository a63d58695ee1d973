//! Searching the abstract graph: a node's successors are the other portals of its clusters.

use super::Hierarchy;
use super::cluster::{Cluster, StepField};
use crate::frontier::Frontier;
use crate::grid::goals::Goals;
use crate::grid::regions::NearestCells;
use crate::grid::{Area, Cell, Footprint, Grid};

/// The weight of weighted A*. In open terrain many paths through the portals cost nearly the same,
/// and the weight saves trying them all. It can add 5% to a path's cost, and adds about 0.3% on
/// average.
const HEURISTIC_WEIGHT: f64 = 1.05;

/// The expansion of one node.
struct Expansion<'a> {
    hierarchy: &'a Hierarchy,
    unit: Footprint<'a>,
    goals: &'a Goals<'a>,
    frontier: &'a mut Frontier,
    node: u32,
    cell: Cell,
    cost_so_far: f64,
}

impl Hierarchy {
    /// Opens the portals, goals and link exits that follow a node. `again` means that the node is
    /// being expanded a second time after an edit, so nothing is assumed about its parent.
    #[inline]
    pub(in crate::grid) fn expand(
        &self,
        grid: &Grid,
        goals: &Goals<'_>,
        frontier: &mut Frontier,
        node: u32,
        cell: Cell,
        again: bool,
    ) {
        let is_root = frontier.parent(node) == node;
        let parent = self.layout.cell(frontier.parent(node));
        let at_link = grid.links.has_end_at(cell);
        let own = self.layout.span(Area { min: cell, max: cell });
        // If exactly one cluster contains both this node and its parent, the parent has already
        // opened that cluster's portals and goals at no higher cost.
        let theirs = self.layout.span(Area { min: parent, max: parent });
        let shared = Area { min: own.min.sup(&theirs.min), max: own.max.inf(&theirs.max) };
        let skips = !(again || is_root || at_link) && shared.min == shared.max;
        let cost_so_far = frontier.cost(node);
        let unit = self.unit(grid);
        let mut expansion =
            Expansion { hierarchy: self, unit, goals, frontier, node, cell, cost_so_far };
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
            for edge in grid.links.leaving(cell).iter().filter(|edge| unit.fits(edge.to)) {
                let cost = edge.cost_after(cost_so_far, 0.0);
                expansion.open(self.layout.node(edge.to), edge.to, cost);
            }
        }
    }

    /// Offers the cells that are reachable from `start`, once a search from there has emptied its
    /// open list.
    pub(in crate::grid) fn offer_reachable(
        &self,
        grid: &Grid,
        frontier: &Frontier,
        start: Cell,
        goal: Cell,
        nearest: &mut NearestCells<'_>,
    ) {
        for cluster in &self.shared.clusters {
            if !nearest.may_be_in(cluster.area, goal) {
                continue;
            }
            let mut offer = |field: StepField<'_>| {
                for cell in cluster.area.cells().filter(|&cell| field.leads_from(cell)) {
                    nearest.offer(cell, goal);
                }
            };
            for (number, portal) in cluster.portals.iter().enumerate() {
                // Portals that are connected reach the same cells, so the first stands for all.
                let is_first = cluster.costs_from(number)[..number].iter().all(|c| c.is_infinite());
                if is_first && frontier.has_reached(portal.node) {
                    offer(cluster.field_to(number));
                }
            }
            if cluster.area.contains(start) {
                cluster.with_field_to(self.unit(grid), start, offer);
            }
        }
    }
}

impl Expansion<'_> {
    #[inline]
    fn leave_portal(&mut self, cluster: &Cluster, portal: usize) {
        for (next, &cost) in cluster.portals.iter().zip(cluster.costs_from(portal)) {
            if cost < f32::INFINITY {
                self.open(next.node, next.cell, self.cost_so_far + f64::from(cost));
            }
        }
        if self.goals.within(cluster.area).next().is_some() {
            self.reach_goals(cluster, cluster.field_to(portal));
        }
    }

    fn leave_start(&mut self, cluster: &Cluster) {
        for (number, next) in cluster.portals.iter().enumerate() {
            if let Some(cost) = cluster.field_to(number).follow(self.unit, self.cell, |_| {}) {
                self.open(next.node, next.cell, cost);
            }
        }
        if self.goals.within(cluster.area).next().is_some() {
            cluster.with_field_to(self.unit, self.cell, |field| self.reach_goals(cluster, field));
        }
    }

    /// Opens the goals in a cluster, given the field that leads to this node.
    fn reach_goals(&mut self, cluster: &Cluster, field: StepField<'_>) {
        let unit = self.unit;
        for goal in self.goals.within(cluster.area).filter(|&goal| unit.fits(goal)) {
            if let Some(cost) = field.follow(unit, goal, |_| {}) {
                self.open(self.hierarchy.layout.node(goal), goal, self.cost_so_far + cost);
            }
        }
    }

    #[inline(always)]
    fn open(&mut self, next: u32, cell: Cell, cost: f64) {
        if self.frontier.improves(next, cost) {
            let heuristic = HEURISTIC_WEIGHT * self.goals.heuristic(cell);
            self.frontier.push(next, self.node, cost, heuristic);
        }
    }
}
