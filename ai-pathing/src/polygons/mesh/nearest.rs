//! The walls near a point, found by spreading outward through free and solid triangles alike.
//!
//! Each triangle's parent is the one beyond its edge that is nearest to the point. That makes a tree in
//! which distance only grows, and a tree can be toured with no memory (de Berg, van Kreveld, van Oostrum
//! and Overmars, "Simple traversal of a subdivision without extra storage", 1997).

use super::{Mesh, NONE, edges_of, next, previous, triangle_of};
use crate::polygons::exact::{HULL, Spot, distance, side};

/// A point on the lattice that may be far beyond the hull: within ±2⁶⁰.
type Target = [i64; 2];

/// The point of an edge that is nearest to a target.
#[derive(Clone, Copy, Debug)]
pub(in crate::polygons) struct Foot {
    pub edge: u32,
    pub distance: f64,
    point: [f64; 2],
}

impl Mesh {
    /// The nearest point within `reach` on a wall of an accepted region. Each edge that is looked at
    /// takes one from `patience`, and if that runs out, the answer means nothing.
    pub fn nearest_wall(
        &self,
        target: Target,
        reach: f64,
        patience: &mut u32,
        accepts: impl Fn(u32) -> bool,
    ) -> Option<Foot> {
        let mut nearest: Option<Foot> = None;
        // The tour is depth first, so it goes out in widening rings, lest it pass a near wall by.
        let mut widening = f64::from(self.hints.width());
        let mut limit = widening;
        loop {
            let beyond = self.tour(target, limit.min(reach), |foot| {
                let rank = |foot: Foot| (foot.distance, self.ends(foot.edge));
                if self.is_free_wall(foot.edge)
                    && accepts(self.region(foot.edge))
                    && nearest.is_none_or(|nearest| rank(foot) < rank(nearest))
                {
                    nearest = Some(foot);
                }
                *patience = patience.saturating_sub(1);
                if *patience == 0 {
                    return -1.0;
                }
                // A hair more, so that rounding cannot hide a wall that ties.
                nearest.map_or(f64::INFINITY, |nearest| nearest.distance * (1.0 + 1e-12) + 1e-3)
            });
            if nearest.is_some() || *patience == 0 || beyond > reach || beyond.is_infinite() {
                return nearest;
            }
            limit = beyond + widening;
            widening *= 2.0;
        }
    }

    /// Reports the nearest point of each wall within `reach`, some of them twice.
    pub fn walls_near(&self, target: Target, reach: f64, mut report: impl FnMut(Foot)) {
        self.tour(target, reach, |foot| {
            if self.is_free_wall(foot.edge) {
                report(foot);
            }
            reach
        });
    }

    /// The free spot for a point on a wall, which is seldom on the lattice itself.
    pub fn spot_beside(&self, foot: Foot) -> Spot {
        let rounded = foot.point.map(|x| libm::round(x) as i32);
        let [tail, head] = self.ends(foot.edge);
        let length = distance(tail, head);
        let inward = [tail[1] - head[1], head[0] - tail[0]].map(|x| f64::from(x) / length);
        let is_free = |&spot: &Spot| {
            let region = self.region(foot.edge);
            self.covers(triangle_of(foot.edge), spot)
                || side(tail, head, spot) >= 0
                    && self
                        .locate(spot)
                        .is_some_and(|place| self.regions(place).any(|it| it == region))
        };
        let stepped = [0.0, 0.25, 0.5, 1.0, 2.0].map(|step| {
            [0, 1].map(|axis| libm::round(foot.point[axis] + inward[axis] * step) as i32)
        });
        // Where the free space is thinner than a step, it is a wedge, and the wall's end is its tip.
        let tip = if distance(rounded, tail) <= distance(rounded, head) { tail } else { head };
        stepped.into_iter().find(is_free).unwrap_or(tip)
    }

    /// Visits both halves of every edge within `limit`, and gives the distance to the next one. A
    /// visit can lower the limit.
    fn tour(&self, target: Target, mut limit: f64, mut visit: impl FnMut(Foot) -> f64) -> f64 {
        let mut beyond = f64::INFINITY;
        // Visits an edge, and says whether the tour goes on through it.
        let mut descends = |edge: u32| {
            let twin = self.twin(edge);
            let foot = self.foot(edge, target);
            if foot.distance > limit {
                beyond = beyond.min(foot.distance);
                return false;
            } else if twin == NONE {
                return false;
            }
            limit = limit.min(visit(foot)).min(visit(Foot { edge: twin, ..foot }));
            self.edge_to_parent(triangle_of(twin), target) == Some(twin)
        };
        let mut tour_from = |root: u32| {
            for first in edges_of(root) {
                let mut edge = first;
                'tour: loop {
                    if descends(edge) {
                        edge = next(self.twin(edge));
                        continue;
                    }
                    while edge != first {
                        edge = next(edge);
                        if self.edge_to_parent(triangle_of(edge), target) != Some(edge) {
                            continue 'tour;
                        }
                        edge = self.twin(edge);
                    }
                    break;
                }
            }
        };
        let clamped = target.map(|x| x.clamp((-HULL).into(), HULL.into()) as i32);
        if let Some(place) = self.locate(clamped) {
            for edge in self.covering(place) {
                tour_from(triangle_of(edge));
            }
        } else {
            for middle in [[HULL, 0], [-HULL, 0], [0, HULL], [0, -HULL]] {
                let triangle = self.walk(self.hints.get(self.hints.bucket(middle)), middle);
                if self.edge_to_parent(triangle, target).is_none_or(|edge| self.twin(edge) == NONE)
                {
                    tour_from(triangle);
                }
            }
        }
        beyond
    }

    pub fn foot(&self, edge: u32, target: Target) -> Foot {
        // Both halves of an edge must give the same bits.
        let [a, b] = self.ends(edge);
        let [a, b] = [a.min(b), a.max(b)].map(|end| end.map(f64::from));
        let target = target.map(|x| x as f64);
        let along = [b[0] - a[0], b[1] - a[1]];
        let projected = along[0] * (target[0] - a[0]) + along[1] * (target[1] - a[1]);
        let share = (projected / (along[0] * along[0] + along[1] * along[1])).clamp(0.0, 1.0);
        let point = [0, 1].map(|axis| a[axis] + along[axis] * share);
        let [x, y] = [0, 1].map(|axis| point[axis] - target[axis]);
        Foot { edge, distance: (x * x + y * y).sqrt(), point }
    }

    /// The edge of a triangle that faces a target and is nearest to it. `None` if it covers the target.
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
        let Some(second) = [(next(facing), next(facing)), (previous(facing), facing)]
            .into_iter()
            .find_map(|(other, second)| faces(&other).then_some(second))
        else {
            return Some(facing);
        };
        // Of two facing edges, the second is nearer only if the target is abreast of it.
        let [along, toward] = vectors(second);
        let is_abreast = along[0] * toward[0] + along[1] * toward[1] > 0;
        Some(if is_abreast { second } else { previous(second) })
    }
}
