//! Formations, and streams that meet at a passage.

use ai_navigation::{Agent, AgentId, Event, Means, Navigation, Pattern, Point, Status};

use crate::{DT, both_kinds, guard, rectangle, run, watch};

fn extents(world: &Navigation) -> [f32; 2] {
    [0, 1].map(|axis| {
        let along = || world.iter().map(|(_, at)| at[axis]);
        along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min)
    })
}

fn all_arrived(world: &Navigation) -> bool {
    world.iter().all(|(id, _)| world.status(id) == Some(Status::Arrived))
}

#[test]
fn a_line_shares_one_route_narrows_at_a_door_and_forms_again() {
    for mut world in both_kinds([90, 21], &[[30, 0, 32, 10], [30, 11, 32, 21]]) {
        let add =
            |n: u8| world.add(Agent::new([4.0, 7.5 + f32::from(n)], 0.4, 3.0 + f32::from(n % 3)));
        let squad: Vec<AgentId> = (0..7).map(add).collect::<Result<_, _>>().unwrap();
        world.order_group(&squad, [85.0, 10.5], Pattern::Line).unwrap();
        let mut checked = [false; 2];
        watch(&mut world, 45.0, |world| {
            let middle = world.iter().map(|(_, at)| at.x).sum::<f32>() / 7.0;
            for (checked, x) in checked.iter_mut().zip([20.0, 65.0]) {
                if middle > x && !std::mem::replace(checked, true) {
                    let [depth, width] = extents(world);
                    assert!(depth < 1.5 && (6.5..8.0).contains(&width), "{depth} × {width} at {x}");
                    let is_shared = |&id| world.explain(id, DT).unwrap().means == Means::GroupRoute;
                    assert!(squad.iter().all(is_shared));
                }
            }
        });
        let [depth, width] = extents(&world);
        assert!(
            all_arrived(&world) && checked == [true; 2] && depth < 0.5 && (width - 7.2).abs() < 0.2
        );
    }
}

#[test]
fn every_slot_can_be_reached_when_the_target_is_in_a_corner_or_by_a_wall() {
    let walls = [[20, 0, 21, 14], [28, 0, 29, 6], [28, 6, 40, 7]];
    for (pattern, target, count) in [
        (Pattern::Line, [22.0, 1.0], 12),
        (Pattern::Circle, [21.1, 5.0], 20),
        (Pattern::Block, [39.0, 19.0], 49),
    ] {
        for mut world in both_kinds([40, 20], &walls) {
            let place = |n: usize| [2.0 + (n / 7) as f32, 6.0 + (n % 7) as f32];
            let squad: Vec<_> = (0..count).map(|n| guard(&mut world, place(n))).collect();
            world.order_group(&squad, target, pattern).unwrap();
            let events = run(&mut world, 60.0);
            assert!(!events.iter().any(|event| matches!(event, Event::Blocked(_))));
            let arrived = squad.iter().filter(|&&id| world.status(id) == Some(Status::Arrived));
            assert_eq!(arrived.count(), count, "{pattern:?}");
            assert!(
                world.iter().all(|(_, at)| at.x > 21.0 && (at - Point::from(target)).norm() < 13.0)
            );
        }
    }
}

#[test]
fn a_group_that_is_shut_in_goes_on_when_the_gate_opens() {
    for mut world in both_kinds([40, 20], &[[20, 0, 21, 8], [20, 12, 21, 20]]) {
        let gate = world.add_obstacle(rectangle([20, 8, 21, 12])).unwrap();
        let squad: Vec<_> = (0..5).map(|n| guard(&mut world, [3.0, 8.0 + n as f32])).collect();
        world.order_group(&squad, [35.0, 10.0], Pattern::Block).unwrap();
        assert_eq!(
            run(&mut world, 10.0),
            squad.iter().map(|&id| Event::Blocked(id)).collect::<Vec<_>>()
        );
        world.remove_obstacle(gate).unwrap();
        run(&mut world, 12.0);
        assert!(all_arrived(&world) && world.iter().all(|(_, at)| at.x > 32.0));
    }
}

