//! Rays along the surface, and movement that slides along walls.
//!
//! Shortest paths touch corners and run along walls, so a ray that comes within rounding distance of
//! a portal passes through it. At a vertex the ray tries every polygon around it.

use nalgebra::Vector3;
use smallvec::SmallVec;

use super::{Position, Spot, contains, nearest_in, nearest_on_outline};
use crate::mesh::{Layer, PolygonId};
use crate::xz::{Xz, max, min};
use crate::{Filter, NavMesh, Path, Point};

/// The most walls that one move slides along.
const MAX_SLIDES: usize = 4;

/// The result of [`NavMesh::raycast`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where the ray stopped: at the wall, or on the ground above or below the target.
    pub end: Position,
    /// The wall that stopped it, if any.
    pub hit: Option<Hit>,
}

/// Where a ray met a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point on the wall, at the height of the ground.
    pub point: Point,
    /// The horizontal unit vector out of the wall. It is zero if the ray's start is off the mesh or
    /// its target is not finite.
    pub normal: Vector3<f32>,
    /// How far along the ray that is, from 0 to 1.
    pub fraction: f32,
}

/// Where a ray ended, and the wall that stopped it, with the walkable side on its left.
pub(crate) struct Trace {
    pub end: Spot,
    pub wall: Option<[Xz; 2]>,
}

impl NavMesh {
    /// Walks in a straight line, seen from above, until it meets a wall or an excluded area. The ray
    /// follows the ground over stairs and hills, and ignores the target's height: compare it with that
    /// of `end` to tell storeys apart. Touching a corner or running along a wall is not a hit.
    ///
    /// ```
    /// # use ai_navmesh::*;
    /// # let mut level = Geometry::new();
    /// # level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 20.0], GROUND)?;
    /// # let mut mesh = NavMesh::bake(&level, &Settings::default())?;
    /// mesh.add_obstacle(Shape::cuboid([10.0, 1.0, 5.0], [1.0, 1.0, 1.0], 0.0))?;
    /// let filter = Filter::default();
    /// let start = mesh.locate([2.0, 0.0, 5.0], &filter).unwrap();
    /// let hit = mesh.raycast(start, [18.0, 0.0, 5.0], &filter).hit.unwrap();
    /// assert!((hit.point.x - 8.6).abs() < 1e-3); // one radius before the box
    /// # Ok::<(), Error>(())
    /// ```
    pub fn raycast(&self, start: Position, target: impl Into<[f32; 3]>, filter: &Filter) -> Ray {
        self.cast(start, Xz::of(target), filter)
    }

    fn cast(&self, start: Position, target: Xz, filter: &Filter) -> Ray {
        let Some((layer, spot)) = self.resolve(start, filter).filter(|_| is_usable(target)) else {
            return Ray {
                end: start,
                hit: Some(Hit { point: start.point, normal: Vector3::zeros(), fraction: 0.0 }),
            };
        };
        let trace = layer.trace(spot, target, filter);
        let end = layer.position(trace.end);
        let hit = trace.wall.map(|[from, to]| {
            let normal = (to - from).left().unit();
            let fraction = min(spot.at.distance(trace.end.at) / spot.at.distance(target), 1.0);
            Hit { point: end.point, normal: Vector3::new(normal.x, 0.0, normal.z), fraction }
        });
        Ray { end, hit }
    }

    /// Moves towards a target, sliding along any walls in the way, and follows the ground's height.
    /// The result is always on the mesh, so pass each step of a character through this. The target's
    /// height is ignored. Returns `start` if its ground is gone or the target is not finite.
    ///
    /// ```
    /// # use ai_navmesh::*;
    /// # let mut level = Geometry::new();
    /// # level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 20.0], GROUND)?;
    /// # let mesh = NavMesh::bake(&level, &Settings::default())?;
    /// let filter = Filter::default();
    /// let start = mesh.locate([1.0, 0.0, 5.0], &filter).unwrap();
    /// let end = mesh.move_along(start, [-2.0, 0.0, 8.0], &filter).point();
    /// assert!((end - Point::new(0.4, 0.0, 8.0)).norm() < 0.01); // it slid along the edge
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "move_along_surface")]
    pub fn move_along(
        &self,
        start: Position,
        target: impl Into<[f32; 3]>,
        filter: &Filter,
    ) -> Position {
        self.slide(start, Xz::of(target), filter)
    }

    fn slide(&self, start: Position, target: Xz, filter: &Filter) -> Position {
        let Some((layer, mut spot)) = self.resolve(start, filter).filter(|_| is_usable(target))
        else {
            return start;
        };
        let mut aim = target;
        for _ in 0..=MAX_SLIDES {
            let trace = layer.trace(spot, aim, filter);
            spot = trace.end;
            let Some([from, to]) = trace.wall else { break };
            let along = (to - from).unit();
            aim = spot.at + along * (target - spot.at).dot(along);
        }
        layer.position(spot)
    }

    /// Whether a path can still be followed: every leg is walkable and ends on the right storey, and
    /// every link is enabled, attached and allowed. Call it after an edit, in place of a new search.
    pub fn path_holds(&self, path: Path<'_, Point>, filter: &Filter) -> bool {
        let Some(layer) = self.layer(filter.agent()) else { return false };
        let size = &layer.size;
        let is_at = |spot: &Spot, point: Point| {
            spot.at.distance(Xz::of(point)) <= 0.25 * size.cell_size
                && (layer.height(spot.polygon, spot.at) - point.y).abs() < size.same_storey()
        };
        let locate = |point: Point| {
            layer
                .standing_at(point.into(), size.default_reach(), filter)
                .filter(|spot| is_at(spot, point))
        };
        let mut here = path.points.first().copied().and_then(locate);
        let mut links = path.links.iter().peekable();
        for (leg, &point) in path.points.iter().skip(1).enumerate() {
            let Some(spot) = here.filter(|_| is_usable(Xz::of(point))) else { return false };
            here = if let Some(crossing) = links.next_if(|crossing| crossing.leg == leg) {
                let is_open = self
                    .link(crossing.link)
                    .is_some_and(|info| info.enabled && filter.allows(info.area));
                let is_attached = self.link_ends(crossing.link, layer.agent).is_some();
                let landing =
                    locate(point).filter(|end| filter.allows(layer.polygon(end.polygon).area));
                landing.filter(|_| is_open && is_attached)
            } else {
                let trace = layer.trace(spot, Xz::of(point), filter);
                Some(trace.end).filter(|end| trace.wall.is_none() && is_at(end, point))
            };
        }
        here.is_some()
    }
}

