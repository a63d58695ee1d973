//! Standard problems for optimisers, each with its optimum moved away from the middle of its box.

use std::f64::consts::{E, TAU};

use ai_genetic::{
    Bits, Cut, Ga, RealCrossover, RealMutation, Reals, Recipe, Selection, Settings, Space, Stop,
    Survival,
};
use anyhow::Result;

/// A function of the offsets from its optimum, where it is 0.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The box is this far each way from the origin.
    pub half: f64,
    optimum: Vec<f64>,
    shape: Shape,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Sphere,
    Rastrigin,
    Rosenbrock,
    Ackley,
}

impl Problem {
    fn new(shape: Shape, half: f64, genes: u32) -> Self {
        let optimum = (0..genes).map(|i| 0.4 * half * libm::sin(1.7 * f64::from(i) + 0.3));
        Self { half, optimum: optimum.collect(), shape }
    }

    /// A round bowl.
    pub fn sphere(genes: u32) -> Self {
        Self::new(Shape::Sphere, 5.12, genes)
    }

    /// A bowl with a false optimum at every whole offset.
    pub fn rastrigin(genes: u32) -> Self {
        Self::new(Shape::Rastrigin, 5.12, genes)
    }

    /// A narrow, curved valley.
    pub fn rosenbrock(genes: u32) -> Self {
        Self::new(Shape::Rosenbrock, 2.048, genes)
    }

    /// A rippled plain with one deep funnel.
    pub fn ackley(genes: u32) -> Self {
        Self::new(Shape::Ackley, 32.768, genes)
    }

    /// The box, with the default operators.
    pub fn space(&self) -> Result<Reals> {
        Ok(Reals::new(self.optimum.len(), -self.half..=self.half)?)
    }

    /// The value at a point.
    #[inline]
    pub fn cost(&self, genes: &[f64]) -> f64 {
        let offsets = genes.iter().zip(&self.optimum).map(|(gene, best)| gene - best);
        let squares = || offsets.clone().map(|x| x * x).sum::<f64>();
        let waves = || offsets.clone().map(|x| libm::cos(TAU * x)).sum::<f64>();
        let n = genes.len() as f64;
        match self.shape {
            Shape::Sphere => squares(),
            Shape::Rastrigin => squares() + 10.0 * (n - waves()),
            Shape::Ackley => {
                20.0 + E - 20.0 * libm::exp(-0.2 * (squares() / n).sqrt()) - libm::exp(waves() / n)
            }
            Shape::Rosenbrock => {
                let bend = |(x, next): (f64, f64)| (x, next + 1.0 - (x + 1.0) * (x + 1.0));
                let terms = offsets.clone().zip(offsets.clone().skip(1)).map(bend);
                terms.map(|(x, off)| 100.0 * off * off + x * x).sum()
            }
        }
    }
}

/// The median of what `run` gives for the seeds 1 to 11.
pub fn median(run: impl FnMut(u64) -> Result<f64>) -> Result<f64> {
    let mut results = (1..=11).map(run).collect::<Result<Vec<_>>>()?;
    results.sort_by(f64::total_cmp);
    Ok(results[5])
}

/// Settings that minimise until a budget is spent.
pub fn budget(evaluations: u64, seed: u64) -> Settings {
    Settings { seed, stop: Stop::after(evaluations), ..Settings::default() }
}

/// A GA run as the peer is: 100 members, tournaments of 4, and 70 children a generation. The peer
/// crosses 80% of its children, mutates 20%, and evaluates the 84% that change.
fn as_the_peer<S: Space>(space: S) -> Ga<S> {
    let recipe = Recipe {
        population: 100,
        selection: Selection::Tournament(4),
        survival: Survival::Elites(0.3),
        crossover: 0.8 / 0.84,
        mutation: 0.2,
        fresh: 0.0,
    };
    Ga::with_recipe(space, recipe)
}

/// A GA for `problem` with the peer's operators: uniform crossover, and two genes drawn anew.
pub fn racing_reals(problem: &Problem) -> Result<Ga<Reals>> {
    let mut space = problem.space()?;
    space.crossover = RealCrossover::Cut(Cut::Uniform);
    (space.mutation, space.mutations) = (RealMutation::Reset, Some(2));
    Ok(as_the_peer(space))
}

/// A GA for `length` bits with the peer's operators: uniform crossover, and two bits flipped.
pub fn racing_bits(length: usize) -> Result<Ga<Bits>> {
    let mut space = Bits::new(length)?;
    space.mutations = Some(2);
    Ok(as_the_peer(space))
}
