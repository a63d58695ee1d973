//! Bounds for a search that has none: the endless line is folded onto the shares from 0 to 1.
//!
//! The folds are rounded, so an optimum on a bound is the bottom of a smooth bowl.

/// The share of the range at each end that is curved.
const BEND: f64 = 0.05;
/// The distance from one fold to the next.
const SPAN: f64 = 1.0 + 2.0 * BEND;

/// The equivalent position between the two folds that enclose 0 to 1.
#[inline]
pub(super) fn reflect(position: f64) -> f64 {
    libm::remainder(position + BEND, 2.0 * SPAN).abs() - BEND
}

/// 1 where the share rises along the line, and −1 where it is mirrored.
pub(super) fn slope(position: f64) -> f64 {
    libm::remainder(position + BEND, 2.0 * SPAN).signum()
}

/// The share at a position on the line. Between the bends the two are equal.
#[inline]
pub(super) fn share(position: f64) -> f64 {
    if (BEND..=1.0 - BEND).contains(&position) {
        return position;
    }
    let curve = |from_fold: f64| from_fold * from_fold / (4.0 * BEND);
    match reflect(position) {
        position if position < BEND => curve(position + BEND),
        position if position > 1.0 - BEND => 1.0 - curve(1.0 + BEND - position),
        position => position,
    }
}

/// The position between the two nearest folds that has this share.
pub(super) fn position(share: f64) -> f64 {
    match share.clamp(0.0, 1.0) {
        share if share < BEND => (4.0 * BEND * share).sqrt() - BEND,
        share if share > 1.0 - BEND => 1.0 + BEND - (4.0 * BEND * (1.0 - share)).sqrt(),
        share => share,
    }
}
