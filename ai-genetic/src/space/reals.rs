//! Real-valued genomes with bounds.

use std::ops::RangeInclusive;

use rand::Rng;

use super::differential::{self, Step};
use super::domain::{Domain, Kind, Numeric};
use super::{Cut, MAX_GENES, Space, check_genes};
use crate::error::within;
use crate::{Error, Recipe, crossover, draw, mutation};

/// A crossover operator for real genes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum RealCrossover {
    /// [`crossover::blend`] (BLX-α) with this α, from 0 to 10. Start with 0.5.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    Blend(f64),
    /// [`crossover::simulated_binary`] (SBX) with this distribution index, from 0 to 1,000.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    SimulatedBinary(f64),
    /// Discrete crossover, which copies whole genes from either parent.
    Cut(Cut),
    /// The default. Each child gets either a step along the differences between three mates, as in
    /// differential evolution, or a blend. Blends are more frequent with over 10 genes.
    #[doc(alias = "differential evolution")]
    Differential,
}

/// A mutation operator for real genes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum RealMutation {
    /// [`mutation::any_scale`], the default.
    AnyScale,
    /// [`mutation::gaussian`] with this standard deviation, as a fraction of the range. From 0 to
    /// 1.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    Gaussian(f64),
    /// [`mutation::reset`].
    Reset,
}

/// The space of lists of bounded real numbers, such as weights, speeds or thresholds. See
/// [`Cmaes`](crate::Cmaes) for an example.
#[doc(alias = "continuous")]
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Reals {
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    bounds: Vec<[f64; 2]>,
    /// The crossover operator. The default is [`RealCrossover::Differential`].
    pub crossover: RealCrossover,
    /// The mutation operator. The default is [`RealMutation::AnyScale`].
    pub mutation: RealMutation,
    /// The number of genes that one mutation changes, from 1 to 2²⁰. The default, `None`, changes
    /// one, and each further gene with probability ½.
    pub mutations: Option<u32>,
}

impl Reals {
    /// Creates a space of `genes` genes with the same bounds.
    ///
    /// # Errors
    /// As for [`with_bounds`](Self::with_bounds).
    pub fn new(genes: usize, range: RangeInclusive<f64>) -> Result<Self, Error> {
        check_genes(genes, None)?;
        Self::with_bounds(std::iter::repeat_n(range.into_inner().into(), genes))
    }

    /// Creates a space with one gene for each `[low, high]`. Equal bounds hold a gene fixed.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a gene's bounds are reversed or not within ±1e100, or the number of
    /// genes is not from 1 to 2²⁰.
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
        self.clamp_to_bounds(child);
    }

    fn clamp_to_bounds(&self, genome: &mut [f64]) {
        for (gene, &bounds) in genome.iter_mut().zip(&self.bounds) {
            *gene = mutation::clamp_to_bounds(*gene, bounds);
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
            RealCrossover::Blend(alpha) => crossover::blend(child, mate, alpha, rng),
            RealCrossover::SimulatedBinary(index) => {
                crossover::simulated_binary(child, mate, index, rng);
            }
        }
        self.clamp_to_bounds(child);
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
        for _ in 0..draw::mutation_count(self.mutations, rng) {
            let index = draw::below(genome.len(), rng);
            if let Some((gene, &bounds)) = genome.get_mut(index).zip(self.bounds.get(index)) {
                *gene = match self.mutation {
                    RealMutation::AnyScale => mutation::any_scale(*gene, bounds, rng),
                    RealMutation::Gaussian(fraction) => {
                        mutation::gaussian(*gene, bounds, fraction, rng)
                    }
                    RealMutation::Reset => mutation::reset(bounds, rng),
                };
            }
        }
    }

    /// The root mean square difference between the genes, each as a fraction of its range.
    fn distance(&self, a: &Vec<f64>, b: &Vec<f64>) -> f64 {
        let free = a.iter().zip(b).zip(&self.bounds).filter(|(_, [low, high])| low < high);
        let differences = free.map(|((a, b), [low, high])| (a - b) / (high - low));
        (differences.fold(0.0, |sum, fraction| sum + fraction * fraction) / a.len().max(1) as f64)
            .sqrt()
    }

    /// Exits early, because most pairs that a hall of fame compares are clearly too far apart after
    /// a few genes.
    #[inline]
    fn is_within(&self, a: &Vec<f64>, b: &Vec<f64>, limit: f64) -> bool {
        let too_far = 1.001 * limit * limit * a.len() as f64;
        let mut sum = 0.0;
        for ((a, b), [low, high]) in a.iter().zip(b).zip(&self.bounds) {
            let fraction = if low < high { (a - b) / (high - low) } else { 0.0 };
            sum += fraction * fraction;
            if sum > too_far {
                return false;
            }
        }
        self.distance(a, b) < limit
    }

    /// Comparing every gene vectorises, and is faster than an unpredictable early exit. The shift
    /// drops the sign of a zero.
    #[inline]
    fn same(&self, a: &Vec<f64>, b: &Vec<f64>) -> bool {
        a.len() == b.len()
            && a.iter().zip(b).fold(0, |bits, (a, b)| bits | (a - b).to_bits()) << 1 == 0
    }

    fn approach(&self, genome: &mut Vec<f64>, other: &Vec<f64>, fraction: f64) -> bool {
        for (gene, other) in genome.iter_mut().zip(other) {
            *gene += (other - *gene) * fraction;
        }
        self.clamp_to_bounds(genome);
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
        // Only a gene that fails gets its name formatted.
        let is_invalid = |&[low, high]: &[f64; 2]| !(-1e100 <= low && low <= high && high <= 1e100);
        if let Some(gene) = self.bounds.iter().position(is_invalid) {
            let [low, high] = self.bounds[gene];
            within(&format!("lower bound of gene {gene}"), low, -1e100..=1e100)?;
            within(&format!("upper bound of gene {gene}"), high, low..=1e100)?;
        }
        if let RealMutation::Gaussian(fraction) = self.mutation {
            within("standard deviation of Gaussian mutation", fraction, 0.0..=1.0)?;
        }
        match self.crossover {
            RealCrossover::Blend(alpha) => within("alpha of blend crossover", alpha, 0.0..=10.0),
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
