//! Shortest paths within one cluster, to eight sources at once.
//!
//! This is the Bellman-Ford algorithm in raster order, also called fast sweeping. It does more
//! arithmetic than Dijkstra's algorithm, but has no queue and no branches. Each source has its own
//! SIMD lane: all lanes do the same arithmetic, which the compiler vectorises.

use super::layout::CLUSTER_SIZE;
use crate::grid::moves::STEPS;
use crate::grid::{Area, Cell, Footprint, Moves};

/// The number of sources that are solved together. Eight steps of four bits fill a `u32`.
pub(super) const LANES: usize = 8;
/// The side of a cluster with both its borders and a margin of one cell, and the cells of that
/// square.
const SIDE: usize = CLUSTER_SIZE as usize + 3;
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

/// Stored in place of a step: the cell is the source, or has no path to it.
pub(super) const ARRIVED: u32 = 8;
pub(super) const NO_PATH: u32 = 15;

/// Each step multiplies the total by this, so that the total rises even where a cheap step after
/// expensive ones would be lost in rounding. The step tables therefore have no cycles.
const RISE: f32 = 1.0 + 2.0 * f32::EPSILON;
/// Totals within this factor count as equal, as they may differ only by rounding.
const TIE: f32 = 1.000_01;

type Lanes = [f32; LANES];

/// For each cell, four bits a lane: the step toward that lane's source.
pub(super) type StepTable = [u32; CELLS];

/// The index of a cell of a cluster or of its margin.
#[inline]
pub(super) fn index(area: Area, cell: Cell) -> usize {
    (cell.y - area.min.y + 1) as usize * SIDE + (cell.x - area.min.x + 1) as usize
}

/// The unit's cost at each position of a cluster and its margin. Infinite where the unit does not
/// fit.
pub(super) struct CostTable {
    pub area: Area,
    pub costs: [f32; CELLS],
}

impl CostTable {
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

pub(super) struct Sweeper {
    area: Area,
    diagonals: bool,
    /// The cost of each of `STEPS` from each cell. Infinite if the step is not allowed.
    step_costs: [[f32; 8]; CELLS],
    /// The cost from each cell to each source.
    totals: [Lanes; CELLS],
}

#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    // Unlike `f32::min`, this is one instruction.
    if a < b { a } else { b }
}

impl Sweeper {
    pub fn new(terrain: &CostTable, moves: Moves) -> Self {
        let area = terrain.area;
        let mut sweeper = Self {
            area,
            diagonals: moves != Moves::Four,
            step_costs: [[f32::INFINITY; 8]; CELLS],
            totals: [[f32::INFINITY; LANES]; CELLS],
        };
        // The margin's totals stay infinite, so a step into it is never taken.
        for at in area.cells().map(|cell| index(area, cell)) {
            let around = OFFSETS.map(|offset| terrain.costs[at.wrapping_add_signed(offset)]);
            for step in 0..4 {
                sweeper.step_costs[at][step] = 0.5 * (terrain.costs[at] + around[step]);
                let sides = [around[step], around[(step + 1) % 4]].map(f32::is_finite);
                if sweeper.diagonals && moves.passes_between(sides[0], sides[1]) {
                    let both = terrain.costs[at] + around[step + 4];
                    sweeper.step_costs[at][step + 4] = std::f32::consts::FRAC_1_SQRT_2 * both;
                }
            }
        }
        sweeper
    }

    /// The cost from a cell to the source of a lane.
    pub fn total(&self, cell: Cell, lane: usize) -> f32 {
        self.totals[index(self.area, cell)][lane]
    }

    /// Fills in the steps toward up to [`LANES`] sources, and returns the number of sweeps that
    /// this took.
    pub fn run(&mut self, sources: impl Iterator<Item = Cell>, table: &mut StepTable) -> u32 {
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
        // Diagonals come last and so win ties, which gives paths with few corners.
        if self.diagonals {
            self.choose_steps([0, 1, 2, 3, 4, 5, 6, 7], table);
        } else {
            self.choose_steps([0, 2, 1, 3], table);
        }
        sweeps
    }

    /// Relaxes each row from the row before and from the west, and then from the east.
    fn sweep<const N: usize>(&mut self, downward: bool, steps: [usize; N]) -> bool {
        let size = (self.area.max - self.area.min).map(|x| x.min(CLUSTER_SIZE) as usize + 1);
        let mut changed = [0; LANES];
        for row in 0..size.y {
            let first = (if downward { row + 1 } else { size.y - row }) * SIDE + 1;
            let mut west = [f32::INFINITY; LANES];
            for at in first..first + size.x {
                let mut offer = west.map(|total| total + self.step_costs[at][2]);
                for step in steps {
                    let there = &self.totals[at.wrapping_add_signed(OFFSETS[step])];
                    for lane in 0..LANES {
                        offer[lane] = lesser(offer[lane], there[lane] + self.step_costs[at][step]);
                    }
                }
                west = self.relax(at, offer, &mut changed);
            }
            let mut east = [f32::INFINITY; LANES];
            for at in (first..first + size.x).rev() {
                east =
                    self.relax(at, east.map(|total| total + self.step_costs[at][0]), &mut changed);
            }
        }
        changed != [0; LANES]
    }

    /// Lowers a cell's totals, and sets `changed` in each lane that improved by more than rounding.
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

    /// Gives each cell a step that accounts for its total, and that leads to a lower total.
    fn choose_steps<const N: usize>(&self, steps: [usize; N], table: &mut StepTable) {
        table.fill(u32::MAX);
        for at in self.area.cells().map(|cell| index(self.area, cell)) {
            let here = self.totals[at];
            let mut chosen = here.map(|total| if total == 0.0 { ARRIVED } else { NO_PATH });
            let limit = here.map(|total| lesser(total * TIE, f32::MAX));
            for step in steps {
                let there = &self.totals[at.wrapping_add_signed(OFFSETS[step])];
                let step_cost = self.step_costs[at][step];
                for lane in 0..LANES {
                    let leads =
                        (there[lane] + step_cost <= limit[lane]) & (there[lane] < here[lane]);
                    chosen[lane] = if leads { step as u32 } else { chosen[lane] };
                }
            }
            table[at] = chosen.iter().rev().fold(0, |packed, &step| packed << 4 | step);
        }
    }
}
