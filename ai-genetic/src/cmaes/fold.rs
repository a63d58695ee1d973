//! Bounds for a search that has none: the endless line is folded onto each gene's range.
//!
//! The folds are rounded, so an optimum on a bound is the bottom of a smooth bowl.

use crate::mutation::confine;

/// The share of the range at each end that is curved.
const BEND: f64 = 0.05;

/// The gene at a place on the line. Between the bends, a place is a share of the range.
pub(super) fn gene(place: f64, [low, high]: [f64; 2]) -> f64 {
    let span = 1.0 + 2.0 * BEND;
    let along = libm::remainder(place + BEND, 2.0 * span).abs();
    let share = match along {
        _ if along < 2.0 * BEND => along * along / (4.0 * BEND),
        _ if along > 1.0 => 1.0 - (span - along) * (span - along) / (4.0 * BEND),
        _ => along - BEND,
    };
    confine(low + (high - low) * share, [low, high])
}

/// A place on the line that has this gene.
pub(super) fn place(gene: f64, [low, high]: [f64; 2]) -> f64 {
    match if low < high { (gene - low) / (high - low) } else { 0.5 } {
        share if share < BEND => (4.0 * BEND * share).sqrt() - BEND,
        share if share > 1.0 - BEND => 1.0 + BEND - (4.0 * BEND * (1.0 - share)).sqrt(),
        share => share,
    }
}
