//! Straightening a refined path. Portals cause small detours, so stretches of the path are replaced
//! with cheaper ones that have a single bend.

use crate::grid::moves::{neighbour, step_between, step_length};
use crate::grid::path::{PathBuffer, bend};
use crate::grid::{Cell, Footprint, Moves, astar};

/// The lengths, in steps, of the stretches that are tried: from half a cluster to two clusters.
const SPANS: [usize; 3] = [16, 32, 64];

/// One cell of a path.
#[derive(Clone, Copy, Debug)]
struct PathCell {
    cell: Cell,
    /// The cell's terrain cost for the unit, and the path's cost up to the cell.
    terrain: f64,
    total: f64,
}

/// Scratch space for straightening.
#[derive(Debug, Default)]
pub(in crate::grid) struct Straightener {
    /// The path to straighten, as cells that are each one step from the last.
    pub(super) cells: Vec<Cell>,
    /// Whether to leave the path as it is, which is good enough for an unfinished search.
    pub(super) is_disabled: bool,
    path_cells: Vec<PathCell>,
    trial: Vec<PathCell>,
}

impl Straightener {
    /// Straightens `cells`, moves them to the end of `path`, and returns their cost.
    pub(super) fn flush(&mut self, unit: Footprint<'_>, path: &mut PathBuffer) -> f64 {
        let min_cost = f64::from(unit.grid.costs.lower_bound());
        self.path_cells.clear();
        for index in 0..self.cells.len() {
            let cell = self.cells[index];
            let current = match self.path_cells.last() {
                Some(last) => last.then(unit, step_between(last.cell, cell)),
                None => PathCell { cell, terrain: unit.cost(cell), total: 0.0 },
            };
            self.path_cells.push(current);
            let is_last = index + 1 == self.cells.len();
            // Stretches of each length overlap by half, so every detour is well inside one of them.
            for span in SPANS {
                if !self.is_disabled && (is_last || index % (span / 2) == 0) {
                    self.shorten(unit, min_cost, span);
                }
            }
        }
        self.cells.clear();
        for current in &self.path_cells {
            path.walk_to(current.cell);
        }
        self.path_cells.last().map_or(0.0, |last| last.total)
    }

    /// Replaces the last `span` steps if a path with one bend is cheaper.
    fn shorten(&mut self, unit: Footprint<'_>, min_cost: f64, span: usize) {
        let first = self.path_cells.len().saturating_sub(span + 1);
        let from = self.path_cells[first];
        let to = self.path_cells[self.path_cells.len() - 1].cell;
        let moves = unit.grid.moves;
        let corners = match moves {
            Moves::Four => [Cell::new(from.cell.x, to.y), Cell::new(to.x, from.cell.y)],
            _ => [bend(from.cell, to), bend(to, from.cell)],
        };
        for corner in corners {
            // The new path must win by more than rounding.
            let limit = self.path_cells[self.path_cells.len() - 1].total * (1.0 - 1e-9);
            let slack = limit - from.total - min_cost * moves.distance(from.cell, to);
            if slack > 0.0 && self.try_path(unit, from, [corner, to], min_cost, slack) {
                self.path_cells.truncate(first + 1);
                self.path_cells.extend(&self.trial);
            }
        }
    }

    /// Fills `trial` with the path through two corners. It fails at a wall, or as soon as it has
    /// cost `slack` more than it would on terrain that costs `min_cost`.
    #[inline]
    fn try_path(
        &mut self,
        unit: Footprint<'_>,
        mut current: PathCell,
        corners: [Cell; 2],
        min_cost: f64,
        slack: f64,
    ) -> bool {
        self.trial.clear();
        let mut limit = current.total + slack;
        for corner in corners {
            let step = step_between(current.cell, corner);
            for _ in 0..(corner - current.cell).abs().max() {
                if unit.steps(current.cell) >> step & 1 == 0 {
                    return false;
                }
                current = current.then(unit, step);
                limit += min_cost * step_length(step);
                if current.total >= limit {
                    return false;
                }
                self.trial.push(current);
            }
        }
        true
    }
}

impl PathCell {
    #[inline]
    fn then(&self, unit: Footprint<'_>, step: usize) -> Self {
        let cell = neighbour(self.cell, step);
        let terrain = unit.cost(cell);
        let total = self.total + astar::step_cost(step_length(step), self.terrain, terrain, 0.0);
        Self { cell, terrain, total }
    }
}
