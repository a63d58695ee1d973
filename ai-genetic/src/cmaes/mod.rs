//! The covariance matrix adaptation evolution strategy, CMA-ES (Hansen and Ostermeier, 2001), with
//! IPOP restarts (Auger and Hansen, 2005).

mod attempt;
mod coordinate_search;
mod discrete;
mod fold;
mod gaussian;
mod matrix;
#[cfg(feature = "serde")]
mod saved;

use rand::Rng;

use self::attempt::Attempt;
use self::coordinate_search::CoordinateSearch;
use self::discrete::Categorical;
use self::gaussian::Gaussian;
use crate::algorithm::{MAX_POPULATION, Run};
use crate::cost::Cost;
use crate::error::{OUTSIDE_SPACE, require, within};
use crate::{Algorithm, Error, Numeric, Reals, draw};

/// The most genes in the full form, whose matrix then takes 8 MB.
const MAX_FULL_GENES: usize = 1000;
/// Restarts and noise increase the population up to this size.
const MAX_GROWN: usize = 2048;
/// They also stop increasing it when population × genes reaches this.
const MAX_GROWN_NUMBERS: usize = 1 << 22;
/// The step size for a restart from a point that the coordinate search improved, as a fraction of
/// each gene's range.
const POLISHING_STEP: f64 = 0.002;

/// CMA-ES, the covariance matrix adaptation evolution strategy (Hansen and Ostermeier, 2001).
///
/// Each generation samples a multivariate normal distribution, then moves its mean and adapts its
/// covariance toward the better samples. It learns which genes must change together, so it is the
/// first choice for real parameters that interact. It searches [`Reals`] or a
/// [`Mixed`](crate::Mixed) space.
///
/// After converging, it scans each gene alone across its range. If that finds nothing better, it
/// restarts elsewhere with twice the population (IPOP), which smooths over more local optima.
///
/// The time for each evaluation is quadratic in the number of genes. With over 1,000 genes it uses
/// the [diagonal form](Self::diagonal).
///
/// Under noise it takes four times as many samples, and more whenever noise hides its progress. Its
/// result is then the average of its recent means.
///
/// ```
/// use ai_genetic::{Cmaes, Reals, Search, Settings, Stop};
///
/// let settings = Settings { stop: Stop::after(1_000), ..Settings::default() };
/// let mut search = Search::new(Cmaes::new(Reals::new(2, -5.0..=5.0)?), settings)?;
/// let best = search.run(|x, _| 100.0 * (x[0] - x[1]).abs() + (x[0] - 1.0).abs())?;
/// assert!((best.genome[1] - 1.0).abs() < 0.01);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[doc(alias = "CMA-ES", alias = "evolution strategy")]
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
    /// The current run's best cost and genome. It is not kept under noise.
    champion: Option<(Cost, Vec<f64>)>,
    /// If this is set, the current generation belongs to the coordinate search.
    #[cfg_attr(feature = "serde", serde(rename = "probe"))]
    coordinate_search: Option<CoordinateSearch>,
    /// The smoothed cost and the centre of the best earlier run.
    earlier: Option<(Cost, Vec<f64>)>,
}

/// The initial step size, as a fraction of each gene's range. It shrinks with the number of genes.
/// Otherwise a sample would lie much further from the mean than the optimum does, and the step size
/// would take hundreds of generations to adapt.
fn default_step(genes: usize) -> f64 {
    (1.2 / (genes as f64).sqrt()).min(0.2)
}

impl<S: Numeric> Cmaes<S> {
    /// Creates a CMA-ES that starts at the centre of the bounds. The space's crossover and mutation
    /// are not used.
    pub fn new(space: S) -> Self {
        let first_step = default_step(space.domains().len());
        Self { space, start: None, state: State { first_step, ..State::default() } }
    }

    /// Starts at `genome`, with an initial step size (σ) of `step` times each gene's range.
    ///
    /// `step` is from 1e-12 to 1. The default is 0.2, and less for over 36 genes. Use 0.05 to
    /// refine a good guess.
    #[doc(alias = "sigma")]
    pub fn starting_at(mut self, genome: Vec<f64>, step: f64) -> Self {
        self.start = Some(genome);
        self.state.first_step = step;
        self
    }

    /// Sets the initial population size (λ), from 4 to 100,000. The default is 4 + 3 ln(genes), or
    /// four times that under noise.
    #[doc(alias = "lambda")]
    pub fn with_population(mut self, population: u32) -> Self {
        self.state.population = Some(population);
        self
    }

    /// Uses separable CMA-ES (Ros and Hansen, 2008), which learns each gene's scale but no
    /// correlations.
    ///
    /// Time and memory are then linear in the number of genes. Use it for hundreds of genes, such
    /// as a network's weights, unless the budget is millions of evaluations.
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
    #[doc(alias = "sep-CMA-ES")]
    pub fn diagonal(mut self) -> Self {
        self.state.diagonal = true;
        self
    }

    /// The number of restarts so far.
    pub fn restarts(&self) -> u32 {
        self.state.restarts
    }

    fn genes(&self) -> usize {
        self.space.domains().len()
    }

