//! Each kind of target.

use ai_navigation::{Agent, Event, Grid, Means, Navigation, Point, Settings, Status, Target};

use crate::{DT, assert_arrived, both_kinds, gap, guard, run, two_doors, watch};

#[test]
fn a_chaser_follows_through_doors_stops_beside_its_quarry_and_notices_when_it_is_gone() {
    for mut world in two_doors() {
        let [chaser, quarry] = [[2.5, 10.0], [30.0, 10.0]].map(|at| guard(&mut world, at));
        world.set_target(chaser, quarry).unwrap();
        for goal in [[38.0, 18.0], [3.0, 18.0]] {
            world.set_target(quarry, goal).unwrap();
            assert!(run(&mut world, 15.0).contains(&Event::Arrived(chaser)));
            assert_arrived(&world, quarry, goal);
            assert!((0.79..1.25).contains(&gap(&world, chaser, goal)));
            assert_eq!(world.velocity(chaser).unwrap().norm(), 0.0);
        }
        world.remove(quarry);
        assert_eq!(run(&mut world, 0.1), [Event::TargetGone(chaser)]);
        assert_eq!(world.status(chaser), Some(Status::Idle));
    }
}

#[test]
fn agents_retargeted_every_tick_never_stand_even_on_a_tiny_budget() {
    let cost = |x, y| (x % 30 != 15 || y % 40 < 4).then_some(1.0 + ((x / 7 + y / 5) % 3) as f32);
    let settings = Settings { search_budget: 600, ..Settings::default() };
    let mut world =
        Navigation::with_settings(Grid::from_costs(150, 150, cost).unwrap(), settings).unwrap();
    let ids: Vec<_> = (0..20).map(|n| guard(&mut world, [2.0, 3.0 + 7.0 * n as f32])).collect();
    for tick in 0..450 {
        for &id in &ids {
            world.set_target(id, [148.0, 20.0 + 0.2 * tick as f32]).unwrap();
        }
        world.step(DT);
        assert!(ids.iter().all(|&id| world.velocity(id).unwrap().norm() > 0.0), "tick {tick}");
    }
    assert!(ids.iter().all(|&id| world.position(id).unwrap().x > 25.0));
}

#[test]
fn the_nearest_place_is_nearest_by_path_for_one_agent_and_for_a_crowd() {
    for mut world in two_doors() {
        let depots = world.add_places([[22.0, 10.0], [8.0, 10.0]]).unwrap();
        let mut led_by_field = false;
        for round in 0..12 {
            let id = guard(&mut world, [19.0, 9.0 + 0.15 * round as f32]);
            world.set_target_within(id, depots, 1.0).unwrap();
            let is_on_field =
                |world: &Navigation| world.explain(id, DT).unwrap().means == Means::FlowField;
            let events = watch(&mut world, 3.5, |world| led_by_field |= is_on_field(world));
            assert!(events == [Event::Arrived(id)] && gap(&world, id, [8.0, 10.0]) <= 1.0);
            world.remove(id);
        }
        assert_eq!(led_by_field, world.grid().is_some());

        let id = guard(&mut world, [19.0, 10.0]);
        world.set_target(id, depots).unwrap();
        run(&mut world, 0.5);
        world.set_places(depots, [[35.0, 2.0]]).unwrap();
        run(&mut world, 9.0);
        assert_arrived(&world, id, [35.0, 2.0]);
    }
}

#[test]
fn waypoints_are_passed_in_turn_and_a_patrol_goes_on() {
    let points = [[10.0, 10.0], [30.0, 5.0], [25.0, 15.0]];
    for mut world in two_doors() {
        let id = guard(&mut world, [2.0, 2.0]);
        for point in points {
            world.queue_target(id, point).unwrap();
        }
        let events = watch(&mut world, 15.0, |world| {
            if let [Event::Waypoint(_, index)] = world.events() {
                assert!(gap(world, id, points[*index]) < 0.6);
            }
        });
        assert_eq!(events, [Event::Waypoint(id, 0), Event::Waypoint(id, 1), Event::Arrived(id)]);
        assert_arrived(&world, id, points[2]);

        let events =
            watch(&mut world, 32.0, |world| world.set_target(id, Target::patrol(points)).unwrap());
        assert_eq!(events[..6], [0, 1, 2, 0, 1, 2].map(|index| Event::Waypoint(id, index)));
    }
}

#[test]
fn a_fleeing_agent_leaves_its_room_and_runs_again_when_the_threat_follows() {
    for mut world in both_kinds([60, 20], &[[10, 0, 11, 16], [0, 12, 7, 13]]) {
        let [runner, threat] = [[4.0, 5.0], [2.0, 2.0]].map(|at| guard(&mut world, at));
        world.set_target(runner, Target::away_from(threat, 20.0)).unwrap();
        assert_eq!(run(&mut world, 9.0), [Event::Arrived(runner)]);
        assert!((20.0..22.0).contains(&gap(&world, runner, [2.0, 2.0])));
        world.set_target(threat, [14.0, 12.0]).unwrap();
        run(&mut world, 14.0);
        assert!(gap(&world, runner, [14.0, 12.0]) >= 20.0);
        assert_eq!(world.status(runner), Some(Status::Arrived));
    }
}

