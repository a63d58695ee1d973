//! Box constraint handling: CMA-ES samples the whole real line, which is folded onto the interval
//! from 0 to 1.
//!
//! The mapping is linear in the middle, quadratic near each bound, and mirrored beyond. An optimum
//! on a bound is therefore the minimum of a smooth function.

/// The fraction of the range at each end where the mapping is quadratic.
const BEND: f64 = 0.05;
/// The distance from one fold to the next.
const SPAN: f64 = 1.0 + 2.0 * BEND;

/// The equivalent position between the two folds that enclose 0 to 1.
#[inline]
pub(super) fn reflect(position: f64) -> f64 {
    libm::remainder(position + BEND, 2.0 * SPAN).abs() - BEND
}

/// 1 where the mapping increases, and −1 where it is mirrored.
pub(super) fn slope(position: f64) -> f64 {
    libm::remainder(position + BEND, 2.0 * SPAN).signum()
}

/// Maps a position on the line to the unit interval. It is the identity between the bends.
#[inline]
pub(super) fn to_unit(position: f64) -> f64 {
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

/// The inverse of [`to_unit`], between the two nearest folds.
pub(super) fn from_unit(normalised: f64) -> f64 {
    match normalised.clamp(0.0, 1.0) {
        normalised if normalised < BEND => (4.0 * BEND * normalised).sqrt() - BEND,
        normalised if normalised > 1.0 - BEND => {
            1.0 + BEND - (4.0 * BEND * (1.0 - normalised)).sqrt()
        }
        normalised => normalised,
    }
}
