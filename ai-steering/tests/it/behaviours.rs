//! Single behaviours, judged by where they take a body.

use ai_steering::behaviour::*;
use ai_steering::{Body, Point, Vector};
use proptest::prelude::*;

use crate::{DT, rng};

#[test]
fn seek_reaches_a_target_behind_and_flee_leaves_a_coincident_threat() {
    let mut body = Body { velocity: [2.0, 0.0, 0.0].into(), ..Body::new([0.0; 3], 2.0) };
    for _ in 0..90 {
        body.apply(seek(&body, [-3.0, 0.0, 0.0]), DT);
    }
    assert!((body.position.x + 3.0).abs() < 0.5);
    let mut body = Body::new([1.0, 1.0], 2.0);
    for _ in 0..60 {
        body.apply(flee(&body, [1.0, 1.0]), DT);
    }
    assert!((body.position - Point::from([1.0, 1.0])).norm() > 3.0);
}

#[test]
fn wander_spreads_alike_at_30_and_240_steps_a_second() {
    let spread = |rate: u32| {
        let dt = 1.0 / rate as f32;
        let rng = &mut rng();
        let walk = |_| {
            let mut body = Body::new([0.0; 2], 2.0);
            let mut state = Wander::default();
            for _ in 0..12 * rate {
                body.apply(wander(&body, &mut state, &WanderSettings::default(), dt, rng), dt);
            }
            body.position.coords.norm()
        };
        (0..400).map(walk).sum::<f32>() / 400.0
    };
    let slow = spread(30);
    let fast = spread(240);
    assert!(slow > 2.0 && (slow / fast - 1.0).abs() < 0.08, "{slow} and {fast}");
}

#[test]
fn coincident_bodies_separate_deterministically() {
    let mut bodies = [Body::new([5.0, 5.0], 2.0); 50];
    let rng = &mut rng();
    for _ in 0..300 {
        let places = bodies.map(|body| body.position);
        for (id, body) in bodies.iter_mut().enumerate() {
            let others = (0..50).filter(|&other| other != id).map(|other| places[other]);
            body.apply(separation(body, others, 1.0, rng) + body.steer_to([0.0; 2]) * 0.2, DT);
        }
    }
    assert!(
        (0..50).all(|a| (0..a).all(|b| (bodies[a].position - bodies[b].position).norm() > 0.8))
    );
    let hash =
        bodies.iter().fold(0u32, |hash, body| hash.rotate_left(5) ^ body.position.x.to_bits());
    assert_eq!(hash, 1_381_008_344);
}

#[test]
fn feelers_keep_a_wanderer_in_a_box_and_moving() {
    let cast = |from: Point, to: Point| {
        let hits = (0..2).filter(|&axis| to[axis].abs() > 5.0).map(|axis| {
            let mut normal = [0.0; 2];
            normal[axis] = -to[axis].signum();
            WallHit { fraction: (-5.0 * normal[axis] - from[axis]) / (to - from)[axis], normal }
        });
        hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    };
    let mut body = Body { velocity: [4.0, 0.0].into(), ..Body::new([0.0; 2], 4.0) };
    let mut state = Wander::default();
    let mut travelled = 0.0;
    let rng = &mut rng();
    for _ in 0..9000 {
        let stroll = wander(&body, &mut state, &WanderSettings::default(), DT, rng);
        body.apply(stroll + avoid_walls(&body, &Feelers::default(), cast) * 2.0, DT);
        assert!(body.position.coords.amax() < 5.0);
        travelled += body.velocity.norm() * DT;
    }
    assert!(travelled > 0.8 * 2.0 * 300.0);
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn no_input_gives_a_force_that_is_not_finite(n in prop::array::uniform12(prop_oneof![4 => -9f32..9.0, 1 => prop::num::f32::ANY])) {
        let mut body = Body::new([n[0], n[1]], n[2]);
        body.velocity = [n[3], n[4]].into();
        body.response = n[5];
        let other = [n[6], n[7]];
        let settings = WanderSettings { pace: n[8], turn_rate: n[9], persistence: n[10] };
        let forces: [Vector; 5] = [
            seek(&body, other),
            flee(&body, other),
            separation(&body, [other], n[8], &mut rng()),
            wander(&body, &mut Wander::default(), &settings, n[11], &mut rng()),
            avoid_walls(&body, &Feelers::default(), |_, _| Some(WallHit { fraction: n[8], normal: other })),
        ];
        assert!(forces.iter().flatten().all(|part| part.is_finite()), "{forces:?}");
    }
}

#[test]
fn version_1_states_of_behaviours_open_whole() {
    let saved = include_str!("../fixtures/behaviour-states-v1.json");
    let states: (Wander, Facing, PathFollower) = serde_json::from_str(saved).unwrap();
    assert_eq!(serde_json::to_string(&states).unwrap(), saved.trim());
}