/// Whether a target is finite, and so are the squares of its coordinates.
fn is_usable(target: Xz) -> bool {
    target.manhattan() <= 1e18
}

impl Layer {
    /// Follows the segment from `start` to `target` through the polygons.
    #[inline]
    pub(crate) fn trace(&self, start: Spot, target: Xz, filter: &Filter) -> Trace {
        if start.at == target || contains(self.ring(start.polygon), target) {
            return Trace { end: Spot { at: target, polygon: start.polygon }, wall: None };
        }
        self.trace_across(start, target, filter)
    }

    fn trace_across(&self, start: Spot, target: Xz, filter: &Filter) -> Trace {
        let length = start.at.distance(target);
        let direction = (target - start.at).unit();
        // The farthest distance at which the ray is known to be on the mesh.
        let mut reached = 0.0;
        let mut stop: Option<(f32, Trace)> = None;
        // The polygons at that distance, of which the first `done` have been examined.
        let mut around: SmallVec<[PolygonId; 32]> = SmallVec::from_slice(&[start.polygon]);
        let mut done = 0;
        while let Some(&polygon) = around.get(done) {
            done += 1;
            let ring = self.ring(polygon);
            let area = self.polygon(polygon).area;
            // Rounding grows with the coordinates, and in the ray's direction with the distance.
            let tolerance = self.size.tolerance(start.at) + 4.0 * f32::EPSILON * reached;
            let touch = |index: usize| {
                let a = ring[index].from - start.at;
                let b = ring[index + 1].from - start.at;
                last_contact(
                    [direction.cross(a), direction.cross(b)],
                    [direction.dot(a), direction.dot(b)],
                    tolerance,
                )
            };
            let contacts: SmallVec<[(usize, f32); 8]> =
                (0..ring.len() - 1).filter_map(|index| Some((index, touch(index)?))).collect();
            let farthest =
                contacts.iter().fold(f32::MIN, |farthest, &(_, distance)| max(farthest, distance));
            // At a shallow angle, a ray crosses a wall well before a target that is only a rounding error beyond.
            let is_near_target = |&(index, _): &(usize, f32)| {
                (target.nearest_on(ring[index].from, ring[index + 1].from) - target)
                    .length_squared()
                    <= tolerance * tolerance
            };
            if farthest >= length && contains(ring, target) {
                return Trace { end: Spot { at: target, polygon }, wall: None };
            }
            if contacts.iter().any(is_near_target) {
                // Moving the end onto the polygon keeps an agent from creeping outward, step by step.
                let nearest = nearest_in(ring, target);
                let at = if nearest.distance(target) <= 0.5 * tolerance { target } else { nearest };
                return Trace { end: Spot { at, polygon }, wall: None };
            }
            if farthest > reached + tolerance {
                reached = farthest;
                around.clear();
                around.push(polygon);
                done = 1;
            }
            for (index, distance) in contacts {
                if distance < reached - 4.0 * tolerance {
                    continue;
                }
                let edge = &ring[index];
                let wall = [edge.from, ring[index + 1].from];
                if self.is_passable(edge, area, filter) {
                    if !around.contains(&edge.neighbour) {
                        around.push(edge.neighbour);
                    }
                } else if direction.cross(wall[1] - wall[0]) > 0.0
                    && stop.as_ref().is_none_or(|(best, _)| distance > *best)
                {
                    let at =
                        (start.at + direction * min(distance, length)).nearest_on(wall[0], wall[1]);
                    stop = Some((distance, Trace { end: Spot { at, polygon }, wall: Some(wall) }));
                }
            }
        }
        stop.map(|(_, trace)| trace).unwrap_or_else(|| {
            // The ray starts a rounding error outside its polygon, and leads away from it.
            let ring = self.ring(around[0]);
            let (at, index) = nearest_on_outline(ring, start.at + direction * min(reached, length));
            Trace {
                end: Spot { at, polygon: around[0] },
                wall: Some([ring[index].from, ring[index + 1].from]),
            }
        })
    }
}

/// The farthest distance along a line at which an edge crosses it or has an end within `tolerance`
/// of it. The edge's ends are given by their distances to the `left` of the line and `along` it.
#[inline]
fn last_contact(left: [f32; 2], along: [f32; 2], tolerance: f32) -> Option<f32> {
    if min(left[0], left[1]) > tolerance || max(left[0], left[1]) < -tolerance {
        return None;
    }
    let mut farthest = f32::MIN;
    if (left[0] < 0.0) != (left[1] < 0.0) {
        farthest = along[0] + (along[1] - along[0]) * (left[0] / (left[0] - left[1]));
    }
    for end in 0..2 {
        if left[end].abs() <= tolerance {
            farthest = max(farthest, along[end]);
        }
    }
    Some(farthest)
}
