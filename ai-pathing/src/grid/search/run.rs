//! Running one time slice of a search: expanding nodes, restarting where that is needed, and
//! building the path.

use super::plan::{Attempt, Plan, Reason, State};
use super::{Query, Search};
use crate::Outcome;
use crate::frontier::{Closest, Frontier};
use crate::grid::goals::{self, Goals, squared_distance};
use crate::grid::hierarchy::Layout;
use crate::grid::path::bend;
use crate::grid::regions::NearestCells;
use crate::grid::{Cell, Grid, Hierarchy, Moves, astar, jps, weighted};

/// The arguments of one `run` call.
pub(super) struct Slice<'a, E> {
    pub grid: &'a Grid,
    /// `None` unless the hierarchy was made for this grid's shape and this unit's size.
    pub hierarchy: Option<&'a Hierarchy>,
    pub budget: &'a mut u32,
    /// Whether `extra` can return anything but zero.
    pub extra_costs: bool,
    pub extra: E,
}

impl<'a, E> Slice<'a, E> {
    pub fn has_current_hierarchy(&self) -> bool {
        self.hierarchy.is_some_and(|hierarchy| hierarchy.is_for(self.grid))
    }

    /// The hierarchy, if `plan` searches it.
    pub fn hierarchy_of(&self, plan: &Plan) -> Option<&'a Hierarchy> {
        self.hierarchy.filter(|_| plan.reason == Reason::Hierarchy)
    }
}

