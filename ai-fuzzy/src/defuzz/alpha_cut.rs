//! The maxima of a shape that is the maximum of its layers.
//!
//! Only the highest layers matter, and each is highest on an alpha cut of its set: the values whose
//! degree reaches some threshold. A set is kept as monotonic runs of chords, so that a binary search
//! finds each end of a cut.

use super::knots::{for_chords, limit};
use super::measure::{SAME, between, of_tops};
use super::{Aggregate, Workspace};
use crate::membership::{Membership, NO_VALUES};
use crate::norm::max;
use crate::{Defuzzifier, TNorm};

/// How far a curve may stray from its chords.
const TOLERANCE: f64 = 1e-5;

/// A set as runs of `[x, degree]` points. Each run goes from its lowest point to its highest.
#[derive(Clone, Debug, Default)]
struct Polyline {
    runs: Vec<Vec<[f64; 2]>>,
    peak: f64,
}

/// By set.
#[derive(Debug)]
pub(super) struct AlphaCuts(Vec<Polyline>);

impl Polyline {
    fn new(set: &Membership, range: [f64; 2], capacity: &mut usize) -> Option<Self> {
        let knots = for_chords(set, range, TOLERANCE, *capacity / 2)?;
        *capacity -= 2 * knots.len();
        let mut points = Vec::new();
        for x in knots {
            points.extend((x > range[0]).then(|| [x, limit(set, x, x.next_down())]));
            points.push([x, set.degree(x, NO_VALUES)]);
            points.extend((x < range[1]).then(|| [x, limit(set, x, x.next_up())]));
        }
        points.dedup();
        let mut runs = vec![vec![points[0]]];
        let mut run = 0;
        for pair in points.windows(2) {
            let turns =
                (pair[0][1] - runs[run][0][1]).signum() != (pair[1][1] - pair[0][1]).signum();
            if turns {
                runs.push(vec![pair[0]]);
                run += 1;
            }
            runs[run].push(pair[1]);
        }
        for run in runs.iter_mut().filter(|run| run[0][1] > run[run.len() - 1][1]) {
            run.reverse();
        }
        Some(Self { runs, peak: points.iter().fold(0.0, |peak, point| max(peak, point[1])) })
    }

    /// Adds the intervals on which the degree is at least `threshold`.
    fn cut(&self, threshold: f64, intervals: &mut Vec<[f64; 2]>) {
        for run in &self.runs {
            let first = run.partition_point(|point| point[1] < threshold * (1.0 - SAME));
            let Some(&[x, degree]) = run.get(first) else { continue };
            let start = run[..first].last().map_or(x, |below| {
                between([below[0], x], (threshold - below[1]) / (degree - below[1]))
            });
            let end = run[run.len() - 1][0];
            intervals.push([start.min(end), start.max(end)]);
        }
    }
}

impl AlphaCuts {
    pub fn new(aggregate: &Aggregate, capacity: &mut usize) -> Option<Self> {
        let mut sets = vec![Polyline::default(); aggregate.sets.len()];
        for (index, set) in aggregate.used_sets() {
            sets[index] = Polyline::new(set, aggregate.range, capacity)?;
        }
        Some(Self(sets))
    }

    pub fn measure(
        &self,
        aggregate: &Aggregate,
        defuzzifier: Defuzzifier,
        levels: &[f64],
        workspace: &mut Workspace,
    ) -> f64 {
        let layers = aggregate.layers.iter().zip(levels);
        let heights = layers
            .map(|(layer, &level)| (layer, layer.implication.apply(level, self.0[layer.set].peak)));
        let top = heights.clone().fold(0.0, |top, (_, height)| max(top, height));
        workspace.tops.clear();
        for (layer, height) in
            heights.filter(|&(_, height)| height > 0.0 && height >= top * (1.0 - SAME))
        {
            let set = &self.0[layer.set];
            // These norms flatten the top of a set. Under the others it keeps its own top.
            let clips = matches!(layer.implication, TNorm::Minimum | TNorm::NilpotentMinimum);
            let threshold = match layer.implication {
                TNorm::NilpotentMinimum if height < set.peak => max(height, 1.0 - height),
                _ if clips => height,
                _ => set.peak,
            };
            set.cut(threshold, &mut workspace.tops);
        }
        of_tops(defuzzifier, &mut workspace.tops)
    }
}
