//! Turning the state of a search into a path and an outcome.

use super::Search;
use super::plan::{Plan, State};
use crate::grid::{Cell, Grid, astar, route};
use crate::{Outcome, Path};

impl Search {
    /// Fills `corners` and gives their cost, or `None` if the search must start over.
    pub(super) fn trace(
        &mut self,
        plan: &Plan,
        grid: &Grid,
        extra: &mut impl FnMut(Cell) -> f32,
    ) -> Option<f64> {
        let (start, unit) = (self.query.start, grid.footprint(self.query.settings.size));
        let cost = match (plan.state, self.targets.first()) {
            (State::Direct(bend), Some(&goal)) => {
                self.corners.clear();
                [start, bend, goal].into_iter().for_each(|c| route::extend(&mut self.corners, c));
                grid.moves.distance(start, goal)
            }
            (State::Searching | State::Arrived, _) => {
                route::trace(grid, &self.frontier, plan.closest.1, &mut self.corners);
                self.frontier.cost(plan.closest.1)
            }
            _ => return Some(0.0),
        };
        if !plan.edited && !self.loaded {
            return Some(cost);
        }
        let holding = unit.holding(&self.corners);
        let whole = holding == self.corners.len();
        let reaches_goal = self.corners.last().is_some_and(|end| self.query.goals.contains(end));
        // A stand-in for the goal was chosen on the old map, on which the goal was out of reach.
        let outdated = !whole || plan.edited && !reaches_goal;
        if holding == 0 || self.corners[0] != start || outdated && plan.state != State::Searching {
            return None;
        }
        if whole && !plan.edited {
            return Some(cost);
        }
        self.corners.truncate(holding);
        let path = Path { points: &self.corners, cost, links: &[] };
        let steps = path.cells().zip(path.cells().skip(1)).map(|(a, b)| {
            astar::step_cost(grid.moves.distance(a, b), unit.cost(a), unit.cost(b), extra(b))
        });
        Some(steps.fold(0.0, |sum, step| sum + step))
    }

    pub(super) fn outcome(&self, state: State, cost: f64) -> Outcome<'_, Cell> {
        let path = Path { points: &self.corners, cost, links: &[] };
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
