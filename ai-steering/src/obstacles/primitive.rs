//! The edges and circles that obstacles are made of, and the geometric tests against them.

use crate::vector::{cross, direction, length, nearest_on, perpendicular};
use crate::{Point, Vector};

/// A capsule: every point within `radius` of a segment. An edge has zero radius, and a circle zero
/// length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Primitive {
    pub a: Point,
    pub b: Point,
    pub radius: f32,
}

impl Primitive {
    /// The signed distance from the surface to `point`, and the outward unit normal.
    #[inline]
    pub fn gap(&self, point: Point) -> (f32, Vector) {
        let away = point - nearest_on(self.a, self.b, point);
        let outward = direction(away).or_else(|| direction(perpendicular(self.b - self.a)));
        (length(away) - self.radius, outward.unwrap_or_else(Vector::x))
    }

    /// Whether a disc touches the primitive while it moves from `from` to `to`.
    pub fn is_swept(&self, from: Point, to: Point, radius: f32) -> bool {
        let a = self.a;
        let b = self.b;
        // Whether the line through `p` and `q` separates `r` from `s`.
        let separates = |p: Point, q: Point, r: Point, s: Point| {
            (cross(q - p, r - p) > 0.0) != (cross(q - p, s - p) > 0.0)
        };
        let touches = |p, q, r: Point| length(r - nearest_on(p, q, r)) <= radius + self.radius;
        touches(a, b, to)
            || touches(a, b, from)
            || touches(from, to, a)
            || touches(from, to, b)
            || separates(a, b, from, to) && separates(from, to, a, b)
    }

    /// The fraction of the ray from `from` to `to` at which it hits the primitive, and the normal
    /// there.
    pub fn cast(&self, from: Point, to: Point) -> Option<(f32, Vector)> {
        let ray = to - from;
        let offset = self.a - from;
        let along = self.b - self.a;
        let fraction = if self.radius > 0.0 {
            let ray_length = length(ray);
            let ahead = direction(ray)?;
            let projection = offset.dot(&ahead);
            let lateral = cross(ahead, offset);
            let half_chord = (self.radius * self.radius - lateral * lateral).sqrt();
            (projection > 0.0 && half_chord >= 0.0)
                .then(|| (projection - half_chord).max(0.0) / ray_length)?
        } else {
            let on_edge = (0.0..=1.0).contains(&(cross(offset, ray) / cross(ray, along)));
            on_edge.then(|| cross(offset, along) / cross(ray, along))?
        };
        let outward =
            if self.radius > 0.0 { ray * fraction - offset } else { perpendicular(along) };
        let normal = direction(if outward.dot(&ray) > 0.0 { -outward } else { outward })?;
        (0.0..=1.0).contains(&fraction).then_some((fraction, normal))
    }
}
