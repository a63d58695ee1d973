//! Terrain costs, with a histogram that gives the heuristic a lower bound and that an edit updates
//! in constant time.

/// The lowest terrain cost that a cell can have.
pub const MIN_COST: f32 = 0.001;
/// The highest terrain cost that a cell can have.
pub const MAX_COST: f32 = 1_000_000.0;

/// A cost's histogram bin is its top twelve bits: the sign, the exponent and three bits of
/// mantissa. Each power of two therefore has eight bins.
const BIN_SHIFT: u32 = 20;
const FIRST_BIN: u32 = MIN_COST.to_bits() >> BIN_SHIFT;

const ONE: u32 = 1f32.to_bits();

fn bin(cost: f32) -> usize {
    ((cost.to_bits() >> BIN_SHIFT) - FIRST_BIN) as usize
}

/// Allocates nothing until a cell costs something other than 1.
#[derive(Clone, Debug, Default)]
pub(super) struct Costs {
    /// The bits of each cost, XOR those of 1. The default cost is then zero, so the array starts as
    /// untouched pages and the first edit does not have to fill it.
    cells: Vec<u32>,
    /// The number of cells in each bin.
    bins: Vec<u32>,
    /// The number of cells that do not cost 1.
    non_default: usize,
}

impl Costs {
    #[inline]
    pub fn get(&self, index: usize) -> f32 {
        f32::from_bits(self.cells.get(index).copied().unwrap_or(0) ^ ONE)
    }

    /// The highest cost in a square of `size` cells whose first cell is `index`, on a grid of this
    /// `width`. The grid must have terrain costs.
    pub fn max_in_square(&self, index: usize, size: usize, width: usize) -> f32 {
        // Positive floats order as their bits do, and the compiler vectorises a maximum of signed
        // integers but not of floats.
        let mut highest = 0;
        for row in 0..size {
            // Only a damaged save can place a unit beyond the last row.
            let first = index + row * width;
            for &bits in self.cells.get(first..first + size).unwrap_or_default() {
                highest = i32::max(highest, (bits ^ ONE) as i32);
            }
        }
        f32::from_bits(highest as u32)
    }

    /// Sets one of `count` cells to a valid cost.
    pub fn set(&mut self, index: usize, cost: f32, count: usize) {
        let old = self.get(index);
        if self.cells.is_empty() {
            self.cells = vec![0; count];
            self.bins = vec![0; bin(MAX_COST) + 1];
            self.bins[bin(1.0)] = count as u32;
        }
        self.cells[index] = cost.to_bits() ^ ONE;
        self.bins[bin(old)] -= 1;
        self.bins[bin(cost)] += 1;
        self.non_default = self.non_default + usize::from(cost != 1.0) - usize::from(old != 1.0);
    }

    /// Whether every cell costs 1.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        self.non_default == 0
    }

    /// A lower bound on every cell's cost. Some cell costs at most an eighth more.
    pub fn lower_bound(&self) -> f32 {
        if self.is_uniform() {
            return 1.0;
        }
        let lowest = self.bins.iter().position(|&count| count > 0).unwrap_or(0);
        f32::from_bits((lowest as u32 + FIRST_BIN) << BIN_SHIFT)
    }
}
