//! Whole-number coordinates, in which every test of sidedness is exact.

use super::Point;

/// A point on the lattice. A scene's own lie within ±2²⁸ and no other beyond ±2³⁰, so a cross product
/// fits an `i64`.
pub(super) type Spot = [i32; 2];

const REACH: f64 = (1 << 28) as f64;

/// Twice the area of a triangle: positive if `c` is to the left of the line from `a` to `b`.
#[inline(always)]
pub(super) fn side(a: Spot, b: Spot, c: Spot) -> i64 {
    let from_a = |p: Spot| [i64::from(p[0]) - i64::from(a[0]), i64::from(p[1]) - i64::from(a[1])];
    let (b, c) = (from_a(b), from_a(c));
    b[0] * c[1] - b[1] * c[0]
}

#[inline(always)]
pub(super) fn distance(a: Spot, b: Spot) -> f64 {
    let [x, y] = [0, 1].map(|axis| f64::from(a[axis]) - f64::from(b[axis]));
    (x * x + y * y).sqrt()
}

/// How a scene is laid on the lattice: moved to its middle and scaled by a power of two. That loses
/// nothing of an `f32` but for bits finer than 2⁻²⁸ of the scene's size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    middle: [f64; 2],
    pub scale: f64,
    /// A few steps of an `f32` at the scene's farthest coordinate, in world units.
    pub grain: f64,
}

impl Frame {
    /// The frame for a box, with room for `margin` round it.
    pub fn new([low, high]: [[f64; 2]; 2], margin: f64) -> Self {
        let half = (high[0] - low[0]).max(high[1] - low[1]) / 2.0 + 2.0 * margin;
        let scale = libm::exp2(libm::ilogb(0.99 * REACH / half.max(1e-45)).into());
        let middle = [0, 1].map(|axis| libm::round(low[axis].midpoint(high[axis]) * scale));
        let farthest = low.iter().chain(&high).fold(half, |most, x| x.abs().max(most));
        Self { middle, scale, grain: farthest * f64::from(f32::EPSILON) }
    }

    #[inline]
    pub fn unrounded(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| point[axis] * self.scale - self.middle[axis])
    }

    /// `None` for a point that is NaN or far outside.
    #[inline]
    pub fn spot(&self, point: [f64; 2]) -> Option<Spot> {
        let [x, y] = self.unrounded(point);
        // Adding a half to a positive number and cutting it rounds the same way on both sides of 0.
        let round = |x: f64| ((x + (4.0 * REACH + 0.5)) as i64 - 4 * REACH as i64) as i32;
        (x.abs() < 4.0 * REACH && y.abs() < 4.0 * REACH).then(|| [round(x), round(y)])
    }

    #[inline]
    pub fn point(&self, spot: Spot) -> Point {
        [0, 1].map(|axis| ((f64::from(spot[axis]) + self.middle[axis]) / self.scale) as f32).into()
    }
}

#[inline]
pub(super) fn wide(point: Point) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

/// The lowest and highest corner of the box round some points.
pub(super) fn bounds(points: impl IntoIterator<Item = [f64; 2]>) -> [[f64; 2]; 2] {
    points.into_iter().fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[low, high], p| {
        [[low[0].min(p[0]), low[1].min(p[1])], [high[0].max(p[0]), high[1].max(p[1])]]
    })
}

/// Each item of a ring with the one after it.
pub(super) fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}
