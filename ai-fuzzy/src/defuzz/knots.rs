//! Choosing the values at which an output's sets are tabulated.
//!
//! The range is cut at every breakpoint, and each cell is then halved for as long as some set asks.

use super::Aggregate;
use crate::TNorm;
use crate::membership::{Membership, NO_VALUES};

/// A set whose degree changes by more than this within one float has a vertical edge.
const JUMP: f64 = 1e-6;
/// A cell narrower than this share of the range is not halved.
const FINEST: f64 = 1e-9;
/// Refining adds at most this many knots, which only a function that oscillates wildly asks for.
const MAX_ADDED_KNOTS: usize = 1 << 17;
/// A function has no reliable breakpoints, so it is first sampled in this many equal cells.
pub(super) const FUNCTION_CELLS: u32 = 256;
/// A degree below this cannot be seen beside the weakest shape that a table is used for.
const INVISIBLE: f64 = 1e-15;

/// One set in one cell.
pub(super) struct Cell {
    pub start: f64,
    pub width: f64,
    /// Its degree at the left end, in the middle and at the right end.
    pub degrees: [f64; 3],
}

impl Cell {
    pub fn new(set: &Membership, [a, b]: [f64; 2]) -> Self {
        let degrees = [
            limit(set, a, a.next_up()),
            set.degree(a.midpoint(b), NO_VALUES),
            limit(set, b, b.next_down()),
        ];
        Self { start: a, width: b - a, degrees }
    }

    /// How far the middle is from the chord.
    pub fn bend(&self) -> f64 {
        (self.degrees[1] - self.degrees[0].midpoint(self.degrees[2])).abs()
    }

    pub fn top(&self) -> f64 {
        self.degrees.into_iter().fold(0.0, f64::max)
    }
}

/// The degree at `x` as it is approached from `near`, which is the next float on one side.
pub(super) fn limit(set: &Membership, x: f64, near: f64) -> f64 {
    let [here, beside] = [x, near].map(|x| set.degree(x, NO_VALUES));
    if (beside - here).abs() > JUMP { beside } else { here }
}

/// Whether a set stands above both its sides at `x`, as a singleton does.
pub(super) fn is_spike(set: &Membership, x: f64, [low, high]: [f64; 2]) -> bool {
    let here = set.degree(x, NO_VALUES);
    here > 0.0
        && (x <= low || here > limit(set, x, x.next_down()))
        && (x >= high || here > limit(set, x, x.next_up()))
}

/// Adds the ends of `cells` equal cells, drops what is outside the range, and sorts the rest.
pub(super) fn complete(marks: &mut Vec<f64>, [low, high]: [f64; 2], cells: u32) {
    marks.extend((1..cells).map(|cell| low + (high - low) * f64::from(cell) / f64::from(cells)));
    marks.retain(|&x| low < x && x < high);
    marks.extend([low, high]);
    marks.sort_unstable_by(f64::total_cmp);
    marks.dedup();
}

/// The breakpoints of `sets`, and the ends of at least `cells` equal cells.
pub(super) fn breakpoints(sets: &[&Membership], range: [f64; 2], mut cells: u32) -> Vec<f64> {
    let mut marks = Vec::new();
    for set in sets {
        set.add_breakpoints(NO_VALUES, &mut marks);
        if set.shape().is_none() {
            cells = cells.max(FUNCTION_CELLS);
        }
    }
    complete(&mut marks, range, cells);
    marks
}

/// Halves cells until no set, given by its position in `sets`, is `too_coarse` in any. `None` if
/// that takes more than `max_knots` knots.
fn refine(
    sets: &[&Membership],
    marks: &[f64],
    max_knots: usize,
    too_coarse: impl Fn(usize, &Cell) -> bool,
) -> Option<Vec<f64>> {
    if marks.len() > max_knots {
        return None;
    }
    let max_knots = max_knots.min(marks.len() + MAX_ADDED_KNOTS);
    let finest = FINEST * (marks[marks.len() - 1] - marks[0]);
    let mut knots = vec![marks[0]];
    let mut waiting: Vec<([f64; 2], Vec<usize>)> = Vec::new();
    for pair in marks.windows(2) {
        waiting.push(([pair[0], pair[1]], (0..sets.len()).collect()));
        while let Some(([a, b], mut asking)) = waiting.pop() {
            asking.retain(|&set| too_coarse(set, &Cell::new(sets[set], [a, b])));
            if asking.is_empty() || b - a <= finest || a.next_up() >= b {
                knots.push(b);
            } else {
                waiting
                    .extend([([a.midpoint(b), b], asking.clone()), ([a, a.midpoint(b)], asking)]);
            }
            if knots.len() > max_knots {
                return None;
            }
        }
    }
    Some(knots)
}

