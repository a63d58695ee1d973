//! New trials for everyone that a noisy search has kept: the hall of fame, a grid's elites, a front.
//!
//! Those individuals were kept for their scores, so the scores are partly luck. At the end each one
//! gets the mean of trials that had no part in choosing it.

use super::sheet::Sheet;
use crate::cost::Cost;
use crate::statistics::moments;

/// The trials that an individual gets if the budget allows.
const MOST_TRIALS: u64 = 60;

/// The evaluations that `kept` individuals get out of a `budget`: a fifth of it at most, but at
/// least one each.
pub(super) fn trials_for(kept: usize, budget: u64) -> u64 {
    (budget / 5).min(MOST_TRIALS * kept as u64).max(kept as u64)
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Validation<G> {
    /// They take the slots in turn. The hall of fame's come first, and then the algorithm's.
    pub genomes: Vec<G>,
    pub from_hall: usize,
    pub sheet: Sheet,
    /// If this round only chooses the hall's members, the trials that are left for the next one.
    pub later: Option<usize>,
}

/// The result of one individual's new trials.
#[derive(Clone, Debug)]
pub struct Retrial {
    /// The mean of the trials that did not fail. It has failed if all of them did.
    pub(crate) cost: Cost,
    pub(crate) trials: u32,
    /// The round's slots that were this individual's.
    pub(crate) slots: std::iter::StepBy<std::ops::Range<usize>>,
}

impl<G> Validation<G> {
    /// The result of each individual that had a trial, in order.
    pub fn results(&self) -> Vec<Retrial> {
        let marks = &self.sheet.marks;
        let result = |first: usize| {
            let slots = (first..marks.len()).step_by(self.genomes.len());
            let costs = slots.clone().filter_map(|slot| Some(marks[slot]?.cost));
            let (trials, mean, _) = moments(costs.filter(|cost| !cost.failed()).map(Cost::get));
            Retrial { cost: Cost::new(mean), trials, slots }
        };
        (0..self.genomes.len().min(marks.len())).map(result).collect()
    }
}
