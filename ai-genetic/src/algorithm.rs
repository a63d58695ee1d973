//! What a search needs from the algorithm that it drives.

use rand::Rng;

use crate::cost::Cost;
use crate::search::Retrial;
use crate::{Direction, Error, Settings, Space};

/// A way of proposing genomes and learning from their scores: [`Ga`](crate::Ga),
/// [`Cmaes`](crate::Cmaes), [`MapElites`](crate::MapElites) or [`Nsga2`](crate::Nsga2). A
/// [`Search`](crate::Search) drives it. Name this trait to write code that works with all of them;
/// it cannot be implemented elsewhere.
pub trait Algorithm: Sized {
    /// The genomes that it searches.
    type Space: Space;
    /// What an evaluation gives: an `f64`; for MAP-Elites an `f64` and the measures; for NSGA-II
    /// [`Scores`](crate::Scores).
    type Score;

    /// The genomes that it searches.
    fn space(&self) -> &Self::Space;

    /// The direction of the single score, if the algorithm decides that and not the settings.
    #[doc(hidden)]
    fn direction(&self) -> Option<Direction> {
        None
    }

    /// Fits its defaults to the settings, before a new search checks it.
    #[doc(hidden)]
    fn prepare(&mut self, _settings: &Settings) {}

    /// Refuses a score of the wrong shape.
    #[doc(hidden)]
    fn check_score(&self, _score: &Self::Score) -> Result<(), Error> {
        Ok(())
    }

    /// Sees each score as it is told, in any order, to store what [`read`](Self::read) leaves out.
    #[doc(hidden)]
    fn keep(&mut self, _slot: Slot, _score: &Self::Score) {}

    /// Reduces what an evaluation gave to a score and, if there is a grid, a cell.
    #[doc(hidden)]
    fn read(&self, score: Self::Score) -> (f64, Option<u32>);

    /// Makes `batch` the next generation, reusing the genomes that are in it. It is never empty.
    #[doc(hidden)]
    fn propose(&mut self, batch: &mut Vec<GenomeOf<Self>>, run: Run<'_>, rng: &mut impl Rng);

    /// Sees each candidate once, in order, even if the budget cuts its generation short.
    #[doc(hidden)]
    fn note(&mut self, _slot: usize, _genome: &GenomeOf<Self>, _mark: Mark) {}

    /// Takes a whole generation, and leaves in `batch` genomes that may be overwritten.
    #[doc(hidden)]
    fn learn(&mut self, batch: &mut Vec<GenomeOf<Self>>, costs: &[Cost], run: Run<'_>);

    /// The few genomes that it believes in most, the likeliest first.
    #[doc(hidden)]
    fn favourites(&self) -> Vec<GenomeOf<Self>>;

    /// Whether the latest generation was a gain, if the single score cannot tell.
    #[doc(hidden)]
    fn advanced(&self) -> Option<bool> {
        None
    }

    /// The most individuals that its archive can have after `more` candidates. The archive is those
    /// whose scores it reports as results.
    #[doc(hidden)]
    fn archive_size(&self, _more: usize) -> usize {
        0
    }

    /// The archive's genomes, at the start of a round of validation.
    #[doc(hidden)]
    fn archive(&mut self) -> Vec<GenomeOf<Self>> {
        Vec::new()
    }

    /// Replaces the archive's scores with the results of that round, which are in the same order.
    #[doc(hidden)]
    fn revise(&mut self, _results: &[Retrial]) {}

    /// Checks the settings, and the state against the size of the generation under way, if any.
    #[doc(hidden)]
    fn check(&self, batch: Option<usize>, run: Run<'_>) -> Result<(), Error>;
}

/// The type of an algorithm's genomes.
pub type GenomeOf<A> = <<A as Algorithm>::Space as Space>::Genome;

/// The search's side of things.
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

/// One evaluation's result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mark {
    pub(crate) cost: Cost,
    pub(crate) cell: Option<u32>,
}

/// The largest generation.
pub(crate) const MAX_POPULATION: u32 = 100_000;

/// The weight of the newest generation in an average that leans on the last fifth of a run.
pub(crate) fn recent_share(generation: u64) -> f64 {
    6.0 / (generation as f64 + 6.0)
}

/// Makes `batch[slot]` a copy of `genome`, in the memory that is there if there is any.
#[inline]
pub(crate) fn place<'a, G: Clone>(batch: &'a mut Vec<G>, slot: usize, genome: &G) -> &'a mut G {
    match batch.get_mut(slot) {
        Some(old) => old.clone_from(genome),
        None => batch.push(genome.clone()),
    }
    &mut batch[slot]
}
