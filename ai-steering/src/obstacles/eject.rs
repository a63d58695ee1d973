//! Depenetration: moving a point out of the obstacles.

use std::f32::consts::TAU;

use super::Obstacles;
use super::tree::Bounds;
use crate::Point;
use crate::error::MAX_COORDINATE;
use crate::vector::at_angle;

/// The number of directions that are tried to find an exit from overlapping shapes.
const PROBES: u8 = 16;

impl Obstacles {
    /// `point` if it is outside every shape, or else the nearest position `radius` outside a
    /// surface that is not inside another shape. If everything is solid, `point` stays as it is.
    #[inline]
    pub(crate) fn eject(&self, point: Point, radius: f32) -> Point {
        let point = self.tiles().map_or(point, |tiles| tiles.eject(point, radius));
        if self.contains(point) { self.exit(point, radius).unwrap_or(point) } else { point }
    }

    /// Searches rings of doubling size, so the cost depends only on the shapes near the point.
    fn exit(&self, point: Point, radius: f32) -> Option<Point> {
        let mut searched = -1.0;
        let mut range = (4.0 * radius).max(1e-6);
        while range < 16.0 * MAX_COORDINATE {
            let exit = self.exit_through_surface(point, radius, searched, range);
            // Probe at half the range, so that the exit from a single shape is always its nearest
            // surface.
            if let Some(exit) = exit.or_else(|| self.exit_by_probing(point, radius, 0.5 * range)) {
                return Some(exit);
            }
            searched = range;
            range *= 2.0;
        }
        None
    }

    /// The nearest free projection of `point` over a surface, between two distances from it.
    fn exit_through_surface(
        &self,
        point: Point,
        radius: f32,
        searched: f32,
        range: f32,
    ) -> Option<Point> {
        let area = Bounds::around(point, point, range + radius);
        let mut min_distance = range;
        let mut exit = None;
        for batch in &self.shapes.batches {
            batch.visit(|bounds| bounds.overlaps(&area), &mut |primitive| {
                let (gap, normal) = primitive.gap(point);
                let shift = if primitive.radius > 0.0 { radius - gap } else { -radius - gap };
                let candidate = point + normal * shift;
                if (searched..min_distance).contains(&shift.abs()) && !self.contains(candidate) {
                    min_distance = shift.abs();
                    exit = Some(candidate);
                }
            });
        }
        exit
    }

    /// Where shapes overlap, every projection may land in another shape. This tries points at
    /// `distance` in all directions, and bisects from each free one back to the surface.
    fn exit_by_probing(&self, point: Point, radius: f32, distance: f32) -> Option<Point> {
        let mut min_distance = f32::INFINITY;
        let mut exit = None;
        for probe in 0..PROBES {
            let direction = at_angle(TAU * f32::from(probe) / f32::from(PROBES));
            let is_free = |along: f32| !self.contains(point + direction * along);
            if !is_free(distance) {
                continue;
            }
            let mut inside = 0f32;
            let mut outside = distance;
            for _ in 0..12 {
                let middle = inside.midpoint(outside);
                if is_free(middle) {
                    outside = middle;
                } else {
                    inside = middle;
                }
            }
            if outside < min_distance {
                min_distance = outside;
                let clearance = if is_free(outside + radius) { outside + radius } else { outside };
                exit = Some(point + direction * clearance);
            }
        }
        exit
    }
}
