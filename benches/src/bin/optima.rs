//! Holds `ai-genetic`'s defaults to their quality targets, each a median over eleven seeds.

use std::process::ExitCode;

use ai_genetic::{Algorithm, Axis, Cmaes, Ga, MapElites, Reals, Search, Settings};
use anyhow::{Result, ensure};
use benches::genetic::{Problem, budget};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// An algorithm for real genes and plain scores.
trait Optimiser: Algorithm<Space = Reals, Score = f64> {}
impl<A: Algorithm<Space = Reals, Score = f64>> Optimiser for A {}

fn median(run: impl Fn(u64) -> Result<f64>) -> Result<f64> {
    let mut results = (1..=11).map(run).collect::<Result<Vec<_>>>()?;
    results.sort_by(f64::total_cmp);
    Ok(results[5])
}

fn best<A: Optimiser>(make: fn(Reals) -> A, problem: Problem) -> Result<f64> {
    median(|seed| {
        let mut search = Search::new(make(problem.space()?), budget(100_000, seed))?;
        Ok(search.run(|genes, _| problem.cost(genes))?.score)
    })
}

/// The true worth of the winner on a sphere with unit noise, and how far off its reported score is.
fn noisy<A: Optimiser>(make: fn(Reals) -> A, seed: u64) -> Result<(f64, f64)> {
    let (problem, mut rng) = (Problem::sphere(10), Pcg64::seed_from_u64(seed));
    let mut normal = || {
        let [a, b]: [f64; 2] = rng.random();
        (-2.0 * libm::log(1.0 - a)).sqrt() * libm::cos(std::f64::consts::TAU * b)
    };
    let settings = Settings { noisy: true, ..budget(5000, seed) };
    let mut search = Search::new(make(problem.space()?), settings)?;
    let best = search.run(|genes, _| problem.cost(genes) + normal())?;
    let worth = problem.cost(&best.genome);
    Ok((worth, best.score - worth))
}

/// The size of the mean error in the reported score. Over 400 runs, chance alone makes about 0.005.
fn bias<A: Optimiser>(make: fn(Reals) -> A) -> Result<f64> {
    Ok((1..=400).map(|seed| Ok(noisy(make, seed)?.1)).sum::<Result<f64>>()?.abs() / 400.0)
}

/// The share of a 50 × 50 grid that stays empty. Each measure sums half of the genes.
fn empty_cells(seed: u64) -> Result<f64> {
    let problem = Problem::sphere(20);
    let grid = MapElites::new(problem.space()?, [Axis::new(-51.2..=51.2, 50); 2]);
    let mut search = Search::new(grid, budget(100_000, seed))?;
    search.run(|x, _| (problem.cost(x), [x[..10].iter().sum(), x[10..].iter().sum()]))?;
    Ok(1.0 - search.coverage())
}

/// A figure's name, the most that it may be if it has a target, and how to measure it.
type Row = (&'static str, Option<f64>, fn() -> Result<f64>);

const ROWS: &[Row] = &[
    ("ga-rastrigin", Some(1e-6), || best(Ga::new, Problem::rastrigin(30))),
    ("ga-ackley", Some(1e-6), || best(Ga::new, Problem::ackley(30))),
    ("ga-rosenbrock", None, || best(Ga::new, Problem::rosenbrock(30))),
    ("cmaes-rosenbrock", Some(1e-8), || best(Cmaes::new, Problem::rosenbrock(30))),
    ("cmaes-ackley", Some(1e-8), || best(Cmaes::new, Problem::ackley(30))),
    ("cmaes-rastrigin", None, || best(Cmaes::new, Problem::rastrigin(30))),
    ("ga-noise-worth", Some(0.1), || median(|seed| Ok(noisy(Ga::new, seed)?.0))),
    ("ga-noise-bias", Some(0.02), || bias(Ga::new)),
    ("cmaes-noise-worth", Some(0.1), || median(|seed| Ok(noisy(Cmaes::new, seed)?.0))),
    ("cmaes-noise-bias", Some(0.02), || bias(Cmaes::new)),
    ("map-elites-empty", Some(0.3), || median(empty_cells)),
];

fn report() -> Result<()> {
    let mut missed = Vec::new();
    for &(name, target, measure) in ROWS {
        let figure = measure()?;
        let note = target.map_or(String::new(), |most| format!("  at most {most:e}"));
        println!("{name:<20}{figure:>10.2e}{note}");
        if !target.is_none_or(|most| figure <= most) {
            missed.push(name);
        }
    }
    ensure!(missed.is_empty(), "missed: {}", missed.join(", "));
    Ok(())
}

fn main() -> ExitCode {
    runner::exit(report())
}
