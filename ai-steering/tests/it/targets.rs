//! Arrive, facing, pursuit and group behaviours.

use ai_steering::behaviour::*;
use ai_steering::{Body, Point, Vector, Vehicle};
use proptest::prelude::*;

use crate::{DT, closest};

fn moving<const D: usize>(position: [f32; D], velocity: [f32; D]) -> Body<D> {
    let velocity = Vector::from(velocity);
    Body { velocity, ..Body::new(position, velocity.norm()) }
}

#[test]
fn arrive_stops_without_overshoot_or_spinning_at_30_and_240_steps_a_second() {
    for (rate, force, scale) in [30, 240]
        .into_iter()
        .flat_map(|rate| [(rate, 20.0, 1.0), (rate, 2.0, 1.0), (rate, 20.0, 100.0)])
    {
        let dt = 1.0 / rate as f32;
        let target = [20.0 * scale, 0.0, 0.0];
        let mut body = Body { max_force: force * scale, ..Body::new([0.0; 3], 5.0 * scale) };
        let mut facing = Facing::new([1.0, 0.0, 0.0], 6.0);
        for _ in 0..12 * rate {
            body.apply(arrive(&body, target), dt);
            facing.apply(look_where_going(&body, &facing), dt);
            assert!(body.position.x <= target[0] * 1.00001 && facing.forward.x > 0.999);
        }
        assert!(body.position.x > target[0] * 0.9999 && body.velocity.norm() < 1e-3 * scale);
    }
}

#[test]
fn a_vehicle_arrives_from_any_side_without_circling() {
    for (rate, target) in [30, 240]
        .into_iter()
        .flat_map(|rate| [[9.0, 0.0], [-9.0, 0.0], [0.0, 1.0], [3.0, -6.0]].map(|t| (rate, t)))
    {
        let mut tank = Vehicle::new([0.0; 2], [1.0, 0.0], 4.0, 2.0);
        let dt = 1.0 / rate as f32;
        let mut turned = 0.0;
        tank.body.velocity.x = 4.0;
        for _ in 0..15 * rate {
            tank.apply(arrive(&tank.body, target), dt);
            turned += tank.facing.spin.norm() * dt;
            assert!(tank.facing.spin.norm() <= 2.001 && tank.body.velocity.norm() <= 4.001);
        }
        assert!((tank.body.position - Point::from(target)).norm() < 0.02, "{target:?}: {tank:?}");
        assert!(turned < 4.0 && tank.facing.spin.norm() < 1e-3, "{target:?}: turned {turned}");
    }
}

#[test]
fn a_target_straight_behind_is_turned_to() {
    let body = Body::new([0.0; 3], 1.0);
    let mut facing = Facing::new([0.0, 0.0, 1.0], 4.0);
    let mut before = 1.0;
    for _ in 0..90 {
        facing.apply(face(&body, &facing, [0.0, 0.0, -5.0]), DT);
        assert!(facing.forward.z <= before + 1e-6, "it swung past");
        before = facing.forward.z;
    }
    assert!(facing.forward.z < -0.9999);
    let mut boat = Vehicle { grip: 2.0, ..Vehicle::new([0.0; 2], [1.0, 0.0], 3.0, 2.0) };
    boat.body.velocity.x = 3.0;
    for _ in 0..200 {
        boat.apply(seek(&boat.body, [-50.0, 0.0]), DT);
    }
    assert!(boat.facing.forward.x < -0.99 && boat.body.position.x < -5.0, "{boat:?}");
}

#[test]
fn pursuit_meets_the_quarry_when_geometry_says_and_sooner_than_seeking() {
    let catch = |steer: fn(&Body<3>, &Body<3>) -> Vector<3>| {
        let mut quarry = moving([0.0, 40.0, 0.0], [0.0, 0.0, 3.0]);
        let mut hunter = Body::new([0.0; 3], 5.0);
        let steps = (0..900).position(|_| {
            hunter.apply(steer(&hunter, &quarry), DT);
            quarry.apply([0.0; 3], DT);
            (hunter.position - quarry.position).norm() < 0.3
        });
        steps.unwrap() as f32 * DT
    };
    // A 3-4-5 triangle: 40 units at a closing speed of 4.
    assert!((catch(|me, it| pursue(me, it, 20.0)) - 10.0).abs() < 0.4);
    assert!(catch(|me, it| seek(me, it.position)) > 11.5);
}

#[test]
fn evading_leaves_the_threats_line_and_never_runs_at_it() {
    let me = Body::new([0.0, 1.0], 1.0);
    let threat = moving([-9.0, 0.0], [9.0, 0.0]);
    let force = evade(&me, &threat, 60.0);
    assert!(force.x > 0.0 && force.y > 3.0 * flee(&me, threat.position).y);
}

#[test]
fn an_escort_and_a_bodyguard_hold_their_places_on_the_move() {
    let mut a = moving([0.0, 0.0], [0.0, 2.0]);
    let mut b = moving([8.0, 0.0], [1.0, 1.0]);
    let [mut escort, mut guard, mut copier] = [Body::new([9.0, -9.0], 4.0); 3];
    for _ in 0..400 {
        escort.apply(offset_pursuit(&escort, &a, beside(a.velocity, -2.0, 1.0)), DT);
        guard.apply(interpose(&guard, &a, &b, 0.25), DT);
        copier.apply(match_velocity(&copier, b.velocity), DT);
        for body in [&mut a, &mut b] {
            body.apply([0.0; 2], DT);
        }
    }
    assert!((escort.position - a.position - Vector::from([-1.0, -2.0])).norm() < 0.01);
    assert!((guard.position - a.position.lerp(&b.position, 0.25)).norm() < 0.01);
    assert!((copier.velocity - b.velocity).norm() < 1e-4);
}

