//! Sight, hearing, memory and the budget.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use ai_tactics::perception::{
    Agent, EventKind, Id, Level, Perception, Sense, Senses, Stimulus, Teams, Verdict,
};
use ai_tactics::{Distances, Error, Grid, Point, Up, Vector, unlimited};
use rand::RngExt;

use crate::{DT, open_point, rng, rubble};

/// A guard at the origin that faces along x, and a thief.
fn pair(senses: Senses, thief: [f32; 2]) -> (Perception<2>, Id, Id) {
    let mut world = Perception::new();
    let guard = world.add(Agent::new([0.0, 0.0], 0).with_senses(senses)).unwrap();
    let thief = world.add(Agent::new(thief, 1)).unwrap();
    (world, guard, thief)
}

/// Steps with every ray clear or every ray blocked, and gives the kinds of the events.
fn step<const D: usize>(world: &mut Perception<D>, dt: f32, is_clear: bool) -> Vec<EventKind> {
    world.step(dt, &mut unlimited(), |_, _| is_clear);
    world.events().iter().map(|event| event.kind).collect()
}

fn changed(from: Level, to: Level) -> EventKind {
    EventKind::LevelChanged { from, to }
}

fn polar(radius: f32, angle: f32) -> [f32; 2] {
    [radius * libm::cosf(angle), radius * libm::sinf(angle)]
}

/// The documented rule for the limits of vision, with angles in place of the crate's cosines.
fn is_in_view<const D: usize>(observer: &Agent<D>, target: &Agent<D>, was_in_sight: bool) -> bool {
    let senses = observer.senses.unwrap();
    let centre =
        target.position + target.samples.iter().sum::<Vector<D>>() / target.samples.len() as f32;
    let mut offset = (centre - (observer.position + observer.eye)).cast::<f64>();
    let mut facing = observer.facing.cast::<f64>();
    let margin = f32::from(was_in_sight);
    let distance = offset.norm() as f32 / (1.0 + margin * senses.lose_range_margin);
    if D == 3 && senses.up.is_some() {
        offset[1] = 0.0;
        facing[1] = 0.0;
    }
    let width = 2.0 * (offset.angle(&facing) as f32 - margin * senses.lose_angle_margin);
    distance <= senses.proximity
        || distance <= senses.range && width <= senses.field_of_view
        || distance <= senses.range * senses.peripheral_range
            && width <= senses.peripheral_field_of_view
}

fn equals_all_pairs<const D: usize>(extent: f32) {
    let rng = &mut rng(D as u64);
    let vector = |rng: &mut rand_pcg::Pcg32, size: f32| -> [f32; D] {
        std::array::from_fn(|_| rng.random_range(-size..size))
    };
    let spawn = |rng: &mut rand_pcg::Pcg32| {
        let senses = Senses {
            range: rng.random_range(3.0..30.0),
            field_of_view: rng.random_range(0.2..TAU),
            proximity: 1.0,
            up: rng.random_bool(0.5).then_some(Up::Y),
            memory_time: 0.5,
            ..Senses::default()
        };
        let samples: Vec<_> = (0..rng.random_range(1..4)).map(|_| vector(rng, 1.0)).collect();
        let mut agent =
            Agent::new(vector(rng, extent), rng.random_range(0..3)).with_samples(samples);
        agent.senses = rng.random_bool(0.7).then_some(senses);
        agent.notices = Teams(rng.random_range(0..8));
        agent.with_eye(vector(rng, 1.0)).facing(vector(rng, 1.0))
    };
    let line_of_sight = |eye: Point<D>, point: Point<D>| ((eye[0] + point[1]) as i32 / 3) % 3 != 0;
    let mut world = Perception::new();
    let mut ids: Vec<_> = (0..90).map(|_| world.add(spawn(rng)).unwrap()).collect();
    world.set_position(ids[0], [1e7; D]).unwrap();
    let mut expected = BTreeMap::new();
    let mut by_events = BTreeMap::new();
    let mut total = 0;
    for _ in 0..80 {
        for &id in &ids {
            let agent = world.get(id).unwrap().clone();
            world.set_position(id, agent.position + Vector::from(vector(rng, 0.8))).unwrap();
            world.set_facing(id, agent.facing + Vector::from(vector(rng, 0.2))).unwrap();
        }
        let removed = ids.swap_remove(rng.random_range(0..ids.len()));
        world.remove(removed).unwrap();
        by_events.retain(|&(observer, _), ()| observer != removed);
        ids.push(world.add(spawn(rng)).unwrap());
        assert_eq!(world.step(DT, &mut unlimited(), line_of_sight).deferred, 0);

        let before = std::mem::take(&mut expected);
        for (a, observer) in world.agents().filter(|(_, agent)| agent.senses.is_some()) {
            for (b, target) in world.agents() {
                let eye = observer.position + observer.eye;
                if a != b
                    && observer.notices.contains(target.team)
                    && is_in_view(observer, target, before.contains_key(&(a, b)))
                    && target
                        .samples
                        .iter()
                        .any(|sample| line_of_sight(eye, target.position + sample))
                {
                    expected.insert((a, b), target.position);
                }
            }
        }
        let mut seen = BTreeMap::new();
        for &id in &ids {
            let visible = world.memories(id).filter(|memory| memory.visible);
            seen.extend(visible.map(|memory| ((id, memory.target), memory.position)));
        }
        assert_eq!(seen, expected);
        for event in world.events() {
            let pair = (event.observer, event.target.unwrap());
            match event.kind {
                EventKind::Gained => assert!(by_events.insert(pair, ()).is_none()),
                EventKind::Lost => assert!(by_events.remove(&pair).is_some()),
                _ => {}
            }
        }
        assert!(by_events.keys().eq(expected.keys()));
        total += expected.len();
    }
    assert!(total > 4000, "{total}");
}