#[test]
fn many_sent_to_one_point_gather_round_it_and_rest() {
    for mut world in two_doors() {
        let ids: Vec<_> = (0..60)
            .map(|n| guard(&mut world, [2.0 + (n / 10) as f32, 5.0 + (n % 10) as f32]))
            .collect();
        ids.iter().for_each(|&id| world.set_target(id, [30.0, 10.0]).unwrap());
        let events = run(&mut world, 40.0);
        for id in ids {
            assert!(
                world.status(id) == Some(Status::Arrived) && gap(&world, id, [30.0, 10.0]) < 5.5
            );
            assert_eq!(events.iter().filter(|&&event| event == Event::Arrived(id)).count(), 1);
            assert_eq!(world.velocity(id).unwrap().norm(), 0.0);
        }
    }
}

#[test]
fn an_agent_that_cannot_get_past_another_says_that_it_is_stuck() {
    for mut world in both_kinds([40, 3], &[[0, 0, 40, 1], [0, 2, 40, 3]]) {
        let id = guard(&mut world, [2.0, 1.5]);
        let plug = world.add(Agent::new([9.0, 1.5], 0.45, 0.0)).unwrap();
        world.set_target(id, [30.0, 1.5]).unwrap();
        assert_eq!(run(&mut world, 40.0), [Event::Stuck(id)]);
        assert_eq!(world.status(id), Some(Status::Stuck));
        world.remove(plug);
        assert_eq!(run(&mut world, 8.0), [Event::Arrived(id)]);
    }
}

#[test]
fn velocities_drive_an_engines_physics_and_stop_makes_an_agent_idle() {
    for mut world in two_doors() {
        let id = guard(&mut world, [2.5, 10.0]);
        let mut body = Point::from([2.5, 10.0]);
        world.set_target(id, [38.0, 10.0]).unwrap();
        for _ in 0..400 {
            world.steer(DT);
            assert_eq!(world.position(id), Some(body));
            body += world.velocity(id).unwrap() * DT;
            world.set_position(id, body).unwrap();
        }
        assert_arrived(&world, id, [38.0, 10.0]);

        world.set_target(id, [25.0, 10.0]).unwrap();
        world.set_speed(id, 1.0).unwrap();
        run(&mut world, 2.0);
        world.stop(id).unwrap();
        run(&mut world, 2.0);
        assert!(gap(&world, id, [36.0, 10.0]) < 0.1 && world.status(id) == Some(Status::Idle));
    }
}

#[test]
fn changing_the_speed_on_the_way_keeps_the_route_s_order() {
    for (mut plain, mut changed) in two_doors().into_iter().zip(two_doors()) {
        let [_, id] = [&mut plain, &mut changed].map(|world| {
            for x in 6..12 {
                guard(world, [x as f32 + 0.5, 3.5]);
            }
            let id = guard(world, [2.5, 3.5]);
            world.set_target(id, [38.5, 3.5]).unwrap();
            id
        });
        run(&mut plain, 4.0);
        watch(&mut changed, 4.0, |world| {
            world.set_speed(id, 1.0).unwrap();
            world.set(id, Agent { speed: 4.0, ..world.get(id).unwrap() }).unwrap();
        });
        assert_eq!(changed.checksum(), plain.checksum());
        assert_eq!(changed.position(id), plain.position(id));
    }
}

#[test]
fn an_idle_agent_steps_back_after_a_push_but_stays_where_it_is_displaced() {
    for mut world in two_doors() {
        let pushed = guard(&mut world, [5.0, 5.0]);
        let carried = guard(&mut world, [5.0, 15.0]);
        for _ in 0..30 {
            let conveyor = ai_navigation::Vector::from([0.05, 0.0]);
            world.set_position(pushed, world.position(pushed).unwrap() + conveyor).unwrap();
            world.displace(carried, world.position(carried).unwrap() + conveyor).unwrap();
            world.step(crate::DT);
        }
        run(&mut world, 2.0);
        assert!(gap(&world, pushed, [5.0, 5.0]) < 0.15);
        assert!(gap(&world, carried, [6.5, 15.0]) < 0.01);
    }
}

#[test]
fn agents_whose_goals_overlap_all_arrive_near_them_and_rest() {
    use rand::{RngExt, SeedableRng};
    for (count, spread, within) in [(2, 0.5, 0.0), (12, 2.0, 0.0), (30, 0.01, 0.3)] {
        for seed in 0..3 {
            let rng = &mut rand_pcg::Pcg32::seed_from_u64(seed);
            let [mut world, _] = crate::both_kinds([30, 30], &[]);
            let mut ids = Vec::new();
            for _ in 0..count {
                let id = guard(&mut world, [(); 2].map(|()| rng.random_range(2.0..28.0)));
                let goal = [(); 2].map(|()| 15.0 + rng.random_range(-spread..spread));
                world.set_target_within(id, goal, within).unwrap();
                ids.push((id, goal));
            }
            run(&mut world, 30.0);
            for (id, goal) in ids {
                assert_eq!(world.status(id), Some(Status::Arrived), "{count} {seed}");
                assert!(gap(&world, id, goal) < 4.5 && world.velocity(id).unwrap().norm() == 0.0);
            }
        }
    }
}

#[test]
fn a_large_set_of_places_is_charged_to_the_search_budget() {
    let [mut world, _] = crate::both_kinds([90, 90], &[]);
    world.set_search_budget(2000);
    let places = (0..2000u16).map(|n| [n % 50, n / 50].map(|part| f32::from(part) + 20.5));
    let places = world.add_places(places).unwrap();
    for n in 0..20u8 {
        let id = guard(&mut world, [19.5, 20.5 + f32::from(n)]);
        world.set_target(id, places).unwrap();
    }
    world.step(crate::DT);
    assert_eq!(world.routes_wanted(), 18);
}
