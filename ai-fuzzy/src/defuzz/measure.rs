//! Measures of a shape that is given as straight pieces, and as spikes that have no width.

use crate::Defuzzifier;

/// The shape runs straight from height `y[0]` at `x[0]` to `y[1]` at `x[1]`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub x: [f64; 2],
    pub y: [f64; 2],
}

/// Heights, and areas, that differ by less than this share are taken to be equal.
const SAME: f64 = 1e-9;

impl Piece {
    fn area(&self) -> f64 {
        (self.x[1] - self.x[0]) * (self.y[0] + self.y[1]) * 0.5
    }
}

/// The area, and its moment about zero.
pub(super) fn moments(pieces: &[Piece]) -> [f64; 2] {
    pieces.iter().fold([0.0; 2], |[area, moment], piece| {
        let (Piece { x, y }, own) = (piece, piece.area());
        let width = x[1] - x[0];
        [area + own, moment + own * x[0] + width * width * (y[0] + 2.0 * y[1]) * (1.0 / 6.0)]
    })
}

/// The measure, or NaN for no shape. Spikes, as `[x, height]`, count toward area only if nothing
/// else has any.
pub(super) fn measure(defuzzifier: Defuzzifier, pieces: &[Piece], spikes: &[[f64; 2]]) -> f64 {
    if !matches!(defuzzifier, Defuzzifier::Centroid | Defuzzifier::Bisector) {
        return of_maximum(defuzzifier, pieces, spikes);
    }
    let [area, moment] = moments(pieces);
    let spiked = || spikes.iter().map(|spike| spike[1]).sum::<f64>();
    // Half is reached over a whole stretch where the shape has a gap, and its middle is the answer.
    let halve = |reach: &dyn Fn(f64) -> f64| reach(0.5 - SAME).midpoint(reach(0.5 + SAME));
    match (defuzzifier, area > 0.0) {
        (Defuzzifier::Centroid, true) => moment / area,
        (Defuzzifier::Centroid, false) => spikes.iter().map(|[x, y]| x * y).sum::<f64>() / spiked(),
        (_, true) => halve(&|share| where_area_reaches(pieces, share * area)),
        (_, false) => halve(&|share| {
            let mut left = share * spiked();
            let reached = spikes.iter().find(|[_, height]| {
                left -= height;
                left < 0.0
            });
            reached.map_or(f64::NAN, |spike| spike[0])
        }),
    }
}

fn where_area_reaches(pieces: &[Piece], mut area: f64) -> f64 {
    for piece @ Piece { x, y } in pieces {
        if area < piece.area() {
            // The root of y₀d + slope·d²/2 = area, in the form that is sound for a level piece too.
            let slope = (y[1] - y[0]) / (x[1] - x[0]);
            let sum = y[0] + (y[0] * y[0] + 2.0 * slope * area).max(0.0).sqrt();
            return x[0] + if sum > 0.0 { 2.0 * area / sum } else { 0.0 };
        }
        area -= piece.area();
    }
    f64::NAN
}

fn of_maximum(defuzzifier: Defuzzifier, pieces: &[Piece], spikes: &[[f64; 2]]) -> f64 {
    let points = || pieces.iter().flat_map(|p| [[p.x[0], p.y[0]], [p.x[1], p.y[1]]]);
    let top = points().chain(spikes.iter().copied()).fold(0.0, |top, point| point[1].max(top));
    let is_top = |height: f64| height > 0.0 && height >= top * (1.0 - SAME);
    let peaks = || {
        points()
            .chain(spikes.iter().copied())
            .filter(|point| is_top(point[1]))
            .map(|point| point[0])
    };
    match defuzzifier {
        Defuzzifier::SmallestOfMaximum => return peaks().fold(f64::NAN, f64::min),
        Defuzzifier::LargestOfMaximum => return peaks().fold(f64::NAN, f64::max),
        _ => {}
    }
    let mean =
        |(sum, total): (f64, f64), (x, weight): (f64, f64)| (sum + x * weight, total + weight);
    let plateaus = pieces.iter().filter(|piece| is_top(piece.y[0]) && is_top(piece.y[1]));
    let (sum, width) =
        plateaus.map(|Piece { x, .. }| (x[0].midpoint(x[1]), x[1] - x[0])).fold((0.0, 0.0), mean);
    if width > 0.0 {
        return sum / width;
    }
    // The two pieces that meet at a peak both name it.
    let mut last = f64::NAN;
    let (sum, count) = peaks()
        .filter(|&x| std::mem::replace(&mut last, x) != x)
        .map(|x| (x, 1.0))
        .fold((0.0, 0.0), mean);
    sum / count
}
