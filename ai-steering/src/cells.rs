//! The grid that flocks and crowds are sorted into, so that neighbours lie together in memory.
//!
//! Rows are one reach high and cells a quarter of it wide. Eight consecutive members of a row make
//! a block, which shares one short list of candidates. In 3D the rows are stacked in layers, each
//! one reach deep. The grid wraps round, so its size depends only on the number of members.

use std::ops::Range;

use crate::ids::resize;

/// The members in a block: one for each lane of a vector.
pub(crate) const LANES: usize = 8;
const CELLS_PER_REACH: usize = 4;
/// The fewest bits of each axis for which a block's candidates do not wrap onto themselves.
const LEAST_BITS: [u32; 3] = [4, 2, 2];
/// The members that are sampled to find the extent of the bulk.
const SAMPLES: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    reach: f32,
    /// The numbers of columns, rows and layers are 2 to these powers.
    bits: [u32; 3],
    /// Each member's cell, in the order given.
    keys: Vec<u32>,
    /// Where each cell begins in `order`, and lastly where they all end.
    starts: Vec<u32>,
    /// The members, by cell.
    pub order: Vec<u32>,
}

/// Up to [`LANES`] sorted places, and those that may be within reach of any of them.
pub(crate) struct Block<const SPANS: usize = 6> {
    pub members: Range<usize>,
    pub candidates: [Range<usize>; SPANS],
}

impl Cells {
    /// Sorts points such that any two within `reach` are each other's candidates.
    #[inline(always)]
    pub fn sort(&mut self, xs: &[f32], ys: &[f32], reach: f32) {
        self.sort_axes([xs, ys], reach);
    }

