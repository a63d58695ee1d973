//! Anthill's tests.
#![cfg(test)]

mod agents;
mod commands;
mod maps;
mod orders;
mod reports;
mod rules;
mod saves;

use std::fs;

use anthill::Anthill;
use anthill::sim::{AntId, Audit, Command, Order, Violations};
use runner::{Assets, Options, Session, Simulation};

/// Open ground with a wall across the middle, one small field of each kind, and three anthills.
const YARD: &str = "size = [1000, 600]
anthills = [[100, 300], [900, 300], [900, 80]]
obstacles = [[[480, 100], [520, 100], [500, 500]]]
food = [{ at = [180, 300], units = 3 }]
water = [{ at = [300, 520], units = 2 }]";

/// A game with these settings, and these files under `--assets`.
fn open(sets: &str, files: &[(&str, &str)]) -> anyhow::Result<Anthill> {
    let folder = tempfile::tempdir()?;
    for (name, text) in [("maps/yard.toml", YARD)].iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, text)?;
    }
    let options =
        Options { set: sets.split_whitespace().map(Into::into).collect(), ..Options::default() };
    let assets = Assets::new(Anthill::GAME.assets, Some(folder.path()))?;
    Ok(Session::<Anthill>::open(&options, &assets)?.sim().clone())
}

/// A game in the yard, where nothing grows and nobody thinks unless `sets` says so.
fn yard(sets: &str) -> Anthill {
    open(&format!("map=yard new_fields=false teams=blank,blank ants=1 {sets}"), &[]).unwrap()
}

/// Puts the first ants at these places.
fn place(game: &mut Anthill, places: &[[f32; 2]]) {
    for (ant, &place) in game.world.ants.iter_mut().zip(places) {
        ant.position = place.into();
    }
    game.restore().unwrap();
}

/// Plays on, with the referee watching.
fn play(game: &mut Anthill, ticks: u32) {
    let mut audit = Audit::default();
    for _ in 0..ticks {
        audit.check(&game.world);
        game.tick(&[]);
    }
    assert_eq!(audit.violations, Violations::default());
}

/// Plays until something holds, and gives the ticks that it took.
fn until(game: &mut Anthill, holds: impl Fn(&Anthill) -> bool) -> u32 {
    for tick in 0..6_000 {
        if holds(game) {
            return tick;
        }
        game.tick(&[]);
    }
    panic!("it did not happen in five minutes: {:?}", game.stats());
}

/// Gives all the player's ants an order, which takes a tick.
fn order(game: &mut Anthill, order: Order, queued: bool) {
    let ants: Vec<AntId> = game.world.ants.iter().map(|ant| ant.id).collect();
    game.tick(&[Command::Order { ants, order, queued }]);
}

/// How far the first ant is from a place.
fn gap(game: &Anthill, place: [f32; 2]) -> f32 {
    (game.world.ants[0].position - ai_steering::Point::from(place)).norm()
}
