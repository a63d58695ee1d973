//! Plants, brushes, and worlds at their extremes.

use ai_fsm::Name;
use ecosystem::Ecosystem;
use ecosystem::sim::{Brush, Command, Ground, Kind, PlantState, Settings};
use runner::{Outcome, Session, Simulation};

use crate::{SECOND, wait, world};

fn everywhere(brush: Brush) -> Command {
    Command::Paint(brush, [15.0, 10.0].into(), 99.0)
}

/// The mean degree of a state over all plants.
fn degree(world: &Session<Ecosystem>, state: PlantState) -> f32 {
    let states = &world.sim().flora.states;
    states.iter().map(|plant| plant.degree(state)).sum::<f32>() / states.len() as f32
}

#[test]
fn every_animal_is_a_founder_or_was_born() {
    let mut session = world("");
    wait(&mut session, 150);
    let stats = session.sim().stats();
    let change = |kind: usize| {
        stats.tally.born[kind] as i64 - (stats.tally.starved[kind] + stats.tally.aged[kind]) as i64
    };
    assert!(stats.tally.kills > 0 && stats.generation > 1);
    assert_eq!(stats.grazers as i64, 40 + change(0) - stats.tally.kills as i64);
    assert_eq!(stats.predators as i64, 3 + change(1));
}

#[test]
fn overgrazing_lowers_the_yield_and_it_recovers_slowly() {
    let mut session = world("predators=0 grazers=100");
    let fresh = session.sim().stats();
    wait(&mut session, 150);
    let grazed = session.sim().stats();
    assert!(
        grazed.plant_yield < 0.75 * fresh.plant_yield
            && degree(&session, PlantState::Overgrazed) > 0.25
    );
    session.tick(&[everywhere(Brush::Net)]);
    wait(&mut session, 20);
    assert!(session.sim().stats().plant_yield < 0.8 * fresh.plant_yield);
    wait(&mut session, 600);
    let rested = session.sim().stats();
    assert!(rested.plant_yield > 0.9 * fresh.plant_yield && rested.soil > grazed.soil);
}

#[test]
fn plants_are_in_several_states_at_once_and_wither_without_water() {
    let [wet, dry] = ["rain=2", "rain=0 water=0"].map(|sets| {
        let mut session = world(&format!("grazers=0 predators=0 {sets}"));
        wait(&mut session, 40);
        session
    });
    assert!(degree(&wet, PlantState::Thriving) > 0.7 && degree(&dry, PlantState::Withering) > 0.7);
    assert!(wet.sim().flora.states.iter().any(|plant| plant.active().count() > 1));
    for plant in &wet.sim().flora.states {
        assert!(
            (PlantState::ALL.iter().map(|&state| plant.degree(state)).sum::<f32>() - 1.0).abs()
                < 1e-3
        );
    }
}

#[test]
fn distances_match_a_search_of_every_tile() {
    let session = world("");
    let land = &session.sim().land;
    let lakes: Vec<_> = (0..600).filter(|&tile| land.ground[tile] == Ground::Water).collect();
    for tile in (0..600).filter(|tile| !lakes.contains(tile)) {
        let exact = lakes
            .iter()
            .map(|&it| (land.middle(it) - land.middle(tile)).norm() - 0.5)
            .fold(f32::MAX, f32::min);
        assert!((land.shore.at(land.middle(tile)) - exact).abs() < 0.7 + 0.09 * exact);
    }
}

#[test]
fn an_empty_world_is_not_lost_and_a_lone_animal_dies_alone() {
    let mut empty = world("plants=0 grazers=0 predators=0");
    wait(&mut empty, 600);
    assert_eq!((empty.sim().counts(), empty.sim().outcome()), ([0; 3], Outcome::Running));
    let history = &empty.sim().history;
    assert_eq!((history.samples.len(), history.period()), (301, 2 * SECOND));
    for sets in ["grazers=1 predators=0", "grazers=0 predators=1"] {
        let mut lone = world(sets);
        wait(&mut lone, 400);
        let stats = lone.sim().stats();
        assert_eq!((stats.grazers, stats.predators, stats.tally.born), (0, 0, [0; 2]));
        assert_eq!(lone.sim().outcome(), Outcome::Lost);
    }
}

#[test]
fn a_world_of_rock_or_water_runs_on_and_can_be_dug_out_again() {
    for ground in [Ground::Rock, Ground::Water] {
        let mut session = world("");
        session.tick(&[everywhere(Brush::Ground(ground))]);
        wait(&mut session, 5);
        let mut session = Session::<Ecosystem>::from_bytes(&session.to_bytes().unwrap()).unwrap();
        wait(&mut session, 300);
        assert_eq!((session.sim().counts(), session.sim().outcome()), ([0; 3], Outcome::Lost));
        let animal = |kind| Command::Paint(Brush::Animal(kind), [15.0, 10.0].into(), 3.0);
        session.tick(&[
            everywhere(Brush::Ground(Ground::Earth)),
            everywhere(Brush::Plants),
            animal(Kind::Grazer),
            animal(Kind::Predator),
        ]);
        assert!(matches!(session.sim().counts(), [100..=600, 1, 1]));
    }
    assert_eq!(world("rock=1").sim().counts(), [0, 40, 3]);
}

#[test]
fn animals_climb_out_of_a_rock_that_is_painted_on_them() {
    let mut session = world("water=0 rock=0 predators=0");
    let place = session.sim().flock.iter().next().unwrap().1.position;
    session.tick(&[Command::Paint(Brush::Ground(Ground::Rock), place, 4.0)]);
    let buried = |world: &Ecosystem| {
        world.flock.iter().filter(|it| world.land.crags.at(it.1.position) < 0.0).count()
    };
    assert!(buried(session.sim()) > 3);
    wait(&mut session, 10);
    assert_eq!(buried(session.sim()), 0);
}

#[test]
fn sliders_take_effect_and_senseless_commands_do_nothing() {
    let (mut session, mut twin) = (world(""), world(""));
    let (settings, rock) = (session.sim().settings, Brush::Ground(Ground::Rock));
    session.tick(&[
        Command::Paint(rock, [f32::NAN, 0.0].into(), 5.0),
        Command::Paint(rock, [5.0, 5.0].into(), -3.0),
        Command::Paint(rock, [-900.0, 900.0].into(), 5.0),
        Command::Tune(Settings { cohesion: f32::NAN, ..settings }),
        Command::Tune(Settings { size: 99, ..settings }),
    ]);
    twin.tick(&[]);
    assert_eq!(session.to_bytes().unwrap(), twin.to_bytes().unwrap());
    let (id, before) = session.sim().flock.iter().next().unwrap();
    session.tick(&[Command::Tune(Settings { perception: 2.0, ..settings })]);
    wait(&mut session, 1);
    assert_eq!(session.sim().flock.get(id).unwrap().sight, 2.0 * before.sight);
}
