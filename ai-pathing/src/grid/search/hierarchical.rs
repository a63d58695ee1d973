//! Answering a query with a hierarchy.

use super::plan::{Attempt, Plan};
use super::run::Slice;
use super::{Method, Search, Settings};
use crate::Outcome;
use crate::grid::regions::Nearest;
use crate::grid::{Cell, Grid, Hierarchy, goals};

impl Hierarchy {
    /// A path between two cells for the hierarchy's size of unit, which may cost a little more than
    /// the cheapest. If the hierarchy is not [up to date](Self::is_for), an exact search answers.
    pub fn find_path<'s>(
        &self,
        grid: &Grid,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        let settings = Settings { size: self.size(), ..Settings::default() };
        self.find_path_with(grid, start, goal, settings, search)
    }

    /// [`find_path`](Self::find_path) with options. An exact search answers for another size of
    /// unit, and for [`Method::AStar`].
    pub fn find_path_with<'s>(
        &self,
        grid: &Grid,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        settings: Settings,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        search.begin(start, goal, settings);
        search.run_with_hierarchy(grid, self, &mut crate::unlimited())
    }
}

impl Search {
    /// [`run`](Self::run), using a hierarchy where [`Hierarchy::find_path_with`] would. Pass it to
    /// every slice, and [update](Hierarchy::update) it after edits, before the next slice.
    ///
    /// A node of the hierarchy takes one unit of budget, and about four times as long as one of A*.
    pub fn run_with_hierarchy(
        &mut self,
        grid: &Grid,
        hierarchy: &Hierarchy,
        budget: &mut u32,
    ) -> Outcome<'_, Cell> {
        let Settings { method, size, .. } = self.query.settings;
        let suits = method == Method::Fastest && size.max(1) == hierarchy.size();
        let hierarchy = (suits && hierarchy.fits(grid)).then_some(hierarchy);
        self.run_plain(grid, hierarchy, budget)
    }

    /// Runs a slice that has no extra costs.
    pub(super) fn run_plain(
        &mut self,
        grid: &Grid,
        hierarchy: Option<&Hierarchy>,
        budget: &mut u32,
    ) -> Outcome<'_, Cell> {
        self.advance(Slice { grid, hierarchy, budget, extra_costs: false, extra: |_| 0.0 })
    }

    /// Starts a hierarchical search that has run out of nodes again, toward the cells that it could
    /// reach and that are nearest to a goal.
    pub(super) fn aim_at_nearest(
        &mut self,
        plan: &mut Plan,
        grid: &Grid,
        hierarchy: &Hierarchy,
    ) -> Result<(), Attempt> {
        // Only edits can put those cells out of reach, and an exact search outlasts any edits.
        if std::mem::replace(&mut plan.progress.flooded, true) {
            return Err(Attempt::Thorough);
        }
        let Self { query, targets, frontier, .. } = self;
        let mut nearest = Nearest::new(targets);
        nearest.gap = f64::from_bits(plan.closest.0);
        for &goal in &query.goals {
            hierarchy.offer_reachable(grid, frontier, query.start, goal, &mut nearest);
        }
        goals::sort(targets);
        targets.dedup();
        self.open_start(plan, grid);
        Ok(())
    }
}
