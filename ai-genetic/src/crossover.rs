//! Crossover (recombination) operators, to use alone or in your own [`Space`](crate::Space).
//!
//! Each takes a `child` that starts as a copy of one parent, and mixes the other parent, `mate`,
//! into it. If the two differ in length, genes past the shorter length are unchanged. The
//! permutation operators expect permutations of `0..n`, and leave the child unchanged if either
//! parent is not one.
//!
//! ```
//! use ai_genetic::crossover;
//! use ai_genetic::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//!
//! let mut child = *b"aaaaaa";
//! crossover::one_point(&mut child, b"bbbbbb", &mut Xoshiro256PlusPlus::seed_from_u64(1));
//! assert!(child[0] == b'a' && child[5] == b'b');
//! ```

use rand::Rng;

use crate::draw;

/// Uniform crossover (Syswerda, 1989): takes each gene from either parent with equal probability.
/// Use it when adjacent genes are unrelated.
#[inline]
pub fn uniform<T: Copy>(child: &mut [T], mate: &[T], rng: &mut impl Rng) {
    for (genes, others) in child.chunks_mut(64).zip(mate.chunks(64)) {
        let random_bits = rng.next_u64();
        for (position, (gene, other)) in genes.iter_mut().zip(others).enumerate() {
            // Selecting between references compiles without a branch. Selecting between floats does
            // not.
            *gene =
                *std::hint::select_unpredictable(random_bits >> position & 1 == 1, other, &*gene);
        }
    }
}

/// [`uniform`] for reals, four genes at a time so that it compiles to SIMD.
#[inline]
pub(crate) fn uniform_reals(child: &mut [f64], mate: &[f64], rng: &mut impl Rng) {
    /// For each value of four random bits, a mask for each gene: all ones if its bit is set. A
    /// lookup is faster than expanding the bits.
    const MASKS: [[u64; 4]; 16] = {
        let mut masks = [[0; 4]; 16];
        let mut bit = 0;
        while bit < 64 {
            masks[bit / 4][bit % 4] = ((bit / 4) >> (bit % 4) & 1) as u64 * u64::MAX;
            bit += 1;
        }
        masks
    };
    let mix = |gene: f64, other: f64, mask: u64| {
        f64::from_bits(gene.to_bits() & !mask | other.to_bits() & mask)
    };
    let shared = child.len().min(mate.len());
    for (genes, others) in child[..shared].chunks_mut(64).zip(mate[..shared].chunks(64)) {
        let (fours, rest) = genes.as_chunks_mut::<4>();
        let (other_fours, other_rest) = others.as_chunks::<4>();
        let mut random_bits = rng.next_u64();
        for (four, other) in fours.iter_mut().zip(other_fours) {
            let masks = &MASKS[(random_bits & 15) as usize];
            *four = std::array::from_fn(|lane| mix(four[lane], other[lane], masks[lane]));
            random_bits >>= 4;
        }
        for ((gene, &other), &mask) in
            rest.iter_mut().zip(other_rest).zip(&MASKS[(random_bits & 15) as usize])
        {
            *gene = mix(*gene, other, mask);
        }
    }
}

/// The range of genes after one random cut point. It is empty for a single gene.
pub(crate) fn tail(length: usize, rng: &mut impl Rng) -> std::ops::Range<usize> {
    (1 + draw::below(length.saturating_sub(1), rng)).min(length)..length
}

/// The range of genes between two random cut points.
pub(crate) fn segment(length: usize, rng: &mut impl Rng) -> std::ops::Range<usize> {
    draw::pair(length + 1, rng).map_or(0..0, |(start, end)| start..end)
}

/// One-point crossover: takes the mate's genes after a random cut point, so adjacent genes tend to
/// stay together.
#[doc(alias = "single-point")]
pub fn one_point<T: Clone>(child: &mut [T], mate: &[T], rng: &mut impl Rng) {
    let taken = tail(child.len().min(mate.len()), rng);
    child[taken.clone()].clone_from_slice(&mate[taken]);
}

/// Two-point crossover: takes the mate's genes between two random cut points.
pub fn two_point<T: Clone>(child: &mut [T], mate: &[T], rng: &mut impl Rng) {
    let taken = segment(child.len().min(mate.len()), rng);
    child[taken.clone()].clone_from_slice(&mate[taken]);
}

/// Blend crossover, BLX-α (Eshelman and Schaffer, 1993): draws each gene uniformly from the
/// interval between the parents, extended on both sides by `alpha` times its length.
///
/// An `alpha` of 0.5 is usual. Clamp the result to your bounds.
#[doc(alias = "BLX")]
pub fn blend(child: &mut [f64], mate: &[f64], alpha: f64, rng: &mut impl Rng) {
    for (gene, other) in child.iter_mut().zip(mate) {
        *gene += (other - *gene) * (draw::unit(rng) * (1.0 + 2.0 * alpha) - alpha);
    }
}

