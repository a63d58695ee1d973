//! Sharing a tick's budget among the regions, the paths in use, the hierarchy, the fields and the
//! queue.

use super::traveller::{MAX_CORNERS, Traveller};
use super::{Goal, Guidance, Navigator, Occasion};
use crate::grid::{Hierarchy, Search, Watcher};
use crate::queue::{Request, Solver};
use crate::{Cell, Grid, Outcome};

/// The budget that one node of a search takes.
const NODE: u32 = 8;
/// The steps of a path that are checked for one unit of budget.
const STEPS_CHECKED: u32 = 2;
/// The budget that rebuilding one cluster of the hierarchy takes.
const CLUSTER: u32 = 6000;
/// A grid with more cells than this gets a hierarchy.
const LARGE: usize = 160 * 160;

/// The round of checking paths that follows an edit.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Audit {
    /// Of the grid as it was last seen.
    fingerprint: u64,
    next: u32,
    left: u32,
}

/// The hierarchy of a large grid, and the repairs that it is owed.
///
/// The repairs are counted apart from the hierarchy, which is not saved. So a loaded navigator
/// starts to use it in the very tick in which the original did.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Upkeep {
    #[cfg_attr(feature = "serde", serde(skip))]
    hierarchy: Option<Hierarchy>,
    watcher: Watcher,
    /// In units of budget.
    owed: u32,
}

impl Upkeep {
    pub fn new(grid: &Grid) -> Self {
        let mut upkeep = Self { watcher: Watcher::new(grid), ..Self::default() };
        upkeep.work(grid, &mut 0);
        upkeep
    }

    fn work(&mut self, grid: &Grid, budget: &mut u32) {
        if grid.cell_count() <= LARGE {
            self.hierarchy = None;
            return;
        }
        let hierarchy = self.hierarchy.get_or_insert_with(|| Hierarchy::new(grid, 1));
        let blocks = self.watcher.changes(grid).count() as u32;
        if blocks > 0 {
            let whole = (hierarchy.clusters().count() as u32).saturating_mul(CLUSTER);
            self.owed = self.owed.saturating_add(blocks.saturating_mul(CLUSTER)).min(whole);
        }
        let paid = self.owed.min(*budget);
        let clusters = self.owed.div_ceil(CLUSTER) - (self.owed - paid).div_ceil(CLUSTER);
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

/// Searches from where each agent is now to where it is now bound.
struct Searcher<'a> {
    grid: &'a Grid,
    hierarchy: Option<&'a Hierarchy>,
    travellers: &'a mut [Traveller],
}

impl Solver<Grid> for Searcher<'_> {
    fn begin(&mut self, agent: u64, request: &mut Request<Grid>, search: &mut Search) {
        if let Some(traveller) = self.travellers.get_mut(agent as usize)
            && let Some(Goal::Cell(goal) | Goal::Shared(goal)) = traveller.goal
        {
            request.0 = traveller.cell.unwrap_or(request.0);
            request.1 = goal;
            traveller.asked = Some(goal);
        }
        search.begin(request.0, request.1, request.2);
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
    /// Does a tick's share of the work. It finds edits to the grid by itself, and refreshes the
    /// grid's regions. Call it once a tick, before guiding the agents.
    ///
    /// A unit of budget is a cell of a flow field, an eighth of a node of a search, or two steps of a
    /// path that is checked. Each kind of work leaves some for the others. Start with 20,000, which
    /// is about a millisecond when it is all needed. The last piece of work may overdraw it. The
    /// first call after a load also rebuilds the hierarchy of a large grid.
    pub fn work(&mut self, grid: &mut Grid, budget: &mut u32) {
        if !std::mem::replace(&mut self.is_reserved, true) {
            self.reserve(grid);
        }
        self.clock = self.clock.wrapping_add(1);
        share(budget, 2, |budget| _ = grid.refresh_regions_within(budget));
        share(budget, 2, |budget| self.upkeep.work(grid, budget));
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
        let agents = self.travellers.len() as u32;
        let audit = &mut self.audit;
        // Whether those who are cut off have been freed is known only once the regions are fresh.
        if audit.fingerprint != grid.fingerprint() {
            audit.left = agents;
            audit.fingerprint = if grid.regions_are_fresh() { grid.fingerprint() } else { 0 };
        }
        while audit.left.min(agents) > 0 && *budget > 0 {
            audit.next = audit.next.wrapping_add(1) % agents;
            audit.left -= 1;
            let traveller = &mut self.travellers[audit.next as usize];
            let (holds, steps) = traveller.route.check(grid);
            if !holds {
                traveller.lose_path(Occasion::Blocked);
            }
            traveller.recheck(grid);
            *budget = budget.saturating_sub(1 + steps / STEPS_CHECKED);
        }
    }

    fn search(&mut self, grid: &Grid, budget: &mut u32) {
        let allowed = budget.div_ceil(NODE);
        let mut nodes = allowed;
        let hierarchy = self.upkeep.ready();
        let mut searcher = Searcher { grid, hierarchy, travellers: &mut self.travellers };
        self.queue.work_with(&mut searcher, &mut nodes);
        *budget = budget.saturating_sub((allowed - nodes).saturating_mul(NODE));
        for (agent, outcome) in self.queue.finished() {
            let Some(traveller) = self.travellers.get_mut(agent as usize) else { continue };
            let Some(goal) = traveller.asked.take() else { continue };
            traveller.must_look = true;
            match outcome.found() {
                Some(path) => traveller.route.set(grid, path, goal),
                None => {
                    traveller.route.clear();
                    traveller.guidance = Guidance::CutOff;
                }
            }
        }
    }

    /// Reserves for the working lists far more than a busy tick needs. Pages that are never used
    /// cost nothing on most systems.
    fn reserve(&mut self, grid: &mut Grid) {
        let agents = self.agents();
        for route in self.travellers.iter_mut().map(|traveller| &mut traveller.route) {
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

impl Traveller {
    /// After an edit: frees it if a way has opened, and has it look again if its short cut is spoilt.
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
                self.must_look |= walk.is_none_or(|walk| Some(walk.highest) > grid.cost(cell));
            }
            _ => {}
        }
    }
}

/// Lets `work` spend one of this many equal parts of the budget.
fn share(budget: &mut u32, parts: u32, work: impl FnOnce(&mut u32)) {
    let mut part = budget.div_ceil(parts);
    *budget -= part;
    work(&mut part);
    *budget += part;
}
