//! The corner graph of plain ground (Uras and Koenig's simple subgoal graph).
//!
//! A shortest path turns only at cells diagonal to a wall's corner. Two such cells are joined when
//! the whole parallelogram of shortest walks between them is clear of walls and of other corners.

use super::moves::{DIAGONAL, STEPS, neighbour};
use super::{Cell, Grid};

pub(super) fn is_corner(grid: &Grid, cell: Cell) -> bool {
    let open = |dx: i32, dy: i32| grid.is_open([cell.x + dx, cell.y + dy]);
    open(0, 0) && STEPS[4..].iter().any(|&[dx, dy]| !open(dx, dy) && open(dx, 0) && open(0, dy))
}

/// Reports each corner that is joined to `from`, with its distance. `between` is the grid with its
/// corners made into walls. Returns the number of diagonal steps that it took.
#[inline]
pub(super) fn for_each_joined(
    grid: &Grid,
    between: &Grid,
    from: Cell,
    mut found: impl FnMut(Cell, f64),
) -> u32 {
    // Runs from `cell`, reports a corner that ends the run within `limit`, and gives the free length.
    let run = |cell: Cell,
               cost: f64,
               heading: usize,
               limit: i32,
               found: &mut dyn FnMut(Cell, f64)| {
        let (lanes, [dx, dy]) = (&between.lanes[heading], STEPS[heading]);
        let at = lanes.position(cell);
        let length = lanes.open.distance_to(at + 1, false) as i32 + 1;
        if length <= limit && grid.lanes[heading].open.get(at + length as usize) {
            found(Cell::new(cell.x + dx * length, cell.y + dy * length), cost + f64::from(length));
        }
        limit.min(length - 1)
    };
    let widths = [0, 1, 2, 3].map(|heading| run(from, 0.0, heading, i32::MAX, &mut found));
    let unit = grid.footprint(1);
    let mut steps = 0;
    for diagonal in 4..8 {
        let (mut cell, mut cost) = (from, 0.0);
        let mut sides =
            [diagonal % 4, (diagonal + 1) % 4].map(|heading| (heading, widths[heading]));
        while unit.steps(cell) >> diagonal & 1 == 1 {
            (cell, cost) = (neighbour(cell, diagonal), cost + DIAGONAL);
            steps += 1;
            if !between.is_open(cell) {
                found(cell, cost);
                break;
            }
            for (heading, limit) in sides.iter_mut().filter(|side| side.1 > 0) {
                *limit = run(cell, cost, *heading, *limit, &mut found);
            }
        }
    }
    steps
}
