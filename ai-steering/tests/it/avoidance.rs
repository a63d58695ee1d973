//! Obstacle queries and avoidance behaviours.

use ai_steering::behaviour::*;
use ai_steering::{Body, Obstacles, Point, Shape, Vector};
use proptest::prelude::*;

use crate::DT;

#[test]
fn a_row_of_touching_round_obstacles_is_never_crossed() {
    let row = || (-40..=40).map(|i| Disc::new([10.0, 2.0 * i as f32], 1.0));
    for (start, speed, dt) in
        (0..8).flat_map(|i| [(3.0, DT), (12.0, DT), (12.0, DT / 8.0)].map(|(s, dt)| (i, s, dt)))
    {
        let mut body = Body::new([0.0, 0.25 * start as f32], speed);
        for _ in 0..(5.0 / dt) as usize {
            let forces = [avoid_obstacles(&body, 0.2, row(), 1.0), seek(&body, [20.0, 1.0])];
            body.apply(prioritised(&body, forces), dt);
            assert!(row().all(|disc| (disc.centre - body.position).norm() > 1.0), "{body:?}");
            assert!(body.position.x < 10.0);
        }
    }
}

#[test]
fn a_sphere_dead_ahead_is_passed() {
    let mut body = Body::new([0.0; 3], 4.0);
    let rock = Disc::new([10.0, 0.0, 0.0], 2.0);
    for _ in 0..360 {
        let forces = [avoid_obstacles(&body, 0.5, [rock], 1.0), arrive(&body, [20.0, 0.0, 0.0])];
        body.apply(prioritised(&body, forces), DT);
        assert!((rock.centre - body.position).norm() > 2.5);
    }
    assert!((body.position.x - 20.0).abs() < 0.01, "{body:?}");
}

#[test]
fn bounds_hold_against_a_pull_outward_and_do_nothing_inside() {
    let mut body = Body::new([0.0; 3], 6.0);
    assert_eq!(stay_in_bounds(&body, [-9.0; 3], [9.0; 3]).norm(), 0.0);
    for _ in 0..600 {
        let forces = [stay_in_bounds(&body, [-9.0; 3], [9.0; 3]), seek(&body, [90.0, -70.0, 5.0])];
        body.apply(prioritised(&body, forces), DT);
        assert!(body.position.coords.amax() < 9.0);
    }
    assert!(body.position.x > 7.0 && body.position.y < -7.0);
}

#[test]
fn a_potential_field_leads_round_a_repeller_to_rest_on_the_goal() {
    let charge =
        |position: [f32; 2], strength, range| Charge { position: position.into(), strength, range };
    let charges = [charge([20.0, 0.0], 1.0, f32::INFINITY), charge([10.0, 0.3], -4.0, 5.0)];
    let mut body = Body::new([0.0; 2], 3.0);
    for _ in 0..600 {
        body.apply(potential_field(&body, charges), DT);
        assert!((body.position - charges[1].position).norm() > 2.0);
    }
    assert!((body.position - charges[0].position).norm() < 0.01);
}

#[test]
fn context_steering_passes_a_wall_of_discs_where_forces_would_cancel() {
    let discs = [-2.0, 0.0, 2.0].map(|y| Disc::new([10.0, y], 1.5));
    let goal = Point::from([20.0, 0.0]);
    let mut body = Body::new([0.0; 2], 3.0);
    let mut map = ContextMap::<16>::new();
    let reached = (0..400).any(|_| {
        map.clear();
        map.want(goal - body.position, 1.0);
        for &disc in discs.iter() {
            map.avoid(body.position, disc, 4.0);
        }
        body.apply(map.steer(&body, 0.05), DT);
        assert!(discs.iter().all(|disc| (disc.centre - body.position).norm() > 1.5));
        (goal - body.position).norm() < 0.5
    });
    assert!(reached);
}

fn point() -> impl Strategy<Value = [f32; 2]> {
    prop::array::uniform2(-20f32..20.0)
}

fn shapes() -> impl Strategy<Value = Vec<Shape>> {
    let circle =
        (point(), 0.1f32..4.0).prop_map(|(centre, radius)| Shape::Circle { centre, radius });
    let triangle = (point(), point(), point()).prop_map(|(a, b, c)| {
        Shape::Polygon(vec![
            a,
            [a[0] + 0.3 * b[0], a[1] + 0.3 * b[1]],
            [a[0] + 0.3 * c[0], a[1] + 0.3 * c[1]],
        ])
    });
    prop::collection::vec(prop_oneof![circle, triangle], 1..14)
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn an_unobstructed_context_map_points_between_its_slots(way in point()) {
        let mut map = ContextMap::<16>::new();
        assert_eq!(map.choose(0.0), None);
        map.want(way, 1.0);
        assert!((map.choose(0.0).unwrap() - Vector::from(way).normalize()).norm() < 0.01);
    }

    #[test]
    fn rays_and_distances_agree_with_sampling(shapes in shapes(), from in point(), to in point()) {
        let (obstacles, from, to) = (Obstacles::new(shapes.clone()).unwrap(), Point::from(from), Point::from(to));
        prop_assume!(!obstacles.contains(from));
        let hit = obstacles.cast(from, to).map_or(1.0, |hit| hit.fraction);
        assert!((0..200).all(|i| !obstacles.contains(from.lerp(&to, hit * i as f32 / 201.0))));
        assert!(hit == 1.0 || obstacles.nearest(from.lerp(&to, hit), 1e-3).is_some());
        let alone = shapes.into_iter().filter_map(|shape| Obstacles::new([shape]).unwrap().nearest(from, 6.0));
        assert_eq!(obstacles.nearest(from, 6.0).map(|found| found.0), alone.map(|found| found.0).reduce(f32::min));
    }

    #[test]
    fn sliding_never_crosses_or_enters(shapes in shapes(), start in point(), aims in prop::collection::vec(point(), 30)) {
        let obstacles = Obstacles::new(shapes).unwrap();
        let mut at = Point::from(start);
        prop_assume!(!obstacles.contains(at) && obstacles.nearest(at, 0.5).is_none());
        for aim in aims {
            let end = obstacles.slide(at, aim, 0.5);
            assert!(obstacles.cast(at, end).is_none() && obstacles.nearest(end, 0.499).is_none());
            at = end;
        }
    }
}
