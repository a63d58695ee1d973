//! What a search needs from the algorithm that it drives.

use rand::Rng;

use crate::cost::Cost;
use crate::{Error, Settings, Space};

/// A way of proposing genomes and learning from their scores: [`Ga`](crate::Ga),
/// [`Cmaes`](crate::Cmaes) or [`MapElites`](crate::MapElites). A [`Search`](crate::Search) drives
/// it. Name this trait to write code that works with all three; it cannot be implemented elsewhere.
pub trait Algorithm: Sized {
    /// The genomes that it searches.
    type Space: Space;
    /// What an evaluation gives: an `f64`, or for MAP-Elites an `f64` and the measures.
    type Score;

    /// The genomes that it searches.
    fn space(&self) -> &Self::Space;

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
