//! Flocks: the SIMD kernel against the all-pairs rules, and what the rules lead to.

use ai_steering::flock::{Boid, Flock, Settings, Species, Will};
use ai_steering::{Obstacles, Point, Shape};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use crate::{DT, closest, hash};

pub fn positions(flock: &Flock) -> Vec<Point> {
    flock.iter().map(|(_, boid)| boid.position).collect()
}

/// `detail` 0 is one species; 1 adds a second and a view; 2 adds everything else.
pub fn scattered(
    seed: u64,
    count: usize,
    [width, height]: [f32; 2],
    detail: u8,
    scale: f32,
) -> Flock {
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(seed);
    let mut settings = Settings::default();
    if detail > 0 {
        settings.species.push(Species {
            view: 2.0 + (seed % 4) as f32,
            cohesion: 2.0,
            ..Species::default()
        });
    }
    if detail > 1 {
        settings.species[0].attitudes = vec![0.0, -2.0];
        settings.species[1].attitudes = vec![1.0];
        settings.bounds = Some([[-20.0 * scale; 2], [30.0 * scale; 2]]);
    }
    let mut flock = Flock::new(settings).unwrap();
    if detail > 1 {
        flock.set_obstacles(
            Obstacles::new([Shape::Circle { centre: [0.0; 2], radius: 4.0 * scale }]).unwrap(),
        );
        flock.set_food(&[[9.0 * scale, 0.0], [12.0 * scale, 3.0 * scale]]).unwrap();
        flock.set_threats(&[[-9.0 * scale, 0.0]]).unwrap();
    }
    for number in 0..count {
        let mut any = |size: f32| rng.random_range(-0.5..0.5) * size * scale;
        let at = [any(width), any(height)];
        let velocity = [any(9.0), any(9.0)];
        let boid = Boid::new(at, velocity, 10.0 * scale + any(6.0), 8.0 * scale + any(4.0));
        flock.add(Boid { species: number % flock.settings().species.len(), ..boid }).unwrap();
    }
    flock
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn a_step_equals_the_all_pairs_rules(seed: u64, count in 1usize..250, extent in prop::array::uniform2(prop_oneof![5f32..150.0, 150f32..3000.0]), detail in 0u8..3) {
        let mut flock = scattered(seed, count, extent, detail, 1.0);
        let (_, first) = flock.iter().next().unwrap();
        flock.add(Boid { velocity: [0.0; 2].into(), ..first }).unwrap();
        flock.add(Boid::new([-1e9, 1e9], [1.0, 0.0], 5.0, 5.0)).unwrap();
        let before = flock.clone();
        flock.steer(DT);
        for (id, old) in before.iter() {
            let change = before.explain(id).unwrap().total() * (3.0 * old.max_speed * DT);
            let expected = (old.velocity + change).cap_magnitude(old.max_speed);
            let new = flock.get(id).unwrap();
            assert!((new.velocity - expected).norm() < 1e-4, "{new:?} and {expected:?}");
            assert_eq!(new.position, old.position);
        }
    }

    #[test]
    fn a_step_with_wills_equals_the_all_pairs_rules(seed: u64, count in 1usize..120, detail in 0u8..3) {
        let mut flock = scattered(seed, count, [80.0; 2], detail, 1.0);
        let rng = &mut rand_pcg::Pcg32::seed_from_u64(seed);
        let odd = [f32::NAN, f32::INFINITY, -1.0];
        let mut any = || odd.get(rng.random_range(0..40)).copied().unwrap_or(rng.random_range(0.0..1.5));
        let wills: Vec<_> = (0..count).map(|_| Will { pace: any(), company: any(), quorum: 9.0 * any(), rivalry: any(), urge: [any(), -any()].into() }).collect();
        let before = flock.clone();
        flock.steer_with(DT, |_, id, _| wills[id.slot()]);
        for (id, old) in before.iter() {
            let change = before.explain_with(id, wills[id.slot()]).unwrap().total() * (3.0 * old.max_speed * DT);
            let expected = (old.velocity + change).cap_magnitude(old.max_speed);
            assert!((flock.get(id).unwrap().velocity - expected).norm() < 1e-3);
        }
    }
}

