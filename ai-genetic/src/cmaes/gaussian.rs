//! The multivariate normal distribution that CMA-ES samples, and its update.
//!
//! A sample is mean + σ · diag(scales) · A · z, where σ is the step size and z is standard normal.
//! The covariance matrix is never stored or factorised. Its square root A is updated directly, as
//! in the matrix adaptation evolution strategy (Beyer and Sendhoff, 2017), so every generation
//! takes the same quadratic time. The learning rates are those of Akimoto and Hansen (2020), with
//! negative weights for the worse half (active CMA). The diagonal form has no A, and learns only
//! the scales.

use rand::Rng;

use super::matrix::{self, Term, Update, add_scaled, dot};
use crate::draw;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Gaussian {
    pub mean: Vec<f64>,
    /// The step size σ.
    pub step: f64,
    pub scales: Vec<f64>,
    /// A, row by row; empty in the diagonal form.
    pub root: Vec<f64>,
    /// The length of each row of A.
    pub lengths: Vec<f64>,
    /// The evolution paths for the step size and for the covariance: decaying sums of the selected
    /// z.
    pub paths: [Vec<f64>; 2],
    pub updates: u32,
    /// z for each sample of the current generation.
    pub normals: Vec<f64>,
    /// A · z for each sample.
    pub shaped: Vec<f64>,
}

