//! Determinism, saves, rollback, allocation and bad input.

use ai_navigation::{
    Agent, AgentId, Area, DebugShape, Grid, Link, Meaning, Navigation, Obstacle, Pattern, Profile,
    Settings, Snapshot, Target,
};

use crate::{DT, both_kinds, guard, rectangle, run, two_doors};

/// Worlds with something of everything under way: a small grid, polygons, and a grid with a hierarchy.
fn busy() -> Vec<Navigation> {
    let walls = [[20, 0, 21, 3], [20, 4, 21, 16], [20, 17, 21, 100]];
    let [large, _] = both_kinds([100, 100], &walls);
    let mut worlds: Vec<_> = two_doors().into_iter().chain([large]).collect();
    for world in &mut worlds {
        world.set_search_budget(300);
        world.add_link(Link::two_way([18.5, 9.5], [23.5, 9.5], 6.0)).unwrap();
        world.add_area(Area { cost: 2.0, ..Area::of_kind(rectangle([8, 6, 12, 14]), 1) }).unwrap();
        let profile = world.add_profile(Profile::default().cost(1, 5.0).forbid(2)).unwrap();
        let depots = world.add_places([[36.0, 2.0], [38.0, 18.0]]).unwrap();
        let ids: Vec<_> =
            (0..20).map(|n| guard(world, [2.0 + (n / 10) as f32, 4.0 + (n % 10) as f32])).collect();
        world.order_group(&ids[..6], [33.0, 8.0], Pattern::Wedge).unwrap();
        ids[6..16].iter().for_each(|&id| world.set_target_within(id, depots, 2.0).unwrap());
        world.set_target(ids[16], ids[0]).unwrap();
        world.set_target(ids[17], Target::patrol([[5.0, 2.0], [25.0, 2.0]])).unwrap();
        world.set_target(ids[18], Target::away_from(ids[17], 9.0)).unwrap();
        for (start, radius) in [([30.0, 3.0], 0.3), ([30.0, 17.0], 0.9)] {
            let id = world.add(Agent { profile, ..Agent::new(start, radius, 3.0) }).unwrap();
            world.set_target(id, [2.0, 18.0]).unwrap();
        }
    }
    worlds
}

/// Steps with the edits that belong to a tick.
fn play(world: &mut Navigation, tick: u16) {
    world.step(0.1);
    match tick % 30 {
        9 => {
            _ = world
                .add_obstacle(rectangle([20, 3 + tick / 30 % 2 * 13, 21, 4 + tick / 30 % 2 * 13]))
                .unwrap()
        }
        14 => {
            _ = world
                .add_area(Area::of_kind(Obstacle::circle([26.0, f32::from(tick % 19)], 1.5), 2))
                .unwrap()
        }
        24 => _ = world.remove_obstacle(world.obstacles().last().unwrap().0).unwrap(),
        _ => {}
    }
}

#[test]
fn a_save_in_json_or_postcard_changes_nothing_at_any_step() {
    for mut kept in busy() {
        let mut loaded = kept.clone();
        for tick in 0..100 {
            if tick % 10 == 0 {
                loaded = serde_json::from_str(&serde_json::to_string(&loaded).unwrap()).unwrap();
            } else if tick % 3 == 0 {
                loaded = postcard::from_bytes(&postcard::to_stdvec(&loaded).unwrap()).unwrap();
            }
            [&mut kept, &mut loaded].into_iter().for_each(|world| play(world, tick));
            assert_eq!(
                (kept.checksum(), kept.events()),
                (loaded.checksum(), loaded.events()),
                "{tick}"
            );
        }
        assert!(postcard::to_stdvec(&kept).unwrap() == postcard::to_stdvec(&loaded).unwrap());
    }
}

#[test]
fn replaying_from_a_snapshot_gives_the_same_checksums_and_they_are_pinned() {
    let mut last = Vec::new();
    for mut world in busy() {
        let mut seen = Vec::new();
        for first in (0..96).step_by(8) {
            let snapshot = world.snapshot();
            let [ahead, again] = [(); 2].map(|()| {
                world.restore(&snapshot);
                Vec::from_iter(
                    (first..first + 8).map(|tick| (play(&mut world, tick), world.checksum()).1),
                )
            });
            assert_eq!(ahead, again);
            seen.extend(ahead);
        }
        last.push(world.checksum() as u32);
        seen.dedup();
        assert_eq!(seen.len(), 96);
    }
    assert_eq!(last, [1_086_360_803, 4_139_769_657, 1_275_335_622]);
}

#[test]
fn version_1_saves_open_and_go_on() {
    let json: Navigation =
        serde_json::from_str(include_str!("../fixtures/polygons-v1.json")).unwrap();
    let binary: Navigation =
        postcard::from_bytes(include_bytes!("../fixtures/grid-v1.postcard")).unwrap();
    for mut world in [json, binary] {
        run(&mut world, 40.0);
        assert_eq!(world.len(), 22);
        assert!(world.iter().take(16).all(|(_, at)| at.x > 27.0));
    }
}

