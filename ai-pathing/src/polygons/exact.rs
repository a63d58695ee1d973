//! Whole-number coordinates, in which every test of sidedness is exact.

use std::cmp::Ordering;

use super::Point;

/// A point on the lattice. A scene's boundary lies within ±2²⁸, its mesh within ±2²⁹ and no other
/// point beyond ±2³⁰, so a cross product fits an `i64`.
pub(super) type Spot = [i32; 2];

/// The difference of two points of the mesh.
pub(super) type Direction = [i32; 2];

const REACH: f64 = (1 << 28) as f64;
/// Obstacles are cut off this far from the middle, which is outside the boundary and inside the hull.
const CLIP: f64 = 1.5 * REACH;
/// Half the side of the square that the mesh covers.
pub(super) const HULL: i32 = 1 << 29;

#[inline(always)]
pub(super) fn direction(from: Spot, to: Spot) -> Direction {
    [to[0] - from[0], to[1] - from[1]]
}

/// Positive if `b` points to the left of `a`.
#[inline(always)]
pub(super) fn cross(a: Direction, b: Direction) -> i64 {
    i64::from(a[0]) * i64::from(b[1]) - i64::from(a[1]) * i64::from(b[0])
}

#[inline(always)]
pub(super) fn dot(a: Direction, b: Direction) -> i64 {
    i64::from(a[0]) * i64::from(b[0]) + i64::from(a[1]) * i64::from(b[1])
}

/// `Greater` if `d` is inside the circle through the anticlockwise triangle `a`, `b`, `c`.
#[inline]
pub(super) fn in_circle(a: Spot, b: Spot, c: Spot, d: Spot) -> Ordering {
    let [a, b, c] = [a, b, c].map(|spot| direction(d, spot));
    let term = |own, one, other| i128::from(dot(own, own)) * i128::from(cross(one, other));
    (term(a, b, c) + term(b, c, a) + term(c, a, b)).cmp(&0)
}

/// An upright box of lattice points, with its edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub low: Spot,
    pub high: Spot,
}

impl Area {
    pub const EMPTY: Self = Self { low: [HULL; 2], high: [-HULL; 2] };
    pub const ALL: Self = Self { low: [-HULL; 2], high: [HULL; 2] };

    pub fn around(spots: impl IntoIterator<Item = Spot>) -> Self {
        let mut area = Self::EMPTY;
        for spot in spots {
            area.include(spot);
        }
        area
    }

    pub fn include(&mut self, spot: Spot) {
        self.low = [0, 1].map(|axis| self.low[axis].min(spot[axis]));
        self.high = [0, 1].map(|axis| self.high[axis].max(spot[axis]));
    }

    pub fn extent(&self, axis: usize) -> i32 {
        (self.high[axis] - self.low[axis]).max(0)
    }

    pub fn contains(&self, spot: Spot) -> bool {
        self.overlaps(&Self { low: spot, high: spot })
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }
}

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
        (x.abs() < 4.0 * REACH && y.abs() < 4.0 * REACH).then(|| [round(x), round(y)])
    }

    /// A ring on the lattice, with whatever lies far outside the frame cut off (Sutherland and Hodgman).
    pub fn ring(&self, points: &[[f64; 2]]) -> Vec<Spot> {
        let mut ring: Vec<[f64; 2]> = points.iter().map(|&point| self.unrounded(point)).collect();
        for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
            let is_kept = |point: [f64; 2]| sign * point[axis] <= CLIP;
            if ring.iter().all(|&point| is_kept(point)) {
                continue;
            }
            let mut clipped = Vec::new();
            for (a, b) in sides(&ring) {
                if is_kept(a) {
                    clipped.push(a);
                }
                if is_kept(a) != is_kept(b) {
                    // Measuring from the inner end cuts a side that two obstacles share at one point.
                    let (inner, outer) = if is_kept(a) { (a, b) } else { (b, a) };
                    let share = (sign * CLIP - inner[axis]) / (outer[axis] - inner[axis]);
                    clipped
                        .push([0, 1].map(|axis| inner[axis] + (outer[axis] - inner[axis]) * share));
                }
            }
            ring = clipped;
        }
        ring.into_iter().map(|point| point.map(round)).collect()
    }

    /// A point on the lattice however far away it is, or `None` if it is not finite. Beyond 2⁶⁰ only
    /// its direction is kept.
    pub fn far_spot(&self, point: Point) -> Option<[i64; 2]> {
        let [x, y] = self.unrounded(wide(point));
        let share = ((1u64 << 60) as f64 / x.abs().max(y.abs())).min(1.0);
        (x.is_finite() && y.is_finite())
            .then(|| [x, y].map(|x| libm::floor(x * share + 0.5) as i64))
    }

    pub fn fingerprint(&self) -> u64 {
        let numbers = [self.middle[0] + 0.0, self.middle[1] + 0.0, self.scale, self.grain];
        xxhash_rust::xxh3::xxh3_64(numbers.map(f64::to_le_bytes).as_flattened())
    }

    /// How far rounding to an `f32` can move a point, generously, on the lattice.
    #[inline]
    pub fn slack(&self) -> f64 {
        3.0 * self.grain * self.scale + 2.0
    }

    #[inline]
    pub fn point(&self, spot: Spot) -> Point {
        [0, 1].map(|axis| ((f64::from(spot[axis]) + self.middle[axis]) / self.scale) as f32).into()
    }
}

/// Adding a half to a positive number and cutting it rounds the same way on both sides of 0.
#[inline]
fn round(x: f64) -> i32 {
    ((x + (4.0 * REACH + 0.5)) as i64 - 4 * REACH as i64) as i32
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
