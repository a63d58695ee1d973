//! The world as its players and their scripts meet it.
#![cfg(test)]

mod animals;
mod files;
mod worlds;

use ecosystem::Ecosystem;
use runner::{Assets, Options, Session, Simulation};

/// Seconds, in ticks.
const SECOND: u64 = 30;

/// A small world with no bot, under some more settings.
fn world(sets: &str) -> Session<Ecosystem> {
    let small = "size=30 plants=400 grazers=40 predators=3".split(' ');
    let set = small.chain(sets.split_whitespace()).map(String::from).collect();
    let assets = Assets::new(Ecosystem::GAME.assets, None).unwrap();
    Session::open(&Options { set, ..Options::default() }, &assets).unwrap()
}

/// Lets time pass.
fn wait(world: &mut Session<Ecosystem>, seconds: u64) {
    assert_eq!(runner::play(world, seconds * SECOND, |_| {}), seconds * SECOND);
}
