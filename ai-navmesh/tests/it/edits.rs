//! Obstacles, volumes, rebuilding and streaming.

use ai_navmesh::*;
use rand::SeedableRng;

use crate::levels::*;

#[test]
fn the_gap_between_two_obstacles_is_exact() {
    let base = NavMesh::bake(&ground(20.0, 10.0), &small_tiles()).unwrap();
    for (gap, is_open) in [(0.81, true), (0.79, false)] {
        for yaw in [0.0, 0.3, 0.8] {
            let mut mesh = base.clone();
            for side in [-1.0, 1.0] {
                let center = place([0.0, 0.0, side * (10.0 + gap / 2.0)], yaw, [10.0, 0.5, 5.0]);
                mesh.add_obstacle(Shape::cuboid(center, [0.5, 0.5, 10.0], yaw)).unwrap();
            }
            assert_eq!(
                find(&mesh, [1.0, 0.0, 5.0], [19.0, 0.0, 5.0], ANY).is_some(),
                is_open,
                "{gap} {yaw}"
            );
        }
    }
    // Arcs are polygons, which stray outward by up to a quarter of a cell each.
    for (gap, is_open) in [(0.87, true), (0.79, false)] {
        let mut mesh = base.clone();
        for side in [-1.0, 1.0] {
            mesh.add_obstacle(Shape::cylinder(
                place([0.0, 0.0, side * (2.5 + gap / 2.0)], 0.1, [10.0, 0.0, 5.0]),
                2.5,
                1.0,
            ))
            .unwrap();
        }
        assert_eq!(find(&mesh, [1.0, 0.0, 5.0], [19.0, 0.0, 5.0], ANY).is_some(), is_open, "{gap}");
    }
}

#[test]
fn an_obstacle_blocks_only_the_storeys_that_it_is_in_the_way_of() {
    let mut level = ground(10.0, 10.0);
    level.add_box([0.0, 2.8, 0.0], [10.0, 3.0, 10.0], GROUND).unwrap();
    let base = bake(&level);
    for (bottom, top, expected) in [
        (0.0, 3.0, [false, true]),
        (0.0, 0.0, [false, true]),
        (1.7, 2.0, [false, true]),
        (1.9, 2.5, [true, true]),
        (3.0, 4.0, [true, false]),
        (0.0, 4.0, [false, false]),
    ] {
        let mut mesh = base.clone();
        mesh.add_obstacle(Shape::cylinder([5.0, bottom, 5.0], 1.0, top - bottom)).unwrap();
        assert_eq!(
            [0.0, 3.0].map(|y| mesh.nearest([5.0, y, 5.0], 0.5, &ANY).is_some()),
            expected,
            "{bottom} to {top}"
        );
    }
}

#[test]
fn removing_volumes_restores_the_very_mesh_and_a_snapshot_never_changes() {
    let mut mesh = NavMesh::bake(&random_level(2, [0.0; 3]), &small_tiles()).unwrap();
    let snapshot = mesh.clone();
    let before = polygons(&mesh);
    let mut rng = rand_pcg::Pcg32::seed_from_u64(2);
    let ids =
        Vec::from_iter((0..20).map(|n| {
            mesh.add_volume(random_shape(&mut rng, [0.0; 3]), [BLOCKED, 3][n % 2]).unwrap()
        }));
    mesh.move_volume(ids[0], random_shape(&mut rng, [0.0; 3])).unwrap();
    assert_ne!(polygons(&mesh), before);
    assert_eq!(polygons(&snapshot), before);
    for &id in &ids {
        mesh.remove_volume(id).unwrap();
    }
    assert_eq!(polygons(&mesh), before);
    assert_eq!(mesh.remove_volume(ids[0]), Err(Error::UnknownVolume(ids[0])));
}

#[test]
fn a_position_survives_edits_and_is_pushed_out_of_an_obstacle() {
    let mut mesh = bake(&ground(20.0, 20.0));
    let [clear, covered] = [3.0, 10.5].map(|x| mesh.locate([x, 0.0, 10.0], &ANY).unwrap());
    mesh.add_obstacle(Shape::cuboid([10.0, 0.0, 10.0], [1.0; 3], 0.0)).unwrap();
    assert_eq!(mesh.refresh(clear, &ANY).unwrap().point(), clear.point());
    assert!(flat(mesh.refresh(covered, &ANY).unwrap().point(), Point::new(11.4, 0.0, 10.0)) < 1e-3);
    assert!((mesh.move_along(clear, [18.0, 0.0, 10.0], &ANY).point().x - 8.6).abs() < 1e-3);
    mesh.remove_tile([0, 0]).unwrap();
    assert_eq!(
        (mesh.refresh(clear, &ANY), mesh.move_along(clear, [4.0, 0.0, 10.0], &ANY)),
        (None, clear)
    );
}

#[test]
fn a_rebuild_gives_the_polygons_of_a_fresh_bake_and_touches_few_tiles() {
    let mut level = ground(30.0, 30.0);
    let mut mesh = NavMesh::bake(&level, &small_tiles()).unwrap();
    let revision = mesh.revision();
    let wall = Bounds::new([12.9, 0.0, 10.0], [14.0, 3.0, 20.0]);
    level.add_box(wall.min, wall.max, GROUND).unwrap();
    mesh.rebuild(wall, &level).unwrap();
    assert_eq!(polygons(&mesh), polygons(&NavMesh::bake(&level, &small_tiles()).unwrap()));
    let changes = Vec::from_iter(mesh.changes_since(revision));
    assert!(
        changes.len() == 1
            && changes[0].bounds.overlaps(wall)
            && !changes[0].bounds.contains([25.0, 0.0, 15.0])
    );
    assert_eq!(bake(&level).changes_since(revision).next().unwrap().bounds, Bounds::EVERYTHING);

    mesh.rebuild(Bounds::EVERYTHING, &Geometry::new()).unwrap();
    assert_eq!(mesh.tiles().count(), 0);
}

#[test]
fn tiles_stream_out_and_in_with_their_obstacles() {
    let mut mesh = NavMesh::bake(&ground(30.0, 3.0), &small_tiles()).unwrap();
    mesh.add_obstacle(Shape::cylinder([15.0, 0.0, 1.0], 0.3, 1.0)).unwrap();
    let route = |mesh: &NavMesh| find(mesh, [1.0, 0.0, 1.0], [29.0, 0.0, 1.0], ANY);
    let before = route(&mesh).unwrap();
    let tiles = [15.0, 6.0].map(|x| mesh.remove_tile(mesh.tile_at([x, 0.0, 1.0])).unwrap());
    assert!(!mesh.path_holds(before.as_path(), &ANY));
    for tile in tiles.clone() {
        assert_eq!(route(&mesh), None);
        mesh.insert_tile(tile).unwrap();
    }
    assert_eq!(route(&mesh), Some(before));
    let refused = bake(&ground(30.0, 3.0)).insert_tile(tiles[0].clone());
    assert_eq!(refused, Err(Error::ForeignTile(tiles[0].coordinates())));
}
