//! The edges and circles that obstacles are made of.

use crate::vector::{cross, direction, length, nearest_on, perpendicular};
use crate::{Point, Vector};

/// Everything within `radius` of a segment: an edge has no radius, and a circle no length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub a: Point,
    pub b: Point,
    pub radius: f32,
}

impl Piece {
    /// The distance from the surface to `point`, and the unit vector along which it grows.
    #[inline]
    pub fn gap(&self, point: Point) -> (f32, Vector) {
        let away = point - nearest_on(self.a, self.b, point);
        let out = direction(away).or_else(|| direction(perpendicular(self.b - self.a)));
        (length(away) - self.radius, out.unwrap_or_else(Vector::x))
    }

    /// Whether a disc touches it on the way from `from` to `to`.
    pub fn is_swept(&self, from: Point, to: Point, radius: f32) -> bool {
        let (a, b) = (self.a, self.b);
        let parts = |p: Point, q: Point, r: Point, s: Point| {
            (cross(q - p, r - p) > 0.0) != (cross(q - p, s - p) > 0.0)
        };
        let touches = |p, q, r: Point| length(r - nearest_on(p, q, r)) <= radius + self.radius;
        touches(a, b, to)
            || touches(a, b, from)
            || touches(from, to, a)
            || touches(from, to, b)
            || parts(a, b, from, to) && parts(from, to, a, b)
    }

    /// The share of the way from `from` to `to` at which a ray meets it, and the normal there.
    pub fn cast(&self, from: Point, to: Point) -> Option<(f32, Vector)> {
        let (ray, offset, along) = (to - from, self.a - from, self.b - self.a);
        let fraction = if self.radius > 0.0 {
            let (reach, ahead) = (length(ray), direction(ray)?);
            let (middle, aside) = (offset.dot(&ahead), cross(ahead, offset));
            let half = (self.radius * self.radius - aside * aside).sqrt();
            (middle > 0.0 && half >= 0.0).then(|| (middle - half).max(0.0) / reach)?
        } else {
            let on_edge = (0.0..=1.0).contains(&(cross(offset, ray) / cross(ray, along)));
            on_edge.then(|| cross(offset, along) / cross(ray, along))?
        };
        let out = if self.radius > 0.0 { ray * fraction - offset } else { perpendicular(along) };
        let normal = direction(if out.dot(&ray) > 0.0 { -out } else { out })?;
        (0.0..=1.0).contains(&fraction).then_some((fraction, normal))
    }
}
