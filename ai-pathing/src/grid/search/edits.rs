//! Carrying a search on while the grid is edited between its slices.
//!
//! Work is thrown away only for an edit that matters. A search that arrives has its path checked
//! against the grid as it is. A search that runs out of nodes looks again at those near the edits,
//! and goes on from any that have gained a neighbour.

use super::plan::{Attempt, Plan, Progress, Reason, State};
use super::run::Slice;
use super::{Query, Search};
use crate::grid::goals::{FEW, Goals};
use crate::grid::hierarchy::CLUSTER;
use crate::grid::{Cell, Grid, astar};

/// The edited blocks that one call looks at for nothing, so that a steady trickle of edits cannot
/// use up even a tiny budget, and the budget that each further block takes.
const FREE_BLOCKS: u32 = 4;
const BLOCK_PRICE: u32 = 64;

impl Search {
    /// The plan to go on with, and whether its answer may differ from the last one given.
    pub(super) fn resume<E>(&mut self, slice: &Slice<'_, E>) -> Option<(Plan, bool)> {
        let grid = slice.grid;
        let suits = |plan: &Plan| plan.is_for(grid, slice.extra_costs, slice.hierarchy.is_some());
        let mut plan =
            self.plan.take().filter(|plan| suits(plan) && self.can_resume(plan, grid))?;
        if let Some(snapshot) = self.parked.take() {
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
        Some((plan, changed || is_searching))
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

    /// Whether work done under a plan is of any use on `grid` as it is now.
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

    /// Whether the target at which a search has arrived would be chosen on the grid as it is now.
    pub(super) fn is_still_wanted(&mut self, plan: &Plan, grid: &Grid) -> bool {
        let end = plan.end();
        self.query.goals.contains(&end)
            || plan.progress.flooded
            || (self.choose_targets(grid).is_ok() && self.targets.contains(&end))
    }

    /// Whether a quick look shows that no edit has opened a way to a goal.
    pub(super) fn has_only_penned_goals(&self, grid: &Grid) -> bool {
        let Query { start, goals, settings } = &self.query;
        let unit = grid.footprint(settings.size);
        goals.len() <= FEW
            && goals.iter().all(|&goal| !unit.fits(goal) || unit.is_penned(goal, *start))
    }

    /// Whether a search that has run out of nodes should start over, for a goal that was ruled out
    /// when it began and has been opened since.
    pub(super) fn has_passed_over_a_goal(&self, plan: &Plan, grid: &Grid) -> bool {
        let mut goals = self.query.goals.iter().filter(|&&goal| self.query.may_reach(grid, goal));
        match plan.reason {
            Reason::Hierarchy => {
                let targets = Goals::new(&self.targets, grid.moves, 0.0);
                !plan.progress.flooded && goals.any(|&goal| !targets.contains(goal))
            }
            _ => goals.any(|&goal| self.frontier.has_reached(plan.node(goal))),
        }
    }

    /// Expands again the nodes near the edits, and says whether that opened any.
    pub(super) fn reopen_edited_areas(
        &mut self,
        plan: &mut Plan,
        slice: &mut Slice<'_, impl FnMut(Cell) -> f32>,
    ) -> Result<bool, Attempt> {
        let hierarchy = slice.hierarchy.filter(|_| plan.reason == Reason::Hierarchy);
        if hierarchy.is_some() && !slice.has_current_hierarchy() {
            return Err(Attempt::Thorough);
        }
        let Self { query, targets, frontier, shortcuts, watcher, .. } = self;
        let Slice { grid, budget, extra, .. } = slice;
        let unit = grid.footprint(query.settings.size);
        let goals = Goals::on(grid, targets, shortcuts);
        let margin = unit.size + 1 + if hierarchy.is_some() { CLUSTER } else { 0 };
        for (count, area) in (1..).zip(watcher.changes(grid)) {
            let near = area.grown(margin).on(grid).cells();
            // A link whose exit has been opened is entered somewhere else.
            let hops = grid.links.hops().iter();
            let entrances = hops.filter(|hop| area.grown(unit.size).contains(hop.to));
            for cell in near.chain(entrances.map(|hop| hop.from)) {
                let at = (plan.node(cell), cell);
                if !frontier.has_reached(at.0) {
                    continue;
                }
                // Pruning trusted steps that the edit may have blocked, however far they led.
                if plan.progress.pruned {
                    return Err(Attempt::Thorough);
                }
                if !unit.fits(cell) {
                    continue;
                }
                if let Some(hierarchy) = hierarchy {
                    hierarchy.expand(grid, &goals, frontier, at, true);
                } else if let Err(cell) = astar::expand(unit, &goals, extra, frontier, at)
                    .and_then(|()| astar::cross_links(unit, &goals, extra, frontier, at))
                {
                    plan.state = State::BadCost(cell);
                    return Ok(true);
                }
            }
            if count > FREE_BLOCKS {
                **budget = budget.saturating_sub(BLOCK_PRICE);
                if **budget == 0 {
                    break;
                }
            }
        }
        Ok(!frontier.is_exhausted())
    }
}
