//! The search loop, compiled once for each way of finding a node's successors.

use super::plan::{Plan, Reason, State, gap_to_any};
use super::run::Slice;
use super::{Query, Search};
use crate::frontier::Frontier;
use crate::grid::goals::Goals;
use crate::grid::hierarchy::Layout;
use crate::grid::{Cell, Moves, astar, jps, weighted};

struct Loop<'a> {
    plan: &'a mut Plan,
    query: &'a Query,
    goals: &'a Goals<'a>,
    frontier: &'a mut Frontier,
    budget: &'a mut u32,
}

impl Search {
    /// Expands nodes until a target is closed or the budget is spent, or says that none is left. It
    /// takes the fastest way that suits the plan, and the grid as it is now.
    pub(super) fn expand(
        &mut self,
        plan: &mut Plan,
        slice: &mut Slice<'_, impl FnMut(Cell) -> f32>,
    ) -> bool {
        let Self { query, targets, frontier, shortcuts, .. } = self;
        let Slice { grid, hierarchy, budget, extra, .. } = slice;
        let grid = *grid;
        let unit = grid.footprint(query.settings.size);
        let goals = &Goals::on(grid, targets, shortcuts);
        let has_links = !grid.links.is_empty();
        let plain = grid.costs.is_plain() && !plan.extra_costs && grid.moves == Moves::Eight;
        let prunes = plain && !plan.jumps() && plan.reason < Reason::Edited;
        plan.progress.pruned |= prunes;
        let reason = plan.reason;
        let jumps = plan.jumps();
        let search = Loop { plan, query, goals, frontier, budget };
        let cell_of = |node: u32| grid.cell_of(node);
        let at_link = |cell: Cell| has_links && grid.is_rough(cell) && grid.links.touch(cell);

        if let Some(hierarchy) = hierarchy.filter(|_| reason == Reason::Hierarchy) {
            let layout = Layout::of(grid);
            let cell_of = |node: u32| layout.cell(node);
            return search.run(cell_of, |frontier, at| {
                hierarchy.expand(grid, goals, frontier, at, false);
                Ok(0)
            });
        }
        match *goals.cells() {
            [goal] if reason == Reason::PlainGround && plain && !has_links => search
                .run(cell_of, |frontier, at| Ok(jps::expand(grid, goal, frontier, at).budget())),
            _ if jumps => search.run(cell_of, |frontier, at| {
                if at_link(at.1) {
                    astar::cross_links(unit, goals, extra, frontier, at)?;
                }
                Ok(weighted::expand(grid, goals, frontier, at).budget())
            }),
            [goal] if prunes && !has_links => search.run(cell_of, |frontier, at| {
                astar::expand_plain(unit, |cell| Moves::Eight.distance(cell, goal), frontier, at);
                Ok(0)
            }),
            _ => search.run(cell_of, |frontier, at| {
                if at_link(at.1) {
                    astar::cross_links(unit, goals, extra, frontier, at)?;
                } else if prunes {
                    astar::expand_plain(unit, |cell| goals.estimate(cell), frontier, at);
                    return Ok(0);
                }
                astar::expand(unit, goals, extra, frontier, at).map(|()| 0)
            }),
        }
    }
}

impl Loop<'_> {
    /// `expand` opens a node's successors, and gives the budget that this took beyond one unit. Its
    /// error is a cell whose extra cost is bad.
    #[inline(never)]
    fn run(
        self,
        cell_of: impl Fn(u32) -> Cell,
        mut expand: impl FnMut(&mut Frontier, (u32, Cell)) -> Result<u32, Cell>,
    ) -> bool {
        let Self { plan, query, goals, frontier, budget } = self;
        let allowed = plan.trial_left().min(*budget);
        let mut spent = plan.progress.debt;
        let mut exhausted = false;
        while spent < allowed {
            let Some(node) = frontier.pop() else {
                exhausted = true;
                break;
            };
            spent += 1;
            let cell = cell_of(node);
            let left = goals.walking(cell);
            if left == 0.0 && goals.contains(cell) {
                plan.state = State::Arrived;
                plan.closest = (0, node);
                break;
            }
            let gap = if query.settings.or_nearest { gap_to_any(&query.goals, cell) } else { left };
            plan.offer_closest(frontier, gap, node);
            match expand(frontier, (node, cell)) {
                Ok(more) => spent = spent.saturating_add(more),
                Err(cell) => {
                    plan.state = State::BadCost(cell);
                    break;
                }
            }
        }
        plan.progress.debt = spent.saturating_sub(allowed);
        let spent = spent.min(allowed);
        *budget -= spent;
        plan.expanded = plan.expanded.saturating_add(spent);
        exhausted
    }
}
