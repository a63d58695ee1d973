//! Running a search: one slice of work, and starting over where that is needed.

use super::Search;
use super::plan::{Attempt, Plan, Reason, State};
use crate::Outcome;
use crate::grid::{Cell, Grid, Hierarchy};

/// What a slice of a search is given.
pub(super) struct Slice<'a, E> {
    pub grid: &'a Grid,
    /// `None` unless it was made for this grid's shape and this unit.
    pub hierarchy: Option<&'a Hierarchy>,
    pub budget: &'a mut u32,
    /// Whether `extra` may be anything but zero.
    pub extra_costs: bool,
    pub extra: E,
}

impl<E> Slice<'_, E> {
    pub fn has_current_hierarchy(&self) -> bool {
        self.hierarchy.is_some_and(|hierarchy| hierarchy.is_for(self.grid))
    }
}

impl Search {
    pub(super) fn advance(
        &mut self,
        mut slice: Slice<'_, impl FnMut(Cell) -> f32>,
    ) -> Outcome<'_, Cell> {
        let Slice { grid, extra_costs, .. } = slice;
        let first = if slice.has_current_hierarchy() { Attempt::Trial } else { Attempt::Exact };
        let (mut plan, is_news) = match self.resume(&slice) {
            Some(resumed) => resumed,
            None => (self.make_plan(grid, extra_costs, first), true),
        };
        // This ends: a new plan has met no edits, so it can only give way to a later kind of attempt.
        let cost = loop {
            let attempt = match self.work(&mut plan, &mut slice) {
                Ok(()) => match self.trace(&mut plan, &mut slice, is_news) {
                    Some(cost) => break cost,
                    None => first,
                },
                Err(_) if plan.progress.on_trial && first == Attempt::Trial => Attempt::Hierarchy,
                Err(Attempt::Trial) => first,
                Err(attempt) => attempt,
            };
            let repriced = plan.progress.repriced;
            plan = self.make_plan(grid, extra_costs, attempt);
            plan.progress.repriced = repriced;
        };
        let state = plan.state;
        self.suspend(plan, grid);
        self.outcome(state, cost)
    }

    /// Searches until there is an answer or the budget is spent. The error says how to start over.
    fn work(
        &mut self,
        plan: &mut Plan,
        slice: &mut Slice<'_, impl FnMut(Cell) -> f32>,
    ) -> Result<(), Attempt> {
        let grid = slice.grid;
        plan.progress.on_trial &= slice.has_current_hierarchy();
        while plan.state == State::Searching {
            let exhausted = self.expand(plan, slice);
            if plan.state == State::Arrived && plan.edited && !self.is_still_wanted(plan, grid) {
                return Err(Attempt::Trial);
            }
            if plan.state == State::Searching && plan.trial_left() == 0 {
                return Err(Attempt::Hierarchy);
            }
            if !exhausted {
                break;
            }
            let or_nearest = self.query.settings.or_nearest;
            if plan.edited && !or_nearest && self.has_only_penned_goals(grid) {
                plan.state = State::Unreachable;
                break;
            }
            if plan.jumps() && (plan.edited || or_nearest) {
                return Err(if plan.edited { Attempt::Thorough } else { Attempt::NoJumps });
            }
            if plan.edited {
                if self.reopen_edited_areas(plan, slice)? {
                    continue;
                }
                if !self.watcher.is_current(grid) {
                    break;
                }
                if self.has_passed_over_a_goal(plan, grid) {
                    return Err(Attempt::Trial);
                }
            }
            match slice.hierarchy.filter(|_| plan.reason == Reason::Hierarchy) {
                Some(hierarchy) if or_nearest => self.aim_at_nearest(plan, grid, hierarchy)?,
                _ => plan.state = if or_nearest { State::Arrived } else { State::Unreachable },
            }
        }
        Ok(())
    }
}
