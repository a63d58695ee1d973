//! Sharing one tick's budget among the regions, the hierarchy, path validation, the request queue
//! and the flow fields.

use super::agent::{Agent, MAX_CORNERS};
use super::{Goal, Guidance, Navigator, Occasion};
use crate::grid::{Hierarchy, Search, Watcher};
use crate::queue::{Request, Solver};
use crate::{Cell, Grid, Outcome};

/// The budget that one node of a search takes.
const NODE_BUDGET: u32 = 8;
/// The steps of a path that are checked for one unit of budget.
const STEPS_CHECKED: u32 = 2;
/// The budget that rebuilding one cluster of the hierarchy takes.
const CLUSTER_BUDGET: u32 = 6000;
/// A grid with more cells than this gets a hierarchy.
const LARGE: usize = 160 * 160;

/// The round-robin validation of every agent's path that follows an edit.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct PathValidation {
    /// The grid's fingerprint when the round began.
    fingerprint: u64,
    /// The agent that was checked last, and the number that are still to be checked.
    next: u32,
    left: u32,
}

/// The hierarchy of a large grid, and the repair work that is due.
///
/// The work is counted separately from the hierarchy, which is not saved. A loaded navigator
/// therefore starts to use its hierarchy in the same tick as the original.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct HierarchyState {
    #[cfg_attr(feature = "serde", serde(skip))]
    hierarchy: Option<Hierarchy>,
    watcher: Watcher,
    /// The repair work that is due, in units of budget.
    owed: u32,
}

impl HierarchyState {
    pub fn new(grid: &Grid) -> Self {
        let mut hierarchy = Self { watcher: Watcher::new(grid), ..Self::default() };
        hierarchy.work(grid, &mut 0);
        hierarchy
    }

    fn work(&mut self, grid: &Grid, budget: &mut u32) {
        if grid.cell_count() <= LARGE {
            self.hierarchy = None;
            return;
        }
        let hierarchy = self.hierarchy.get_or_insert_with(|| Hierarchy::new(grid, 1));
        let blocks = self.watcher.changes(grid).count() as u32;
        if blocks > 0 {
            let whole = (hierarchy.clusters().count() as u32).saturating_mul(CLUSTER_BUDGET);
            self.owed = self.owed.saturating_add(blocks.saturating_mul(CLUSTER_BUDGET)).min(whole);
        }
        let paid = self.owed.min(*budget);
        let clusters =
            self.owed.div_ceil(CLUSTER_BUDGET) - (self.owed - paid).div_ceil(CLUSTER_BUDGET);
        self.owed -= paid;
        *budget -= paid;
        for _ in 0..clusters {
            hierarchy.update_within(grid, &mut 1);
        }
        if self.owed == 0 {
            hierarchy.update(grid);
        }
    }

    fn ready(&self) -> Option<&Hierarchy> {
        self.hierarchy.as_ref().filter(|_| self.owed == 0)
    }
}

/// Searches from each agent's current cell to its current goal, which may have changed while the
/// request waited.
struct Searcher<'a> {
    grid: &'a Grid,
    hierarchy: Option<&'a Hierarchy>,
    agents: &'a mut [Agent],
}

impl Solver<Grid> for Searcher<'_> {
    fn begin(&mut self, agent: u64, request: &mut Request<Grid>, search: &mut Search) {
        let (start, requested_goal, settings) = request;
        if let Some(state) = self.agents.get_mut(agent as usize)
            && let Some(Goal::Cell(goal) | Goal::Shared(goal)) = state.goal
        {
            *start = state.cell.unwrap_or(*start);
            *requested_goal = goal;
            state.asked = Some(goal);
        }
        search.begin(*start, *requested_goal, *settings);
    }

    fn resume<'s>(
        &mut self,
        _: &Request<Grid>,
        search: &'s mut Search,
        budget: &mut u32,
    ) -> Outcome<'s, Cell> {
        match self.hierarchy {
            Some(hierarchy) => search.run_with_hierarchy(self.grid, hierarchy, budget),
            None => search.run(self.grid, budget),
        }
    }
}

