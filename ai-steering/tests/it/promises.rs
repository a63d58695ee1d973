//! What flocks, crowds and fields share: determinism, saves, memory use and validation.

use ai_steering::behaviour::PathFollower;
use ai_steering::crowd::{Agent, Crowd};
use ai_steering::flock::{Boid, Flock, Settings, Species};
use ai_steering::pheromone::{Field, FieldSettings};
use ai_steering::{Error, Instructions, Obstacles, Shape, Vehicle};
use rand::seq::IndexedRandom;

use crate::crowd_scenes::ring;
use crate::flocks::scattered;
use crate::{DT, crowds, flocks, hash};

type World = (Flock, Crowd, Field);

fn world(boids: usize, agents: usize) -> World {
    let mut crowd = ring(agents, 12.0, |i, at| Agent::new(at, 0.4 + 0.1 * (i % 3) as f32, 3.0));
    crowd.set_obstacles(
        Obstacles::new([Shape::Polygon(vec![[2.0, 0.0], [5.0, 1.0], [3.0, 3.0]])]).unwrap(),
    );
    let mut field =
        Field::new(FieldSettings { cells: [3, 2], ..FieldSettings::default() }).unwrap();
    field.set_wall([1, 0], true).unwrap();
    field.deposit(0, [0.5, 0.5], 8.0).unwrap();
    (scattered(3, boids, [4.0 * (boids as f32).sqrt(); 2], 2, 1.0), crowd, field)
}

fn run((flock, crowd, field): &mut World, steps: usize) {
    for _ in 0..steps {
        flock.step(DT);
        crowd.step(0.2);
        field.step(DT);
    }
}

fn hashes((flock, crowd, field): &World) -> [u32; 3] {
    [
        hash(flocks::positions(flock)),
        hash(crowds::positions(crowd)),
        field.sample(0, [2.5, 0.5]).to_bits(),
    ]
}

/// The flock is large enough to be split between threads under the `parallel` feature.
#[test]
fn every_instruction_set_and_thread_count_gives_the_pinned_bits() {
    for instructions in [Instructions::Best, Instructions::Baseline] {
        let mut world = world(5000, 40);
        world.0.set_instructions(instructions);
        world.1.set_instructions(instructions);
        run(&mut world, 40);
        assert_eq!(hashes(&world), [1_645_433_698, 1_355_750_546, 947_848_605]);
    }
}

#[test]
fn a_loaded_world_continues_identically() {
    let mut world = world(150, 30);
    for _ in 0..8 {
        run(&mut world, 7);
        let boid = world.0.iter().nth(5).unwrap().0;
        let agent = world.1.iter().nth(5).unwrap().0;
        let boid = world.0.remove(boid).unwrap();
        let agent = world.1.remove(agent).unwrap();
        let mut loaded: World =
            serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
        let [a, b] = [&mut world, &mut loaded].map(|world| {
            let ids = (world.0.add(boid).unwrap(), world.1.add(agent).unwrap());
            run(world, 7);
            (ids, hashes(world))
        });
        assert_eq!(a, b);
    }
}

#[test]
fn version_1_saves_open_and_damaged_ones_are_refused() {
    type Saved = (World, Vehicle, PathFollower);
    let saved = include_str!("../fixtures/flock-crowd-field-v1.json");
    let (loaded, vehicle, follower): Saved = serde_json::from_str(saved).unwrap();
    assert_eq!((hashes(&loaded), loaded.2.values(0)[0]), (hashes(&world(2, 2)), 8.0));
    assert_eq!((vehicle, follower.passed()), (Vehicle::new([1.0, 2.0], [0.0, 1.0], 3.0, 2.0), 0));
    for (from, to) in [
        ("\"slot\":1", "\"slot\":0"),
        ("\"slot\":1", "\"slot\":4000000000"),
        ("\"species\":1", "\"species\":2"),
        ("\"radius\":0.4", "\"radius\":-0.4"),
        ("\"radius\":4.0", "\"radius\":0"),
        ("\"stall\":0.0", "\"stall\":7"),
        ("\"cells\":[3,2]", "\"cells\":[3,3]"),
        ("\"walls\":[1]", "\"walls\":[6]"),
        ("\"grip\":20.0", "\"grip\":-1"),
    ] {
        assert!(serde_json::from_str::<Saved>(&saved.replace(from, to)).is_err(), "{to}");
    }
}