#[test]
fn with_no_budget_sight_equals_an_all_pairs_reference() {
    equals_all_pairs::<2>(45.0);
    equals_all_pairs::<3>(22.0);
}

#[test]
fn a_target_on_the_edge_of_the_range_or_cone_does_not_flicker() {
    let edges: [fn(f32) -> [f32; 2]; 3] = [
        |jitter| polar(20.0 + 10.0 * jitter, 0.0),
        |jitter| polar(15.0, TAU / 6.0 + jitter),
        |jitter| polar(4.0, TAU / 4.0 + jitter),
    ];
    for edge in edges {
        let (mut world, _, thief) = pair(Senses::default(), edge(0.03));
        assert_eq!(step(&mut world, DT, true), []);
        let mut events = Vec::new();
        for tick in 0..100 {
            world.set_position(thief, edge([-0.03, 0.03][tick % 2])).unwrap();
            events.extend(step(&mut world, DT, true));
        }
        events.retain(|kind| matches!(kind, EventKind::Gained | EventKind::Lost));
        assert_eq!(events, [EventKind::Gained]);
        world.set_position(thief, edge(0.3)).unwrap();
        assert_eq!(step(&mut world, DT, true), [EventKind::Lost]);
    }
}

#[test]
fn awareness_takes_the_same_game_time_at_30_and_at_240_ticks_a_second() {
    use Level::{Alert, Suspicious, Unaware};
    // At half the range the rate is 2 × (1 − 0.75 / 2) = 1.25 a second. The thief hides after 2 s.
    let expected = [
        (EventKind::Gained, 0.0),
        (changed(Unaware, Suspicious), 0.24),
        (changed(Suspicious, Alert), 0.8),
        (EventKind::Lost, 2.0),
        (changed(Alert, Suspicious), 12.0),
        (changed(Suspicious, Unaware), 22.0),
        (EventKind::Forgotten, 32.0),
    ];
    for rate in [30, 240] {
        let (mut world, ..) = pair(Senses::default(), [10.0, 0.0]);
        let dt = 1.0 / rate as f32;
        let mut timeline = Vec::new();
        for tick in 0..40 * rate {
            let events = step(&mut world, dt, tick < 2 * rate);
            timeline.extend(events.into_iter().map(|kind| (kind, (tick as f32 + 0.5) * dt)));
        }
        assert_eq!(timeline.len(), expected.len());
        for (actual, expected) in timeline.into_iter().zip(expected) {
            assert!(
                actual.0 == expected.0 && (actual.1 - expected.1).abs() < dt,
                "{actual:?} at {rate}"
            );
        }
    }
}

