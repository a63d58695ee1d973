//! Nearest-wall queries, by spreading outward from a point through free and solid triangles alike.
//!
//! Each triangle's parent is the triangle beyond its edge that is nearest to the point. That forms
//! a tree in which distance only grows, and such a tree can be traversed with no extra memory (de
//! Berg, van Kreveld, van Oostrum and Overmars, "Simple traversal of a subdivision without extra
//! storage", 1997).

use super::{Mesh, NONE, edges_of, next, previous, triangle_of};
use crate::polygons::lattice::{HULL, LatticePoint, distance, orient};

/// A point on the lattice that may be far beyond the hull: within ±2⁶⁰.
type Target = [i64; 2];

/// The projection of a target onto an edge: the edge's nearest point.
#[derive(Clone, Copy, Debug)]
pub(in crate::polygons) struct Projection {
    pub edge: u32,
    pub distance: f64,
    point: [f64; 2],
}

impl Mesh {
    /// The nearest point within `reach` on a wall of an accepted region. Each edge that is examined
    /// takes one unit of `budget`. If that reaches zero, the result is meaningless.
    pub fn nearest_wall(
        &self,
        target: Target,
        reach: f64,
        budget: &mut u32,
        accepts: impl Fn(u32) -> bool,
    ) -> Option<Projection> {
        let mut nearest: Option<Projection> = None;
        // The traversal is depth-first, so it uses iterative deepening. Otherwise it could go far
        // before it finds a near wall.
        let mut widening = f64::from(self.hints.width());
        let mut limit = widening;
        loop {
            let beyond = self.traverse(target, limit.min(reach), |projection| {
                let rank =
                    |projection: Projection| (projection.distance, self.ends(projection.edge));
                if self.is_free_wall(projection.edge)
                    && accepts(self.region(projection.edge))
                    && nearest.is_none_or(|nearest| rank(projection) < rank(nearest))
                {
                    nearest = Some(projection);
                }
                *budget = budget.saturating_sub(1);
                if *budget == 0 {
                    // A negative limit ends the traversal.
                    return -1.0;
                }
                // Slightly more than the best, so that rounding cannot hide a wall that ties.
                nearest.map_or(f64::INFINITY, |nearest| nearest.distance * (1.0 + 1e-12) + 1e-3)
            });
            if nearest.is_some() || *budget == 0 || beyond > reach || beyond.is_infinite() {
                return nearest;
            }
            limit = beyond + widening;
            widening *= 2.0;
        }
    }

    /// Reports the nearest point of each wall within `reach`, some of them twice.
    pub fn walls_near(&self, target: Target, reach: f64, mut report: impl FnMut(Projection)) {
        self.traverse(target, reach, |projection| {
            if self.is_free_wall(projection.edge) {
                report(projection);
            }
            reach
        });
    }

    /// A free lattice point beside a projection, which is seldom on the lattice itself.
    pub fn free_coords_beside(&self, projection: Projection) -> LatticePoint {
        let rounded = projection.point.map(|x| libm::round(x) as i32);
        let [tail, head] = self.ends(projection.edge);
        let length = distance(tail, head);
        let inward = [tail[1] - head[1], head[0] - tail[0]].map(|x| f64::from(x) / length);
        let is_free = |&coords: &LatticePoint| {
            let region = self.region(projection.edge);
            self.covers(triangle_of(projection.edge), coords)
                || orient(tail, head, coords) >= 0
                    && self
                        .locate(coords)
                        .is_some_and(|location| self.regions(location).any(|it| it == region))
        };
        let stepped = [0.0, 0.25, 0.5, 1.0, 2.0].map(|step| {
            [0, 1].map(|axis| libm::round(projection.point[axis] + inward[axis] * step) as i32)
        });
        // Where the free space is thinner than a step, it is a wedge, and the wall's end is its
        // tip.
        let tip = if distance(rounded, tail) <= distance(rounded, head) { tail } else { head };
        stepped.into_iter().find(is_free).unwrap_or(tip)
    }

