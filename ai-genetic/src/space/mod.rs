//! Search spaces: genome representations, with their crossover and mutation operators.

mod bits;
mod differential;
pub(crate) mod domain;
mod gene;
mod integers;
mod mixed;
mod permutations;
mod reals;

use rand::Rng;

pub use self::bits::{BitString, Bits};
pub use self::domain::Numeric;
pub use self::gene::{Gene, Value};
pub use self::integers::{Cut, Integers};
pub use self::mixed::Mixed;
pub use self::permutations::{Permutations, Reorder, Splice};
pub use self::reals::{RealCrossover, RealMutation, Reals};
use crate::error::within;
use crate::{Error, Recipe};

/// The maximum number of genes in a genome.
const MAX_GENES: usize = 1 << 20;

fn check_genes(genes: usize, mutations: Option<u32>) -> Result<(), Error> {
    within("number of genes", genes, 1..=MAX_GENES)?;
    within("mutations", mutations.unwrap_or(1), 1..=MAX_GENES as u32)
}

/// A search space: a genome representation, with its crossover and mutation operators. Implement it
/// to evolve your own type.
///
/// To stay deterministic on wasm, draw `u32`, `u64` or floats, and never a `usize`.
///
/// ```
/// use ai_genetic::{Ga, Search, Settings, Space, crossover, rand::{Rng, RngExt}};
///
/// struct Names;
/// impl Space for Names {
///     type Genome = [u8; 5];
///     fn random(&self, rng: &mut impl Rng) -> [u8; 5] {
///         [(); 5].map(|()| rng.random_range(b'a'..=b'z'))
///     }
///     fn cross(&self, child: &mut [u8; 5], mate: &[u8; 5], rng: &mut impl Rng) {
///         crossover::uniform(child, mate, rng);
///     }
///     fn mutate(&self, name: &mut [u8; 5], rng: &mut impl Rng) {
///         name[rng.random_range(0..5u32) as usize] = rng.random_range(b'a'..=b'z');
///     }
///     fn distance(&self, a: &[u8; 5], b: &[u8; 5]) -> f64 {
///         a.iter().zip(b).filter(|(a, b)| a != b).count() as f64 / 5.0
///     }
/// }
///
/// let mut search = Search::new(Ga::new(Names), Settings::default())?;
/// assert_eq!(&search.run(|name, _| Names.distance(name, b"troll"))?.genome, b"troll");
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[doc(alias = "Genotype", alias = "Representation")]
pub trait Space {
    /// The genes of one individual.
    #[doc(alias = "Chromosome")]
    type Genome: Clone + PartialEq;

    /// A random genome, for the initial population.
    fn random(&self, rng: &mut impl Rng) -> Self::Genome;

    /// Crossover: mixes `mate` into `child`, which starts as a copy of the other parent.
    #[doc(alias = "crossover")]
    fn cross(&self, child: &mut Self::Genome, mate: &Self::Genome, rng: &mut impl Rng);

    /// Mutation: makes a random change, usually a small one.
    fn mutate(&self, genome: &mut Self::Genome, rng: &mut impl Rng);

    /// The distance between two genomes, from 0 (identical) to 1. The hall of fame uses it.
    fn distance(&self, a: &Self::Genome, b: &Self::Genome) -> f64;

    /// Whether [`distance`](Self::distance) is symmetric and obeys the triangle inequality. If so,
    /// a large hall of fame can skip most comparisons. The default is `false`, which is always
    /// safe.
    fn is_metric(&self) -> bool {
        false
    }

    /// Whether the distance is under `limit`.
    #[doc(hidden)]
    #[inline]
    fn is_within(&self, a: &Self::Genome, b: &Self::Genome, limit: f64) -> bool {
        self.distance(a, b) < limit
    }

    /// Whether the recipe's population is only a default, which noise and starting genomes may
    /// increase.
    #[doc(hidden)]
    fn scales_population(&self) -> bool {
        false
    }

    /// Whether a GA begins with the local search for tours.
    #[doc(hidden)]
    fn has_local_search(&self) -> bool {
        false
    }

    /// A genome's cities, for that local search.
    #[doc(hidden)]
    fn cities(_genome: &Self::Genome) -> &[u32] {
        &[]
    }

    /// A genome's cities, for the local search to change.
    #[doc(hidden)]
    fn cities_mut(_genome: &mut Self::Genome) -> &mut [u32] {
        &mut []
    }

    /// Multi-parent crossover: calls `mate` for as many mates as the operator needs. The default
    /// uses one.
    #[inline]
    fn cross_many<'a, R: Rng>(
        &self,
        child: &mut Self::Genome,
        mut mate: impl FnMut(&mut R) -> &'a Self::Genome,
        rng: &mut R,
    ) where
        Self::Genome: 'a,
    {
        self.cross(child, mate(rng), rng);
    }

    /// Crossover for [`Nsga2`](crate::Nsga2), whose members are spread along a Pareto front. The
    /// default is [`cross_many`](Self::cross_many).
    #[inline]
    fn cross_on_front<'a, R: Rng>(
        &self,
        child: &mut Self::Genome,
        mate: impl FnMut(&mut R) -> &'a Self::Genome,
        rng: &mut R,
    ) where
        Self::Genome: 'a,
    {
        self.cross_many(child, mate, rng);
    }

    /// Whether two genomes are equal. A GA mutates any child that equals its parent.
    #[inline]
    fn same(&self, a: &Self::Genome, b: &Self::Genome) -> bool {
        a == b
    }

    /// Interpolates `genome` toward `other` by `fraction`, and returns whether the space supports
    /// that. The default returns `false`.
    ///
    /// If it does, a noisy search can return an average of its best genomes, in which their errors
    /// cancel.
    #[doc(alias = "lerp")]
    fn approach(&self, _genome: &mut Self::Genome, _other: &Self::Genome, _share: f64) -> bool {
        false
    }

    /// Whether a starting or loaded genome belongs to the space. The default accepts all.
    fn contains(&self, _genome: &Self::Genome) -> bool {
        true
    }

    /// Validates the space. A search calls this when it is created or loaded.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the space cannot be searched. The default never fails.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The GA settings that [`Ga::new`](crate::Ga::new) uses.
    fn recipe(&self) -> Recipe {
        Recipe::default()
    }
}
