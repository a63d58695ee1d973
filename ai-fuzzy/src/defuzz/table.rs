//! Sets that are tabulated at the same points, and the aggregate of their layers at those points.
//!
//! The numbers are `f32`, in blocks of a fixed size, so that the work is SIMD and its order of
//! operations is the same on every processor.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Aggregate, Layer};
use crate::norm::{max, min};
use crate::{SNorm, TNorm};

pub(super) const BLOCK: usize = 16;
/// A smaller degree is tabulated as 0, which keeps products clear of slow subnormal numbers.
pub(super) const SMALLEST: f64 = 1e-18;
/// A shape that is nowhere this high is too faint for the tables.
const FAINTEST: f64 = 1e-12;
/// The bounded difference leaves only the tip of a set. A tip lower than this is too narrow for
/// the tables.
const LOWEST_TIP: f64 = 0.25;
/// A layer that adds less than this share to the area cannot be seen in an `f32` result.
const NEGLIGIBLE: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Block(pub [f32; BLOCK]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }
}

/// Numbers in blocks. The last block is filled up with zeros.
pub(super) fn blocks(numbers: impl IntoIterator<Item = f64>) -> Vec<Block> {
    let numbers: Vec<f64> = numbers.into_iter().collect();
    let block =
        |chunk: &[f64]| Block(std::array::from_fn(|i| chunk.get(i).map_or(0.0, |&x| x as f32)));
    numbers.chunks(BLOCK).map(block).collect()
}

/// One set's degrees, without the blocks of zeros at both ends.
#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    first: usize,
    blocks: Vec<Block>,
}

impl Column {
    pub fn new(degrees: impl Iterator<Item = f64>) -> Self {
        let mut blocks = blocks(degrees.map(|degree| if degree < SMALLEST { 0.0 } else { degree }));
        let is_used = |block: &Block| block.0 != [0.0; BLOCK];
        blocks.truncate(blocks.iter().rposition(is_used).map_or(0, |last| last + 1));
        let first = blocks.iter().position(is_used).unwrap_or(0);
        Self { first, blocks: blocks.split_off(first) }
    }
}

/// What is needed to tell whether a set's layer matters.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub peak: f64,
    /// Its area divided by its peak, as a share of the range.
    pub width: f64,
}

/// Lists the layers that matter. False if the shape is too faint for the tables, or absent.
#[inline(always)]
pub(super) fn select(
    aggregate: &Aggregate,
    sizes: &[Size],
    levels: &[f64],
    fired: &mut Vec<(Layer, f64)>,
) -> bool {
    let mut highest = 0.0;
    let mut largest = 0.0;
    for (layer, level) in aggregate.layers.iter().zip(levels) {
        let peak = sizes[layer.set].peak;
        let height = match layer.implication {
            TNorm::BoundedDifference => max(0.0, level + peak - 1.0 - LOWEST_TIP),
            // No other implication that tables are used for gives much less than the product.
            _ => min(*level, 1.0) * peak,
        };
        highest = max(highest, height);
        largest = max(largest, height * sizes[layer.set].width);
    }
    fired.clear();
    for (&layer, &level) in aggregate.layers.iter().zip(levels) {
        if level > NEGLIGIBLE * largest {
            fired.push((layer, level));
        }
    }
    highest >= FAINTEST
}

/// [`TNorm::apply`] for a level above 0, and for the norms that tables are used for.
#[inline(always)]
pub(super) fn imply<S: Simd>(norm: TNorm, level: f32x16<S>, degree: f32x16<S>) -> f32x16<S> {
    let product = level * degree;
    match norm {
        TNorm::AlgebraicProduct => product,
        TNorm::BoundedDifference => (level + degree - 1.0).max(0.0).min(degree * f32::MAX),
        TNorm::EinsteinProduct => product / (product - level - degree + 2.0),
        TNorm::HamacherProduct => product / (level + degree - product),
        _ => level.min(degree),
    }
}

/// [`SNorm::apply`] for the norms that tables are used for.
#[inline(always)]
pub(super) fn join<S: Simd>(norm: SNorm, a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    let one = f32x16::splat(a.simd, 1.0);
    match norm {
        SNorm::UnboundedSum => a + b,
        SNorm::AlgebraicSum => a * (one - b) + b,
        SNorm::BoundedSum | SNorm::NormalizedSum => (a + b).min(one),
        SNorm::EinsteinSum => (a + b) / (one + a * b),
        SNorm::HamacherSum => {
            (a + b * (one - a) * (one - a) / (one - a * b).max(f32::EPSILON)).min(one)
        }
        _ => a.max(b),
    }
}

/// Fills `heights` with `length` blocks of the aggregate of the `fired` layers.
#[inline(always)]
pub(super) fn aggregate<S: Simd>(
    simd: S,
    columns: &[Column],
    fired: &[(Layer, f64)],
    aggregation: SNorm,
    length: usize,
    heights: &mut Vec<Block>,
) {
    #[inline(always)]
    fn raise<S: Simd>(
        heights: &mut [Block],
        degrees: &[Block],
        or: SNorm,
        and: TNorm,
        level: f32x16<S>,
    ) {
        for (heights, degrees) in heights.iter_mut().zip(degrees) {
            let implied = imply(and, level, degrees.load(level.simd));
            heights.0 = join(or, heights.load(level.simd), implied).to_array();
        }
    }

    heights.resize(length, Block::default());
    heights.fill(Block::default());
    for &(layer, level) in fired {
        use {SNorm::*, TNorm::*};
        let Column { first, blocks } = &columns[layer.set];
        let heights = &mut heights[*first..];
        let level = f32x16::splat(simd, level as f32);
        // The usual norms get loops of their own, so that no choice is left inside the loop.
        match (aggregation, layer.implication) {
            (Maximum, Minimum) => raise(heights, blocks, Maximum, Minimum, level),
            (Maximum, AlgebraicProduct) => raise(heights, blocks, Maximum, AlgebraicProduct, level),
            (UnboundedSum, Minimum) => raise(heights, blocks, UnboundedSum, Minimum, level),
            (AlgebraicSum, Minimum) => raise(heights, blocks, AlgebraicSum, Minimum, level),
            (or, and) => raise(heights, blocks, or, and, level),
        }
    }
}
