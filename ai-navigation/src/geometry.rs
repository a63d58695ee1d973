//! Points in two or three dimensions, and bounding boxes on the ground plane.
//!
//! Avoidance always works in 2D. In a 3D world, y is up and the ground plane is x and z.

use std::any::Any;

use ai_steering::vector::{cross, length};

use crate::{Obstacle, Point, Vector};

/// A point seen from above. In 2D this is the point itself.
#[inline]
pub(crate) fn flat<const D: usize>(point: Point<D>) -> Point {
    Point::from([point[0], point[D - 1]])
}

/// The inverse of [`flat`]. In 2D `height` is not used.
#[inline]
pub(crate) fn lift<const D: usize>(point: Point, height: f32) -> Point<D> {
    let mut lifted = Point::from([height; D]);
    lifted[0] = point.x;
    lifted[D - 1] = point.y;
    lifted
}

/// The height of a point, which is 0 in 2D.
#[inline]
pub(crate) fn height<const D: usize>(point: Point<D>) -> f32 {
    if D == 2 { 0.0 } else { point[1] }
}

/// A point moved horizontally.
#[inline]
pub(crate) fn shifted<const D: usize>(point: Point<D>, offset: Vector) -> Point<D> {
    lift(flat(point) + offset, height(point))
}

/// Passes a point between generic code and code for one dimension. If `D` is `E`, nothing changes.
#[inline]
pub(crate) fn cast<const D: usize, const E: usize>(point: Point<D>) -> Point<E> {
    lift(flat(point), height(point))
}

/// [`cast`] for a borrowed collection of points. The check is resolved at compile time.
#[inline]
pub(crate) fn cast_ref<T: Any, U: Any>(value: &T) -> &U {
    (value as &dyn Any).downcast_ref().unwrap_or_else(|| wrong_dimension())
}

/// The mutable form of [`cast_ref`].
#[inline]
pub(crate) fn cast_mut<T: Any, U: Any>(value: &mut T) -> &mut U {
    (value as &mut dyn Any).downcast_mut().unwrap_or_else(|| wrong_dimension())
}

#[cold]
pub(crate) fn wrong_dimension() -> ! {
    unreachable!("`IntoMap` and loading give each kind of map its own dimension")
}

#[inline]
pub(crate) fn distance<const D: usize>(a: Point<D>, b: Point<D>) -> f32 {
    length(a - b)
}

/// The one of `points` that is nearest to `origin`, or `origin` if there are none.
pub(crate) fn nearest_of<const D: usize>(points: &[Point<D>], origin: Point<D>) -> Point<D> {
    let mut nearest = points.first().copied().unwrap_or(origin);
    let mut least = f32::INFINITY;
    for &point in points {
        let offset = point - origin;
        let squared = offset.dot(&offset);
        if squared < least {
            nearest = point;
            least = squared;
        }
    }
    nearest
}

/// An axis-aligned bounding box on the ground plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    /// The box round some points, or the origin if there are none.
    pub fn around<const D: usize>(points: &[Point<D>]) -> Self {
        let first = points.first().copied().map(flat).unwrap_or_default();
        let mut bounds = Self { low: first, high: first };
        for &point in points {
            bounds.low = bounds.low.inf(&flat(point));
            bounds.high = bounds.high.sup(&flat(point));
        }
        bounds
    }

    pub fn of(shape: &Obstacle) -> Self {
        match shape {
            Obstacle::Polygon(corners) => Self::around(corners),
            &Obstacle::Circle { centre, radius } => Self::around(&[centre]).grown(radius),
        }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { low: self.low - Vector::repeat(margin), high: self.high + Vector::repeat(margin) }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }

    /// The point of the box that is nearest to `point`.
    pub fn clamp(&self, point: Point) -> Point {
        point.sup(&self.low).inf(&self.high)
    }

    pub fn distance_to(&self, point: Point) -> f32 {
        distance(self.clamp(point), point)
    }

    /// Whether a segment intersects the box, by the separating axis test.
    pub fn intersects_segment(&self, from: Point, to: Point) -> bool {
        let along = to - from;
        let half = (self.high - self.low) * 0.5;
        let aside = cross(along, self.low + half - from);
        self.overlaps(&Self::around(&[from, to]))
            && aside.abs() <= along.x.abs() * half.y + along.y.abs() * half.x
    }

    pub fn overlaps_shape(&self, shape: &Obstacle) -> bool {
        match shape {
            &Obstacle::Circle { centre, radius } => self.distance_to(centre) < radius,
            Obstacle::Polygon(corners) => {
                let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
                edges.any(|(&from, &to)| self.intersects_segment(from, to))
                    || shape.contains(self.low)
            }
        }
    }
}
