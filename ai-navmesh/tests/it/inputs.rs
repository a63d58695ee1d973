//! Bad input is refused by name, and per-tick calls take any number.

use ai_navmesh::*;
use rand::SeedableRng;

use crate::levels::*;

#[test]
fn bad_geometry_is_refused_by_name_and_changes_nothing() {
    let mut level = Geometry::new();
    let triangle = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    let message =
        level.add_mesh(&[triangle[0], [1.0, f32::NAN, 0.0]], &[], GROUND).unwrap_err().to_string();
    assert_eq!(message, "vertex 1 is [1.0, NaN, 0.0], which is not finite");
    assert_eq!(
        level.add_mesh(&triangle, &[[0, 1, 2], [0, 1, 3]], GROUND),
        Err(Error::VertexIndex { face: 1, index: 3, vertices: 3 })
    );
    assert_eq!(level.add_mesh(&triangle, &[[0, 1, 2]], 32), Err(Error::Area(32)));
    assert_eq!(level, Geometry::new());

    let dart = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 4.0]];
    let import =
        |areas| NavMesh::import(&dart, &[[0, 1, 2, 3]], areas, &Settings::default()).unwrap_err();
    assert_eq!(
        (import(&[0]), import(&[])),
        (Error::ConcavePolygon(0), Error::AreaCount { polygons: 1, areas: 0 })
    );
}

#[test]
fn absurd_settings_are_refused_by_name() {
    let agent = Agent::default();
    let sized = |cell_size| Settings { cell_size: Some(cell_size), ..Settings::default() };
    for (side, settings, name) in [
        (100.0, sized(1e-6), "cell size"),
        (100.0, sized(0.001), "cell size"),
        (100.0, sized(f32::NAN), "cell size"),
        (1000.0, sized(0.01), "cell size"),
        (1e30, Settings::default(), "from the origin"),
        (9.0, Settings { cell_height: Some(0.0), ..Settings::default() }, "cell height"),
        (9.0, Settings { tile_size: 0, ..Settings::default() }, "tile_size"),
        (9.0, Settings { max_jump: 1e6, ..Settings::default() }, "max_jump"),
        (9.0, Settings { agents: vec![], ..Settings::default() }, "agent sizes"),
        (9.0, Settings { agents: vec![agent; 9], ..Settings::default() }, "agent sizes"),
        (9.0, Settings::for_agent(Agent { slope: 45.0, ..agent }), "radians"),
        (9.0, Settings::for_agent(Agent { climb: 2.0, ..agent }), "climb"),
        (9.0, Settings::for_agent(Agent { radius: -1.0, ..agent }), "radius"),
    ] {
        let message = NavMesh::bake(&ground(side, side), &settings).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}

#[test]
fn bad_edits_are_refused_and_change_nothing() {
    let mut mesh = bake(&ground(10.0, 10.0));
    let revision = mesh.revision();
    for shape in [
        Shape::cylinder([1.0, 0.0, f32::NAN], 1.0, 1.0),
        Shape::cylinder([1.0; 3], -1.0, 1.0),
        Shape::cylinder([1.0; 3], 1.0, -1.0),
        Shape::cuboid([1.0; 3], [1.0; 3], f32::INFINITY),
        Shape::convex([[0.0; 3], [f32::NAN; 3], [1.0; 3]]),
        Shape::convex([[0.0f32; 3]; 0]),
    ] {
        assert!(mesh.add_obstacle(shape).is_err());
    }
    assert!(mesh.add_link(Link::one_way([1.0; 3], [2.0; 3], -1.0), GROUND).is_err());
    assert_eq!(
        mesh.add_link(Link::one_way([1.0; 3], [2.0; 3], 1.0), BLOCKED),
        Err(Error::Area(BLOCKED))
    );
    assert!(mesh.bake_tile([i32::MAX, i32::MIN], &ground(1.0, 1.0)).is_err());
    assert!(ANY.with_cost(1, f32::NAN).is_err() && ANY.with_cost(32, 1.0).is_err());
    assert_eq!(mesh.revision(), revision);
}

#[test]
fn queries_take_any_numbers() {
    let mut mesh = NavMesh::bake(&ground(10.0, 10.0), &small_tiles()).unwrap();
    mesh.add_obstacle(Shape::cylinder([1e9, 0.0, -1e9], 1e9, 1e9)).unwrap();
    let here = mesh.locate([5.0, 0.0, 5.0], &ANY).unwrap();
    let is_on_mesh = |position: Position| mesh.bounds().contains(position.point());
    let values = [f32::NAN, f32::INFINITY, f32::MIN, 1e17, -1e9, 0.0, 1e-40, 5.0];
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
    let mut search = Search::new();
    for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
        for point in [[a, 0.0, b], [5.0, a, 5.0], [b, a, b]] {
            assert!(mesh.nearest(point, b, &ANY).is_none_or(is_on_mesh));
            assert!(mesh.height(point, &ANY).is_none_or(|y| y == 0.0));
            assert!(
                is_on_mesh(mesh.move_along(here, point, &ANY))
                    && is_on_mesh(mesh.raycast(here, point, &ANY).end)
            );
            let query =
                Query { partial: true, reach: Some(b), max_cost: Some(a), ..Query::default() };
            assert!(
                search
                    .find(&mesh, here.point(), point, &query)
                    .path()
                    .is_none_or(|path| path.cost.is_finite())
            );
        }
        assert!(is_on_mesh(mesh.random_point(here, a, &ANY, rng)));
        assert!(mesh.nearest_wall(here, a, &ANY).is_none_or(|wall| wall.distance <= a));
    }
}
