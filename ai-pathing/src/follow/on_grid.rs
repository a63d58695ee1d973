//! Path following on a grid.

use super::{Ground, Point, Walk};
use crate::grid::Moves;
use crate::{Cell, Grid};

/// The [`Ground`] for a circular agent on a grid. Paths must be in world units: convert cells with
/// [`Grid::centre`].
#[derive(Clone, Copy, Debug)]
pub struct OnGrid<'a> {
    /// The walls and costs.
    pub grid: &'a Grid,
    /// The clearance that a shortcut keeps from walls and from more expensive terrain, in world
    /// units. Use slightly less than the agent's radius, and less than half a cell for corridors
    /// one cell wide.
    pub radius: f32,
}

impl Ground for OnGrid<'_> {
    #[inline]
    fn spacing(&self) -> f32 {
        self.grid.cell_size()
    }

    #[inline]
    fn walk(&self, from: Point, to: Point) -> Option<Walk> {
        self.grid.straight_walk(from, to, self.radius)
    }

    #[inline]
    fn cost_at(&self, point: Point) -> f32 {
        self.grid.cost(self.grid.cell_at(point)).unwrap_or(1.0)
    }

    /// A diagonal step that clips a wall or expensive terrain detours through a cell beside it. If
    /// neither cell will do, the step passes exactly through the corner between them.
    fn approach(&self, from: Point, to: Point) -> Option<Point> {
        let grid = self.grid;
        let here = grid.cell_at(from);
        let there = grid.cell_at(to);
        let highest = grid.cost(there)?.max(grid.cost(here)?);
        if here.x.abs_diff(there.x) != 1 || here.y.abs_diff(there.y) != 1 {
            return grid.line_of_sight(here, there).then_some(to);
        }
        let beside = [Cell::new(there.x, here.y), Cell::new(here.x, there.y)];
        let is_good = |&cell: &Cell| grid.cost(cell).is_some_and(|cost| cost <= highest);
        if let Some(cell) = beside.into_iter().find(is_good) {
            return Some(grid.centre(cell));
        }
        let is_allowed =
            grid.moves() == Moves::EightSqueezing || beside.iter().any(|&cell| grid.is_open(cell));
        // Any line from within this cell through the corner goes on into the other cell.
        let corner = nalgebra::center(&grid.centre(here), &grid.centre(there));
        let to_corner = corner - from;
        let gap = to_corner.abs().max();
        // An agent that is almost on the corner has no reliable direction to it.
        let beyond = corner + to_corner * (0.5 * grid.cell_size() / gap);
        is_allowed.then_some(if gap > 0.01 * grid.cell_size() { beyond } else { to })
    }
}
