//! Edits, areas, profiles and links, on both kinds of map.

use ai_navigation::{
    Agent, Area, Error, Event, Grid, Link, Navigation, Obstacle, Point, Profile, Status, Tile,
};

use crate::{assert_arrived, both_kinds, gap, guard, rectangle, run, two_doors, watch};

/// The row in which an agent passes the middle of the map.
fn crossing_row(world: &mut Navigation, agent: Agent) -> f32 {
    let id = world.add(agent).unwrap();
    world.set_target(id, [38.5, 3.5]).unwrap();
    let mut row = f32::NAN;
    watch(world, 16.0, |world| {
        let at = world.position(id).unwrap();
        row = if at.x < 20.5 { at.y } else { row };
    });
    assert_arrived(world, id, [38.5, 3.5]);
    world.remove(id);
    row
}

#[test]
fn a_shut_door_turns_an_agent_round_and_an_opened_one_lets_it_resume() {
    for mut world in two_doors() {
        let id = guard(&mut world, [2.5, 3.5]);
        world.set_target(id, [38.5, 3.5]).unwrap();
        run(&mut world, 1.0);
        let near = world.add_obstacle(rectangle([20, 3, 21, 4])).unwrap();
        assert!(run(&mut world, 0.1).is_empty() && world.route(id).iter().any(|at| at.y > 15.0));

        world.add_obstacle(rectangle([20, 16, 21, 17])).unwrap();
        assert_eq!(run(&mut world, 8.0), [Event::Blocked(id)]);
        assert!(gap(&world, id, [19.6, 3.5]) < 0.1 && world.status(id) == Some(Status::Blocked));
        assert!(world.explain(id, 0.1).unwrap().to_string().starts_with("no path leads"));

        assert_eq!(world.can_reach(id, [38.5, 3.5]), Some(false));
        world.remove_obstacle(near).unwrap();
        assert_eq!(world.can_reach(id, [38.5, 3.5]), Some(true));
        assert_eq!(run(&mut world, 6.0), [Event::Resumed(id), Event::Arrived(id)]);
        assert_arrived(&world, id, [38.5, 3.5]);
    }
}

#[test]
fn an_agent_takes_a_short_cut_that_opens() {
    for mut world in two_doors() {
        let door = world.add_obstacle(rectangle([20, 3, 21, 4])).unwrap();
        let id = guard(&mut world, [2.5, 3.5]);
        world.set_target(id, [38.5, 3.5]).unwrap();
        run(&mut world, 0.5);
        world.remove_obstacle(door).unwrap();
        run(&mut world, 0.2);
        assert!(world.route(id).iter().all(|at| at.y < 5.0));
    }
}

#[test]
fn profiles_decide_who_avoids_the_light_and_who_may_use_a_door() {
    let plain = Agent::new([2.5, 3.5], 0.4, 4.0);
    for mut world in two_doors() {
        world.add_area(Area::of_kind(rectangle([16, 1, 25, 6]), 1)).unwrap();
        for (profile, row) in [
            (Profile::default(), 3.5),
            (Profile::default().cost(1, 1.1), 3.5),
            (Profile::default().cost(1, 9.0), 16.5),
            (Profile::default().forbid(1), 16.5),
        ] {
            let profile = world.add_profile(profile).unwrap();
            assert!((crossing_row(&mut world, Agent { profile, ..plain }) - row).abs() < 0.5);
        }
    }
}

#[test]
fn nobody_walks_through_fire_even_if_it_is_lit_on_the_way() {
    for (row, lit_after) in (0..8).flat_map(|row| [(row, 0.0), (row, 3.5)]) {
        for mut world in both_kinds([40, 16], &[]) {
            let id = guard(&mut world, [1.5, 2.0 * row as f32 + 0.5]);
            let goal = [38.5, 15.5 - 2.0 * row as f32];
            world.set_target(id, goal).unwrap();
            run(&mut world, lit_after);
            world.add_area(Area::with_cost(rectangle([19, 7, 21, 9]), 1000.0)).unwrap();
            watch(&mut world, 12.0, |world| {
                assert!((world.position(id).unwrap() - Point::from([20.0, 8.0])).amax() > 1.0);
            });
            assert_arrived(&world, id, goal);
        }
    }
}

