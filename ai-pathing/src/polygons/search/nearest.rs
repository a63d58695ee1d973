//! Choosing the targets of a partial path: the reachable points that are nearest to unreachable
//! goals.

use super::Target;
use crate::polygons::marks::Marks;
use crate::polygons::mesh::{Location, Mesh, Projection, edges_of, triangle_of};
use crate::polygons::{Point, Scene};

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub(super) struct Nearest {
    /// The wall points that were about as near as any when they were found.
    projections: Vec<Projection>,
    waiting: Vec<u32>,
    marks: Marks,
}

impl Nearest {
    /// Appends the points on reachable walls that are nearest to any goal, with all that tie within
    /// the rounding of an `f32`.
    pub fn add_targets(
        &mut self,
        scene: &Scene,
        start: Location,
        goals: &[Point],
        is_reached: &dyn Fn(u32) -> bool,
        targets: &mut Vec<Target>,
    ) {
        let geometry = &scene.geometry;
        let mesh = &geometry.mesh;
        let tolerance = geometry.frame.tolerance();
        let exits = scene.link_edges.list.iter().map(|edge| edge.locations[1]);
        let entries = exits.chain([start]).flat_map(|location| mesh.free_triangles(location));
        let entries = entries.filter(|&edge| is_reached(mesh.region(edge)));
        let goals = goals.iter().filter_map(|&goal| geometry.frame.far_lattice_point(goal));

        // Spreading outward from a goal is fast unless the reachable area is far away, as for an
        // agent that is locked in a room. Give up once it has cost about as much as a flood fill of
        // that area would.
        let largest = entries.clone().map(|edge| mesh.region_size(edge)).max().unwrap_or(0);
        let mut budget = 256 + largest / 4;
        let mut least = f64::INFINITY;
        for goal in goals.clone() {
            let nearest = mesh.nearest_wall(goal, least, &mut budget, is_reached);
            least = nearest.map_or(least, |projection| projection.distance);
        }
        self.projections.clear();
        if budget > 0 {
            for goal in goals {
                mesh.walls_near(goal, least + tolerance, |projection| {
                    self.projections
                        .extend(is_reached(mesh.region(projection.edge)).then_some(projection));
                });
            }
        } else {
            self.waiting.extend(entries.map(triangle_of));
            least = self.flood(mesh, goals, tolerance);
        }
        for &projection in
            self.projections.iter().filter(|projection| projection.distance <= least + tolerance)
        {
            let location = geometry.locate_beside(projection);
            targets.extend(location.map(|location| Target {
                location,
                point: geometry.frame.world_point(location.coords),
            }));
        }
        targets.sort_unstable_by_key(|target| target.location.coords);
        targets.dedup();
    }

    /// Tests every wall of the regions of the `waiting` triangles, and returns the least distance.
    fn flood(
        &mut self,
        mesh: &Mesh,
        goals: impl Iterator<Item = [i64; 2]> + Clone,
        tolerance: f64,
    ) -> f64 {
        let mut least = f64::INFINITY;
        self.marks.clear(mesh);
        while let Some(triangle) = self.waiting.pop() {
            if self.marks.is_visited(triangle) {
                continue;
            }
            self.marks.visit(triangle);
            for edge in edges_of(triangle) {
                if let Some(entry) = mesh.across(edge) {
                    self.waiting.push(triangle_of(entry));
                    continue;
                }
                for projection in goals.clone().map(|goal| mesh.projection(edge, goal)) {
                    least = least.min(projection.distance);
                    self.projections
                        .extend((projection.distance <= least + tolerance).then_some(projection));
                }
            }
        }
        least
    }
}
