//! Turning a search's result into points with heights.
//!
//! A path's corners alone would cut through hills and stairs. So each leg samples the ground that it
//! crosses, and keeps the few samples needed to stay within a tolerance of it, by the one-pass cone
//! intersection method (Sklansky and Gonzalez, 1980).

use super::astar::AStar;
use super::funnel::Vertex;
use crate::ground::Relief;
use crate::mesh::{Layer, PolygonId};
use crate::query::Spot;
use crate::xz::{Xz, max, min};
use crate::{Crossing, Filter, Path, Point, Query};

#[derive(Debug, Default)]
pub(super) struct Waypoints {
    points: Vec<Point>,
    links: Vec<Crossing>,
    cost: f32,
}

impl Waypoints {
    pub fn path(&self) -> Path<'_, Point> {
        Path { points: &self.points, cost: self.cost.into(), links: &self.links }
    }

    /// Builds the path that ends at a vertex, from the end backwards.
    pub fn build(&mut self, layer: &Layer, astar: &AStar, end: u32, query: &Query) {
        self.points.clear();
        self.links.clear();
        let lift =
            |vertex: &Vertex| layer.lift(astar.nodes[vertex.node as usize].polygon, vertex.at);
        let mut index = end;
        let mut vertex = astar.tree.get(end);
        self.cost = vertex.cost;
        self.points.push(lift(vertex));
        while index != 0 {
            let previous = previous_corner(layer, astar, index, &query.filter);
            let before = astar.tree.get(previous);
            let node = &astar.nodes[vertex.node as usize];
            let point = lift(before);
            if astar.is_link_exit(index) {
                let link = layer.links.departures[(node.gate - layer.portal_count) as usize].id;
                self.links.push(Crossing { leg: self.points.len(), link });
                self.points.push(point);
            } else if before.at != vertex.at {
                if query.follow_height {
                    self.follow_ground(layer, astar, vertex, before, point.y);
                }
                self.points.push(point);
            }
            index = previous;
            vertex = before;
        }
        self.points.reverse();
        self.links.reverse();
        for crossing in &mut self.links {
            crossing.leg = self.points.len() - 1 - crossing.leg;
        }
    }

    /// Adds the points that a leg needs between `from`, which was added last, and `to`.
    fn follow_ground(
        &mut self,
        layer: &Layer,
        astar: &AStar,
        from: &Vertex,
        to: &Vertex,
        end_height: f32,
    ) {
        let tolerance = layer.size.height_tolerance();
        let start_height = self.points[self.points.len() - 1].y;
        let corridor = std::iter::successors(Some(from.node), |&index| {
            (index > to.node).then(|| astar.nodes[index as usize].parent)
        });
        let mut low = f32::MAX;
        let mut high = f32::MIN;
        for index in corridor.clone() {
            let ground = layer.ground(astar.nodes[index as usize].polygon);
            low = min(low, ground.low);
            high = max(high, ground.high);
        }
        if high - low <= tolerance {
            return;
        }

        let length = from.at.distance(to.at);
        let mut profile = Profile {
            origin: from.at,
            direction: (to.at - from.at) * (1.0 / length),
            tolerance,
            anchor: [0.0, start_height],
            previous: [0.0, start_height],
            slopes: [f32::MIN, f32::MAX],
            points: &mut self.points,
        };
        let mut entered = 0.0;
        for index in corridor {
            let node = &astar.nodes[index as usize];
            let left = if index > to.node {
                min(profile.distance_to(astar.portal(layer, index)), length)
            } else {
                length
            };
            if left > entered + astar.tree.tolerance {
                profile.cross(layer, node.polygon, entered, left);
                entered = left;
            }
        }
        profile.sample(length, end_height);
    }
}