#[test]
fn coincident_boids_separate_deterministically() {
    let run = |count: usize| {
        let mut flock = Flock::default();
        for _ in 0..count {
            drop(flock.add(Boid::new([3.0; 2], [0.0; 2], 10.0, 5.0)));
        }
        for _ in 0..300 {
            flock.step(DT);
        }
        positions(&flock)
    };
    for count in [2, 50] {
        assert!(run(count).iter().all(|at| at.x.is_finite()) && closest(&run(count)) > 1.0);
        assert_eq!(hash(run(count)), hash(run(count)));
    }
}

#[test]
fn default_wills_and_plain_moves_make_a_step_and_a_move_to_nan_is_ignored() {
    let [mut plain, mut own] = [(); 2].map(|()| scattered(3, 70, [60.0; 2], 1, 1.0));
    for _ in 0..50 {
        plain.step(DT);
        own.steer_with(DT, |_, _, _| Will::default());
        own.move_with(|_, boid| boid.position + boid.velocity * DT);
        own.move_with(|_, _| [f32::NAN, 0.0]);
    }
    assert_eq!(positions(&plain), positions(&own));
    let mut stored: Vec<_> = own.iter_as_stored().collect();
    stored.sort_by_key(|entry| entry.0.slot());
    assert!(own.iter().eq(stored));
}

#[test]
fn a_flock_aligns_and_keeps_its_separation() {
    let mut flock = scattered(1, 60, [30.0; 2], 0, 1.0);
    for _ in 0..400 {
        flock.step(DT);
    }
    let order =
        flock.iter().map(|(_, boid)| boid.velocity.normalize()).sum::<ai_steering::Vector>();
    assert!(order.norm() > 0.9 * 60.0 && closest(&positions(&flock)) > 1.5, "{order}");
}

#[test]
fn a_flock_multiplied_by_100_behaves_the_same() {
    let run = |scale: f32, steps: usize| {
        let mut flock = scattered(2, 80, [60.0; 2], 2, scale);
        for _ in 0..steps {
            flock.step(DT);
        }
        positions(&flock).into_iter().map(move |at| at / scale)
    };
    assert!(run(1.0, 20).zip(run(100.0, 20)).all(|(a, b)| (a - b).norm() < 0.01));
    // A power of two rounds alike, so even a long chaotic run is the same.
    assert_eq!(hash(run(1.0, 300)), hash(run(128.0, 300)));
}

#[test]
fn prey_flees_predators_chase_and_food_attracts_only_when_perceived() {
    let kind = |attitudes| Species { attitudes, view: 3.0, ..Species::default() };
    let species = vec![kind(vec![0.0, -4.0]), kind(vec![1.0])];
    let mut flock = Flock::new(Settings { species, ..Settings::default() }).unwrap();
    let prey = flock.add(Boid::new([0.0; 2], [0.0; 2], 10.0, 5.0)).unwrap();
    let hawk =
        flock.add(Boid { species: 1, ..Boid::new([8.0, 0.0], [-1.0, 0.0], 10.0, 5.0) }).unwrap();
    flock.set_food(&[[0.0, 9.0], [0.0, -30.0]]).unwrap();
    let forces = flock.explain(prey).unwrap();
    assert!(
        forces.rivals.x < 0.0
            && forces.survival.y > 0.0
            && flock.explain(hawk).unwrap().rivals.x < 0.0
    );
    assert_eq!(forces.to_string(), "0 flockmates, rivals 2.10, survival 0.60");
    flock.teleport(hawk, [-8.0, 0.0]).unwrap();
    assert_eq!(flock.explain(hawk).unwrap().rivals.norm(), 0.0, "the prey is behind it");
}