#[test]
fn streams_take_turns_in_a_bent_corridor_and_back_out_if_they_start_inside_it() {
    let walls = [[15, 0, 30, 4], [15, 5, 22, 20], [23, 4, 30, 14], [22, 15, 30, 20]];
    let outside = (0..16u8).map(|n| [2.5 + 40.0 * f32::from(n % 2), 3.5 + f32::from(n)]);
    let inside = (0..10u8)
        .map(|n| [[16.5, 4.5], [28.5, 14.5]][usize::from(n % 2)])
        .zip(0..10u8)
        .map(|([x, y], n)| [x + f32::from(n / 2) * if x < 20.0 { 1.0 } else { -1.0 }, y]);
    for starts in [outside.collect::<Vec<_>>(), inside.collect()] {
        for mut world in both_kinds([45, 20], &walls) {
            for (&start, n) in starts.iter().zip(0u8..) {
                let id = guard(&mut world, start);
                world
                    .set_target(id, [if start[0] < 22.0 { 41.5 } else { 3.5 }, 2.5 + f32::from(n)])
                    .unwrap();
            }
            run(&mut world, 50.0);
            assert!(all_arrived(&world), "{:?}", world.iter().map(|it| it.1).collect::<Vec<_>>());
        }
    }
}

#[test]
fn an_idle_agent_or_a_chaser_backs_round_the_bends_of_a_corridor() {
    let walls = [[15, 0, 30, 4], [15, 5, 22, 20], [23, 4, 30, 14], [22, 15, 30, 20]];
    for chases in [false, true] {
        for mut world in both_kinds([45, 20], &walls) {
            let walker = world.add(Agent::new([10.0, 4.5], 0.49, 4.0)).unwrap();
            let other = world.add(Agent::new([20.0, 4.5], 0.3, 5.0)).unwrap();
            world.set_target(walker, [40.0, 10.0]).unwrap();
            if chases {
                world.set_target(other, walker).unwrap();
            }
            run(&mut world, 30.0);
            crate::assert_arrived(&world, walker, [40.0, 10.0]);
        }
    }
}

/// The seconds until `count` agents from each side have passed a wall of this thickness.
fn swap_sides(mut world: Navigation, count: u16, thickness: u16) -> f32 {
    let middle = 30.0 + 0.5 * f32::from(thickness);
    let add = |n: u16| {
        let side = [1.0, -1.0][usize::from(n % 2)];
        let out = 0.5 * f32::from(thickness) + 6.0 + 1.2 * f32::from(n / 20);
        let y = 10.0 + 1.2 * f32::from(n / 2 % 10);
        let id = world.add(Agent::new([middle - side * out, y], 0.4, 5.0)).unwrap();
        world.set_target(id, [middle + side * (out + 8.0), y]).unwrap();
        (id, side)
    };
    let agents: Vec<_> = (0..2 * count).map(add).collect();
    let has_passed = |world: &Navigation| {
        let past = |&(id, side): &(_, f32)| side * (world.position(id).unwrap().x - middle);
        agents.iter().all(|agent| past(agent) > 0.5 * f32::from(thickness))
    };
    let ticks = (0..9000).find(|_| {
        world.step(DT);
        has_passed(&world)
    });
    ticks.map_or(f32::INFINITY, |ticks| ticks as f32 * DT)
}

#[test]
fn opposing_streams_take_turns_at_a_door_and_in_a_corridor_one_agent_wide() {
    for (count, thickness, seconds) in
        [(100, 1, 150.0), (100, 3, 150.0), (20, 14, 70.0), (1, 14, 12.0)]
    {
        let walls = [[30, 0, 30 + thickness, 15], [30, 16, 30 + thickness, 31]];
        for world in both_kinds([60 + thickness, 31], &walls) {
            let taken = swap_sides(world, count, thickness);
            assert!(taken < seconds, "{count} each way through {thickness}: {taken} s");
        }
    }
}
