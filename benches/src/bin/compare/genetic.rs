//! Evaluations a second against `genetic_algorithm`, with its operators and population.

use std::cell::Cell;
use std::path::Path;

use ai_genetic::{BitString, Direction, Search, Settings};
use anyhow::{Context, Result, anyhow, ensure};
use benches::genetic::{Problem, budget, racing_bits, racing_reals};
use genetic_algorithm::genotype::{EvolveGenotype, SupportsGeneCrossover};
use genetic_algorithm::strategy::evolve::prelude::*;

use crate::race::{Race, time};

const PEER: &str = "genetic_algorithm 0.28";
const EVALUATIONS: u64 = 50_000;
/// The peer's scores are whole numbers, so a real one is counted in these.
const SCORE_UNIT: f64 = 1e-9;

thread_local! {
    /// How often the peer has called its fitness function. It skips children that did not change.
    static CALLS: Cell<u64> = const { Cell::new(0) };
}

#[derive(Clone, Debug)]
struct Sphere(Problem);

impl Fitness for Sphere {
    type Genotype = RangeGenotype<f64>;

    fn calculate_for_chromosome(
        &mut self,
        chromosome: &FitnessChromosome<Self>,
        _: &Self::Genotype,
    ) -> Option<FitnessValue> {
        CALLS.set(CALLS.get() + 1);
        Some((self.0.cost(&chromosome.genes) / SCORE_UNIT) as FitnessValue)
    }
}

/// The fitness of OneMax. Both sides call it, so both visit their genes one by one.
fn count_ones(bits: impl Iterator<Item = bool>) -> u16 {
    bits.map(u16::from).sum()
}

#[derive(Clone, Debug)]
struct OneMax;

impl Fitness for OneMax {
    type Genotype = BinaryGenotype;

    fn calculate_for_chromosome(
        &mut self,
        chromosome: &FitnessChromosome<Self>,
        _: &Self::Genotype,
    ) -> Option<FitnessValue> {
        CALLS.set(CALLS.get() + 1);
        Some(count_ones(chromosome.genes.iter().copied()) as FitnessValue)
    }
}

/// The peer's nanoseconds an evaluation at whichever offspring rate suits it best, and a winner of
/// its own with the score that it reports.
fn peer<G: EvolveGenotype + SupportsGeneCrossover>(
    genotype: &G,
    fitness: &impl Fitness<Genotype = G>,
    ordering: FitnessOrdering,
) -> Result<(f64, Vec<G::Allele>, f64)> {
    let run = |rate: &f32| {
        CALLS.set(0);
        Evolve::builder()
            .with_genotype(genotype.clone())
            .with_target_population_size(100)
            .with_max_generations((EVALUATIONS as f32 / (84.0 * rate)) as usize)
            .with_max_stale_generations(usize::MAX)
            .with_fitness(fitness.clone())
            .with_fitness_ordering(ordering)
            .with_select(SelectTournament::new(0.5, 0.02, 4))
            .with_crossover(CrossoverUniform::new(*rate, 0.8))
            .with_mutate(MutateMultiGene::new(2, 0.2))
            .with_rng_seed_from_u64(1)
            .call()
            .map(|evolve| evolve.best_genes().zip(evolve.best_fitness_score()))
    };
    let (genes, score) = run(&0.7).map_err(|error| anyhow!("{error:?}"))?.context("no winner")?;
    let times = [0.5, 0.7, 1.0].map(|rate| time(&[rate], run) / CALLS.get() as f64);
    Ok((times.into_iter().fold(f64::INFINITY, f64::min), genes, score as f64))
}

pub fn sphere(_: Option<&Path>) -> Result<Race> {
    let (mut race, problem) = (Race::against(PEER), Problem::sphere(30));
    let genotype = RangeGenotype::builder()
        .with_genes_size(30)
        .with_allele_range(-problem.half..=problem.half)
        .with_genes_hashing(false)
        .build()
        .map_err(|error| anyhow!("{error:?}"))?;
    let (peer_ns, genes, score) =
        peer(&genotype, &Sphere(problem.clone()), FitnessOrdering::Minimize)?;
    let ga = racing_reals(&problem)?;
    let ours = |&seed: &u64| {
        Search::new(ga.clone(), budget(EVALUATIONS, seed))?.run(|genes, _| problem.cost(genes))
    };
    let best = ours(&1)?;
    race.check("its winner's score", problem.cost(&genes), score * SCORE_UNIT, 2.0 * SCORE_UNIT)?;
    // A random point costs about 330, so both must have come nearly all the way.
    race.check("the least cost", best.score, score * SCORE_UNIT, 1.0)?;
    ensure!(best.score == problem.cost(&best.genome), "our winner does not have its score");
    race.record("sphere-30", time(&[1], ours) / EVALUATIONS as f64, peer_ns);
    Ok(race)
}

pub fn one_max(_: Option<&Path>) -> Result<Race> {
    let mut race = Race::against(PEER);
    let genotype =
        BinaryGenotype::builder().with_genes_size(1000).with_genes_hashing(false).build();
    let genotype = genotype.map_err(|error| anyhow!("{error:?}"))?;
    let (peer_ns, genes, score) = peer(&genotype, &OneMax, FitnessOrdering::Maximize)?;
    let ga = racing_bits(1000)?;
    let search = |seed: u64| {
        let settings = Settings { direction: Direction::Maximise, ..budget(EVALUATIONS, seed) };
        Search::new(ga.clone(), settings)
    };
    let ours = |&seed: &u64| search(seed)?.run(|bits, _| count_ones(bits.iter()).into());
    let best = ours(&1)?;
    race.check("its winner's score", BitString::from_iter(genes).count_ones().into(), score, 0.0)?;
    // A random row has 500 ones.
    race.check("the most ones", best.score, score, 50.0)?;
    let ones = best.genome.iter().filter(|&bit| bit).count();
    ensure!(best.score == ones as f64, "our winner does not have its score");
    race.record("onemax-1000", time(&[1], ours) / EVALUATIONS as f64, peer_ns);
    let by_words = |&seed: &u64| search(seed)?.run(|bits, _| bits.count_ones().into());
    let by_words_ns = time(&[1], by_words) / EVALUATIONS as f64;
    eprintln!("    with `BitString::count_ones` as the fitness, we take {by_words_ns:.0} ns");
    Ok(race)
}
