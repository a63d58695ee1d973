//! Axis-aligned boxes.

use crate::Point;
use crate::xz::{Rect, Xz, max, min};

/// An axis-aligned bounding box. It is empty if `min` exceeds `max` on any axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounds {
    /// The corner with the lowest coordinates.
    pub min: Point,
    /// The corner with the highest coordinates.
    pub max: Point,
}

impl Bounds {
    /// The box that contains nothing.
    pub const EMPTY: Self = Self { min: Self::EVERYTHING.max, max: Self::EVERYTHING.min };

    /// The box that contains every finite point.
    pub const EVERYTHING: Self = Self {
        min: Point::new(f32::MIN, f32::MIN, f32::MIN),
        max: Point::new(f32::MAX, f32::MAX, f32::MAX),
    };

    /// The box with these two opposite corners, in either order.
    pub fn new(a: impl Into<[f32; 3]>, b: impl Into<[f32; 3]>) -> Self {
        Self::at(a.into()).union(Self::at(b.into()))
    }

    /// The smallest box that contains both boxes.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let low = min(self.min.y, other.min.y);
        let high = max(self.max.y, other.max.y);
        Self::prism(self.rect().union(other.rect()), low, high)
    }

    /// Whether a point is inside the box or on its surface.
    pub fn contains(self, point: impl Into<[f32; 3]>) -> bool {
        self.overlaps(Self::at(point.into()))
    }

    /// Whether two boxes share a point.
    pub fn overlaps(self, other: Self) -> bool {
        self.rect().overlaps(other.rect()) && self.min.y <= other.max.y && other.min.y <= self.max.y
    }

    pub(crate) fn at(point: [f32; 3]) -> Self {
        Self { min: point.into(), max: point.into() }
    }

    #[inline]
    pub(crate) fn prism(rect: Rect, low: f32, high: f32) -> Self {
        Self { min: rect.min.at_height(low), max: rect.max.at_height(high) }
    }

    #[inline]
    pub(crate) fn rect(self) -> Rect {
        Rect { min: Xz::new(self.min.x, self.min.z), max: Xz::new(self.max.x, self.max.z) }
    }
}
