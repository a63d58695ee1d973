//! Genomes that put the same items in different orders.

use rand::Rng;

use super::{Space, check_genes};
use crate::{Error, Recipe, Selection, Survival, crossover, mutation};

/// How two orderings are mixed.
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

/// How an ordering is changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Reorder {
    /// [`mutation::swap`].
    Swap,
    /// [`mutation::reverse`].
    Reverse,
    /// [`mutation::insert`].
    Insert,
    /// One of those three, chosen afresh each time.
    Any,
    /// For tours, the default: a [`Ga`](crate::Ga) whose children compete with their own parents
    /// first descends from one tour, by 2-opt and Or-opt moves between towns that it has found to
    /// be close. Only at a local optimum does it start a population. Anywhere else, and under noise,
    /// this is `Reverse`.
    Guided,
}

/// Genomes that hold each of `0..n` once: a patrol route, a build order, a line-up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Permutations {
    items: usize,
    round_trip: bool,
    /// How two parents are mixed.
    pub crossover: Splice,
    /// How a genome is changed.
    pub mutation: Reorder,
}

impl Permutations {
    /// Round trips, where what matters is who is next to whom, and not where the list starts or
    /// which way it runs. A GA begins with a [local search](Reorder::Guided). It then breeds by
    /// inver-over, and each child competes with its own parent.
    pub fn tours(items: usize) -> Result<Self, Error> {
        let (crossover, mutation) = (Splice::InverOver, Reorder::Guided);
        check_genes(items, None).map(|()| Self { items, round_trip: true, crossover, mutation })
    }

    /// Sequences and assignments, where what matters is each item's place.
    pub fn orders(items: usize) -> Result<Self, Error> {
        let (crossover, mutation) = (Splice::PartiallyMapped, Reorder::Any);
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

    /// For tours, the share of one's legs that the other lacks. For orders, the share of the places
    /// that hold different items.
    fn distance(&self, a: &Vec<u32>, b: &Vec<u32>) -> f64 {
        let count = a.len();
        let unlike = match self.round_trip.then(|| crossover::places(b)).flatten() {
            Some(places) => {
                let place = |step: usize| places.get(a[step % count] as usize);
                let gaps =
                    (0..count).filter_map(|step| Some(place(step)?.abs_diff(*place(step + 1)?)));
                gaps.filter(|gap| (2..count - 1).contains(gap)).count()
            }
            None => a.iter().zip(b).filter(|(a, b)| a != b).count(),
        };
        unlike as f64 / count.max(1) as f64
    }

    fn is_metric(&self) -> bool {
        true
    }

    fn has_local_search(&self) -> bool {
        self.round_trip && self.mutation == Reorder::Guided
    }

    fn towns(genome: &Vec<u32>) -> &[u32] {
        genome
    }

    fn towns_mut(genome: &mut Vec<u32>) -> &mut [u32] {
        genome
    }

    fn contains(&self, genome: &Vec<u32>) -> bool {
        genome.len() == self.items && crossover::places(genome).is_some()
    }

    fn check(&self) -> Result<(), Error> {
        check_genes(self.items, None)
    }

    fn scales_population(&self) -> bool {
        true
    }

    fn recipe(&self) -> Recipe {
        let (selection, survival) = (Selection::Tournament(1), Survival::Parent);
        match self.crossover {
            Splice::InverOver => Recipe { selection, survival, mutation: 0.0, ..Recipe::default() },
            Splice::Order | Splice::PartiallyMapped => Recipe::for_genes(self.items),
        }
    }
}
