//! Taking the kinks out of a path, by replacing stretches of it with cheaper walks of one bend.

use crate::grid::moves::{neighbour, step_between, step_length};
use crate::grid::route::{Trail, bend};
use crate::grid::{Cell, Footprint, Moves, astar};

/// The lengths, in steps, of the stretches that are tried: from half a cluster to two clusters.
const SPANS: [usize; 3] = [16, 32, 64];

#[derive(Clone, Copy, Debug)]
struct Stop {
    cell: Cell,
    /// What the cell costs the unit, and what the path costs up to it.
    ground: f64,
    total: f64,
}

/// Scratch space for straightening.
#[derive(Debug, Default)]
pub(in crate::grid) struct Straightener {
    /// The path to straighten, as cells that are each a step from the last.
    pub(super) cells: Vec<Cell>,
    /// Whether to pass the path on as it is, as is good enough while its search is not finished.
    pub(super) is_idle: bool,
    stops: Vec<Stop>,
    trial: Vec<Stop>,
}

impl Straightener {
    /// Moves `cells` to the end of `trail`, straightened, and gives their cost.
    pub(super) fn flush(&mut self, unit: Footprint<'_>, trail: &mut Trail) -> f64 {
        let floor = f64::from(unit.grid.costs.floor());
        self.stops.clear();
        for index in 0..self.cells.len() {
            let cell = self.cells[index];
            let stop = match self.stops.last() {
                Some(last) => last.then(unit, step_between(last.cell, cell)),
                None => Stop { cell, ground: unit.cost(cell), total: 0.0 },
            };
            self.stops.push(stop);
            let is_last = index + 1 == self.cells.len();
            // Stretches of each length overlap by half, so every kink is well inside one of them.
            for span in SPANS {
                if !self.is_idle && (is_last || index % (span / 2) == 0) {
                    self.shorten(unit, floor, span);
                }
            }
        }
        self.cells.clear();
        for stop in &self.stops {
            trail.walk_to(stop.cell);
        }
        self.stops.last().map_or(0.0, |last| last.total)
    }

    /// Replaces the last `span` steps if a walk with one bend is cheaper.
    fn shorten(&mut self, unit: Footprint<'_>, floor: f64, span: usize) {
        let first = self.stops.len().saturating_sub(span + 1);
        let from = self.stops[first];
        let to = self.stops[self.stops.len() - 1].cell;
        let moves = unit.grid.moves;
        let corners = match moves {
            Moves::Four => [Cell::new(from.cell.x, to.y), Cell::new(to.x, from.cell.y)],
            _ => [bend(from.cell, to), bend(to, from.cell)],
        };
        for corner in corners {
            // The new walk must win by more than rounding.
            let limit = self.stops[self.stops.len() - 1].total * (1.0 - 1e-9);
            let slack = limit - from.total - floor * moves.distance(from.cell, to);
            if slack > 0.0 && self.try_walk(unit, from, [corner, to], floor, slack) {
                self.stops.truncate(first + 1);
                self.stops.extend(&self.trial);
            }
        }
    }

    /// Fills `trial` with the walk through two corners. It fails at a wall, or as soon as it has
    /// paid `slack` more than it would on ground that costs `floor`.
    #[inline]
    fn try_walk(
        &mut self,
        unit: Footprint<'_>,
        mut stop: Stop,
        corners: [Cell; 2],
        floor: f64,
        slack: f64,
    ) -> bool {
        self.trial.clear();
        let mut limit = stop.total + slack;
        for corner in corners {
            let step = step_between(stop.cell, corner);
            for _ in 0..(corner - stop.cell).abs().max() {
                if unit.steps(stop.cell) >> step & 1 == 0 {
                    return false;
                }
                stop = stop.then(unit, step);
                limit += floor * step_length(step);
                if stop.total >= limit {
                    return false;
                }
                self.trial.push(stop);
            }
        }
        true
    }
}

impl Stop {
    #[inline]
    fn then(&self, unit: Footprint<'_>, step: usize) -> Self {
        let cell = neighbour(self.cell, step);
        let ground = unit.cost(cell);
        let total = self.total + astar::step_cost(step_length(step), self.ground, ground, 0.0);
        Self { cell, ground, total }
    }
}
