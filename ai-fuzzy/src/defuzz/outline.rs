//! An output's shape as straight pieces.
//!
//! Between two knots every set is one line. A level cuts or scales that line, and the maximum or the
//! sum of the results is again made of lines, so under the usual norms the outline is exact.

use std::ops::Range;

use super::knots::knots;
use super::measure::{Piece, measure};
use super::{Layer, Workspace};
use crate::norm::most;
use crate::{Defuzzifier, Output, SNorm, TNorm};

/// How far a curve may stray from the lines that stand for it.
const TOLERANCE: f64 = 1e-5;
/// A set whose degree changes by more than this within one float has a vertical edge.
const JUMP: f64 = 1e-6;
/// The pieces into which a stretch is cut when the norms bend it.
const CHORDS: u32 = 64;

/// A layer's set between two knots.
#[derive(Clone, Copy, Debug)]
struct Line {
    layer: usize,
    implication: TNorm,
    y: [f64; 2],
}

/// A line whose layer has fired.
#[derive(Clone, Copy, Debug)]
pub(super) struct Active {
    line: Line,
    level: f64,
    /// Its height at the two ends of the stretch in hand.
    ends: [f64; 2],
}

#[derive(Debug)]
pub(crate) struct Outline {
    /// The stretches between knots that some set covers, and their lines.
    spans: Vec<([f64; 2], Range<usize>)>,
    lines: Vec<Line>,
    /// Where a set stands above both its sides, in order, with its height there.
    spikes: Vec<(f64, Line)>,
    aggregation: SNorm,
    /// Whether the norms keep lines straight.
    straight: bool,
}

#[inline]
fn between([a, b]: [f64; 2], t: f64) -> f64 {
    if t < 1.0 { a + (b - a) * t } else { b }
}

impl Active {
    #[inline]
    fn at(&self, t: f64) -> f64 {
        self.line.implication.apply(self.level, between(self.line.y, t))
    }
}

