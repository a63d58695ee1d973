//! The cheapest ways within one cluster to several of its cells at once.
//!
//! This is the Bellman-Ford algorithm in raster order, also called fast sweeping. Every source has
//! a lane of its own, and all lanes do the same arithmetic, which the compiler turns into SIMD.

use super::layout::CLUSTER;
use crate::grid::moves::STEPS;
use crate::grid::{Area, Cell, Footprint, Moves};

/// The sources of one flood.
pub(super) const LANES: usize = 8;
/// A cluster's side with a margin of one cell, and the cells of that square.
const SIDE: usize = CLUSTER as usize + 3;
pub(super) const CELLS: usize = SIDE * SIDE;
/// What each of `STEPS` adds to an index.
const OFFSETS: [isize; 8] = {
    let mut offsets = [0; 8];
    let mut step = 0;
    while step < 8 {
        offsets[step] = STEPS[step][0] as isize + STEPS[step][1] as isize * SIDE as isize;
        step += 1;
    }
    offsets
};

/// In place of a step: the cell is the source, or has no way to it.
pub(super) const ARRIVED: u32 = 8;
pub(super) const NO_WAY: u32 = 15;

/// Each step multiplies the total by this, so that the total rises even where a cheap step after
/// expensive ones would be lost in rounding. The ways therefore have no cycles.
const RISE: f32 = 1.0 + 2.0 * f32::EPSILON;
/// Totals within this factor count as equal, as they may differ only by rounding.
const TIE: f32 = 1.000_01;

type Lanes = [f32; LANES];

/// For each cell, four bits a lane: the step toward that lane's source.
pub(super) type Ways = [u32; CELLS];

/// The index of a cell of a cluster or of its margin.
#[inline]
pub(super) fn index(area: Area, cell: Cell) -> usize {
    (cell.y - area.min.y + 1) as usize * SIDE + (cell.x - area.min.x + 1) as usize
}

/// What each place in a cluster and its margin costs a unit; infinite where it does not fit.
pub(super) struct Ground {
    pub area: Area,
    pub costs: [f32; CELLS],
}

impl Ground {
    pub fn new(unit: Footprint<'_>, area: Area) -> Self {
        let mut costs = [f32::INFINITY; CELLS];
        for cell in area.grown(1).cells().filter(|&cell| unit.fits(cell)) {
            costs[index(area, cell)] = unit.cost(cell) as f32;
        }
        Self { area, costs }
    }

    #[inline]
    pub fn cost(&self, cell: Cell) -> f32 {
        self.costs[index(self.area, cell)]
    }
}

pub(super) struct Flood {
    area: Area,
    diagonals: bool,
    /// What each of `STEPS` costs from each cell; infinite if it is not allowed.
    prices: [[f32; 8]; CELLS],
    totals: [Lanes; CELLS],
}

#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    // Unlike `f32::min`, this is one instruction.
    if a < b { a } else { b }
}

impl Flood {
    pub fn new(ground: &Ground, moves: Moves) -> Self {
        let area = ground.area;
        let mut flood = Self {
            area,
            diagonals: moves != Moves::Four,
            prices: [[f32::INFINITY; 8]; CELLS],
            totals: [[f32::INFINITY; LANES]; CELLS],
        };
        // The margin's totals stay infinite, so a step into it is never taken.
        for at in area.cells().map(|cell| index(area, cell)) {
            let around = OFFSETS.map(|offset| ground.costs[at.wrapping_add_signed(offset)]);
            for step in 0..4 {
                flood.prices[at][step] = 0.5 * (ground.costs[at] + around[step]);
                let sides = [around[step], around[(step + 1) % 4]].map(f32::is_finite);
                if flood.diagonals && moves.passes_between(sides[0], sides[1]) {
                    let both = ground.costs[at] + around[step + 4];
                    flood.prices[at][step + 4] = std::f32::consts::FRAC_1_SQRT_2 * both;
                }
            }
        }
        flood
    }

