//! The crate as its users meet it.
#![cfg(test)]

mod actions;
mod budget;
mod files;
mod goals;
mod hosting;
mod language;
mod limits;
mod messages;
mod meta;
mod modules;
mod properties;
mod saves;
#[path = "../../examples/world/toy.rs"]
mod toy;

use ai_bdi::{Program, Settings, Society};
use toy::World;

const TRADER: &str = include_str!("../fixtures/trader.asl");

/// What `value` loads as after a save in JSON, read as from a file, and then one in postcard.
fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    let json = serde_json::to_vec(value).unwrap();
    let loaded: T = serde_json::from_reader(&json[..]).unwrap();
    let bytes = postcard::to_stdvec(&loaded).unwrap();
    assert_eq!(bytes, postcard::to_stdvec(value).unwrap(), "JSON changed the value");
    postcard::from_bytes(&bytes).unwrap()
}

/// A seeded proptest configuration that writes no files.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// Agents named `a`, `b`, `c` and so on.
#[track_caller]
fn cast(settings: Settings, scripts: &[&str]) -> Society {
    let mut society = Society::new(1, settings).unwrap();
    for (name, text) in ('a'..).zip(scripts) {
        society
            .add(&name.to_string(), &Program::parse(&format!("{name}.asl"), text).unwrap())
            .unwrap();
    }
    society
}

fn saved(society: &Society) -> String {
    serde_json::to_string(society).unwrap()
}

/// Plays until all are idle, or for so many rounds.
fn play(society: &mut Society, rounds: u32, reloads: bool) -> World {
    let mut world = World::default();
    for _ in 0..rounds {
        if !world.round(society) {
            break;
        }
        if reloads {
            *society = reloaded(society);
        }
    }
    world
}

/// Plays to the end twice, the second time through a save at every cycle, which must change
/// nothing.
#[track_caller]
fn run(scripts: &[&str]) -> World {
    let mut plain = cast(Settings::default(), scripts);
    let mut reloaded = plain.clone();
    let (world, again) = (play(&mut plain, 2000, false), play(&mut reloaded, 2000, true));
    assert!(plain.is_idle());
    assert_eq!((&world.printed, saved(&plain)), (&again.printed, saved(&reloaded)));
    world
}

/// Checks what the agents print, a `/` between lines, and that nothing failed unhandled.
#[track_caller]
fn prints(scripts: &[&str], expected: &str) {
    let world = run(scripts);
    assert_eq!(world.faults, []);
    assert_eq!(Vec::from_iter(world.printed.iter().map(|line| &line[3..])).join(" / "), expected);
}

/// Checks what one body prints. A failure prints its name.
#[track_caller]
fn body(beliefs: &str, steps: &str, expected: &str) {
    prints(&[&format!("{beliefs} !g. +!g <- {steps}. -!g[error(E)] <- .print(E).")], expected);
}
