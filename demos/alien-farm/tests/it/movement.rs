//! Maps, routes and walking.

use alien_farm::sim::{Aim, HALF_SIZE, RADIUS, Router, WALKING_ROOM};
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
        let colony = colony(seed, &[]);
        let (land, mut router) = (&colony.land, Router::new(&colony.land, 0.5).unwrap());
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
                let aim = if kind.blocks() { Aim::Wall(*site) } else { Aim::Spot(site.centre) };
                assert!(router.find(Point::origin(), aim, &mut Vec::new()));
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
        let near = swamp.rim(Point::origin(), 40.0);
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
    assert_eq!(colony.aliens[0].route().count(), 1);
    obey(&mut colony, Command::Build(Kind::House, [0.0, 130.0].into()));
    assert!(colony.aliens[0].route().count() > 1);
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
