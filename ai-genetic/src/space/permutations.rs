//! Permutation genomes.

use rand::Rng;

use super::{Space, check_genes};
use crate::{Error, Recipe, Selection, Survival, crossover, mutation};

/// A crossover operator for permutations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Splice {
    /// [`crossover::inver_over`].
    InverOver,
    /// [`crossover::order`].
    Order,
    /// [`crossover::partially_mapped`].
    PartiallyMapped,
}

/// A mutation operator for permutations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Reorder {
    /// [`mutation::swap`].
    Swap,
    /// [`mutation::reverse`].
    Reverse,
    /// [`mutation::insert`].
    Insert,
    /// One of those three, chosen at random each time.
    Any,
    /// The default for tours. A [`Ga`](crate::Ga) with [`Survival::Parent`] first runs a local
    /// search on one tour, by 2-opt and Or-opt moves, and starts a population only at a local
    /// optimum. In any other algorithm, and under noise, this acts as `Reverse`.
    #[doc(alias = "local search", alias = "memetic")]
    Guided,
}

/// The space of permutations of `0..n`, such as patrol routes, build orders or line-ups.
///
/// ```
/// use ai_genetic::{Ga, Permutations, Search, Settings};
///
/// // Ten posts along a line. The shortest round trip goes to the far end and back.
/// let length = |tour: &Vec<u32>, _| (0..10).map(|i| f64::from(tour[i].abs_diff(tour[(i + 1) % 10]))).sum();
/// let mut search = Search::new(Ga::new(Permutations::tours(10)?), Settings::default())?;
/// assert_eq!(search.run(length)?.score, 18.0);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Permutations {
    items: usize,
    round_trip: bool,
    /// The crossover operator. The default depends on the constructor.
    pub crossover: Splice,
    /// The mutation operator. The default depends on the constructor.
    pub mutation: Reorder,
}

impl Permutations {
    /// Creates a space of closed tours, as in the travelling salesman problem. Only adjacency
    /// matters, not the starting point or the direction.
    ///
    /// A GA begins with a [local search](Reorder::Guided). It then uses inver-over crossover, and
    /// each child competes with its own parent.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless `items` is from 1 to 2²⁰.
    #[doc(alias = "TSP")]
    pub fn tours(items: usize) -> Result<Self, Error> {
        let crossover = Splice::InverOver;
        let mutation = Reorder::Guided;
        check_genes(items, None).map(|()| Self { items, round_trip: true, crossover, mutation })
    }

    /// Creates a space of sequences or assignments, where each item's position matters. It uses PMX
    /// crossover and [any](Reorder::Any) mutation.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless `items` is from 1 to 2²⁰.
    pub fn orders(items: usize) -> Result<Self, Error> {
        let crossover = Splice::PartiallyMapped;
        let mutation = Reorder::Any;
        check_genes(items, None).map(|()| Self { items, round_trip: false, crossover, mutation })
    }
}

impl Space for Permutations {
    type Genome = Vec<u32>;

    fn random(&self, rng: &mut impl Rng) -> Vec<u32> {
        let mut order = Vec::from_iter(0..self.items as u32);
        mutation::shuffle(&mut order, rng);
        order
    }

    fn cross(&self, child: &mut Vec<u32>, mate: &Vec<u32>, rng: &mut impl Rng) {
        self.cross_many(child, |_| mate, rng);
    }

    fn cross_many<'a, R: Rng>(
        &self,
        child: &mut Vec<u32>,
        mut mate: impl FnMut(&mut R) -> &'a Vec<u32>,
        rng: &mut R,
    ) {
        match self.crossover {
            Splice::InverOver => crossover::inver_over(child, |rng| mate(rng), rng),
            Splice::Order => crossover::order(child, mate(rng), rng),
            Splice::PartiallyMapped => crossover::partially_mapped(child, mate(rng), rng),
        }
    }

    fn mutate(&self, genome: &mut Vec<u32>, rng: &mut impl Rng) {
        match (self.mutation, crate::draw::below(3, rng)) {
            (Reorder::Swap, _) | (Reorder::Any, 0) => mutation::swap(genome, rng),
            (Reorder::Reverse | Reorder::Guided, _) | (Reorder::Any, 1) => {
                mutation::reverse(genome, rng)
            }
            (Reorder::Insert | Reorder::Any, _) => mutation::insert(genome, rng),
        }
    }

    /// For tours, the fraction of edges that are not shared. For orders, the fraction of positions
    /// that hold different items.
    fn distance(&self, a: &Vec<u32>, b: &Vec<u32>) -> f64 {
        let count = a.len();
        let different = match self.round_trip.then(|| crossover::positions(b)).flatten() {
            Some(positions) => {
                let position = |step: usize| positions.get(a[step % count] as usize);
                let gaps = (0..count)
                    .filter_map(|step| Some(position(step)?.abs_diff(*position(step + 1)?)));
                gaps.filter(|gap| (2..count - 1).contains(gap)).count()
            }
            None => a.iter().zip(b).filter(|(a, b)| a != b).count(),
        };
        different as f64 / count.max(1) as f64
    }

    fn is_metric(&self) -> bool {
        true
    }

    fn has_local_search(&self) -> bool {
        self.round_trip && self.mutation == Reorder::Guided
    }

    fn cities(genome: &Vec<u32>) -> &[u32] {
        genome
    }

    fn cities_mut(genome: &mut Vec<u32>) -> &mut [u32] {
        genome
    }

    fn contains(&self, genome: &Vec<u32>) -> bool {
        genome.len() == self.items && crossover::positions(genome).is_some()
    }

    fn check(&self) -> Result<(), Error> {
        check_genes(self.items, None)
    }

    fn scales_population(&self) -> bool {
        true
    }

    fn recipe(&self) -> Recipe {
        let selection = Selection::Tournament(1);
        let survival = Survival::Parent;
        match self.crossover {
            Splice::InverOver => Recipe { selection, survival, mutation: 0.0, ..Recipe::default() },
            Splice::Order | Splice::PartiallyMapped => Recipe::for_genes(self.items),
        }
    }
}
