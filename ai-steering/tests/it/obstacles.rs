//! The index of shapes: its answers against each shape alone, and edits, snapshots and saves.

use std::f32::consts::TAU;

use ai_steering::flock::{Boid, Flock};
use ai_steering::vector::at_angle;
use ai_steering::{Obstacles, Point, Shape, Tile, Tiles, Vector};
use rand::{Rng, RngExt};

use crate::saves::{resumes, survey};

fn any_point(rng: &mut impl Rng, extent: f32) -> Point {
    [(); 2].map(|()| rng.random_range(-extent..extent)).into()
}

/// A circle, a wall, or a star-shaped polygon with few or many edges.
fn any_shape(rng: &mut impl Rng, extent: f32) -> Shape {
    let centre = any_point(rng, extent);
    let count = [2, 3, 5, 70][rng.random_range(0..4)];
    let corner = |i| centre + at_angle(TAU * i as f32 / count as f32) * rng.random_range(1.0..5.0);
    let points = (0..count).map(corner).map(Into::into).collect();
    match rng.random_range(0..4) {
        0 => Shape::Circle { centre: centre.into(), radius: rng.random_range(0.2..4.0) },
        1 => Shape::Wall(points),
        _ => Shape::Polygon(points),
    }
}

/// For a polygon, by the winding angle.
fn is_inside(shape: &Shape, point: Point) -> bool {
    match shape {
        Shape::Circle { centre, radius } => (point - Point::from(*centre)).norm() < *radius,
        Shape::Wall(_) => false,
        Shape::Polygon(points) => {
            let to = |i: usize| Point::from(points[i % points.len()]) - point;
            let turn = |i: usize| libm::atan2f(to(i).perp(&to(i + 1)), to(i).dot(&to(i + 1)));
            (0..points.len()).map(turn).sum::<f32>().abs() > 4.0
        }
    }
}

/// Each edge and circle as obstacles of its own, which leaves nothing for a tree to get wrong.
fn pieces(shape: &Shape) -> Vec<Obstacles> {
    let edges = |points: &[[f32; 2]]| points.windows(2).map(|e| Shape::Wall(e.to_vec())).collect();
    let shapes: Vec<Shape> = match shape {
        Shape::Circle { .. } => vec![shape.clone()],
        Shape::Wall(points) => edges(points),
        Shape::Polygon(points) => edges(&[&points[..], &points[..1]].concat()),
    };
    shapes.into_iter().map(|shape| Obstacles::new([shape]).unwrap()).collect()
}

fn check_queries(obstacles: &Obstacles, shapes: &[Shape], rng: &mut impl Rng) {
    let pieces: Vec<_> = shapes.iter().flat_map(pieces).collect();
    for query in 0..30 {
        let from = any_point(rng, 40.0);
        let inside = shapes.iter().any(|shape| is_inside(shape, from));
        assert_eq!(obstacles.contains(from), inside);

        let along_axis = from + Vector::from([0.0, -70.0]);
        let to = if query % 5 == 0 { along_axis } else { any_point(rng, 90.0) };
        let cast = |among: &Obstacles| among.cast(from, to).map_or(2.0, |hit| hit.fraction);
        let first = pieces.iter().map(cast).fold(2.0, f32::min);
        assert!((cast(obstacles) - first).abs() < 1e-5);

        let range = [2.0, f32::INFINITY][query % 2];
        let gap = |among: &Obstacles| among.nearest(from, range).map_or(1e3, |found| found.0);
        assert!((gap(obstacles) - pieces.iter().map(gap).fold(1e3, f32::min)).abs() < 1e-4);

        assert!(inside || !obstacles.contains(obstacles.slide(from, to, 0.05)));
    }
}

#[test]
fn queries_equal_a_scan_through_any_edits_and_snapshots_do_not_change() {
    let rng = &mut crate::rng();
    let mut shapes: Vec<_> = (0..80).map(|_| any_shape(rng, 40.0)).collect();
    let mut obstacles = Obstacles::new(shapes.clone()).unwrap();
    let mut ids: Vec<_> = obstacles.iter().map(|(id, _)| id).collect();
    // The share of edits that remove a shape: the set grows, churns, empties, and grows again.
    for removals in [0.0, 0.2, 0.5, 0.5, 0.9, 1.0, 1.0, 1.0, 0.3] {
        let snapshot = obstacles.clone();
        let old_shapes = shapes.clone();
        for _ in 0..50 {
            if !rng.random_bool(removals) {
                shapes.push(any_shape(rng, 40.0));
                ids.push(obstacles.add(shapes[ids.len()].clone()).unwrap());
            } else if !ids.is_empty() {
                let index = rng.random_range(0..ids.len());
                let id = ids.remove(index);
                assert_eq!(obstacles.get(id), Some(&shapes.remove(index)));
                assert!(obstacles.remove(id) && !obstacles.remove(id));
            }
            assert_eq!(obstacles.shapes(), shapes);
        }
        assert_eq!(obstacles.is_empty(), shapes.is_empty());
        check_queries(&obstacles, &shapes, rng);
        check_queries(&snapshot, &old_shapes, rng);
        resumes(obstacles.clone(), |obstacles| {
            let id = obstacles.add(Shape::Circle { centre: [1.0; 2], radius: 2.0 }).unwrap();
            (id, survey(obstacles))
        });
    }
}

