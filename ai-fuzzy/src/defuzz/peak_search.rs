//! The maxima of a sum of curved sets, by branch and bound.
//!
//! Every norm is monotonic, so the aggregate of the sets' highest degrees in a cell bounds the shape
//! there. The few cells whose bound reaches the best height so far are sampled, with each set taken
//! as a parabola, and are sampled again beside each peak and each end of a plateau.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::knots::{Cell, for_cuts, is_spike};
use super::measure::{Piece, between, find_tops, of_tops};
use super::table::{self, BLOCK, Block, Column, Size};
use super::{Aggregate, Layer, Workspace};
use crate::{Defuzzifier, SNorm};

/// Heights that differ by less than this share are taken to be equal, which allows for `f32` sums.
const SAME_HEIGHT: f32 = 1e-6;
/// A set that bends no more than this in a cell is within about a millionth of its parabola.
const MAX_BEND: f64 = 1e-3;
const STEPS: usize = BLOCK - 1;
/// 1 for each sample but the last.
const HAS_NEXT: [f32; BLOCK] = [1., 1., 1., 1., 1., 1., 1., 1., 1., 1., 1., 1., 1., 1., 1., 0.];

#[derive(Debug)]
pub(super) struct PeakSearch {
    knots: Vec<f64>,
    /// By set: its highest and its lowest degree in each cell.
    ceilings: Vec<Column>,
    floors: Vec<Column>,
    /// By set and cell: the coefficients of 1, t and t², for t from 0 to 1 across the cell.
    parabolas: Vec<Vec<[f32; 3]>>,
    sizes: Vec<Size>,
}

impl PeakSearch {
    /// `None` also if a set has a spike, which cells cannot hold.
    pub fn new(aggregate: &Aggregate, capacity: &mut usize) -> Option<Self> {
        let knots = for_cuts(aggregate, MAX_BEND, 5, capacity)?;
        let count = aggregate.sets.len();
        let mut search = Self {
            knots,
            ceilings: vec![Column::default(); count],
            floors: vec![Column::default(); count],
            parabolas: vec![Vec::new(); count],
            sizes: vec![Size::default(); count],
        };
        for (index, set) in aggregate.used_sets() {
            if search.knots.iter().any(|&x| is_spike(set, x, aggregate.range)) {
                return None;
            }
            let cells: Vec<Cell> =
                search.knots.windows(2).map(|x| Cell::new(set, [x[0], x[1]])).collect();
            let floor = |cell: &Cell| cell.degrees.into_iter().fold(1.0, f64::min);
            let parabola = |&Cell { degrees: [a, m, b], .. }: &Cell| {
                let coefficients = [a, 4.0 * m - 3.0 * a - b, 2.0 * (a + b) - 4.0 * m];
                coefficients.map(|c| if c.abs() < table::SMALLEST { 0.0 } else { c as f32 })
            };
            search.ceilings[index] = Column::new(cells.iter().map(Cell::top));
            search.floors[index] = Column::new(cells.iter().map(floor));
            search.parabolas[index] = cells.iter().map(parabola).collect();
            // Only height matters here, so every set counts as filling the range.
            search.sizes[index] =
                Size { peak: cells.iter().map(Cell::top).fold(0.0, f64::max), width: 1.0 };
        }
        Some(search)
    }

    /// `None` if the shape is too faint for the tables.
    pub fn measure(
        &self,
        aggregate: &Aggregate,
        defuzzifier: Defuzzifier,
        levels: &[f64],
        workspace: &mut Workspace,
    ) -> Option<f64> {
        if !table::select(aggregate, &self.sizes, levels, &mut workspace.fired) {
            return None;
        }
        dispatch!(workspace.simd, simd => self.search(simd, aggregate.aggregation, workspace));
        find_tops(&workspace.pieces, &[], SAME_HEIGHT.into(), &mut workspace.tops);
        Some(of_tops(defuzzifier, &mut workspace.tops))
    }

