//! Adaptive subdivision: approximates any aggregate by straight pieces, by evaluating its definition
//! and halving each piece that deviates from it. Nothing is precomputed, so the sets can change from
//! one call to the next.

use super::knots::{FUNCTION_CELLS, complete};
use super::measure::{Piece, SAME};
use super::{Aggregate, Layer, Workspace};
use crate::membership::Values;
use crate::norm::max;

/// A piece is halved if its middle deviates by more than this share of the shape's height.
const TOLERANCE: f64 = 1e-4;
/// The same where only areas matter, and Simpson's rule corrects each piece.
const AREA_TOLERANCE: f64 = 2e-3;
/// A piece is also halved if it rises by more than this share of the height.
const STEEP: f64 = 0.1;
/// The cells between breakpoints are halved at most this many times, which places a jump to within
/// a millionth of the range.
const MAX_DEPTH: u32 = 15;
/// Halving stops at this many pieces, which only a function that oscillates wildly reaches.
const MAX_PIECES: usize = 1 << 15;
/// The equal cells that are added to the breakpoints of shapes.
const CELLS: u32 = 32;

/// Approximates the function `height` by straight pieces.
pub(super) struct Tracer<'a, F> {
    pub height: F,
    /// About the greatest height, to which the tolerances are relative.
    pub scale: f64,
    /// Whether the pieces must have the right areas. Otherwise they must have the right heights.
    pub for_area: bool,
    pub pieces: &'a mut Vec<Piece>,
}

impl<F: Fn(f64) -> f64> Tracer<'_, F> {
    /// Adds the pieces between the two ends of a chord that has been halved `depth` times.
    pub fn follow(&mut self, Piece { x, y }: Piece, depth: u32) {
        let middle = x[0].midpoint(x[1]);
        let height = (self.height)(middle);
        let halves = |height: f64| {
            [
                Piece { x: [x[0], middle], y: [y[0], height] },
                Piece { x: [middle, x[1]], y: [height, y[1]] },
            ]
        };
        let bend = height - y[0].midpoint(y[1]);
        // The tolerance tightens on low ground, which can be wide enough to outweigh a narrow peak.
        let scale = self.scale.sqrt() * max(height, max(y[0], y[1])).sqrt();
        let tolerance = scale * if self.for_area { AREA_TOLERANCE } else { TOLERANCE };
        // A symmetric curve has no bend in its middle, and a bend can hide a jump, so a steep piece
        // is halved whatever its bend.
        let steep = (y[1] - y[0]).abs() > if depth == 0 { tolerance } else { STEEP * self.scale };
        let is_top = |height: f64| height >= self.scale * (1.0 - SAME);
        let leaves_top = !self.for_area && is_top(y[0]) != is_top(y[1]);
        let deviates = bend.abs() > tolerance || steep || leaves_top;
        if deviates && depth < MAX_DEPTH && self.pieces.len() < MAX_PIECES {
            for half in halves(height) {
                self.follow(half, depth + 1);
            }
        } else {
            self.pieces.extend(halves(if self.for_area {
                max(0.0, height + bend / 3.0)
            } else {
                height
            }));
        }
    }
}

/// Lists the layers that affect the aggregate, with their levels, in order of set.
pub(super) fn list_fired(aggregate: &Aggregate, levels: &[f64], fired: &mut Vec<(Layer, f64)>) {
    fired.clear();
    for (&layer, &level) in aggregate.layers.iter().zip(levels) {
        if level > 0.0 {
            fired.push((layer, level));
        }
    }
    let kind = |layer: Layer| (layer.set, layer.implication as u8);
    fired.sort_unstable_by_key(|&(layer, level)| (kind(layer), level.to_bits()));
    if aggregate.aggregation.is_discontinuous() {
        // Only the two highest layers of one kind can matter.
        let mut kept = 0;
        for index in 0..fired.len() {
            if fired.get(index + 2).is_none_or(|later| kind(later.0) != kind(fired[index].0)) {
                fired[kept] = fired[index];
                kept += 1;
            }
        }
        fired.truncate(kept);
    }
}

/// Leaves the pieces and spikes of the shape in the workspace. With `for_area` the pieces have the
/// right areas, and without it the right heights.
pub(super) fn trace(
    aggregate: &Aggregate,
    for_area: bool,
    levels: &[f64],
    values: Values<'_>,
    workspace: &mut Workspace,
) {
    let Workspace { cuts: marks, pieces, spikes, fired, .. } = workspace;
    pieces.clear();
    spikes.clear();
    marks.clear();
    list_fired(aggregate, levels, fired);
    if fired.is_empty() {
        return;
    }
    // The layers of one set share the evaluation of its degree.
    let by_set = || {
        fired.chunk_by(|a, b| a.0.set == b.0.set).map(|run| (&aggregate.sets[run[0].0.set], run))
    };
    let mut cells = CELLS;
    for (set, _) in by_set() {
        set.add_breakpoints(values, marks);
        if matches!(set, crate::membership::Membership::Function(_)) {
            cells = FUNCTION_CELLS;
        }
    }
    let mut range = aggregate.range;
    if range.iter().any(|end| end.is_infinite()) {
        let ranges = aggregate.sets.iter().filter_map(|set| set.natural_range(values));
        let Some(union) = ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return };
        range = union;
    }
    complete(marks, range, cells);

    let height = |x: f64| {
        let mut height = 0.0;
        for (set, layers) in by_set() {
            let degree = set.degree(x, values);
            for (layer, level) in layers {
                height =
                    aggregate.aggregation.apply(height, layer.implication.apply(*level, degree));
            }
        }
        height
    };
    spikes.extend(marks.iter().map(|&x| [x, height(x)]));
    let scale = spikes.iter().fold(0.0, |scale, spike| max(scale, spike[1]));
    let mut tracer = Tracer { height, scale, for_area, pieces };
    for pair in spikes.windows(2) {
        let x = [pair[0][0], pair[1][0]];
        // One float inside each end, so that a vertical edge or a singleton adds no area.
        let y = [height(x[0].next_up()), height(x[1].next_down())];
        if y == [0.0; 2] && height(x[0].midpoint(x[1])) == 0.0 {
            continue;
        }
        tracer.follow(Piece { x, y }, 0);
    }
    spikes.retain(|spike| spike[1] > 0.0);
}
