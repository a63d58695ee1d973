//! The interface between a search and the algorithm that it drives.

use rand::Rng;

use crate::cost::Cost;
use crate::search::Retrial;
use crate::{Direction, Error, Settings, Space};

/// An evolutionary algorithm: [`Ga`](crate::Ga), [`Cmaes`](crate::Cmaes),
/// [`MapElites`](crate::MapElites) or [`Nsga2`](crate::Nsga2).
///
/// An algorithm proposes genomes and learns from their fitness, and a [`Search`](crate::Search)
/// drives it. Use this trait to write code that works with all four. It cannot be implemented
/// outside this crate.
pub trait Algorithm: Sized {
    /// The type of the search space.
    type Space: Space;
    /// The result of one fitness evaluation: an `f64` for the GA and CMA-ES, an `f64` and the
    /// behaviour descriptors for MAP-Elites, and [`Scores`](crate::Scores) for NSGA-II.
    #[doc(alias = "Fitness")]
    type Score;

    /// The search space.
    fn space(&self) -> &Self::Space;

    /// The direction of optimisation, if the algorithm overrides the settings.
    #[doc(hidden)]
    fn direction(&self) -> Option<Direction> {
        None
    }

    /// Adjusts the defaults to the settings, before a new search validates them.
    #[doc(hidden)]
    fn prepare(&mut self, _settings: &Settings) {}

    /// Rejects a score of the wrong shape.
    #[doc(hidden)]
    fn check_score(&self, _score: &Self::Score) -> Result<(), Error> {
        Ok(())
    }

    /// Receives each score as it is told, in any order, to store what [`read`](Self::read)
    /// discards.
    #[doc(hidden)]
    fn store_score(&mut self, _slot: Slot, _score: &Self::Score) {}

    /// Reduces a score to one fitness value and, for MAP-Elites, a cell.
    #[doc(hidden)]
    fn read(&self, score: Self::Score) -> (f64, Option<u32>);

    /// Fills `batch` with the next generation, which is never empty. Existing genomes are
    /// overwritten to reuse their memory.
    #[doc(hidden)]
    fn propose(&mut self, batch: &mut Vec<GenomeOf<Self>>, run: Run<'_>, rng: &mut impl Rng);

    /// Receives each evaluated candidate once, in slot order, even if the budget ends its
    /// generation early.
    #[doc(hidden)]
    fn observe(&mut self, _slot: usize, _genome: &GenomeOf<Self>, _mark: Evaluation) {}

    /// Learns from a complete generation. The genomes left in `batch` may be overwritten.
    #[doc(hidden)]
    fn learn(&mut self, batch: &mut Vec<GenomeOf<Self>>, costs: &[Cost], run: Run<'_>);

    /// A few candidates for the final result under noise, most promising first.
    #[doc(hidden)]
    fn best_guesses(&self) -> Vec<GenomeOf<Self>>;

    /// Whether the latest generation was an improvement, if one fitness value cannot show that.
    #[doc(hidden)]
    fn advanced(&self) -> Option<bool> {
        None
    }

    /// The maximum size of the archive after `more` further candidates. The archive is the set of
    /// individuals that the algorithm reports as results.
    #[doc(hidden)]
    fn archive_size(&self, _more: usize) -> usize {
        0
    }

    /// The archive's genomes, at the start of a round of validation.
    #[doc(hidden)]
    fn archive(&mut self) -> Vec<GenomeOf<Self>> {
        Vec::new()
    }

    /// Replaces the archive's fitness values with the results of that round, which are in the same
    /// order.
    #[doc(hidden)]
    fn revise(&mut self, _results: &[Retrial]) {}

    /// Validates the settings, and checks the state against the size of the current generation, if
    /// there is one.
    #[doc(hidden)]
    fn check(&self, batch: Option<usize>, run: Run<'_>) -> Result<(), Error>;
}

/// The type of an algorithm's genomes.
pub type GenomeOf<A> = <<A as Algorithm>::Space as Space>::Genome;

/// The state of the search that an algorithm may read.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    pub(crate) settings: &'a Settings,
    /// How many generations are complete.
    pub(crate) generation: u64,
}

/// A candidate's position in its round.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Generation(usize),
    Validation(usize),
}

/// The result of one evaluation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Mark"))]
pub struct Evaluation {
    pub(crate) cost: Cost,
    pub(crate) cell: Option<u32>,
}

/// The maximum size of a generation.
pub(crate) const MAX_POPULATION: u32 = 100_000;

/// The weight of the newest generation in a running average that is dominated by the last fifth of
/// a run.
pub(crate) fn recency_weight(generation: u64) -> f64 {
    6.0 / (generation as f64 + 6.0)
}

/// Sets `batch[slot]` to a copy of `genome`, reusing the slot's memory if the slot exists.
#[inline]
pub(crate) fn copy_into<'a, G: Clone>(batch: &'a mut Vec<G>, slot: usize, genome: &G) -> &'a mut G {
    match batch.get_mut(slot) {
        Some(old) => old.clone_from(genome),
        None => batch.push(genome.clone()),
    }
    &mut batch[slot]
}
