//! Real genes, each with bounds.

use std::ops::RangeInclusive;

use rand::Rng;

use super::differential::{self, Step};
use super::domain::{Domain, Kind, Numeric};
use super::{Cut, MAX_GENES, Space, check_genes};
use crate::error::within;
use crate::{Error, Recipe, crossover, draw, mutation};

/// How real genes are mixed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum RealCrossover {
    /// [`crossover::blend`] with this reach, from 0 to 10. 0.5 is a good first value.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    Blend(f64),
    /// [`crossover::simulated_binary`] with this index, from 0 to 1,000.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    SimulatedBinary(f64),
    /// Whole genes from either parent.
    Cut(Cut),
    /// The default. Each child gets a step along the differences between three mates, as in
    /// differential evolution, in all genes or in a few; or else, and more often with over 10 genes,
    /// a blend.
    Differential,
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
            crossover: RealCrossover::Differential,
            mutation: RealMutation::AnyScale,
            mutations: None,
        };
        space.check().map(|()| space)
    }

    /// Each gene's lowest and highest value.
    pub fn bounds(&self) -> &[[f64; 2]] {
        &self.bounds
    }

    fn take_step<'a, R: Rng>(
        &self,
        step: Step,
        child: &mut [f64],
        mut mates: impl FnMut(&mut R) -> &'a Vec<f64>,
        rng: &mut R,
    ) {
        let [first, second, third] = [(); 3].map(|()| mates(rng));
        let others = first.iter().zip(second).zip(third);
        for (gene, ((&first, &second), &third)) in child.iter_mut().zip(others) {
            *gene = step.apply(*gene, [first, second, third], rng);
        }
        self.confine(child);
    }

    fn confine(&self, genome: &mut [f64]) {
        for (gene, &bounds) in genome.iter_mut().zip(&self.bounds) {
            *gene = mutation::confine(*gene, bounds);
        }
    }
}

impl Numeric for Reals {
    fn domains(&self) -> impl ExactSizeIterator<Item = Domain> + Clone {
        self.bounds.iter().map(|&bounds| Domain::new(Kind::Real, bounds, false))
    }
}

impl Space for Reals {
    type Genome = Vec<f64>;

    fn random(&self, rng: &mut impl Rng) -> Vec<f64> {
        self.bounds.iter().map(|&bounds| mutation::reset(bounds, rng)).collect()
    }

    #[inline]
    fn cross(&self, child: &mut Vec<f64>, mate: &Vec<f64>, rng: &mut impl Rng) {
        if self.crossover == RealCrossover::Differential {
            // One mate has no difference to step along.
            return self.take_step(Step::Blend, child, |_| mate, rng);
        }
        self.cross_many(child, |_| mate, rng);
    }

    #[inline]
    fn cross_many<'a, R: Rng>(
        &self,
        child: &mut Vec<f64>,
        mut mates: impl FnMut(&mut R) -> &'a Vec<f64>,
        rng: &mut R,
    ) {
        if self.crossover == RealCrossover::Differential {
            return self.take_step(Step::draw(child.len(), rng), child, mates, rng);
        }
        let mate = mates(rng);
        match self.crossover {
            RealCrossover::Differential => {}
            RealCrossover::Cut(Cut::Uniform) => return crossover::uniform_reals(child, mate, rng),
            RealCrossover::Cut(cut) => return cut.apply(child, mate, rng),
            RealCrossover::Blend(reach) => crossover::blend(child, mate, reach, rng),
            RealCrossover::SimulatedBinary(index) => {
                crossover::simulated_binary(child, mate, index, rng);
            }
        }
        self.confine(child);
    }

    fn cross_on_front<'a, R: Rng>(
        &self,
        child: &mut Vec<f64>,
        mates: impl FnMut(&mut R) -> &'a Vec<f64>,
        rng: &mut R,
    ) {
        if self.crossover == RealCrossover::Differential {
            self.take_step(Step::draw_for_front(child.len(), rng), child, mates, rng);
        } else {
            self.cross_many(child, mates, rng);
        }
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

    /// Most pairs that a hall of fame compares are plainly too far apart after a few genes.
    #[inline]
    fn is_within(&self, a: &Vec<f64>, b: &Vec<f64>, limit: f64) -> bool {
        let too_far = 1.001 * limit * limit * a.len() as f64;
        let mut sum = 0.0;
        for ((a, b), [low, high]) in a.iter().zip(b).zip(&self.bounds) {
            let share = if low < high { (a - b) / (high - low) } else { 0.0 };
            sum += share * share;
            if sum > too_far {
                return false;
            }
        }
        self.distance(a, b) < limit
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

    fn is_metric(&self) -> bool {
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
            RealCrossover::Cut(_) | RealCrossover::Differential => Ok(()),
        }
    }

    fn scales_population(&self) -> bool {
        true
    }

    fn recipe(&self) -> Recipe {
        match self.crossover {
            RealCrossover::Differential => differential::recipe(self.bounds.len()),
            _ => Recipe::for_genes(self.bounds.len()),
        }
    }
}
