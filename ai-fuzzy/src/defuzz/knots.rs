//! Choosing the values at which an output's sets are tabulated.

use std::collections::BTreeSet;

use super::Layer;
use crate::{Output, Set};

/// Refinement stops once there are this many knots.
const MAX_KNOTS: usize = 16_384;

/// The ends of the range and every corner within it, and then as many more as it takes for each
/// curve to stay within `tolerance` of its chords and, if there is a curve, for `spans` equal spans.
pub(super) fn knots(
    output: &Output,
    layers: &[Layer],
    tolerance: f64,
    spans: u32,
    room: usize,
) -> Option<Vec<f64>> {
    let used: BTreeSet<usize> = layers.iter().map(|layer| layer.set).collect();
    let sets = || used.iter().map(|&set| &output.variable.sets[set]);
    let [low, high] = output.variable.extent().map(f64::from);
    let curves: Vec<&Set> =
        sets().filter(|set| !set.shape.is_straight() && set.shape.point().is_none()).collect();
    let mut knots: Vec<f64> =
        sets().flat_map(|set| set.shape.landmarks()).filter(|&x| low < x && x < high).collect();
    knots.extend([low, high]);
    loop {
        knots.sort_by(f64::total_cmp);
        knots.dedup();
        if knots.len().saturating_mul(layers.len()) > room {
            return None;
        }
        // A weak rule cuts a set near its foot, so the tolerance tightens there.
        let bends = |set: &&Set, a: f64, b: f64| {
            let [left, middle, right] = [a, a.midpoint(b), b].map(|x| set.degree(x));
            (middle - left.midpoint(right)).abs() > tolerance * left.max(right).max(1e-8).sqrt()
        };
        let splits = |pair: &&[f64]| {
            let (a, b) = (pair[0], pair[1]);
            let wide = b - a > (high - low) / f64::from(spans);
            b - a > 1e-9 * (high - low)
                && a.next_up() < b
                && curves.iter().any(|set| wide || bends(set, a, b))
        };
        let more: Vec<f64> =
            knots.windows(2).filter(splits).map(|pair| pair[0].midpoint(pair[1])).collect();
        if more.is_empty() || knots.len() >= MAX_KNOTS {
            return Some(knots);
        }
        knots.extend(more);
    }
}