impl Search {
    pub(super) fn run_slice(
        &mut self,
        mut slice: Slice<'_, impl FnMut(Cell) -> f32>,
    ) -> Outcome<'_, Cell> {
        let Slice { grid, extra_costs, .. } = slice;
        let first_attempt =
            if slice.has_current_hierarchy() { Attempt::Trial } else { Attempt::Exact };
        let (mut plan, is_repeat) = match self.resume(&slice) {
            Some(resumed) => resumed,
            None => (self.make_plan(grid, extra_costs, first_attempt), false),
        };
        // This loop ends: a new plan has seen no edits, so it can only give way to a later kind of
        // attempt.
        let cost = loop {
            let next_attempt = match self.search(&mut plan, &mut slice) {
                Ok(()) => match self.build_path(&mut plan, &mut slice, is_repeat) {
                    Some(cost) => break cost,
                    None => first_attempt,
                },
                Err(_) if plan.progress.on_trial && first_attempt == Attempt::Trial => {
                    Attempt::Hierarchy
                }
                Err(Attempt::Trial) => first_attempt,
                Err(attempt) => attempt,
            };
            let restarted_for_cost = plan.progress.restarted_for_cost;
            plan = self.make_plan(grid, extra_costs, next_attempt);
            plan.progress.restarted_for_cost = restarted_for_cost;
        };
        let state = plan.state;
        self.suspend(plan, grid);
        self.outcome(state, cost)
    }

    /// Searches until there is an outcome or the budget is spent. The error says how to restart;
    /// `Attempt::Trial` there means whatever a new query would use.
    fn search(
        &mut self,
        plan: &mut Plan,
        slice: &mut Slice<'_, impl FnMut(Cell) -> f32>,
    ) -> Result<(), Attempt> {
        let grid = slice.grid;
        let or_nearest = self.query.settings.or_nearest;
        plan.progress.on_trial &= slice.has_current_hierarchy();
        while plan.state == State::Searching {
            let is_exhausted = self.expand_nodes(plan, slice);
            if plan.state == State::Arrived
                && plan.edited
                && !self.is_end_still_a_target(plan, grid)
            {
                return Err(Attempt::Trial);
            }
            if plan.state == State::Searching && plan.trial_budget_left() == 0 {
                return Err(Attempt::Hierarchy);
            }
            if !is_exhausted {
                break;
            }

            // The open list is empty. That proves the targets unreachable only if no edit has
            // opened a path behind the search.
            if plan.edited {
                if !or_nearest && self.are_all_goals_enclosed(grid) {
                    plan.state = State::Unreachable;
                    break;
                }
                if plan.uses_jumps() {
                    return Err(Attempt::NoPruning);
                }
                if self.reopen_edited_areas(plan, slice)? {
                    continue;
                }
                if !self.watcher.is_current(grid) {
                    // The budget ran out before all the edits were examined.
                    break;
                }
                if self.has_ignored_a_goal(plan, grid) {
                    return Err(Attempt::Trial);
                }
            }

            if !or_nearest {
                plan.state = State::Unreachable;
            } else if plan.uses_jumps() {
                // The nearest cell may be one that was jumped over.
                return Err(Attempt::NoJumps);
            } else if let Some(hierarchy) = slice.hierarchy_of(plan) {
                self.retarget_to_nearest(plan, grid, hierarchy)?;
            } else {
                plan.state = State::Arrived;
            }
        }
        Ok(())
    }

    /// Restarts an exhausted hierarchical search, toward the reachable cells that are nearest to a
    /// goal.
    fn retarget_to_nearest(
        &mut self,
        plan: &mut Plan,
        grid: &Grid,
        hierarchy: &Hierarchy,
    ) -> Result<(), Attempt> {
        // Only edits can make those cells unreachable, and A* without pruning survives any edits.
        if plan.progress.retargeted {
            return Err(Attempt::NoPruning);
        }
        plan.progress.retargeted = true;
        let Self { query, targets, frontier, .. } = self;
        let mut nearest = NearestCells::new(targets);
        nearest.squared_distance = f64::from_bits(plan.closest.distance_bits());
        for &goal in &query.goals {
            hierarchy.offer_reachable(grid, frontier, query.start, goal, &mut nearest);
        }
        goals::sort(targets);
        targets.dedup();
        self.open_start(plan, grid);
        Ok(())
    }

    /// Expands nodes until a target is closed or the budget is spent. Returns whether the open list
    /// ran empty.
    ///
    /// It picks the fastest successor function that suits both the plan and the grid as it is now.
    /// Each `run` call below compiles to a separate loop.
    fn expand_nodes(
        &mut self,
        plan: &mut Plan,
        slice: &mut Slice<'_, impl FnMut(Cell) -> f32>,
    ) -> bool {
        let Self { query, targets, frontier, link_heuristic, .. } = self;
        let hierarchy = slice.hierarchy_of(plan);
        let Slice { grid, budget, extra, .. } = slice;
        let grid = *grid;
        let unit = grid.footprint(query.settings.size);
        let goals = &Goals::on(grid, targets, link_heuristic);
        let has_links = !grid.links.is_empty();
        let is_uniform = grid.costs.is_uniform() && !plan.extra_costs && grid.moves == Moves::Eight;
        let reason = plan.reason;
        let uses_jumps = plan.uses_jumps();
        let is_canonical =
            is_uniform && !uses_jumps && !matches!(reason, Reason::Edited | Reason::Hierarchy);
        plan.progress.pruned |= is_canonical;

        let search = SearchLoop { plan, query, goals, frontier, budget };
        let cell_of = |node: u32| grid.cell_of(node);
        // The boundary bit is a quick filter before the binary search.
        let is_link_end =
            |cell: Cell| has_links && grid.is_boundary(cell) && grid.links.has_end_at(cell);

        if let Some(hierarchy) = hierarchy {
            let layout = Layout::of(grid);
            let cell_of = |node: u32| layout.cell(node);
            return search.run(cell_of, |frontier, node, cell| {
                hierarchy.expand(grid, goals, frontier, node, cell, false);
                Ok(0)
            });
        }
        // The two tightest loops need a single goal, uniform costs and no links.
        if let [goal] = *goals.cells()
            && is_uniform
            && !has_links
        {
            if reason == Reason::UniformCost {
                return search.run(cell_of, |frontier, node, cell| {
                    Ok(jps::expand(grid, goal, frontier, node, cell).budget())
                });
            }
            if is_canonical {
                return search.run(cell_of, |frontier, node, cell| {
                    let heuristic = |cell: Cell| Moves::Eight.distance(cell, goal);
                    astar::expand_canonical(unit, heuristic, frontier, node, cell);
                    Ok(0)
                });
            }
        }
        if uses_jumps {
            return search.run(cell_of, |frontier, node, cell| {
                if is_link_end(cell) {
                    astar::expand_links(unit, goals, extra, frontier, node, cell)?;
                }
                Ok(weighted::expand(grid, goals, frontier, node, cell).budget())
            });
        }
        search.run(cell_of, |frontier, node, cell| {
            if is_link_end(cell) {
                // A path can arrive here from any direction, so no neighbour can be pruned.
                astar::expand_links(unit, goals, extra, frontier, node, cell)?;
            } else if is_canonical {
                astar::expand_canonical(unit, |cell| goals.heuristic(cell), frontier, node, cell);
                return Ok(0);
            }
            astar::expand(unit, goals, extra, frontier, node, cell)?;
            Ok(0)
        })
    }

    /// Fills `path` and returns its cost, or returns `None` if the search must restart. `is_repeat`
    /// is true when a finished search is only repeating its outcome.
    fn build_path(
        &mut self,
        plan: &mut Plan,
        slice: &mut Slice<'_, impl FnMut(Cell) -> f32>,
        is_repeat: bool,
    ) -> Option<f64> {
        let grid = slice.grid;
        let hierarchy = slice.hierarchy_of(plan);
        let end = plan.closest.node();
        let start = self.query.start;
        self.path.clear();
        let searched_cost = match plan.state {
            State::Direct(corner) if !self.targets.is_empty() => {
                let goal = self.targets[0];
                for cell in [start, corner, goal] {
                    self.path.walk_to(cell);
                }
                grid.moves.distance(start, goal)
            }
            State::Searching | State::Arrived => match hierarchy {
                Some(hierarchy) => {
                    self.refine_path(grid, hierarchy, end, plan.state == State::Arrived)?
                }
                None => self.reconstruct_path(grid, end, &mut slice.extra),
            },
            _ => return Some(0.0),
        };
        if !plan.edited && !self.loaded {
            return Some(searched_cost);
        }

        // The nodes may describe an older grid, so walk the path on the current one.
        let unit = grid.footprint(self.query.settings.size);
        if self.path.corners[0] != start || !unit.fits(start) {
            return None;
        }
        let length = self.path.corners.len();
        let current_cost = self.path.truncate_where_blocked(unit, &mut slice.extra);
        let is_intact = self.path.corners.len() == length;
        if plan.state != State::Searching && !is_intact {
            return None;
        }
        // Restart only once for a rise in cost, or costs that change every tick would starve the
        // search.
        if plan.state == State::Arrived
            && plan.edited
            && !is_repeat
            && !plan.progress.restarted_for_cost
        {
            // A hierarchy stores its costs in single precision.
            let tolerance = if hierarchy.is_some() { 1.001 } else { 1.0 + 1e-9 };
            if current_cost > self.frontier.cost(end) * tolerance {
                plan.progress.restarted_for_cost = true;
                return None;
            }
        }
        Some(if is_intact && !plan.edited { searched_cost } else { current_cost })
    }

    /// Fills `path` by following parents back from `end`, and returns its cost.
    fn reconstruct_path(
        &mut self,
        grid: &Grid,
        end: u32,
        extra: &mut impl FnMut(Cell) -> f32,
    ) -> f64 {
        let Self { frontier, path, .. } = self;
        let mut child = grid.cell_of(end);
        let mut child_cost = frontier.cost(end);
        path.walk_to(child);
        for node in frontier.ancestors(end).skip(1) {
            let cell = grid.cell_of(node);
            let cost = frontier.cost(node);
            match grid.links.taken(cell, child, [cost, child_cost], || extra(child)) {
                Some(edge) => path.cross(edge.link, cell),
                None => {
                    path.walk_to(bend(cell, child));
                    path.walk_to(cell);
                }
            }
            child = cell;
            child_cost = cost;
        }
        path.reverse();
        frontier.cost(end)
    }

    /// Fills `path` from a hierarchical search, and returns its cost. Returns `None` if an edit has
    /// broken a final path.
    fn refine_path(
        &mut self,
        grid: &Grid,
        hierarchy: &Hierarchy,
        end: u32,
        is_final: bool,
    ) -> Option<f64> {
        let Self { query, frontier, straightener, path, .. } = self;
        let cost = hierarchy.refine(grid, frontier, end, is_final, straightener, path);
        if cost.is_none() && !is_final {
            // The best partial path is broken, but the search may still finish by another.
            path.clear();
            path.walk_to(query.start);
            return Some(0.0);
        }
        cost
    }

    pub(super) fn outcome(&self, state: State, cost: f64) -> Outcome<'_, Cell> {
        let path = self.path.as_path(cost);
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

