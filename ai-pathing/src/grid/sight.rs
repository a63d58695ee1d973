//! Line of sight and raycasts on a grid, and checking whether a path is still valid.
//!
//! Both kinds of line visit every cell that they pass through (Amanatides and Woo, "A fast voxel
//! traversal algorithm for ray tracing", 1987). Line of sight runs between cell centres in integer
//! arithmetic, so it is exact and symmetric.

use nalgebra::{Point2, Vector2};

use super::path::Leg;
use super::{Cell, Footprint, Grid, floor_to_i32};
use crate::{Hit, Path};

impl Grid {
    /// Whether the straight line between two cells' centres crosses only open cells. The answer is
    /// the same from either end. A line that passes exactly through a corner follows the move rule
    /// for diagonal steps.
    ///
    /// ```
    /// let grid = ai_pathing::Grid::from_fn(5, 5, |x, y| (x, y) != (2, 2))?;
    /// assert!(grid.line_of_sight([0, 0], [4, 1]));
    /// assert!(!grid.line_of_sight([0, 2], [4, 2]));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    #[doc(alias = "los")]
    pub fn line_of_sight(&self, a: impl Into<[i32; 2]>, b: impl Into<[i32; 2]>) -> bool {
        self.footprint(1).line_of_sight(a, b)
    }

    /// Whether a path, smoothed or not, is still valid. Call it after an edit, to decide whether to
    /// replan. Each leg must have line of sight, or an enabled link between its ends.
    ///
    /// ```
    /// let mut grid = ai_pathing::Grid::new(5, 5)?;
    /// let path = [[0, 0], [4, 0], [4, 4]];
    /// assert!(grid.path_holds(&path));
    /// grid.set_open([4, 2], false)?;
    /// assert!(!grid.path_holds(&path));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    #[doc(alias = "is_path_valid")]
    pub fn path_holds(&self, points: &[impl Into<[i32; 2]> + Copy]) -> bool {
        self.footprint(1).path_holds(points)
    }

    /// Like [`path_holds`](Self::path_holds), for a path that names its links. Each of those links
    /// must still be enabled, and every other leg must have line of sight.
    pub fn can_follow(&self, path: Path<'_, Cell>) -> bool {
        self.footprint(1).can_follow(path)
    }

    /// The first wall between two world points, if any. The edge of the map is a wall. A ray that
    /// starts in a wall, or has an end that is not finite, hits at its start.
    ///
    /// ```
    /// let grid = ai_pathing::Grid::from_fn(9, 1, |x, _| x != 4)?;
    /// let hit = grid.raycast([0.0, 0.5], [8.0, 0.5]).unwrap();
    /// assert_eq!(hit.point, [4.0, 0.5].into());
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn raycast(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Option<Hit> {
        let from = Point2::from(from.into());
        let to = Point2::from(to.into());
        let start = self.to_cell_units(from.into());
        let end = self.to_cell_units(to.into());
        let mut cell = start.map(floor_to_i32);
        if !self.is_open(cell) || end.iter().any(|x| !x.is_finite()) {
            return Some(Hit { point: from, normal: Vector2::zeros(), fraction: 0.0 });
        }
        let last = end.map(floor_to_i32);
        // The fraction of the ray at which it leaves a cell along an axis.
        let exit = |cell: [i32; 2], axis: usize| {
            if cell[axis] == last[axis] {
                return f32::INFINITY;
            }
            let edge = cell[axis] + i32::from(last[axis] > cell[axis]);
            (edge as f32 - start[axis]) / (end[axis] - start[axis])
        };
        let mut exits = [exit(cell, 0), exit(cell, 1)];
        while cell != last {
            let axis = usize::from(exits[1] < exits[0]);
            let step = if last[axis] > cell[axis] { 1 } else { -1 };
            cell[axis] += step;
            if !self.is_open(cell) {
                // `abs` turns −0 into +0.
                let fraction = exits[axis].abs();
                let mut normal = Vector2::zeros();
                normal[axis] = -step as f32;
                return Some(Hit { point: from + (to - from) * fraction, normal, fraction });
            }
            exits[axis] = exit(cell, axis);
        }
        None
    }
}

impl Footprint<'_> {
    /// [`Grid::line_of_sight`] for a unit of this size.
    pub fn line_of_sight(&self, a: impl Into<[i32; 2]>, b: impl Into<[i32; 2]>) -> bool {
        self.is_line_clear(Cell::from(a.into()), Cell::from(b.into()))
    }

    /// [`Grid::path_holds`] for a unit of this size.
    pub fn path_holds(&self, points: &[impl Into<[i32; 2]> + Copy]) -> bool {
        points.iter().all(|&point| self.fits(point))
            && points.windows(2).all(|leg| {
                self.grid.link_between(leg[0], leg[1]).is_some()
                    || self.line_of_sight(leg[0], leg[1])
            })
    }

    /// [`Grid::can_follow`] for a unit of this size.
    pub fn can_follow(&self, path: Path<'_, Cell>) -> bool {
        let is_valid = |leg: Leg| match leg.link {
            Some(_) => self.cost_of_leg(leg, &mut |_| 0.0).is_some(),
            None => self.is_line_clear(leg.from, leg.to),
        };
        path.points.iter().all(|&point| self.fits(point)) && path.legs().all(is_valid)
    }

    fn is_line_clear(&self, from: Cell, to: Cell) -> bool {
        if !self.fits(from) || !self.fits(to) {
            return false;
        }
        let mut previous = from;
        for cell in cells_on_line(from, to) {
            let is_diagonal = cell.x != previous.x && cell.y != previous.y;
            if is_diagonal {
                let one_side = self.fits([cell.x, previous.y]);
                let other_side = self.fits([previous.x, cell.y]);
                if !self.grid.moves.passes_between(one_side, other_side) {
                    return false;
                }
            }
            if !self.fits(cell) {
                return false;
            }
            previous = cell;
        }
        true
    }
}

/// The cells after `from` that the line between two cell centres passes through. It takes a
/// diagonal step only where it passes exactly through a corner.
#[inline]
pub(super) fn cells_on_line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let width = i64::from(from.x.abs_diff(to.x));
    let height = i64::from(from.y.abs_diff(to.y));
    let step = Vector2::new(to.x.cmp(&from.x) as i32, to.y.cmp(&from.y) as i32);
    // Positive if the line reaches the next column before the next row, and 0 at a corner.
    let mut error = width - height;
    let mut cell = from;
    std::iter::from_fn(move || {
        if cell == to {
            return None;
        }
        let across = i32::from(error >= 0);
        let down = i32::from(error <= 0);
        cell = Cell::new(cell.x + across * step.x, cell.y + down * step.y);
        error += 2 * (i64::from(down) * width - i64::from(across) * height);
        Some(cell)
    })
}
