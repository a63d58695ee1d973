//! The covariance matrix adaptation evolution strategy, with restarts.

mod fold;
mod gaussian;

use rand::Rng;

use self::gaussian::{Gaussian, Sample};
use crate::algorithm::{MAX_POPULATION, Run, place, recent_share};
use crate::cost::Cost;
use crate::error::{MISFIT, require, within};
use crate::{Algorithm, Error, Reals, Space, draw};

const MAX_GENES: usize = 1000;
/// Restarts and noise raise the population until it is this large.
const MAX_GROWN: u32 = 2048;

/// CMA-ES: samples a normal distribution, and moves and reshapes it toward the better samples.
///
/// It learns which genes must change together, so it is the tool for real parameters that interact.
/// When it has settled it starts again elsewhere with twice the population, which smooths over more
/// false optima. A generation takes time in the cube of the number of genes, of which there can be
/// 1,000; it is most at home below 100.
///
/// It has no survivors to evaluate again. Under noise it takes four times the samples, and more
/// whenever noise hides its progress, and its winner is the average of its recent centres.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cmaes {
    space: Reals,
    #[cfg_attr(feature = "serde", serde(with = "crate::exact", default = "Option::default"))]
    start: Option<Vec<f64>>,
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    first_step: f64,
    population: Option<u32>,
    restarts: u32,
    #[cfg_attr(feature = "serde", serde(with = "crate::exact", default = "Option::default"))]
    attempt: Option<Attempt>,
    /// The level and the average of the best attempt before this one.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact", default = "Option::default"))]
    earlier: Option<(Cost, Vec<f64>)>,
    /// The generation under way.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    samples: Vec<Sample>,
}

/// The search since the last restart.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Attempt {
    gaussian: Gaussian,
    /// The recent centres' average, as a genome.
    average: Vec<f64>,
    /// The latest generation's best genome, if it had one.
    leader: Option<Vec<f64>>,
    /// The smoothed median cost, and the least single one.
    level: Cost,
    best: Cost,
    /// Generations since `best` improved, and in a row whose scores were all alike.
    idle: u32,
    flat: u32,
}

impl Attempt {
    fn is_settled(&self, population: usize, noisy: bool) -> bool {
        let patience = 50 + 100 * self.average.len() / population.max(1);
        let stuck = !noisy && self.idle as usize > patience;
        stuck || self.flat > 10 || self.gaussian.width() < 1e-15 || self.gaussian.step > 1e50
    }
}

impl Cmaes {
    /// Starts at the middle of the space's bounds. The space's operators are not used.
    pub fn new(space: Reals) -> Self {
        let (start, population, restarts, attempt, earlier, samples) = Default::default();
        Self { space, start, first_step: 0.25, population, restarts, attempt, earlier, samples }
    }

    /// Starts at a guess, with steps of about `step` times each gene's range, from 1e-12 to 1. The
    /// default is 0.25; use 0.05 to polish a good guess.
    pub fn starting_at(self, genome: Vec<f64>, step: f64) -> Self {
        Self { start: Some(genome), first_step: step, ..self }
    }

    /// Sets the first population, from 4 to 100,000. The default is 4 + 3 ln(genes).
    pub fn with_population(self, population: u32) -> Self {
        Self { population: Some(population), ..self }
    }

    /// How often it has started again.
    pub fn restarts(&self) -> u32 {
        self.restarts
    }

    fn size(&self, noisy: bool) -> usize {
        let usual = 4 + (3.0 * libm::log(self.space.bounds().len() as f64)) as u32;
        let first = self.population.unwrap_or(if noisy { 4 * usual } else { usual });
        (first << self.restarts.min(10)).min(MAX_GROWN.max(first)) as usize
    }

    fn begin(&self, rng: &mut impl Rng) -> Attempt {
        let bounds = self.space.bounds();
        let gaussian = match (&self.start, self.restarts) {
            (Some(start), 0) => {
                let places = start.iter().zip(bounds).map(|(&gene, &ends)| fold::place(gene, ends));
                Gaussian::new(places.collect(), self.first_step)
            }
            (None, 0) => Gaussian::new(vec![0.5; bounds.len()], self.first_step),
            _ => Gaussian::new(bounds.iter().map(|_| draw::unit(rng)).collect(), 0.25),
        };
        let average = centre(&gaussian, &self.space);
        let [level, best] = [Cost::FAILED; 2];
        Attempt { gaussian, average, leader: None, level, best, idle: 0, flat: 0 }
    }
}

fn centre(gaussian: &Gaussian, space: &Reals) -> Vec<f64> {
    gaussian.mean.iter().zip(space.bounds()).map(|(&mean, &ends)| fold::gene(mean, ends)).collect()
}

