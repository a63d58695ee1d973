//! The uniform grid that flocks and crowds are sorted into, so that neighbours are adjacent in
//! memory.
//!
//! Let `range` be the distance within which two members must find each other. A row of the grid is
//! `range` high, and a cell is a quarter of `range` wide. After a counting sort by cell, eight
//! consecutive members of a row form a *block*, with one member for each SIMD lane. The whole block
//! shares one list of *candidates*: the members of a few cells in its own row and the two adjacent
//! rows. In 3D the rows are stacked in layers, each `range` deep.
//!
//! The grid wraps around on every axis, so its size depends only on the number of members. A
//! *sorted index* is a position in the sorted order.

use std::ops::Range;

use crate::ids::resize;

/// The number of SIMD lanes, which is also the number of members in a block.
pub(crate) const LANES: usize = 8;
/// Narrow cells keep a block's candidates close to the block's own extent along the row.
const CELLS_PER_RANGE: usize = 4;
/// The fewest bits for each axis such that a block's candidates do not wrap onto themselves.
const MIN_BITS: [u32; 3] = [4, 2, 2];
/// The sample size for estimating the extent of the members without outliers.
const SAMPLES: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    range: f32,
    /// The numbers of columns, rows and layers are 2 to these powers.
    bits: [u32; 3],
    /// Each member's cell, in the order given.
    keys: Vec<u32>,
    /// The index in `order` at which each cell starts, followed by the total.
    starts: Vec<u32>,
    /// The original index of the member at each sorted index.
    pub order: Vec<u32>,
}

/// The sorted indices of up to [`LANES`] members, and of everything that may be in range of them.
pub(crate) struct Block<const SPANS: usize = 6> {
    pub members: Range<usize>,
    pub candidates: [Range<usize>; SPANS],
}