    /// The population `wanted`, limited by the growth caps, but at least `now`.
    fn grown(&self, now: usize, wanted: usize) -> usize {
        wanted.min(MAX_GROWN).min(MAX_GROWN_NUMBERS / self.genes()).max(now)
    }

    /// The population at the start of an attempt.
    fn first_population(&self, noisy: bool) -> usize {
        let default_size = 4 + (3.0 * libm::log(self.genes() as f64)) as u32;
        let first =
            self.state.population.unwrap_or(if noisy { 4 * default_size } else { default_size })
                as usize;
        self.grown(first, first << self.state.doublings.min(10))
    }

    /// Starts a run around `guess`, or else around a mean whose coordinates come from `coordinate`.
    fn begin(&self, guess: Option<&[f64]>, step: f64, coordinate: impl FnMut() -> f64) -> Attempt {
        let mean = match guess {
            Some(genome) => {
                let genes = self.space.domains().zip(genome);
                genes.map(|(domain, &gene)| fold::from_unit(domain.normalise(gene))).collect()
            }
            None => std::iter::repeat_with(coordinate).take(self.genes()).collect(),
        };
        let diagonal = self.state.diagonal || self.genes() > MAX_FULL_GENES;
        let choices = Categorical::all(self.space.domains(), guess);
        Attempt::new(Gaussian::new(mean, step, diagonal), choices)
    }

    /// Ends a converged run and its coordinate search, and starts the next run.
    fn restart(&mut self, old: &Attempt, rng: &mut impl Rng) -> Attempt {
        let state = &mut self.state;
        if old.level < state.earlier.as_ref().map_or(Cost::FAILED, |earlier| earlier.0) {
            state.earlier = Some((old.level, old.centre(&self.space)));
        }
        state.restarts = state.restarts.saturating_add(1);
        let improved =
            state.coordinate_search.take().filter(|coordinate_search| coordinate_search.improved);
        state.doublings = state.doublings.saturating_add(u32::from(improved.is_none()));
        match improved {
            Some(coordinate_search) => {
                self.begin(Some(&coordinate_search.genome), POLISHING_STEP, || 0.5)
            }
            None => self.begin(None, default_step(self.genes()), || draw::unit(rng)),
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
                    self.state.coordinate_search = Some(CoordinateSearch::new(genome, cost));
                }
                if let Some(coordinate_search) = self
                    .state
                    .coordinate_search
                    .as_ref()
                    .filter(|coordinate_search| !coordinate_search.is_finished())
                {
                    coordinate_search.propose(&self.space, batch, rng);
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
        let State { attempt, champion, coordinate_search, earlier, .. } = &mut self.state;
        if let Some(coordinate_search) = coordinate_search {
            return coordinate_search.learn(&self.space, batch, costs);
        }
        let Some(attempt) = attempt else { return };
        let record = earlier.as_ref().map_or(Cost::FAILED, |earlier| earlier.0);
        attempt.learn(&self.space, batch, costs, (!run.settings.noisy).then_some(record));
        if !run.settings.noisy && attempt.idle == 0 {
            *champion = attempt.leader.clone().map(|leader| (attempt.best, leader));
        }
    }

    fn best_guesses(&self) -> Vec<Vec<f64>> {
        let attempt = self.state.attempt.as_ref().filter(|attempt| !attempt.level.failed());
        let current = attempt.map(|attempt| (attempt.level, attempt.centre(&self.space)));
        let mut centres = Vec::from_iter(current.into_iter().chain(self.state.earlier.clone()));
        centres.sort_by_key(|centre| centre.0);
        let leader = attempt.and_then(|attempt| attempt.leader.clone());
        centres.into_iter().map(|centre| centre.1).chain(leader).collect()
    }

    fn check(&self, batch: Option<usize>, run: Run<'_>) -> Result<(), Error> {
        let State { attempt, champion, coordinate_search, earlier, .. } = &self.state;
        within("population", self.state.population.unwrap_or(4), 4..=MAX_POPULATION)?;
        within("first step", self.state.first_step, 1e-12..=1.0)?;
        let fits = self.start.iter().all(|genome| self.space.contains(genome));
        require(fits, "starting genome", OUTSIDE_SPACE)?;
        let scored = champion.iter().chain(earlier).map(|(_, genome)| genome);
        let mut held = scored
            .chain(coordinate_search.iter().map(|coordinate_search| &coordinate_search.genome));
        require(held.all(|genome| self.space.contains(genome)), "genome", "is outside the space")?;
        let is_valid = attempt.as_ref().map_or(batch.is_none(), |attempt| {
            let population = attempt.gaussian.population();
            let size = coordinate_search
                .as_ref()
                .map_or(population, |coordinate_search| coordinate_search.batch_size(&self.space));
            attempt.is_consistent(&self.space)
                && (4..=MAX_POPULATION as usize).contains(&population)
                && batch == Some(size)
                && (coordinate_search.is_none()
                    || attempt.has_converged(&self.space, run.settings.noisy))
        });
        require(is_valid, "distribution", "does not fit the space and the generation")
    }
}