/// Knots between which one set stays within `tolerance` of its chords.
pub(super) fn for_chords(
    set: &Membership,
    range: [f64; 2],
    tolerance: f64,
    max_knots: usize,
) -> Option<Vec<f64>> {
    let mut marks = breakpoints(&[set], range, if set.is_straight() { 1 } else { 32 });
    if !set.is_straight() {
        // A flank that is symmetric about its middle has no bend there, so every cell is halved once.
        let middles: Vec<f64> = marks.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
        marks.extend(middles);
        complete(&mut marks, range, 1);
    }
    refine(&[set], &marks, max_knots, |_, cell| {
        // A weak rule cuts a set near its foot, so the tolerance tightens there.
        !set.is_straight() && cell.bend() > tolerance * cell.top().max(1e-8).sqrt()
    })
}

/// Knots between which no set is `too_coarse`, for a table with a parabola for each cell and set.
pub(super) fn for_parabolas(
    aggregate: &Aggregate,
    capacity: &mut usize,
    too_coarse: impl Fn(&Membership, &Cell) -> bool,
) -> Option<Vec<f64>> {
    let sets: Vec<&Membership> = aggregate.used_sets().map(|(_, set)| set).collect();
    // A parabola is three `f64`s, and the capacity counts `f32`s.
    let per_knot = (6 * aggregate.sets.len()).max(1);
    let marks = breakpoints(&sets, aggregate.range, 32);
    let knots =
        refine(&sets, &marks, *capacity / per_knot, |set, cell| too_coarse(sets[set], cell))?;
    *capacity -= knots.len() * per_knot;
    Some(knots)
}

/// A set's area divided by its height.
fn mean_width(set: &Membership, range: [f64; 2], max_knots: usize) -> Option<f64> {
    let knots = for_chords(set, range, 0.03, max_knots)?;
    let cells = knots.windows(2).map(|pair| Cell::new(set, [pair[0], pair[1]]));
    let (area, top) = cells.fold((0.0, f64::MIN_POSITIVE), |(area, top), cell| {
        (area + cell.width * cell.degrees[1], cell.top().max(top))
    });
    Some(area / top)
}

/// Knots that are near enough together for a level to cut any set anywhere between two.
///
/// A cut puts a corner in a cell, and Gauss's rule then errs by up to 2% of the cell's width times
/// the set's rise across it. The area that is left is at least the level times the set's mean width.
/// Each set is judged against its own area, so a narrow one is as accurate as a wide one.
/// No set bends by more than `max_bend` in any cell.
pub(super) fn for_cuts(
    aggregate: &Aggregate,
    max_bend: f64,
    numbers_per_knot: usize,
    capacity: &mut usize,
) -> Option<Vec<f64>> {
    /// 2% of this is the largest relative error of a set's area.
    const TOLERANCE: f64 = 3e-3;
    // The bounded difference leaves only the tip of a set, which has a small part of its area.
    let tolerance =
        TOLERANCE / if aggregate.implies_by(&[TNorm::BoundedDifference]) { 8.0 } else { 1.0 };
    let sets: Vec<&Membership> = aggregate.used_sets().map(|(_, set)| set).collect();
    let per_knot = (sets.len() * numbers_per_knot).max(1);
    let max_knots = *capacity / per_knot;
    let widths = sets.iter().map(|set| mean_width(set, aggregate.range, max_knots));
    let widths: Vec<f64> = widths.collect::<Option<_>>()?;
    let knots = refine(&sets, &breakpoints(&sets, aggregate.range, 16), max_knots, |set, cell| {
        let [left, middle, right] = cell.degrees;
        let rise = (middle - left).abs() + (right - middle).abs();
        let top = cell.top();
        // A set that is cut lower is wider, by about this factor for a Gaussian.
        let widening = 1.0 - 0.5 * libm::log10(top);
        // The rule is less accurate at a steep foot, such as an ellipse's, and far less at a jump
        // that no breakpoint marks. They bend by about a fifth and a half of their rise.
        let strictness = match cell.bend() / rise {
            0.3.. => 64.0,
            0.15.. => 4.0,
            _ => 1.0,
        };
        let allowed = tolerance * top * widths[set] * widening;
        top > INVISIBLE && (cell.width * rise * strictness > allowed || cell.bend() > max_bend)
    })?;
    *capacity -= knots.len() * per_knot;
    Some(knots)
}
