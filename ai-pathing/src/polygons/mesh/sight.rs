//! Visibility by triangular expansion (Bungiu, Hemmer, Hershberger, Huang and Kröller, "Efficient
//! computation of visibility polygons", 2014), and raycasts.
//!
//! A cone of vision passes from triangle to triangle. If the next triangle's far vertex lies inside
//! the cone, that vertex is visible and the cone splits in two. A cone ends at a wall.

use super::{Location, Mesh, WALL, edges_of, next, previous, triangle_of};
use crate::polygons::lattice::{Direction, LatticePoint, cross, direction, distance, orient};

/// A cone of vision: a half-edge to look through, between two rays from the viewpoint. The rays
/// themselves are excluded. A corner hides what is exactly behind it, and a path continues from
/// that corner in a straight line.
#[derive(Clone, Copy, Debug)]
pub(in crate::polygons) struct Cone {
    /// The half-edge, in the triangle nearer to the viewpoint.
    pub edge: u32,
    pub right: Direction,
    pub left: Direction,
    /// The number of triangles crossed since the cone was created or resumed.
    pub crossed: u32,
}

/// Where a ray stops.
#[derive(Clone, Copy, Debug)]
pub(in crate::polygons) struct RayHit {
    /// The half-edge that was hit.
    pub wall: u32,
    /// How far along the ray that is, from 0 to 1.
    pub fraction: f64,
}

/// Receives the visible vertices, and prunes the cones that it does not need.
pub(in crate::polygons) trait Visitor {
    /// The vertex at the start of this half-edge is visible.
    fn see(&mut self, edge: u32);

    /// Whether to follow a cone into the next triangle.
    fn enters(&mut self, cone: &Cone) -> bool;

    /// Whether to look between two rays at all.
    fn wants(&self, _right: Direction, _left: Direction) -> bool {
        true
    }
}

impl Mesh {
    /// Reports the vertices of a triangle that contains the viewpoint, starting from `first`, and
    /// pushes the cones that lead out of it.
    #[inline]
    pub fn start_cones(
        &self,
        viewpoint: LatticePoint,
        first: u32,
        cones: &mut Vec<Cone>,
        visitor: &mut impl Visitor,
    ) {
        for edge in [first, next(first), previous(first)] {
            let [right, left] = self.ends(edge).map(|end| direction(viewpoint, end));
            if right != [0, 0] {
                visitor.see(edge);
            }
            if cross(right, left) > 0 {
                cones.push(Cone { edge, right, left, crossed: 0 });
            }
        }
    }

    /// Follows every cone, and the cones that it splits into, as far as the visitor wants.
    #[inline]
    pub fn expand_cones(
        &self,
        viewpoint: LatticePoint,
        cones: &mut Vec<Cone>,
        visitor: &mut impl Visitor,
    ) {
        while let Some(mut cone) = cones.pop() {
            let mut wanted = visitor.wants(cone.right, cone.left);
            while wanted && self.depth(cone.edge) != WALL && visitor.enters(&cone) {
                // The cone leaves the next triangle by the edge on one side of its apex, or splits
                // and leaves by both.
                let entry = self.twin(cone.edge);
                let left_exit = previous(entry);
                let apex = direction(viewpoint, self.origin(left_exit));
                let past_right = cross(cone.right, apex) > 0;
                cone.crossed += 1;
                if past_right && cross(cone.left, apex) < 0 {
                    visitor.see(left_exit);
                    if self.depth(left_exit) != WALL {
                        cones.push(Cone { edge: left_exit, right: apex, ..cone });
                    }
                    cone.left = apex;
                    wanted = visitor.wants(cone.right, apex);
                }
                cone.edge = if past_right { next(entry) } else { left_exit };
            }
        }
    }

    /// Casts a ray from a free location to a point. Returns `None` if it arrives. Touching a wall
    /// does not stop it.
    #[inline]
    pub fn cast(&self, from: Location, to: LatticePoint) -> Option<RayHit> {
        // From a point where obstacles touch, the ray may start on either side.
        let mut farthest: Option<RayHit> = None;
        for edge in self.free_triangles(from) {
            let hit = self.cast_from(from.coords, triangle_of(edge), to)?;
            farthest = farthest.filter(|best| best.fraction >= hit.fraction).or(Some(hit));
        }
        farthest
    }

    /// [`cast`](Self::cast), starting in one triangle that contains `from`.
    fn cast_from(&self, from: LatticePoint, mut triangle: u32, to: LatticePoint) -> Option<RayHit> {
        loop {
            let is_exit = |&edge: &u32| {
                let [right, left] = self.ends(edge);
                orient(right, left, to) < 0
                    && orient(from, to, right) <= 0
                    && orient(from, to, left) >= 0
            };
            // No exit means that this triangle contains `to`.
            let exit = edges_of(triangle).into_iter().find(is_exit)?;
            let starts_on_ray = |&edge: &u32| orient(from, to, self.origin(edge)) == 0;
            let Some(vertex_edge) = [exit, next(exit)].into_iter().find(starts_on_ray) else {
                if self.depth(exit) == WALL {
                    let [right, left] = self.ends(exit);
                    let before = orient(right, left, from) as f64;
                    let after = orient(right, left, to) as f64;
                    return Some(RayHit { wall: exit, fraction: before / (before - after) });
                }
                triangle = triangle_of(self.twin(exit));
                continue;
            };

            // The ray leaves through a vertex. It continues if a triangle of the same fan opens in
            // its direction.
            let vertex = self.origin(vertex_edge);
            let first_wall = self.fan_clockwise(vertex_edge).last().unwrap_or(vertex_edge);
            let contains_ray = |&edge: &u32| {
                orient(vertex, self.origin(next(edge)), to) >= 0
                    && orient(vertex, self.origin(previous(edge)), to) <= 0
            };
            if let Some(edge) = self.fan(first_wall).find(contains_ray) {
                triangle = triangle_of(edge);
                continue;
            }
            let wall = if orient(vertex, self.origin(next(first_wall)), to) < 0 {
                first_wall
            } else {
                previous(self.fan(first_wall).last().unwrap_or(first_wall))
            };
            return Some(RayHit { wall, fraction: distance(from, vertex) / distance(from, to) });
        }
    }
}
