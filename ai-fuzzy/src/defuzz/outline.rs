//! The shape of straight-edged sets, as straight pieces.
//!
//! Between two knots every set is one line. A level cuts or scales that line, and the maximum or the
//! sum of the results is again made of lines, as are the drastic and nilpotent norms of them, so under
//! those norms the outline is exact. Under a
//! norm that bends lines, the pieces have the area and the moment of the shape, but not its heights.

use std::ops::Range;

use super::knots::{Cell, breakpoints, is_spike};
use super::measure::{Piece, between};
use super::{Aggregate, Layer, Workspace};
use crate::membership::NO_VALUES;
use crate::norm::{SUM_TOLERANCE, max, min};
use crate::{SNorm, TNorm};

/// A bent piece is halved until that changes its area and moment by less than this share.
const TOLERANCE: f64 = 1e-7;
/// It is halved at most this many times.
const MAX_DEPTH: u32 = 12;

/// A layer's set between two knots.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub layer: usize,
    pub implication: TNorm,
    pub y: [f64; 2],
}

/// A line whose layer has fired.
#[derive(Clone, Copy, Debug)]
pub(super) struct Active {
    line: Line,
    level: f64,
    /// Its height at the two ends of the interval in hand.
    ends: [f64; 2],
}

#[derive(Debug)]
pub(super) struct Outline {
    /// The intervals between knots that some set covers, and their lines.
    spans: Vec<([f64; 2], Range<usize>)>,
    lines: Vec<Line>,
    /// The positions at which some set is higher than on both sides, in order, with each layer that
    /// covers the position.
    spikes: Vec<(f64, Line)>,
    aggregation: SNorm,
    /// Whether the norms keep lines straight.
    straight: bool,
}

impl Active {
    #[inline]
    fn at(&self, t: f64) -> f64 {
        self.line.implication.apply(self.level, between(self.line.y, t))
    }

    /// The heights at the ends of an interval that has no kink or jump inside it.
    #[inline]
    fn ends(&self, t: [f64; 2]) -> [f64; 2] {
        if !self.line.implication.is_discontinuous() {
            return [self.at(t[0]), self.at(t[1])];
        }
        // These norms give 0 or the minimum. An end can be on a jump, so the middle decides which.
        if self.at(t[0].midpoint(t[1])) == 0.0 {
            return [0.0; 2];
        }
        t.map(|t| min(self.level, between(self.line.y, t)))
    }

    /// Adds the positions, from 0 to 1 across the span, at which the implication has a kink or a jump.
    #[inline]
    fn add_cuts(&self, cuts: &mut Vec<f64>) {
        let [left, right] = self.line.y;
        let mut cut_at = |degree: f64| {
            if (left < degree) != (right < degree) {
                cuts.push((degree - left) / (right - left));
            }
        };
        match self.line.implication {
            TNorm::Minimum => cut_at(self.level),
            TNorm::BoundedDifference => cut_at(1.0 - self.level),
            TNorm::NilpotentMinimum => {
                cut_at(self.level);
                cut_at(1.0 - self.level);
            }
            _ => {}
        }
    }
}

impl Outline {
    pub fn new(aggregate: &Aggregate, capacity: &mut usize) -> Option<Self> {
        let sets: Vec<_> = aggregate.used_sets().map(|(_, set)| set).collect();
        let knots = breakpoints(&sets, aggregate.range, 1);
        *capacity = capacity.checked_sub(knots.len().checked_mul(aggregate.layers.len())?)?;
        let mut outline = Self {
            spans: Vec::new(),
            lines: Vec::new(),
            spikes: Vec::new(),
            aggregation: aggregate.aggregation,
            straight: aggregate.keeps_lines_straight(),
        };
        for (index, &x) in knots.iter().enumerate() {
            let first = outline.lines.len();
            let span = knots.get(index + 1).map(|&next| [x, next]);
            let has_spike = aggregate.layers.iter().any(|layer| {
                let set = &aggregate.sets[layer.set];
                // The drastic product keeps only the points at which a set is 1.
                let is_drastic = layer.implication == TNorm::DrasticProduct;
                is_spike(set, x, aggregate.range) || (is_drastic && set.degree(x, NO_VALUES) >= 1.0)
            });
            for (layer, &Layer { set, implication }) in aggregate.layers.iter().enumerate() {
                let set = &aggregate.sets[set];
                let [left, _, right] = span.map_or([0.0; 3], |span| Cell::new(set, span).degrees);
                if [left, right] != [0.0; 2] {
                    outline.lines.push(Line { layer, implication, y: [left, right] });
                }
                // A spike stands on whatever other sets cover its position.
                let degree = if has_spike { set.degree(x, NO_VALUES) } else { 0.0 };
                if degree > 0.0 {
                    outline.spikes.push((x, Line { layer, implication, y: [degree; 2] }));
                }
            }
            let lines = first..outline.lines.len();
            outline.spans.extend(span.filter(|_| !lines.is_empty()).map(|span| (span, lines)));
        }
        Some(outline)
    }

