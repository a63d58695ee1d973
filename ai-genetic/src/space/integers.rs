//! Integer genomes with bounds.

use std::ops::RangeInclusive;

use rand::Rng;

use super::{MAX_GENES, Space, check_genes};
use crate::error::within;
use crate::{Error, Recipe, crossover, draw, mutation};

/// A discrete crossover operator, which copies whole genes from either parent.
#[doc(alias = "Crossover")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Cut {
    /// [`crossover::uniform`], the default.
    #[default]
    Uniform,
    /// [`crossover::one_point`].
    OnePoint,
    /// [`crossover::two_point`].
    TwoPoint,
}

impl Cut {
    #[inline]
    pub(super) fn apply<T: Copy>(self, child: &mut [T], mate: &[T], rng: &mut impl Rng) {
        match self {
            Self::Uniform => crossover::uniform(child, mate, rng),
            Self::OnePoint => crossover::one_point(child, mate, rng),
            Self::TwoPoint => crossover::two_point(child, mate, rng),
        }
    }
}

/// The space of lists of bounded integers, such as counts, levels or indices.
///
/// ```
/// use ai_genetic::{Ga, Integers, Search, Settings};
///
/// let mut search = Search::new(Ga::new(Integers::new(3, 0..=20)?), Settings::default())?;
/// let best = search.run(|counts, _| counts.iter().map(|count| (count - 7).abs() as f64).sum())?;
/// assert_eq!(best.genome, [7, 7, 7]);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Integers {
    bounds: Vec<[i64; 2]>,
    /// The crossover operator. The default is uniform.
    pub crossover: Cut,
    /// Whether the values are ordinal, so that close numbers have similar effects. The default is
    /// `true`, which uses [`mutation::creep`]. Set it to `false` for categories, which uses
    /// [`mutation::reset_integer`].
    pub ordered: bool,
    /// The number of genes that one mutation changes, from 1 to 2²⁰. The default, `None`, changes
    /// one, and each further gene with probability ½.
    pub mutations: Option<u32>,
}

impl Integers {
    /// Creates a space of `genes` genes with the same bounds.
    ///
    /// # Errors
    /// [`Error::Invalid`] if `range` is empty, or `genes` is not from 1 to 2²⁰.
    pub fn new(genes: usize, range: RangeInclusive<i64>) -> Result<Self, Error> {
        check_genes(genes, None)?;
        Self::with_bounds(std::iter::repeat_n(range.into_inner().into(), genes))
    }

    /// Creates a space with one gene for each inclusive `[low, high]`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a gene's bounds are reversed, or the number of genes is not from 1 to
    /// 2²⁰.
    pub fn with_bounds(bounds: impl IntoIterator<Item = [i64; 2]>) -> Result<Self, Error> {
        let bounds = bounds.into_iter().take(MAX_GENES + 1).collect();
        let space = Self { bounds, crossover: Cut::Uniform, ordered: true, mutations: None };
        space.check().map(|()| space)
    }

    /// Each gene's lowest and highest value.
    pub fn bounds(&self) -> &[[i64; 2]] {
        &self.bounds
    }
}

impl Space for Integers {
    type Genome = Vec<i64>;

    fn random(&self, rng: &mut impl Rng) -> Vec<i64> {
        self.bounds.iter().map(|&bounds| mutation::reset_integer(bounds, rng)).collect()
    }

    fn cross(&self, child: &mut Vec<i64>, mate: &Vec<i64>, rng: &mut impl Rng) {
        self.crossover.apply(child, mate, rng);
    }

    fn mutate(&self, genome: &mut Vec<i64>, rng: &mut impl Rng) {
        for _ in 0..draw::mutation_count(self.mutations, rng) {
            let index = draw::below(genome.len(), rng);
            if let Some((gene, &bounds)) = genome.get_mut(index).zip(self.bounds.get(index)) {
                *gene = if self.ordered {
                    mutation::creep(*gene, bounds, rng)
                } else {
                    mutation::reset_integer(bounds, rng)
                };
            }
        }
    }

    /// The mean difference between the genes, each as a fraction of its range. Different categories
    /// count as 1.
    fn distance(&self, a: &Vec<i64>, b: &Vec<i64>) -> f64 {
        let differences = a.iter().zip(b).zip(&self.bounds).map(|((a, &b), &[low, high])| {
            let gap = a.abs_diff(b);
            let range = high.abs_diff(low).max(1);
            if self.ordered { gap as f64 / range as f64 } else { gap.min(1) as f64 }
        });
        differences.sum::<f64>() / a.len().max(1) as f64
    }

    fn is_metric(&self) -> bool {
        true
    }

    fn contains(&self, genome: &Vec<i64>) -> bool {
        let mut genes = genome.iter().zip(&self.bounds);
        genome.len() == self.bounds.len()
            && genes.all(|(gene, [low, high])| low <= gene && gene <= high)
    }

    fn scales_population(&self) -> bool {
        true
    }

    fn recipe(&self) -> Recipe {
        Recipe::for_genes(self.bounds.len())
    }

    fn check(&self) -> Result<(), Error> {
        check_genes(self.bounds.len(), self.mutations)?;
        match self.bounds.iter().enumerate().find(|(_, [low, high])| low > high) {
            Some((gene, &[low, high])) => {
                within(&format!("upper bound of gene {gene}"), high, low..=i64::MAX)
            }
            None => Ok(()),
        }
    }
}