#[test]
fn cover_light_and_peripheral_vision_slow_awareness() {
    let awareness = |position: [f32; 2], visibility: f32, cover: f32| {
        let (mut world, guard, thief) =
            pair(Senses { far_rate: 1.0, ..Senses::default() }, position);
        world.set_samples(thief, &[[0.0, 0.5], [0.0, -0.5]]).unwrap();
        world.set_visibility(thief, visibility).unwrap();
        world.step(0.25, &mut unlimited(), |_, point| point.y > cover);
        world.memory(guard, thief).map(|memory| memory.awareness)
    };
    assert_eq!(awareness([5.0, 0.0], 1.0, -9.0), Some(0.5));
    assert_eq!(awareness([5.0, 0.0], 1.0, 0.0), Some(0.25));
    assert_eq!(awareness([5.0, 0.0], 0.2, -9.0), Some(0.1));
    assert_eq!(awareness([1.0, 5.0], 1.0, -9.0), Some(0.15));
    assert_eq!(awareness([5.0, 0.0], 0.0, -9.0), None);
}

#[test]
fn a_memory_predicts_and_fades_and_never_holds_a_position_that_no_ray_reached() {
    let (mut world, guard, thief) = pair(Senses::default(), [5.0, 0.0]);
    step(&mut world, 0.5, true);
    world.set_position(thief, [5.0, 1.0]).unwrap();
    step(&mut world, 0.5, true);
    world.set_position(thief, [9.0, 2.0]).unwrap();
    assert_eq!(world.step(1.0, &mut 0, |_, _| unreachable!()).deferred, 1);
    step(&mut world, 14.0, false);
    let memory = world.memory(guard, thief).unwrap();
    assert_eq!((memory.position, memory.velocity), ([5.0, 1.0].into(), [0.0, 2.0].into()));
    assert_eq!((memory.predicted, memory.age, memory.confidence), ([5.0, 5.0].into(), 15.0, 0.5));
}

#[test]
fn moving_a_target_that_nobody_perceives_changes_no_memory() {
    let grid = Grid::from_fn(60, 40, |x, _| x != 30).unwrap();
    let run = |hidden_seed: u64| {
        let visible_rng = &mut rng(1);
        let hidden_rng = &mut rng(hidden_seed);
        let mut world = Perception::new();
        let hidden = world.add(Agent::new([40.0, 5.0], 1)).unwrap();
        let senses = Senses { share_range: 10.0, ..Senses::default() };
        let ids: Vec<_> = (0..12)
            .map(|n| world.add(Agent::new([1.0; 2], n % 2).with_senses(senses)).unwrap())
            .collect();
        let mut history = Vec::new();
        for _ in 0..100 {
            for &id in &ids {
                world
                    .set_position(
                        id,
                        [15.0..29.0, 10.0..20.0].map(|range| visible_rng.random_range(range)),
                    )
                    .unwrap();
            }
            world
                .set_position(
                    hidden,
                    [31.0..59.0, 0.0..40.0].map(|range| hidden_rng.random_range(range)),
                )
                .unwrap();
            world.step(0.1, &mut unlimited(), |eye, point| grid.line_of_sight(eye, point));
            let minds: Vec<_> = ids
                .iter()
                .map(|&id| {
                    (world.memories(id).collect::<Vec<_>>(), world.focus(id), world.lead(id))
                })
                .collect();
            history.push((minds, world.events().to_vec()));
        }
        assert_eq!(world.level(ids[0]), Level::Alert);
        history
    };
    assert!(run(2) == run(3));
}

#[test]
fn a_removed_target_is_forgotten_and_a_new_one_in_its_slot_is_not_taken_for_it() {
    let (mut world, guard, thief) = pair(Senses::default(), [5.0, 0.0]);
    step(&mut world, 2.0, true);
    world.remove(thief).unwrap();
    assert_eq!(
        (world.memory(guard, thief), world.focus(guard), world.lead(guard)),
        (None, None, None)
    );
    let farewell = [EventKind::Lost, changed(Level::Alert, Level::Unaware), EventKind::Forgotten];
    assert_eq!(step(&mut world, DT, true), farewell);

    let newcomer = world.add(Agent::new([5.0, 0.0], 1)).unwrap();
    assert!(newcomer.index() == thief.index() && newcomer != thief);
    assert_eq!(step(&mut world, DT, true), [EventKind::Gained]);
    assert_eq!((world.level(guard), world.memory(guard, thief)), (Level::Unaware, None));
    assert_eq!(world.set_position(thief, [0.0; 2]), Err(Error::UnknownAgent(thief)));
}

