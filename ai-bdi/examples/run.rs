//! Runs AgentSpeak files, an agent each, until all are idle.
//!
//! `cargo run --release -p ai-bdi --example run -- ann.asl bob.asl`

#[path = "world/toy.rs"]
mod toy;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use ai_bdi::{Program, Settings, Society};
use anyhow::{Context, Result, bail};
use clap::Parser;

/// Runs AgentSpeak files, one agent a file, named by its stem. A round gives each agent one cycle,
/// in the order given, and takes one virtual millisecond. The action `see(List)` replaces the
/// agent's percepts, `bad` fails, and all others succeed. Files that a program includes
/// are looked for beside it.
#[derive(Parser)]
struct Options {
    /// The programs.
    #[arg(required = true, value_name = "FILE.asl")]
    files: Vec<PathBuf>,
    /// For `.random` and `math.random`.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stops after this many rounds, even if agents are busy.
    #[arg(long)]
    rounds: Option<u64>,
    /// Shows each agent's mind at the end.
    #[arg(long)]
    explain: bool,
}

fn main() -> ExitCode {
    let outcome = run(&Options::parse()).inspect_err(|error| eprintln!("error: {error:#}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(options: &Options) -> Result<()> {
    let mut society = Society::new(options.seed, Settings::default())?;
    for path in &options.files {
        let file = path.display().to_string();
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {file}"))?;
        let Some(name) = path.file_stem() else { bail!("{file} has no name") };
        let program = Program::parse_including(&file, &text, &[], toy::read_beside)?;
        society.add(&name.to_string_lossy(), &program)?;
    }
    let mut world = toy::World::default();
    let mut out = std::io::stdout().lock();
    for _ in 0..options.rounds.unwrap_or(u64::MAX) {
        let continues = world.round(&mut society);
        for line in world.printed.drain(..) {
            writeln!(out, "{line}")?;
        }
        for fault in world.faults.drain(..) {
            eprintln!("{fault}");
        }
        if !continues {
            break;
        }
    }
    for agent in society.agents().filter(|_| options.explain) {
        if let Some(explanation) = society.explain(agent) {
            writeln!(out, "{explanation}")?;
        }
    }
    Ok(())
}