/// Replaces each number of a save in turn with wrong ones, and runs the worlds that still load.
pub fn damage<const D: usize>(whole: &serde_json::Value, is_tried: impl Fn(&str) -> bool) {
    fn numbers(value: &serde_json::Value, path: String, found: &mut Vec<String>) {
        match value {
            serde_json::Value::Number(_) => found.push(path),
            serde_json::Value::Array(list) => {
                list.iter()
                    .take(2)
                    .enumerate()
                    .for_each(|(n, it)| numbers(it, format!("{path}/{n}"), found));
            }
            serde_json::Value::Object(map) => {
                map.iter().for_each(|(key, it)| numbers(it, format!("{path}/{key}"), found));
            }
            _ => {}
        }
    }
    let mut paths = Vec::new();
    numbers(whole, String::new(), &mut paths);
    paths.retain(|path| is_tried(path));
    let mut refused = 0;
    for (path, wrong) in paths.iter().flat_map(|path| [(path, 99i64), (path, 4_000_000_000)]) {
        let mut value = whole.clone();
        *value.pointer_mut(path).unwrap() = wrong.into();
        match serde_json::from_value::<Navigation<D>>(value) {
            Ok(mut world) => _ = run(&mut world, 0.2),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50 && refused < 2 * paths.len(), "{refused} of {}", paths.len());
}

#[test]
fn a_damaged_save_is_refused_or_goes_on_without_a_panic() {
    damage::<2>(
        &serde_json::from_str(include_str!("../fixtures/polygons-v1.json")).unwrap(),
        |_| true,
    );
}

#[test]
fn warm_steps_and_orders_allocate_nothing() {
    for mut world in two_doors() {
        let ids: Vec<_> =
            (0..16).map(|n| guard(&mut world, [2.0 + 2.3 * n as f32, 10.0])).collect();
        let mut lap = || {
            for x in [3.0, 36.0] {
                for (&id, y) in ids.iter().zip(2u8..) {
                    world
                        .set_target(id, [if y % 2 == 0 { x } else { 39.0 - x }, f32::from(y)])
                        .unwrap();
                }
                (0..600).for_each(|_| world.step(DT));
            }
        };
        lap();
        lap();
        assert_eq!(allocation_counter::measure(lap).count_total, 0);
    }
}

#[test]
fn bad_input_is_refused_by_name_and_changes_nothing() {
    let [mut world, _] = two_doors();
    let [id, gone] = [[2.0, 2.0], [5.0, 5.0]].map(|at| guard(&mut world, at));
    world.remove(gone);
    guard(&mut world, [5.0, 5.0]);
    let (nan, before) = ([f32::NAN, 0.0], world.checksum());
    let foreign =
        Navigation::new(Grid::new(1, 1).unwrap()).unwrap().add_places([[0.0; 2]]).unwrap();
    let no_budget = Settings { search_budget: 0, ..Settings::default() };
    for (error, start) in [
        (world.add(Agent::new(nan, 0.4, 1.0)).err(), "position is NaN"),
        (world.add(Agent::new([1.0; 2], 30.0, 1.0)).err(), "radius is 30"),
        (
            world.add(Agent { link_speed: Some(1.0), ..Agent::new([1.0; 2], 0.4, 1.0) }).err(),
            "link_speed applies only on a navigation mesh",
        ),
        (world.move_by(id, nan).err(), "offset is NaN"),
        (world.set_target(id, nan).err(), "target is NaN"),
        (world.set_target(gone, [1.0; 2]).err(), "agent 1 has been removed"),
        (world.set_target(id, gone).err(), "agent 1 has been removed"),
        (world.set_target(id, foreign).err(), "there is no set of places 0"),
        (world.set_target(id, Target::patrol([[0.0; 2]; 0])).err(), "there must be at least one"),
        (world.set_target_within(id, [1.0; 2], -1.0).err(), "within is -1"),
        (world.set_speed(id, f32::NAN).err(), "speed is NaN"),
        (world.order_group(&[id, id], [1.0; 2], Pattern::Line).err(), "agent 0 is listed twice"),
        (world.add_link(Link::one_way(nan, [1.0; 2], 1.0)).err(), "a link's end is NaN"),
        (world.add_profile(Profile::default().forbid(32)).err(), "kind is 32"),
        (world.add_area(Area::with_cost(rectangle([1, 1, 2, 2]), 0.0)).err(), "cost is 0"),
        (Navigation::with_settings(Grid::new(1, 1).unwrap(), no_budget).err(), "search_budget"),
    ] {
        let message = error.unwrap().to_string();
        assert!(message.starts_with(start), "{message}");
    }
    [f32::NAN, -1.0, 0.0, f32::INFINITY].into_iter().for_each(|dt| world.step(dt));
    assert_eq!(world.checksum(), before);
}

#[test]
fn it_explains_an_agent_in_words_and_in_shapes() {
    let [_, mut world] = two_doors();
    let id = guard(&mut world, [2.5, 3.5]);
    world.set_target(id, [38.5, 3.5]).unwrap();
    run(&mut world, 1.0);
    assert_eq!(world.explain(id, DT).unwrap().to_string(), "moving; 32.0 to go on its own route");
    let destination = DebugShape::Circle(Meaning::Destination, [38.5, 3.5].into(), 0.4);
    assert!(world.debug_shapes(id).contains(&destination));
}

#[test]
fn everything_fits_an_ecs() {
    fn fits<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    fits::<(Navigation, Snapshot, Agent, AgentId, Target)>();
    fits::<(Navigation<3>, Snapshot<3>, Agent<3>, Target<3>)>();
}

#[cfg(feature = "parallel")]
#[test]
fn any_number_of_threads_gives_the_same_checksum() {
    let play = || {
        let grid = Grid::from_fn(200, 200, |x, y| x % 20 != 10 || y % 50 < 6).unwrap();
        let mut world = Navigation::new(grid).unwrap();
        for n in 0..2500 {
            let [x, y] = [n % 50, n / 50].map(|part| 4.0 * part as f32 + 0.5);
            let id = guard(&mut world, [x, y]);
            world.set_target(id, [199.0 - y, 200.0 - x]).unwrap();
        }
        run(&mut world, 3.0);
        world.checksum()
    };
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(play)
    };
    assert_eq!([on(2), on(5)], [on(1); 2]);
}
