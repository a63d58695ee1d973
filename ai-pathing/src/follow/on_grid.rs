//! A grid as the ground of a follower.

use super::{Ground, Point, Walk};
use crate::grid::Moves;
use crate::{Cell, Grid};

/// A disc on a grid. Paths are in world units.
#[derive(Clone, Copy, Debug)]
pub struct OnGrid<'a> {
    /// The walls and costs.
    pub grid: &'a Grid,
    /// How far a short cut keeps from walls and from more expensive ground, in world units.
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

    /// A diagonal step that grazes a wall or expensive ground goes by the better of the two cells
    /// beside it. If both are bad, it goes exactly through the corner between them.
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
        let beyond = corner + to_corner * (0.5 * grid.cell_size() / gap);
        is_allowed.then_some(if gap > 0.01 * grid.cell_size() { beyond } else { to })
    }
}
