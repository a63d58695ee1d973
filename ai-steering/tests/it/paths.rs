//! Following paths, flows and walls.

use ai_steering::behaviour::*;
use ai_steering::{Body, Obstacles, Point, Shape};

use crate::DT;

/// Every position until it arrives, which it must within a minute and without being stuck.
fn walk<const D: usize>(mut body: Body<D>, path: &[[f32; D]], dt: f32) -> Vec<Point<D>> {
    let mut follower = PathFollower::default();
    let mut trail = vec![body.position];
    loop {
        let step = follow_path(&body, &mut follower, path, &PathSettings::default(), dt);
        if step.status == PathStatus::Arrived {
            return trail;
        }
        assert!(
            step.status == PathStatus::Following && (trail.len() as f32) < 60.0 / dt,
            "{body:?}"
        );
        body.apply(step.force, dt);
        trail.push(body.position);
    }
}

fn length<const D: usize>(trail: &[Point<D>]) -> f32 {
    trail.windows(2).map(|pair| (pair[1] - pair[0]).norm()).sum()
}

#[test]
fn a_step_longer_than_the_gap_between_waypoints_does_not_orbit() {
    let path: Vec<[f32; 2]> =
        (0..400).map(|i| [i.min(200), (i - 200).max(0)].map(|x| x as f32 * 0.1)).collect();
    for dt in [DT, 0.1, 0.5] {
        let travelled = length(&walk(Body::new([0.0; 2], 10.0), &path, dt));
        assert!((30.0..46.0).contains(&travelled), "{travelled} in steps of {dt}");
    }
}

#[test]
fn a_path_that_crosses_itself_or_doubles_back_is_followed_whole() {
    let knot =
        [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 5.0, 3.0], [5.0, 5.0, 0.0], [5.0, -5.0, 0.0]];
    let back = [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [9.0, 0.0, 0.0], [0.0, 0.0, 0.0]];
    for path in [&knot[..], &back, &knot[1..2]] {
        let trail = walk(Body::new([0.0; 3], 3.0), path, DT);
        for &corner in path {
            assert!(trail.iter().any(|at| (at - Point::from(corner)).norm() < 1.0), "{corner:?}");
        }
    }
    let joining = walk(Body::new([5.0, 3.0], 3.0), &[[0.0, 0.0], [9.0, 0.0]], DT);
    assert!(joining.iter().all(|at| at.x > 4.9), "it went back to the start");
    assert_eq!(walk(Body::new([0.0; 2], 3.0), &[], DT).len(), 1);
}

#[test]
fn a_follower_is_stuck_at_a_wall_and_continues_when_it_is_removed() {
    let mut body = Body::new([0.0; 2], 3.0);
    let mut follower = PathFollower::default();
    let mut run = |wall: f32, steps: usize| {
        let step = |_| {
            let path = [[0.0; 2], [20.0, 0.0]];
            let step = follow_path(&body, &mut follower, &path, &PathSettings::default(), DT);
            body.apply(step.force, DT);
            body.position.x = body.position.x.min(wall);
            step.status
        };
        (0..steps).map(step).collect::<Vec<_>>()[steps - 1]
    };
    let statuses = [run(5.0, 90), run(5.0, 60), run(99.0, 10), run(99.0, 300)];
    assert_eq!(
        statuses,
        [PathStatus::Following, PathStatus::Stuck, PathStatus::Following, PathStatus::Arrived]
    );
}

#[test]
fn a_loop_is_lapped_for_ever() {
    let square = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]];
    let settings = PathSettings { looped: true, ..PathSettings::default() };
    let mut body = Body::new([0.0; 2], 3.0);
    let mut follower = PathFollower::default();
    let mut passed = vec![];
    for _ in 0..900 {
        let step = follow_path(&body, &mut follower, &square, &settings, DT);
        assert_eq!(step.status, PathStatus::Following);
        body.apply(step.force, DT);
        passed.push(follower.passed());
    }
    passed.dedup();
    assert_eq!(passed[..9], [0, 1, 2, 3, 0, 1, 2, 3, 0]);
}

#[test]
fn a_circular_flow_is_followed_without_spiralling_out() {
    let drift = |steer: fn(&Body) -> ai_steering::Vector| {
        let mut body = Body::new([5.0, 0.0], 3.0);
        for _ in 0..600 {
            body.apply(steer(&body), DT);
        }
        assert!(body.velocity.norm() > 2.9);
        (body.position.coords.norm() - 5.0).abs()
    };
    let reading_underfoot = drift(|body| body.steer_to([-body.position.y, body.position.x]));
    assert!(drift(|body| follow_flow(body, |at| [-at.y, at.x])) < 0.3 * reading_underfoot);
}

#[test]
fn a_wall_is_followed_round_inside_and_outside_corners() {
    let ell = vec![[0.0, 0.0], [20.0, 0.0], [20.0, 8.0], [8.0, 8.0], [8.0, 20.0], [0.0, 20.0]];
    let walls = Obstacles::new([Shape::Polygon(ell.clone())]).unwrap();
    for way in [3.0, -3.0] {
        let mut body = Body { velocity: [way, 0.0].into(), ..Body::new([9.0, -1.5], 3.0) };
        let mut trail = vec![];
        for _ in 0..1000 {
            body.apply(follow_wall(&body, 1.5, |at| walls.nearest(at, 9.0)), DT);
            assert!((0.7..2.5).contains(&walls.nearest(body.position, 9.0).unwrap().0), "{body:?}");
            trail.push(body.position);
        }
        assert!(
            ell.iter()
                .all(|&corner| trail.iter().any(|at| (at - Point::from(corner)).norm() < 3.0))
        );
    }
}
