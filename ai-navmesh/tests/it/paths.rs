//! Paths: their shape, heights, costs and outcomes.

use ai_navmesh::ai_pathing::Technique;
use ai_navmesh::*;
use rand::{RngExt, SeedableRng};

use crate::levels::*;

#[test]
fn a_path_over_open_ground_is_straight_across_tile_borders_and_corners() {
    let mesh = NavMesh::bake(&ground(40.0, 40.0), &small_tiles()).unwrap();
    let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
    let mut points = Vec::from_iter(mesh.polygons(0).step_by(3).map(|polygon| polygon.corners[0]));
    points.extend(
        (0..15).map(|_| Point::new(rng.random_range(1.0..39.0), 0.0, rng.random_range(1.0..39.0))),
    );
    let mut search = Search::new();
    for &start in &points {
        for &goal in points.iter().filter(|&&goal| goal != start) {
            let path = search.find(&mesh, start, goal, &Query::default()).found().unwrap();
            assert_eq!(path.points.len(), 2, "{path:?}");
            assert!((path.cost as f32 - flat(start, goal)).abs() < 1e-3);
        }
    }
}

#[test]
fn waypoints_follow_hills() {
    let height = |x: f32, z: f32| 1.5 * libm::sinf(x / 3.0) * libm::cosf(z / 4.0);
    let mesh = bake(&terrain(60, 0.5, height));
    let [start, goal] = [[1.0, 2.0], [29.0, 26.0]].map(|[x, z]| [x, height(x, z), z]);
    let path = find(&mesh, start, goal, ANY).unwrap();
    assert!((4..20).contains(&path.points.len()), "{path:?}");
    for leg in path.points.windows(2) {
        for step in 0..=20 {
            let point = leg[0] + (leg[1] - leg[0]) * (step as f32 / 20.0);
            assert!((point.y - height(point.x, point.z)).abs() < Agent::default().climb, "{point}");
        }
    }
    let corners_only = Query { follow_height: false, ..Query::default() };
    assert_eq!(
        Search::new().find(&mesh, start, goal, &corners_only).found().unwrap().points.len(),
        2
    );
}

#[test]
fn each_failure_has_its_outcome_and_takes_no_search() {
    let mut level = ground(20.0, 20.0);
    level.add_box([6.0, 0.0, 6.0], [16.0, 5.0, 16.0], GROUND).unwrap();
    let mesh = bake(&level);
    let [free, roof, inside, away] =
        [[2.0, 0.0, 2.0], [11.0, 5.0, 11.0], [11.0, 0.0, 11.0], [50.0, 0.0, 2.0]];
    let mut search = Search::new();
    for (start, goal, expected) in [
        (free, roof, Outcome::Unreachable),
        (inside, free, Outcome::StartBlocked),
        (free, inside, Outcome::GoalBlocked),
        (away, free, Outcome::StartOutside),
        (free, away, Outcome::GoalOutside),
        (free, [2.0, f32::NAN, 2.0], Outcome::GoalOutside),
    ] {
        search.begin(start, goal, &Query::default());
        assert_eq!(search.run(&mesh, &mut 0), expected);
        assert_eq!(
            (search.explain().technique, search.explain().expanded),
            (Technique::Inspection, 0)
        );
    }
    assert!(matches!(search.find(&mesh, free, free, &Query::default()), Outcome::AlreadyThere(_)));
    assert_eq!(search.find(&mesh, free, free, &Filter::for_agent(1).into()), Outcome::StartOutside);
}

#[test]
fn a_partial_path_ends_as_near_as_possible() {
    for area in [BLOCKED, 1] {
        let mut mesh = bake(&ground(20.0, 10.0));
        mesh.add_obstacle(Shape::cuboid([5.0, 0.0, 3.0], [0.1, 1.0, 4.0], 0.0)).unwrap();
        mesh.add_volume(Shape::cuboid([10.0, 0.0, 5.0], [0.6, 1.0, 6.0], 0.0), area).unwrap();
        let query = Query { partial: true, ..ANY.excluding(1).into() };
        let mut search = Search::new();
        let Outcome::Partial(path) = search.find(&mesh, [1.0, 0.0, 1.0], [18.0, 0.0, 2.0], &query)
        else {
            panic!()
        };
        assert!(
            flat(path.points[path.points.len() - 1], Point::new(9.0, 0.0, 2.0)) < 1e-3,
            "{path:?}"
        );
        assert!(mesh.path_holds(path, &query.filter));
    }
}