    /// [`sort`](Self::sort) in two or three dimensions.
    #[inline(always)]
    pub fn sort_axes<const D: usize>(&mut self, axes: [&[f32]; D], reach: f32) {
        let count = axes[0].len();
        self.reach = reach;
        self.shape(axes);
        self.keys.clear();
        resize(&mut self.keys, count, 0);
        let mut shift = 0;
        for (axis, values) in axes.into_iter().enumerate() {
            let scale = self.cells_per_unit(axis);
            let mask = (1 << self.bits[axis]) - 1;
            for (key, &x) in self.keys.iter_mut().zip(values) {
                *key |= (round(x, scale) & mask) << shift;
            }
            shift += self.bits[axis];
        }
        // A counting sort: count, sum to each cell's end, and fill each cell from its end.
        self.starts.clear();
        resize(&mut self.starts, (1 << shift) + 1, 0);
        for &key in &self.keys {
            self.starts[key as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        resize(&mut self.order, count, 0);
        for (member, &key) in self.keys.iter().enumerate().rev() {
            let start = &mut self.starts[key as usize];
            *start -= 1;
            self.order[*start as usize] = member as u32;
        }
    }

    /// The reach of the last sort.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.reach
    }

    #[inline(always)]
    fn cells_per_unit(&self, axis: usize) -> f64 {
        // Just under 1, so that rounding never puts neighbours too many cells apart.
        let rows_per_unit = 0.9999 / f64::from(self.reach);
        if axis == 0 { rows_per_unit * CELLS_PER_REACH as f64 } else { rows_per_unit }
    }

    /// Shares the cells between the axes, by the extent of the members along each.
    #[inline(always)]
    fn shape<const D: usize>(&mut self, axes: [&[f32]; D]) {
        let count = axes[0].len();
        let total = bits_for((count + count / 2).max((16 * count).clamp(16 << (2 * D - 2), 4096)));
        let wanted = |axis: usize, extent: f64| {
            bits_for((extent * self.cells_per_unit(axis)).min(1e9) as usize + 2)
        };
        let mut whole = [0; D];
        for axis in 0..D {
            whole[axis] = wanted(axis, extent(axes[axis]));
        }
        let mut bits = share(total, whole);
        // A stray member can take cells from a long or flat flock, which then wraps many times.
        if count >= 16 * SAMPLES && (0..D).any(|axis| whole[axis] > bits[axis] + 1) {
            let bulk: [u32; D] = std::array::from_fn(|axis| wanted(axis, bulk_extent(axes[axis])));
            let wraps = |bits: [u32; 3]| -> u32 {
                (0..D).map(|axis| bulk[axis].saturating_sub(bits[axis])).sum()
            };
            let better = share(total, bulk);
            if wraps(better) < wraps(bits) {
                bits = better;
            }
        }
        self.bits = bits;
    }

    /// The rows of every layer.
    pub fn rows(&self) -> Range<usize> {
        0..1 << (self.bits[1] + self.bits[2])
    }

    /// The first sorted place in a row.
    #[inline(always)]
    pub fn row_start(&self, row: usize) -> usize {
        self.starts[row << self.bits[0]] as usize
    }

    /// The first place of each block of a row.
    #[inline(always)]
    pub fn blocks(&self, row: usize) -> impl Iterator<Item = usize> + use<> {
        (self.row_start(row)..self.row_start(row + 1)).step_by(LANES)
    }

    #[inline(always)]
    pub fn block(&self, row: usize, first: usize) -> Block {
        self.block_with_spans(row, first)
    }

    #[inline(always)]
    pub fn block_in_3d(&self, row: usize, first: usize) -> Block<18> {
        self.block_with_spans(row, first)
    }

    /// There are two spans for each of the 3 or 9 rows round the block.
    #[inline(always)]
    fn block_with_spans<const SPANS: usize>(&self, row: usize, first: usize) -> Block<SPANS> {
        let end = self.row_start(row + 1).min(first + LANES);
        let columns = 1 << self.bits[0];
        let column = |place: usize| self.keys[self.order[place] as usize] as usize & (columns - 1);
        let width = (column(end - 1) - column(first) + 2 * CELLS_PER_REACH + 1).min(columns);
        let left = column(first).wrapping_sub(CELLS_PER_REACH);
        let layer = row >> self.bits[1];
        let mut candidates = [const { 0..0 }; SPANS];
        for near in 0..SPANS / 2 {
            let corner =
                [left, (row + near % 3).wrapping_sub(1), (layer + near / 3).wrapping_sub(1)];
            [candidates[near], candidates[near + SPANS / 2]] = self.spans(corner, width);
        }
        Block { members: first..end, candidates }
    }

    /// The sorted places of `width` cells of a row. They lie together, in two pieces if they wrap.
    #[inline(always)]
    fn spans(&self, [column, row, layer]: [usize; 3], width: usize) -> [Range<usize>; 2] {
        let columns = 1 << self.bits[0];
        let left = column & (columns - 1);
        let row =
            row & ((1 << self.bits[1]) - 1) | (layer & ((1 << self.bits[2]) - 1)) << self.bits[1];
        let start = |column: usize| self.starts[row * columns + column] as usize;
        let right = left + width;
        let wrapped = if right > columns { start(0)..start(right - columns) } else { 0..0 };
        [start(left)..start(right.min(columns)), wrapped]
    }

    /// The sorted places that may be within any `radius` of a point, each only once.
    #[inline(always)]
    pub fn spans_within<const D: usize>(
        &self,
        centre: [f32; D],
        radius: f32,
    ) -> impl Iterator<Item = Range<usize>> {
        let mut corner = [0; 3];
        let mut sides = [1; 3];
        for axis in 0..D {
            let scale = self.cells_per_unit(axis);
            let cells = 1 << self.bits[axis];
            // The factor undoes the margin in `cells_per_unit`, and the 1 allows for rounding.
            let half = ((f64::from(radius) * scale * 1.0001) as usize).min(cells) + 1;
            corner[axis] = (round(centre[axis], scale) as usize).wrapping_sub(half);
            sides[axis] = (2 * half + 1).min(cells);
        }
        (0..sides[1] * sides[2]).flat_map(move |index| {
            let row = corner[1].wrapping_add(index % sides[1]);
            let layer = corner[2].wrapping_add(index / sides[1]);
            self.spans([corner[0], row, layer], sides[0])
        })
    }
}

fn bits_for(cells: usize) -> u32 {
    cells.next_power_of_two().ilog2()
}

/// Shares `total` bits between the axes. They go in turn to the axes that want more, so one stray
/// member cannot starve an axis, and the columns get what is left over.
fn share<const D: usize>(total: u32, wanted: [u32; D]) -> [u32; 3] {
    let mut bits = [0; 3];
    bits[..D].copy_from_slice(&LEAST_BITS[..D]);
    for _ in bits.iter().sum()..total {
        let needy = (0..D).filter(|&axis| bits[axis] < wanted[axis]);
        bits[needy.min_by_key(|&axis| bits[axis] - LEAST_BITS[axis]).unwrap_or(0)] += 1;
    }
    bits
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

/// The extent of a sample, without the few that are furthest out.
fn bulk_extent(values: &[f32]) -> f64 {
    let mut sample: [f32; SAMPLES] = std::array::from_fn(|i| values[values.len() / SAMPLES * i]);
    sample.sort_unstable_by(f32::total_cmp);
    // The factor makes up for the ends that are left out.
    1.1 * f64::from(sample[SAMPLES - 3] - sample[2])
}
