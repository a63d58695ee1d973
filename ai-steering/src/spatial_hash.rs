//! A spatial hash (Teschner and others, 2003) that keeps the cells of a row in adjacent buckets.
//!
//! Cell (x, y) of an infinite grid maps to bucket x + y × stride, modulo the number of buckets. A
//! query therefore reads one run of buckets for each row, and memory depends only on the number of
//! items. The stride is the table size divided by the golden ratio, as in Fibonacci hashing, so a
//! world of any shape covers the buckets evenly, even a long corridor.

use std::ops::Range;

use crate::Point;
use crate::vector::floor;

/// The strides of y and z, in 2³²nds of the table: the fractional parts of the golden ratio and of
/// √2, whose multiples are spread evenly. Further axes use multiples of these.
const STRIDES: [u32; 2] = [0x9E37_79B9, 0x6A09_E667];

/// Rows are near each other if they are at most this far apart on every axis.
const NEAR_ROWS: i32 = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SpatialHash<const D: usize> {
    cells_per_unit: f32,
    /// The number of buckets is 2 to this power.
    bits: u32,
    /// The minimum distance between the first buckets of two nearby rows. A query narrower than
    /// this cannot read a bucket twice.
    row_gap: usize,
}

/// Buckets that hold a row of cells, or part of one.
pub(crate) struct Run<const D: usize> {
    pub buckets: Range<usize>,
    pub row: Row<D>,
}

/// The row that a [`Run`] is read for. Rows share buckets, so without a test of the row, a query
/// could find an item twice.
#[derive(Clone, Copy)]
pub(crate) struct Row<const D: usize> {
    hasher: SpatialHash<D>,
    /// A cell of the row, or `None` if the query reads no bucket twice.
    cell: Option<[i32; D]>,
}

impl<const D: usize> Row<D> {
    /// Whether `point` belongs to this row and is at most `radius` from `centre`.
    #[inline]
    pub fn has_within(&self, point: &Point<D>, centre: &Point<D>, radius: f32) -> bool {
        let is_near = (point - centre).norm_squared() <= radius * radius;
        match self.cell {
            None => is_near,
            Some(cell) => is_near && self.hasher.cell(point)[1..] == cell[1..],
        }
    }
}

impl<const D: usize> SpatialHash<D> {
    /// Creates a hash function for `buckets` buckets, which must be a power of two up to 2³².
    pub fn new(cell_size: f32, buckets: usize) -> Self {
        let mut hasher =
            Self { cells_per_unit: 1.0 / cell_size, bits: buckets.ilog2(), row_gap: 0 };
        if D <= 3 {
            let depth = if D == 3 { NEAR_ROWS } else { 0 };
            let offsets =
                (0..=depth).flat_map(|z| (-NEAR_ROWS..=NEAR_ROWS).map(move |y| [0, y, z]));
            let starts = offsets
                .filter(|&offset| offset != [0; 3])
                .map(|offset| hasher.hash(std::array::from_fn(|axis| offset[axis])));
            let gap = starts.map(|start| start.min(buckets - start)).min();
            // The start of a row is rounded down, which can take one from a gap.
            hasher.row_gap = gap.unwrap_or(0).saturating_sub(1);
        }
        hasher
    }

    #[inline]
    pub fn buckets(&self) -> usize {
        1 << self.bits
    }

    #[inline]
    pub fn bucket(&self, point: &Point<D>) -> usize {
        self.hash(self.cell(point))
    }

    #[inline]
    pub fn cell(&self, point: &Point<D>) -> [i32; D] {
        std::array::from_fn(|axis| floor(point[axis] * self.cells_per_unit))
    }

    #[inline]
    fn hash(&self, cell: [i32; D]) -> usize {
        let mut fraction = 0u32;
        for (index, &coordinate) in cell[1..].iter().enumerate() {
            let stride = STRIDES[index % 2].wrapping_mul(index as u32 | 1);
            fraction = fraction.wrapping_add(stride.wrapping_mul(coordinate as u32));
        }
        let row_start = (u64::from(fraction) << self.bits >> 32) as usize;
        row_start.wrapping_add(cell[0] as usize) & (self.buckets() - 1)
    }

    /// The runs that hold everything within `radius` of `centre`, row by row. There are none for a
    /// negative or NaN radius.
    #[inline]
    pub fn near(self, centre: Point<D>, radius: f32) -> Runs<D> {
        let low = self.cell(&centre.map(|x| x - radius));
        let high = self.cell(&centre.map(|x| x + radius));
        let mut runs =
            Runs { hasher: self, low, high, may_repeat: true, next: None, pending: None };
        if radius >= 0.0 && (0..D).all(|axis| low[axis] <= high[axis]) {
            let side = |axis: usize| u64::from(high[axis].abs_diff(low[axis])) + 1;
            if (0..D).map(side).fold(1, u64::saturating_mul) > self.buckets() as u64 {
                let row = Row { hasher: self, cell: None };
                runs.pending = Some(Run { buckets: 0..self.buckets(), row });
            } else {
                let is_compact = (1..D).all(|axis| side(axis) <= NEAR_ROWS as u64 + 1);
                runs.may_repeat = !is_compact || side(0) > self.row_gap as u64;
                runs.next = Some(low);
            }
        }
        runs
    }
}

/// The result of [`SpatialHash::near`].
pub(crate) struct Runs<const D: usize> {
    hasher: SpatialHash<D>,
    /// The corner cells of the box that is searched.
    low: [i32; D],
    high: [i32; D],
    /// Whether two rows of the box might share a bucket.
    may_repeat: bool,
    /// The first cell of the next row.
    next: Option<[i32; D]>,
    /// A run to yield before the next row, such as the part of a row that wrapped around.
    pending: Option<Run<D>>,
}

impl<const D: usize> Iterator for Runs<D> {
    type Item = Run<D>;

    #[inline]
    fn next(&mut self) -> Option<Run<D>> {
        if self.pending.is_some() {
            return self.pending.take();
        }
        let mut cell = self.next.take()?;
        let row = Row { hasher: self.hasher, cell: self.may_repeat.then_some(cell) };
        let first = self.hasher.hash(cell);
        let end = first + self.high[0].abs_diff(self.low[0]) as usize + 1;
        let buckets = self.hasher.buckets();
        if end > buckets {
            self.pending = Some(Run { buckets: 0..end - buckets, row });
        }
        if let Some(axis) = (1..D).find(|&axis| cell[axis] < self.high[axis]) {
            cell[..axis].copy_from_slice(&self.low[..axis]);
            cell[axis] += 1;
            self.next = Some(cell);
        }
        Some(Run { buckets: first..end.min(buckets), row })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_world_shape_covers_the_buckets_evenly() {
        for bits in [12, 13, 16, 17] {
            let hasher = SpatialHash::<2>::new(1.0, 1 << bits);
            for width_bits in 0..=bits {
                let mut loads = vec![0; hasher.buckets()];
                for cell in 0..hasher.buckets() {
                    let position = [cell % (1 << width_bits), cell >> width_bits];
                    loads[hasher.bucket(&position.map(|x| x as f32).into())] += 1;
                }
                assert!(loads.iter().all(|&load| load <= 3), "{bits} {width_bits}");
            }
        }
    }
}
