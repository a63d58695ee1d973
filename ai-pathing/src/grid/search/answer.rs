//! Turning the state of a search into a path and an outcome.

use super::Search;
use super::plan::{Plan, Reason, State};
use super::run::Slice;
use crate::Outcome;
use crate::grid::{Cell, Grid, route};

impl Search {
    /// Fills `trail` and gives its cost, or `None` if the search must start over. `is_news` is false
    /// when a finished search is only repeating its answer.
    pub(super) fn trace(
        &mut self,
        plan: &mut Plan,
        slice: &mut Slice<'_, impl FnMut(Cell) -> f32>,
        is_news: bool,
    ) -> Option<f64> {
        let grid = slice.grid;
        let extra = &mut slice.extra;
        let hierarchy = slice.hierarchy.filter(|_| plan.reason == Reason::Hierarchy);
        let end = plan.closest.1;
        let start = self.query.start;
        self.trail.clear();
        let expected = match (plan.state, self.targets.first()) {
            (State::Direct(bend), Some(&goal)) => {
                for corner in [start, bend, goal] {
                    self.trail.walk_to(corner);
                }
                grid.moves.distance(start, goal)
            }
            (State::Searching | State::Arrived, _) => match hierarchy {
                Some(hierarchy) => {
                    let Self { frontier, straightener, trail, .. } = self;
                    let is_final = plan.state == State::Arrived;
                    match hierarchy.refine(grid, frontier, end, is_final, straightener, trail) {
                        Some(cost) => cost,
                        None if is_final => return None,
                        // The best route so far is lost, but the search may end by another.
                        None => {
                            trail.clear();
                            trail.walk_to(start);
                            0.0
                        }
                    }
                }
                None => {
                    self.trace_ancestry(grid, end, extra);
                    self.frontier.cost(end)
                }
            },
            _ => return Some(0.0),
        };
        if !plan.edited && !self.loaded {
            return Some(expected);
        }
        let unit = grid.footprint(self.query.settings.size);
        if self.trail.corners[0] != start || !unit.fits(start) {
            return None;
        }
        let corners = self.trail.corners.len();
        let cost = self.trail.cut_where_blocked(unit, extra);
        let whole = self.trail.corners.len() == corners;
        if plan.state != State::Searching {
            // A hierarchy keeps its costs in single precision.
            let rounding = if hierarchy.is_some() { 1.001 } else { 1.0 + 1e-9 };
            // Costs that change all the time would starve a search that started over for each rise.
            let is_searched = plan.edited && is_news && plan.state == State::Arrived;
            let rose = is_searched && cost > self.frontier.cost(end) * rounding;
            if !whole || (rose && !std::mem::replace(&mut plan.progress.repriced, true)) {
                return None;
            }
        }
        Some(if whole && !plan.edited { expected } else { cost })
    }

    /// Fills `trail` with the route by which the search reached `end`.
    fn trace_ancestry(&mut self, grid: &Grid, end: u32, extra: &mut impl FnMut(Cell) -> f32) {
        let Self { frontier, trail, .. } = self;
        let mut later = grid.cell_of(end);
        let mut later_cost = frontier.cost(end);
        trail.walk_to(later);
        for node in frontier.ancestry(end).skip(1) {
            let cell = grid.cell_of(node);
            let cost = frontier.cost(node);
            match grid.links.taken(cell, later, [cost, later_cost], || extra(later)) {
                Some(hop) => trail.cross(hop.link, cell),
                None => {
                    trail.walk_to(route::bend(cell, later));
                    trail.walk_to(cell);
                }
            }
            later = cell;
            later_cost = cost;
        }
        trail.reverse();
    }

    pub(super) fn outcome(&self, state: State, cost: f64) -> Outcome<'_, Cell> {
        let path = self.trail.path(cost);
        match state {
            State::Searching => Outcome::OutOfBudget(path),
            State::Arrived | State::Direct(_) => match path.points {
                [.., end] if !self.query.goals.contains(end) => Outcome::Partial(path),
                [_] => Outcome::AlreadyThere(path),
                _ => Outcome::Found(path),
            },
            State::Unreachable => Outcome::Unreachable,
            State::StartBlocked => Outcome::StartBlocked,
            State::GoalBlocked => Outcome::GoalBlocked,
            State::StartOutside => Outcome::StartOutside,
            State::GoalOutside => Outcome::GoalOutside,
            State::BadCost(cell) => Outcome::BadCost(cell),
        }
    }
}
