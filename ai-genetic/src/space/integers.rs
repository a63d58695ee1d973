//! Whole-number genes, each with bounds.

use std::ops::RangeInclusive;

use rand::Rng;

use super::{MAX_GENES, Space, check_genes};
use crate::error::within;
use crate::{Error, Recipe, crossover, draw, mutation};

/// Which whole genes a child takes from its second parent.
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

/// Genomes that are lists of whole numbers: counts, levels, or choices from a list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Integers {
    bounds: Vec<[i64; 2]>,
    /// How two parents are mixed.
    pub crossover: Cut,
    /// Whether near numbers mean near things, as they do by default. If so a gene mutates by
    /// [`mutation::creep`]. Clear it for choices, where any other value is as near as the next.
    pub ordered: bool,
    /// How many genes a mutation changes. `None` is one, and each further one half as often.
    pub mutations: Option<u32>,
}

impl Integers {
    /// `genes` genes with the same bounds.
    pub fn new(genes: usize, range: RangeInclusive<i64>) -> Result<Self, Error> {
        check_genes(genes, None)?;
        Self::with_bounds(std::iter::repeat_n(range.into_inner().into(), genes))
    }

    /// A gene for each `[low, high]`, both ends included.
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
        for _ in 0..draw::several(self.mutations, rng) {
            let place = draw::below(genome.len(), rng);
            if let Some((gene, &bounds)) = genome.get_mut(place).zip(self.bounds.get(place)) {
                *gene = match self.ordered {
                    true => mutation::creep(*gene, bounds, rng),
                    false => mutation::reset_integer(bounds, rng),
                };
            }
        }
    }

    /// The mean of the genes' differences, each as a share of its range, or 1 for unlike choices.
    fn distance(&self, a: &Vec<i64>, b: &Vec<i64>) -> f64 {
        let shares = a.iter().zip(b).zip(&self.bounds).map(|((a, &b), &[low, high])| {
            let (gap, range) = (a.abs_diff(b), high.abs_diff(low).max(1));
            if self.ordered { gap as f64 / range as f64 } else { gap.min(1) as f64 }
        });
        shares.sum::<f64>() / a.len().max(1) as f64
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
        self.bounds.iter().enumerate().try_for_each(|(gene, &[low, high])| {
            within(&format!("upper bound of gene {gene}"), high, low..=i64::MAX)
        })
    }
}