    /// The cost from a cell to the source of a lane.
    pub fn total(&self, cell: Cell, lane: usize) -> f32 {
        self.totals[index(self.area, cell)][lane]
    }

    /// Finds the ways to up to [`LANES`] sources, and returns the number of sweeps that it took.
    pub fn run(&mut self, sources: impl Iterator<Item = Cell>, ways: &mut Ways) -> u32 {
        self.totals.fill([f32::INFINITY; LANES]);
        for (lane, source) in sources.enumerate() {
            self.totals[index(self.area, source)][lane] = 0.0;
        }
        let mut sweeps = 0;
        loop {
            // Down the rows with the steps that lead north, then up with those that lead south.
            let changed = match (sweeps % 2, self.diagonals) {
                (0, true) => self.sweep(true, [3, 6, 7]),
                (0, false) => self.sweep(true, [3]),
                (_, true) => self.sweep(false, [1, 4, 5]),
                (_, false) => self.sweep(false, [1]),
            };
            sweeps += 1;
            if !changed && sweeps > 1 {
                break;
            }
        }
        // Diagonals come last and so win ties, which gives ways with few corners.
        match self.diagonals {
            true => self.choose_ways([0, 1, 2, 3, 4, 5, 6, 7], ways),
            false => self.choose_ways([0, 2, 1, 3], ways),
        }
        sweeps
    }

    /// Relaxes each row from the row before and from the west, and then from the east.
    fn sweep<const N: usize>(&mut self, downward: bool, steps: [usize; N]) -> bool {
        let size = (self.area.max - self.area.min).map(|part| part.min(CLUSTER) as usize + 1);
        let mut changed = [0; LANES];
        for row in 0..size.y {
            let first = (if downward { row + 1 } else { size.y - row }) * SIDE + 1;
            let mut west = [f32::INFINITY; LANES];
            for at in first..first + size.x {
                let mut offer = west.map(|total| total + self.prices[at][2]);
                for step in steps {
                    let there = &self.totals[at.wrapping_add_signed(OFFSETS[step])];
                    for lane in 0..LANES {
                        offer[lane] = lesser(offer[lane], there[lane] + self.prices[at][step]);
                    }
                }
                west = self.relax(at, offer, &mut changed);
            }
            let mut east = [f32::INFINITY; LANES];
            for at in (first..first + size.x).rev() {
                east = self.relax(at, east.map(|total| total + self.prices[at][0]), &mut changed);
            }
        }
        changed != [0; LANES]
    }

    #[inline(always)]
    fn relax(&mut self, at: usize, offer: Lanes, changed: &mut [u32; LANES]) -> Lanes {
        let mut totals = self.totals[at];
        for lane in 0..LANES {
            changed[lane] |= u32::from(offer[lane] * TIE < totals[lane]).wrapping_neg();
            totals[lane] = lesser(offer[lane] * RISE, totals[lane]);
        }
        self.totals[at] = totals;
        totals
    }

    /// Gives each cell a step that accounts for its total, and that leads to a lower one.
    fn choose_ways<const N: usize>(&self, steps: [usize; N], ways: &mut Ways) {
        ways.fill(u32::MAX);
        for at in self.area.cells().map(|cell| index(self.area, cell)) {
            let here = self.totals[at];
            let mut chosen = here.map(|total| if total == 0.0 { ARRIVED } else { NO_WAY });
            let limit = here.map(|total| lesser(total * TIE, f32::MAX));
            for step in steps {
                let there = &self.totals[at.wrapping_add_signed(OFFSETS[step])];
                let price = self.prices[at][step];
                for lane in 0..LANES {
                    let leads = (there[lane] + price <= limit[lane]) & (there[lane] < here[lane]);
                    chosen[lane] = if leads { step as u32 } else { chosen[lane] };
                }
            }
            ways[at] = chosen.iter().rev().fold(0, |packed, &step| packed << 4 | step);
        }
    }
}
