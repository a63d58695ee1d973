//! The grid that flocks and crowds are sorted into, so that neighbours lie together in memory.
//!
//! Rows are one reach high and cells a quarter of it wide. Eight consecutive members of a row make
//! a block, which shares one short list of candidates. The grid wraps round, so its size depends
//! only on the number of members.

use std::ops::Range;

use crate::ids::resize;

/// The members in a block: one for each lane of a vector.
pub(crate) const LANES: usize = 8;
const CELLS_PER_REACH: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    column_bits: u32,
    row_bits: u32,
    /// Each member's cell, in the order given.
    keys: Vec<u32>,
    /// Where each cell begins in `order`, and lastly where they all end.
    starts: Vec<u32>,
    /// The members, by cell.
    pub order: Vec<u32>,
}

/// Up to [`LANES`] sorted places, and those that may be within reach of any of them.
pub(crate) struct Block {
    pub members: Range<usize>,
    pub candidates: [Range<usize>; 6],
}

impl Cells {
    /// Sorts points such that any two within `reach` are each other's candidates.
    #[inline(always)]
    pub fn sort(&mut self, xs: &[f32], ys: &[f32], reach: f32) {
        let rows_per_unit = 0.9999 / f64::from(reach);
        let columns_per_unit = rows_per_unit * CELLS_PER_REACH as f64;
        self.shape(xs.len(), extent(xs) * columns_per_unit, extent(ys) * rows_per_unit);
        let (shift, columns, rows) = (self.column_bits, 1 << self.column_bits, 1 << self.row_bits);
        resize(&mut self.keys, xs.len(), 0);
        for (key, (&x, &y)) in self.keys.iter_mut().zip(xs.iter().zip(ys)) {
            let (column, row) = (round(x, columns_per_unit), round(y, rows_per_unit));
            *key = (row & (rows - 1)) << shift | column & (columns - 1);
        }
        // A counting sort: count, sum to each cell's end, and fill each cell from its end.
        self.starts.clear();
        resize(&mut self.starts, (rows * columns) as usize + 1, 0);
        self.keys.iter().for_each(|&key| self.starts[key as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        resize(&mut self.order, xs.len(), 0);
        for (member, &key) in self.keys.iter().enumerate().rev() {
            let start = &mut self.starts[key as usize];
            *start -= 1;
            self.order[*start as usize] = member as u32;
        }
    }

    /// Shares the cells between the axes. An axis gets more than its half only if the other does
    /// not need it, so one stray member cannot starve an axis.
    fn shape(&mut self, count: usize, columns: f64, rows: f64) {
        let bits = |cells: usize| cells.next_power_of_two().ilog2();
        let total = bits((count + count / 2).max((16 * count).clamp(64, 4096)));
        let [columns, rows] = [columns, rows].map(|cells| bits(cells.min(1e9) as usize + 2));
        self.row_bits = rows.min((total / 2 - 1).max(total.saturating_sub(columns.max(4)))).max(2);
        self.column_bits = (total - self.row_bits).max(4);
    }

    pub fn rows(&self) -> Range<usize> {
        0..1 << self.row_bits
    }

    /// The first sorted place in a row.
    #[inline(always)]
    pub fn row_start(&self, row: usize) -> usize {
        self.starts[row << self.column_bits] as usize
    }

    /// The first place of each block of a row.
    #[inline(always)]
    pub fn blocks(&self, row: usize) -> impl Iterator<Item = usize> + use<> {
        (self.row_start(row)..self.row_start(row + 1)).step_by(LANES)
    }

    #[inline(always)]
    pub fn block(&self, row: usize, first: usize) -> Block {
        let (end, columns) = (self.row_start(row + 1).min(first + LANES), 1 << self.column_bits);
        let column = |place: usize| self.keys[self.order[place] as usize] as usize & (columns - 1);
        let width = (column(end - 1) - column(first) + 2 * CELLS_PER_REACH + 1).min(columns);
        let left = column(first).wrapping_sub(CELLS_PER_REACH) & (columns - 1);
        let mut candidates = [const { 0..0 }; 6];
        for near in 0..3 {
            let row = (row + near).wrapping_sub(1) & ((1 << self.row_bits) - 1);
            let start = |column: usize| self.starts[row * columns + column] as usize;
            // The cells of a row lie together, in two pieces if the row wraps.
            candidates[near] = start(left)..start((left + width).min(columns));
            if left + width > columns {
                candidates[near + 3] = start(0)..start(left + width - columns);
            }
        }
        Block { members: first..end, candidates }
    }
}

/// The low bits of the whole number nearest to `x * scale`, which adding 1.5 × 2⁵² leaves in the
/// mantissa. Past 2⁵¹, unequal `f32`s are out of each other's reach, so any cell will do.
#[inline(always)]
fn round(x: f32, scale: f64) -> u32 {
    (f64::from(x) * scale + 6_755_399_441_055_744.0).to_bits() as u32
}

/// The least and the greatest of some numbers, found in a way that the compiler can vectorise.
#[inline(always)]
pub(crate) fn least_and_most(values: &[f32]) -> (f32, f32) {
    // Flipping a negative number's lower bits makes integer order the order of the floats.
    let flip = |bits: i32| bits ^ (bits >> 31 & i32::MAX);
    let (mut least, mut most) = (i32::MAX, i32::MIN);
    for value in values {
        let key = flip(value.to_bits() as i32);
        (least, most) = (least.min(key), most.max(key));
    }
    (f32::from_bits(flip(least) as u32), f32::from_bits(flip(most) as u32))
}

#[inline(always)]
fn extent(values: &[f32]) -> f64 {
    let (least, most) = least_and_most(values);
    f64::from(most - least)
}