    /// Leaves the parts of the shape that may be its highest in the workspace, in any order.
    #[inline(always)]
    fn search(&self, simd: impl Simd, aggregation: SNorm, workspace: &mut Workspace) {
        let Workspace { fired, heights: [ceilings, floors], candidates, pieces, .. } = workspace;
        let cells = self.knots.len() - 1;
        for (columns, heights) in [(&self.ceilings, &mut *ceilings), (&self.floors, &mut *floors)] {
            table::aggregate(simd, columns, fired, aggregation, cells.div_ceil(BLOCK), heights);
        }
        let mut best_floors = f32x16::splat(simd, 0.0);
        for floors in floors.iter() {
            best_floors = best_floors.max(floors.load(simd));
        }
        let mut best = highest(best_floors);
        pieces.clear();
        candidates.clear();
        for (index, (ceilings, floors)) in ceilings.iter().zip(floors.iter()).enumerate() {
            let threshold =
                f32x16::splat(simd, (best * (1.0 - SAME_HEIGHT)).max(f32::MIN_POSITIVE));
            let mut lanes = ceilings.load(simd).simd_ge(threshold).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let cell = index * BLOCK + lane;
                let ceiling = ceilings.0[lane];
                if floors.0[lane] >= ceiling * (1.0 - 0.25 * SAME_HEIGHT) {
                    pieces.push(Piece {
                        x: [self.knots[cell], self.knots[cell + 1]],
                        y: [ceiling.into(); 2],
                    });
                } else {
                    let samples = self.sample(simd, cell, [0.0, 1.0], fired, aggregation);
                    candidates.push((cell, Block(samples.to_array())));
                    best = best.max(highest(samples));
                }
            }
        }
        for &(cell, coarse) in candidates.iter() {
            let samples = coarse.load(simd);
            let top = highest(samples);
            // A peak between two samples rises above them by no more than a step beside it does.
            let rises = (samples.rotate_elements_left::<1>() - samples).abs()
                * f32x16::load_array(simd, HAS_NEXT);
            if top + 2.0 * highest(rises) < best * (1.0 - SAME_HEIGHT) {
                continue;
            }
            let x = [self.knots[cell], self.knots[cell + 1]];
            let at_top = reaching(samples, top);
            for step in steps(at_top) {
                let t = step_ends(step);
                if at_top >> step & 3 == 3 {
                    pieces.push(piece(x, step, &coarse.0));
                    continue;
                }
                let fine = self.sample(simd, cell, [t[0] as f32, t[1] as f32], fired, aggregation);
                best = best.max(highest(fine));
                for step in steps(reaching(fine, best)) {
                    pieces.push(piece(
                        [between(x, t[0]), between(x, t[1])],
                        step,
                        &fine.to_array(),
                    ));
                }
            }
        }
    }

    /// The heights at equal steps from `from` to `to` across a cell, both included.
    #[inline(always)]
    fn sample<S: Simd>(
        &self,
        simd: S,
        cell: usize,
        [from, to]: [f32; 2],
        fired: &[(Layer, f64)],
        aggregation: SNorm,
    ) -> f32x16<S> {
        const COUNTS: [f32; BLOCK] =
            [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
        let t = f32x16::load_array(simd, COUNTS) * ((to - from) / STEPS as f32) + from;
        let mut heights = f32x16::splat(simd, 0.0);
        for &(layer, level) in fired {
            let [constant, linear, square] = self.parabolas[layer.set][cell];
            let degrees = ((t * square + linear) * t + constant).max(0.0).min(1.0);
            let implied =
                table::imply(layer.implication, f32x16::splat(simd, level as f32), degrees);
            heights = table::join(aggregation, heights, implied);
        }
        heights
    }
}

#[inline(always)]
fn highest<S: Simd>(heights: f32x16<S>) -> f32 {
    let (low, high) = heights.split();
    let (low, high) = low.max(high).split();
    let four = low.max(high).to_array();
    four[0].max(four[1]).max(four[2].max(four[3]))
}

/// A bit for each sample that is as high as `top`.
#[inline(always)]
fn reaching<S: Simd>(samples: f32x16<S>, top: f32) -> u64 {
    samples.simd_ge(top * (1.0 - SAME_HEIGHT)).to_bitmask()
}

/// The steps that have one of these samples at either end.
#[inline(always)]
fn steps(samples: u64) -> impl Iterator<Item = usize> {
    let mut steps = (samples | samples >> 1) & ((1 << STEPS) - 1);
    std::iter::from_fn(move || {
        let step = (steps != 0).then(|| steps.trailing_zeros() as usize);
        steps &= steps.wrapping_sub(1);
        step
    })
}

#[inline(always)]
fn step_ends(step: usize) -> [f64; 2] {
    [step as f64 / STEPS as f64, (step + 1) as f64 / STEPS as f64]
}

/// One step of the samples that were taken across `x`.
#[inline(always)]
fn piece(x: [f64; 2], step: usize, samples: &[f32; BLOCK]) -> Piece {
    let t = step_ends(step);
    Piece {
        x: [between(x, t[0]), between(x, t[1])],
        y: [samples[step].into(), samples[step + 1].into()],
    }
}
