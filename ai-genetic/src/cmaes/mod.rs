//! The covariance matrix adaptation evolution strategy, with restarts.

mod attempt;
mod discrete;
mod fold;
mod gaussian;
mod matrix;
mod probe;
#[cfg(feature = "serde")]
mod saved;

use rand::Rng;

use self::attempt::Attempt;
use self::discrete::Categorical;
use self::gaussian::Gaussian;
use self::probe::Probe;
use crate::algorithm::{MAX_POPULATION, Run};
use crate::cost::Cost;
use crate::error::{MISFIT, require, within};
use crate::{Algorithm, Error, Numeric, Reals, draw};

/// The most genes in the full form, whose matrix then takes 8 MB.
const MAX_FULL_GENES: usize = 1000;
/// Restarts and noise raise the population until it is this large, or holds this many numbers.
const MAX_GROWN: usize = 2048;
const MAX_GROWN_NUMBERS: usize = 1 << 22;
/// The standard deviation at a restart from a point that the coordinate search has improved, as a
/// share of each gene's range.
const POLISHING_STEP: f64 = 0.002;

/// CMA-ES: samples a normal distribution, and moves and reshapes it toward the better samples.
///
/// It learns which genes must change together, so it is the tool for real parameters that interact.
/// It searches [`Reals`] or a [`Mixed`](crate::Mixed) space, where integers and choices always keep
/// a small chance of changing. When it has converged it tries each gene alone across its range, and
/// then starts again elsewhere with twice the population, which smooths over more local optima.
///
/// An evaluation takes time in the square of the number of genes. With over 1,000 genes it uses the
/// [diagonal form](Self::diagonal).
///
/// It has no survivors to evaluate again. Under noise it takes four times the samples, and more
/// whenever noise hides its progress, and its winner is the average of its recent means.
#[derive(Clone, Debug)]
pub struct Cmaes<S = Reals> {
    space: S,
    start: Option<Vec<f64>>,
    state: State,
}

/// Everything but the space and the starting genome.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State {
    first_step: f64,
    population: Option<u32>,
    diagonal: bool,
    restarts: u32,
    /// How many of the restarts doubled the population.
    doublings: u32,
    attempt: Option<Attempt>,
    /// The attempt's best genome and its cost. It is not kept under noise.
    champion: Option<(Cost, Vec<f64>)>,
    /// If this is set, the generation under way is the probe's and not the attempt's.
    probe: Option<Probe>,
    /// The level and the centre of the best attempt before this one.
    earlier: Option<(Cost, Vec<f64>)>,
}

/// The standard deviation at a start, as a share of each gene's range. With many genes a sample
/// would otherwise lie much further from the mean than the optimum does, and the step would take
/// hundreds of generations to shrink.
fn usual_step(genes: usize) -> f64 {
    (1.2 / (genes as f64).sqrt()).min(0.2)
}

impl<S: Numeric> Cmaes<S> {
    /// Starts at the middle of the space's bounds. The space's operators are not used.
    pub fn new(space: S) -> Self {
        let first_step = usual_step(space.domains().len());
        Self { space, start: None, state: State { first_step, ..State::default() } }
    }

    /// Starts at a guess, with steps of about `step` times each gene's range, from 1e-12 to 1. The
    /// default is 0.2, and less for over 36 genes; use 0.05 to polish a good guess.
    pub fn starting_at(mut self, genome: Vec<f64>, step: f64) -> Self {
        self.start = Some(genome);
        self.state.first_step = step;
        self
    }

    /// Sets the first population, from 4 to 100,000. The default is 4 + 3 ln(genes).
    pub fn with_population(mut self, population: u32) -> Self {
        self.state.population = Some(population);
        self
    }

    /// Learns only each gene's own scale, and not which genes change together (separable CMA-ES).
    /// Time and memory are then linear in the number of genes. Use it for hundreds of genes, such as
    /// a network's weights, unless the budget is millions of evaluations.
    ///
    /// ```
    /// use ai_genetic::{Cmaes, Reals, Search, Settings};
    ///
    /// let cmaes = Cmaes::new(Reals::new(50, -1.0..=1.0)?).diagonal();
    /// let best = Search::new(cmaes, Settings::default())?
    ///     .run(|weights, _| weights.iter().map(|w| (w - 0.3) * (w - 0.3)).sum())?;
    /// assert!(best.score < 1e-9);
    /// # Ok::<(), ai_genetic::Error>(())
    /// ```
    pub fn diagonal(mut self) -> Self {
        self.state.diagonal = true;
        self
    }

    /// How often it has started again.
    pub fn restarts(&self) -> u32 {
        self.state.restarts
    }

    fn genes(&self) -> usize {
        self.space.domains().len()
    }

    /// The population `wanted`, or else the largest that growth may reach, but no less than `now`.
    fn grown(&self, now: usize, wanted: usize) -> usize {
        wanted.min(MAX_GROWN).min(MAX_GROWN_NUMBERS / self.genes()).max(now)
    }

    /// The population at the start of an attempt.
    fn first_population(&self, noisy: bool) -> usize {
        let usual = 4 + (3.0 * libm::log(self.genes() as f64)) as u32;
        let first = self.state.population.unwrap_or(if noisy { 4 * usual } else { usual }) as usize;
        self.grown(first, first << self.state.doublings.min(10))
    }

