//! Random numbers made from whole 64-bit words, so that every platform draws the same ones.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// What a stream of numbers is for. No two purposes share one.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Breeding = 1,
    Round = 2,
    Verdict = 3,
    Validation = 4,
}

/// The generator for one step of one purpose. A save need not hold it.
pub(crate) fn stream(seed: u64, purpose: Purpose, step: u64) -> Pcg64Mcg {
    let stir = |key: u64, with: u64| Pcg64Mcg::seed_from_u64(key).next_u64() ^ with;
    Pcg64Mcg::seed_from_u64(stir(stir(seed, purpose as u64), step))
}

/// From 0 up to but not including `count`; 0 if that is 0.
#[inline]
pub(crate) fn below(count: usize, rng: &mut impl Rng) -> usize {
    scale(rng.next_u64(), count)
}

/// Which of `count` equal parts a word falls in.
#[inline]
pub(crate) fn scale(word: u64, count: usize) -> usize {
    ((u128::from(word) * count as u128) >> 64) as usize
}

/// Two different places below `count`, the lower first, if there are two.
pub(crate) fn pair(count: usize, rng: &mut impl Rng) -> Option<(usize, usize)> {
    (count > 1).then(|| {
        let first = below(count, rng);
        let second = (first + 1 + below(count - 1, rng)) % count;
        (first.min(second), first.max(second))
    })
}

/// From 0 up to but not including 1.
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

/// How many genes one mutation changes: `fixed`, or else one, and each further one half as often.
pub(crate) fn several(fixed: Option<u32>, rng: &mut impl Rng) -> u32 {
    fixed.unwrap_or_else(|| 1 + rng.next_u64().trailing_ones())
}
