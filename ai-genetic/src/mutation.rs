//! Mutation operators, to use alone or in your own [`Space`](crate::Space).
//!
//! The numeric operators take one gene and its bounds, and return a value within the bounds. The
//! permutation operators only move items, so a permutation stays valid.
//!
//! ```
//! use ai_genetic::mutation;
//! use ai_genetic::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//!
//! let gene = mutation::gaussian(5.0, [0.0, 10.0], 0.1, &mut Xoshiro256PlusPlus::seed_from_u64(1));
//! assert!(gene != 5.0 && (0.0..=10.0).contains(&gene));
//! ```

use rand::Rng;

use crate::draw;

/// Clamps a gene to its bounds. Unlike `f64::clamp`, this cannot panic.
#[inline]
pub(crate) fn clamp_to_bounds(gene: f64, [low, high]: [f64; 2]) -> f64 {
    let raised = if gene > low { gene } else { low };
    if raised < high { raised } else { high }
}

/// Uniform mutation: a new value drawn uniformly from the bounds.
#[doc(alias = "uniform")]
pub fn reset([low, high]: [f64; 2], rng: &mut impl Rng) -> f64 {
    clamp_to_bounds(low + (high - low) * draw::unit(rng), [low, high])
}

/// Gaussian mutation: adds a normal step whose standard deviation is `fraction` of the range. Start
/// with 0.1.
pub fn gaussian(gene: f64, [low, high]: [f64; 2], fraction: f64, rng: &mut impl Rng) -> f64 {
    clamp_to_bounds(gene + (high - low) * fraction * draw::normal(rng), [low, high])
}

/// Log-uniform mutation: a step up or down of between 0.001 and 1 times the range, with each decade
/// equally likely. It both explores and refines, so there is no step size to tune.
#[doc(alias = "log-uniform")]
pub fn any_scale(gene: f64, [low, high]: [f64; 2], rng: &mut impl Rng) -> f64 {
    let step = (high - low) * libm::exp10(-3.0 * draw::unit(rng));
    clamp_to_bounds(if draw::chance(0.5, rng) { gene + step } else { gene - step }, [low, high])
}

/// Random resetting: an integer drawn uniformly from the bounds.
pub fn reset_integer([low, high]: [i64; 2], rng: &mut impl Rng) -> i64 {
    let values = u128::from(high.abs_diff(low)) + 1;
    low.wrapping_add(((u128::from(rng.next_u64()) * values) >> 64) as i64)
}

/// Creep mutation: a log-uniform integer step of between 1 and the whole range. At a bound it steps
/// inward, so the gene always changes if it can.
pub fn creep(gene: i64, [low, high]: [i64; 2], rng: &mut impl Rng) -> i64 {
    let step = (libm::pow(high.abs_diff(low) as f64 + 1.0, draw::unit(rng)) as u64).max(1);
    let up = gene <= low || gene < high && draw::chance(0.5, rng);
    let moved =
        if up { gene.saturating_add_unsigned(step) } else { gene.saturating_sub_unsigned(step) };
    moved.max(low).min(high)
}

/// Swap mutation: exchanges two items.
pub fn swap<T>(items: &mut [T], rng: &mut impl Rng) {
    if let Some((first, second)) = draw::pair(items.len(), rng) {
        items.swap(first, second);
    }
}

/// Inversion mutation: reverses a segment. In a tour this is a 2-opt move, which replaces two
/// edges.
#[doc(alias = "inversion", alias = "2-opt")]
pub fn reverse<T>(items: &mut [T], rng: &mut impl Rng) {
    if let Some((first, last)) = draw::pair(items.len(), rng) {
        items[first..=last].reverse();
    }
}

/// Insertion mutation: moves one item to another position, and keeps the others in order.
pub fn insert<T>(items: &mut [T], rng: &mut impl Rng) {
    match draw::pair(items.len(), rng) {
        Some((first, last)) if draw::chance(0.5, rng) => items[first..=last].rotate_left(1),
        Some((first, last)) => items[first..=last].rotate_right(1),
        None => {}
    }
}

/// Puts the items in a uniformly random order, by the Fisher–Yates shuffle.
#[doc(alias = "scramble")]
pub fn shuffle<T>(items: &mut [T], rng: &mut impl Rng) {
    for last in (1..items.len()).rev() {
        items.swap(last, draw::below(last + 1, rng));
    }
}
