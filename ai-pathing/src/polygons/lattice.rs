//! Fixed-point coordinates, in which the orientation and in-circle predicates are exact.
//!
//! A scene is translated and scaled onto an integer *lattice*. Exact predicates mean that no
//! geometric decision can contradict another, and that results are the same on every platform.

use std::cmp::Ordering;

use super::Point;

/// A point on the lattice. A scene's boundary lies within ±2²⁸, its mesh within ±2²⁹ and every
/// other point within ±2³⁰, so a cross product fits in an `i64`.
pub(super) type LatticePoint = [i32; 2];

/// The difference of two points of the mesh.
pub(super) type Direction = [i32; 2];

const REACH: f64 = (1 << 28) as f64;
/// Obstacles are clipped this far from the centre, which is outside the boundary and inside the
/// hull.
const CLIP: f64 = 1.5 * REACH;
/// Half the side of the square that the mesh covers.
pub(super) const HULL: i32 = 1 << 29;

#[inline(always)]
pub(super) fn direction(from: LatticePoint, to: LatticePoint) -> Direction {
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

/// The in-circle predicate: `Greater` if `d` is inside the circumcircle of the anticlockwise
/// triangle `a`, `b`, `c`.
#[inline]
pub(super) fn in_circle(
    a: LatticePoint,
    b: LatticePoint,
    c: LatticePoint,
    d: LatticePoint,
) -> Ordering {
    let [a, b, c] = [a, b, c].map(|coords| direction(d, coords));
    let term = |own, one, other| i128::from(dot(own, own)) * i128::from(cross(one, other));
    (term(a, b, c) + term(b, c, a) + term(c, a, b)).cmp(&0)
}

/// An axis-aligned bounding box of lattice points, including its edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub low: LatticePoint,
    pub high: LatticePoint,
}

impl Area {
    pub const EMPTY: Self = Self { low: [HULL; 2], high: [-HULL; 2] };
    pub const ALL: Self = Self { low: [-HULL; 2], high: [HULL; 2] };

    pub fn around(vertices: impl IntoIterator<Item = LatticePoint>) -> Self {
        let mut area = Self::EMPTY;
        for coords in vertices {
            area.include(coords);
        }
        area
    }

    pub fn include(&mut self, coords: LatticePoint) {
        self.low = [0, 1].map(|axis| self.low[axis].min(coords[axis]));
        self.high = [0, 1].map(|axis| self.high[axis].max(coords[axis]));
    }

    pub fn extent(&self, axis: usize) -> i32 {
        (self.high[axis] - self.low[axis]).max(0)
    }

    pub fn contains(&self, coords: LatticePoint) -> bool {
        self.overlaps(&Self { low: coords, high: coords })
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }
}

/// The orientation predicate: positive if `c` is to the left of the line from `a` to `b`. The value
/// is twice the triangle's signed area.
#[inline(always)]
pub(super) fn orient(a: LatticePoint, b: LatticePoint, c: LatticePoint) -> i64 {
    let from_a =
        |p: LatticePoint| [i64::from(p[0]) - i64::from(a[0]), i64::from(p[1]) - i64::from(a[1])];
    let ab = from_a(b);
    let ac = from_a(c);
    ab[0] * ac[1] - ab[1] * ac[0]
}

#[inline(always)]
pub(super) fn distance(a: LatticePoint, b: LatticePoint) -> f64 {
    let [x, y] = [0, 1].map(|axis| f64::from(a[axis]) - f64::from(b[axis]));
    (x * x + y * y).sqrt()
}

/// The transform from the world to the lattice: a translation to the scene's centre, and a scale by
/// a power of two. It loses only the bits of an `f32` that are finer than 2⁻²⁸ of the scene's size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    middle: [f64; 2],
    pub scale: f64,
    /// One to two ulps of an `f32` at the scene's farthest coordinate, in world units.
    pub grain: f64,
}

impl Frame {
    /// The frame for a bounding box, with room for `margin` around it.
    pub fn new([low, high]: [[f64; 2]; 2], margin: f64) -> Self {
        let half = (high[0] - low[0]).max(high[1] - low[1]) / 2.0 + 2.0 * margin;
        // The largest power of two that keeps the box within `REACH`, with 1% to spare for
        // rounding.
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
    pub fn lattice_point(&self, point: [f64; 2]) -> Option<LatticePoint> {
        let [x, y] = self.unrounded(point);
        (x.abs() < 4.0 * REACH && y.abs() < 4.0 * REACH).then(|| [round(x), round(y)])
    }

    /// A polygon on the lattice, clipped to the frame by the Sutherland-Hodgman algorithm.
    pub fn ring(&self, points: &[[f64; 2]]) -> Vec<LatticePoint> {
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
                    // Measuring from the inner end cuts a side that two obstacles share at one
                    // point.
                    let [inner, outer] = if is_kept(a) { [a, b] } else { [b, a] };
                    let share = (sign * CLIP - inner[axis]) / (outer[axis] - inner[axis]);
                    clipped
                        .push([0, 1].map(|axis| inner[axis] + (outer[axis] - inner[axis]) * share));
                }
            }
            ring = clipped;
        }
        ring.into_iter().map(|point| point.map(round)).collect()
    }

    /// A point on the lattice however far away it is, or `None` if it is not finite. Beyond 2⁶⁰
    /// only its direction is kept.
    pub fn far_lattice_point(&self, point: Point) -> Option<[i64; 2]> {
        let [x, y] = self.unrounded(to_f64(point));
        let share = ((1u64 << 60) as f64 / x.abs().max(y.abs())).min(1.0);
        (x.is_finite() && y.is_finite())
            .then(|| [x, y].map(|x| libm::floor(x * share + 0.5) as i64))
    }

    pub fn fingerprint(&self) -> u64 {
        let numbers = [self.middle[0] + 0.0, self.middle[1] + 0.0, self.scale, self.grain];
        xxhash_rust::xxh3::xxh3_64(numbers.map(f64::to_le_bytes).as_flattened())
    }

    /// A generous bound on how far rounding to an `f32` can move a point, in lattice units.
    #[inline]
    pub fn tolerance(&self) -> f64 {
        3.0 * self.grain * self.scale + 2.0
    }

    #[inline]
    pub fn world_point(&self, coords: LatticePoint) -> Point {
        [0, 1]
            .map(|axis| ((f64::from(coords[axis]) + self.middle[axis]) / self.scale) as f32)
            .into()
    }
}

/// Rounds half up. The offset makes the number positive, so that truncation rounds the same way on
/// both sides of 0.
#[inline]
fn round(x: f64) -> i32 {
    ((x + (4.0 * REACH + 0.5)) as i64 - 4 * REACH as i64) as i32
}

#[inline]
pub(super) fn to_f64(point: Point) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

/// The lowest and highest corner of the bounding box of some points.
pub(super) fn bounds(points: impl IntoIterator<Item = [f64; 2]>) -> [[f64; 2]; 2] {
    points.into_iter().fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[low, high], p| {
        [[low[0].min(p[0]), low[1].min(p[1])], [high[0].max(p[0]), high[1].max(p[1])]]
    })
}

/// The sides of a polygon: each corner with the one after it.
pub(super) fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}
