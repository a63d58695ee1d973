//! What a bake makes walkable, and what it does not.

use ai_navmesh::*;

use crate::levels::*;

/// Whether an agent gets through a gap of `width` in a thick wall, with the level turned by `yaw`.
fn passes(width: f32, shift: f32, yaw: f32, settings: &Settings, agent: u8) -> bool {
    let mut part = ground(10.0, 6.0);
    part.add_box([4.0, 0.0, 0.0], [6.0, 3.0, 2.0 + shift], GROUND).unwrap();
    part.add_box([4.0, 0.0, 2.0 + shift + width], [6.0, 3.0, 6.0], GROUND).unwrap();
    let mut level = Geometry::new();
    add_placed(&mut level, &part, yaw, [0.0; 3]);
    let [start, goal] = [2.0, 8.0].map(|x| place([x, 0.0, 3.0], yaw, [0.0; 3]));
    find(&NavMesh::bake(&level, settings).unwrap(), start, goal, Filter::for_agent(agent)).is_some()
}

#[test]
fn a_corridor_a_little_wider_than_the_agent_is_open_and_a_narrower_one_is_shut() {
    for cell_size in [0.2, 0.4 / 3.0, 0.08] {
        let settings = Settings { cell_size: Some(cell_size), ..Settings::default() };
        for shift in [0.0, 0.03, 0.07, 0.11] {
            for (yaw, cells) in
                [(0.0, 1.05), (0.2, 2.2), (0.4, 2.2), (std::f32::consts::FRAC_PI_4, 2.0)]
            {
                let case = format!("cell {cell_size}, shift {shift}, yaw {yaw}");
                assert!(passes(0.8 + cells * cell_size, shift, yaw, &settings, 0), "{case}");
                assert!(!passes(0.78, shift, yaw, &settings, 0), "{case}");
            }
        }
    }
}

#[test]
fn one_bake_serves_agents_of_different_width() {
    let agents = [0.3, 0.55].map(|radius| Agent { radius, ..Agent::default() }).to_vec();
    let settings = Settings { agents, ..Settings::default() };
    let verdicts = |width| [0, 1].map(|agent| passes(width, 0.0, 0.0, &settings, agent));
    assert_eq!([0.5, 0.9, 1.25].map(verdicts), [[false, false], [true, false], [true, true]]);
    let mesh = NavMesh::bake(&ground(5.0, 5.0), &settings).unwrap();
    assert_eq!(
        [0.1, 0.3, 0.4, 0.6].map(|radius| mesh.agent_for(radius)),
        [Some(0), Some(0), Some(1), None]
    );
}

#[test]
fn headroom_steps_and_slopes_hold_to_the_centimetre_for_each_agent() {
    let able = Agent { height: 1.0, climb: 0.6, slope: 1.0, ..Agent::default() };
    let settings = Settings { agents: vec![Agent::default(), able], ..Settings::default() };
    let verdicts = |level: &Geometry, goal_height: f32| {
        let mesh = NavMesh::bake(level, &settings).unwrap();
        [0, 1].map(|agent| {
            find(&mesh, [1.0, 0.0, 2.0], [9.0, goal_height, 2.0], Filter::for_agent(agent))
                .is_some()
        })
    };
    for (ceiling, expected) in
        [(1.81, [true, true]), (1.8, [true, true]), (1.79, [false, true]), (0.99, [false, false])]
    {
        let mut level = ground(10.0, 4.0);
        level.add_box([4.0, ceiling, 0.0], [6.0, 3.0, 4.0], GROUND).unwrap();
        assert_eq!(verdicts(&level, 0.0), expected, "ceiling {ceiling}");
    }
    for (step, expected) in [(0.4, [true, true]), (0.41, [false, true]), (0.61, [false, false])] {
        let mut level = ground(10.0, 4.0);
        level.add_box([5.0, 0.0, 0.0], [10.0, step, 4.0], GROUND).unwrap();
        assert_eq!(verdicts(&level, step), expected, "step {step}");
    }
    for (rise, expected) in [(3.0, [true, true]), (3.1, [false, true]), (5.0, [false, false])] {
        let mut level = ground(10.0, 4.0);
        add_quad(
            &mut level,
            [[3.0, 0.0, 0.0], [3.0, 0.0, 4.0], [6.0, rise, 4.0], [6.0, rise, 0.0]],
            GROUND,
        );
        level.add_box([6.0, 0.0, 0.0], [10.0, rise, 4.0], GROUND).unwrap();
        assert_eq!(verdicts(&level, rise), expected, "rise {rise}");
    }
}