#[test]
fn a_budget_is_never_exceeded_goes_to_the_nearest_first_and_starves_no_pair() {
    let (mut world, guard, far) = pair(Senses::default(), [19.0, 0.0]);
    world.set_samples(far, &[[0.0; 2]; 8]).unwrap();
    for n in 0..30u8 {
        world.add(Agent::new([1.0 + f32::from(n) / 100.0, 0.0], 1)).unwrap();
    }
    let mut far_rays = 0;
    for tick in 0..300 {
        let mut budget = 3;
        let mut rays = 0;
        let report = world.step(DT, &mut budget, |_, point| {
            rays += 1;
            far_rays += usize::from(point.x > 10.0);
            true
        });
        assert_eq!((rays, report.rays, budget), (3, 3, 0));
        assert!(report.longest_wait < 1.0 && (tick > 5 || far_rays == 0));
    }
    assert!(far_rays > 80, "{far_rays}");
    assert_eq!(world.memories(guard).filter(|memory| memory.level == Level::Alert).count(), 31);
}

#[test]
fn among_2000_observers_a_target_that_steps_into_view_is_noticed_within_a_fifth_of_a_second() {
    let rng = &mut rng(6);
    let grid = rubble(rng, 512, 512, 0.01);
    let mut world = Perception::new();
    for _ in 0..2000 {
        world.add(Agent::new(open_point(rng, &grid), 0).with_senses(Senses::default())).unwrap();
        world.add(Agent::new(open_point(rng, &grid), 1)).unwrap();
    }
    // Every target is hidden until the door opens, which is the worst case: no pair is new.
    for _ in 0..20 {
        assert!(world.step(DT, &mut 2000, |_, _| false).deferred > 4000);
    }
    let mut reference = world.clone();
    reference.step(DT, &mut unlimited(), |eye, point| grid.line_of_sight(eye, point));
    let mut gained = 0;
    for _ in 0..6 {
        world.step(DT, &mut 2000, |eye, point| grid.line_of_sight(eye, point));
        gained += world.events().iter().filter(|event| event.kind == EventKind::Gained).count();
    }
    assert_eq!(gained, reference.events().len());
}

#[test]
fn a_noise_is_heard_by_straight_or_by_path_distance() {
    let grid = Grid::from_fn(20, 20, |x, y| x != 10 || y == 19).unwrap();
    let mut distances = Distances::new();
    let mut is_heard = |hearing: f32, noise: Stimulus<2>| {
        let mut world = Perception::new();
        let guard = world
            .add(Agent::new([8.5, 9.5], 0).with_senses(Senses { hearing, ..Senses::default() }))
            .unwrap();
        world.emit(noise).unwrap();
        world.step_with_paths(
            DT,
            &mut 0,
            |_, _| false,
            |from, to, limit| distances.between(&grid, from, to, limit),
        );
        world.disturbance(guard).is_some()
    };
    let noise = |loudness| Stimulus::noise([12.5, 9.5], loudness);
    assert!(
        !is_heard(1.0, noise(22.0)) && is_heard(1.0, noise(23.0)) && is_heard(2.0, noise(12.0))
    );
    assert!(
        is_heard(1.0, noise(4.0).through_walls()) && !is_heard(1.0, noise(3.9).through_walls())
    );
    assert!(!is_heard(0.0, noise(99.0)));
}

#[test]
fn damage_custom_stimuli_and_teams() {
    let (mut world, guard, thief) =
        pair(Senses { custom_kinds: 0b10, ..Senses::default() }, [-5.0, 0.0]);
    let friend = world.add(Agent::new([3.0, 0.0], 0)).unwrap();
    world.emit(Stimulus::noise([3.0, 0.0], 9.0).caused_by(friend)).unwrap();
    world.emit(Stimulus::custom(0, [-5.0, 0.0], 9.0).caused_by(thief)).unwrap();
    assert_eq!(step(&mut world, DT, true), []);
    assert_eq!(world.explain(guard, friend).unwrap().verdict, Verdict::Ignored);
    world.emit(Stimulus::custom(1, [-5.0, 0.0], 9.0).caused_by(thief)).unwrap();
    let smelled = [EventKind::Sensed(Sense::Custom(1)), changed(Level::Unaware, Level::Suspicious)];
    assert_eq!(step(&mut world, DT, true), smelled);
    world.emit(Stimulus::damage(guard, [-90.0, 0.0]).caused_by(thief)).unwrap();
    step(&mut world, DT, true);
    let memory = world.focus(guard).unwrap();
    assert_eq!(
        (memory.level, memory.sense, memory.position.x),
        (Level::Alert, Sense::Damage, -90.0)
    );
}

