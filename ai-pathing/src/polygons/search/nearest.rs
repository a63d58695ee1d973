//! The reachable places that are nearest to goals that cannot be reached.

use super::Target;
use crate::polygons::marks::Marks;
use crate::polygons::mesh::{Foot, Mesh, Place, edges_of, triangle_of};
use crate::polygons::{Point, Scene};

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub(super) struct Nearest {
    /// The points of walls that were, when they were found, about as near as any.
    feet: Vec<Foot>,
    waiting: Vec<u32>,
    marks: Marks,
}

impl Nearest {
    /// Adds the places on reachable walls that are nearest to any goal, with all that tie to within the
    /// rounding of an `f32`.
    pub fn add_targets(
        &mut self,
        scene: &Scene,
        start: Place,
        goals: &[Point],
        is_reached: &dyn Fn(u32) -> bool,
        targets: &mut Vec<Target>,
    ) {
        let world = &scene.world;
        let mesh = &world.mesh;
        let slack = world.frame.slack();
        let exits = scene.passages.list.iter().map(|passage| passage.places[1]);
        let entries = exits.chain([start]).flat_map(|place| mesh.free_triangles(place));
        let entries = entries.filter(|&edge| is_reached(mesh.region(edge)));
        let goals = goals.iter().filter_map(|&goal| world.frame.far_spot(goal));

        // Spreading from a goal is quick unless the reachable ground is far away, as for a unit that is
        // shut in a room. Give up once it has cost about as much as going over that ground would.
        let largest = entries.clone().map(|edge| mesh.region_size(edge)).max().unwrap_or(0);
        let mut patience = 256 + largest / 4;
        let mut least = f64::INFINITY;
        for goal in goals.clone() {
            let nearest = mesh.nearest_wall(goal, least, &mut patience, is_reached);
            least = nearest.map_or(least, |foot| foot.distance);
        }
        self.feet.clear();
        if patience > 0 {
            for goal in goals {
                mesh.walls_near(goal, least + slack, |foot| {
                    self.feet.extend(is_reached(mesh.region(foot.edge)).then_some(foot));
                });
            }
        } else {
            self.waiting.extend(entries.map(triangle_of));
            least = self.flood(mesh, goals, slack);
        }
        for &foot in self.feet.iter().filter(|foot| foot.distance <= least + slack) {
            let place = world.place_beside(foot);
            targets
                .extend(place.map(|place| Target { place, point: world.frame.point(place.spot) }));
        }
        targets.sort_unstable_by_key(|target| target.place.spot);
        targets.dedup();
    }

    /// Tries every wall of the regions of the `waiting` triangles, and gives the least distance.
    fn flood(
        &mut self,
        mesh: &Mesh,
        goals: impl Iterator<Item = [i64; 2]> + Clone,
        slack: f64,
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
                for foot in goals.clone().map(|goal| mesh.foot(edge, goal)) {
                    least = least.min(foot.distance);
                    self.feet.extend((foot.distance <= least + slack).then_some(foot));
                }
            }
        }
        least
    }
}
