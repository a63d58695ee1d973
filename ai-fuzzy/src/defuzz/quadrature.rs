//! The centroid and the bisector of curved sets, by Gauss's two-point rule in each cell.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::knots::for_cuts;
use super::measure::{Piece, between, bisect, where_area_reaches};
use super::table::{self, BLOCK, Block, Column, Size, blocks};
use super::{Aggregate, Workspace};
use crate::Defuzzifier;
use crate::membership::NO_VALUES;

/// Areas that differ by less than this share are taken to be equal, which allows for `f32` sums.
const SAME_AREA: f64 = 2e-6;
/// The cells in a block.
const CELLS: usize = BLOCK / 2;

#[derive(Debug)]
pub(super) struct Quadrature {
    knots: Vec<f64>,
    /// Positions are measured from here, among the sets, so that `f32` loses few digits.
    origin: f64,
    /// The width of the range, which is the unit of the weights and positions.
    unit: f64,
    weights: Vec<Block>,
    /// Each point's weight times its position.
    moments: Vec<Block>,
    /// By set.
    columns: Vec<Column>,
    sizes: Vec<Size>,
}

/// The sum of a block, in a fixed order.
#[inline(always)]
fn total<S: Simd>(block: f32x16<S>) -> f64 {
    let (low, high) = block.split();
    let (low, high) = (low + high).split();
    let four = (low + high).to_array();
    f64::from(four[0] + four[2]) + f64::from(four[1] + four[3])
}

impl Quadrature {
    pub fn new(aggregate: &Aggregate, capacity: &mut usize) -> Option<Self> {
        let knots = for_cuts(aggregate, f64::INFINITY, 2, capacity)?;
        let unit = aggregate.range[1] - aggregate.range[0];
        let offset = 0.5 / 3f64.sqrt();
        let cells = || knots.windows(2).map(|pair| [pair[0], pair[1]]);
        let points: Vec<f64> =
            cells().flat_map(|x| [0.5 - offset, 0.5 + offset].map(|t| between(x, t))).collect();
        let weights: Vec<f64> = cells().flat_map(|[a, b]| [0.5 * (b - a) / unit; 2]).collect();
        let mut columns = vec![Column::default(); aggregate.sets.len()];
        let mut sizes = vec![Size::default(); aggregate.sets.len()];
        for (index, set) in aggregate.used_sets() {
            let degrees: Vec<f64> = points.iter().map(|&x| set.degree(x, NO_VALUES)).collect();
            let peak = degrees.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            let area: f64 =
                degrees.iter().zip(&weights).map(|(degree, weight)| degree * weight).sum();
            sizes[index] = Size { peak, width: area / peak };
            columns[index] = Column::new(degrees.into_iter());
        }
        let origin = knots[knots.len() / 2];
        let moments =
            blocks(points.iter().zip(&weights).map(|(x, weight)| (x - origin) / unit * weight));
        Some(Self { knots, origin, unit, weights: blocks(weights), moments, columns, sizes })
    }

    /// `None` if the shape is too faint for the tables.
    pub fn measure(
        &self,
        aggregate: &Aggregate,
        defuzzifier: Defuzzifier,
        levels: &[f64],
        workspace: &mut Workspace,
    ) -> Option<f64> {
        dispatch!(workspace.simd, simd => {
            if !self.sample(simd, aggregate, levels, workspace) {
                None
            } else if defuzzifier == Defuzzifier::Centroid {
                Some(self.centroid(simd, &workspace.heights[0]))
            } else {
                Some(self.bisector(simd, &workspace.heights[0], &mut workspace.cuts))
            }
        })
    }

    /// Leaves a piece for each cell in the workspace. False if the shape is too faint for the tables.
    pub fn trace(&self, aggregate: &Aggregate, levels: &[f64], workspace: &mut Workspace) -> bool {
        workspace.pieces.clear();
        workspace.spikes.clear();
        let visible =
            dispatch!(workspace.simd, simd => self.sample(simd, aggregate, levels, workspace));
        if visible {
            for (index, block) in workspace.heights[0].iter().enumerate() {
                workspace.pieces.extend(self.pieces(index, block));
            }
        }
        visible
    }

    #[inline(always)]
    fn sample(
        &self,
        simd: impl Simd,
        aggregate: &Aggregate,
        levels: &[f64],
        workspace: &mut Workspace,
    ) -> bool {
        let Workspace { fired, heights: [heights, _], .. } = workspace;
        let visible = table::select(aggregate, &self.sizes, levels, fired);
        if visible {
            table::aggregate(
                simd,
                &self.columns,
                fired,
                aggregate.aggregation,
                self.weights.len(),
                heights,
            );
        }
        visible
    }

    /// The cells of the block at `index`.
    #[inline(always)]
    fn pieces(&self, index: usize, block: &Block) -> impl Iterator<Item = Piece> {
        let cells = self.knots[index * CELLS..].windows(2).zip(block.0.as_chunks::<2>().0);
        cells.map(|(x, heights)| Piece::through_gauss_points([x[0], x[1]], heights.map(f64::from)))
    }

    #[inline(always)]
    fn centroid(&self, simd: impl Simd, heights: &[Block]) -> f64 {
        let mut area = f32x16::splat(simd, 0.0);
        let mut moment = area;
        for ((heights, weights), moments) in heights.iter().zip(&self.weights).zip(&self.moments) {
            area += heights.load(simd) * weights.load(simd);
            moment += heights.load(simd) * moments.load(simd);
        }
        self.origin + self.unit * total(moment) / total(area)
    }

    #[inline(always)]
    fn bisector(&self, simd: impl Simd, heights: &[Block], area_before: &mut Vec<f64>) -> f64 {
        area_before.clear();
        let mut area = 0.0;
        for (heights, weights) in heights.iter().zip(&self.weights) {
            area_before.push(area);
            area += self.unit * total(heights.load(simd) * weights.load(simd));
        }
        bisect(SAME_AREA, |share| {
            let index =
                area_before.partition_point(|&before| before <= share * area).saturating_sub(1);
            where_area_reaches(
                self.pieces(index, &heights[index]),
                share * area - area_before[index],
            )
        })
    }
}