impl Navigator {
    /// Does one tick's share of the pathfinding. It detects edits to the grid itself, and refreshes
    /// the grid's regions. Call it once a tick, before [`guide`](Self::guide).
    ///
    /// One unit of budget is one cell of a flow field, an eighth of a search node, or two steps of
    /// a path that is validated. Each kind of work leaves a share for the others. Start with
    /// 20,000, which takes about a millisecond when it is all used. The last piece of work may
    /// exceed the budget. The first call after a load also rebuilds the hierarchy of a large grid.
    pub fn work(&mut self, grid: &mut Grid, budget: &mut u32) {
        if !std::mem::replace(&mut self.is_reserved, true) {
            self.reserve(grid);
        }
        self.clock = self.clock.wrapping_add(1);
        share(budget, 2, |budget| _ = grid.refresh_regions_within(budget));
        share(budget, 2, |budget| self.hierarchy.work(grid, budget));
        share(budget, 3, |budget| self.check_paths(grid, budget));
        share(budget, 2, |budget| self.search(grid, budget));
        for turn in 0..self.fields.len() {
            // They take turns to go first.
            let number = (turn + self.clock as usize % self.fields.len()) % self.fields.len();
            let field = &mut self.fields[number];
            if field.followers > 0 || number >= self.settings.spare_fields.into() {
                field.complete = field.flow.update_within(grid, budget);
            }
        }
        self.search(grid, budget);
    }

    fn check_paths(&mut self, grid: &Grid, budget: &mut u32) {
        let agents = self.agents.len() as u32;
        let validation = &mut self.validation;
        // Whether an unreachable goal has become reachable is known only once the regions are
        // fresh, so the round restarts until they are.
        if validation.fingerprint != grid.fingerprint() {
            validation.left = agents;
            validation.fingerprint = if grid.regions_are_fresh() { grid.fingerprint() } else { 0 };
        }
        while validation.left.min(agents) > 0 && *budget > 0 {
            validation.next = validation.next.wrapping_add(1) % agents;
            validation.left -= 1;
            let state = &mut self.agents[validation.next as usize];
            let (holds, steps) = state.route.check(grid);
            if !holds {
                state.lose_path(Occasion::Blocked);
            }
            state.recheck(grid);
            *budget = budget.saturating_sub(1 + steps / STEPS_CHECKED);
        }
    }

    fn search(&mut self, grid: &Grid, budget: &mut u32) {
        let allowed = budget.div_ceil(NODE_BUDGET);
        let mut nodes = allowed;
        let hierarchy = self.hierarchy.ready();
        let mut searcher = Searcher { grid, hierarchy, agents: &mut self.agents };
        self.queue.work_with(&mut searcher, &mut nodes);
        *budget = budget.saturating_sub((allowed - nodes).saturating_mul(NODE_BUDGET));
        for (agent, outcome) in self.queue.finished() {
            let Some(state) = self.agents.get_mut(agent as usize) else { continue };
            let Some(goal) = state.asked.take() else { continue };
            state.needs_update = true;
            match outcome.found() {
                Some(path) => state.route.set(grid, path, goal),
                None => {
                    state.route.clear();
                    state.guidance = Guidance::CutOff;
                }
            }
        }
    }

    /// Reserves far more working memory than a busy tick needs. Pages that are never used cost
    /// nothing on most systems.
    fn reserve(&mut self, grid: &mut Grid) {
        let agents = self.agents();
        for route in self.agents.iter_mut().map(|state| &mut state.route) {
            route.corners.reserve_exact(MAX_CORNERS.saturating_sub(route.corners.len()));
            route.costs.reserve_exact(MAX_CORNERS.saturating_sub(route.costs.len()));
        }
        for search in self.queue.reserve(agents, 16 * agents + 4096) {
            search.reserve(grid.cell_count());
        }
        for field in &mut self.fields {
            field.flow.reserve();
        }
        grid.regions.reserve();
    }
}

impl Agent {
    /// After an edit: resumes the agent if its goal has become reachable, and schedules an update
    /// if the line to its steering target is blocked.
    fn recheck(&mut self, grid: &Grid) {
        match (self.guidance, self.goal, self.cell) {
            (Guidance::CutOff, Some(Goal::Cell(goal) | Goal::Shared(goal)), Some(cell))
                if grid.reaches(cell, goal) == Some(true) =>
            {
                self.guidance = Guidance::Waiting;
                self.occasion = Occasion::Freed;
            }
            (Guidance::Toward(aim), _, Some(cell)) => {
                let walk = grid.straight_walk(grid.centre(cell), aim, 0.5 * grid.cell_size);
                self.needs_update |= walk.is_none_or(|walk| Some(walk.highest) > grid.cost(cell));
            }
            _ => {}
        }
    }
}

/// Lets `work` spend up to `1 / parts` of the budget.
fn share(budget: &mut u32, parts: u32, work: impl FnOnce(&mut u32)) {
    let mut part = budget.div_ceil(parts);
    *budget -= part;
    work(&mut part);
    *budget += part;
}