#[test]
fn an_agent_that_cannot_climb_still_takes_a_ramp() {
    let level = terrain(10, 1.0, |x, _| 0.5 * (x - 3.0).clamp(0.0, 4.0));
    let settings = Settings::for_agent(Agent { climb: 0.0, ..Agent::default() });
    assert!(
        find(&NavMesh::bake(&level, &settings).unwrap(), [1.0, 0.0, 5.0], [9.0, 2.0, 5.0], ANY)
            .is_some()
    );
}

#[test]
fn there_is_no_ground_inside_a_closed_solid() {
    for (bottom, yaw) in [(0.0, 0.0), (-0.5, 0.0), (0.0, 0.5), (0.1, 0.5)] {
        let mut block = Geometry::new();
        block.add_box([-4.0, bottom, -4.0], [4.0, 8.0, 4.0], GROUND).unwrap();
        let mut level = ground(20.0, 20.0);
        add_placed(&mut level, &block, yaw, [10.0, 0.0, 10.0]);
        // A second storey runs through the block.
        level.add_box([0.0, 3.0, 0.0], [20.0, 3.2, 20.0], GROUND).unwrap();
        let mesh = NavMesh::bake(&level, &small_tiles()).unwrap();
        for y in [0.0, 3.2] {
            assert_eq!(mesh.height([10.0, y, 10.0], &ANY), Some(8.0));
            assert_eq!(mesh.height([2.0, y, 2.0], &ANY), Some(y));
        }
    }
}

#[test]
fn a_sealed_room_is_not_a_solid_but_a_crate_in_it_is() {
    let mut shell = Geometry::new();
    shell.add_box([0.0, 5.0, 0.0], [20.0, 12.0, 20.0], GROUND).unwrap();
    let inward = Vec::from_iter(shell.triangles().flat_map(|([a, b, c], _)| [a, c, b]));
    let mut level = ground(20.0, 20.0);
    level
        .add_mesh(&inward, &Vec::from_iter((0..12).map(|i| [3 * i, 3 * i + 1, 3 * i + 2])), GROUND)
        .unwrap();
    level.add_box([8.0, 5.0, 8.0], [12.0, 8.0, 12.0], GROUND).unwrap();
    let mesh = bake(&level);
    let heights = [[10.0, 0.0, 10.0], [3.0, 5.0, 3.0], [10.0, 8.0, 10.0], [10.0, 5.0, 10.0]]
        .map(|at| mesh.height(at, &ANY));
    assert_eq!(heights, [0.0, 5.0, 8.0, 0.0].map(Some));
}

#[test]
fn degenerate_duplicate_and_inverted_triangles_change_nothing() {
    let mut clean = ground(20.0, 20.0);
    clean.add_box([5.0, 0.0, 5.0], [12.0, 4.0, 12.0], GROUND).unwrap();
    let mut vertices = Vec::from_iter(clean.triangles().flat_map(|(corners, _)| corners));
    let mut triangles = Vec::from_iter((0..24).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]));
    triangles.extend([triangles[18], triangles[13], [0, 0, 0], [0, 40, 40]]);
    // A line in mid-air, and an upside-down triangle on the ground.
    vertices.extend([
        [1.0, 1.0, 1.0],
        [2.0, 1.0, 1.0],
        [4.0, 1.0, 1.0],
        [14.0, 0.0, 1.0],
        [18.0, 0.0, 1.0],
        [18.0, 0.0, 6.0],
    ]);
    triangles.extend([[72, 73, 74], [75, 76, 77]]);
    let mut dirty = Geometry::new();
    dirty.add_mesh(&vertices, &triangles, GROUND).unwrap();
    assert_eq!(polygons(&bake(&dirty)), polygons(&bake(&clean)));
}

