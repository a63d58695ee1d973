//! The simple subgoal graph (Uras, Koenig and Hernández, "Subgoal graphs for optimal pathfinding in
//! eight-neighbor grids", 2013), for uniform-cost grids.
//!
//! A shortest path needs to turn only at *subgoals*: cells that are diagonal to a convex corner of
//! a wall. Two subgoals are adjacent if the whole parallelogram of shortest paths between them is
//! free of walls and of other subgoals. The paper calls this direct-h-reachable.

use crate::grid::moves::{DIAGONAL, STEPS, neighbour};
use crate::grid::{Cell, Grid};

pub(super) fn is_subgoal(grid: &Grid, cell: Cell) -> bool {
    let open = |dx: i32, dy: i32| grid.is_open([cell.x + dx, cell.y + dy]);
    open(0, 0) && STEPS[4..].iter().any(|&[dx, dy]| !open(dx, dy) && open(dx, 0) && open(0, dy))
}

/// Calls `found` with each subgoal that is adjacent to `from`, and its distance. Returns the number
/// of diagonal steps taken, as a measure of the work.
///
/// `masked` is the grid with its subgoals turned into walls, so that one scan stops at either.
#[inline]
pub(super) fn for_each_adjacent(
    grid: &Grid,
    masked: &Grid,
    from: Cell,
    found: impl FnMut(Cell, f64),
) -> u32 {
    let mut scanner = Scanner { grid, masked, found };
    let clearances = [0, 1, 2, 3].map(|direction| scanner.scan(from, 0.0, direction, i32::MAX));
    let unit = grid.footprint(1);
    let mut steps = 0;
    for diagonal in 4..8 {
        let mut cell = from;
        let mut cost = 0.0;
        // Each scan is limited by the one before it, which keeps the parallelogram free.
        let directions = [diagonal % 4, (diagonal + 1) % 4];
        let mut limits = directions.map(|direction| clearances[direction]);
        while unit.steps(cell) >> diagonal & 1 == 1 {
            cell = neighbour(cell, diagonal);
            cost += DIAGONAL;
            steps += 1;
            if !masked.is_open(cell) {
                (scanner.found)(cell, cost);
                break;
            }
            for side in 0..2 {
                if limits[side] > 0 {
                    limits[side] = scanner.scan(cell, cost, directions[side], limits[side]);
                }
            }
        }
    }
    steps
}

struct Scanner<'a, F> {
    grid: &'a Grid,
    masked: &'a Grid,
    found: F,
}

impl<F: FnMut(Cell, f64)> Scanner<'_, F> {
    /// Scans straight from `cell`, and reports the subgoal that ends the scan if it is within
    /// `limit` cells. Returns the clearance: the number of free cells, up to `limit`.
    #[inline(always)]
    fn scan(&mut self, cell: Cell, cost: f64, direction: usize, limit: i32) -> i32 {
        let bits = &self.masked.bit_grids[direction];
        let position = bits.position(cell);
        let length = bits.open.distance_to(position + 1, false) as i32 + 1;
        if length <= limit && self.grid.bit_grids[direction].open.get(position + length as usize) {
            let [dx, dy] = STEPS[direction];
            let subgoal = Cell::new(cell.x + dx * length, cell.y + dy * length);
            (self.found)(subgoal, cost + f64::from(length));
        }
        limit.min(length - 1)
    }
}