#[test]
fn a_path_refracts_through_expensive_ground_as_snells_law_says() {
    let mut mesh = bake(&ground(30.0, 30.0));
    // With the agent's radius, the band runs from x = 10 to x = 20.
    mesh.add_volume(Shape::cuboid([15.0, 0.0, 15.0], [4.6, 1.0, 20.0], 0.0), 1).unwrap();
    for cost in [0.5, 1.5, 4.0] {
        let path = find(&mesh, [2.0, 0.0, 3.0], [28.0, 0.0, 27.0], ANY.with_cost(1, cost).unwrap())
            .unwrap();
        let with_rise =
            |inside: f32| libm::hypotf(16.0, 24.0 - inside) + cost * libm::hypotf(10.0, inside);
        let best = (0..2400).map(|step| with_rise(step as f32 / 100.0)).fold(f32::MAX, f32::min);
        assert!((path.cost as f32 - best).abs() < 0.002 * best, "{best} and {path:?}");
    }
}

#[test]
fn a_path_goes_round_mud_and_detours_along_a_road() {
    let mut mesh = bake(&ground(40.0, 20.0));
    mesh.add_volume(Shape::cylinder([20.0, 0.0, 5.0], 2.0, 1.0), 1).unwrap();
    mesh.add_volume(Shape::cuboid([20.0, 0.0, 12.0], [25.0, 1.0, 0.6], 0.0), 2).unwrap();
    let route = |filter| find(&mesh, [2.0, 0.0, 5.0], [38.0, 0.0, 5.0], filter).unwrap();
    assert_eq!(route(ANY).points.len(), 2);
    let round = route(ANY.excluding(1)).cost;
    assert!(round > 36.2 && (route(ANY.with_cost(1, 10.0).unwrap()).cost - round).abs() < 0.01);
    // To the road at the critical angle, along it, and back.
    let best = 12.0 * (1.0f64 - 0.25 * 0.25).sqrt() + 36.0 * 0.25;
    let by_road = route(ANY.with_cost(2, 0.25).unwrap());
    assert!((by_road.cost - best).abs() < 0.01 * best, "{best} and {by_road:?}");
}

#[test]
fn a_locked_door_stops_an_agent_that_leans_on_it_but_frees_one_inside_it() {
    let mut mesh = bake(&ground(20.0, 3.0));
    mesh.add_volume(Shape::cuboid([10.0, 1.0, 1.5], [0.1, 1.0, 2.0], 0.0), 1).unwrap();
    let no_key = ANY.excluding(1);
    for [from, to] in [[2.0, 18.0], [18.0, 2.0]] {
        let start = mesh.locate([from, 0.0, 1.5], &no_key).unwrap();
        let leaning = mesh.move_along(start, [to, 0.0, 1.5], &no_key).point();
        assert!(((leaning.x - 10.0).abs() - 0.5).abs() < 1e-3);
        assert_eq!(find(&mesh, leaning.into(), [to, 0.0, 1.5], no_key), None);
        assert_eq!(find(&mesh, [10.0, 0.0, 1.5], [to, 0.0, 1.5], no_key).unwrap().cost, 8.0);
    }
}

#[test]
fn a_cost_limit_bounds_the_answer_and_the_work() {
    let mesh = NavMesh::bake(&ground(40.0, 40.0), &small_tiles()).unwrap();
    let mut search = Search::new();
    let mut within = |limit| {
        search.distance(
            &mesh,
            [2.0, 0.0, 2.0],
            [32.0, 0.0, 2.0],
            &Query { max_cost: Some(limit), ..Query::default() },
        )
    };
    assert_eq!([30.1, 29.9].map(&mut within), [Some(30.0), None]);
    assert_eq!(search.explain().expanded, 1);
}

#[test]
fn constant_edits_cannot_starve_a_search() {
    let mut mesh = NavMesh::bake(&ground(40.0, 40.0), &small_tiles()).unwrap();
    let mut search = Search::new();
    search.begin([2.0, 0.0, 2.0], [38.0, 0.0, 38.0], &Query::default());
    for tick in 0..3 {
        assert!(!search.run(&mesh, &mut 1).is_final());
        mesh.add_obstacle(Shape::cylinder([20.0, 0.0, 20.0], 1.0 + tick as f32, 1.0)).unwrap();
    }
    assert!(mesh.path_holds(search.run(&mesh, &mut 1).found().unwrap(), &ANY));
}