#[test]
fn a_level_far_from_the_origin_has_the_same_ground() {
    let near = total_area(&bake(&random_level(1, [0.0; 3])));
    let far = total_area(&bake(&random_level(1, [5000.0, 300.0, -5000.0])));
    assert!((near - far).abs() < 0.01 * near, "{near} and {far}");
}

#[test]
fn areas_come_from_triangles() {
    let mut level = ground(12.0, 4.0);
    for (x, area) in [(2.0, 7), (8.0, BLOCKED)] {
        add_quad(
            &mut level,
            [[x, 0.0, 0.0], [x, 0.0, 4.0], [x + 2.0, 0.0, 4.0], [x + 2.0, 0.0, 0.0]],
            area,
        );
    }
    let mesh = bake(&level);
    let area =
        |x: f32| mesh.nearest([x, 0.0, 2.0], 0.1, &ANY).and_then(|position| mesh.area(position));
    assert_eq!([1.0, 3.0, 6.0, 9.0].map(area), [Some(GROUND), Some(7), Some(GROUND), None]);
}

#[test]
fn the_stages_say_why_each_floor_is_not_walkable() {
    let mut level = ground(20.0, 10.0);
    level.add_box([2.0, 1.5, 2.0], [4.0, 1.6, 4.0], GROUND).unwrap();
    level.add_box([6.0, 0.0, 2.0], [10.0, 3.0, 6.0], BLOCKED).unwrap();
    let mesh = bake(&level);
    let stages = mesh.explain_tile([0, 0], &level, 0).unwrap();
    let kind = |at: [f32; 3]| {
        stages
            .floors
            .iter()
            .find(|floor| (floor.center - Point::from(at)).norm() < 0.1)
            .unwrap()
            .kind
    };
    assert_eq!(kind([15.0, 0.0, 0.0]), FloorKind::Ledge);
    assert_eq!(kind([15.0, 0.0, 0.2]), FloorKind::Eroded);
    assert_eq!(kind([8.0, 3.0, 4.0]), FloorKind::Unwalkable);
    assert_eq!(kind([8.0, 0.0, 4.0]), FloorKind::Discarded);
    assert!(matches!(kind([15.0, 0.0, 5.0]), FloorKind::Region(_)));
    let triangulated: f32 = stages.triangles.iter().map(|triangle| polygon_area(triangle)).sum();
    assert!((triangulated - total_area(&mesh)).abs() < 0.01);
    assert_eq!(stages.raw_contours.len(), stages.contours.len());
}

#[test]
fn an_imported_mesh_is_connected_across_tiles_and_takes_obstacles() {
    // An L of three quads, of both windings. The second is not planar, and repeats a vertex.
    let vertices = [
        [0.0, 0.0, 0.0],
        [10.0, 0.0, 0.0],
        [20.0, 0.0, 0.0],
        [0.0, 0.0, 10.0],
        [10.0, 0.0, 10.0],
        [20.0, 2.0, 10.0],
        [10.0, 0.0, 20.0],
        [20.0, 2.0, 20.0],
        [10.0, 0.0, 10.0],
    ];
    let quads = [[0, 1, 4, 3], [8, 5, 2, 1], [4, 5, 7, 6]];
    let mut mesh = NavMesh::import(&vertices, &quads, &[0, 1, 2], &small_tiles()).unwrap();
    assert!((total_area(&mesh) - 300.0).abs() < 0.01 && mesh.tiles().count() > 9);
    assert!((mesh.height([15.0, 0.0, 15.0], &ANY).unwrap() - 1.0).abs() < 1e-4);
    let length =
        |mesh: &NavMesh| find(mesh, [2.0, 0.0, 4.0], [13.0, 0.6, 14.0], ANY).map(|path| path.cost);
    assert!((length(&mesh).unwrap() - 15.0).abs() < 1e-3);
    mesh.add_obstacle(Shape::cuboid([10.0, 0.0, 5.0], [0.1, 1.0, 6.0], 0.0)).unwrap();
    assert_eq!(length(&mesh), None);
}
