//! Building a flow field, and repairing it incrementally (Ramalingam and Reps, "An incremental
//! algorithm for a generalization of the shortest-path problem", 1996).
//!
//! A repair has three phases:
//!
//! 1. *Raise.* A cell whose cost no neighbour supports any more is reset to infinity, and so is
//!    every cell that depended on it.
//! 2. *Lower.* Each such cell, and each cell near an edit, queues its best neighbour.
//! 3. *Propagate.* Dijkstra's algorithm spreads the improvements.
//!
//! The first build is a repair in which only the goals are lowered.

use std::ops::Range;

use super::buckets::Entry;
use super::{FlowField, cost_before};
use crate::grid::moves::{NO_STEP, NOT_BACKWARD, neighbour, set_bits, step_length};
use crate::grid::{Cell, Moves, astar};

/// An old field of at most this many cells is cleared at once, which takes about 0.1 ms.
pub(super) const CLEARED_AT_ONCE: usize = 1 << 18;
/// The cells of a larger field that are cleared for one unit of budget.
const CLEARED_PER_UNIT: usize = 16;

impl FlowField {
    pub(super) fn restart(&mut self) {
        let old = spanning(std::mem::take(&mut self.filled), std::mem::take(&mut self.outdated));
        if old.len() <= CLEARED_AT_ONCE {
            self.costs[old].fill(f64::INFINITY);
        } else {
            self.outdated = old;
        }
        self.to_raise.clear();
        self.to_lower.clone_from(&self.goals);
        self.prepare_queue();
    }

    /// Empties the queue, and widens `filled` to the rows that are within range of a goal.
    pub(super) fn prepare_queue(&mut self) {
        let min_cost = self.grid.costs.lower_bound();
        self.queue.reset(min_cost);
        let Some((first, last)) = self.goals.first().zip(self.goals.last()) else { return };
        let height = self.grid.height();
        let reach = if self.grid.links.is_empty() {
            (self.settings.range / min_cost).min(height as f32) as usize + 1
        } else {
            height
        };
        let start = (first.y as usize).saturating_sub(reach) * self.grid.width();
        let end = height.min(last.y as usize + reach + 1) * self.grid.width();
        self.filled = spanning(self.filled.clone(), start..end);
    }

    /// Continues the queued work, and returns whether all of it is done.
    pub(super) fn work(&mut self, budget: &mut u32) -> bool {
        let count = self.outdated.len().min((*budget as usize).saturating_mul(CLEARED_PER_UNIT));
        self.costs[self.outdated.start..][..count].fill(f64::INFINITY);
        self.outdated.start += count;
        *budget -= count.div_ceil(CLEARED_PER_UNIT) as u32;
        while *budget > 0 {
            let mut work = 1;
            if let Some(cell) = self.to_raise.pop() {
                work = self.raise(cell);
            } else if let Some(cell) = self.to_lower.pop() {
                self.lower(cell);
            } else {
                self.propagate(budget);
                break;
            }
            *budget = budget.saturating_sub(work);
        }
        self.outdated.is_empty()
            && self.to_raise.is_empty()
            && self.to_lower.is_empty()
            && self.queue.is_empty()
    }

    fn is_goal(&self, cell: Cell) -> bool {
        self.goals.binary_search_by_key(&(cell.y, cell.x), |goal| (goal.y, goal.x)).is_ok()
            && self.grid.footprint(self.settings.size).fits(cell)
    }

    /// Resets a cell if no move supports its cost, and queues the cells that may depend on it.
    /// Returns the budget used.
    fn raise(&mut self, cell: Cell) -> u32 {
        let old = self.at(cell);
        let is_supported = || self.best_move(cell).is_some_and(|best| best.total <= old);
        if old.is_infinite() || self.is_goal(cell) || is_supported() {
            return 1;
        }
        self.costs[self.grid.node_of(cell) as usize] = f64::INFINITY;
        self.to_lower.push(cell);
        let mut to_raise = std::mem::take(&mut self.to_raise);
        let steps = self.steps(cell).map(|(next, cost)| (next, old + cost));
        let links = self.grid.links.entering(cell).iter();
        for (other, through) in steps.chain(links.map(|edge| (edge.from, cost_before(edge, old)))) {
            if (through..f64::INFINITY).contains(&self.at(other)) {
                to_raise.push(other);
            }
        }
        self.to_raise = to_raise;
        2
    }

    /// Queues an entry that will lower a cell's cost, if that cost is too high.
    fn lower(&mut self, cell: Cell) {
        if self.is_goal(cell) {
            if self.at(cell) > 0.0 {
                self.costs[self.grid.node_of(cell) as usize] = 0.0;
                self.queue.push(Entry::new(0.0, cell, NO_STEP));
            }
        } else if let Some(best) = self.best_move(cell)
            && best.total < self.at(cell)
        {
            // Queue the neighbour and not the cell. Writing the cost here would let the cells that
            // are lowered next build on it in no useful order, and fill the queue with entries that
            // are later improved.
            self.queue.push(Entry::new(self.at(best.to), best.to, NO_STEP));
        }
    }

    /// Dijkstra's algorithm outward from the goals, at one unit of budget for each cell settled.
    fn propagate(&mut self, budget: &mut u32) {
        let Self { grid, costs, queue, settings, .. } = self;
        let is_uniform = grid.costs.is_uniform() && grid.moves == Moves::Eight;
        let has_links = !grid.links.is_empty();
        let unit = grid.footprint(settings.size);
        let costs = &mut costs[..];
        let range = f64::from(settings.range);
        let mut left = *budget;
        while left > 0
            && let Some(entry) = queue.pop()
        {
            let cell = Cell::from(entry.cell.map(i32::from));
            let cost = f64::from_bits(entry.cost);
            // Skip an entry whose cell has been improved since.
            if costs[grid.node_of(cell) as usize] != cost {
                continue;
            }
            left -= 1;
            let mut relax = |next: Cell, step: usize, total: f64| {
                let known = &mut costs[grid.node_of(next) as usize];
                if total < *known && total <= range {
                    *known = total;
                    queue.push(Entry::new(total, next, step));
                }
            };
            if is_uniform {
                for step in
                    set_bits(astar::canonical_steps(entry.incoming.into(), unit.steps(cell)).into())
                {
                    relax(neighbour(cell, step), step, cost + step_length(step));
                }
            } else {
                let here = unit.cost(cell);
                for step in
                    set_bits((unit.steps(cell) & NOT_BACKWARD[usize::from(entry.incoming)]).into())
                {
                    let next = neighbour(cell, step);
                    let step_cost = astar::step_cost(step_length(step), here, unit.cost(next), 0.0);
                    relax(next, step, cost + step_cost);
                }
            }
            if has_links && grid.is_boundary(cell) {
                for edge in grid.links.entering(cell).iter().filter(|edge| unit.fits(edge.from)) {
                    relax(edge.from, NO_STEP, cost_before(edge, cost));
                }
            }
        }
        *budget = left;
    }
}

/// The smallest range that contains both.
fn spanning(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    if a.is_empty() || b.is_empty() {
        return if a.is_empty() { b } else { a };
    }
    a.start.min(b.start)..a.end.max(b.end)
}
