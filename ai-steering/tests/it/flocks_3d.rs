//! Flocks in 3D, and far-sighted boids in either dimension, against the all-pairs rules.

use ai_steering::flock::{Boid, Boid3, BoidN, Flock, Flock3, FlockN, SettingsN};
use ai_steering::flock::{Species, UpAxis, WillN};
use ai_steering::{Instructions, Obstacles, Shape, Vector};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use crate::DT;
use crate::saves::resumes;

/// `detail` 0 is one species; 1 adds a second and a field of view; 2 adds everything else.
fn scattered<const D: usize>(seed: u64, count: usize, extent: [f32; D], detail: u8) -> FlockN<D> {
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(seed);
    let mut settings = SettingsN::default();
    if detail > 0 {
        settings.species.push(Species { view: 4.0, cohesion: 2.0, ..Species::default() });
    }
    if detail > 1 {
        settings.species[0].attitudes = vec![0.0, -0.2];
        settings.species[1].attitudes = vec![0.1];
        settings.bounds = Some([[-20.0; D], [30.0; D]]);
    }
    let mut flock = FlockN::new(settings).unwrap();
    if detail > 1 {
        let rock = Shape::Circle { centre: [0.0; 2], radius: 4.0 };
        flock.set_obstacles(Obstacles::new([rock]).unwrap());
        flock.set_food(&[[6.0; D], [9.0; D]]).unwrap();
        flock.set_threats(&[[-6.0; D]]).unwrap();
    }
    for number in 0..count {
        let mut any = |size: f32| rng.random_range(-0.5..0.5) * size;
        let position = extent.map(&mut any);
        let velocity = [9.0; D].map(&mut any);
        let boid = BoidN::new(position, velocity, 10.0 + any(6.0), 8.0 + any(4.0));
        flock.add(BoidN { species: number % flock.settings().species.len(), ..boid }).unwrap();
    }
    flock
}

/// Adds a twin at rest, a stray and some far-sighted boids, and checks one step of about 100 boids.
fn check_step<const D: usize>(mut flock: FlockN<D>, long_sights: &[f32]) {
    let (_, first) = flock.iter().next().unwrap();
    flock.add(BoidN { velocity: Vector::zeros(), ..first }).unwrap();
    flock.add(BoidN::new([1e9; D], [1.0; D], 5.0, 5.0)).unwrap();
    let boids: Vec<_> = flock.iter().collect();
    for (&(id, boid), &sight) in boids.iter().zip(long_sights) {
        flock.set(id, BoidN { sight, ..boid }).unwrap();
    }
    let will = WillN { pace: 0.5, urge: Vector::repeat(0.1), ..WillN::default() };
    let before = flock.clone();
    flock.steer_with(DT, |_, _, _| will);
    let stride = before.len().div_ceil(100);
    for (id, old) in before.iter().filter(|(id, _)| id.slot() < 4 || id.slot() % stride == 0) {
        let change = before.explain_with(id, will).unwrap().total() * (3.0 * old.max_speed * DT);
        let expected = (old.velocity + change).cap_magnitude(old.max_speed);
        let new = flock.get(id).unwrap();
        assert!((new.velocity - expected).norm() < 2e-4, "{new:?} and {expected:?}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn a_step_equals_the_all_pairs_rules(
        seed: u64,
        count in prop_oneof![1usize..60, 250usize..1400],
        extent in prop::array::uniform3(prop_oneof![3 => 5f32..120.0, 1 => 120f32..3000.0]),
        detail in 0u8..3,
        long_sights in prop::collection::vec(prop_oneof![15f32..150.0, Just(1e4)], 0..4),
    ) {
        check_step(scattered(seed, count, extent, detail), &long_sights);
        check_step(scattered(seed, count, [3.0 * extent[0], 3.0 * extent[1]], detail), &long_sights);
    }
}

#[test]
fn a_flat_flock_moves_as_it_does_in_the_plane() {
    let mut plane: Flock = scattered(1, 100, [50.0; 2], 1);
    let species = plane.settings().species.clone();
    let mut space = Flock3::new(SettingsN { species, ..SettingsN::default() }).unwrap();
    space.set_up_axis(UpAxis::Y);
    let wall = Obstacles::new([Shape::Wall(vec![[9.0, -9.0], [5.0, 9.0]])]).unwrap();
    plane.set_obstacles(wall.clone());
    space.set_obstacles(wall);
    for (_, Boid { position: p, velocity: v, species, sight, max_speed, .. }) in plane.iter() {
        let boid = Boid3::new([p.x, 7.0, p.y], [v.x, 0.0, v.y], sight, max_speed);
        space.add(Boid3 { species, ..boid }).unwrap();
    }
    for _ in 0..15 {
        plane.step(DT);
        space.step(DT);
    }
    for ((_, flat), (_, boid)) in plane.iter().zip(space.iter()) {
        assert!((flat.position - boid.position.xz()).norm() < 0.01 && boid.position.y == 7.0);
    }
}

#[test]
fn coincident_boids_separate_in_every_direction_and_align() {
    let mut flock = Flock3::default();
    for _ in 0..50 {
        flock.add(Boid3::new([3.0; 3], [0.0; 3], 10.0, 5.0)).unwrap();
    }
    for _ in 0..900 {
        flock.step(DT);
    }
    let (_, first) = flock.iter().next().unwrap();
    for axis in 0..3 {
        assert!(flock.iter().any(|(_, boid)| (boid.position - first.position)[axis].abs() > 2.0));
    }
    assert_eq!(flock.census(0, 1.0).unwrap().flocks, 50);
    assert!(flock.census(0, 10.0).unwrap().polarisation > 0.9);
}

fn with_a_hawk(count: usize, side: f32) -> Flock3 {
    let mut flock = scattered(2, count, [side; 3], 2);
    flock.set_up_axis(UpAxis::Y);
    flock.add(Boid3 { species: 1, ..Boid3::new([9.0; 3], [1.0; 3], 60.0, 9.0) }).unwrap();
    flock
}

fn hash_after_steps(flock: &mut Flock3) -> u32 {
    for _ in 0..20 {
        flock.step(DT);
    }
    crate::hash(flock.iter().flat_map(|(_, boid)| [boid.position.xy(), boid.position.yz()]))
}

/// The flock is large enough to be split between threads under the `parallel` feature.
#[test]
fn every_instruction_set_and_thread_count_gives_the_pinned_bits() {
    for instructions in [Instructions::Best, Instructions::Baseline] {
        let mut flock = with_a_hawk(3000, 90.0);
        flock.set_instructions(instructions);
        assert_eq!(hash_after_steps(&mut flock), 2_604_068_126);
    }
}

#[test]
fn a_flock_resumes_from_a_save_and_allocates_nothing_once_warm() {
    let mut flock = with_a_hawk(300, 40.0);
    hash_after_steps(&mut flock);
    assert_eq!(allocation_counter::measure(|| _ = hash_after_steps(&mut flock)).count_total, 0);
    resumes(flock, hash_after_steps);
}

#[test]
fn a_saved_flock_opens_only_with_its_own_number_of_dimensions() {
    let text = include_str!("../fixtures/flock-v2.json").trim();
    let flock: Flock3 = serde_json::from_str(text).unwrap();
    assert_eq!((flock.len(), flock.up_axis()), (1, UpAxis::Y));
    assert_eq!(serde_json::to_string(&flock).unwrap(), text);
    let empty = serde_json::to_string(&Flock3::default()).unwrap();
    assert!(serde_json::from_str::<Flock>(&empty).is_err());
}