impl Algorithm for Cmaes {
    type Space = Reals;
    type Score = f64;

    fn space(&self) -> &Reals {
        &self.space
    }

    fn read(&self, score: f64) -> (f64, Option<u32>) {
        (score, None)
    }

    fn propose(&mut self, batch: &mut Vec<Vec<f64>>, run: Run<'_>, rng: &mut impl Rng) {
        let (noisy, mut attempt) = (run.settings.noisy, self.attempt.take());
        let size = self.samples.len();
        if noisy && size < MAX_GROWN as usize && attempt.as_ref().is_some_and(|a| a.idle > 2) {
            self.samples
                .resize_with((size + size.div_ceil(20)).min(MAX_GROWN as usize), Sample::default);
        }
        let going = attempt.as_ref().is_some_and(|attempt| {
            !attempt.is_settled(self.samples.len(), noisy)
                && attempt.gaussian.sample(&mut self.samples, rng).is_some()
        });
        if let Some(Attempt { level, average, .. }) = attempt.take_if(|_| !going) {
            if level < self.earlier.as_ref().map_or(Cost::FAILED, |earlier| earlier.0) {
                self.earlier = Some((level, average));
            }
            self.restarts = self.restarts.saturating_add(1);
        }
        let attempt = attempt.unwrap_or_else(|| {
            let fresh = self.begin(rng);
            self.samples.resize_with(self.size(noisy), Sample::default);
            fresh.gaussian.sample(&mut self.samples, rng);
            fresh
        });
        let Gaussian { mean, step, .. } = &attempt.gaussian;
        for (slot, sample) in self.samples.iter().enumerate() {
            let genes = place(batch, slot, mean).iter_mut().zip(self.space.bounds());
            for ((gene, &ends), offset) in genes.zip(&sample.shaped) {
                *gene = fold::gene(*gene + step * offset, ends);
            }
        }
        batch.truncate(self.samples.len());
        self.attempt = Some(attempt);
    }

    fn learn(&mut self, batch: &mut Vec<Vec<f64>>, costs: &[Cost], _: Run<'_>) {
        let Some(attempt) = &mut self.attempt else { return };
        let mut order = Vec::from_iter(0..costs.len());
        order.sort_by_key(|&slot| costs[slot]);
        let (best, worst) = (costs[order[0]], costs[order[costs.len() - 1]]);
        let flat = best == worst || worst.get() - best.get() < 1e-14 * best.get().abs();
        attempt.flat = if flat { attempt.flat.saturating_add(1) } else { 0 };
        attempt.idle = if best < attempt.best { 0 } else { attempt.idle.saturating_add(1) };
        attempt.best = attempt.best.min(best);
        attempt.level = attempt.level.smoothed(&mut costs.to_vec());
        attempt.leader = (!best.failed()).then(|| batch[order[0]].clone());
        let share = recent_share(attempt.gaussian.updates.into());
        attempt.gaussian.update(&Vec::from_iter(order.iter().map(|&slot| &self.samples[slot])));
        self.space.approach(&mut attempt.average, &centre(&attempt.gaussian, &self.space), share);
    }

    fn favourites(&self) -> Vec<Vec<f64>> {
        let attempt = self.attempt.iter().filter(|attempt| !attempt.level.failed());
        let earlier = self.earlier.iter().map(|(level, average)| (*level, average));
        let mut averages =
            Vec::from_iter(attempt.clone().map(|a| (a.level, &a.average)).chain(earlier));
        averages.sort_by_key(|average| average.0);
        averages
            .iter()
            .map(|average| average.1)
            .chain(attempt.flat_map(|a| &a.leader))
            .cloned()
            .collect()
    }

    fn check(&self, batch: Option<usize>, _: Run<'_>) -> Result<(), Error> {
        let genes = self.space.bounds().len();
        within("number of genes for CMA-ES", genes, 1..=MAX_GENES)?;
        within("population", self.population.unwrap_or(4), 4..=MAX_POPULATION)?;
        within("first step", self.first_step, 1e-12..=1.0)?;
        let fits = self.start.iter().all(|genome| self.space.contains(genome));
        require(fits, "starting genome", MISFIT)?;
        let held = self.attempt.iter().flat_map(|a| a.leader.iter().chain([&a.average]));
        let inside = held
            .chain(self.earlier.iter().map(|earlier| &earlier.1))
            .all(|genome| self.space.contains(genome));
        require(inside, "genome", "is outside the space")?;
        let sound = self.attempt.as_ref().map_or(batch.is_none(), |attempt| {
            attempt.gaussian.is_sound(genes, &self.samples)
                && batch == Some(self.samples.len())
                && (4..=MAX_POPULATION as usize).contains(&self.samples.len())
        });
        require(sound, "distribution", "does not fit the space and the generation")
    }
}
