//! Where a grid lies in the game's world, and rays cast across it.

use nalgebra::{Point2, Vector2};

use super::{Cell, Grid};
use crate::{Error, Hit};

impl Grid {
    /// The same grid with the outer corner of cell (0, 0) at `origin`, and cells `cell_size` wide.
    /// A new grid has its origin at zero and cells of 1.
    pub fn placed(mut self, origin: impl Into<[f32; 2]>, cell_size: f32) -> Result<Self, Error> {
        let origin = origin.into();
        if let Some(&value) = origin.iter().find(|value| !value.is_finite()) {
            return Err(Error::Number { name: "origin", value, rule: "finite" });
        }
        if !(cell_size.is_normal() && cell_size > 0.0) {
            return Err(Error::Number { name: "cell_size", value: cell_size, rule: "above zero" });
        }
        (self.origin, self.cell_size) = (origin.into(), cell_size);
        Ok(self)
    }

    /// The outer corner of cell (0, 0).
    pub fn origin(&self) -> Point2<f32> {
        self.origin
    }

    /// A cell's width in world units.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The cell under a world point. It may be off the map, and is if the point is NaN.
    #[inline]
    pub fn cell_at(&self, point: impl Into<[f32; 2]>) -> Cell {
        let [x, y] = self.in_cells(point.into());
        Cell::new(floor(x), floor(y))
    }

    /// The world point in the middle of a cell.
    #[inline]
    pub fn centre(&self, cell: impl Into<[i32; 2]>) -> Point2<f32> {
        let [x, y] = cell.into();
        self.origin + Vector2::new(x as f32 + 0.5, y as f32 + 0.5) * self.cell_size
    }

    /// The first wall between two world points, if any. The edge of the map is a wall, and a ray
    /// with an end that is not finite hits at once.
    pub fn raycast(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Option<Hit> {
        let (from, to) = (Point2::from(from.into()), Point2::from(to.into()));
        let (start, end) = (self.in_cells(from.into()), self.in_cells(to.into()));
        let mut cell = [floor(start[0]), floor(start[1])];
        if !self.is_open(cell) || end.iter().any(|x| !x.is_finite()) {
            return Some(Hit { point: from, normal: Vector2::zeros(), fraction: 0.0 });
        }
        let last = [floor(end[0]), floor(end[1])];
        // The fraction at which the ray leaves the present cell along an axis.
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
                let (fraction, mut normal) = (exits[axis].abs(), Vector2::zeros());
                normal[axis] = -step as f32;
                return Some(Hit { point: from + (to - from) * fraction, normal, fraction });
            }
            exits[axis] = exit(cell, axis);
        }
        None
    }

    #[inline]
    pub(super) fn in_cells(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [(x - self.origin.x) / self.cell_size, (y - self.origin.y) / self.cell_size]
    }
}

/// Rounds down without the library call that `f32::floor` is on plain x86-64. NaN gives -1.
#[inline]
fn floor(value: f32) -> i32 {
    let whole = value as i32;
    if whole as f32 <= value { whole } else { whole.saturating_sub(1) }
}
