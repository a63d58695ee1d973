//! Answering a query from an index.

use super::plan::{Attempt, Reason, State};
use super::{Search, Settings};
use crate::Outcome;
use crate::grid::{Cell, Grid, Index, route};

impl Index {
    /// The cheapest path between two cells. If `grid` has been edited since the index was built, the
    /// index is passed over and a search answers, so the path is right in any case.
    pub fn find_path<'s>(
        &self,
        grid: &Grid,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        self.find_path_with(grid, start, goal, Settings::default(), search)
    }

    /// [`find_path`](Self::find_path) with options. A search answers for a unit wider than a cell.
    pub fn find_path_with<'s>(
        &self,
        grid: &Grid,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        settings: Settings,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        search.begin(start, goal, settings);
        let mut plan = search.make_plan(grid, false, Attempt::Exact);
        let start = search.query.start;
        if let (State::Searching, &[target]) = (plan.state, &search.targets[..])
            && settings.size <= 1
            && self.is_for(grid)
            && let Some(cost) = self.route(grid, start, target, &mut search.route)
        {
            let mut last = start;
            search.trail.clear();
            search.trail.walk_to(start);
            for cell in search.route.nodes.iter().map(|&node| self.cell(node)).chain([target]) {
                search.trail.walk_to(route::bend(last, cell));
                search.trail.walk_to(cell);
                last = cell;
            }
            plan.reason = Reason::Index;
            search.plan = Some(plan);
            return search.outcome(State::Arrived, cost);
        }
        search.plan = Some(plan);
        search.run(grid, &mut crate::unlimited())
    }
}