    /// An attempt around a `guess`, or else around a mean that `anywhere` gives gene by gene.
    fn begin(&self, guess: Option<&[f64]>, step: f64, anywhere: impl FnMut() -> f64) -> Attempt {
        let mean = match guess {
            Some(genome) => {
                let genes = self.space.domains().zip(genome);
                genes.map(|(domain, &gene)| fold::position(domain.share(gene))).collect()
            }
            None => std::iter::repeat_with(anywhere).take(self.genes()).collect(),
        };
        let diagonal = self.state.diagonal || self.genes() > MAX_FULL_GENES;
        let choices = Categorical::all(self.space.domains(), guess);
        Attempt::new(Gaussian::new(mean, step, diagonal), choices)
    }

    /// Ends a converged attempt and its probe, and makes the next attempt.
    fn restart(&mut self, old: &Attempt, rng: &mut impl Rng) -> Attempt {
        let state = &mut self.state;
        if old.level < state.earlier.as_ref().map_or(Cost::FAILED, |earlier| earlier.0) {
            state.earlier = Some((old.level, old.centre(&self.space)));
        }
        state.restarts = state.restarts.saturating_add(1);
        let improved = state.probe.take().filter(|probe| probe.improved);
        state.doublings = state.doublings.saturating_add(u32::from(improved.is_none()));
        match improved {
            Some(probe) => self.begin(Some(&probe.genome), POLISHING_STEP, || 0.5),
            None => self.begin(None, usual_step(self.genes()), || draw::unit(rng)),
        }
    }
}

impl<S: Numeric> Algorithm for Cmaes<S> {
    type Space = S;
    type Score = f64;

    fn space(&self) -> &S {
        &self.space
    }

    fn read(&self, score: f64) -> (f64, Option<u32>) {
        (score, None)
    }

    fn propose(&mut self, batch: &mut Vec<Vec<f64>>, run: Run<'_>, rng: &mut impl Rng) {
        let noisy = run.settings.noisy;
        let (mut attempt, population) = match self.state.attempt.take() {
            None => {
                let first = self.begin(self.start.as_deref(), self.state.first_step, || 0.5);
                (first, self.first_population(noisy))
            }
            Some(attempt) if attempt.has_converged(&self.space, noisy) => {
                if let Some((cost, genome)) = self.state.champion.take() {
                    self.state.probe = Some(Probe::new(genome, cost));
                }
                if let Some(probe) = self.state.probe.as_ref().filter(|probe| !probe.is_finished())
                {
                    probe.propose(&self.space, batch, rng);
                    self.state.attempt = Some(attempt);
                    return;
                }
                (self.restart(&attempt, rng), self.first_population(noisy))
            }
            Some(attempt) => {
                let now = attempt.gaussian.population();
                let more = if noisy && attempt.idle > 2 { now.div_ceil(20) } else { 0 };
                (attempt, self.grown(now, now + more))
            }
        };
        attempt.propose(&self.space, batch, population, rng);
        self.state.attempt = Some(attempt);
    }

    fn learn(&mut self, batch: &mut Vec<Vec<f64>>, costs: &[Cost], run: Run<'_>) {
        let State { attempt, champion, probe, earlier, .. } = &mut self.state;
        if let Some(probe) = probe {
            return probe.learn(&self.space, batch, costs);
        }
        let Some(attempt) = attempt else { return };
        let record = earlier.as_ref().map_or(Cost::FAILED, |earlier| earlier.0);
        attempt.learn(&self.space, batch, costs, (!run.settings.noisy).then_some(record));
        if !run.settings.noisy && attempt.idle == 0 {
            *champion = attempt.leader.clone().map(|leader| (attempt.best, leader));
        }
    }

    fn favourites(&self) -> Vec<Vec<f64>> {
        let attempt = self.state.attempt.as_ref().filter(|attempt| !attempt.level.failed());
        let current = attempt.map(|attempt| (attempt.level, attempt.centre(&self.space)));
        let mut centres = Vec::from_iter(current.into_iter().chain(self.state.earlier.clone()));
        centres.sort_by_key(|centre| centre.0);
        let leader = attempt.and_then(|attempt| attempt.leader.clone());
        centres.into_iter().map(|centre| centre.1).chain(leader).collect()
    }

    fn check(&self, batch: Option<usize>, run: Run<'_>) -> Result<(), Error> {
        let State { attempt, champion, probe, earlier, .. } = &self.state;
        within("population", self.state.population.unwrap_or(4), 4..=MAX_POPULATION)?;
        within("first step", self.state.first_step, 1e-12..=1.0)?;
        let fits = self.start.iter().all(|genome| self.space.contains(genome));
        require(fits, "starting genome", MISFIT)?;
        let scored = champion.iter().chain(earlier).map(|(_, genome)| genome);
        let mut held = scored.chain(probe.iter().map(|probe| &probe.genome));
        require(held.all(|genome| self.space.contains(genome)), "genome", "is outside the space")?;
        let sound = attempt.as_ref().map_or(batch.is_none(), |attempt| {
            let population = attempt.gaussian.population();
            let size = probe.as_ref().map_or(population, |probe| probe.batch_size(&self.space));
            attempt.is_sound(&self.space)
                && (4..=MAX_POPULATION as usize).contains(&population)
                && batch == Some(size)
                && (probe.is_none() || attempt.has_converged(&self.space, run.settings.noisy))
        });
        require(sound, "distribution", "does not fit the space and the generation")
    }
}
