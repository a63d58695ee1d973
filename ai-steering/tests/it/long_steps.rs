//! Long steps lose no simulated time, and far coordinates do not freeze anything in silence.

use ai_steering::behaviour::{arrive, seek};
use ai_steering::pheromone::{Channel, Field, FieldSettings};
use ai_steering::{Body, Vehicle};

use crate::saves::round_trips;

#[test]
fn a_default_body_gets_its_full_acceleration_in_a_quarter_of_a_second() {
    for force in [1.0, 20.0] {
        let mut body = Body::new([0.0; 2], 5.0);
        body.apply([force, 0.0], 0.25);
        assert_eq!(body.velocity.x, 0.25 * force);
    }
    let mut body = Body::new([0.0; 2], 5.0);
    for expected in [5.0, 0.0, -5.0] {
        let target = if expected > 0.0 { 99.0 } else { -99.0 };
        body.apply(seek(&body, [target, 0.0]), 0.25);
        assert_eq!(body.velocity.x, expected);
    }
}

#[test]
fn a_body_arrives_without_overshoot_and_holds_a_speed_in_long_or_uneven_steps() {
    for steps in [[0.25, 0.25], [1.0, 1.0], [0.25, 0.02]] {
        let mut cart = Body::new([0.0; 2], 5.0);
        let mut walker = cart;
        for dt in steps.into_iter().cycle().take(150) {
            cart.apply(arrive(&cart, [40.0, 0.0]), dt);
            walker.apply(walker.steer_to([2.5, 0.0]), dt);
            assert!(cart.position.x <= 40.001);
        }
        assert!(cart.position.x > 39.99 && (walker.velocity.x - 2.5).abs() < 1e-3);
        assert_eq!(round_trips(&cart), [cart; 2]);
    }
}

#[test]
fn reaction_time_recovers_soon_after_one_long_frame() {
    let mut body = Body::new([0.0; 2], 5.0);
    body.apply([0.0; 2], 5.0);
    for _ in 0..10 {
        body.apply([0.0; 2], 1.0 / 60.0);
    }
    assert_eq!(body, Body::new([0.0; 2], 5.0));
}

#[test]
fn a_body_advances_through_all_of_any_step() {
    let mut heavy = Body { max_force: 1.0, ..Body::new([0.0; 2], 9.0) };
    heavy.advance(3.0, |body| seek(body, [1e3, 0.0]));
    assert!((heavy.velocity.x - 3.0).abs() < 1e-5);
    heavy.advance(1e5, |_| [0.0; 2]);
    assert!((heavy.position.x / 3e5 - 1.0).abs() < 1e-3);
}

#[test]
fn a_vehicle_turns_as_far_in_one_long_step_as_in_many_short_ones() {
    let [long, short] = [1, 15].map(|steps| {
        let mut tank = Vehicle::new([0.0; 2], [1.0, 0.0], 3.0, 2.0);
        for _ in 0..steps {
            tank.apply(seek(&tank.body, [0.0, 99.0]), 0.25 / steps as f32);
        }
        tank.facing
    });
    assert!(
        (long.spin.norm() - short.spin.norm()).abs() < 0.1 * short.spin.norm(),
        "{long:?} {short:?}"
    );
    assert!((long.forward - short.forward).norm() < 0.05, "{long:?} {short:?}");
}

#[test]
fn diffusion_covers_the_whole_of_any_time_step() {
    // The first needs 250 explicit passes, and the second is solved implicitly.
    for seconds in [50.0, 2000.0] {
        for cells in [[801, 2], [2, 801]] {
            let channels = vec![Channel { evaporation: 0.0, diffusion: 1.0, trace: 1e-6 }];
            let settings = FieldSettings { cells, channels, ..FieldSettings::default() };
            let mut field = Field::new(settings).unwrap();
            field.deposit(0, cells.map(|side| side as f32 / 2.0), 1.0).unwrap();
            field.step(seconds);
            let mut variance = 0.0;
            for (cell, value) in field.values(0).iter().enumerate() {
                let along = if cells[0] > 2 { cell % 801 } else { cell / 2 };
                variance += value * along.abs_diff(400).pow(2) as f32;
            }
            assert!((variance / (2.0 * seconds) - 1.0).abs() < 1e-3, "{variance}");
        }
    }
}

#[test]
fn a_body_too_far_away_to_move_is_invalid_but_its_save_still_opens() {
    let far = Body::new([0.0, 1e6], 1.5);
    assert!(far.validate().unwrap_err().to_string().starts_with("position is 1000000"));
    assert!(Vehicle::new([-1e6, 0.0], [1.0, 0.0], 1.5, 1.0).validate().is_err());
    assert_eq!(round_trips(&far), [far; 2]);

    let mut near = Body::new([0.0, 1e5], 1.5);
    near.validate().unwrap();
    for _ in 0..600 {
        near.apply(seek(&near, [0.0; 2]), 1.0 / 60.0);
    }
    assert!((13.0..16.0).contains(&(1e5 - near.position.y)));
}
