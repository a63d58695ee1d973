//! NSGA-II against pymoo and CMA-ES against pycma, both run by `$PYTHON` or else `python3`.

use std::path::Path;
use std::process::Command;

use ai_genetic::{Cmaes, Search};
use anyhow::{Context, Result, ensure};
use benches::fronts::{self, EVALUATIONS, hypervolume};
use benches::genetic::{Problem, budget, median};
use serde::Deserialize;

use crate::race::{Race, time};

/// One run of a peer: its time, and the genomes that it returned with their scores.
#[derive(Deserialize)]
struct Run {
    seconds: f64,
    genomes: Vec<Vec<f64>>,
    scores: Vec<Vec<f64>>,
}

fn python(arguments: &str, runs: usize) -> Result<Vec<Run>> {
    let mut command = Command::new(std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into()));
    command.args(["-c", include_str!("evolution.py")]).args(arguments.split(' '));
    let output = command.output().context("Python is not installed")?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let results = printed.lines().map(serde_json::from_str).collect::<Result<Vec<Run>, _>>()?;
    ensure!(
        results.len() == runs,
        "{}; the peers need `pip install pymoo==0.6.2 cma==4.6.0`, in `python3` or in `$PYTHON`",
        String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default()
    );
    Ok(results)
}

pub fn nsga2(_: Option<&Path>) -> Result<Race> {
    let mut race = Race::against("pymoo 0.6.2 (Python)");
    for problem in fronts::Problem::ALL {
        let name = problem.name();
        let runs = python(&format!("nsga2 {name} {EVALUATIONS} 11"), 11)?;
        // Both sides must be solving the same problem.
        for (genome, scores) in runs[0].genomes.iter().zip(&runs[0].scores) {
            for (ours, &theirs) in problem.objectives(genome).into_iter().zip(scores) {
                race.check(&name, ours, theirs, 1e-9)?;
            }
        }
        let ours = median(|seed| Ok(hypervolume(&problem.solve(seed)?)))?;
        let theirs = median(|seed| Ok(hypervolume(&runs[seed as usize - 1].scores)))?;
        eprintln!("  {name}: hypervolume {ours:.4}, and the peer's {theirs:.4}");
        ensure!(ours >= theirs, "our front on {name} is worse than the peer's");
        let fastest = runs.iter().map(|run| run.seconds).fold(f64::INFINITY, f64::min);
        let count = EVALUATIONS as f64;
        race.record(&name, time(&[1], |&seed| problem.solve(seed)) / count, fastest * 1e9 / count);
    }
    Ok(race)
}

pub fn cmaes(_: Option<&Path>) -> Result<Race> {
    const EVALUATIONS: u64 = 4000;
    let mut race = Race::against("pycma 4.6.0 (Python)");
    for genes in [100, 300, 1000] {
        let (problem, name) = (Problem::sphere(genes), format!("sphere-{genes}"));
        let peer = &python(&format!("cmaes {genes} {EVALUATIONS}"), 1)?[0];
        let ours = |&seed: &u64| -> Result<f64> {
            let mut search = Search::new(Cmaes::new(problem.space()?), budget(EVALUATIONS, seed))?;
            Ok(search.run(|genes, _| problem.cost(genes))?.score)
        };
        let (best, theirs) = (ours(&1)?, peer.scores[0][0]);
        race.check("its winner's score", problem.cost(&peer.genomes[0]), theirs, 1e-6)?;
        eprintln!("  {name}: least cost {best:.3e}, and the peer's {theirs:.3e}");
        // The race is for time an evaluation, but that means nothing unless both sides descend.
        let start = problem.cost(&vec![0.0; genes as usize]);
        let progress = libm::log(start / best) / libm::log(start / theirs);
        eprintln!("  {name}: we descend {progress:.2} times as many decades as the peer");
        ensure!(progress >= 0.5, "on {name} we make less than half of the peer's progress");
        let count = EVALUATIONS as f64;
        race.record(&name, time(&[1], ours) / count, peer.seconds * 1e9 / count);
    }
    Ok(race)
}
