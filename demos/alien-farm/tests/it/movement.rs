//! Maps, routes and walking.

use std::f32::consts::TAU;

use ai_steering::vector::at_angle;
use alien_farm::sim::{HALF_SIZE, RADIUS, State, Task, WALKING_ROOM};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

/// Waits until nobody has an order, and says how many ticks that took.
#[track_caller]
fn settle(colony: &mut Colony) -> u32 {
    let is_done = |_: &u32| {
        colony.tick(&[]);
        colony.aliens.iter().all(|alien| alien.tasks.is_idle())
    };
    let ticks = (1..6000).find(is_done).expect("an order never ended");
    assert_eq!((colony.stats().orders_stuck, colony.stats().obstacle_intrusions), (0, 0));
    ticks
}

fn go(colony: &mut Colony, to: Point) -> u32 {
    obey(colony, Command::Order(0, Order::GoTo(to)));
    settle(colony)
}

#[test]
fn a_map_has_its_things_with_room_between_and_all_in_reach() {
    for seed in 1..=15 {
        let mut colony = colony(seed, &[]);
        let land = colony.land.clone();
        for (kind, count, diameters) in [
            (Kind::Rock, 15, 180.0..=335.0),
            (Kind::Grove, 5, 190.0..=245.0),
            (Kind::Swamp, 10, 220.0..=300.0),
            (Kind::Crystals, 7, 100.0..=200.0),
        ] {
            assert_eq!(land.count(kind), count);
            for (id, site) in land.all(kind) {
                assert!(
                    diameters.contains(&(2.0 * site.radius)) && site.gap(Point::origin()) > 250.0
                );
                let mut later = land.sites[id as usize + 1..].iter();
                assert!(later.all(|other| other.gap(site.centre) - site.radius > WALKING_ROOM));
                obey(&mut colony, Command::Order(0, Order::GoTo(site.centre)));
                wait(&mut colony, 4);
                let end = colony.route(&colony.aliens[0]).last().unwrap();
                assert!(site.covers(*end, 4.0 * RADIUS) && colony.stats().orders_stuck == 0);
            }
        }
    }
}

#[test]
fn an_order_into_something_ends_at_its_wall_and_one_off_the_map_at_the_edge() {
    let mut colony = rich(2, 1);
    for kind in [Kind::Silo, Kind::Rock, Kind::Crystals] {
        let site = *colony.land.nearest(kind, Point::origin()).unwrap().1;
        go(&mut colony, site.centre);
        let gap = site.gap(colony.aliens[0].position);
        assert!((0.95 * RADIUS..1.5 * RADIUS).contains(&gap), "{gap} from the {kind:?}");
    }
    go(&mut colony, [9000.0, -9000.0].into());
    assert!((colony.aliens[0].position - Point::from([2000.0, -1500.0])).norm() < 2.0 * RADIUS);
}

#[test]
fn a_route_goes_round_a_swamp_when_that_is_quicker() {
    for (pace, wades) in [(0.3, false), (1.0, true)] {
        let mut colony = colony(4, &["aliens=1", &format!("swamp_pace={pace}")]);
        let swamp = colony.land.sites[0];
        let near = swamp.centre - swamp.centre.coords.normalize() * (swamp.radius + 40.0);
        go(&mut colony, near);
        obey(&mut colony, Command::Order(0, Order::GoTo(swamp.centre + (swamp.centre - near))));
        let mut depth = 0.0f32;
        while !colony.aliens[0].tasks.is_idle() {
            colony.tick(&[]);
            depth = depth.max(-swamp.gap(colony.aliens[0].position));
        }
        assert_eq!(depth > 15.0, wades, "it went {depth} into the swamp");
    }
}

#[test]
fn a_route_follows_a_new_building() {
    let mut colony = rich(1, 1);
    let (start, goal) = (Point::from([-200.0, 130.0]), Point::from([200.0, 130.0]));
    go(&mut colony, start);
    obey(&mut colony, Command::Order(0, Order::GoTo(goal)));
    assert_eq!(colony.route(&colony.aliens[0]).len(), 1);
    obey(&mut colony, Command::Build(Kind::House, [0.0, 130.0].into()));
    wait(&mut colony, 4);
    assert!(colony.route(&colony.aliens[0]).len() > 1);
    settle(&mut colony);
    assert!((colony.aliens[0].position - goal).norm() < RADIUS);
}

