//! Validation: new trials for the hall of fame, a grid's elites or a Pareto front, at the end of a
//! noisy search.
//!
//! Those individuals were selected for their scores, so the scores are biased (the winner's curse).
//! Each one gets the mean of trials that played no part in selecting it.

use super::round::Round;
use crate::cost::Cost;
use crate::statistics::Moments;

/// The number of trials for each individual, if the budget allows.
const MAX_TRIALS: u64 = 60;

/// The evaluations that `kept` individuals get out of a `budget`: a fifth of it at most, but at
/// least one each.
pub(super) fn trials_for(kept: usize, budget: u64) -> u64 {
    (budget / 5).min(MAX_TRIALS * kept as u64).max(kept as u64)
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Validation<G> {
    /// These take the slots in rotation. The hall of fame's come first, and then the algorithm's.
    pub genomes: Vec<G>,
    pub from_hall: usize,
    #[cfg_attr(feature = "serde", serde(rename = "sheet"))]
    pub round: Round,
    /// If this round only chooses the hall's members, the trials that are left for the next one.
    pub later: Option<usize>,
}

/// The result of one individual's new trials.
#[derive(Clone, Debug)]
pub struct Retrial {
    /// The mean of the trials that did not fail, or a failure if all did.
    pub(crate) cost: Cost,
    pub(crate) trials: u32,
    /// The slots of this individual's trials.
    pub(crate) slots: std::iter::StepBy<std::ops::Range<usize>>,
}

impl<G> Validation<G> {
    /// The result of each individual that had a trial, in order.
    pub fn results(&self) -> Vec<Retrial> {
        let scores = &self.round.scores;
        let result = |first: usize| {
            let slots = (first..scores.len()).step_by(self.genomes.len());
            let costs = slots.clone().filter_map(|slot| Some(scores[slot]?.cost));
            let Moments { count: trials, mean, .. } =
                Moments::of(costs.filter(|cost| !cost.failed()).map(Cost::get));
            Retrial { cost: Cost::new(mean), trials, slots }
        };
        (0..self.genomes.len().min(scores.len())).map(result).collect()
    }
}
