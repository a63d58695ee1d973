//! Checks the crates' answers against outside data with known results.

mod agentspeak;
mod crowds;
mod fuzzy;
mod grids;
mod levels;
mod moods;
mod people;
mod planning;
mod scenes;
mod tours;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use clap::builder::PossibleValuesParser;

/// A check's name, and the function that runs it and says how many answers it compared.
type Check = (&'static str, fn(&Path) -> Result<usize>);

const CHECKS: &[Check] = &[
    ("grid-astar", grids::astar),
    ("grid-jps", grids::jps),
    ("grid-index", grids::index),
    ("grid-terrain", grids::terrain),
    ("grid-hpa", grids::hpa),
    ("visibility", scenes::visibility),
    ("levels", levels::paths),
    ("crowds", crowds::scenes),
    ("fuzzy-tables", fuzzy::tables),
    ("fuzzy-files", fuzzy::files),
    ("alien-mood", moods::moods),
    ("planning", planning::least_costs),
    ("people", people::predictions),
    ("tours", tours::tours),
    ("agentspeak", agentspeak::cases),
];

/// Checks the crates' answers against outside data with known results.
#[derive(Parser)]
struct Arguments {
    /// The folder of outside test data.
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Run only this check. May be repeated.
    #[arg(long, value_name = "CHECK", value_parser = PossibleValuesParser::new(CHECKS.iter().map(|check| check.0)))]
    only: Vec<String>,
}

fn main() -> ExitCode {
    let Arguments { data, only } = Arguments::parse();
    let mut exit = ExitCode::SUCCESS;
    for (name, run) in CHECKS.iter().filter(|c| only.is_empty() || only.iter().any(|n| n == c.0)) {
        match run(&data) {
            Ok(count) => println!("{name}: {count} answers agree"),
            Err(error) => {
                eprintln!("error: {name}: {error:#}");
                exit = ExitCode::FAILURE;
            }
        }
    }
    exit
}

/// Runs `check` on each case in a thread of its own, and adds up the counts.
fn each<T: Sync>(cases: &[T], check: impl Fn(&T) -> Result<usize> + Sync) -> Result<usize> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = cases.iter().map(|case| scope.spawn(|| check(case))).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).sum()
    })
}
