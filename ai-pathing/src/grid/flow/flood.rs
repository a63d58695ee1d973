//! Filling a flow field, and mending it.
//!
//! After an edit, each cell whose cost no neighbour accounts for is emptied, along with all that
//! depended on it. Those cells then take the best that their neighbours offer, and Dijkstra's
//! algorithm spreads whatever has improved. A first build is the same with only the goals to settle.

use super::FlowField;
use super::bands::Wave;
use crate::grid::moves::{neighbour, ones, step_length};
use crate::grid::{Cell, Grid, Moves, astar};

impl FlowField {
    pub(super) fn start_over(&mut self) {
        self.costs[std::mem::take(&mut self.filled)].fill(f64::INFINITY);
        self.doubted.clear();
        self.unsettled.clone_from(&self.goals);
        self.ready_to_flood();
    }

    /// Empties the queue, and widens `filled` to the rows that are within range of a goal.
    fn ready_to_flood(&mut self) {
        let (floor, width) = (self.grid.costs.floor(), self.grid.width());
        self.bands.reset(floor);
        if let Some((first, last)) = self.goals.first().zip(self.goals.last()) {
            let reach = (self.settings.range / floor).min(self.grid.height as f32) as usize + 1;
            let (start, end) = (
                (first.y as usize).saturating_sub(reach),
                self.grid.height().min(last.y as usize + reach + 1),
            );
            let start = if self.filled.is_empty() {
                start * width
            } else {
                self.filled.start.min(start * width)
            };
            self.filled = start..self.filled.end.max(end * width);
        }
    }

    /// Copies what has changed in `grid`, and doubts every cell whose steps it can affect.
    pub(super) fn take_up_edits(&mut self, grid: &Grid) {
        if grid.shape() != self.grid.shape() {
            self.grid = grid.clone();
            (self.costs, self.filled) = (vec![f64::INFINITY; grid.cell_count()], 0..0);
            self.goals.retain(|&goal| grid.contains(goal));
            return self.start_over();
        }
        let (size, doubted) = (grid.footprint(self.settings.size).size, &mut self.doubted);
        let too_many = grid.cell_count().max(1024);
        self.grid.copy_edits(grid, |edit| {
            let row = |y: i32| (edit.x - size..=edit.x + 1).map(move |x| Cell::new(x, y));
            if doubted.len() < too_many {
                doubted.extend(
                    (edit.y - size..=edit.y + 1).flat_map(row).filter(|&c| grid.contains(c)),
                );
            }
        });
        self.ready_to_flood();
        if self.doubted.len() >= too_many {
            return self.start_over();
        }
        self.unsettled.clone_from(&self.doubted);
    }

    /// Does the work in hand, and says whether it is all done.
    pub(super) fn work(&mut self, budget: &mut u32) -> bool {
        while *budget > 0 {
            if let Some(cell) = self.doubted.pop() {
                self.doubt(cell);
            } else if let Some(cell) = self.unsettled.pop() {
                self.settle(cell);
            } else {
                self.spread(budget);
                break;
            }
            *budget -= 1;
        }
        self.doubted.is_empty() && self.unsettled.is_empty() && self.bands.is_empty()
    }

    /// What a cell should cost, going by its neighbours.
    fn offer(&self, cell: Cell) -> f64 {
        let is_goal = self.goals.binary_search_by_key(&(cell.y, cell.x), |g| (g.y, g.x)).is_ok();
        if is_goal && self.grid.footprint(self.settings.size).fits(cell) {
            return 0.0;
        }
        self.best_step(cell).map_or(f64::INFINITY, |best| best.0)
    }

    fn doubt(&mut self, cell: Cell) {
        let old = self.at(cell);
        if old.is_finite() && self.offer(cell) > old {
            self.costs[self.grid.node_of(cell) as usize] = f64::INFINITY;
            self.unsettled.push(cell);
            let mut doubted = std::mem::take(&mut self.doubted);
            let dependants =
                self.steps(cell).filter(|&(_, next, cost)| self.at(next) >= old + cost);
            doubted.extend(dependants.map(|step| step.1).filter(|&next| self.at(next).is_finite()));
            self.doubted = doubted;
        }
    }

    fn settle(&mut self, cell: Cell) {
        let cost = self.offer(cell);
        if cost < self.at(cell) && cost <= f64::from(self.settings.range) {
            self.costs[self.grid.node_of(cell) as usize] = cost;
            self.bands.push(Wave::new(cost, cell, 8));
        }
    }

    fn spread(&mut self, budget: &mut u32) {
        let plain = self.grid.costs.is_plain() && self.grid.moves == Moves::Eight;
        let (Self { grid, costs, bands, settings, .. }, mut left) = (self, *budget);
        let (unit, costs, range) =
            (grid.footprint(settings.size), &mut costs[..], f64::from(settings.range));
        while left > 0
            && let Some(wave) = bands.pop()
        {
            let (cell, cost) = (Cell::from(wave.cell.map(i32::from)), f64::from_bits(wave.cost));
            if costs[grid.node_of(cell) as usize] != cost {
                continue;
            }
            left -= 1;
            let mut offer = |step: usize, price: f64| {
                let next = neighbour(cell, step);
                let known = &mut costs[grid.node_of(next) as usize];
                if cost + price < *known && cost + price <= range {
                    *known = cost + price;
                    bands.push(Wave::new(*known, next, step));
                }
            };
            if plain {
                ones(astar::onward(wave.came.into(), unit.steps(cell)).into())
                    .for_each(|step| offer(step, step_length(step)));
            } else {
                let price = |step: usize| {
                    astar::step_cost(
                        step_length(step),
                        unit.cost(cell),
                        unit.cost(neighbour(cell, step)),
                        0.0,
                    )
                };
                ones(unit.steps(cell).into()).for_each(|step| offer(step, price(step)));
            }
        }
        *budget = left;
    }
}

impl Grid {
    /// Makes this grid like `other`, which has the same shape, and reports each cell that differed.
    fn copy_edits(&mut self, other: &Self, mut changed: impl FnMut(Cell)) {
        let stride = self.rows().stride;
        for word in 0..(self.height() + 1) * stride / 64 {
            for bit in ones(self.rows().open.word(word) ^ other.rows().open.word(word)) {
                let at = word * 64 + bit;
                let cell = Cell::new((at % stride) as i32 - 1, (at / stride) as i32 - 1);
                self.flip(cell);
                changed(cell);
            }
        }
        if self.content != other.content {
            for node in 0..self.cell_count() {
                if self.costs.get(node) != other.costs.get(node) {
                    self.price(node, other.costs.get(node));
                    changed(self.cell_of(node as u32));
                }
            }
        }
    }
}
