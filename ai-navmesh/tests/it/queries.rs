//! Nearest points, rays, walls and random points.

use ai_navmesh::*;
use rand::SeedableRng;

use crate::levels::*;

fn bridge() -> NavMesh {
    let mut level = ground(20.0, 20.0);
    level.add_box([0.0, 2.0, 8.0], [20.0, 2.2, 12.0], GROUND).unwrap();
    bake(&level)
}

#[test]
fn a_point_under_a_bridge_snaps_to_its_own_storey() {
    let mesh = bridge();
    for (y, expected) in [(-0.3, 0.0), (0.9, 0.0), (1.6, 0.0), (2.1, 2.2), (3.5, 2.2)] {
        assert_eq!(
            mesh.locate([10.0, y, 10.0], &ANY).unwrap().point(),
            Point::new(10.0, expected, 10.0)
        );
    }
    // At the bridge's edge there is no mesh overhead, but the point is still on the bridge.
    assert_eq!(mesh.locate([10.0, 2.2, 8.1], &ANY).unwrap().point().y, 2.2);
}

#[test]
fn the_nearest_point_is_found_on_humps_and_in_hollows() {
    for sign in [1.0, -1.0] {
        let height = |x: f32, z: f32| {
            sign * 3.0 * libm::expf(-((x - 10.0) * (x - 10.0) + (z - 10.0) * (z - 10.0)) / 18.0)
        };
        let mesh = bake(&terrain(40, 0.5, height));
        assert_eq!(polygons(&mesh).len(), 1);
        for step in 0..40 {
            let [x, z] = [2.0 + 0.4 * step as f32, 6.0 + 0.2 * step as f32];
            let point = Point::new(x, height(x, z), z);
            assert!((mesh.nearest(point, 0.1, &ANY).unwrap().point() - point).norm() < 0.04);
            assert!((mesh.height([x, 50.0, z], &ANY).unwrap() - point.y).abs() < 0.04);
        }
    }
}

#[test]
fn nearest_keeps_to_its_distance() {
    let mesh = bridge();
    assert_eq!(mesh.nearest([-100.0, 0.0, 3.0], 100.0, &ANY), None);
    for distance in [101.0, f32::INFINITY] {
        let point = mesh.nearest([-100.0, 0.0, 3.0], distance, &ANY).unwrap().point();
        assert!(flat(point, Point::new(0.4, 0.0, 3.0)) < 1e-3);
    }
}

#[test]
fn walls_belong_to_their_own_storey_and_face_the_ground() {
    let mesh = bridge();
    let mut walls = Vec::new();
    let [below, above] = [0.0, 2.2].map(|y| mesh.locate([10.0, y, 9.0], &ANY).unwrap());
    mesh.walls_near(below, 3.0, &ANY, &mut walls);
    assert_eq!((walls.len(), mesh.nearest_wall(below, 3.0, &ANY)), (0, None));
    mesh.walls_near(above, 3.0, &ANY, &mut walls);
    assert_eq!(walls.len(), 2);
    for wall in walls {
        assert!((wall.to - wall.from).xz().perp(&(above.point() - wall.from).xz()) > 0.0);
    }
    let nearest = mesh.nearest_wall(above, f32::INFINITY, &ANY).unwrap();
    assert!((nearest.distance - 0.6).abs() < 0.01 && nearest.normal.z > 0.99);
    let hit = mesh.raycast(above, [10.0, 0.0, 3.0], &ANY).hit.unwrap();
    assert!((hit.fraction - 0.1).abs() < 0.01 && hit.normal.z > 0.99 && hit.point.y == 2.2);
    assert_eq!(mesh.raycast(below, [10.0, 0.0, 3.0], &ANY).hit, None);
}

#[test]
fn a_ray_at_a_shallow_angle_reaches_a_target_on_a_wall() {
    let mut level = Geometry::new();
    add_placed(&mut level, &ground(30.0, 10.0), 0.0, [5000.0, 0.0, 5000.0]);
    let mut mesh = bake(&level);
    let center = [5015.0, 0.0, 5005.0];
    mesh.add_obstacle(Shape::cuboid(center, [12.0, 1.0, 0.6], 0.1)).unwrap();
    let start = mesh.locate(place([-11.0, 0.0, 1.05], 0.1, center), &ANY).unwrap();
    for step in 0..50 {
        let on_wall = mesh.locate(place([0.2 * step as f32, 0.0, 0.9], 0.1, center), &ANY).unwrap();
        assert_eq!(mesh.raycast(start, on_wall.point(), &ANY).hit, None);
    }
}

#[test]
fn random_points_are_uniform_within_the_radius_and_on_this_side_of_a_wall() {
    let mut level = ground(20.0, 20.0);
    level.add_box([10.4, 0.0, 0.0], [10.6, 3.0, 20.0], GROUND).unwrap();
    let mesh = NavMesh::bake(&level, &small_tiles()).unwrap();
    let center = mesh.locate([10.0, 0.0, 10.0], &ANY).unwrap();
    let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
    let points =
        Vec::from_iter((0..2000).map(|_| mesh.random_point(center, 4.0, &ANY, &mut rng).point()));
    assert!(points.iter().all(|&point| flat(point, center.point()) <= 4.0 && point.x < 10.1));
    let count = |test: &dyn Fn(Point) -> bool| points.iter().filter(|&&point| test(point)).count();
    assert!((430..570).contains(&count(&|point| flat(point, center.point()) < 2.0)));
    assert!((920..1080).contains(&count(&|point| point.z < 10.0)));
}

#[test]
fn a_move_slides_round_a_pillar_and_stops_in_a_corner() {
    let mut mesh = bake(&ground(20.0, 20.0));
    mesh.add_obstacle(Shape::cylinder([10.0, 0.0, 10.0], 1.0, 1.0)).unwrap();
    let mut position = mesh.locate([5.0, 0.0, 5.8], &ANY).unwrap();
    for _ in 0..400 {
        position = mesh.move_along(
            position,
            position.point() + nalgebra::Vector3::new(0.1, 0.0, 0.1),
            &ANY,
        );
        assert!(flat(position.point(), Point::new(10.0, 0.0, 10.0)) > 1.399);
    }
    assert!(flat(position.point(), Point::new(19.6, 0.0, 19.6)) < 0.01, "{position:?}");
}
