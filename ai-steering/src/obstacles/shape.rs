//! The shapes that a game describes its obstacles with.

use super::piece::Piece;
use crate::Error;
use crate::error::{at_least, in_world, size};

/// One obstacle.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// A solid disc.
    Circle {
        /// Its middle.
        centre: [f32; 2],
        /// From 1e-6 to 1e6.
        radius: f32,
    },
    /// A solid ring of points, wound either way, convex or not. Two points make a thin wall.
    Polygon(Vec<[f32; 2]>),
    /// A thin wall through the points. Repeat the first point to fence in an arena.
    Wall(Vec<[f32; 2]>),
}

/// Names one shape of the [`Obstacles`](super::Obstacles) that gave it out, and of their clones.
/// The id of a removed shape is never given out again.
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
    pub(super) fn pieces(&self) -> impl ExactSizeIterator<Item = Piece> + '_ {
        let (points, radius, count) = match self {
            Self::Circle { centre, radius } => (std::slice::from_ref(centre), *radius, 1),
            Self::Polygon(points) if points.len() > 2 => (&points[..], 0.0, points.len()),
            Self::Polygon(points) | Self::Wall(points) => (&points[..], 0.0, points.len() - 1),
        };
        (0..count).map(move |index| {
            let next = points.get(index + 1).unwrap_or(&points[0]);
            Piece { a: points[index].into(), b: (*next).into(), radius }
        })
    }

    /// Whether the shape is a polygon with an inside.
    pub(super) fn is_ring(&self) -> bool {
        matches!(self, Self::Polygon(points) if points.len() > 2)
    }
}
