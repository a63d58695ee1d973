//! Holds `ai-genetic`'s defaults to their quality targets, each a median over eleven seeds.

use std::process::ExitCode;

use ai_genetic::{Algorithm, Axis, Cmaes, Ga, Gene, MapElites, Mixed, Reals, Search, Settings};
use anyhow::{Result, ensure};
use benches::genetic::{Problem, budget, median};
use benches::tours::Towns;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// An algorithm for real genes and plain scores.
trait Optimiser: Algorithm<Space = Reals, Score = f64> {}
impl<A: Algorithm<Space = Reals, Score = f64>> Optimiser for A {}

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

/// Our tour's length as a share of that of hill climbing, both after 500,000 evaluations.
fn tour_ratio(towns: usize) -> Result<f64> {
    let evolved = median(|seed| Towns::random(towns, seed).evolve(500_000, seed))?;
    let climbed = median(|seed| Ok(Towns::random(towns, seed).hill_climb(500_000, seed)))?;
    eprintln!("  {towns} towns: {evolved:.2}, and {climbed:.2} by hill climbing");
    Ok(evolved / climbed)
}

/// The worst of 11 results on an ellipsoid whose 20 weights span a million, and whose last 10 genes
/// are rounded to on or off, after 10,000 evaluations.
fn switches<S: ai_genetic::Numeric + Clone>(space: S) -> Result<f64> {
    let ellipsoid = |genes: &Vec<f64>, _| {
        let term = |(index, gene): (u32, &f64)| {
            let offset = if index < 10 { gene - 0.3 } else { gene.round() - f64::from(index % 2) };
            libm::exp10(6.0 * f64::from(19 - index) / 19.0) * offset * offset
        };
        (0..).zip(genes).map(term).sum()
    };
    (1..=11).try_fold(0.0, |worst: f64, seed| {
        let mut search = Search::new(Cmaes::new(space.clone()), budget(10_000, seed))?;
        Ok(worst.max(search.run(ellipsoid)?.score))
    })
}

fn declared_switches() -> Result<f64> {
    let reals = (0..10).map(|index| Gene::real(format!("real{index}"), -5.0..=5.0));
    let integers = (0..10).map(|index| Gene::integer(format!("switch{index}"), 0..=1));
    switches(Mixed::new(reals.chain(integers))?)
}

fn hidden_switches() -> Result<f64> {
    switches(Reals::with_bounds([[[-5.0, 5.0]; 10], [[0.0, 1.0]; 10]].concat())?)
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
    ("ga-sphere-1000", Some(10.0), || best(Ga::new, Problem::sphere(1000))),
    ("diagonal-sphere-300", Some(1e-8), || {
        best(|space| Cmaes::new(space).diagonal(), Problem::sphere(300))
    }),
    ("cmaes-switches", Some(1e-8), declared_switches),
    ("cmaes-rounded", Some(1e-8), hidden_switches),
    ("tour-50", Some(0.999), || tour_ratio(50)),
    ("tour-100", Some(0.999), || tour_ratio(100)),
    ("tour-200", Some(0.999), || tour_ratio(200)),
    ("tour-500", Some(0.999), || tour_ratio(500)),
    ("tour-1000", Some(0.999), || tour_ratio(1000)),
    ("tour-2000", Some(0.999), || tour_ratio(2000)),
];

fn report() -> Result<()> {
    let mut missed = Vec::new();
    // An argument selects the rows whose names begin with it.
    let prefix = std::env::args().nth(1).unwrap_or_default();
    let rows = Vec::from_iter(ROWS.iter().filter(|row| row.0.starts_with(&prefix)));
    ensure!(!rows.is_empty(), "no row begins with `{prefix}`");
    for &(name, target, measure) in rows {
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