/// The vertex at which the leg that ends at `index` starts.
///
/// That is its parent, unless the path barely bends there and need not. The search cannot tell on which
/// side of an inner vertex, such as the corner of a tile, a path should pass when both sides cost the
/// same to within rounding.
#[inline]
fn previous_corner(layer: &Layer, astar: &AStar, index: u32, filter: &Filter) -> u32 {
    let vertex = astar.tree.get(index);
    let mut previous = vertex.parent;
    while previous != 0 && filter.is_uniform() {
        let earlier = astar.tree.get(previous).parent;
        let target = astar.tree.get(earlier);
        let detour = vertex.cost - target.cost - vertex.at.distance(target.at);
        if detour > 4.0 * astar.tree.slack(vertex.cost)
            || astar.is_link_exit(index)
            || astar.is_link_exit(previous)
        {
            break;
        }
        let polygon = |vertex: &Vertex| astar.nodes[vertex.node as usize].polygon;
        let trace =
            layer.trace(Spot { at: vertex.at, polygon: polygon(vertex) }, target.at, filter);
        let climb =
            layer.height(trace.end.polygon, target.at) - layer.height(polygon(target), target.at);
        if trace.wall.is_some() || climb.abs() > layer.size.step {
            break;
        }
        previous = earlier;
    }
    previous
}

/// The heights along one leg, as pairs of distance and height.
struct Profile<'a> {
    origin: Xz,
    direction: Xz,
    tolerance: f32,
    /// The last sample that was kept.
    anchor: [f32; 2],
    previous: [f32; 2],
    /// The range of slopes from the anchor that pass within the tolerance of every sample since.
    slopes: [f32; 2],
    points: &'a mut Vec<Point>,
}

impl Profile<'_> {
    /// The distance along the leg at which it passes through a portal.
    #[inline]
    fn distance_to(&self, [a, b]: [Xz; 2]) -> f32 {
        let side_a = self.direction.cross(a - self.origin).abs();
        let side_b = self.direction.cross(b - self.origin).abs();
        let crossing = a.lerp(b, side_a / (side_a + side_b + f32::MIN_POSITIVE));
        self.direction.dot(crossing - self.origin)
    }

    /// Samples a polygon's ground between two distances.
    #[inline]
    fn cross(&mut self, layer: &Layer, polygon: PolygonId, start: f32, end: f32) {
        let ground = layer.ground(polygon);
        let maps = &layer.tile(polygon.slot).carved.surface.maps;
        let length = end - start;
        if let Relief::Map { index, straight_for } = ground.relief
            && straight_for < f32::MAX
        {
            let count = (length / max(straight_for, layer.size.cell_size)) as i32 + 1;
            let stride = length / count as f32;
            let mut distance = start + 0.5 * stride;
            let first = self.origin + self.direction * distance;
            for height in maps[index as usize]
                .samples_along(first, self.direction * stride)
                .take(count as usize)
            {
                self.sample(distance, min(max(height, ground.low), ground.high));
                distance += stride;
            }
            return;
        }
        // The two samples of even ground keep clear of the portals, where there may be a step.
        let inset = min(0.5 * layer.size.cell_size, 0.25 * length);
        for distance in [start + inset, end - inset] {
            self.sample(distance, ground.height_at(self.origin + self.direction * distance, maps));
        }
    }

    #[inline(always)]
    fn sample(&mut self, distance: f32, height: f32) {
        let mut per_unit = 1.0 / (distance - self.anchor[0]);
        let mut slope = (height - self.anchor[1]) * per_unit;
        if (slope < self.slopes[0]) | (slope > self.slopes[1]) {
            self.anchor = self.previous;
            self.slopes = [f32::MIN, f32::MAX];
            self.points
                .push((self.origin + self.direction * self.anchor[0]).at_height(self.anchor[1]));
            per_unit = 1.0 / (distance - self.anchor[0]);
            slope = (height - self.anchor[1]) * per_unit;
        }
        self.slopes[0] = max(self.slopes[0], slope - self.tolerance * per_unit);
        self.slopes[1] = min(self.slopes[1], slope + self.tolerance * per_unit);
        self.previous = [distance, height];
    }
}
