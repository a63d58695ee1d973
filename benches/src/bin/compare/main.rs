//! Times us and a peer on the same work in one run, and checks that the answers agree.

mod agents;
mod chart;
mod crowds;
mod evolution;
mod flocks;
mod fov;
mod fuzzy;
mod genetic;
mod graphs;
mod grids;
mod guards;
mod machines;
mod navmesh;
mod nearest;
mod planners;
mod race;
mod scenes;
mod trees;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;

use crate::race::Race;

/// A row's name, and the race that fills it, given the data folder if there is one.
type Row = (&'static str, fn(Option<&Path>) -> Result<Race>);

const ROWS: &[Row] = &[
    ("grid-astar", grids::astar),
    ("grid-jps", grids::jps),
    ("grid-index", grids::index),
    ("grid-terrain", grids::terrain),
    ("grid-hpa", grids::hpa),
    ("graph-index", graphs::index),
    ("flow-field", grids::flow_field),
    ("visibility-small", scenes::small),
    ("visibility-real", scenes::real),
    ("visibility-forest", scenes::forest),
    ("visibility-online", scenes::online),
    ("navmesh-bake", navmesh::bake),
    ("navmesh-path", navmesh::path),
    ("fov", fov::fov),
    ("fuzzy-mamdani", fuzzy::mamdani),
    ("fuzzy-sugeno", fuzzy::sugeno),
    ("fuzzy-batch", fuzzy::batch),
    ("fuzzy-batch-all", fuzzy::batch_all),
    ("fuzzy-curved", fuzzy::curved),
    ("fsm-event", machines::events),
    ("fsm-guarded", guards::events),
    ("tree-tick", trees::ticks),
    ("goap", planners::goap),
    ("flock", flocks::plain),
    ("flock-mixed", flocks::mixed),
    ("flock-3d", flocks::three_d),
    ("crowd", crowds::crowd),
    ("ga-sphere", genetic::sphere),
    ("ga-onemax", genetic::one_max),
    ("nsga2", evolution::nsga2),
    ("cmaes", evolution::cmaes),
    ("bdi-goals", agents::goals),
    ("bdi-messages", agents::messages),
    ("bdi-query", agents::query),
];

/// Times us and a peer on the same work. The ratio is the peer's time ÷ ours.
#[derive(Parser)]
struct Arguments {
    /// The folder of outside test data. Without it, inputs are generated.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Run only this row. May be repeated.
    #[arg(long, value_name = "ROW", value_parser = PossibleValuesParser::new(ROWS.iter().map(|row| row.0)))]
    only: Vec<String>,
    /// Print one JSON object a row.
    #[arg(long)]
    json: bool,
    /// Draw the ratios into this file.
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if !arguments.json {
        println!(
            "{:<18}{:>8}  {:<26}{:>12}{:>14}{:>9}",
            "name", "ratio", "peer", "ours_ns", "peer_ns", "checked"
        );
    }
    let wanted =
        |row: &&Row| arguments.only.is_empty() || arguments.only.iter().any(|n| n == row.0);
    let (mut exit, mut ratios) = (ExitCode::SUCCESS, Vec::new());
    for row in ROWS.iter().filter(wanted) {
        match report(row, &arguments) {
            Ok(ratio) => ratios.push(ratio),
            Err(error) => exit = runner::exit(Err(error.context(row.0))),
        }
    }
    let Some(file) = arguments.chart.filter(|_| exit == ExitCode::SUCCESS) else { return exit };
    runner::exit(
        chart::bars(&ratios).and_then(|svg| runner::write_atomically(&file, svg.as_bytes())),
    )
}

/// Runs and prints a row, and gives its label and ratio for the chart.
fn report((name, run): &Row, arguments: &Arguments) -> Result<(String, f64)> {
    eprintln!("{name}");
    let race = run(arguments.data.as_deref())?;
    let (peer, checked, [ours_ns, peer_ns]) = (race.peer, race.checked, race.mean_times());
    ensure!(checked > 0, "no answers were compared");
    let ratio = peer_ns / ours_ns;
    if arguments.json {
        let row = serde_json::json!({
            "name": name, "ratio": ratio, "peer": peer,
            "ours_ns": ours_ns, "peer_ns": peer_ns, "checked": checked,
        });
        println!("{row}");
    } else {
        println!("{name:<18}{ratio:>8.2}  {peer:<26}{ours_ns:>12.1}{peer_ns:>14.1}{checked:>9}");
    }
    Ok((format!("{name} vs {peer}"), ratio))
}