#[test]
fn each_size_takes_the_nearest_gap_that_it_fits() {
    for mut world in both_kinds([40, 24], &[[20, 0, 21, 3], [20, 4, 21, 9], [20, 11, 21, 17]]) {
        for (radius, row) in [(0.1, 3.5), (0.49, 3.5), (0.6, 10.0), (0.95, 10.0), (1.4, 19.0)] {
            let found = crossing_row(&mut world, Agent::new([2.5, 3.5], radius, 4.0));
            assert!((found - row).abs() < 0.9, "radius {radius} passed in row {found}");
        }
    }
}

#[test]
fn cells_are_edited_in_one_call_and_a_bad_edit_changes_nothing() {
    let [mut world, mut polygons] = two_doors();
    let agent = Agent::new([2.5, 3.5], 0.4, 4.0);
    world.set_cost([[20, 3]], 90.0).unwrap();
    assert!(crossing_row(&mut world, agent) > 16.0);
    world.set_tiles([[20, 16]], Tile::Solid).unwrap();
    assert!(
        crossing_row(&mut world, agent) < 4.0 && !world.line_of_sight([19.0, 16.5], [22.0, 16.5])
    );

    let before = world.checksum();
    assert!(world.set_tiles([[1, 1], [40, 0]], Tile::Solid).is_err());
    assert!(world.set_cost([[1, 1]], f32::NAN).is_err());
    let bow_tie = Obstacle::polygon([[1.0, 1.0], [3.0, 3.0], [3.0, 1.0], [1.0, 3.0]]);
    assert!(world.add_obstacle(bow_tie).unwrap_err().to_string().starts_with("the polygon"));
    assert!(world.checksum() == before && world.line_of_sight([0.5, 0.5], [4.0, 4.0]));
    assert_eq!(polygons.set_tiles([[1, 1]], Tile::Solid), Err(Error::NotAGrid));
}

#[test]
fn sight_and_the_nearest_fit_use_the_true_walls() {
    for mut world in two_doors() {
        world.add_obstacle(Obstacle::circle([10.0, 10.0], 2.2)).unwrap();
        assert!(
            world.line_of_sight([1.0, 3.1], [39.0, 3.1])
                && world.line_of_sight([1.0, 12.3], [19.0, 12.3])
        );
        assert!(
            !world.line_of_sight([1.0, 2.9], [39.0, 2.9])
                && !world.line_of_sight([1.0, 12.1], [19.0, 12.1])
        );
        for (point, fit) in [
            ([5.0, 5.0], [5.0, 5.0]),
            ([20.8, 9.0], [21.5, 9.0]),
            ([10.0, 11.0], [10.0, 12.7]),
            ([-7.0, 6.0], [0.5, 6.0]),
            ([50.0, 30.0], [39.5, 19.5]),
        ] {
            let found = world.nearest_fit(point, 0.5).unwrap();
            assert!((found - Point::from(fit)).norm() < 0.03, "{point:?}: {found}");
        }
    }
}

#[test]
fn a_building_is_reached_at_its_wall_on_a_placed_grid() {
    let grid = Grid::new(100, 100).unwrap().placed([-1000.0, -1000.0], 20.0).unwrap();
    let mut world = Navigation::new(grid).unwrap();
    world.add_obstacle(Obstacle::circle([33.0, 7.0], 144.0)).unwrap();
    for turn in 0..12 {
        let start = Point::from([33.0, 7.0])
            + ai_navigation::ai_steering::vector::at_angle(turn as f32) * 600.0;
        let id = world.add(Agent::new(start, 14.0, 100.0)).unwrap();
        world.set_target_within(id, [33.0, 7.0], 144.0 + 20.0).unwrap();
        assert_eq!(run(&mut world, 6.0), [Event::Arrived(id)]);
        assert!((157.0..165.0).contains(&gap(&world, id, [33.0, 7.0])));
        world.set_target(id, start).unwrap();
        assert_eq!(run(&mut world, 6.0), [Event::Arrived(id)]);
        world.remove(id);
    }
}

