//! How animals steer, eat, want, choose and breed.

use std::collections::BTreeMap;

use ai_fsm::Name;
use ecosystem::sim::{AGILITY, Activity, DT, Feeling, Kind, Target, Traits};
use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::{SECOND, wait, world};

#[test]
fn nobody_turns_too_hard_or_enters_water_or_rock() {
    let mut session = world("rock=0.12");
    wait(&mut session, 2);
    let mut before = BTreeMap::new();
    runner::play(&mut session, 60 * SECOND, |world| {
        for (id, boid) in world.flock.iter() {
            let animal = world.animal(id).unwrap();
            let [.., top] = animal.traits.in_tiles(animal.kind, &world.settings);
            let change =
                (boid.velocity - before.insert(id, boid.velocity).unwrap_or(boid.velocity)).norm();
            assert!(change <= top / 8.0 && boid.velocity.norm() <= 1.001 * top, "{animal:?}");
            assert!(world.land.clearance(boid.position) > 0.0, "{animal:?}");
        }
    });
}

#[test]
fn the_forces_that_are_shown_are_those_that_act() {
    let (mut session, mut felt) = (world(""), [false; 6]);
    for _ in 0..40 {
        wait(&mut session, 1);
        let world = session.sim();
        let foresee = |(id, boid): (_, ai_steering::flock::Boid)| {
            let forces = world.explain_forces(id).unwrap().map(|force| force.1);
            felt.iter_mut().zip(forces).for_each(|(felt, force)| *felt |= force.norm() > 0.1);
            let sum = forces.into_iter().sum::<ai_steering::Vector>().cap_magnitude(1.0);
            (
                id,
                (boid.velocity + sum * AGILITY * boid.max_speed * DT).cap_magnitude(boid.max_speed),
            )
        };
        let foreseen: Vec<_> = world.flock.iter().map(foresee).collect();
        session.tick(&[]);
        for (id, velocity) in foreseen {
            assert!(
                session
                    .sim()
                    .flock
                    .get(id)
                    .is_none_or(|boid| (boid.velocity - velocity).norm() < 1e-3)
            );
        }
    }
    assert_eq!(felt, [true; 6]);
}

#[test]
fn the_meter_falls_each_tick_and_food_is_sought_from_zero() {
    let (mut session, mut before, mut meals) = (world("predators=0"), BTreeMap::new(), 0);
    runner::play(&mut session, 40 * SECOND, |world| {
        for animal in world.animals() {
            assert!(animal.hungry || animal.meter > 0.0);
            let Some((meter, hungry)) = before.insert(animal.id, (animal.meter, animal.hungry))
            else {
                continue;
            };
            let fallen = (meter - DT / animal.kind.nature().digestion).max(0.0);
            assert!(animal.meter == fallen || animal.meter > fallen && (hungry || fallen == 0.0));
            assert!(hungry || !animal.hungry || fallen == 0.0);
            meals += u32::from(hungry && !animal.hungry);
        }
    });
    assert!(meals > 40, "{meals}");
}

#[test]
fn the_chance_to_stop_eating_is_the_share_refilled() {
    let (model, rng) =
        (world("").sim().animals().next().unwrap().clone(), &mut Pcg32::seed_from_u64(1));
    for meter in [0.0, 0.3, 0.6, 0.95] {
        let expected = (meter + 0.1 / model.stomach()).min(1.0);
        let stops = (0..4000).filter(|_| {
            let (mut animal, mut food) = (ecosystem::sim::Animal { meter, ..model.clone() }, 0.1);
            animal.bite(&mut food, rng);
            assert_eq!((food, animal.meter), (0.0, expected));
            !animal.hungry
        });
        assert!((stops.count() as f32 / 4000.0 - expected).abs() < 0.03);
    }
}

#[test]
fn the_rule_base_has_one_rule_for_each_input_set() {
    let session = world("");
    let why = session.sim().explain_desires(session.sim().animals().next().unwrap().id).unwrap();
    let inputs = &why.engine.model().inputs;
    let sets = inputs
        .iter()
        .flat_map(|it| it.sets.iter().map(|set| format!("if {} is {}", it.name, set.name)));
    assert!(why.rules().map(|rule| rule.0.split(" then ").next().unwrap()).eq(sets));
    assert_eq!(inputs.len(), Feeling::ALL.len());
}

#[test]
fn every_desire_is_acted_on_and_every_kind_of_target_is_chosen() {
    let (mut session, mut doings, mut targets) = (world(""), [false; 6], [false; 4]);
    runner::play(&mut session, 150 * SECOND, |world| {
        for animal in world.animals() {
            doings[animal.activity as usize] = true;
            assert!(animal.kind == Kind::Grazer || animal.activity != Activity::Fleeing);
            match animal.target {
                Some(Target::Patch(_)) => targets[0] = true,
                Some(Target::Prey(_)) => targets[1] = true,
                Some(Target::Carcass(_)) => targets[2] = true,
                Some(Target::Mate(_)) => targets[3] = true,
                None => {}
            }
        }
    });
    assert_eq!((doings, targets), ([true; 6], [true; 4]));
}

#[test]
fn children_take_after_their_parents_and_no_two_are_alike() {
    let (rng, [mother, father]) = (
        &mut Pcg32::seed_from_u64(1),
        [[0.7, 1.4, 1.0, 1.0], [0.9, 1.2, 1.0, 1.0]].map(Traits::from),
    );
    let children: Vec<_> = (0..2000).map(|_| mother.crossed(father, 0.04, rng).values()).collect();
    for (gene, middle) in [0.8, 1.3, 1.0, 1.0].into_iter().enumerate() {
        let mean = children.iter().map(|child| child[gene]).sum::<f32>() / 2000.0;
        assert!(
            (mean - middle).abs() < 0.01 && children.iter().any(|child| child[gene] > middle + 0.1)
        );
    }
    assert_eq!(mother.crossed(father, 0.0, rng).space, 1.0);
    let session = world("");
    let mut founders: Vec<_> =
        session.sim().animals().map(|it| it.traits.values().map(f32::to_bits)).collect();
    founders.sort_unstable();
    founders.dedup();
    assert_eq!(founders.len(), 43);
}
