//! The defaults follow from the agent's size, so a scene in pixels behaves as it does in metres.

use ai_navigation::ai_navmesh::{self, GROUND, Geometry, NavMesh};
use ai_navigation::{
    Agent, AgentId, Grid, Link, Map, Navigation, Obstacle, Pattern, Status, Target,
};

use crate::run;

/// Sends a squad, oncoming traffic, a chaser and a fugitive through a 40 × 20 room with one door.
/// Returns each agent's status and position after each second, in metres.
fn play<const D: usize>(mut world: Navigation<D>, scale: f32) -> Vec<(Status, Vec<f32>)> {
    let at = |x: f32, y: f32| {
        let mut point = [0.0; D];
        point[0] = x * scale;
        point[D - 1] = y * scale;
        point
    };
    world.add_link(Link::one_way(at(38.5, 1.5), at(1.5, 1.5), 30.0 * scale)).unwrap();
    let mut add = |x, y| world.add(Agent::new(at(x, y), 0.4 * scale, 4.0 * scale)).unwrap();
    let squad: Vec<AgentId> = (5..11u8).map(|y| add(3.5, y.into())).collect();
    let [oncoming, jumper, chaser, fugitive] = [8.0, 3.0, 14.0, 17.0].map(|y| add(36.5, y));
    world.order_group(&squad, at(33.0, 10.0), Pattern::Wedge).unwrap();
    world.set_target(oncoming, at(8.0, 16.0)).unwrap();
    world.set_target(jumper, at(3.0, 3.0)).unwrap();
    world.set_target(chaser, oncoming).unwrap();
    world.set_target(fugitive, Target::away_from(at(36.5, 19.0), 6.0 * scale)).unwrap();
    let mut trace = Vec::new();
    for _ in 0..25 {
        run(&mut world, 1.0);
        for (id, position) in world.iter() {
            trace.push((world.status(id).unwrap(), position.iter().map(|x| x / scale).collect()));
        }
    }
    assert!(world.iter().all(|(id, _)| world.status(id) == Some(Status::Arrived)), "{scale}");
    trace
}

/// Multiplying by a power of two is exact, so any difference comes from a constant with a unit.
fn assert_alike<const D: usize>(world: impl Fn(f32) -> Navigation<D>) {
    let metres = play(world(1.0), 1.0);
    let pixels = play(world(32.0), 32.0);
    for (metres, pixels) in metres.iter().zip(&pixels) {
        let is_near = metres.1.iter().zip(&pixels.1).all(|(a, b)| (a - b).abs() < 0.01);
        assert!(metres.0 == pixels.0 && is_near, "{metres:?} but {pixels:?}");
    }
}

#[test]
fn a_grid_scaled_by_32_behaves_alike() {
    assert_alike(|scale| {
        let grid = Grid::from_fn(40, 20, |x, y| x != 20 || y == 9).unwrap();
        Navigation::new(grid.placed([0.0, 0.0], scale).unwrap()).unwrap()
    });
}

#[test]
fn polygons_scaled_by_32_behave_alike() {
    assert_alike(|scale| {
        let at = |x: f32, y: f32| [x * scale, y * scale];
        let obstacles = [
            Obstacle::rectangle(at(20.0, 0.0), at(21.0, 9.0)),
            Obstacle::rectangle(at(20.0, 10.0), at(21.0, 20.0)),
            Obstacle::circle(at(13.0, 9.0), 2.0 * scale),
        ];
        let boundary = [at(0.0, 0.0), at(40.0, 0.0), at(40.0, 20.0), at(0.0, 20.0)];
        Navigation::new(Map::polygons(boundary, obstacles).unwrap()).unwrap()
    });
}

#[test]
fn a_mesh_scaled_by_32_behaves_alike() {
    assert_alike(|scale| {
        let mut level = Geometry::new();
        for corners in [
            [[0.0, -0.25, 0.0], [40.0, 0.0, 20.0]],
            [[20.0, 0.0, 0.0], [20.5, 3.0, 9.0]],
            [[20.0, 0.0, 10.5], [20.5, 3.0, 20.0]],
        ] {
            let [min, max] = corners.map(|corner: [f32; 3]| corner.map(|x| x * scale));
            level.add_box(min, max, GROUND).unwrap();
        }
        let mut size = ai_navmesh::Agent::default();
        size.height *= scale;
        size.radius *= scale;
        size.climb *= scale;
        Navigation::new(NavMesh::bake(&level, &ai_navmesh::Settings::for_agent(size)).unwrap())
            .unwrap()
    });
}
