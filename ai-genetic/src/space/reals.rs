//! Real genes, each with bounds.

use std::ops::RangeInclusive;

use rand::Rng;

use super::{Cut, MAX_GENES, Space, check_genes};
use crate::error::within;
use crate::{Error, crossover, draw, mutation};

/// How real genes are mixed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum RealCrossover {
    /// [`crossover::blend`] with this reach, from 0 to 10. The default is 0.5.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    Blend(f64),
    /// [`crossover::simulated_binary`] with this index, from 0 to 1,000.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    SimulatedBinary(f64),
    /// Whole genes from either parent.
    Cut(Cut),
}

/// How a real gene is changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum RealMutation {
    /// [`mutation::any_scale`], the default.
    AnyScale,
    /// [`mutation::gaussian`] with this share of the range, from 0 to 1.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    Gaussian(f64),
    /// [`mutation::reset`].
    Reset,
}

/// Genomes that are lists of real numbers: weights, speeds, thresholds.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Reals {
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    bounds: Vec<[f64; 2]>,
    /// How two parents are mixed.
    pub crossover: RealCrossover,
    /// How a gene is changed.
    pub mutation: RealMutation,
    /// How many genes a mutation changes. `None` is one, and each further one half as often.
    pub mutations: Option<u32>,
}

impl Reals {
    /// `genes` genes with the same bounds.
    pub fn new(genes: usize, range: RangeInclusive<f64>) -> Result<Self, Error> {
        check_genes(genes, None)?;
        Self::with_bounds(std::iter::repeat_n(range.into_inner().into(), genes))
    }

    /// A gene for each `[low, high]`, within ±1e100. Equal bounds hold a gene fixed.
    pub fn with_bounds(bounds: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, Error> {
        let space = Self {
            bounds: bounds.into_iter().take(MAX_GENES + 1).collect(),
            crossover: RealCrossover::Blend(0.5),
            mutation: RealMutation::AnyScale,
            mutations: None,
        };
        space.check().map(|()| space)
    }

    /// Each gene's lowest and highest value.
    pub fn bounds(&self) -> &[[f64; 2]] {
        &self.bounds
    }

    fn confine(&self, genome: &mut [f64]) {
        for (gene, &bounds) in genome.iter_mut().zip(&self.bounds) {
            *gene = mutation::confine(*gene, bounds);
        }
    }
}

impl Space for Reals {
    type Genome = Vec<f64>;

    fn random(&self, rng: &mut impl Rng) -> Vec<f64> {
        self.bounds.iter().map(|&bounds| mutation::reset(bounds, rng)).collect()
    }

    #[inline]
    fn cross(&self, child: &mut Vec<f64>, mate: &Vec<f64>, rng: &mut impl Rng) {
        match self.crossover {
            RealCrossover::Cut(Cut::Uniform) => return crossover::uniform_reals(child, mate, rng),
            RealCrossover::Cut(cut) => return cut.apply(child, mate, rng),
            RealCrossover::Blend(reach) => crossover::blend(child, mate, reach, rng),
            RealCrossover::SimulatedBinary(index) => {
                crossover::simulated_binary(child, mate, index, rng);
            }
        }
        self.confine(child);
    }

    fn mutate(&self, genome: &mut Vec<f64>, rng: &mut impl Rng) {
        for _ in 0..draw::several(self.mutations, rng) {
            let place = draw::below(genome.len(), rng);
            if let Some((gene, &bounds)) = genome.get_mut(place).zip(self.bounds.get(place)) {
                *gene = match self.mutation {
                    RealMutation::AnyScale => mutation::any_scale(*gene, bounds, rng),
                    RealMutation::Gaussian(share) => mutation::gaussian(*gene, bounds, share, rng),
                    RealMutation::Reset => mutation::reset(bounds, rng),
                };
            }
        }
    }

    /// The root mean square of the genes' differences, each as a share of its range.
    fn distance(&self, a: &Vec<f64>, b: &Vec<f64>) -> f64 {
        let free = a.iter().zip(b).zip(&self.bounds).filter(|(_, [low, high])| low < high);
        let shares = free.map(|((a, b), [low, high])| (a - b) / (high - low));
        (shares.fold(0.0, |sum, share| sum + share * share) / a.len().max(1) as f64).sqrt()
    }

    /// Looking at every gene is faster than stopping at a place that cannot be predicted.
    #[inline]
    fn same(&self, a: &Vec<f64>, b: &Vec<f64>) -> bool {
        a.len() == b.len()
            && a.iter().zip(b).fold(0, |bits, (a, b)| bits | (a - b).to_bits()) << 1 == 0
    }

    fn approach(&self, genome: &mut Vec<f64>, other: &Vec<f64>, share: f64) -> bool {
        genome.iter_mut().zip(other).for_each(|(gene, other)| *gene += (other - *gene) * share);
        self.confine(genome);
        true
    }

    fn contains(&self, genome: &Vec<f64>) -> bool {
        genome.len() == self.bounds.len()
            && genome
                .iter()
                .zip(&self.bounds)
                .all(|(gene, [low, high])| (low..=high).contains(&gene))
    }

    fn check(&self) -> Result<(), Error> {
        check_genes(self.bounds.len(), self.mutations)?;
        for (gene, &[low, high]) in self.bounds.iter().enumerate() {
            within(&format!("lower bound of gene {gene}"), low, -1e100..=1e100)?;
            within(&format!("upper bound of gene {gene}"), high, low..=1e100)?;
        }
        if let RealMutation::Gaussian(share) = self.mutation {
            within("share of a Gaussian step", share, 0.0..=1.0)?;
        }
        match self.crossover {
            RealCrossover::Blend(reach) => within("reach of a blend", reach, 0.0..=10.0),
            RealCrossover::SimulatedBinary(index) => within("SBX index", index, 0.0..=1000.0),
            RealCrossover::Cut(_) => Ok(()),
        }
    }
}
