//! Crossovers, to use alone or in a [`Space`](crate::Space) of your own.
//!
//! Each takes a `child` that starts as a copy of one parent, and mixes the `mate` into it. If the
//! two differ in length, the genes past the shorter one are left alone. Those for permutations work
//! on orderings of `0..n`, and leave the child as it is if either parent is anything else.

use rand::Rng;

use crate::draw;

/// Takes each gene from either parent, as a coin falls. Best when genes do not depend on their
/// neighbours.
#[inline]
pub fn uniform<T: Copy>(child: &mut [T], mate: &[T], rng: &mut impl Rng) {
    for (genes, others) in child.chunks_mut(64).zip(mate.chunks(64)) {
        let coins = rng.next_u64();
        for (place, (gene, other)) in genes.iter_mut().zip(others).enumerate() {
            // A choice between addresses needs no branch; one between floats would.
            *gene = *std::hint::select_unpredictable(coins >> place & 1 == 1, other, &*gene);
        }
    }
}

/// [`uniform`] for reals, four genes at a time on vector instructions.
#[inline]
pub(crate) fn uniform_reals(child: &mut [f64], mate: &[f64], rng: &mut impl Rng) {
    /// Each throw of four coins, as a mask for each gene.
    const MASKS: [[u64; 4]; 16] = {
        let (mut masks, mut bit) = ([[0; 4]; 16], 0);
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
        let ((fours, rest), (other_fours, other_rest)) =
            (genes.as_chunks_mut::<4>(), others.as_chunks::<4>());
        let mut coins = rng.next_u64();
        for (four, other) in fours.iter_mut().zip(other_fours) {
            let masks = &MASKS[(coins & 15) as usize];
            *four = std::array::from_fn(|lane| mix(four[lane], other[lane], masks[lane]));
            coins >>= 4;
        }
        for ((gene, &other), &mask) in
            rest.iter_mut().zip(other_rest).zip(&MASKS[(coins & 15) as usize])
        {
            *gene = mix(*gene, other, mask);
        }
    }
}

/// The genes after one cut. A single gene has nowhere to be cut.
pub(crate) fn tail(length: usize, rng: &mut impl Rng) -> std::ops::Range<usize> {
    (1 + draw::below(length.saturating_sub(1), rng)).min(length)..length
}

/// The genes between two cuts.
pub(crate) fn stretch(length: usize, rng: &mut impl Rng) -> std::ops::Range<usize> {
    draw::pair(length + 1, rng).map_or(0..0, |(start, end)| start..end)
}

/// Takes the mate's genes after one random cut, so neighbours tend to stay together.
pub fn one_point<T: Clone>(child: &mut [T], mate: &[T], rng: &mut impl Rng) {
    let taken = tail(child.len().min(mate.len()), rng);
    child[taken.clone()].clone_from_slice(&mate[taken]);
}

/// Takes the mate's genes between two random cuts.
pub fn two_point<T: Clone>(child: &mut [T], mate: &[T], rng: &mut impl Rng) {
    let taken = stretch(child.len().min(mate.len()), rng);
    child[taken.clone()].clone_from_slice(&mate[taken]);
}

/// Blend crossover (BLX): draws each gene from between the parents', or up to `reach` times their
/// gap beyond either. With 0.5 the steps shrink only as the parents agree. Clamp the result.
pub fn blend(child: &mut [f64], mate: &[f64], reach: f64, rng: &mut impl Rng) {
    for (gene, other) in child.iter_mut().zip(mate) {
        *gene += (other - *gene) * (draw::unit(rng) * (1.0 + 2.0 * reach) - reach);
    }
}

/// Simulated binary crossover (SBX): each gene lands near one parent's, and nearer for a higher
/// `index`. 2 explores and 15 refines. Clamp the result.
pub fn simulated_binary(child: &mut [f64], mate: &[f64], index: f64, rng: &mut impl Rng) {
    for (gene, other) in child.iter_mut().zip(mate) {
        let share = draw::unit(rng);
        let base = if share < 0.5 { 2.0 * share } else { 0.5 / (1.0 - share) };
        let side = if draw::chance(0.5, rng) { 0.5 } else { -0.5 };
        let spread = side * libm::pow(base, 1.0 / (index + 1.0));
        *gene = (*gene + other) / 2.0 + spread * (*gene - other);
    }
}

/// Where each item is, if `order` is a permutation.
pub(crate) fn places(order: &[u32]) -> Option<Vec<usize>> {
    let mut places = vec![usize::MAX; order.len()];
    for (place, &item) in order.iter().enumerate() {
        *places.get_mut(item as usize).filter(|known| **known == usize::MAX)? = place;
    }
    Some(places)
}

/// Where each item is in the child, if both are permutations of the same items.
fn places_if_alike(child: &[u32], mate: &[u32]) -> Option<Vec<usize>> {
    places(mate).filter(|_| mate.len() == child.len()).and_then(|_| places(child))
}

/// Order crossover (OX): keeps a stretch of the child, and puts the other items in the mate's order.
/// Best when what matters is which comes before which.
pub fn order(child: &mut [u32], mate: &[u32], rng: &mut impl Rng) {
    let Some(places) = places_if_alike(child, mate) else { return };
    let kept = stretch(child.len(), rng);
    let others = mate.iter().filter(|&&item| !kept.contains(&places[item as usize]));
    for (place, &item) in (0..kept.start).chain(kept.end..mate.len()).zip(others) {
        child[place] = item;
    }
}

/// Partially mapped crossover (PMX): swaps items until a stretch equals the mate's. Best when what
/// matters is which item has which place.
pub fn partially_mapped(child: &mut [u32], mate: &[u32], rng: &mut impl Rng) {
    let Some(mut places) = places_if_alike(child, mate) else { return };
    for place in stretch(child.len(), rng) {
        let from = places[mate[place] as usize];
        places.swap(child[place] as usize, mate[place] as usize);
        child.swap(place, from);
    }
}

/// Tao and Michalewicz's inver-over, for round trips. It reverses a stretch so that a city gets the
/// next city that it has in some `mate`'s tour, or one time in fifty a random one, and goes on from
/// that city until the two are neighbours already. If a few starts change nothing, it reverses a
/// random stretch, so that no evaluation is spent on a copy.
pub fn inver_over<'a, R: Rng>(
    child: &mut [u32],
    mut mate: impl FnMut(&mut R) -> &'a [u32],
    rng: &mut R,
) {
    let count = child.len();
    let find = |tour: &[u32], city: u32| tour.iter().position(|&other| other == city);
    for _ in 0..count.min(4) {
        let (mut here, mut changed) = (draw::below(count, rng), false);
        for _ in 0..count {
            let there = if draw::chance(0.02, rng) {
                Some(draw::below(count, rng))
            } else {
                let guide = mate(rng);
                find(guide, child[here]).and_then(|at| find(child, guide[(at + 1) % guide.len()]))
            };
            let apart = |there: &usize| (2..count - 1).contains(&here.abs_diff(*there));
            let Some(there) = there.filter(apart) else { break };
            // A stretch that would run over the end is first turned to the start.
            let turn = if there < here { here } else { 0 };
            child.rotate_left(turn);
            (here, changed) = (here - turn + 1, true);
            child[here..=(there + count - turn) % count].reverse();
        }
        if changed {
            return;
        }
    }
    crate::mutation::reverse(child, rng);
}
