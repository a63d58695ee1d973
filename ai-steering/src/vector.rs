//! Points, vectors, and the vector maths that steering code needs.
//!
//! These functions are deterministic: they give bit-identical results on every platform. Unlike
//! nalgebra's `normalize`, those that return a direction never return NaN.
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

/// A position in `D` dimensions.
pub type Point<const D: usize = 2> = nalgebra::Point<f32, D>;
/// A direction, velocity or force in `D` dimensions.
pub type Vector<const D: usize = 2> = nalgebra::SVector<f32, D>;

/// The Euclidean length. The square root is correctly rounded on every platform.
#[doc(alias = "magnitude", alias = "norm")]
#[inline]
pub fn length<const D: usize>(vector: Vector<D>) -> f32 {
    vector.dot(&vector).sqrt()
}

/// The normalised vector, or `None` if `vector` is nearly zero or not finite.
#[doc(alias = "try_normalize")]
#[inline]
pub fn direction<const D: usize>(vector: Vector<D>) -> Option<Vector<D>> {
    let length = length(vector);
    (length > 1e-18 && length.is_finite()).then(|| vector / length)
}

/// The normalised vector, or zero if `vector` is nearly zero or not finite.
#[doc(alias = "normalize", alias = "normalize_or_zero")]
#[inline]
pub fn unit<const D: usize>(vector: Vector<D>) -> Vector<D> {
    direction(vector).unwrap_or_else(Vector::zeros)
}

/// Truncates `vector` to at most `max_length`. Returns zero if `vector` is not finite.
#[doc(alias = "truncate", alias = "clamp_length")]
#[inline]
pub fn limit<const D: usize>(vector: Vector<D>, max_length: f32) -> Vector<D> {
    let length = length(vector);
    if !(length.is_finite() && max_length > 0.0) {
        return Vector::zeros();
    }
    if length > max_length { vector * (max_length / length) } else { vector }
}

/// Rotates `vector` by 90°, from the x axis toward the y axis.
#[inline]
pub fn perpendicular(vector: Vector) -> Vector {
    Vector::<2>::new(-vector.y, vector.x)
}

/// A random vector whose components are independent and uniform, with mean 0 and variance 1.
#[inline]
pub(crate) fn noise<const D: usize>(rng: &mut (impl Rng + ?Sized)) -> Vector<D> {
    Vector::from(std::array::from_fn(|_| (rng.random::<f32>() - 0.5) * 12f32.sqrt()))
}

/// Rounds down without the library call that `f32::floor` is on plain x86-64. NaN gives -1.
#[inline]
pub(crate) fn floor(value: f32) -> i32 {
    let truncated = value as i32;
    if truncated as f32 <= value { truncated } else { truncated.saturating_sub(1) }
}

/// Sanitises a time step: a negative, infinite or NaN step counts as 0.
#[inline]
pub(crate) fn step_seconds(dt: f32) -> f32 {
    if dt > 0.0 && dt.is_finite() { dt } else { 0.0 }
}

/// Divides a time step into equal substeps of at most `longest` seconds, and yields their lengths.
/// Beyond 4,096 substeps they get longer, so they always add up to `dt`.
pub(crate) fn substeps(dt: f32, longest: f32) -> impl Iterator<Item = f32> {
    let dt = step_seconds(dt);
    let count = ((dt / longest).ceil() as usize).clamp(1, 4096);
    std::iter::repeat_n(dt / count as f32, count)
}

/// The 2D cross product. It is positive if `b` points to the left of `a`.
#[doc(alias = "perp_dot")]
#[inline]
pub fn cross(a: Vector, b: Vector) -> f32 {
    a.x * b.y - a.y * b.x
}

/// The closest point to `point` on the segment from `a` to `b`.
#[doc(alias = "closest_point")]
#[inline]
pub fn nearest_on<const D: usize>(a: Point<D>, b: Point<D>, point: Point<D>) -> Point<D> {
    let along = b - a;
    let projection = (point - a).dot(&along);
    let length_squared = along.dot(&along);
    if projection >= length_squared {
        b
    } else if projection > 0.0 {
        a + along * (projection / length_squared)
    } else {
        a
    }
}

/// Hashes `key` to a pseudo-random number in [0, 1).
#[inline]
pub(crate) fn hash_to_unit(key: u64) -> f32 {
    // A multiply-xorshift mixer. The constant is 2⁶⁴ divided by the golden ratio.
    let mix = |x: u64| (x ^ x >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(mix(key.wrapping_add(1)))) >> 40) as f32 / (1 << 24) as f32
}

/// The unit vector at `angle` radians from the x axis toward the y axis.
#[doc(alias = "from_angle")]
#[inline]
pub fn at_angle(angle: f32) -> Vector {
    let (sin, cos) = libm::sincosf(angle);
    Vector::<2>::new(cos, sin)
}

/// Rotates `vector` by the angle between the x axis and the unit vector `by`.
#[doc(alias = "rotate")]
#[inline]
pub fn turned(vector: Vector, by: Vector) -> Vector {
    vector * by.x + perpendicular(vector) * by.y
}