    pub fn has_spikes(&self) -> bool {
        !self.spikes.is_empty()
    }

    pub fn spans(&self) -> impl Iterator<Item = ([f64; 2], &[Line])> {
        self.spans.iter().map(|(x, lines)| (*x, &self.lines[lines.clone()]))
    }

    /// Leaves the pieces and spikes of the shape in the workspace.
    pub fn trace(&self, levels: &[f64], workspace: &mut Workspace) {
        let Workspace { lines, cuts, pieces, spikes, .. } = workspace;
        pieces.clear();
        for (span, all) in self.spans() {
            lines.clear();
            cuts.clear();
            for &line in all.iter().filter(|line| levels[line.layer] > 0.0) {
                let active = Active { line, level: levels[line.layer], ends: [0.0; 2] };
                active.add_cuts(cuts);
                lines.push(active);
            }
            if lines.is_empty() {
                continue;
            }
            cuts.sort_unstable_by(f64::total_cmp);
            cuts.push(1.0);
            let mut from = 0.0;
            for &to in cuts.iter() {
                let t = [from, to];
                from = to;
                if t[1] <= t[0] {
                    continue;
                }
                for line in lines.iter_mut() {
                    line.ends = line.ends(t);
                }
                if self.straight {
                    self.join(lines, t.map(|t| between(span, t)), pieces);
                } else {
                    self.join_bent(lines, span, t, pieces);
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
    }

    /// Adds pieces with the area and the moment of the aggregate on the part `t` of a span.
    fn join_bent(&self, lines: &[Active], span: [f64; 2], t: [f64; 2], pieces: &mut Vec<Piece>) {
        let fit = |t: [f64; 2]| self.fit(lines, span, t);
        let is_bent = |line: &Active| {
            matches!(line.line.implication, TNorm::EinsteinProduct | TNorm::HamacherProduct)
        };
        let sloping = lines.iter().filter(|line| line.ends[0] != line.ends[1]).count();
        // The three-point rule is exact for the algebraic sum of up to four lines.
        if self.aggregation == SNorm::AlgebraicSum && sloping <= 4 && !lines.iter().any(is_bent) {
            pieces.push(fit(t));
        } else {
            refine(&fit, t, fit(t), 0, pieces);
        }
    }

    /// The line with the area and the moment that Gauss's three-point rule finds on the part `t`
    /// of a span.
    fn fit(&self, lines: &[Active], span: [f64; 2], t: [f64; 2]) -> Piece {
        let offset = 0.15f64.sqrt();
        let [left, middle, right] =
            [-offset, 0.0, offset].map(|u| self.height(lines, between(t, 0.5 + u)));
        let mean = (5.0 * (left + right) + 8.0 * middle) / 18.0;
        let half_rise = (right - left) * offset * (5.0 / 3.0);
        Piece { x: t.map(|t| between(span, t)), y: [mean - half_rise, mean + half_rise] }
    }

    fn height(&self, lines: &[Active], t: f64) -> f64 {
        lines.iter().fold(0.0, |height, line| self.aggregation.apply(height, line.at(t)))
    }

    /// Adds the aggregate of lines that are straight from one end of `x` to the other.
    #[inline]
    fn join(&self, lines: &mut [Active], x: [f64; 2], pieces: &mut Vec<Piece>) {
        match self.aggregation {
            SNorm::Maximum => join_by_maximum(lines, x, pieces),
            SNorm::NilpotentMaximum => join_by_nilpotent_maximum(lines, x, pieces),
            SNorm::DrasticSum => {
                if lines.iter().filter(|line| line.ends != [0.0; 2]).count() > 1 {
                    pieces.push(Piece { x, y: [1.0; 2] });
                } else {
                    join_by_maximum(lines, x, pieces);
                }
            }
            sum => join_by_sum(sum, lines, x, pieces),
        }
    }
}

/// `norm` is the unbounded sum, or a sum that is capped at 1.
#[inline]
fn join_by_sum(norm: SNorm, lines: &[Active], x: [f64; 2], pieces: &mut Vec<Piece>) {
    let y = lines.iter().fold([0.0; 2], |sum, line| [sum[0] + line.ends[0], sum[1] + line.ends[1]]);
    let capped = y.map(|y| norm.apply(y, 0.0));
    if capped != y && (y[0] < 1.0) != (y[1] < 1.0) {
        let middle = between(x, (1.0 - y[0]) / (y[1] - y[0]));
        pieces.push(Piece { x: [x[0], middle], y: [capped[0], 1.0] });
        pieces.push(Piece { x: [middle, x[1]], y: [1.0, capped[1]] });
    } else {
        pieces.push(Piece { x, y: capped });
    }
}

/// The upper envelope: it follows the top line, and changes to whichever overtakes that first.
#[inline]
fn join_by_maximum(lines: &[Active], x: [f64; 2], pieces: &mut Vec<Piece>) {
    let mut top =
        lines.iter().fold([0.0; 2], |top, line| if line.ends > top { line.ends } else { top });
    let mut from = 0.0;
    loop {
        let mut to = 1.0;
        let mut next = None;
        for line in lines.iter().filter(|line| line.ends[1] > top[1]) {
            let lead = top[0] - line.ends[0];
            let crossing = max(from, lead / (lead + line.ends[1] - top[1]));
            if crossing < to {
                to = crossing;
                next = Some(line.ends);
            }
        }
        pieces.push(Piece {
            x: [between(x, from), between(x, to)],
            y: [between(top, from), between(top, to)],
        });
        let Some(next) = next else { return };
        top = next;
        from = to;
    }
}

/// The aggregate is 1 wherever two lines add up to 1. Each pair does so on one side of a point, so
/// one interval is left in the middle, on which the aggregate is the maximum.
fn join_by_nilpotent_maximum(lines: &mut [Active], x: [f64; 2], pieces: &mut Vec<Piece>) {
    const ONE: f64 = 1.0 - SUM_TOLERANCE;
    let mut from = 0.0;
    let mut to = 1.0;
    for (index, line) in lines.iter().enumerate() {
        // In a pair that adds up to 1, the higher line is at least a half.
        if 2.0 * max(line.ends[0], line.ends[1]) < ONE {
            continue;
        }
        for (other_index, other) in lines.iter().enumerate() {
            // A line that reaches 1 by itself needs no partner.
            let partner = if other_index == index { [0.0; 2] } else { other.ends };
            let sum = [line.ends[0] + partner[0], line.ends[1] + partner[1]];
            let crossing = || (ONE - sum[0]) / (sum[1] - sum[0]);
            match sum.map(|sum| sum >= ONE) {
                [true, true] => to = 0.0,
                [true, false] => from = max(from, crossing()),
                [false, true] => to = min(to, crossing()),
                [false, false] => {}
            }
        }
    }
    if from >= to {
        pieces.push(Piece { x, y: [1.0; 2] });
        return;
    }
    let middle = [between(x, from), between(x, to)];
    for line in lines.iter_mut() {
        line.ends = [between(line.ends, from), between(line.ends, to)];
    }
    if from > 0.0 {
        pieces.push(Piece { x: [x[0], middle[0]], y: [1.0; 2] });
    }
    join_by_maximum(lines, middle, pieces);
    if to < 1.0 {
        pieces.push(Piece { x: [middle[1], x[1]], y: [1.0; 2] });
    }
}

/// Adds the two halves of the part `t`, each halved again unless they agree with the `whole`.
fn refine(
    fit: &impl Fn([f64; 2]) -> Piece,
    t: [f64; 2],
    whole: Piece,
    depth: u32,
    pieces: &mut Vec<Piece>,
) {
    let parts = [[t[0], t[0].midpoint(t[1])], [t[0].midpoint(t[1]), t[1]]];
    let halves = parts.map(fit);
    // In units of the whole's width, so that area and moment can be compared alike.
    let moments = |x: [f64; 2], piece: Piece| Piece { x, y: piece.y }.moments();
    let [left, right] = [moments([0.0, 0.5], halves[0]), moments([0.5, 1.0], halves[1])];
    let both = moments([0.0, 1.0], whole);
    let differs = |i: usize| (left[i] + right[i] - both[i]).abs() > TOLERANCE * both[0];
    if depth < MAX_DEPTH && (differs(0) || differs(1)) {
        for (part, half) in parts.into_iter().zip(halves) {
            refine(fit, part, half, depth + 1, pieces);
        }
    } else {
        pieces.extend(halves);
    }
}
