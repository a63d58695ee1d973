//! Random sampling from whole 64-bit words, so that results are the same on every platform.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Identifies an independent random stream.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Breeding = 1,
    Round = 2,
    FinalTrials = 3,
    Validation = 4,
}

/// The generator for one step of one stream. It is derived from the seed, so a save need not store
/// it.
pub(crate) fn stream(seed: u64, purpose: Purpose, step: u64) -> Pcg64Mcg {
    let mix = |key: u64, with: u64| Pcg64Mcg::seed_from_u64(key).next_u64() ^ with;
    Pcg64Mcg::seed_from_u64(mix(mix(seed, purpose as u64), step))
}

/// A uniform integer in `0..count`, or 0 if `count` is 0.
#[inline]
pub(crate) fn below(count: usize, rng: &mut impl Rng) -> usize {
    scale(rng.next_u64(), count)
}

/// Maps a word to `0..count` by multiplying and shifting, which avoids a division.
#[inline]
pub(crate) fn scale(word: u64, count: usize) -> usize {
    ((u128::from(word) * count as u128) >> 64) as usize
}

/// Two distinct indices below `count` in ascending order, or `None` if `count` is below 2.
pub(crate) fn pair(count: usize, rng: &mut impl Rng) -> Option<(usize, usize)> {
    (count > 1).then(|| {
        let first = below(count, rng);
        let second = (first + 1 + below(count - 1, rng)) % count;
        (first.min(second), first.max(second))
    })
}

/// A uniform number in [0, 1), from the 53 bits that an `f64` holds.
#[inline]
pub(crate) fn unit(rng: &mut impl Rng) -> f64 {
    (rng.next_u64() >> 11) as f64 / (1u64 << 53) as f64
}

#[inline]
pub(crate) fn chance(probability: f64, rng: &mut impl Rng) -> bool {
    probability >= 1.0 || unit(rng) < probability
}

/// A standard normal number, by the Box-Muller transform.
pub(crate) fn normal(rng: &mut impl Rng) -> f64 {
    (-2.0 * libm::log(1.0 - unit(rng))).sqrt() * libm::cos(std::f64::consts::TAU * unit(rng))
}

/// Fills a list with standard normal numbers, two at a time by Marsaglia's polar method.
pub(crate) fn fill_normal(values: &mut [f64], rng: &mut impl Rng) {
    for pair in values.chunks_mut(2) {
        let (point, square) = loop {
            let point = [(); 2].map(|()| 2.0 * unit(rng) - 1.0);
            let square = point[0] * point[0] + point[1] * point[1];
            if square < 1.0 && square > 0.0 {
                break (point, square);
            }
        };
        let scale = (-2.0 * libm::log(square) / square).sqrt();
        for (value, coordinate) in pair.iter_mut().zip(point) {
            *value = coordinate * scale;
        }
    }
}

/// The number of genes that one mutation changes: `fixed`, or else geometrically distributed with
/// mean 2.
pub(crate) fn mutation_count(fixed: Option<u32>, rng: &mut impl Rng) -> u32 {
    fixed.unwrap_or_else(|| 1 + rng.next_u64().trailing_ones())
}
