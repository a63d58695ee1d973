//! `plan PROBLEM.json` prints the cheapest plan as `{"plan": ["name", …], "cost": N}`, or
//! `{"plan": null}` with the reason on standard error. `docs/planning.md` describes the file.

mod problem;

use std::path::Path;
use std::process::ExitCode;

use ai_fsm::planning::Outcome;
use anyhow::{Context, Result, bail};

use self::problem::{GOAL, Problem};

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [file] = &arguments[..] else {
        eprintln!("usage: plan PROBLEM.json");
        return ExitCode::FAILURE;
    };
    match solve(file.as_ref()).with_context(|| file.display().to_string()) {
        Ok(answer) => {
            println!("{answer}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn solve(file: &Path) -> Result<String> {
    let text = std::fs::read_to_string(file)?;
    let problem: Problem = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let planner = problem.planner()?;
    let result = planner.plan(&planner.initial_state(), GOAL)?;
    match result.outcome {
        Outcome::Found => {
            // The planner holds costs as `f32`, so the total is taken from the file's own numbers.
            let step = |name: &String| problem.actions.iter().find(|step| step.name == *name);
            let cost = result.steps.iter().filter_map(step).fold(0.0, |sum, step| sum + step.cost);
            Ok(format!("{{\"plan\": {}, \"cost\": {cost}}}", serde_json::to_string(&result.steps)?))
        }
        Outcome::NoPlan => {
            eprintln!("{result}");
            Ok("{\"plan\": null}".into())
        }
        _ => bail!("{result}"),
    }
}