#[test]
fn warm_steps_allocate_nothing() {
    let mut world = world(1000, 40);
    run(&mut world, 60);
    assert_eq!(allocation_counter::measure(|| run(&mut world, 60)).count_total, 0);
}

#[test]
fn a_boid_takes_under_128_bytes_even_with_one_a_billion_units_away() {
    for count in [10_000, 11_000, 16_385] {
        let memory = allocation_counter::measure(|| {
            let mut flock = scattered(1, count, [400.0; 2], 1, 1.0);
            flock.add(Boid::new([1e9, -1e9], [0.0; 2], 10.0, 5.0)).unwrap();
            for _ in 0..3 {
                flock.step(DT);
            }
        });
        println!("{count}: {} bytes a boid", memory.bytes_max / count as u64);
        assert!(memory.bytes_max < 128 * count as u64);
    }
}

#[test]
fn a_nan_position_or_a_negative_radius_is_refused_by_name_and_changes_nothing() {
    let mut world = world(30, 8);
    let mut untouched = world.clone();
    let (flock, crowd, _) = &mut world;
    let boid = flock.iter().next().unwrap().0;
    let agent = crowd.iter().next().unwrap().0;
    let nan = [f32::NAN, 0.0];
    let wide = vec![Species { view: 7.0, ..Species::default() }; 2];
    let refusals: [(Option<Error>, &str); 11] = [
        (flock.add(Boid::new(nan, [0.0; 2], 1.0, 1.0)).err(), "position is NaN"),
        (flock.add(Boid::new([0.0; 2], [0.0; 2], -1.0, 1.0)).err(), "sight is -1"),
        (flock.teleport(boid, nan).err(), "position is NaN"),
        (flock.set_food(&[nan]).err(), "food is NaN"),
        (flock.set_settings(Settings::default()).err(), "there is no species 1"),
        (flock.set_settings(Settings { species: wide, ..Settings::default() }).err(), "view is 7"),
        (crowd.add(Agent::new([0.0; 2], -0.5, 1.0)).err(), "radius is -0.5"),
        (crowd.teleport(agent, nan).err(), "position is NaN"),
        (crowd.set_goal(agent, [1e13, 0.0]).err(), "goal is 1"),
        (Obstacles::new([Shape::Wall(vec![nan; 2])]).err(), "an obstacle's point is NaN"),
        (Obstacles::new([Shape::Polygon(vec![])]).err(), "there must be at least 2 points"),
    ];
    for (error, start) in refusals {
        assert!(error.unwrap().to_string().starts_with(start), "{start}");
    }
    for world in [&mut world, &mut untouched] {
        run(world, 5);
    }
    assert_eq!(hashes(&world), hashes(&untouched));
}

#[test]
fn extreme_values_that_are_accepted_stay_finite() {
    const NUMBERS: [f32; 8] = [0.0, 1e-6, 0.3, 1.0, 1.0, 2.0, 1e6, -1e12];
    const STEPS: [f32; 7] = [f32::NAN, -1.0, 1e-40, 1e-6, 0.1, 5.0, f32::MAX];
    let rng = &mut crate::rng();
    let mut extreme_boids = 0;
    let mut extreme_agents = 0;
    for _ in 0..200 {
        let (mut flock, mut crowd, mut field) = world(3, 3);
        for _ in 0..20 {
            let [x, y, vx, vy, size, speed, goal_x, goal_y] =
                [(); 8].map(|()| *NUMBERS.choose(rng).unwrap());
            let is_extreme = [size, speed].iter().any(|value| [1e-6, 1e6].contains(value));
            let boid = Boid::new([x, y], [vx, vy], size, speed);
            let agent = Agent { velocity: [vx, vy].into(), ..Agent::new([x, y], size, speed) };
            extreme_boids += u32::from(flock.add(boid).is_ok() && is_extreme);
            extreme_agents +=
                u32::from(crowd.add(agent.going_to([goal_x, goal_y])).is_ok() && is_extreme);
        }
        for _ in 0..3 {
            let dt = *STEPS.choose(rng).unwrap();
            flock.step(dt);
            crowd.step(dt);
            crowd.steer(dt);
            field.step(dt);
        }
        // Loading validates every number.
        let saved = serde_json::to_string(&(flock, crowd, field)).unwrap();
        serde_json::from_str::<World>(&saved).unwrap();
    }
    // Without this, the test would also pass if every extreme value were rejected.
    assert!(extreme_boids > 400 && extreme_agents > 400, "{extreme_boids}, {extreme_agents}");
}
