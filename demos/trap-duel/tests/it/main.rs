//! Trap Duel's tests.
#![cfg(test)]

mod ai;
mod breeding;
mod commands;
mod difficulty;
mod maps;
mod records;
mod rules;

use std::path::Path;
use std::process::Command;

use runner::{Options, Session};
use serde_json::Value;
use trap_duel::Duel;

/// A game that a bot plays.
fn session(seed: u64, bot: &str, sets: &[&str]) -> Session<Duel> {
    let set = sets.iter().map(|&set| set.into()).collect();
    let options = Options { seed: Some(seed), bot: Some(bot.into()), set, ..Options::default() };
    Session::unattended(&options).unwrap()
}

/// The JSON that the program prints, or its message if it fails.
fn run(folder: &Path, arguments: &str) -> Result<Value, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trap-duel"));
    let output = command.args(arguments.split_whitespace()).current_dir(folder).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(!errors.contains("panicked"), "{errors}");
    if output.status.success() {
        Ok(serde_json::from_slice(&output.stdout).unwrap())
    } else {
        Err(errors)
    }
}
