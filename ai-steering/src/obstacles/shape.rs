//! The shapes that describe obstacles.

use super::primitive::Primitive;
use crate::Error;
use crate::error::{at_least, in_world, size};

/// The shape of one obstacle. Coordinates are in world units, within 1e12 of zero.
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