#[test]
fn a_hider_ends_behind_the_nearest_cover_and_flees_without_any() {
    let covers = [Disc::new([30.0, 0.0], 2.0), Disc::new([0.0, 10.0], 2.0)];
    let mut body = Body::new([5.0, 12.0], 3.0);
    for _ in 0..200 {
        body.apply(hide(&body, [0.0; 2], covers, 1.0), DT);
    }
    assert!((body.position - Point::from([0.0, 13.0])).norm() < 0.01);
    assert_eq!(hide(&body, [0.0; 2], [], 1.0), flee(&body, [0.0; 2]));
}

#[test]
fn alignment_and_cohesion_use_the_mean_and_skip_a_nan() {
    let body = Body::new([0.0; 3], 9.0);
    let others = [[2.0, 0.0, 0.0], [0.0, 0.0, 2.0], [f32::NAN; 3]];
    assert_eq!(alignment(&body, others), body.steer_to([1.0, 0.0, 1.0]));
    assert_eq!(cohesion(&body, others, 4.0), Vector::from([9.0, 0.0, 9.0]));
    assert_eq!(alignment(&moving([0.0; 2], [1.0; 2]), [[0.0; 2]; 0]).norm(), 0.0);
}

#[test]
fn a_queue_gets_everyone_through_a_door_without_a_crush() {
    let mut bodies: Vec<Body> = (0..12)
        .map(|i| Body::new([-6.0 - (i / 4 * 2) as f32, (i % 4 * 2) as f32 - 3.1], 2.0))
        .collect();
    for _ in 0..1200 {
        let places: Vec<Point> = bodies.iter().map(|body| body.position).collect();
        assert!(closest(&places) > 0.7);
        for body in bodies.iter_mut() {
            body.apply(queue(body, [0.0; 2], places.clone(), 1.0), DT);
        }
        bodies.retain(|body| body.position.coords.norm() > 0.2);
    }
    assert_eq!(bodies.len(), 0);
}

#[test]
fn weighted_forces_add_and_prioritised_forces_keep_their_order() {
    let body = Body::new([0.0; 2], 1.0);
    let x = Vector::<2>::x();
    let y = Vector::<2>::y();
    assert_eq!(weighted(&body, [(x, 2.0), (y, 0.5), (x, f32::NAN)]), x * 2.0 + y * 0.5);
    assert_eq!(weighted(&body, [(x, 4.0), (x, 4.0)]), x * 4.0);
    assert_eq!(prioritised(&body, [x * 3.0, x * -100.0, y]), x * 2.0);
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn no_input_gives_any_behaviour_a_force_that_is_not_finite(n in prop::array::uniform16(prop_oneof![5 => -9f32..9.0, 1 => prop::num::f32::ANY])) {
        let body = Body { velocity: [n[3], n[4]].into(), max_force: n[12].abs(), response: n[5].abs(), ..Body::new([n[0], n[1]], n[2].abs()) };
        let at = [n[6], n[7]];
        let other = moving([n[6], n[7]], [n[8], n[9]]);
        let disc = Disc::new(at, n[10]);
        let facing = Facing::new([n[13], n[14]], n[15]);
        let settings = PathSettings { look_ahead: n[10], tolerance: n[13], patience: n[14], looped: n[15] > 0.0 };
        let mut map = ContextMap::<8>::new();
        let mut follower = PathFollower::default();
        map.want(at, n[8]);
        map.fear([n[8], n[9]], n[13]);
        map.avoid(body.position, disc, n[11]);
        let mut follow = || follow_path(&body, &mut follower, &[at, [n[8], n[9]], at], &settings, n[11]).force;
        let (thrust, torque) = Vehicle { body, facing, grip: n[10] }.controls(at);
        let forces = [
            arrive(&body, at),
            pursue(&body, &other, n[10]),
            evade(&body, &other, n[10]),
            offset_pursuit(&body, &other, [n[10], n[11]]),
            interpose(&body, &other, &body, n[10]),
            hide(&body, [n[8], n[9]], [disc], n[11]),
            face(&body, &facing, at),
            look_where_going(&body, &facing),
            alignment(&body, [at]),
            cohesion(&body, [at], n[8]),
            queue(&body, at, [[n[8], n[9]]], n[10]),
            avoid_obstacles(&body, n[8], [disc], n[9]),
            follow_flow(&body, |_| at),
            follow_wall(&body, n[8], |_| Some((n[9], at.into()))),
            stay_in_bounds(&body, at, [n[8], n[9]]),
            potential_field(&body, [Charge { position: at.into(), strength: n[8], range: n[9] }]),
            map.steer(&body, n[14]),
            follow(),
            follow(),
            torque,
            [thrust, 0.0].into(),
        ];
        assert!(forces.iter().flatten().all(|part| part.is_finite()), "{forces:?}");
    }
}