/// The best-first loop that all the algorithms share.
struct SearchLoop<'a> {
    plan: &'a mut Plan,
    query: &'a Query,
    goals: &'a Goals<'a>,
    frontier: &'a mut Frontier,
    budget: &'a mut u32,
}

impl SearchLoop<'_> {
    /// Returns whether the open list ran empty.
    ///
    /// `expand` opens a node's successors, and returns the budget that this took beyond one unit.
    /// Its error is a cell whose extra cost is invalid.
    // Kept out of line, so that each loop gets its own register allocation.
    #[inline(never)]
    fn run(
        self,
        cell_of: impl Fn(u32) -> Cell,
        mut expand: impl FnMut(&mut Frontier, u32, Cell) -> Result<u32, Cell>,
    ) -> bool {
        let Self { plan, query, goals, frontier, budget } = self;
        let allowed = plan.trial_budget_left().min(*budget);
        let mut spent = plan.progress.debt;
        let mut is_exhausted = false;
        while spent < allowed {
            let Some(node) = frontier.pop() else {
                is_exhausted = true;
                break;
            };
            spent += 1;
            let cell = cell_of(node);
            let heuristic = goals.heuristic_without_links(cell);
            if heuristic == 0.0 && goals.contains(cell) {
                plan.state = State::Arrived;
                plan.closest = Closest::at_goal(node);
                break;
            }
            let distance = if query.settings.or_nearest {
                squared_distance_to_any(&query.goals, cell)
            } else {
                heuristic
            };
            plan.update_closest(frontier, distance, node);
            match expand(frontier, node, cell) {
                Ok(extra_work) => spent = spent.saturating_add(extra_work),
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
        is_exhausted
    }
}

fn squared_distance_to_any(goals: &[Cell], cell: Cell) -> f64 {
    goals.iter().map(|&goal| squared_distance(cell, goal)).fold(f64::INFINITY, f64::min)
}
