//! Heist's tests.
#![cfg(test)]

mod building;
mod guards;
mod rules;
mod saves;
#[path = "../../examples/heist_targets/trials.rs"]
mod trials;

use heist::sim::{Command, Heist, SearchMethod};
use runner::Simulation;

fn game(seed: u64, guards: usize) -> Heist {
    trials::game(seed, guards, SearchMethod::Occupancy).unwrap()
}

/// Gives commands, and lets time pass.
fn play(game: &mut Heist, commands: &[Command], seconds: f32) {
    game.tick(commands);
    for _ in 1..(seconds * 30.0) as u32 {
        if !game.is_over() {
            game.tick(&[]);
        }
    }
}
