//! The normal distribution that CMA-ES samples, and how it learns.
//!
//! The rates are the defaults of Hansen's CMA-ES, with negative weights for the worse half. A
//! Cholesky factor stands in for the covariance's square root, which needs no eigenvectors.

use rand::Rng;

use crate::draw;

/// A sample before and after the covariance shaped it.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sample {
    pub normal: Vec<f64>,
    pub shaped: Vec<f64>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Gaussian {
    pub mean: Vec<f64>,
    pub step: f64,
    /// The lower triangle, row by row.
    covariance: Vec<Vec<f64>>,
    /// Where the mean has lately been going, without and with the covariance's shape.
    step_path: Vec<f64>,
    shape_path: Vec<f64>,
    pub updates: u32,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// How many equal weights these are worth.
fn mass(weights: &[f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    sum * sum / dot(weights, weights)
}

impl Gaussian {
    pub fn new(mean: Vec<f64>, step: f64) -> Self {
        let row = |row| (0..=row).map(|column| f64::from(column == row)).collect();
        let (covariance, zeros) = ((0..mean.len()).map(row).collect(), vec![0.0; mean.len()]);
        Self { mean, step, covariance, step_path: zeros.clone(), shape_path: zeros, updates: 0 }
    }

    /// The widest standard deviation along an axis.
    pub fn width(&self) -> f64 {
        let variances = self.covariance.iter().filter_map(|row| row.last().copied());
        self.step * variances.fold(0.0, f64::max).sqrt()
    }

    /// Fills `samples`, unless the distribution has become too thin for the arithmetic.
    pub fn sample(&self, samples: &mut [Sample], rng: &mut impl Rng) -> Option<()> {
        let mut factor: Vec<Vec<f64>> = Vec::with_capacity(self.mean.len());
        for row in &self.covariance {
            let mut new = Vec::with_capacity(row.len());
            for (value, above) in row.iter().zip(&factor) {
                new.push((value - dot(&new, above)) / above.last()?);
            }
            let (variance, own) = (row.last()?, row.last()? - dot(&new, &new));
            new.push((own > 1e-15 * variance && own.is_finite()).then(|| own.sqrt())?);
            factor.push(new);
        }
        for Sample { normal, shaped } in samples {
            normal.clear();
            normal.extend(factor.iter().map(|_| draw::normal(rng)));
            shaped.clear();
            shaped.extend(factor.iter().map(|row| dot(row, normal)));
        }
        Some(())
    }

    /// Learns from four or more samples, the best first.
    pub fn update(&mut self, ranked: &[&Sample]) {
        let (n, count) = (self.mean.len() as f64, ranked.len());
        let weight = |rank| libm::log((count + 1) as f64 / (2 * rank) as f64);
        let mut weights = Vec::from_iter((1..=count).map(weight));
        let (good, bad) = weights.split_at_mut(count / 2);
        let parents = mass(good);
        let step_rate = (parents + 2.0) / (n + parents + 5.0);
        let path_rate = (4.0 + parents / n) / (n + 4.0 + 2.0 * parents / n);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + parents);
        let rank_many = 2.0 * (parents - 1.75 + 1.0 / parents) / ((n + 2.0) * (n + 2.0) + parents);
        let rank_many = rank_many.min(1.0 - rank_one);
        // The last of these limits keeps the covariance positive.
        let negative = (1.0 + rank_one / rank_many)
            .min(1.0 + 2.0 * mass(bad) / (parents + 2.0))
            .min((1.0 - rank_one - rank_many) / (n * rank_many));
        for (half, total) in [(good, 1.0), (bad, -negative)] {
            let sum: f64 = half.iter().sum();
            half.iter_mut().for_each(|weight| *weight *= total / sum);
        }

        let best = || weights.iter().zip(ranked).take(count / 2);
        let gain = |rate: f64| (rate * (2.0 - rate) * parents).sqrt();
        for (axis, path) in self.step_path.iter_mut().enumerate() {
            let moved: f64 = best().map(|(weight, sample)| weight * sample.normal[axis]).sum();
            *path = (1.0 - step_rate) * *path + gain(step_rate) * moved;
        }
        self.updates = self.updates.saturating_add(1);
        let expected = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let pace = dot(&self.step_path, &self.step_path).sqrt() / expected;
        let warmth = (1.0 - libm::pow(1.0 - step_rate, 2.0 * f64::from(self.updates))).sqrt();
        // While the step is far too small, a long path says nothing about the shape.
        let steady = f64::from(pace / warmth < 1.4 + 2.0 / (n + 1.0));
        for (axis, (mean, path)) in self.mean.iter_mut().zip(&mut self.shape_path).enumerate() {
            let moved: f64 = best().map(|(weight, sample)| weight * sample.shaped[axis]).sum();
            *mean += self.step * moved;
            *path = (1.0 - path_rate) * *path + steady * gain(path_rate) * moved;
        }

        let lost = (1.0 - steady) * path_rate * (2.0 - path_rate);
        let kept = 1.0 - rank_one * (1.0 - lost) - rank_many * (1.0 - negative);
        self.covariance.iter_mut().flatten().for_each(|value| *value *= kept);
        stretch(&mut self.covariance, &self.shape_path, rank_one);
        for (&weight, sample) in weights.iter().zip(ranked) {
            let scale = if weight < 0.0 { n / dot(&sample.normal, &sample.normal) } else { 1.0 };
            stretch(&mut self.covariance, &sample.shaped, rank_many * weight * scale);
        }

        let damping = 1.0 + step_rate + 2.0 * (((parents - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        self.step *= libm::exp((step_rate / damping * (pace - 1.0)).min(1.0));
        // Wider than the box, all samples are alike.
        self.step /= self.width().max(1.0);
    }

    /// Whether this and `samples` have `genes` axes and only finite numbers.
    pub fn is_sound(&self, genes: usize, samples: &[Sample]) -> bool {
        let sound =
            |list: &Vec<f64>, length| list.len() == length && list.iter().all(|x| x.is_finite());
        let lists = samples.iter().flat_map(|sample| [&sample.normal, &sample.shaped]);
        lists.chain([&self.mean, &self.step_path, &self.shape_path]).all(|list| sound(list, genes))
            && self.covariance.len() == genes
            && self.covariance.iter().zip(1..).all(|(row, length)| sound(row, length))
            && self.step > 0.0
            && self.step.is_finite()
    }
}

/// Adds `weight` times the outer product of `direction` with itself.
fn stretch(covariance: &mut [Vec<f64>], direction: &[f64], weight: f64) {
    for (row, along) in covariance.iter_mut().zip(direction) {
        row.iter_mut().zip(direction).for_each(|(value, across)| *value += weight * along * across);
    }
}