impl Cells {
    /// Sorts 2D or 3D points so that any two within `range` are candidates of each other.
    #[inline(always)]
    pub fn sort<const D: usize>(&mut self, axes: [&[f32]; D], range: f32) {
        let count = axes[0].len();
        self.range = range;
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
        // Counting sort: count each cell, take prefix sums, then fill each cell from its end.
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

    /// The range of the last sort.
    #[inline(always)]
    pub fn range(&self) -> f32 {
        self.range
    }

    #[inline(always)]
    fn cells_per_unit(&self, axis: usize) -> f64 {
        // Just under 1, so that rounding never puts neighbours too many cells apart.
        let rows_per_unit = 0.9999 / f64::from(self.range);
        if axis == 0 { rows_per_unit * CELLS_PER_RANGE as f64 } else { rows_per_unit }
    }

    /// Divides the cells between the axes, in proportion to the members' extent along each.
    #[inline(always)]
    fn shape<const D: usize>(&mut self, axes: [&[f32]; D]) {
        let count = axes[0].len();
        // A large grid has 1.5 cells for each member, which keeps memory low. A small grid can
        // afford up to 16, and needs at least the cells that `MIN_BITS` asks for.
        let small_grid = (16 * count).clamp(16 << (2 * D - 2), 4096);
        let total = bits_for((count + count / 2).max(small_grid));
        let needed_bits = |axis: usize, extent: f64| {
            bits_for((extent * self.cells_per_unit(axis)).min(1e9) as usize + 2)
        };
        let mut full_bits = [0; D];
        for axis in 0..D {
            full_bits[axis] = needed_bits(axis, extent(axes[axis]));
        }
        let mut bits = divide_bits(total, full_bits);
        // One distant outlier can take cells from the long axis of a flock, which then wraps many
        // times. In that case, size the axes without the outliers.
        if count >= 16 * SAMPLES && (0..D).any(|axis| full_bits[axis] > bits[axis] + 1) {
            let bulk: [u32; D] =
                std::array::from_fn(|axis| needed_bits(axis, bulk_extent(axes[axis])));
            let wraps = |bits: [u32; 3]| -> u32 {
                (0..D).map(|axis| bulk[axis].saturating_sub(bits[axis])).sum()
            };
            let better = divide_bits(total, bulk);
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

    /// The first sorted index in a row.
    #[inline(always)]
    pub fn row_start(&self, row: usize) -> usize {
        self.starts[row << self.bits[0]] as usize
    }

    /// The first sorted index of each block in a row.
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

    /// The block that starts at `first`. It has two spans for each of the 3 (in 2D) or 9 (in 3D)
    /// surrounding rows, because a span may wrap.
    #[inline(always)]
    fn block_with_spans<const SPANS: usize>(&self, row: usize, first: usize) -> Block<SPANS> {
        let end = self.row_start(row + 1).min(first + LANES);
        let columns = 1 << self.bits[0];
        let column = |sorted_index: usize| {
            self.keys[self.order[sorted_index] as usize] as usize & (columns - 1)
        };
        let width = (column(end - 1) - column(first) + 2 * CELLS_PER_RANGE + 1).min(columns);
        let left = column(first).wrapping_sub(CELLS_PER_RANGE);
        let layer = row >> self.bits[1];
        let mut candidates = [const { 0..0 }; SPANS];
        for near in 0..SPANS / 2 {
            let corner =
                [left, (row + near % 3).wrapping_sub(1), (layer + near / 3).wrapping_sub(1)];
            [candidates[near], candidates[near + SPANS / 2]] = self.spans(corner, width);
        }
        Block { members: first..end, candidates }
    }

    /// The sorted indices of `width` consecutive cells of a row. The second range is empty unless
    /// the cells wrap.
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

    /// The sorted indices that may be within `radius` of `centre`, each listed once. The radius may
    /// exceed the grid's range.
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

/// Divides `total` bits between the axes. Bits go round-robin to the axes that need more, so that
/// an outlier on one axis cannot starve another. The columns get any that are left.
fn divide_bits<const D: usize>(total: u32, needed_bits: [u32; D]) -> [u32; 3] {
    let mut bits = [0; 3];
    bits[..D].copy_from_slice(&MIN_BITS[..D]);
    for _ in bits.iter().sum()..total {
        let short_axes = (0..D).filter(|&axis| bits[axis] < needed_bits[axis]);
        bits[short_axes.min_by_key(|&axis| bits[axis] - MIN_BITS[axis]).unwrap_or(0)] += 1;
    }
    bits
}

/// The low 32 bits of the integer nearest to `x * scale`.
///
/// Adding 1.5 × 2⁵² leaves that integer in the mantissa, and vectorises better than a cast. The
/// trick fails above 2⁵¹, but distinct `f32` values are then out of each other's range, so any cell
/// is correct.
#[inline(always)]
fn round(x: f32, scale: f64) -> u32 {
    (f64::from(x) * scale + 6_755_399_441_055_744.0).to_bits() as u32
}

/// The minimum and maximum of `values`. It compares integers so that the compiler can vectorise it.
#[inline(always)]
pub(crate) fn min_and_max(values: &[f32]) -> (f32, f32) {
    // Flipping a negative number's lower bits makes integer order the order of the floats.
    let flip = |bits: i32| bits ^ (bits >> 31 & i32::MAX);
    let mut min = i32::MAX;
    let mut max = i32::MIN;
    for value in values {
        let key = flip(value.to_bits() as i32);
        min = min.min(key);
        max = max.max(key);
    }
    (f32::from_bits(flip(min) as u32), f32::from_bits(flip(max) as u32))
}

#[inline(always)]
fn extent(values: &[f32]) -> f64 {
    let (min, max) = min_and_max(values);
    f64::from(max - min)
}

/// The extent of a sample of `values`, without the two most extreme at each end.
fn bulk_extent(values: &[f32]) -> f64 {
    let mut sample: [f32; SAMPLES] = std::array::from_fn(|i| values[values.len() / SAMPLES * i]);
    sample.sort_unstable_by(f32::total_cmp);
    // The factor makes up for the ends that are left out.
    1.1 * f64::from(sample[SAMPLES - 3] - sample[2])
}
