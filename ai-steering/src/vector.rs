//! Points and vectors, and the operations on them that steering code needs.
//!
//! These give the same bits on every platform. Unlike nalgebra's `normalize`, the functions that
//! find a direction never return NaN.
//!
//! ```
//! use ai_steering::Vector;
//! use ai_steering::vector::{length, limit, perpendicular, unit};
//!
//! let velocity = Vector::from([3.0, 4.0]);
//! assert_eq!(length(limit(velocity, 2.5)), 2.5);
//! assert_eq!(perpendicular(velocity), Vector::from([-4.0, 3.0]));
//! assert_eq!(unit(velocity * 0.0), Vector::from([0.0, 0.0]));
//! ```

use rand::{Rng, RngExt};

/// A place in `D` dimensions.
pub type Point<const D: usize = 2> = nalgebra::Point<f32, D>;
/// A direction, velocity or force in `D` dimensions.
pub type Vector<const D: usize = 2> = nalgebra::SVector<f32, D>;

/// The length, by the processor's square root, which is exact on every platform.
#[inline]
pub fn length<const D: usize>(vector: Vector<D>) -> f32 {
    vector.dot(&vector).sqrt()
}

/// The vector at length 1, if it has a direction.
#[inline]
pub fn direction<const D: usize>(vector: Vector<D>) -> Option<Vector<D>> {
    let length = length(vector);
    (length > 1e-18 && length.is_finite()).then(|| vector / length)
}

/// The vector at length 1, or zero if it has no direction.
#[inline]
pub fn unit<const D: usize>(vector: Vector<D>) -> Vector<D> {
    direction(vector).unwrap_or_else(Vector::zeros)
}

/// The vector cut to at most `most` long, or zero if it is not finite.
#[inline]
pub fn limit<const D: usize>(vector: Vector<D>, most: f32) -> Vector<D> {
    let length = length(vector);
    if !(length.is_finite() && most > 0.0) {
        return Vector::zeros();
    }
    if length > most { vector * (most / length) } else { vector }
}

/// A quarter turn from x toward y.
#[inline]
pub fn perpendicular(vector: Vector) -> Vector {
    Vector::<2>::new(-vector.y, vector.x)
}

/// A vector whose parts are independent, with a mean of 0 and a variance of 1.
#[inline]
pub(crate) fn noise<const D: usize>(rng: &mut (impl Rng + ?Sized)) -> Vector<D> {
    Vector::from(std::array::from_fn(|_| (rng.random::<f32>() - 0.5) * 12f32.sqrt()))
}

/// Rounds down without the library call that `f32::floor` is on plain x86-64. NaN gives -1.
#[inline]
pub(crate) fn floor(value: f32) -> i32 {
    let whole = value as i32;
    if whole as f32 <= value { whole } else { whole.saturating_sub(1) }
}

/// A step's length: a negative, infinite or NaN one counts as 0.
#[inline]
pub(crate) fn step_seconds(dt: f32) -> f32 {
    if dt > 0.0 && dt.is_finite() { dt } else { 0.0 }
}

/// Cuts a step into equal parts of at most `longest` seconds, and gives the length of each. There
/// are at most 4,096: past that the parts are longer, so they always add up to the whole step.
pub(crate) fn substeps(dt: f32, longest: f32) -> impl Iterator<Item = f32> {
    let dt = step_seconds(dt);
    let count = ((dt / longest).ceil() as usize).clamp(1, 4096);
    std::iter::repeat_n(dt / count as f32, count)
}

/// How far `b` lies to the left of `a`, times the length of `a`.
#[inline]
pub fn cross(a: Vector, b: Vector) -> f32 {
    a.x * b.y - a.y * b.x
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
#[inline]
pub fn nearest_on<const D: usize>(a: Point<D>, b: Point<D>, point: Point<D>) -> Point<D> {
    let along = b - a;
    let (reach, whole) = ((point - a).dot(&along), along.dot(&along));
    if reach >= whole {
        b
    } else if reach > 0.0 {
        a + along * (reach / whole)
    } else {
        a
    }
}

/// A number from 0 to 1 that depends only on `key`, and looks random.
#[inline]
pub(crate) fn scatter(key: u64) -> f32 {
    let mix = |x: u64| (x ^ x >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(mix(key.wrapping_add(1)))) >> 40) as f32 / (1 << 24) as f32
}

/// The unit vector at `angle` from the x axis toward the y axis.
#[inline]
pub fn at_angle(angle: f32) -> Vector {
    let (sin, cos) = libm::sincosf(angle);
    Vector::<2>::new(cos, sin)
}

/// `vector` turned by the angle that the unit vector `by` makes with the x axis.
#[inline]
pub fn turned(vector: Vector, by: Vector) -> Vector {
    vector * by.x + perpendicular(vector) * by.y
}
