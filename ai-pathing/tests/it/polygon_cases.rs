//! Scenes whose answers can be worked out on paper.

use ai_pathing::Outcome;
use ai_pathing::polygons::{Obstacle, Point, Scene, SceneSettings, Search, Settings};

const WORLD: [[f32; 2]; 4] = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];

/// The distance from a point to a ring.
pub fn gap(point: Point, ring: &[[f32; 2]]) -> f32 {
    let to_edge = |i: usize| {
        let a = Point::from(ring[i]);
        let b = Point::from(ring[(i + 1) % ring.len()]);
        (a + (b - a) * ((point - a).dot(&(b - a)) / (b - a).norm_squared()).clamp(0.0, 1.0) - point)
            .norm()
    };
    (0..ring.len()).map(to_edge).fold(f32::INFINITY, f32::min)
}

fn boxes(boxes: &[[f32; 4]], radius: f32) -> Scene {
    let obstacles = boxes.iter().map(|b| Obstacle::rectangle([b[0], b[1]], [b[2], b[3]]));
    Scene::new(WORLD, obstacles, SceneSettings { radius, ..Default::default() }).unwrap()
}

#[test]
fn a_path_around_a_box_is_independent_of_scale_and_position() {
    for (scale, shift) in
        [(1.0, 0.0), (1e-20, 0.0), (0.001, 0.0), (7e12, 0.0), (1.0, 4e6), (0.37, -9000.0)]
    {
        let at = |x: f32, y: f32| Point::new(x * scale + shift, y * scale - shift);
        let scene = Scene::new(
            WORLD.map(|[x, y]| at(x, y)),
            [Obstacle::rectangle(at(3.0, 2.0), at(6.0, 7.0))],
            Default::default(),
        )
        .unwrap();
        for (start, length) in [(at(1.0, 5.0), 8.657), (at(3.0, 5.0), 7.828)] {
            let mut search = Search::new();
            let path = scene.find_path(start, at(8.0, 5.0), &mut search).found().unwrap();
            assert_eq!(path.points, [start, at(3.0, 7.0), at(6.0, 7.0), at(8.0, 5.0)]);
            assert!((path.cost / f64::from(scale) - length).abs() < 3e-3, "{scale}: {path:?}");
        }
    }
}

#[test]
fn nothing_passes_where_walls_touch() {
    for walls in [&[[4.0, 0.0, 5.0, 10.0]][..], &[[4.0, 0.0, 5.0, 5.0], [5.0, 5.0, 6.0, 10.0]]] {
        let scene = boxes(walls, 0.0);
        assert_eq!(
            scene.find_path([1.0, 9.0], [9.0, 1.0], &mut Search::new()),
            Outcome::Unreachable
        );
        assert!(!scene.line_of_sight([1.0, 9.0], [9.0, 1.0]));
    }
}

#[test]
fn a_wide_agent_takes_the_wide_gap() {
    let walls = [[4.0, 0.0, 5.0, 1.5], [4.0, 2.5, 5.0, 6.0], [4.0, 9.0, 5.0, 10.0]];
    for (radius, far) in [(0.4, false), (1.2, true)] {
        let mut search = Search::new();
        let path =
            boxes(&walls, radius).find_path([2.0, 1.2], [8.0, 1.2], &mut search).found().unwrap();
        assert_eq!(path.points.iter().any(|point| point.y > 6.0), far);
        for leg in path.points.windows(2) {
            for point in (0..=200).map(|step| leg[0] + (leg[1] - leg[0]) * (step as f32 / 200.0)) {
                assert!(
                    walls.iter().all(
                        |&[a, b, c, d]| gap(point, &[[a, b], [c, b], [c, d], [a, d]]) >= radius
                    )
                );
            }
        }
    }
}

