//! One run of CMA-ES, from a start or restart until it converges.

use rand::Rng;

use super::discrete::{self, Categorical, Nudge};
use super::fold;
use super::gaussian::{Gaussian, rank_weights};
use crate::Numeric;
use crate::algorithm::{copy_into, recency_weight};
use crate::cost::Cost;
use crate::space::domain::Kind;

/// The number of generations in which samples outside the bounds are penalised.
const EARLY_GENERATIONS: u32 = 60;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Attempt {
    pub gaussian: Gaussian,
    pub choices: Vec<Categorical>,
    pub nudges: Vec<Nudge>,
    /// The average of the recent means, in normalised coordinates.
    pub average: Vec<f64>,
    /// The latest generation's best genome, if it had one.
    pub leader: Option<Vec<f64>>,
    /// The smoothed median cost.
    pub level: Cost,
    /// The lowest single cost.
    pub best: Cost,
    /// Generations since `best` improved.
    pub idle: u32,
    /// The number of consecutive generations whose costs were too close together to be worth
    /// refining.
    pub flat: u32,
}

impl Attempt {
    pub fn new(gaussian: Gaussian, choices: Vec<Categorical>) -> Self {
        let average = gaussian.mean.iter().map(|&mean| fold::to_unit(mean)).collect();
        let [level, best] = [Cost::FAILED; 2];
        Self {
            gaussian,
            choices,
            nudges: Vec::new(),
            average,
            leader: None,
            level,
            best,
            idle: 0,
            flat: 0,
        }
    }

    /// The genome at the average of the recent means.
    pub fn centre(&self, space: &impl Numeric) -> Vec<f64> {
        let values =
            space.domains().zip(&self.average).map(|(domain, &fraction)| domain.value(fraction));
        let mut genome = Vec::from_iter(values);
        for choice in &self.choices {
            genome[choice.axis] = choice.likeliest();
        }
        genome
    }

    /// The restart criteria: stagnation, flat fitness, a vanishing step size, or numerical trouble.
    pub fn has_converged(&self, space: &impl Numeric, noisy: bool) -> bool {
        let patience = 50 + 30 * self.average.len() / self.gaussian.population().max(1);
        let stuck = !noisy && self.idle as usize > patience;
        let reals = space.domains().enumerate();
        let reals = reals.filter(|(_, domain)| domain.kind == Kind::Real && domain.is_free());
        let width = reals.map(|(axis, _)| self.gaussian.deviation(axis)).reduce(f64::max);
        stuck
            || self.flat > 10
            || width.is_some_and(|width| width < 1e-15)
            || !self.gaussian.is_in_range()
    }

    /// Makes `batch` a generation of `count` genomes.
    pub fn propose(
        &mut self,
        space: &impl Numeric,
        batch: &mut Vec<Vec<f64>>,
        count: usize,
        rng: &mut impl Rng,
    ) {
        let margin = discrete::margin(space.domains());
        self.nudges.clear();
        self.gaussian.sample(count, rng);
        for slot in 0..count {
            let genome = copy_into(batch, slot, &self.average);
            let point = self.gaussian.point(slot).zip(space.domains());
            for (gene, (position, domain)) in genome.iter_mut().zip(point) {
                *gene = domain.value(fold::to_unit(position));
            }
            let nudges = &mut self.nudges;
            discrete::nudge(slot, genome, &self.gaussian, space.domains(), margin, nudges, rng);
            for choice in &self.choices {
                genome[choice.axis] = choice.sample(margin, rng);
            }
        }
        batch.truncate(count);
    }

    /// Learns from a generation. `record` is the cost of the best earlier run, or `None` under
    /// noise.
    pub fn learn(
        &mut self,
        space: &impl Numeric,
        batch: &[Vec<f64>],
        costs: &[Cost],
        record: Option<Cost>,
    ) {
        let mut order = Vec::from_iter(0..costs.len());
        order.sort_by_key(|&slot| costs[slot]);
        let best = costs[order[0]];
        // Without noise the worst third is ignored, because the margin deliberately spoils a few
        // samples.
        let last = if record.is_some() { costs.len() * 2 / 3 } else { costs.len() - 1 };
        let spread = costs[order[last]].get() - best.get();
        // If the spread is a small fraction of the gap to the record, refining will not close that
        // gap.
        let gap = record.map_or(0.0, |record| self.best.min(best).get() - record.get());
        let flat =
            best == costs[order[last]] || spread < (1e-14 * best.get().abs()).max(0.03 * gap);
        self.flat = if flat { self.flat.saturating_add(1) } else { 0 };
        self.idle = if best < self.best { 0 } else { self.idle.saturating_add(1) };
        self.best = self.best.min(best);
        self.level = self.level.smoothed(&mut costs.to_vec());
        self.leader = (!best.failed()).then(|| batch[order[0]].clone());

        let weights = rank_weights(costs.len());
        // A small generation that is shared by many genes says little about each of them.
        let rate = (0.1 * costs.len() as f64 / self.average.len() as f64).min(0.3);
        for choice in &mut self.choices {
            let winners = order.iter().zip(&weights).take(costs.len() / 2);
            choice.update(winners.map(|(&slot, &weight)| (&batch[slot], weight)), rate);
        }
        for nudge in &self.nudges {
            if let Some(rank) = order[..order.len() / 2].iter().position(|&slot| slot == nudge.slot)
            {
                // Twice the weight, so that one clear winner carries the mean over the threshold.
                self.gaussian.mean[nudge.axis] += nudge.shift * (2.0 * weights[rank]).min(1.0);
            }
        }
        if self.gaussian.updates < EARLY_GENERATIONS {
            self.penalise_out_of_bounds(&mut order);
        }
        let fraction = recency_weight(self.gaussian.updates.into());
        self.gaussian.update(&order, &weights);
        discrete::recentre(&mut self.gaussian, space.domains());
        for (average, &mean) in self.average.iter_mut().zip(&self.gaussian.mean) {
            *average += (fold::to_unit(mean) - *average) * fraction;
        }
    }

    /// Penalises the rank of samples by how far outside the bounds they lie.
    ///
    /// The fold bends a straight valley where it meets a bound, and a distribution that drifts
    /// there while it is still wide needs thousands of evaluations to escape. Later generations
    /// have no penalty, so an optimum on a bound is still found exactly.
    fn penalise_out_of_bounds(&self, order: &mut [usize]) {
        let mut keys = vec![Cost::FAILED; order.len()];
        for (rank, &slot) in order.iter().enumerate() {
            let excesses = self.gaussian.point(slot).enumerate().map(|(axis, position)| {
                (position - position.clamp(0.0, 1.0)) / self.gaussian.deviation(axis)
            });
            let outside = excesses.map(|excess| excess * excess).sum::<f64>().sqrt();
            keys[slot] = Cost::new(rank as f64 / order.len() as f64 + 0.5 * outside);
        }
        order.sort_by_key(|&slot| keys[slot]);
    }

    pub fn is_consistent(&self, space: &impl Numeric) -> bool {
        let genes = space.domains().len();
        let choices = Categorical::all(space.domains(), None);
        self.gaussian.is_consistent(genes)
            && self.average.len() == genes
            && self.nudges.iter().all(|nudge| nudge.axis < genes && nudge.shift.abs() <= 1.0)
            && self.leader.iter().all(|genome| space.contains(genome))
            && self.choices.len() == choices.len()
            && self.choices.iter().zip(&choices).all(|(own, fresh)| own.is_like(fresh))
    }
}
