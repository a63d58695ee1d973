//! The cells that a search is heading for, and the estimate of how far they are.

use super::{Cell, Moves};

/// With more goals than this, the estimate is the distance to the box round them all.
const FEW: usize = 16;

/// Cells of the map, in the order of their rows.
pub(super) struct Goals<'a> {
    cells: &'a [Cell],
    low: Cell,
    high: Cell,
    moves: Moves,
    /// No step costs less than this times its length.
    floor: f64,
}

pub(super) fn sort(cells: &mut [Cell]) {
    cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
}

/// The square of the straight distance between any two cells, on the map or off it.
pub(super) fn squared_gap(a: Cell, b: Cell) -> f64 {
    let (dx, dy) = (f64::from(a.x) - f64::from(b.x), f64::from(a.y) - f64::from(b.y));
    dx * dx + dy * dy
}

impl<'a> Goals<'a> {
    pub fn new(cells: &'a [Cell], moves: Moves, floor: f32) -> Self {
        let first = cells.first().copied().unwrap_or_default();
        let (low, high) = cells.iter().fold((first, first), |(l, h), c| (l.inf(c), h.sup(c)));
        Self { cells, low, high, moves, floor: if cells.is_empty() { 0.0 } else { floor.into() } }
    }

    /// A cost that no path from `cell` to a goal is below.
    #[inline]
    pub fn estimate(&self, cell: Cell) -> f64 {
        if (2..=FEW).contains(&self.cells.len()) {
            let distances = self.cells.iter().map(|&goal| self.moves.distance(cell, goal));
            return self.floor * distances.fold(f64::INFINITY, f64::min);
        }
        let dx = (self.low.x - cell.x).max(cell.x - self.high.x).max(0);
        let dy = (self.low.y - cell.y).max(cell.y - self.high.y).max(0);
        self.floor * self.moves.span(dx, dy)
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search_by_key(&(cell.y, cell.x), |goal| (goal.y, goal.x)).is_ok()
    }
}
