//! The normal distribution that CMA-ES samples, and how it learns.
//!
//! A sample is mean + step · diag(scales) · A · z, where z is standard normal. The covariance is
//! never stored or factorised: its square root A is updated directly, as in Beyer and Sendhoff's
//! matrix adaptation, so every generation takes the same time, in the square of the genes. The
//! rates are those of Akimoto and Hansen (2020), with negative weights for the worse half. The
//! diagonal form has no A, and learns only the scales.

use rand::Rng;

use super::matrix::{self, Term, Update, add_scaled, dot};
use crate::draw;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Gaussian {
    pub mean: Vec<f64>,
    pub step: f64,
    pub scales: Vec<f64>,
    /// A, row by row; empty in the diagonal form.
    pub root: Vec<f64>,
    /// The length of each row of A.
    pub lengths: Vec<f64>,
    /// The evolution paths, which are fading sums of the winning z: for the step and the shape.
    pub paths: [Vec<f64>; 2],
    pub updates: u32,
    /// The generation under way, sample by sample: z, and A · z.
    pub normals: Vec<f64>,
    pub shaped: Vec<f64>,
}

/// How many equal weights these are worth.
fn effective_count(weights: &[f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    sum * sum / dot(weights, weights)
}

/// The weight of each rank. Those of the better half sum to 1, and the others to −1.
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

/// How fast a covariance learns from its path and from a generation.
struct Rates {
    path: f64,
    rank_one: f64,
    rank_many: f64,
    /// What the negative weights are multiplied by.
    negative: f64,
}

impl Rates {
    /// The rates for a covariance with `freedom` numbers to learn for each gene.
    fn new(genes: f64, freedom: f64, weights: &[f64]) -> Self {
        let (good, bad) = weights.split_at(weights.len() / 2);
        let parents = effective_count(good);
        let count = weights.len() as f64;
        let rank_one = 1.0 / (2.0 * (freedom + 1.0) * libm::pow(genes + 1.0, 0.75) + parents / 2.0);
        let worth = parents + 1.0 / parents - 2.0 + count / (2.0 * (count + 5.0));
        let rank_many = (worth * rank_one).min(1.0 - rank_one);
        let negative =
            (1.0 + rank_one / rank_many).min(1.0 + 2.0 * effective_count(bad) / (parents + 2.0));
        Self { path: (parents * rank_one).sqrt() / 2.0, rank_one, rank_many, negative }
    }

    /// The rate of a sample with this weight and this z.
    fn of_sample(&self, weight: f64, normal: &[f64]) -> f64 {
        if weight >= 0.0 {
            return self.rank_many * weight;
        }
        // Without the division, one long and bad sample could flatten the distribution.
        self.rank_many * weight * self.negative * normal.len() as f64
            / dot(normal, normal).max(1e-12)
    }

    /// The total of all the rates, by which the old covariance fades.
    fn total(&self) -> f64 {
        self.rank_one + self.rank_many * (1.0 - self.negative)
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

    /// How many samples the generation under way has.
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

    /// Where a sample of the generation lies.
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
        let parents = effective_count(good);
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

        let follow = |path: &mut Vec<f64>, rate: f64, share: f64| {
            let gain = share * (rate * (2.0 - rate) * parents).sqrt();
            for (value, moved) in path.iter_mut().zip(&normal_move) {
                *value = (1.0 - rate) * *value + gain * moved;
            }
        };
        let step_rate = (parents + 2.0) / (size + parents + 3.0);
        follow(&mut self.paths[0], step_rate, 1.0);
        self.updates = self.updates.saturating_add(1);
        let expected = size.sqrt() * (1.0 - 1.0 / (4.0 * size) + 1.0 / (21.0 * size * size));
        let pace = dot(&self.paths[0], &self.paths[0]).sqrt() / expected;
        let warmth = (1.0 - libm::pow(1.0 - step_rate, 2.0 * f64::from(self.updates))).sqrt();
        // While the step is far too small, a long path says nothing about the shape.
        let steady = f64::from(pace / warmth < 1.4 + 2.0 / (size + 1.0));
        let freedom = if self.root.is_empty() { 1.0 } else { (size + 1.0) / 2.0 };
        let rates = Rates::new(size, freedom, weights);
        follow(&mut self.paths[1], rates.path, steady);
        if self.root.is_empty() {
            self.update_scales(order, weights, &rates);
        } else {
            self.update_root(order, weights, &rates);
        }

        // Orthogonal samples make the path steadier, so the usual damping is cut by a fifth.
        let crowd = (((parents - 1.0) / (size + 1.0)).sqrt() - 1.0).max(0.0);
        let damping = 0.8 * (1.0 + step_rate + 2.0 * crowd);
        self.step *= libm::exp((step_rate / damping * (pace - 1.0)).min(1.0));
        for axis in 0..genes {
            // Wider than the box, all samples are alike.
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
        let negative = rates.negative.min(0.8 / (rates.rank_many * genes as f64));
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
    pub fn is_sound(&self, genes: usize) -> bool {
        let sound =
            |list: &Vec<f64>, length| list.len() == length && list.iter().all(|x| x.is_finite());
        let mut vectors = self.paths.iter().chain([&self.mean, &self.scales, &self.lengths]);
        vectors.all(|list| sound(list, genes))
            && (self.root.is_empty() || sound(&self.root, genes.saturating_mul(genes)))
            && [&self.normals, &self.shaped]
                .iter()
                .all(|list| sound(list, self.population() * genes))
            && self.step > 0.0
            && self.step.is_finite()
    }
}

/// Turns each group of vectors at right angles to each other, keeping their lengths (Gram-Schmidt).
/// Each is still standard normal, and together they cover the directions more evenly.
fn orthogonalise(vectors: &mut [f64], genes: usize) {
    // The work is in the square of a group's size.
    const MOST: usize = 32;
    for group in vectors.chunks_mut(MOST.min(genes) * genes) {
        let mut squares = [0.0; MOST];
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
