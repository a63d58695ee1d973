//! The geometry of shapes and boxes.

use ai_pathing::polygons::{Scene, SceneSettings};
use ai_steering::Shape;

use crate::{Error, Obstacle, Point, Vector};

/// An upright box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    /// The box round some points, or the origin if there are none.
    pub fn around(points: &[Point]) -> Self {
        let first = points.first().copied().unwrap_or_default();
        let grow = |all: Self, at: &Point| Self { low: all.low.inf(at), high: all.high.sup(at) };
        points.iter().fold(Self { low: first, high: first }, grow)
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

    /// Whether a segment passes through it, by the separating axis test.
    pub fn meets(&self, from: Point, to: Point) -> bool {
        let along = to - from;
        let half = (self.high - self.low) * 0.5;
        let aside = ai_steering::vector::cross(along, self.low + half - from);
        self.overlaps(&Self::around(&[from, to]))
            && aside.abs() <= along.x.abs() * half.y + along.y.abs() * half.x
    }

    pub fn overlaps_shape(&self, shape: &Obstacle) -> bool {
        match shape {
            &Obstacle::Circle { centre, radius } => self.distance_to(centre) < radius,
            Obstacle::Polygon(corners) => {
                let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
                edges.any(|(&from, &to)| self.meets(from, to)) || shape.contains(self.low)
            }
        }
    }
}

#[inline]
pub(crate) fn distance(a: Point, b: Point) -> f32 {
    ai_steering::vector::length(a - b)
}

pub(super) fn to_wall(shape: &Obstacle) -> Shape {
    match shape {
        Obstacle::Polygon(corners) => Shape::Polygon(corners.iter().map(|&at| at.into()).collect()),
        &Obstacle::Circle { centre, radius } => Shape::Circle { centre: centre.into(), radius },
    }
}

/// Refuses a shape that avoidance or a scene would refuse, so that no edit fails halfway.
pub(super) fn validate(shape: &Obstacle) -> Result<(), Error> {
    ai_steering::Obstacles::new([to_wall(shape)])?;
    if let Obstacle::Polygon(corners) = shape {
        let settings = SceneSettings { prepare: false, ..SceneSettings::default() };
        let is_simple = Scene::new(corners.iter().copied(), [], settings);
        is_simple.map_err(|error| match error {
            ai_pathing::Error::Invalid { cause, .. } => {
                ai_pathing::Error::Invalid { item: "the polygon".into(), cause }
            }
            other => other,
        })?;
    }
    Ok(())
}
