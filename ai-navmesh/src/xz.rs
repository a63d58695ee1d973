//! Points and vectors in the horizontal plane, where nearly all of the crate's geometry is done.

use std::ops::{Add, Mul, Sub};

use crate::Point;

/// A point or vector seen from above. "Left" and "counter-clockwise" treat `(x, z)` as `(x, y)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Xz {
    pub x: f32,
    pub z: f32,
}

impl Xz {
    #[inline]
    pub const fn new(x: f32, z: f32) -> Self {
        Self { x, z }
    }

    #[inline]
    pub const fn splat(value: f32) -> Self {
        Self::new(value, value)
    }

    /// Drops the height of a point.
    #[inline]
    pub fn of(point: impl Into<[f32; 3]>) -> Self {
        let [x, _, z] = point.into();
        Self::new(x, z)
    }

    #[inline]
    pub fn at_height(self, y: f32) -> Point {
        Point::new(self.x, y, self.z)
    }

    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.z * other.z
    }

    /// Positive if `other` points to the left of `self`.
    #[inline]
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.z - self.z * other.x
    }

    /// The vector turned a quarter turn to the left.
    #[inline]
    pub fn left(self) -> Self {
        Self::new(-self.z, self.x)
    }

    #[inline]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    #[inline]
    pub fn length(self) -> f32 {
        self.length_squared().sqrt()
    }

    /// The Manhattan length: a cheap upper bound on the length.
    #[inline]
    pub fn manhattan(self) -> f32 {
        self.x.abs() + self.z.abs()
    }

    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    /// The unit vector in this direction, or zero for a vector with no length.
    #[inline]
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { Self::new(self.x / length, self.z / length) } else { Self::default() }
    }

    #[inline]
    pub fn lerp(self, other: Self, fraction: f32) -> Self {
        self + (other - self) * fraction
    }

    /// The point of the segment from `a` to `b` that is nearest to this one.
    #[inline]
    pub fn nearest_on(self, a: Self, b: Self) -> Self {
        let along = (self - a).dot(b - a);
        let length_squared = (b - a).length_squared();
        if along <= 0.0 {
            a
        } else if along >= length_squared {
            b
        } else {
            a.lerp(b, along / length_squared)
        }
    }
}

impl Add for Xz {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Xz {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl Mul<f32> for Xz {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.z * factor)
    }
}

/// The smaller of two numbers. Unlike `f32::min`, this is one instruction, and every platform
/// agrees on the sign of a zero result.
#[inline]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The larger of two numbers; see [`min`].
#[inline]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Rounds down. `f32::floor` is a library call on x86-64 without SSE4.1.
#[inline]
pub(crate) fn floor(value: f32) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(value < truncated as f32))
}

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub min: Xz,
    pub max: Xz,
}

impl Rect {
    pub const EMPTY: Self = Self { min: Xz::splat(f32::MAX), max: Xz::splat(f32::MIN) };

    #[inline]
    pub fn at(point: Xz) -> Self {
        Self { min: point, max: point }
    }

    #[inline]
    pub fn around(points: impl IntoIterator<Item = Xz>) -> Self {
        points.into_iter().fold(Self::EMPTY, |rect, point| rect.union(Self::at(point)))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Xz::new(min(self.min.x, other.min.x), min(self.min.z, other.min.z)),
            max: Xz::new(max(self.max.x, other.max.x), max(self.max.z, other.max.z)),
        }
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - Xz::splat(margin), max: self.max + Xz::splat(margin) }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.z <= other.max.z)
            & (other.min.z <= self.max.z)
    }

    #[inline]
    pub fn distance_squared(self, point: Xz) -> f32 {
        let x = max(max(self.min.x - point.x, point.x - self.max.x), 0.0);
        let z = max(max(self.min.z - point.z, point.z - self.max.z), 0.0);
        x * x + z * z
    }
}
