//! Moving a point out of the obstacles.

use std::f32::consts::TAU;

use super::Obstacles;
use super::tree::Bounds;
use crate::Point;
use crate::error::WORLD;
use crate::vector::at_angle;

/// The directions in which a way out of overlapping shapes is looked for.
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
        let mut reach = (4.0 * radius).max(1e-6);
        while reach < 16.0 * WORLD {
            let exit = self.exit_through_surface(point, radius, searched, reach);
            // Half the reach, so that a single shape is always left by its nearest surface.
            if let Some(exit) = exit.or_else(|| self.exit_by_probing(point, radius, 0.5 * reach)) {
                return Some(exit);
            }
            searched = reach;
            reach *= 2.0;
        }
        None
    }

    /// The nearest free projection of `point` over a surface, between two distances from it.
    fn exit_through_surface(
        &self,
        point: Point,
        radius: f32,
        searched: f32,
        reach: f32,
    ) -> Option<Point> {
        let area = Bounds::around(point, point, reach + radius);
        let mut least = reach;
        let mut exit = None;
        for batch in &self.shapes.batches {
            batch.visit(|bounds| bounds.overlaps(&area), &mut |piece| {
                let (gap, normal) = piece.gap(point);
                let shift = if piece.radius > 0.0 { radius - gap } else { -radius - gap };
                let candidate = point + normal * shift;
                if (searched..least).contains(&shift.abs()) && !self.contains(candidate) {
                    least = shift.abs();
                    exit = Some(candidate);
                }
            });
        }
        exit
    }

    /// Where shapes overlap, every projection may land in another shape. This tries points at
    /// `distance` all round, and bisects back from each free one to the surface.
    fn exit_by_probing(&self, point: Point, radius: f32, distance: f32) -> Option<Point> {
        let mut least = f32::INFINITY;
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
                *(if is_free(middle) { &mut outside } else { &mut inside }) = middle;
            }
            if outside < least {
                least = outside;
                let clearance = if is_free(outside + radius) { outside + radius } else { outside };
                exit = Some(point + direction * clearance);
            }
        }
        exit
    }
}
