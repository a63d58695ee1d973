//! Recognising a hub label cache that version 0.1.0 wrote.
//!
//! That version triangulated a scene in another way, and keyed its caches by a hash of the
//! triangles in the order in which it met them. This module repeats just enough to get the same
//! hash.

use i_overlay::core::fill_rule::FillRule;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::lattice::{Frame, LatticePoint, bounds, sides};
use super::shapes::fill;
use super::{Obstacle, Scene};

/// The fingerprint that version 0.1.0 gave a scene.
pub(super) fn fingerprint(scene: &Scene) -> Option<u64> {
    let obstacles = || scene.obstacles().map(|(_, obstacle)| obstacle);
    let extremes = obstacles().chain([&*scene.boundary]).flat_map(Obstacle::bounds);
    let frame = Frame::new(bounds(extremes), scene.settings.radius.into());
    let mut rings = vec![scene.boundary.outline(true, &scene.settings, &frame)];
    rings.extend(obstacles().map(|obstacle| obstacle.outline(false, &scene.settings, &frame)));
    let rings = fill(&rings, FillRule::Positive);

    let mut vertices = rings.concat();
    vertices.sort_unstable();
    vertices.dedup();
    let number = |coords: LatticePoint| vertices.partition_point(|&other| other < coords);
    let walls: Vec<[usize; 2]> =
        rings.iter().flat_map(|ring| sides(ring)).map(|(a, b)| [number(a), number(b)]).collect();
    let positions = vertices.iter().map(|coords| Point2::from(coords.map(f64::from))).collect();
    let triangulation: ConstrainedDelaunayTriangulation<Point2<f64>> =
        ConstrainedDelaunayTriangulation::try_bulk_load_cdt(positions, walls.clone(), |_| {})
            .ok()?;

    let mut hash = xxhash_rust::xxh3::Xxh3::with_seed(frame.scale.to_bits());
    let mut met = vec![false; triangulation.num_directed_edges()];
    for wall in walls {
        let [from, to] = wall.map(FixedVertexHandle::from_index);
        let mut waiting = vec![triangulation.get_edge_from_neighbors(from, to)?];
        while let Some(first) = waiting.pop() {
            if met[first.index()] {
                continue;
            }
            for edge in [first, first.next(), first.prev()] {
                met[edge.index()] = true;
                hash.update(vertices[edge.from().index()].map(i32::to_le_bytes).as_flattened());
                waiting.extend((!edge.is_constraint_edge()).then(|| edge.rev()));
            }
        }
    }
    let origin = frame.world_point([0, 0]);
    hash.update([origin.x, origin.y].map(f32::to_le_bytes).as_flattened());
    Some(hash.digest())
}
