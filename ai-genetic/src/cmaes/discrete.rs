//! Integer and categorical genes in CMA-ES.
//!
//! Once a rounded gene's standard deviation is well below 1, every sample has the same value, and
//! the gene is stuck. A *margin* prevents that: a minimum probability that a sample has another
//! value (Hamano and others, "CMA-ES with Margin", 2022). Here it is the probability of a step to
//! an adjacent value.
//!
//! A categorical gene has no order for a normal distribution to use. It has a probability for each
//! option instead, with the same margin.

use rand::Rng;

use super::fold;
use super::gaussian::Gaussian;
use crate::draw;
use crate::space::domain::{Domain, Kind};

/// The margin of each discrete gene. About a fifth of the samples then differ from the mean in
/// some gene, which leaves the better half of a generation to refine the real genes.
pub(super) fn margin(domains: impl Iterator<Item = Domain>) -> f64 {
    let discrete = domains.filter(|domain| domain.kind != Kind::Real && domain.is_free());
    (0.2 / discrete.count() as f64).min(0.15)
}

/// An integer gene of one sample that the margin moved to an adjacent value.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Nudge {
    pub slot: usize,
    pub axis: usize,
    /// How far the mean must move to give that value.
    pub shift: f64,
}

/// Moves each integer gene of a sample by one with probability `margin`, and records that in
/// `nudges`.
///
/// The normal distribution is left to converge. Widening it instead would let the failed samples of
/// converged genes distort the covariance of all the others.
pub(super) fn nudge(
    slot: usize,
    genome: &mut [f64],
    gaussian: &Gaussian,
    domains: impl Iterator<Item = Domain>,
    margin: f64,
    nudges: &mut Vec<Nudge>,
    rng: &mut impl Rng,
) {
    for (axis, (gene, domain)) in genome.iter_mut().zip(domains).enumerate() {
        if domain.kind != Kind::Integer || !domain.is_free() || !draw::chance(margin, rng) {
            continue;
        }
        let [low, high] = domain.bounds;
        let up = *gene <= low || *gene < high && draw::chance(0.5, rng);
        let old = domain.normalise(*gene);
        *gene += if up { 1.0 } else { -1.0 };
        let shift = (domain.normalise(*gene) - old) * fold::slope(gaussian.mean[axis]);
        nudges.push(Nudge { slot, axis, shift });
    }
}

/// Pulls the mean of each converged integer gene toward the centre of its value's interval. Nothing
/// else holds it there, and at the interval's edge half of the samples would round to another
/// value.
pub(super) fn recentre(gaussian: &mut Gaussian, domains: impl Iterator<Item = Domain>) {
    for (axis, domain) in domains.enumerate().filter(|(_, domain)| domain.kind == Kind::Integer) {
        let mean = gaussian.mean[axis];
        let value = domain.value(fold::to_unit(mean));
        let cell = domain.normalise(value + 0.5) - domain.normalise(value - 0.5);
        if gaussian.deviation(axis) < cell / 2.0 {
            let gap = fold::from_unit(domain.normalise(value)) - fold::reflect(mean);
            gaussian.mean[axis] += 0.3 * gap * fold::slope(mean);
        }
    }
}

/// The distribution of one categorical gene.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Categorical {
    /// The index of the gene.
    pub axis: usize,
    probabilities: Vec<f64>,
}

impl Categorical {
    /// A distribution for each categorical gene: even, or favouring the options of a `guess`.
    pub fn all(domains: impl Iterator<Item = Domain>, guess: Option<&[f64]>) -> Vec<Self> {
        let choices = domains.enumerate().filter(|(_, domain)| domain.kind == Kind::Choice);
        let new = |(axis, domain): (usize, Domain)| {
            let options = domain.bounds[1] + 1.0;
            let favour = if guess.is_some() { 0.75 } else { 0.0 };
            let mut probabilities = vec![(1.0 - favour) / options; options as usize];
            probabilities[guess.map_or(0, |genome| genome[axis] as usize)] += favour;
            Self { axis, probabilities }
        };
        choices.map(new).collect()
    }

    /// Draws an option: uniformly with probability `margin`, and otherwise from the distribution.
    pub fn sample(&self, margin: f64, rng: &mut impl Rng) -> f64 {
        if draw::chance(margin, rng) {
            return draw::below(self.probabilities.len(), rng) as f64;
        }
        let mut remaining = draw::unit(rng);
        let drawn = self.probabilities.iter().position(|probability| {
            remaining -= probability;
            remaining < 0.0
        });
        drawn.map_or_else(|| self.likeliest(), |option| option as f64)
    }

    pub fn likeliest(&self) -> f64 {
        let options = self.probabilities.iter().enumerate();
        options.max_by(|a, b| a.1.total_cmp(b.1)).map_or(0.0, |(option, _)| option as f64)
    }

    /// Moves toward the options of the better samples, given with weights that sum to 1.
    pub fn update<'a>(&mut self, winners: impl Iterator<Item = (&'a Vec<f64>, f64)>, rate: f64) {
        for probability in &mut self.probabilities {
            // Tiny values are dropped, because subnormal numbers are slow.
            *probability = if *probability < 1e-30 { 0.0 } else { *probability * (1.0 - rate) };
        }
        for (genome, weight) in winners {
            if let Some(probability) = self.probabilities.get_mut(genome[self.axis] as usize) {
                *probability += rate * weight;
            }
        }
    }

    /// Whether this has the same gene and number of options as `other`, and valid probabilities.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.axis, self.probabilities.len()) == (other.axis, other.probabilities.len())
            && self.probabilities.iter().all(|probability| (0.0..=1.001).contains(probability))
    }
}