#[test]
fn a_crowd_gets_through_a_packed_town_and_keeps_apart() {
    let (mut colony, mut rng) = (rich(5, 25), Pcg32::seed_from_u64(1));
    (0..30).for_each(|_| _ = build(&mut colony, Kind::House, [0.0, 0.0]));
    for round in 0..4 {
        let mut anywhere =
            || Point::from(HALF_SIZE.map(|half| 0.4 * rng.random_range(-half..half)));
        let (meeting, together) = (anywhere(), round % 2 == 0);
        let order =
            |id| Command::Order(id, Order::GoTo(if together { meeting } else { anywhere() }));
        colony.tick(&(0..25).map(order).collect::<Vec<_>>());
        settle(&mut colony);
        for (at, alien) in colony.aliens.iter().enumerate() {
            let mut others = colony.aliens[..at].iter();
            assert!(others.all(|other| (other.position - alien.position).norm() > 1.8 * RADIUS));
        }
    }
}

#[test]
fn the_least_walking_room_is_a_way_out_at_any_angle() {
    let mut rng = Pcg32::seed_from_u64(2);
    let side = 2.0 * Kind::House.building_radius().unwrap() + WALKING_ROOM + 0.1;
    for _ in 0..12 {
        let mut colony = rich(1, 1);
        let mut middle = || Point::from(HALF_SIZE.map(|half| rng.random_range(-half..half)));
        let has_room = |&at: &Point| {
            colony.land.sites.iter().all(|site| site.gap(at) > side + 120.0)
                && at.x.abs() < 1700.0
                && at.y.abs() < 1200.0
        };
        let middle = std::iter::repeat_with(&mut middle).find(has_room).unwrap();
        go(&mut colony, middle);
        // Three houses round one alien leave it only the three gaps between them.
        let turn = rng.random_range(0.0..TAU);
        for corner in [0.0, 1.0, 2.0] {
            let place = middle + at_angle(turn + corner * TAU / 3.0) * side / 3.0f32.sqrt();
            obey(&mut colony, Command::Build(Kind::House, place));
        }
        go(&mut colony, Point::origin());
        assert!(colony.aliens[0].position.coords.norm() < RADIUS);
    }
}

#[test]
fn miners_who_come_the_same_way_all_start_work_at_the_wall() {
    for seed in 1..=8 {
        let mut colony = rich(seed, 3);
        let (id, &field) = colony.land.nearest(Kind::Crystals, Point::origin()).unwrap();
        colony.tick(&[0, 1, 2].map(|alien| Command::Order(alien, Order::Use(id))));
        let mut has_mined = [false; 3];
        for _ in 0..600 {
            colony.tick(&[]);
            for (alien, has_mined) in colony.aliens.iter().zip(&mut has_mined) {
                // Once it has begun, a passer-by may push it aside for a moment.
                if !*has_mined && matches!(alien.task(), Some((Task::GatherCrystals, _))) {
                    *has_mined = true;
                    let gap = field.gap(alien.position);
                    assert!(gap < 2.0 * RADIUS, "seed {seed}: it mines from {gap} away");
                }
            }
        }
        assert_eq!(has_mined, [true; 3], "seed {seed}");
    }
}

#[test]
fn a_thousand_aliens_march_without_a_stuck_order() {
    let mut session = session(1, &["aliens=1000"]);
    session.set_bot("drill").unwrap();
    runner::play(&mut session, 1000, |_| {});
    let colony = session.sim();
    assert!(colony.aliens.iter().filter(|alien| alien.state() == State::Moving).count() > 900);
    assert_eq!((colony.stats().orders_stuck, colony.stats().obstacle_intrusions), (0, 0));
}

#[test]
fn an_order_that_gets_nowhere_for_ten_seconds_counts_as_stuck() {
    let mut colony = rich(1, 1);
    obey(&mut colony, Command::Order(0, Order::GoTo([900.0, 900.0].into())));
    colony.settings.walk_speed = 0.1;
    wait(&mut colony, 290);
    assert_eq!(colony.stats().orders_stuck, 0);
    wait(&mut colony, 100);
    assert_eq!(colony.stats().orders_stuck, 1);
}
