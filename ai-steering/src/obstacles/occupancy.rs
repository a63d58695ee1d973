//! A coarse occupancy bitmap of the shapes, which rejects a query in open ground immediately.
//!
//! The upper boxes of a BVH also cover the empty space between shapes, so the tree alone would
//! descend many levels there and find nothing.

use std::ops::RangeInclusive;

use super::tree::Bounds;
use crate::{Point, Vector};

/// The cells along each side: one `u64` holds a row.
const SIDE: usize = 64;

#[derive(Debug)]
pub(super) struct Occupancy {
    origin: Point,
    cells_per_unit: Vector,
    rows: [u64; SIDE],
}

impl Occupancy {
    pub fn new(boxes: &[Bounds]) -> Self {
        let nothing = Bounds { low: Point::origin(), high: Point::origin() };
        let whole = boxes.iter().copied().reduce(Bounds::union).unwrap_or(nothing);
        let cells_per_unit = (whole.high - whole.low).map(|extent| SIDE as f32 / extent.max(1e-6));
        let mut occupancy = Self { origin: whole.low, cells_per_unit, rows: [0; SIDE] };
        for bounds in boxes {
            let (rows, columns) = occupancy.cells(bounds);
            for row in rows {
                occupancy.rows[row] |= columns;
            }
        }
        occupancy
    }

    /// If this is false, none of the boxes overlaps `area`.
    #[inline]
    pub fn may_overlap(&self, area: &Bounds) -> bool {
        let (mut rows, columns) = self.cells(area);
        rows.any(|row| self.rows[row] & columns != 0)
    }

    /// The rows that a box covers, and its columns as a mask. A larger coordinate never gives a
    /// smaller cell, so boxes that overlap always share a cell.
    #[inline]
    fn cells(&self, bounds: &Bounds) -> (RangeInclusive<usize>, u64) {
        let cell = |point: Point, axis: usize| {
            let cell = (point[axis] - self.origin[axis]) * self.cells_per_unit[axis];
            usize::from(cell as u8).min(SIDE - 1)
        };
        let from_left = u64::MAX << cell(bounds.low, 0);
        let to_right = u64::MAX >> (SIDE - 1 - cell(bounds.high, 0));
        (cell(bounds.low, 1)..=cell(bounds.high, 1), from_left & to_right)
    }
}