#[test]
fn allies_in_range_learn_of_a_sighting_after_the_delay() {
    let senses = Senses { share_range: 10.0, share_delay: 1.0, ..Senses::default() };
    let (mut world, _, thief) = pair(senses, [2.0, 0.0]);
    let [ally, distant, rival] = [(-9.0, 0), (-15.0, 0), (-5.0, 2)].map(|(x, team)| {
        world.add(Agent::new([x, 0.0], team).with_senses(senses).facing([-1.0, 0.0])).unwrap()
    });
    step(&mut world, 1.0, true);
    world.set_position(thief, [3.0, 0.0]).unwrap();
    step(&mut world, 0.75, true);
    assert_eq!(world.memory(ally, thief), None);
    step(&mut world, 0.25, true);
    let told = world.memory(ally, thief).unwrap();
    assert_eq!(
        (told.level, told.sense, told.position.x, told.age),
        (Level::Alert, Sense::Report, 2.0, 1.0)
    );
    step(&mut world, 1.0, true);
    assert_eq!(world.memory(ally, thief).unwrap().position.x, 3.0);
    assert_eq!([distant, rival].map(|id| world.memory(id, thief)), [None, None]);

    world.tell_all(thief, [7.0, 7.0]).unwrap();
    assert_eq!(world.memory(distant, thief).unwrap().position, [7.0, 7.0].into());
}

#[test]
fn the_lead_is_the_newest_sign_until_it_is_dismissed() {
    let (mut world, guard, thief) = pair(Senses::default(), [-5.0, 0.0]);
    world.emit(Stimulus::noise([1.0, 1.0], 9.0)).unwrap();
    step(&mut world, 1.0, false);
    assert_eq!(world.lead(guard).unwrap().position, [1.0, 1.0].into());
    world.emit(Stimulus::noise([-5.0, 0.0], 9.0).caused_by(thief)).unwrap();
    step(&mut world, 1.0, false);
    world.dismiss_leads(guard, 0.5);
    assert_eq!(world.lead(guard).unwrap().position, [-5.0, 0.0].into());
    world.dismiss_leads(guard, 0.0);
    assert_eq!((world.lead(guard), world.level(guard)), (None, Level::Suspicious));
}

#[test]
fn new_senses_keep_the_awareness() {
    let (mut world, guard, thief) = pair(Senses::default(), [5.0, 0.0]);
    step(&mut world, 2.0, true);
    step(&mut world, 5.0, false);
    world
        .modify(guard, |agent| agent.senses = Some(Senses { calm_time: 4.0, ..Senses::default() }))
        .unwrap();
    assert_eq!(world.memory(guard, thief).unwrap().awareness, 0.75);
    assert_eq!(step(&mut world, 1.5, false), [changed(Level::Alert, Level::Suspicious)]);
}

#[test]
fn an_explanation_says_which_test_a_target_fails() {
    for (position, mut budget, is_clear, text) in [
        ([30.0, 0.0], 1, true, "out of range, 30.0 away at 0°; no memory"),
        ([-3.0, 0.0], 1, true, "outside the field of view, 3.0 away at 180°; no memory"),
        ([3.0, 3.0], 0, true, "waiting for a ray cast, 4.2 away at 45°; no memory"),
        ([3.0, 3.0], 1, false, "occluded, 4.2 away at 45°; no memory"),
        (
            [10.0, 0.0],
            1,
            true,
            "in sight (100% exposed, awareness +1.25/s), 10.0 away at 0°; Suspicious at 0.50, last perceived 0.0 s ago by Sight",
        ),
    ] {
        let (mut world, guard, thief) = pair(Senses::default(), position);
        world.step(0.4, &mut budget, |_, _| is_clear);
        assert_eq!(world.explain(guard, thief).unwrap().to_string(), text);
        assert_eq!(world.debug_shapes(guard).len(), 2 + world.memories(guard).count());
    }
}
