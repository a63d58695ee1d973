//! Type reduction: the interval of the centroids of all type-1 sets inside a footprint.
//!
//! The smallest centroid takes the upper function to the left of a switch point and the lower one
//! to its right, and the switch point is that centroid itself. Moving the switch point to the last
//! centroid converges to it from one side. The largest centroid is the mirror image. See Karnik and
//! Mendel, "Centroid of a type-2 fuzzy set" (2001).

use super::measure::{Piece, between};
use super::{Integrator, Workspace, adaptive};
use crate::membership::Values;

/// The iteration is Newton's method, and usually ends within six steps. It is slowest, with the
/// error falling by a third each step, when the lower function is nearly 0.
const MAX_STEPS: usize = 100;
/// It ends once a step is below this share of the distance covered.
const TOLERANCE: f64 = 1e-9;

/// A shape, with the area and moment on the left of each piece and then of the whole.
#[derive(Clone, Debug, Default)]
pub(super) struct Integral {
    pieces: Vec<Piece>,
    before: Vec<[f64; 2]>,
}

impl Integral {
    fn fill(&mut self, pieces: &[Piece]) {
        self.pieces.clear();
        self.pieces.extend(pieces.iter().filter(|piece| piece.area() > 0.0));
        self.before.clear();
        let mut sum = [0.0; 2];
        self.before.push(sum);
        for own in self.pieces.iter().map(Piece::moments) {
            sum = [sum[0] + own[0], sum[1] + own[1]];
            self.before.push(sum);
        }
    }

    /// The area and moment on the left of `switch`, and those on its right.
    fn split(&self, switch: f64) -> [[f64; 2]; 2] {
        let index = self.pieces.partition_point(|piece| piece.x[1] <= switch);
        let mut left = self.before[index];
        if let Some(&Piece { x, y }) = self.pieces.get(index).filter(|piece| piece.x[0] < switch) {
            let height = between(y, (switch - x[0]) / (x[1] - x[0]));
            let part = Piece { x: [x[0], switch], y: [y[0], height] }.moments();
            left = [left[0] + part[0], left[1] + part[1]];
        }
        let whole = self.before[self.pieces.len()];
        [left, [whole[0] - left[0], whole[1] - left[1]]]
    }
}

/// Iterates from `start` to both ends. `moments` gives the area and moment of the embedded set that
/// switches at a value, and takes the upper function on its left (0) or on its right (1).
fn iterate(start: f64, moments: impl Fn(f64, usize) -> [f64; 2]) -> [f64; 2] {
    [(0, -1.0), (1, 1.0)].map(|(side, direction)| {
        let mut switch = start;
        for _ in 0..MAX_STEPS {
            let [area, moment] = moments(switch, side);
            let step = (moment / area - switch) * direction;
            if area > 0.0 && step > TOLERANCE * (switch - start).abs() {
                switch = moment / area;
            } else {
                break;
            }
        }
        switch
    })
}

/// The interval of the mean of `values`, with each weight anywhere from `lower` to `upper`.
pub(crate) fn of_values(values: &[f64], upper: &[f64], lower: &[f64]) -> [f64; 2] {
    let moments = |takes_upper: &dyn Fn(f64) -> bool| {
        let mut sum = [0.0; 2];
        for ((&value, &upper), &lower) in values.iter().zip(upper).zip(lower) {
            let weight = if takes_upper(value) { upper } else { lower };
            if weight > 0.0 {
                sum = [sum[0] + weight, sum[1] + weight * value];
            }
        }
        sum
    };
    // The start is a mean with the upper weights, which one heavy value can pull to within rounding
    // of itself. That value must then count as being past the switch point, so that it is let go.
    let [area, moment] = moments(&|_| true);
    iterate(moment / area, |switch, side| {
        let margin = TOLERANCE * switch.abs();
        moments(&|value| if side == 0 { value < switch - margin } else { value > switch + margin })
    })
}

/// The interval of the centroid, given the upper and then the lower aggregate and their levels.
pub(crate) fn of_sets(
    integrators: &[Integrator; 2],
    levels: [&[f64]; 2],
    values: Values<'_>,
    workspace: &mut Workspace,
) -> [f64; 2] {
    integrators[1].trace(levels[1], values, workspace);
    workspace.integrals[1].fill(&workspace.pieces);
    let has_lower = !workspace.integrals[1].pieces.is_empty();
    if has_lower || integrators[0].aggregate.sets.iter().all(|set| set.is_straight()) {
        integrators[0].trace(levels[0], values, workspace);
    } else {
        // The answer is then the support of the upper function, and tables cut off a curve's tails.
        adaptive::trace(&integrators[0].aggregate, true, levels[0], values, workspace);
    }
    workspace.integrals[0].fill(&workspace.pieces);

    let [upper, lower] = &workspace.integrals;
    let (Some(first), Some(last)) = (upper.pieces.first(), upper.pieces.last()) else {
        return [f64::NAN; 2];
    };
    if !has_lower {
        return [first.x[0], last.x[1]];
    }
    let [area, moment] = upper.before[upper.pieces.len()];
    iterate(moment / area, |switch, side| {
        let high = upper.split(switch)[side];
        let low = lower.split(switch)[1 - side];
        [high[0] + low[0], high[1] + low[1]]
    })
}
