//! The shapes that describe obstacles.

use super::primitive::Primitive;
use crate::Error;
use crate::error::{at_least, in_world, size};

/// The shape of one obstacle. Coordinates are in world units, within 1e12 of zero.
///
/// The constructors accept arrays, nalgebra points and glam vectors.
///
/// ```
/// use ai_steering::{Obstacles, Shape};
///
/// let obstacles = Obstacles::new([
///     Shape::circle([0.0, 0.0], 1.0),
///     Shape::rectangle([6.0, 1.0], [4.0, -1.0]),
///     Shape::polygon([[8.0, -1.0], [10.0, -1.0], [9.0, 1.0]]),
///     Shape::wall([[12.0, -1.0], [12.0, 1.0]]),
/// ])?;
/// assert!([0.0, 5.0, 9.0].iter().all(|&x| obstacles.contains([x, 0.0])));
/// assert!(obstacles.cast([11.0, 0.0], [13.0, 0.0]).is_some());
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// A solid disc.
    Circle {
        /// The centre.
        centre: [f32; 2],
        /// The radius, from 1e-6 to 1e6.
        radius: f32,
    },
    /// A solid polygon, convex or concave, with either winding order. Two points make a thin wall.
    Polygon(Vec<[f32; 2]>),
    /// A thin wall along a polyline. Repeat the first point at the end to enclose an arena.
    Wall(Vec<[f32; 2]>),
}

/// A handle to one shape in an [`Obstacles`](super::Obstacles) and its clones. Ids are never
/// reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ShapeId(pub(super) u64);

impl Shape {
    /// A solid disc.
    pub fn circle(centre: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::Circle { centre: centre.into(), radius }
    }

    /// A solid axis-aligned rectangle, from two opposite corners.
    pub fn rectangle(one: impl Into<[f32; 2]>, other: impl Into<[f32; 2]>) -> Self {
        let one = one.into();
        let other = other.into();
        Self::Polygon(vec![one, [other[0], one[1]], other, [one[0], other[1]]])
    }

    /// A solid [polygon](Self::Polygon), from its corners.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::Polygon(corners.into_iter().map(Into::into).collect())
    }

    /// A thin [wall](Self::Wall) through the points.
    pub fn wall(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::Wall(points.into_iter().map(Into::into).collect())
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Circle { centre, radius } => {
                in_world("an obstacle's centre", centre)?;
                size("an obstacle's radius", *radius)
            }
            Self::Polygon(points) | Self::Wall(points) => {
                at_least("points in an obstacle", points.len(), 2)?;
                in_world("an obstacle's point", points.as_flattened())
            }
        }
    }

    /// The edges of a valid shape, or its circle.
    pub(super) fn primitives(&self) -> impl ExactSizeIterator<Item = Primitive> + '_ {
        let (points, radius, count) = match self {
            Self::Circle { centre, radius } => (std::slice::from_ref(centre), *radius, 1),
            Self::Polygon(points) if points.len() > 2 => (&points[..], 0.0, points.len()),
            Self::Polygon(points) | Self::Wall(points) => (&points[..], 0.0, points.len() - 1),
        };
        (0..count).map(move |index| {
            let next = points.get(index + 1).unwrap_or(&points[0]);
            Primitive { a: points[index].into(), b: (*next).into(), radius }
        })
    }

    /// Whether the shape is a polygon with an inside.
    pub(super) fn is_solid_polygon(&self) -> bool {
        matches!(self, Self::Polygon(points) if points.len() > 2)
    }
}
