//! Mutations, to use alone or in a [`Space`](crate::Space) of your own.
//!
//! Those for numbers take one gene and its bounds, and return a gene within them. Those for
//! orderings move items about, so a permutation stays one.

use rand::Rng;

use crate::draw;

/// Unlike `f64::clamp`, this cannot panic.
#[inline]
pub(crate) fn confine(gene: f64, [low, high]: [f64; 2]) -> f64 {
    let raised = if gene > low { gene } else { low };
    if raised < high { raised } else { high }
}

/// A new value from anywhere within the bounds.
pub fn reset([low, high]: [f64; 2], rng: &mut impl Rng) -> f64 {
    confine(low + (high - low) * draw::unit(rng), [low, high])
}

/// A normal step whose deviation is `share` of the range. 0.1 is a good first value.
pub fn gaussian(gene: f64, [low, high]: [f64; 2], share: f64, rng: &mut impl Rng) -> f64 {
    confine(gene + (high - low) * share * draw::normal(rng), [low, high])
}

/// A step up or down of between a thousandth of the range and all of it, each decade as likely as
/// the next. It both leaps and refines, so there is no step size to choose.
pub fn any_scale(gene: f64, [low, high]: [f64; 2], rng: &mut impl Rng) -> f64 {
    let step = (high - low) * libm::exp10(-3.0 * draw::unit(rng));
    confine(if draw::chance(0.5, rng) { gene + step } else { gene - step }, [low, high])
}

/// A whole number from anywhere within the bounds.
pub fn reset_integer([low, high]: [i64; 2], rng: &mut impl Rng) -> i64 {
    let values = u128::from(high.abs_diff(low)) + 1;
    low.wrapping_add(((u128::from(rng.next_u64()) * values) >> 64) as i64)
}

/// A step of between 1 and the whole range, small ones more often. At a bound it steps inward, so
/// the gene always changes if it can.
pub fn creep(gene: i64, [low, high]: [i64; 2], rng: &mut impl Rng) -> i64 {
    let step = (libm::pow(high.abs_diff(low) as f64 + 1.0, draw::unit(rng)) as u64).max(1);
    let up = gene <= low || gene < high && draw::chance(0.5, rng);
    let moved =
        if up { gene.saturating_add_unsigned(step) } else { gene.saturating_sub_unsigned(step) };
    moved.max(low).min(high)
}

/// Exchanges two items.
pub fn swap<T>(items: &mut [T], rng: &mut impl Rng) {
    if let Some((first, second)) = draw::pair(items.len(), rng) {
        items.swap(first, second);
    }
}

/// Reverses a stretch. In a tour that replaces just two legs.
pub fn reverse<T>(items: &mut [T], rng: &mut impl Rng) {
    if let Some((first, last)) = draw::pair(items.len(), rng) {
        items[first..=last].reverse();
    }
}

/// Moves one item to another place, and keeps the others in order.
pub fn insert<T>(items: &mut [T], rng: &mut impl Rng) {
    match draw::pair(items.len(), rng) {
        Some((first, last)) if draw::chance(0.5, rng) => items[first..=last].rotate_left(1),
        Some((first, last)) => items[first..=last].rotate_right(1),
        None => {}
    }
}

/// Puts the items in a random order.
pub fn shuffle<T>(items: &mut [T], rng: &mut impl Rng) {
    for last in (1..items.len()).rev() {
        items.swap(last, draw::below(last + 1, rng));
    }
}