#[test]
fn a_circle_is_rounded_by_its_tangents() {
    let settings = SceneSettings { radius: 0.5, circle_sides: 128, prepare: true };
    let scene = Scene::new(WORLD, [Obstacle::circle([5.0, 5.0], 1.5)], settings).unwrap();
    let exact = 2.0 * 12f64.sqrt() + 2.0 * std::f64::consts::FRAC_PI_3;
    let cost = scene.find_path([1.0, 5.0], [9.0, 5.0], &mut Search::new()).found().unwrap().cost;
    assert!((exact..exact + 1e-3).contains(&cost), "{cost}");
}

#[test]
fn each_bad_end_has_its_own_outcome_and_a_click_on_a_box_ends_at_its_wall() {
    let scene = boxes(&[[3.0, 2.0, 6.0, 7.0]], 0.0);
    let search = &mut Search::new();
    assert!(matches!(scene.find_path([1.0, 1.0], [1.0, 1.0], search), Outcome::AlreadyThere(_)));
    assert_eq!(scene.find_path([4.0, 4.0], [1.0, 1.0], search), Outcome::StartBlocked);
    assert_eq!(scene.find_path([1.0, 1.0], [4.0, 4.0], search), Outcome::GoalBlocked);
    assert_eq!(scene.find_path([f32::NAN, 1.0], [1.0, 1.0], search), Outcome::StartOutside);
    assert_eq!(scene.find_path([1.0, 1.0], [1e30, 1.0], search), Outcome::GoalOutside);
    let partial =
        scene.find_path_with([1.0, 5.0], [3.5, 4.0], Settings { or_nearest: true }, search);
    assert!(matches!(partial, Outcome::Partial(path) if path.points[1] == Point::new(3.0, 4.0)));
    let hit = scene.raycast([1.0, 5.0], [1e30, 5.0]).unwrap();
    assert_eq!((hit.point, hit.normal.as_slice()), (Point::new(3.0, 5.0), &[-1.0, 0.0][..]));
    assert_eq!(boxes(&[], 6.0).nearest_free([5.0, 5.0]), None);
}

#[test]
fn a_bad_obstacle_is_named_and_changes_nothing() {
    let mut scene = boxes(&[[3.0, 2.0, 6.0, 7.0]], 0.0);
    for (corners, cause) in [
        (&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]][..], "crosses itself"),
        (
            &[[0.0, 0.0], [1.0, 1.0], [3.0, 3.0], [3.0, 0.0], [1.0, 1.0], [0.0, 2.0]],
            "crosses itself",
        ),
        (&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]], "has no area"),
        (&[], "has no area"),
        (&[[0.0, 0.0], [1.0, f32::NAN], [2.0, 0.0]], "has a corner that is not finite: number 1"),
        (&[[0.0, 0.0], [1e20, 1e20], [1e20, 0.0]], "reaches more than"),
    ] {
        let error = scene.add(Obstacle::polygon(corners.iter().copied())).unwrap_err().to_string();
        assert!(error.starts_with(&format!("obstacle 1 {cause}")), "{error}");
    }
    assert!(
        scene.add(Obstacle::circle([1.0, 1.0], -1.0)).is_err() && scene.obstacles().count() == 1
    );
    assert_eq!(
        Scene::new([[0.0, 0.0]], [], Default::default()).unwrap_err().to_string(),
        "the boundary has no area"
    );
}

#[test]
fn cached_labels_fit_only_their_own_scene_and_a_warm_query_allocates_nothing() {
    let mut scene = boxes(&[[3.0, 2.0, 6.0, 7.0]], 0.2);
    let mut search = Search::new();
    let cache = scene.routes_to_bytes().unwrap();
    assert!(
        boxes(&[[3.0, 2.0, 6.0, 7.0]], 0.3)
            .load_routes(&cache)
            .unwrap_err()
            .to_string()
            .contains("another map")
    );
    scene.load_routes(&cache).unwrap();
    let mut work =
        || assert!(scene.find_path([1.0, 5.0], [8.0, 5.0], &mut search).found().is_some());
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}