#[test]
fn fast_boids_cross_neither_a_thin_wall_nor_a_row_of_touching_circles() {
    let circles = (-30..=30).map(|i| Shape::Circle { centre: [20.0, 2.0 * i as f32], radius: 1.0 });
    let fence = Shape::Wall(vec![[20.0, 60.0], [-20.0, 60.0], [-20.0, -60.0], [20.0, -60.0]]);
    let mut flock = Flock::default();
    flock.set_obstacles(Obstacles::new(circles.chain([fence])).unwrap());
    for i in 0..40 {
        flock
            .add(Boid::new([0.0, i as f32], [900.0, 10.0 * i as f32], 4.0, 25.0 * (i + 1) as f32))
            .unwrap();
    }
    for _ in 0..300 {
        flock.step(DT);
        assert!(positions(&flock).iter().all(|at| at.x.abs() < 20.0 && at.y.abs() < 60.0));
    }
}

#[test]
fn ids_follow_their_boids_through_sorting_and_removal() {
    let mut flock = Flock::default();
    let mut present = vec![];
    let mut gone = vec![];
    let rng = &mut crate::rng();
    for tag in 1..400 {
        let at = [(); 2].map(|()| rng.random_range(0.0..90.0));
        present.push((flock.add(Boid::new(at, [1.0; 2], 9.0, tag as f32)).unwrap(), tag as f32));
        if tag % 3 == 0 {
            let (id, tag) = present.swap_remove(rng.random_range(0..present.len()));
            assert_eq!(flock.remove(id).unwrap().max_speed, tag);
            gone.push(id);
        }
        flock.step(DT);
        assert!(present.iter().all(|&(id, tag)| flock.get(id).unwrap().max_speed == tag));
    }
    assert_eq!(flock.len(), present.len());
    assert!(
        gone.iter().all(|&id| flock.remove(id).is_none() && flock.teleport(id, [0.0; 2]).is_err())
    );
}

#[test]
fn a_census_equals_a_count_over_all_pairs() {
    for (seed, link) in [(1, 2.0), (2, 5.0), (3, 9.0), (4, 200.0)] {
        let flock = scattered(seed, 150, [80.0; 2], 1, 1.0);
        let kin: Vec<Boid> = flock.iter().map(|b| b.1).filter(|b| b.species == 0).collect();
        let linked =
            |a: usize, b: usize| a != b && (kin[a].position - kin[b].position).norm() <= link;
        let (mut labels, mut means): (Vec<usize>, _) = ((0..kin.len()).collect(), Vec::new());
        for a in 0..kin.len() {
            let near: Vec<usize> = (0..kin.len()).filter(|&b| linked(a, b)).collect();
            for &b in &near {
                let old = labels[a];
                let new = labels[b];
                for label in labels.iter_mut().filter(|label| **label == old) {
                    *label = new;
                }
            }
            let heading = |b: usize| kin[b].velocity.try_normalize(0.0).unwrap_or_default();
            let sum: f32 = near.iter().map(|&b| heading(a).dot(&heading(b))).sum();
            means.extend((!near.is_empty()).then(|| sum / near.len() as f32));
        }
        labels.sort_unstable();
        let census = flock.census(0, link).unwrap();
        assert_eq!(census.flocks, labels.chunk_by(|a, b| a == b).count());
        assert_eq!(Some(census.largest), labels.chunk_by(|a, b| a == b).map(<[_]>::len).max());
        let agreement = means.iter().sum::<f32>() / means.len() as f32;
        assert!((census.polarisation - agreement.max(0.0)).abs() < 1e-4);
    }
    let mut lined_up = scattered(1, 60, [30.0; 2], 0, 1.0);
    for _ in 0..900 {
        lined_up.step(DT);
    }
    assert!(lined_up.census(0, 10.0).unwrap().polarisation > 0.9);
    assert_eq!(Flock::default().census(0, 1.0).unwrap(), Default::default());
    assert!(lined_up.census(0, f32::NAN).is_err());
}

#[test]
fn boids_keep_their_speed_where_coordinates_are_coarse() {
    let mut flock = Flock::default();
    let id = flock.add(Boid::new([1e6, -1e6], [0.6, -0.8], 10.0, 1.0)).unwrap();
    for _ in 0..6000 {
        flock.step(1.0 / 60.0);
    }
    let moved = flock.position(id).unwrap() - Point::from([1e6, -1e6]);
    assert!((moved.x - 60.0).abs() < 5.0 && (moved.y + 80.0).abs() < 5.0, "{moved}");
}