/// The variance effective selection mass μ_eff: the number of equal weights that these are
/// equivalent to.
fn effective_count(weights: &[f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    sum * sum / dot(weights, weights)
}

/// The recombination weight of each rank. The better half sums to 1, and the rest to −1.
pub(super) fn rank_weights(count: usize) -> Vec<f64> {
    let weight = |rank| libm::log((count + 1) as f64 / (2 * rank) as f64);
    let mut weights = Vec::from_iter((1..=count).map(weight));
    let (good, bad) = weights.split_at_mut(count / 2);
    for half in [good, bad] {
        let total = half.iter().sum::<f64>().abs();
        for weight in half {
            *weight /= total;
        }
    }
    weights
}

/// The learning rates of the covariance.
struct Rates {
    /// The cumulation rate of the evolution path, c_c.
    path: f64,
    /// The rate of the rank-one update from the path, c_1.
    rank_one: f64,
    /// The rate of the rank-μ update from the samples, c_μ.
    rank_mu: f64,
    /// The multiplier of the negative weights.
    negative: f64,
}

impl Rates {
    /// The rates for a covariance with `degrees_of_freedom` degrees of freedom for each gene.
    fn new(genes: f64, degrees_of_freedom: f64, weights: &[f64]) -> Self {
        let (good, bad) = weights.split_at(weights.len() / 2);
        let mu_effective = effective_count(good);
        let count = weights.len() as f64;
        let rank_one = 1.0
            / (2.0 * (degrees_of_freedom + 1.0) * libm::pow(genes + 1.0, 0.75)
                + mu_effective / 2.0);
        let rank_mu_ratio = mu_effective + 1.0 / mu_effective - 2.0 + count / (2.0 * (count + 5.0));
        let rank_mu = (rank_mu_ratio * rank_one).min(1.0 - rank_one);
        let negative =
            (1.0 + rank_one / rank_mu).min(1.0 + 2.0 * effective_count(bad) / (mu_effective + 2.0));
        Self { path: (mu_effective * rank_one).sqrt() / 2.0, rank_one, rank_mu, negative }
    }

    /// The rate of a sample with this weight and this z.
    fn of_sample(&self, weight: f64, normal: &[f64]) -> f64 {
        if weight >= 0.0 {
            return self.rank_mu * weight;
        }
        // Without the division, one long and bad sample could flatten the distribution.
        self.rank_mu * weight * self.negative * normal.len() as f64 / dot(normal, normal).max(1e-12)
    }

    /// The sum of all the rates, by which the old covariance decays.
    fn total(&self) -> f64 {
        self.rank_one + self.rank_mu * (1.0 - self.negative)
    }
}

impl Gaussian {
    pub fn new(mean: Vec<f64>, step: f64, diagonal: bool) -> Self {
        let genes = mean.len();
        let mut root = vec![0.0; if diagonal { 0 } else { genes * genes }];
        for value in root.iter_mut().step_by(genes + 1) {
            *value = 1.0;
        }
        Self {
            mean,
            step,
            scales: vec![1.0; genes],
            root,
            lengths: vec![1.0; genes],
            paths: [(); 2].map(|()| vec![0.0; genes]),
            updates: 0,
            normals: Vec::new(),
            shaped: Vec::new(),
        }
    }

    /// The number of samples in the current generation.
    pub fn population(&self) -> usize {
        self.normals.len() / self.mean.len().max(1)
    }

    /// The standard deviation along one axis.
    pub fn deviation(&self, axis: usize) -> f64 {
        self.step * self.scales[axis] * self.lengths[axis]
    }

    /// Draws a generation of `count` samples.
    pub fn sample(&mut self, count: usize, rng: &mut impl Rng) {
        let genes = self.mean.len();
        self.normals.resize(count * genes, 0.0);
        draw::fill_normal(&mut self.normals, rng);
        if self.root.is_empty() {
            return self.shaped.clone_from(&self.normals);
        }
        orthogonalise(&mut self.normals, genes);
        self.shaped.resize(count * genes, 0.0);
        matrix::multiply(&self.root, genes, &self.normals, &mut self.shaped);
    }

    /// The coordinates of one sample.
    pub fn point(&self, slot: usize) -> impl Iterator<Item = f64> + '_ {
        let offsets = self.shaped[slot * self.mean.len()..].iter().zip(&self.scales);
        self.mean
            .iter()
            .zip(offsets)
            .map(|(mean, (offset, scale))| mean + self.step * scale * offset)
    }

    /// Learns from the generation, given its slots with the best first, and their [`rank_weights`].
    pub fn update(&mut self, order: &[usize], weights: &[f64]) {
        let genes = self.mean.len();
        let size = genes as f64;
        let good = &weights[..weights.len() / 2];
        let mu_effective = effective_count(good);
        // Recombination: move the mean by the weighted average of the better half.
        let [normal_move, shaped_move] = [&self.normals, &self.shaped].map(|samples| {
            let mut sum = vec![0.0; genes];
            for (&weight, &slot) in good.iter().zip(order) {
                add_scaled(&mut sum, weight, &samples[slot * genes..][..genes]);
            }
            sum
        });
        for ((mean, scale), moved) in self.mean.iter_mut().zip(&self.scales).zip(shaped_move) {
            *mean += self.step * scale * moved;
        }

        // Update the evolution paths. `expected` approximates the mean length of a standard normal
        // vector.
        let accumulate = |path: &mut Vec<f64>, rate: f64, switch: f64| {
            let gain = switch * (rate * (2.0 - rate) * mu_effective).sqrt();
            for (value, moved) in path.iter_mut().zip(&normal_move) {
                *value = (1.0 - rate) * *value + gain * moved;
            }
        };
        let step_rate = (mu_effective + 2.0) / (size + mu_effective + 3.0);
        accumulate(&mut self.paths[0], step_rate, 1.0);
        self.updates = self.updates.saturating_add(1);
        let expected = size.sqrt() * (1.0 - 1.0 / (4.0 * size) + 1.0 / (21.0 * size * size));
        let relative_path_length = dot(&self.paths[0], &self.paths[0]).sqrt() / expected;
        let bias_correction =
            (1.0 - libm::pow(1.0 - step_rate, 2.0 * f64::from(self.updates))).sqrt();
        // The Heaviside switch h_σ: while the step size is far too small, a long path says nothing
        // about the covariance.
        let heaviside =
            f64::from(relative_path_length / bias_correction < 1.4 + 2.0 / (size + 1.0));
        let degrees_of_freedom = if self.root.is_empty() { 1.0 } else { (size + 1.0) / 2.0 };
        let rates = Rates::new(size, degrees_of_freedom, weights);
        accumulate(&mut self.paths[1], rates.path, heaviside);
        if self.root.is_empty() {
            self.update_scales(order, weights, &rates);
        } else {
            self.update_root(order, weights, &rates);
        }

        // Cumulative step-size adaptation. Orthogonal samples make the path less noisy, so the
        // usual damping is reduced by a fifth.
        let large_population = (((mu_effective - 1.0) / (size + 1.0)).sqrt() - 1.0).max(0.0);
        let damping = 0.8 * (1.0 + step_rate + 2.0 * large_population);
        self.step *= libm::exp((step_rate / damping * (relative_path_length - 1.0)).min(1.0));
        for axis in 0..genes {
            // Cap the deviation at the width of the bounds. Beyond that, folded samples are just
            // uniform.
            self.scales[axis] /= self.deviation(axis).max(1.0);
        }
    }

    fn update_scales(&mut self, order: &[usize], weights: &[f64], rates: &Rates) {
        let genes = self.mean.len();
        let mut gains = Vec::from_iter(self.paths[1].iter().map(|x| rates.rank_one * x * x));
        for (&weight, &slot) in weights.iter().zip(order) {
            let normal = &self.normals[slot * genes..][..genes];
            let rate = rates.of_sample(weight, normal);
            for (gain, value) in gains.iter_mut().zip(normal) {
                *gain += rate * value * value;
            }
        }
        for (scale, gain) in self.scales.iter_mut().zip(gains) {
            *scale *= libm::exp(((gain - rates.total()) / 2.0).clamp(-1.0, 1.0));
        }
    }

    /// Multiplies A by I + Δ/2, which is nearly the square root of the covariance's change, I + Δ.
    fn update_root(&mut self, order: &[usize], weights: &[f64], rates: &Rates) {
        let genes = self.mean.len();
        // Even if every bad sample lies along one line, the distribution keeps a width along it.
        let negative = rates.negative.min(0.8 / (rates.rank_mu * genes as f64));
        let rates = Rates { negative, ..*rates };
        let mut shaped_path = vec![0.0; genes];
        matrix::multiply(&self.root, genes, &self.paths[1], &mut shaped_path);
        let path =
            Term { weight: rates.rank_one / 2.0, vector: &self.paths[1], product: &shaped_path };
        let samples = weights.iter().zip(order).map(|(&weight, &slot)| {
            let [vector, product] =
                [&self.normals, &self.shaped].map(|all| &all[slot * genes..][..genes]);
            Term { weight: rates.of_sample(weight, vector) / 2.0, vector, product }
        });
        let terms = Vec::from_iter(samples.chain([path]));
        let update = Update { keep: 1.0 - rates.total() / 2.0, terms: &terms };
        update.apply(&mut self.root, &mut self.lengths);
        // The path must keep its meaning, A · path, although A has changed.
        self.paths[1] = update.solve(&self.paths[1]);
    }

    /// Whether the step, the scales and A are still far from the ends of an `f64`'s range.
    pub fn is_in_range(&self) -> bool {
        let mut factors = self.scales.iter().chain(&self.lengths).chain([&self.step]);
        factors.all(|factor| (1e-80..=1e80).contains(factor))
    }

    /// Whether every list has its length for `genes` axes, and only finite numbers.
    pub fn is_consistent(&self, genes: usize) -> bool {
        let is_valid =
            |list: &Vec<f64>, length| list.len() == length && list.iter().all(|x| x.is_finite());
        let mut vectors = self.paths.iter().chain([&self.mean, &self.scales, &self.lengths]);
        vectors.all(|list| is_valid(list, genes))
            && (self.root.is_empty() || is_valid(&self.root, genes.saturating_mul(genes)))
            && [&self.normals, &self.shaped]
                .iter()
                .all(|list| is_valid(list, self.population() * genes))
            && self.step > 0.0
            && self.step.is_finite()
    }
}

/// Orthogonal sampling: makes each group of vectors mutually orthogonal by Gram–Schmidt, and keeps
/// their lengths. Each is still standard normal, and together they cover the directions more
/// evenly.
fn orthogonalise(vectors: &mut [f64], genes: usize) {
    // The cost is quadratic in the size of a group.
    const MAX_GROUP: usize = 32;
    for group in vectors.chunks_mut(MAX_GROUP.min(genes) * genes) {
        let mut squares = [0.0; MAX_GROUP];
        for index in 0..group.len() / genes {
            let (earlier, rest) = group.split_at_mut(index * genes);
            let vector = &mut rest[..genes];
            squares[index] = dot(vector, vector).max(f64::MIN_POSITIVE);
            for (other, square) in earlier.chunks_exact(genes).zip(squares) {
                add_scaled(vector, -dot(vector, other) / square, other);
            }
            let scale = (squares[index] / dot(vector, vector).max(1e-200)).sqrt();
            for value in vector {
                *value *= scale;
            }
        }
    }
}