#[test]
fn those_who_come_from_one_side_each_find_a_place_at_a_building() {
    for mut world in both_kinds([40, 20], &[]) {
        world.add_obstacle(Obstacle::circle([25.0, 10.0], 2.0)).unwrap();
        let ids: Vec<_> = (0..10).map(|n| guard(&mut world, [2.0 + n as f32, 10.0])).collect();
        ids.iter().for_each(|&id| world.set_target_within(id, [25.0, 10.0], 2.55).unwrap());
        let events = watch(&mut world, 20.0, |world| {
            for event in world.events().to_vec() {
                assert!(gap(world, event.agent(), [25.0, 10.0]) < 2.7, "{event:?}");
                world.stop(event.agent()).unwrap();
            }
        });
        assert_eq!(events.len(), 10);
    }
}

#[test]
fn links_are_crossed_by_themselves_or_by_the_game_and_can_be_switched_off() {
    for mut world in both_kinds([40, 20], &[[20, 0, 21, 20]]) {
        let (from, to) = (Point::from([18.3, 15.2]), Point::from([24.1, 4.6]));
        let link = world.add_link(Link::one_way(from, to, 1.0)).unwrap();
        let id = guard(&mut world, [2.5, 3.5]);
        world.set_target(id, [38.5, 3.5]).unwrap();
        assert_eq!(run(&mut world, 10.0), [Event::Crossed(id, link), Event::Arrived(id)]);
        world.set_target(id, [2.5, 3.5]).unwrap();
        assert_eq!(run(&mut world, 1.0), [Event::Blocked(id)]);

        let climber =
            world.add(Agent { manual_links: true, ..Agent::new([9.0, 9.0], 0.8, 4.0) }).unwrap();
        world.set_target(climber, [35.0, 15.0]).unwrap();
        assert_eq!(world.finish_link(climber), Err(Error::NotAtLink(climber)));
        world.set_link_enabled(link, false).unwrap();
        assert_eq!(run(&mut world, 1.0), [Event::Blocked(climber)]);
        world.set_link_enabled(link, true).unwrap();
        let at_link = Event::AtLink { agent: climber, link, from, to };
        assert_eq!(run(&mut world, 6.0), [Event::Resumed(climber), at_link]);
        assert!(gap(&world, climber, from) < 1.5 && world.status(climber) == Some(Status::AtLink));
        world.finish_link(climber).unwrap();
        assert!(gap(&world, climber, to) < 0.01);
        assert_eq!(run(&mut world, 5.0), [Event::Arrived(climber)]);
    }
}

#[test]
fn a_crowd_shares_a_link_without_overlap() {
    for mut world in both_kinds([40, 20], &[[20, 0, 21, 20]]) {
        world.add_link(Link::two_way([19.5, 10.5], [21.5, 10.5], 1.0)).unwrap();
        let add = |n: u8| {
            let start = [2.0 + f32::from(n / 10) * 1.5, 3.0 + f32::from(n % 10) * 1.5];
            let [start, goal] = [[start[0], start[1]], [38.0 - start[0], start[1] + 0.7]];
            let [start, goal] = if n.is_multiple_of(4) { [goal, start] } else { [start, goal] };
            let id = guard(&mut world, start);
            world.set_target(id, goal).unwrap();
            (id, goal)
        };
        let trips: Vec<_> = (0..30).map(add).collect();
        watch(&mut world, 50.0, |world| {
            let all: Vec<_> = world.iter().collect();
            assert!(all.iter().all(|a| all.iter().all(|b| a.0 == b.0 || (a.1 - b.1).norm() > 0.7)));
        });
        trips.into_iter().for_each(|(id, goal)| assert_arrived(&world, id, goal));
    }
}

#[test]
fn regions_agree_with_reachability() {
    let [mut world, _] = two_doors();
    let id = guard(&mut world, [2.5, 2.5]);
    let regions =
        |world: &Navigation| [[2.5, 2.5], [38.5, 3.5]].map(|at| world.region(id, at).unwrap());
    for (door, is_joined) in [([20, 3], true), ([20, 16], false)] {
        world.set_tiles([door], ai_navigation::Tile::Solid).unwrap();
        let [west, east] = regions(&world);
        assert_eq!(west == east, is_joined);
        assert_eq!(world.can_reach(id, [38.5, 3.5]), Some(is_joined));
    }
}