    /// Visits both halves of every edge within `limit`, and returns the distance to the next edge
    /// beyond it. Each visit returns a new upper bound on the limit.
    fn traverse(
        &self,
        target: Target,
        mut limit: f64,
        mut visit: impl FnMut(Projection) -> f64,
    ) -> f64 {
        let mut beyond = f64::INFINITY;
        // Visits an edge, and returns whether the triangle beyond it is a child.
        let mut descends = |edge: u32| {
            let twin = self.twin(edge);
            let projection = self.projection(edge, target);
            if projection.distance > limit {
                beyond = beyond.min(projection.distance);
                return false;
            }
            if twin == NONE {
                return false;
            }
            limit =
                limit.min(visit(projection)).min(visit(Projection { edge: twin, ..projection }));
            self.edge_to_parent(triangle_of(twin), target) == Some(twin)
        };
        let mut traverse_from = |root: u32| {
            for first in edges_of(root) {
                let mut edge = first;
                'traverse: loop {
                    if descends(edge) {
                        edge = next(self.twin(edge));
                        continue;
                    }
                    // Move to the next edge of this triangle, and climb to the parent after the
                    // last one.
                    while edge != first {
                        edge = next(edge);
                        if self.edge_to_parent(triangle_of(edge), target) != Some(edge) {
                            continue 'traverse;
                        }
                        edge = self.twin(edge);
                    }
                    break;
                }
            }
        };
        let clamped = target.map(|x| x.clamp((-HULL).into(), HULL.into()) as i32);
        if let Some(location) = self.locate(clamped) {
            for edge in self.covering(location) {
                traverse_from(triangle_of(edge));
            }
        } else {
            // The target is beyond the hull, so the roots are the hull triangles that face it.
            for middle in [[HULL, 0], [-HULL, 0], [0, HULL], [0, -HULL]] {
                let triangle = self.walk(self.hints.get(self.hints.bucket(middle)), middle);
                if self.edge_to_parent(triangle, target).is_none_or(|edge| self.twin(edge) == NONE)
                {
                    traverse_from(triangle);
                }
            }
        }
        beyond
    }

    pub fn projection(&self, edge: u32, target: Target) -> Projection {
        // Both halves of an edge must give the same bits.
        let [a, b] = self.ends(edge);
        let [a, b] = [a.min(b), a.max(b)].map(|end| end.map(f64::from));
        let target = target.map(|x| x as f64);
        let along = [b[0] - a[0], b[1] - a[1]];
        let projected = along[0] * (target[0] - a[0]) + along[1] * (target[1] - a[1]);
        let share = (projected / (along[0] * along[0] + along[1] * along[1])).clamp(0.0, 1.0);
        let point = [0, 1].map(|axis| a[axis] + along[axis] * share);
        let [x, y] = [0, 1].map(|axis| point[axis] - target[axis]);
        Projection { edge, distance: (x * x + y * y).sqrt(), point }
    }

    /// The edge of a triangle that faces a target and is nearest to it. `None` if it covers the
    /// target.
    fn edge_to_parent(&self, triangle: u32, target: Target) -> Option<u32> {
        // The edge's direction, and the target as seen from the edge's start.
        let vectors = |edge: u32| {
            let [from, to] = self.ends(edge).map(|end| end.map(i64::from));
            [to, target].map(|point| [0, 1].map(|axis| i128::from(point[axis] - from[axis])))
        };
        let faces = |&edge: &u32| {
            let [along, toward] = vectors(edge);
            along[0] * toward[1] < along[1] * toward[0]
        };
        let facing = edges_of(triangle).into_iter().find(faces)?;
        let second = if faces(&next(facing)) {
            next(facing)
        } else if faces(&previous(facing)) {
            facing
        } else {
            return Some(facing);
        };
        // Of two facing edges, the second is nearer only if the target projects beyond their shared
        // vertex.
        let [along, toward] = vectors(second);
        let is_beyond_vertex = along[0] * toward[0] + along[1] * toward[1] > 0;
        Some(if is_beyond_vertex { second } else { previous(second) })
    }
}
