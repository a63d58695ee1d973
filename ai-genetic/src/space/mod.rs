//! The kinds of genome.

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

/// The most genes in a genome.
const MAX_GENES: usize = 1 << 20;

fn check_genes(genes: usize, mutations: Option<u32>) -> Result<(), Error> {
    within("number of genes", genes, 1..=MAX_GENES)?;
    within("mutations", mutations.unwrap_or(1), 1..=MAX_GENES as u32)
}

/// A set of genomes, and how to breed them. Implement it to evolve a type of your own.
///
/// Draw `u32`, `u64` or floats, and never a `usize`, if runs must repeat on wasm.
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
pub trait Space {
    /// One individual's genes.
    type Genome: Clone + PartialEq;

    /// A genome from anywhere in the space.
    fn random(&self, rng: &mut impl Rng) -> Self::Genome;

    /// Mixes `mate` into `child`, which starts as a copy of the other parent.
    fn cross(&self, child: &mut Self::Genome, mate: &Self::Genome, rng: &mut impl Rng);

    /// Makes a random change, usually a small one.
    fn mutate(&self, genome: &mut Self::Genome, rng: &mut impl Rng);

    /// How unlike two genomes are, from 0 for the same to 1. The hall of fame asks.
    fn distance(&self, a: &Self::Genome, b: &Self::Genome) -> f64;

    /// Whether [`distance`](Self::distance) is symmetric and obeys the triangle inequality. If so, a
    /// large hall of fame can skip most comparisons. The default is `false`, which is always safe.
    fn is_metric(&self) -> bool {
        false
    }

    /// Whether the distance is under `limit`.
    #[doc(hidden)]
    #[inline]
    fn is_within(&self, a: &Self::Genome, b: &Self::Genome, limit: f64) -> bool {
        self.distance(a, b) < limit
    }

    /// Whether its recipe's population is only a default, which noise and starting genomes raise.
    #[doc(hidden)]
    fn scales_population(&self) -> bool {
        false
    }

    /// Whether a GA begins with the local search for tours.
    #[doc(hidden)]
    fn has_local_search(&self) -> bool {
        false
    }

    /// A genome's towns, for that local search.
    #[doc(hidden)]
    fn towns(_genome: &Self::Genome) -> &[u32] {
        &[]
    }

    /// The same, to change them.
    #[doc(hidden)]
    fn towns_mut(_genome: &mut Self::Genome) -> &mut [u32] {
        &mut []
    }

    /// Crosses with as many mates as the operator wants. By default that is one.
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

    /// Crosses for [`Nsga2`](crate::Nsga2), whose members lie far apart along a Pareto front. By
    /// default that is [`cross_many`](Self::cross_many).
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

    /// Whether two genomes are equal. A GA asks of every child, and mutates one that is a mere copy.
    #[inline]
    fn same(&self, a: &Self::Genome, b: &Self::Genome) -> bool {
        a == b
    }

    /// Moves `genome` by `share` of the way to `other`, and says whether that has a meaning here.
    /// If so, a noisy search can return an average of its best, in which their errors cancel.
    fn approach(&self, _genome: &mut Self::Genome, _other: &Self::Genome, _share: f64) -> bool {
        false
    }

    /// Whether a genome that was given or loaded belongs to the space.
    fn contains(&self, _genome: &Self::Genome) -> bool {
        true
    }

    /// Refuses a space that cannot be searched. A search asks when it is made or loaded.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The recipe that [`Ga::new`](crate::Ga::new) uses.
    fn recipe(&self) -> Recipe {
        Recipe::default()
    }
}