/// Simulated binary crossover, SBX (Deb and Agrawal, 1995): each gene lands near one parent's
/// value, and nearer for a higher distribution `index`.
///
/// An index of 2 explores, and 15 refines. Clamp the result to your bounds.
#[doc(alias = "SBX")]
pub fn simulated_binary(child: &mut [f64], mate: &[f64], index: f64, rng: &mut impl Rng) {
    for (gene, other) in child.iter_mut().zip(mate) {
        let uniform_draw = draw::unit(rng);
        let base = if uniform_draw < 0.5 { 2.0 * uniform_draw } else { 0.5 / (1.0 - uniform_draw) };
        let side = if draw::chance(0.5, rng) { 0.5 } else { -0.5 };
        let spread = side * libm::pow(base, 1.0 / (index + 1.0));
        *gene = (*gene + other) / 2.0 + spread * (*gene - other);
    }
}

/// The inverse permutation: the position of each item. Returns `None` if `order` is not a
/// permutation.
pub(crate) fn positions(order: &[u32]) -> Option<Vec<usize>> {
    let mut positions = vec![usize::MAX; order.len()];
    for (position, &item) in order.iter().enumerate() {
        let slot = positions.get_mut(item as usize)?;
        if *slot != usize::MAX {
            return None;
        }
        *slot = position;
    }
    Some(positions)
}

/// The position of each item in the child, if both parents are permutations of the same items.
fn positions_if_compatible(child: &[u32], mate: &[u32]) -> Option<Vec<usize>> {
    positions(mate).filter(|_| mate.len() == child.len()).and_then(|_| positions(child))
}

/// Order crossover, OX (Davis, 1985): keeps a segment of the child, and fills in the other items in
/// the mate's order. Use it when relative order matters.
#[doc(alias = "OX")]
pub fn order(child: &mut [u32], mate: &[u32], rng: &mut impl Rng) {
    let Some(positions) = positions_if_compatible(child, mate) else { return };
    let kept = segment(child.len(), rng);
    let others = mate.iter().filter(|&&item| !kept.contains(&positions[item as usize]));
    for (position, &item) in (0..kept.start).chain(kept.end..mate.len()).zip(others) {
        child[position] = item;
    }
}

/// Partially mapped crossover, PMX (Goldberg and Lingle, 1985): swaps items until a segment matches
/// the mate's. Use it when absolute position matters.
#[doc(alias = "PMX")]
pub fn partially_mapped(child: &mut [u32], mate: &[u32], rng: &mut impl Rng) {
    let Some(mut positions) = positions_if_compatible(child, mate) else { return };
    for position in segment(child.len(), rng) {
        let from = positions[mate[position] as usize];
        positions.swap(child[position] as usize, mate[position] as usize);
        child.swap(position, from);
    }
}

/// The inver-over operator for tours (Tao and Michalewicz, 1998).
///
/// It reverses a segment so that a city is followed by its successor in a `mate`'s tour, or with
/// probability 0.02 by a random city. It then repeats from that city, until the two are already
/// adjacent. If four starts change nothing, it reverses a random segment, so that no evaluation is
/// wasted on a copy.
pub fn inver_over<'a, R: Rng>(
    child: &mut [u32],
    mut mate: impl FnMut(&mut R) -> &'a [u32],
    rng: &mut R,
) {
    let count = child.len();
    let find = |tour: &[u32], city: u32| tour.iter().position(|&other| other == city);
    for _ in 0..count.min(4) {
        let mut current = draw::below(count, rng);
        let mut changed = false;
        for _ in 0..count {
            let next = if draw::chance(0.02, rng) {
                Some(draw::below(count, rng))
            } else {
                let guide = mate(rng);
                find(guide, child[current])
                    .and_then(|at| find(child, guide[(at + 1) % guide.len()]))
            };
            let is_not_adjacent = |next: &usize| (2..count - 1).contains(&current.abs_diff(*next));
            let Some(next) = next.filter(is_not_adjacent) else { break };
            // If the segment would wrap around the end, first rotate it to the start.
            let rotation = if next < current { current } else { 0 };
            child.rotate_left(rotation);
            current = current - rotation + 1;
            changed = true;
            child[current..=(next + count - rotation) % count].reverse();
        }
        if changed {
            return;
        }
    }
    crate::mutation::reverse(child, rng);
}
