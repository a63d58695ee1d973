//! Measures of a shape that is given as straight pieces, and as spikes that have no width.

use super::Workspace;
use crate::Defuzzifier;

/// The shape runs straight from height `y[0]` at `x[0]` to `y[1]` at `x[1]`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub x: [f64; 2],
    pub y: [f64; 2],
}

/// Heights, and areas, that differ by less than this share are taken to be equal.
pub(super) const SAME: f64 = 1e-9;

/// Linear interpolation that is exact at both ends.
#[inline]
pub(super) fn between([a, b]: [f64; 2], t: f64) -> f64 {
    if t < 1.0 { a + (b - a) * t } else { b }
}

impl Piece {
    #[inline(always)]
    pub fn area(&self) -> f64 {
        (self.x[1] - self.x[0]) * (self.y[0] + self.y[1]) * 0.5
    }

    /// The area, and its moment about zero.
    #[inline(always)]
    pub fn moments(&self) -> [f64; 2] {
        let Self { x, y } = self;
        let width = x[1] - x[0];
        let area = self.area();
        [area, area * x[0] + width * width * (y[0] + 2.0 * y[1]) * (1.0 / 6.0)]
    }

    /// The line with the area and the moment that Gauss's two-point rule finds from these heights.
    #[inline]
    pub fn through_gauss_points(x: [f64; 2], heights: [f64; 2]) -> Self {
        let mean = heights[0].midpoint(heights[1]);
        let half_rise = (heights[1] - heights[0]) * 3f64.sqrt() * 0.5;
        Self { x, y: [mean - half_rise, mean + half_rise] }
    }
}

/// The area, and its moment about zero.
pub(super) fn moments(pieces: &[Piece]) -> [f64; 2] {
    pieces.iter().map(Piece::moments).fold([0.0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]])
}

/// The measure of the workspace's shape, or NaN for no shape. Spikes count toward area only if
/// nothing else has any.
pub(super) fn measure(defuzzifier: Defuzzifier, workspace: &mut Workspace) -> f64 {
    let Workspace { pieces, spikes, tops, .. } = workspace;
    if !defuzzifier.measures_area() {
        find_tops(pieces, spikes, SAME, tops);
        return of_tops(defuzzifier, tops);
    }
    let [area, moment] = moments(pieces);
    let spiked = || spikes.iter().map(|spike| spike[1]).sum::<f64>();
    match (defuzzifier, area > 0.0) {
        (Defuzzifier::Centroid, true) => moment / area,
        (Defuzzifier::Centroid, false) => spikes.iter().map(|[x, y]| x * y).sum::<f64>() / spiked(),
        (_, true) => bisect(SAME, |share| where_area_reaches(pieces.iter().copied(), share * area)),
        (_, false) => bisect(SAME, |share| {
            let mut left = share * spiked();
            let reached = spikes.iter().find(|[_, height]| {
                left -= height;
                left < 0.0
            });
            reached.map_or(f64::NAN, |spike| spike[0])
        }),
    }
}

/// The bisector, given where each share of the area is reached. Where the shape has a gap, half is
/// reached over a whole interval, to within `tolerance`, and the middle of that is the answer.
#[inline]
pub(super) fn bisect(tolerance: f64, reach: impl Fn(f64) -> f64) -> f64 {
    reach(0.5 - tolerance).midpoint(reach(0.5 + tolerance))
}

/// The value that has `area` on its left, or the end of the last piece.
#[inline]
pub(super) fn where_area_reaches(pieces: impl Iterator<Item = Piece>, mut area: f64) -> f64 {
    let mut end = f64::NAN;
    for piece @ Piece { x, y } in pieces {
        if area < piece.area() {
            // The root of y₀d + slope·d²/2 = area, in the form that is sound for a level piece too.
            let slope = (y[1] - y[0]) / (x[1] - x[0]);
            let sum = y[0] + (y[0] * y[0] + 2.0 * slope * area).max(0.0).sqrt();
            return x[0] + if sum > 0.0 { 2.0 * area / sum } else { 0.0 };
        }
        area -= piece.area();
        end = x[1];
    }
    end
}

/// Lists the plateaus and peaks that are within the share `tolerance` of the greatest height.
pub(super) fn find_tops(
    pieces: &[Piece],
    spikes: &[[f64; 2]],
    tolerance: f64,
    tops: &mut Vec<[f64; 2]>,
) {
    let heights =
        pieces.iter().flat_map(|piece| piece.y).chain(spikes.iter().map(|spike| spike[1]));
    let threshold = heights.fold(0.0, crate::norm::max) * (1.0 - tolerance);
    let is_top = |height: f64| height > 0.0 && height >= threshold;
    tops.clear();
    for &Piece { x, y } in pieces {
        match y.map(is_top) {
            [true, true] => tops.push(x),
            [true, false] => tops.push([x[0]; 2]),
            [false, true] => tops.push([x[1]; 2]),
            [false, false] => {}
        }
    }
    tops.extend(spikes.iter().filter(|spike| is_top(spike[1])).map(|spike| [spike[0]; 2]));
}

/// The smallest, mean or largest value in some intervals, which may overlap. Single points count
/// toward the mean only if no interval has width.
pub(super) fn of_tops(defuzzifier: Defuzzifier, tops: &mut Vec<[f64; 2]>) -> f64 {
    tops.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    tops.dedup_by(|next, kept| {
        let touches = next[0] <= kept[1];
        if touches {
            kept[1] = kept[1].max(next[1]);
        }
        touches
    });
    let mean = |weight: fn(&[f64; 2]) -> f64| {
        let sum: f64 = tops.iter().map(|top| top[0].midpoint(top[1]) * weight(top)).sum();
        sum / tops.iter().map(weight).sum::<f64>()
    };
    match defuzzifier {
        Defuzzifier::SmallestOfMaximum => tops.first().map_or(f64::NAN, |top| top[0]),
        Defuzzifier::LargestOfMaximum => tops.last().map_or(f64::NAN, |top| top[1]),
        _ if tops.iter().any(|top| top[0] < top[1]) => mean(|top| top[1] - top[0]),
        _ => mean(|_| 1.0),
    }
}
