//! Puts the shipped roster on trial, prints the figures, and fails if a target is missed.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use runner::Options;
use trap_duel::breeding::{Caution, Ring, Trial};
use trap_duel::sim::Habit;

fn main() -> ExitCode {
    runner::exit(check())
}

fn check() -> Result<()> {
    let trial = Trial::run(&Ring::new(&Options::default())?, 400, 1)?;
    println!("bred against random: {}", trial.bred_vs_random);
    println!("bred against default: {}", trial.bred_vs_default);
    println!("default against random: {}", trial.default_vs_random);
    for (name, style, win_rate) in &trial.opponents {
        println!("{name}: {:.1?} traps, tokens and attacks; wins {win_rate:.3}", style.figures());
    }
    println!("least contrast: {:.2}", trial.variety());
    let rows = Habit::NAMES.into_iter().zip(&trial.bots).chain([("all habits", &trial.habits)]);
    for (name, Caution { traps_hit, win_rate }) in rows {
        for (index, wits) in ["blind", "suspicious", "learning"].into_iter().enumerate() {
            println!("{name}, {wits}: hits {}, wins {}", traps_hit[index], win_rate[index]);
        }
    }

    ensure!(trial.bred_vs_random.mean >= 0.8, "the roster beats random genomes too seldom");
    ensure!(trial.bred_vs_default.mean >= 0.6, "the roster beats the default too seldom");
    ensure!(trial.default_vs_random.mean >= 0.65, "the default is too weak a baseline");
    ensure!(trial.opponents.len() >= 5 && trial.variety() >= 2.0, "the opponents are too alike");
    let Caution { traps_hit, win_rate } = trial.habits;
    for (step, name) in ["suspicion", "learning"].into_iter().enumerate() {
        ensure!(
            traps_hit[step + 1].mean <= 0.75 * traps_hit[step].mean,
            "{name} saves too few traps"
        );
        ensure!(win_rate[step + 1].mean >= win_rate[step].mean, "{name} lowers the win rate");
    }
    // With no habit to learn the two should be level, so only a difference beyond luck is a miss.
    let Caution { traps_hit, win_rate } = trial.bots[Habit::Random as usize];
    ensure!(
        traps_hit[2].mean <= traps_hit[1].high && win_rate[2].mean >= win_rate[1].low,
        "learning does harm against a player with no habit"
    );
    Ok(())
}
