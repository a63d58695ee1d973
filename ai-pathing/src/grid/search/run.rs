//! The search loop, and starting over when the grid has changed under it.

use super::Search;
use super::plan::{Plan, Reason, State, gap_to_any};
use crate::Outcome;
use crate::grid::goals::Goals;
use crate::grid::{Cell, Grid, Moves, astar, jps};

impl Search {
    pub(super) fn advance(
        &mut self,
        grid: &Grid,
        budget: &mut u32,
        extra_costs: bool,
        extra: &mut impl FnMut(Cell) -> f32,
    ) -> Outcome<'_, Cell> {
        let mut plan = match self.plan.take().filter(|plan| plan.suits(grid, extra_costs)) {
            Some(plan) => plan,
            None => self.make_plan(grid, extra_costs, false),
        };
        plan.edited |= plan.fingerprint != grid.fingerprint();
        // This goes round at most three times: a new plan is not edited, and one that is
        // exhaustive does not jump.
        let cost = loop {
            if plan.state == State::Searching {
                self.expand(&mut plan, grid, budget, extra);
            }
            let failed = plan.state == State::Unreachable;
            let wants_nearest = failed && self.query.settings.or_nearest && plan.expanded > 0;
            if wants_nearest && !plan.edited && plan.reason != Reason::PlainGround {
                plan.state = State::Arrived;
            } else if wants_nearest || failed && plan.edited {
                plan = self.make_plan(grid, extra_costs, !plan.edited);
                continue;
            }
            match self.trace(&plan, grid, extra) {
                Some(cost) => break cost,
                None => plan = self.make_plan(grid, extra_costs, false),
            }
        };
        let state = plan.state;
        self.plan = Some(plan);
        self.outcome(state, cost)
    }

    /// Expands nodes until a target is closed, none is left, or the budget is spent.
    fn expand(
        &mut self,
        plan: &mut Plan,
        grid: &Grid,
        budget: &mut u32,
        extra: &mut impl FnMut(Cell) -> f32,
    ) {
        let Self { query, targets, frontier, .. } = self;
        frontier.reserve(grid.cell_count());
        let unit = grid.footprint(query.settings.size);
        let goals = Goals::new(targets, grid.moves, grid.costs.floor());
        let jump_to = targets.first().copied().filter(|_| plan.reason == Reason::PlainGround);
        let plain = grid.costs.is_plain() && !plan.extra_costs && grid.moves == Moves::Eight;
        while *budget > 0 {
            let Some(node) = frontier.pop() else {
                plan.state = State::Unreachable;
                return;
            };
            *budget -= 1;
            plan.expanded = plan.expanded.saturating_add(1);
            let cell = grid.cell_of(node);
            let left = goals.estimate(cell);
            if left == 0.0 && goals.contains(cell) {
                (plan.state, plan.closest) = (State::Arrived, (0, node));
                return;
            }
            let gap = if query.settings.or_nearest { gap_to_any(&query.goals, cell) } else { left };
            plan.closest = plan.closest.min((gap.to_bits(), node));
            if let Some(goal) = jump_to {
                jps::expand(grid, goal, frontier, (node, cell));
            } else if plain {
                astar::expand_plain(unit, &goals, frontier, (node, cell));
            } else if let Err(cell) = astar::expand(unit, &goals, extra, frontier, (node, cell)) {
                plan.state = State::BadCost(cell);
                return;
            }
        }
    }
}
