//! Off-mesh links, added and generated.

use ai_navmesh::*;

use crate::levels::*;

#[test]
fn a_one_way_link_joins_distant_tiles_and_can_be_switched() {
    let mut level = ground(10.0, 10.0);
    level.add_box([900.0, 49.0, 700.0], [910.0, 50.0, 710.0], GROUND).unwrap();
    let mut mesh = bake(&level);
    let [home, away] = [[2.0, 0.0, 5.0], [908.0, 50.0, 705.0]];
    let link = mesh.add_link(Link::one_way([5.0, 0.0, 5.0], [905.0, 50.0, 705.0], 4.0), 3).unwrap();
    let path = find(&mesh, home, away, ANY).unwrap();
    assert_eq!((path.cost, &path.links[..]), (10.0, &[Crossing { leg: 1, link }][..]));
    assert_eq!(find(&mesh, home, away, ANY.with_cost(3, 2.0).unwrap()).unwrap().cost, 14.0);
    assert_eq!(
        (find(&mesh, away, home, ANY), find(&mesh, home, away, ANY.excluding(3))),
        (None, None)
    );
    let [from, to] = [home, away].map(|point| mesh.locate(point, &ANY).unwrap());
    for enabled in [false, true] {
        mesh.set_link_enabled(link, enabled).unwrap();
        assert_eq!(
            [mesh.is_reachable(from, to), mesh.path_holds(path.as_path(), &ANY)],
            [enabled; 2]
        );
        assert!(!mesh.is_reachable(to, from));
    }
    // The link waits while its far end is streamed out.
    let tile = mesh.remove_tile(mesh.tile_at(away)).unwrap();
    assert_eq!(mesh.link_ends(link, 0), None);
    mesh.insert_tile(tile).unwrap();
    assert_eq!(find(&mesh, home, away, ANY), Some(path));
    mesh.remove_link(link).unwrap();
    assert_eq!(
        (find(&mesh, home, away, ANY), mesh.remove_link(link)),
        (None, Err(Error::UnknownLink(link)))
    );
}

#[test]
fn a_cheap_link_is_used_within_one_polygon_and_an_expensive_one_is_not() {
    for (cost, expected) in [(1.0, 5.0), (30.0, 22.0)] {
        let mut mesh = bake(&ground(30.0, 30.0));
        assert_eq!(polygons(&mesh).len(), 1);
        // Both ends lie away from the goal's direction.
        mesh.add_link(Link::two_way([28.0, 0.0, 5.0], [2.0, 0.0, 5.0], cost), GROUND).unwrap();
        assert_eq!(find(&mesh, [4.0, 0.0, 5.0], [26.0, 0.0, 5.0], ANY).unwrap().cost, expected);
    }
}

#[test]
fn a_crate_on_the_foot_of_a_ladder_blocks_it_and_does_not_move_it_through_the_wall() {
    let mut level = ground(20.0, 10.0);
    level.add_box([10.0, 0.0, 0.0], [10.1, 3.0, 10.0], GROUND).unwrap();
    level.add_box([0.0, 3.0, 0.0], [10.0, 3.2, 10.0], GROUND).unwrap();
    let mut mesh = bake(&level);
    let ladder =
        mesh.add_link(Link::two_way([9.7, 0.0, 5.0], [9.0, 3.2, 5.0], 4.0), GROUND).unwrap();
    let ends = mesh.link_ends(ladder, 0).unwrap();
    let crate_id = mesh.add_obstacle(Shape::cuboid([9.0, 0.5, 5.0], [1.0, 0.5, 1.0], 0.0)).unwrap();
    assert_eq!(mesh.link_ends(ladder, 0), None);
    mesh.remove_volume(crate_id).unwrap();
    assert_eq!(mesh.link_ends(ladder, 0), Some(ends));
}

#[test]
fn drops_and_jumps_are_generated_within_their_limits() {
    let verdicts = |gap: f32, fall: f32, has_railing: bool, tile_size: u32| {
        let mut level = ground(8.0, 6.0);
        level.add_box([8.0 + gap, -9.0, 0.0], [20.0, -fall, 6.0], GROUND).unwrap();
        if has_railing {
            level.add_box([7.9, 0.9, 0.0], [8.0, 1.0, 6.0], GROUND).unwrap();
        }
        let settings = Settings { max_drop: 3.0, max_jump: 2.0, tile_size, ..Settings::default() };
        let mesh = NavMesh::bake(&level, &settings).unwrap();
        let [high, low] = [[2.0, 0.0, 3.0], [18.0, -fall, 3.0]];
        let kind = |path: OwnedPath<Point>| mesh.link(path.links[0].link).unwrap().area;
        [find(&mesh, high, low, ANY).map(kind), find(&mesh, low, high, ANY).map(kind)]
    };
    for tile_size in [16, 256] {
        assert_eq!(verdicts(0.0, 2.9, false, tile_size), [Some(DROP), None]);
        assert_eq!(verdicts(0.0, 3.1, false, tile_size), [None, None]);
        assert_eq!(verdicts(1.8, 0.0, false, tile_size), [Some(JUMP); 2]);
        assert_eq!(verdicts(2.3, 0.0, false, tile_size), [None, None]);
        assert_eq!(verdicts(0.0, 2.9, true, tile_size), [None, None]);
        assert_eq!(verdicts(1.8, 0.0, true, tile_size), [None, None]);
    }
}

#[test]
fn generated_links_are_replaced_with_their_tile() {
    let level = random_level(3, [0.0; 3]);
    let mut mesh = NavMesh::bake(&level, &Settings { max_drop: 3.0, ..small_tiles() }).unwrap();
    let count = mesh.links().count();
    mesh.rebuild(Bounds::new([5.0, 0.0, 5.0], [15.0, 0.0, 15.0]), &level).unwrap();
    assert!(count > 10 && mesh.links().count() == count);
}
