//! Keeping a time-sliced search correct while the grid is edited between its slices.
//!
//! Work is discarded only for an edit that matters. When a search reaches its goal, the path is
//! validated against the current grid. When its open list runs empty, it expands the nodes near the
//! edits again, and continues from any that have gained a neighbour.

use super::plan::{Attempt, Plan, Progress, Reason, State};
use super::run::Slice;
use super::{Query, Search};
use crate::grid::goals::{FEW_GOALS, Goals};
use crate::grid::hierarchy::CLUSTER_SIZE;
use crate::grid::{Cell, Grid, astar};

/// The edited blocks that one call examines at no charge, so that a steady trickle of edits cannot
/// use up a tiny budget.
const FREE_BLOCKS: u32 = 4;
/// The budget that each further block takes.
const BLOCK_BUDGET: u32 = 64;

impl Search {
    /// The plan to continue with, if there is a usable one, and whether its outcome only repeats
    /// the last.
    pub(super) fn resume<E>(&mut self, slice: &Slice<'_, E>) -> Option<(Plan, bool)> {
        let grid = slice.grid;
        let mut plan = self.plan.take()?;
        if !plan.is_for(grid, slice.extra_costs, slice.hierarchy.is_some())
            || !self.can_resume(&plan, grid)
        {
            return None;
        }
        if let Some(snapshot) = self.pending_snapshot.take() {
            self.prepare_frontier(&plan, grid);
            self.frontier.restore(&snapshot);
        }
        let is_searching = plan.state == State::Searching;
        let changed = plan.fingerprint != grid.fingerprint();
        // A search from a version 1 save may have met edits that no watcher saw.
        if is_searching && (changed || (plan.edited && self.watcher.is_empty())) {
            self.watcher.hold_changes(grid);
        }
        plan.edited |= changed;
        plan.fingerprint = grid.fingerprint();
        Some((plan, !changed && !is_searching))
    }

    /// Keeps the plan for the next call.
    pub(super) fn suspend(&mut self, mut plan: Plan, grid: &Grid) {
        if plan.state != State::Searching {
            plan.progress = Progress::default();
            self.watcher.clear();
        } else if self.watcher.is_empty() {
            self.watcher.skip_changes(grid);
        }
        self.plan = Some(plan);
    }

    /// Whether the work done under a plan is still useful on the current grid.
    fn can_resume(&self, plan: &Plan, grid: &Grid) -> bool {
        let unchanged = plan.fingerprint == grid.fingerprint();
        match plan.state {
            // If the regions have come to rule out every target, a new plan answers at once.
            State::Searching if plan.edited || !unchanged => {
                self.query.settings.or_nearest
                    || self.targets.iter().any(|&target| self.query.may_reach(grid, target))
            }
            State::Arrived => unchanged || self.query.goals.contains(&plan.end()),
            _ => unchanged,
        }
    }

    /// Whether the cell at which the search has arrived would still be a target on the current
    /// grid.
    pub(super) fn is_end_still_a_target(&mut self, plan: &Plan, grid: &Grid) -> bool {
        let end = plan.end();
        self.query.goals.contains(&end)
            || plan.progress.retargeted
            || (self.choose_targets(grid).is_ok() && self.targets.contains(&end))
    }

    /// Whether a quick flood fill proves that no edit has opened a path to a goal.
    pub(super) fn are_all_goals_enclosed(&self, grid: &Grid) -> bool {
        let Query { start, goals, settings } = &self.query;
        let unit = grid.footprint(settings.size);
        goals.len() <= FEW_GOALS
            && goals.iter().all(|&goal| !unit.fits(goal) || unit.is_enclosed(goal, *start))
    }

    /// Whether an exhausted search should restart for a goal that was ruled out at first and has
    /// been opened since.
    pub(super) fn has_ignored_a_goal(&self, plan: &Plan, grid: &Grid) -> bool {
        let mut goals = self.query.goals.iter().filter(|&&goal| self.query.may_reach(grid, goal));
        match plan.reason {
            Reason::Hierarchy => {
                let targets = Goals::new(&self.targets, grid.moves, 0.0);
                !plan.progress.retargeted && goals.any(|&goal| !targets.contains(goal))
            }
            _ => goals.any(|&goal| self.frontier.has_reached(plan.node(goal))),
        }
    }

    /// Expands the nodes near the edits again, and returns whether that opened any nodes.
    pub(super) fn reopen_edited_areas(
        &mut self,
        plan: &mut Plan,
        slice: &mut Slice<'_, impl FnMut(Cell) -> f32>,
    ) -> Result<bool, Attempt> {
        let hierarchy = slice.hierarchy_of(plan);
        if hierarchy.is_some() && !slice.has_current_hierarchy() {
            return Err(Attempt::NoPruning);
        }
        let Self { query, targets, frontier, link_heuristic, watcher, .. } = self;
        let Slice { grid, budget, extra, .. } = slice;
        let unit = grid.footprint(query.settings.size);
        let goals = Goals::on(grid, targets, link_heuristic);
        // How far from an edited cell a node's successors can change.
        let margin = unit.size + 1 + if hierarchy.is_some() { CLUSTER_SIZE } else { 0 };
        for (count, area) in (1..).zip(watcher.changes(grid)) {
            let near = area.grown(margin).clipped_to(grid).cells();
            // A link whose exit has been opened is entered somewhere else.
            let edges = grid.links.edges().iter();
            let entrances = edges.filter(|edge| area.grown(unit.size).contains(edge.to));
            for cell in near.chain(entrances.map(|edge| edge.from)) {
                let node = plan.node(cell);
                if !frontier.has_reached(node) {
                    continue;
                }
                // Pruning relied on paths that the edit may have blocked, which can affect nodes at
                // any distance.
                if plan.progress.pruned {
                    return Err(Attempt::NoPruning);
                }
                if !unit.fits(cell) {
                    continue;
                }
                if let Some(hierarchy) = hierarchy {
                    hierarchy.expand(grid, &goals, frontier, node, cell, true);
                    continue;
                }
                let result = astar::expand(unit, &goals, extra, frontier, node, cell)
                    .and_then(|()| astar::expand_links(unit, &goals, extra, frontier, node, cell));
                if let Err(cell) = result {
                    plan.state = State::BadCost(cell);
                    return Ok(true);
                }
            }
            if count > FREE_BLOCKS {
                **budget = budget.saturating_sub(BLOCK_BUDGET);
                if **budget == 0 {
                    break;
                }
            }
        }
        Ok(!frontier.is_exhausted())
    }
}