impl Outline {
    pub fn new(output: &Output, layers: &[Layer], room: &mut usize) -> Option<Self> {
        let knots = knots(output, layers, TOLERANCE, 64, *room)?;
        *room -= knots.len() * layers.len();
        let (mut spans, mut lines, mut spikes) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &x) in knots.iter().enumerate() {
            let (first, next) = (lines.len(), knots.get(index + 1));
            for (layer, &Layer { set, implication }) in layers.iter().enumerate() {
                let set = &output.variable.sets[set];
                let degree = |x: f64| {
                    set.shape.point().map_or_else(
                        || set.degree(x),
                        |at| f64::from(x == at.into()) * f64::from(set.height),
                    )
                };
                let beside = |x: f64, near: f64| {
                    Some(degree(near)).filter(|y| (y - degree(x)).abs() > JUMP).unwrap_or(degree(x))
                };
                let y = next.map_or([0.0; 2], |&next| {
                    [beside(x, x.next_up()), beside(next, next.next_down())]
                });
                if y != [0.0; 2] {
                    lines.push(Line { layer, implication, y });
                }
                if degree(x) > y[0] && (index == 0 || degree(x) > beside(x, x.next_down())) {
                    spikes.push((x, Line { layer, implication, y: [degree(x); 2] }));
                }
            }
            spans.extend(
                next.filter(|_| lines.len() > first).map(|&next| ([x, next], first..lines.len())),
            );
        }
        let aggregation = output.aggregator();
        let straight = matches!(
            aggregation,
            SNorm::Maximum | SNorm::UnboundedSum | SNorm::BoundedSum | SNorm::NormalizedSum
        ) && layers.iter().all(|layer| {
            matches!(
                layer.implication,
                TNorm::Minimum | TNorm::AlgebraicProduct | TNorm::BoundedDifference
            )
        });
        Some(Self { spans, lines, spikes, aggregation, straight })
    }

    pub fn measure(
        &self,
        defuzzifier: Defuzzifier,
        levels: &[f64],
        workspace: &mut Workspace,
    ) -> f64 {
        let Workspace { lines, cuts, pieces, spikes, .. } = workspace;
        let (mut area, mut moment) = (0.0, 0.0);
        pieces.clear();
        for (x, range) in &self.spans {
            lines.clear();
            cuts.clear();
            for &line in self.lines[range.clone()].iter().filter(|line| levels[line.layer] > 0.0) {
                let level = levels[line.layer];
                lines.push(Active { line, level, ends: [0.0; 2] });
                let kink = match line.implication {
                    TNorm::Minimum => level,
                    TNorm::BoundedDifference | TNorm::NilpotentMinimum => 1.0 - level,
                    _ => continue,
                };
                if (line.y[0] < kink) != (line.y[1] < kink) {
                    cuts.push((kink - line.y[0]) / (line.y[1] - line.y[0]));
                }
            }
            if lines.is_empty() {
                continue;
            }
            cuts.sort_unstable_by(f64::total_cmp);
            cuts.push(1.0);
            let mut from = 0.0;
            for &to in cuts.iter() {
                let (t, x) = ([from, to], [between(*x, from), between(*x, to)]);
                if to <= std::mem::replace(&mut from, to) {
                    continue;
                } else if self.straight {
                    lines.iter_mut().for_each(|line| line.ends = [line.at(t[0]), line.at(t[1])]);
                    self.join(lines, x, pieces);
                } else if defuzzifier == Defuzzifier::Centroid {
                    let [own, lean] =
                        integrate(&|u| self.height(lines, between(t, u)), [0.0, 1.0], None, 0);
                    let width = x[1] - x[0];
                    (area, moment) =
                        (area + own * width, moment + (own * x[0] + lean * width) * width);
                } else {
                    let chords = (0..CHORDS).map(|chord| {
                        [chord, chord + 1].map(|end| f64::from(end) / f64::from(CHORDS))
                    });
                    pieces.extend(chords.map(|u| Piece {
                        x: u.map(|u| between(x, u)),
                        y: u.map(|u| self.height(lines, between(t, u))),
                    }));
                }
            }
        }
        spikes.clear();
        for together in self.spikes.chunk_by(|a, b| a.0 == b.0) {
            let heights = together
                .iter()
                .map(|(_, line)| line.implication.apply(levels[line.layer], line.y[0]));
            spikes.push([together[0].0, heights.fold(0.0, |a, b| self.aggregation.apply(a, b))]);
        }
        if area > 0.0 { moment / area } else { measure(defuzzifier, pieces, spikes) }
    }

    fn height(&self, lines: &[Active], t: f64) -> f64 {
        lines.iter().fold(0.0, |height, line| self.aggregation.apply(height, line.at(t)))
    }

    /// Adds the aggregate of lines that are straight from one end of `x` to the other.
    #[inline]
    fn join(&self, lines: &[Active], x: [f64; 2], pieces: &mut Vec<Piece>) {
        if self.aggregation != SNorm::Maximum {
            let y = lines
                .iter()
                .fold([0.0; 2], |sum, line| [sum[0] + line.ends[0], sum[1] + line.ends[1]]);
            let capped = y.map(|y| self.aggregation.apply(y, 0.0));
            if capped != y && (y[0] < 1.0) != (y[1] < 1.0) {
                let middle = between(x, (1.0 - y[0]) / (y[1] - y[0]));
                return pieces.extend([
                    Piece { x: [x[0], middle], y: [capped[0], 1.0] },
                    Piece { x: [middle, x[1]], y: [1.0, capped[1]] },
                ]);
            }
            return pieces.push(Piece { x, y: capped });
        }
        // Follow the top line, and change to whichever overtakes it first.
        let mut top =
            lines.iter().fold([0.0; 2], |top, line| if line.ends > top { line.ends } else { top });
        let mut from = 0.0;
        loop {
            let (mut to, mut next) = (1.0, None);
            for line in lines.iter().filter(|line| line.ends[1] > top[1]) {
                let lead = top[0] - line.ends[0];
                let crossing = most(from, lead / (lead + line.ends[1] - top[1]));
                if crossing < to {
                    (to, next) = (crossing, Some(line.ends));
                }
            }
            pieces.push(Piece {
                x: [between(x, from), between(x, to)],
                y: [between(top, from), between(top, to)],
            });
            let Some(next) = next else { return };
            (top, from) = (next, to);
        }
    }
}

/// The area under `height` and its moment, by Gauss's three-point rule, halving until the halves
/// agree with the `whole`.
fn integrate(
    height: &dyn Fn(f64) -> f64,
    [a, b]: [f64; 2],
    whole: Option<[f64; 2]>,
    depth: u32,
) -> [f64; 2] {
    let rule = |[a, b]: [f64; 2]| {
        let offset = 0.15f64.sqrt();
        [(0.5 - offset, 5.0), (0.5, 8.0), (0.5 + offset, 5.0)].into_iter().fold(
            [0.0; 2],
            |[area, moment], (t, weight)| {
                let u = between([a, b], t);
                let part = height(u) * (b - a) * weight / 18.0;
                [area + part, moment + part * u]
            },
        )
    };
    let halves = [[a, a.midpoint(b)], [a.midpoint(b), b]];
    let (whole, mut parts) = (whole.unwrap_or_else(|| rule([a, b])), halves.map(rule));
    let differs =
        |i: usize| (parts[0][i] + parts[1][i] - whole[i]).abs() * (b - a) > 1e-10 * whole[0];
    if depth < 16 && (differs(0) || differs(1)) {
        parts = [0, 1].map(|half| integrate(height, halves[half], Some(parts[half]), depth + 1));
    }
    [parts[0][0] + parts[1][0], parts[0][1] + parts[1][1]]
}
