//! Filling a flow field, and repairing it.
//!
//! After an edit, each cell whose cost no neighbour accounts for is emptied, along with all that
//! depended on it. Those cells then take the best that their neighbours offer, and Dijkstra's
//! algorithm spreads whatever has improved. A first build is the same with only the goals to settle.

use std::ops::Range;

use super::bands::Wave;
use super::{FlowField, cost_before};
use crate::grid::moves::{NO_STEP, NOT_BACKWARD, neighbour, ones, step_length};
use crate::grid::{Cell, Moves, astar};

/// An old field of at most this many cells is wiped at once, which takes about 0.1 ms.
pub(super) const WIPED_AT_ONCE: usize = 1 << 18;
/// The cells of a larger one that are wiped for one unit of budget.
const WIPED_PER_UNIT: usize = 16;

impl FlowField {
    pub(super) fn start_over(&mut self) {
        let old = spanning(std::mem::take(&mut self.filled), std::mem::take(&mut self.outdated));
        if old.len() <= WIPED_AT_ONCE {
            self.costs[old].fill(f64::INFINITY);
        } else {
            self.outdated = old;
        }
        self.doubted.clear();
        self.unsettled.clone_from(&self.goals);
        self.ready_to_flood();
    }

    /// Empties the queue, and widens `filled` to the rows that are within range of a goal.
    pub(super) fn ready_to_flood(&mut self) {
        let floor = self.grid.costs.floor();
        self.bands.reset(floor);
        let Some((first, last)) = self.goals.first().zip(self.goals.last()) else { return };
        let height = self.grid.height();
        let reach = match self.grid.links.is_empty() {
            true => (self.settings.range / floor).min(height as f32) as usize + 1,
            false => height,
        };
        let start = (first.y as usize).saturating_sub(reach) * self.grid.width();
        let end = height.min(last.y as usize + reach + 1) * self.grid.width();
        self.filled = spanning(self.filled.clone(), start..end);
    }

    /// Does the work in hand, and says whether it is all done.
    pub(super) fn work(&mut self, budget: &mut u32) -> bool {
        let count = self.outdated.len().min((*budget as usize).saturating_mul(WIPED_PER_UNIT));
        self.costs[self.outdated.start..][..count].fill(f64::INFINITY);
        self.outdated.start += count;
        *budget -= count.div_ceil(WIPED_PER_UNIT) as u32;
        while *budget > 0 {
            let mut price = 1;
            if let Some(cell) = self.doubted.pop() {
                price = self.doubt(cell);
            } else if let Some(cell) = self.unsettled.pop() {
                self.settle(cell);
            } else {
                self.spread(budget);
                break;
            }
            *budget = budget.saturating_sub(price);
        }
        self.outdated.is_empty()
            && self.doubted.is_empty()
            && self.unsettled.is_empty()
            && self.bands.is_empty()
    }

    fn is_goal(&self, cell: Cell) -> bool {
        self.goals.binary_search_by_key(&(cell.y, cell.x), |goal| (goal.y, goal.x)).is_ok()
            && self.grid.footprint(self.settings.size).fits(cell)
    }

    /// Empties a cell if no move accounts for its cost, and gives the budget that this took.
    fn doubt(&mut self, cell: Cell) -> u32 {
        let old = self.at(cell);
        let is_accounted_for = || self.best_move(cell).is_some_and(|best| best.total <= old);
        if old.is_infinite() || self.is_goal(cell) || is_accounted_for() {
            return 1;
        }
        self.costs[self.grid.node_of(cell) as usize] = f64::INFINITY;
        self.unsettled.push(cell);
        let mut doubted = std::mem::take(&mut self.doubted);
        let steps = self.steps(cell).map(|(next, cost)| (next, old + cost));
        let links = self.grid.links.entering(cell).iter();
        for (other, through) in steps.chain(links.map(|hop| (hop.from, cost_before(hop, old)))) {
            if (through..f64::INFINITY).contains(&self.at(other)) {
                doubted.push(other);
            }
        }
        self.doubted = doubted;
        2
    }

    /// Starts a wave that will fill a cell in, if its cost is too high.
    fn settle(&mut self, cell: Cell) {
        if self.is_goal(cell) {
            if self.at(cell) > 0.0 {
                self.costs[self.grid.node_of(cell) as usize] = 0.0;
                self.bands.push(Wave::new(0.0, cell, NO_STEP));
            }
        } else if let Some(best) = self.best_move(cell)
            && best.total < self.at(cell)
        {
            // The wave starts at the neighbour. Writing the cost here would let the cells that are
            // settled next build on it, in no useful order, and flood the queue with poor offers.
            self.bands.push(Wave::new(self.at(best.to), best.to, NO_STEP));
        }
    }

    fn spread(&mut self, budget: &mut u32) {
        let Self { grid, costs, bands, settings, .. } = self;
        let plain = grid.costs.is_plain() && grid.moves == Moves::Eight;
        let has_links = !grid.links.is_empty();
        let unit = grid.footprint(settings.size);
        let costs = &mut costs[..];
        let range = f64::from(settings.range);
        let mut left = *budget;
        while left > 0
            && let Some(wave) = bands.pop()
        {
            let cell = Cell::from(wave.cell.map(i32::from));
            let cost = f64::from_bits(wave.cost);
            if costs[grid.node_of(cell) as usize] != cost {
                continue;
            }
            left -= 1;
            let mut offer = |next: Cell, step: usize, total: f64| {
                let known = &mut costs[grid.node_of(next) as usize];
                if total < *known && total <= range {
                    *known = total;
                    bands.push(Wave::new(total, next, step));
                }
            };
            if plain {
                for step in ones(astar::onward(wave.came.into(), unit.steps(cell)).into()) {
                    offer(neighbour(cell, step), step, cost + step_length(step));
                }
            } else {
                let here = unit.cost(cell);
                for step in ones((unit.steps(cell) & NOT_BACKWARD[usize::from(wave.came)]).into()) {
                    let next = neighbour(cell, step);
                    let price = astar::step_cost(step_length(step), here, unit.cost(next), 0.0);
                    offer(next, step, cost + price);
                }
            }
            if has_links && grid.is_rough(cell) {
                for hop in grid.links.entering(cell).iter().filter(|hop| unit.fits(hop.from)) {
                    offer(hop.from, NO_STEP, cost_before(hop, cost));
                }
            }
        }
        *budget = left;
    }
}

/// The shortest range that holds both.
fn spanning(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    if a.is_empty() || b.is_empty() {
        return if a.is_empty() { b } else { a };
    }
    a.start.min(b.start)..a.end.max(b.end)
}
