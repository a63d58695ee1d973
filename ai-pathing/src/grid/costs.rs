//! What each cell costs, with the running totals that let an edit take constant time.

/// The least that a cell may cost.
pub const MIN_COST: f32 = 0.001;
/// The most that a cell may cost.
pub const MAX_COST: f32 = 1_000_000.0;

/// Costs are counted in bands an eighth of an octave wide: a float's top twelve bits.
const BAND_SHIFT: u32 = 20;
const FIRST_BAND: u32 = MIN_COST.to_bits() >> BAND_SHIFT;

const PLAIN: u32 = 1f32.to_bits();

fn band(cost: f32) -> usize {
    ((cost.to_bits() >> BAND_SHIFT) - FIRST_BAND) as usize
}

/// Holds no memory until a cell costs something other than 1.
#[derive(Clone, Debug, Default)]
pub(super) struct Costs {
    /// The bits of each cost, XOR those of 1. Plain ground is then zero, so the table starts as
    /// untouched pages and the first edit does not have to fill it.
    cells: Vec<u32>,
    bands: Vec<u32>,
    unusual: usize,
}

impl Costs {
    #[inline]
    pub fn get(&self, index: usize) -> f32 {
        f32::from_bits(self.cells.get(index).copied().unwrap_or(0) ^ PLAIN)
    }

    /// Sets one of `count` cells to a cost within range.
    pub fn set(&mut self, index: usize, cost: f32, count: usize) {
        let old = self.get(index);
        if self.cells.is_empty() {
            self.cells = vec![0; count];
            self.bands = vec![0; band(MAX_COST) + 1];
            self.bands[band(1.0)] = count as u32;
        }
        self.cells[index] = cost.to_bits() ^ PLAIN;
        self.bands[band(old)] -= 1;
        self.bands[band(cost)] += 1;
        self.unusual = self.unusual + usize::from(cost != 1.0) - usize::from(old != 1.0);
    }

    /// Whether every cell costs 1.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.unusual == 0
    }

    /// No cell costs less than this, and some cell costs at most an eighth more.
    pub fn floor(&self) -> f32 {
        if self.is_plain() {
            return 1.0;
        }
        let lowest = self.bands.iter().position(|&count| count > 0).unwrap_or(0);
        f32::from_bits((lowest as u32 + FIRST_BAND) << BAND_SHIFT)
    }
}