#[test]
fn edited_obstacles_open_and_damaged_ones_are_refused() {
    let text = include_str!("../fixtures/obstacles-v3.json").trim();
    let obstacles: Obstacles = serde_json::from_str(text).unwrap();
    assert!(obstacles.contains([5.0, 0.0]) && !obstacles.contains([0.0, 0.0]));
    assert_eq!(serde_json::to_string(&obstacles).unwrap(), text);
    for (from, to) in [
        ("\"id\":1", "\"id\":0"),
        ("\"next_id\":2", "\"next_id\":1"),
        ("\"next_id\":2", "\"next_id\":18446744073709551615"),
        ("false", "true"),
        ("\"radius\":1.0", "\"radius\":-1.0"),
    ] {
        assert!(serde_json::from_str::<Obstacles>(&text.replace(from, to)).is_err(), "{to}");
    }
}

#[test]
fn a_snapshot_allocates_nothing_and_an_edit_after_it_copies_little() {
    let rng = &mut crate::rng();
    let rock = |centre: Point| Shape::Circle { centre: centre.into(), radius: 1.0 };
    let tiles = Tiles::from_fn(1024, 1024, |_, _| Tile::Open).unwrap();
    let rocks = (0..5000).map(|_| rock(any_point(rng, 500.0)));
    let mut obstacles = Obstacles::new(rocks).unwrap().with_tiles(tiles);
    let (id, _) = obstacles.iter().last().unwrap();

    let mut snapshot = Obstacles::default();
    assert_eq!(allocation_counter::measure(|| snapshot = obstacles.clone()).count_total, 0);
    let edits = allocation_counter::measure(|| {
        obstacles.remove(id);
        obstacles.add(rock(Point::origin())).unwrap();
        obstacles.tiles_mut().unwrap().set([700, 900], Tile::Solid).unwrap();
    });
    assert!(edits.bytes_total < 10_000, "{edits:?}");
    let is_solid = |obstacles: &Obstacles| obstacles.tiles().unwrap().is_solid([700, 900]);
    assert!(is_solid(&obstacles) && !is_solid(&snapshot) && snapshot.get(id).is_some());
}

/// Where a boid that is added at `point` ends up. It keeps 0.2 clear.
fn ejected(shapes: &[Shape], point: Point) -> Point {
    let mut flock = Flock::default();
    flock.set_obstacles(Obstacles::new(shapes.to_vec()).unwrap());
    let id = flock.add(Boid::new(point, [0.0; 2], 10.0, 5.0)).unwrap();
    flock.position(id).unwrap()
}

#[test]
fn a_point_leaves_a_single_shape_by_the_nearest_surface() {
    let square = [Shape::Polygon(vec![[0.0, 0.0], [900.0, 0.0], [900.0, 900.0], [0.0, 900.0]])];
    assert!((ejected(&square, [300.0, 400.0].into()) - Point::from([-0.2, 400.0])).norm() < 1e-3);
    let disc = [Shape::Circle { centre: [0.0; 2], radius: 9.8 }];
    assert!((ejected(&disc, [0.3, 0.4].into()) - Point::from([6.0, 8.0])).norm() < 1e-3);
}

#[test]
fn a_point_leaves_overlapping_shapes_and_stays_near_them() {
    let rock = |x: f32| Shape::Circle { centre: [x, 0.0], radius: 2.0 };
    let exit = ejected(&[rock(-1.0), rock(1.0), rock(500.0)], Point::origin());
    assert!((1.73..2.0).contains(&exit.coords.norm()), "{exit}");

    let rng = &mut crate::rng();
    let heap: Vec<_> = (0..40).map(|_| any_shape(rng, 6.0)).collect();
    for _ in 0..40 {
        let exit = ejected(&heap, any_point(rng, 6.0));
        assert!(!heap.iter().any(|shape| is_inside(shape, exit)) && exit.coords.amax() < 12.0);
    }
}
