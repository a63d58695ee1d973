//! The centroid of curved sets, by Gauss's two-point rule between knots.

use super::Layer;
use super::knots::knots;
use crate::norm::{least, most};
use crate::{Output, SNorm, TNorm};

/// Sums run in this many strands, in a fixed order, so that they vectorise and still repeat.
const STRANDS: usize = 4;
/// A layer whose level is below this share of the highest cannot be seen in an `f32` result.
const NEGLIGIBLE: f64 = 1e-12;

#[derive(Debug)]
pub(crate) struct Sampled {
    /// Each point's weight, and that times its position. The count is a multiple of `STRANDS`.
    weights: Vec<f64>,
    moments: Vec<f64>,
    /// For each layer: its implication, the first point where it is not 0, and its degrees from there.
    layers: Vec<(TNorm, usize, Vec<f64>)>,
    aggregation: SNorm,
}

impl Sampled {
    pub fn new(output: &Output, layers: &[Layer], room: &mut usize) -> Option<Self> {
        let knots = knots(output, layers, 1e-2, 64, *room / 2)?;
        *room -= 2 * knots.len() * layers.len();
        let offset = 0.5 / 3f64.sqrt();
        let pair = |span: &[f64]| {
            [-offset, offset]
                .map(|t| (span[0] + (span[1] - span[0]) * (0.5 + t), span[1] - span[0]))
        };
        let mut points: Vec<(f64, f64)> = knots.windows(2).flat_map(pair).collect();
        let tabulate = |layer: &Layer| {
            let mut degrees: Vec<f64> = points
                .iter()
                .map(|point| output.variable.sets[layer.set].degree(point.0))
                .collect();
            // Values this small would only slow the processor down.
            degrees.iter_mut().filter(|degree| **degree < 1e-150).for_each(|degree| *degree = 0.0);
            degrees.truncate(
                degrees.iter().rposition(|&degree| degree > 0.0).map_or(0, |last| last + 1),
            );
            let first = degrees.iter().position(|&degree| degree > 0.0).unwrap_or(0);
            (layer.implication, first, degrees.split_off(first))
        };
        let layers = layers.iter().map(tabulate).collect();
        points.resize(points.len().next_multiple_of(STRANDS), (0.0, 0.0));
        let (weights, moments) = points.iter().map(|(x, weight)| (weight, x * weight)).unzip();
        Some(Self { weights, moments, layers, aggregation: output.aggregator() })
    }

    pub fn centroid(&self, levels: &[f64], heights: &mut Vec<f64>) -> f64 {
        heights.clear();
        heights.resize(self.weights.len(), 0.0);
        let covering = || self.layers.iter().zip(levels).filter(|(layer, _)| !layer.2.is_empty());
        let floor = NEGLIGIBLE * covering().fold(0.0, |highest, (_, &level)| most(highest, level));
        for ((implication, first, degrees), &level) in
            covering().filter(|(_, level)| **level > floor)
        {
            let heights = &mut heights[*first..];
            // The usual norms get loops of their own, which vectorise.
            match (self.aggregation, *implication) {
                (SNorm::Maximum, TNorm::Minimum) => {
                    raise(heights, degrees, |h, d| most(h, least(level, d)))
                }
                (SNorm::Maximum, TNorm::AlgebraicProduct) => {
                    raise(heights, degrees, |h, d| most(h, level * d))
                }
                (SNorm::UnboundedSum, TNorm::Minimum) => {
                    raise(heights, degrees, |h, d| h + least(level, d))
                }
                (SNorm::AlgebraicSum, TNorm::Minimum) => {
                    raise(heights, degrees, |h, d| SNorm::AlgebraicSum.apply(h, least(level, d)))
                }
                (or, and) => raise(heights, degrees, |h, d| or.apply(h, and.apply(level, d))),
            }
        }
        dot(heights, &self.moments) / dot(heights, &self.weights)
    }
}

#[inline(always)]
fn raise(heights: &mut [f64], degrees: &[f64], by: impl Fn(f64, f64) -> f64) {
    heights.iter_mut().zip(degrees).for_each(|(height, &degree)| *height = by(*height, degree));
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut sums = [0.0; STRANDS];
    for (a, b) in a.as_chunks::<STRANDS>().0.iter().zip(b.as_chunks::<STRANDS>().0) {
        (0..STRANDS).for_each(|strand| sums[strand] += a[strand] * b[strand]);
    }
    sums.iter().sum()
}
