//! Crossovers and mutations keep genomes in their spaces, and reach every gene.

use std::collections::BTreeSet;

use ai_genetic::{
    BitString, Bits, Cut, Integers, Permutations, RealCrossover, RealMutation, Reals, Reorder,
    Space, Splice, crossover,
};
use proptest::prelude::*;

use crate::rng;

const CUTS: [Cut; 3] = [Cut::Uniform, Cut::OnePoint, Cut::TwoPoint];

/// Breeds for a while, and holds each child to `sound`, which knows nothing of the space's own check.
fn breed<S: Space>(space: &S, seed: u64, sound: impl Fn(&S::Genome) -> bool) {
    let rng = &mut rng(seed);
    let mut child = space.random(rng);
    let mut mate = space.random(rng);
    for _ in 0..20 {
        space.cross(&mut child, &mate, rng);
        assert!(sound(&child));
        space.mutate(&mut child, rng);
        assert!(sound(&child) && space.contains(&child));
        assert!((0.0..=1.0).contains(&space.distance(&child, &mate)));
        assert_eq!(space.distance(&child, &child), 0.0);
        std::mem::swap(&mut child, &mut mate);
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn no_real_gene_leaves_its_bounds(
        ends in prop::collection::vec((-1e9..1e9, prop_oneof![Just(0.0), 0.0..1e-6, 0.0..1e9]), 1..70),
        seed: u64,
    ) {
        let bounds = Vec::from_iter(ends.iter().map(|&(low, width)| [low, low + width]));
        let mut space = Reals::with_bounds(bounds.clone()).unwrap();
        let blends = [RealCrossover::Blend(0.5), RealCrossover::SimulatedBinary(2.0)];
        for crossover in CUTS.map(RealCrossover::Cut).into_iter().chain(blends) {
            for mutation in [RealMutation::AnyScale, RealMutation::Gaussian(1.0), RealMutation::Reset] {
                space.crossover = crossover;
                space.mutation = mutation;
                breed(&space, seed, |x| x.iter().zip(&bounds).all(|(x, b)| b[0] <= *x && *x <= b[1]));
            }
        }
    }

    #[test]
    fn no_integer_gene_leaves_its_bounds(a: i64, b: i64, ordered: bool, seed: u64) {
        let bounds = [[a.min(b), a.max(b)], [a, a], [0, 1], [i64::MIN, i64::MAX]];
        let mut space = Integers::with_bounds(bounds).unwrap();
        for cut in CUTS {
            space.crossover = cut;
            space.ordered = ordered;
            breed(&space, seed, |x| x.iter().zip(&bounds).all(|(x, b)| b[0] <= *x && *x <= b[1]));
        }
    }

    #[test]
    fn packed_bits_cross_as_a_list_of_bools_does(length in 1..200usize, seed: u64) {
        let mut space = Bits::new(length).unwrap();
        let [first, second] = [0, 1].map(|side| space.random(&mut rng(seed ^ side)));
        for cut in CUTS {
            space.crossover = cut;
            let mut packed = first.clone();
            let mut list = Vec::from_iter(first.iter());
            space.cross(&mut packed, &second, &mut rng(seed));
            let mate = Vec::from_iter(second.iter());
            match cut {
                Cut::Uniform => crossover::uniform(&mut list, &mate, &mut rng(seed)),
                Cut::OnePoint => crossover::one_point(&mut list, &mate, &mut rng(seed)),
                Cut::TwoPoint => crossover::two_point(&mut list, &mate, &mut rng(seed)),
            }
            prop_assert_eq!(packed, BitString::from_iter(list));
            breed(&space, seed, |bits| bits.iter().filter(|&bit| bit).count() == bits.count_ones() as usize);
        }
    }

    #[test]
    fn reals_cross_uniformly_as_any_genes_do(genes in 1..140usize, seed: u64) {
        let mut space = crate::reals(genes);
        space.crossover = RealCrossover::Cut(Cut::Uniform);
        let [mut fast, mut plain, mate] = [0, 0, 1].map(|side| space.random(&mut rng(seed ^ side)));
        space.cross(&mut fast, &mate, &mut rng(seed));
        crossover::uniform(&mut plain, &mate, &mut rng(seed));
        prop_assert_eq!(space.same(&fast, &mate), fast == mate);
        prop_assert_eq!(fast, plain);
    }

    #[test]
    fn permutations_stay_permutations(items in 1..30u32, seed: u64) {
        let mut space = Permutations::tours(items as usize).unwrap();
        for splice in [Splice::InverOver, Splice::Order, Splice::PartiallyMapped] {
            for reorder in [Reorder::Swap, Reorder::Reverse, Reorder::Insert, Reorder::Any] {
                space.crossover = splice;
                space.mutation = reorder;
                breed(&space, seed, |order| (0..items).all(|item| order.contains(&item)));
            }
        }
    }

    #[test]
    fn operators_used_alone_take_any_parents(
        child in prop::collection::vec(0..6u32, 0..6),
        mate in prop::collection::vec(0..6u32, 0..6),
    ) {
        let mut crossed = child.clone();
        let rng = &mut rng(1);
        crossover::order(&mut crossed, &mate, rng);
        crossover::partially_mapped(&mut crossed, &mate, rng);
        crossover::inver_over(&mut crossed, |_| &mate, rng);
        prop_assert_eq!(BTreeSet::from_iter(&crossed), BTreeSet::from_iter(&child));
        crossover::one_point(&mut crossed, &mate, rng);
        crossover::two_point(&mut crossed, &mate, rng);
        prop_assert!(crossed.iter().all(|gene| child.contains(gene) || mate.contains(gene)));
    }
}

/// How many places change in at least one of many mutations of one genome.
fn mutable<S: Space, T: PartialEq>(space: S, genes: impl Fn(&S::Genome) -> Vec<T>) -> usize {
    let rng = &mut rng(1);
    let start = space.random(rng);
    let mut changed = BTreeSet::new();
    for _ in 0..1500 {
        let mut mutant = start.clone();
        space.mutate(&mut mutant, rng);
        let pairs = genes(&mutant).into_iter().zip(genes(&start)).enumerate();
        changed.extend(pairs.filter(|(_, (new, old))| new != old).map(|(place, _)| place));
    }
    changed.len()
}

#[test]
fn every_gene_can_mutate() {
    for genes in [1, 2, 65] {
        assert_eq!(mutable(crate::reals(genes), Vec::clone), genes);
        assert_eq!(mutable(Integers::new(genes, 0..=1).unwrap(), Vec::clone), genes);
        assert_eq!(mutable(Bits::new(genes).unwrap(), |bits| bits.iter().collect()), genes);
        assert_eq!(mutable(Permutations::orders(genes + 1).unwrap(), Vec::clone), genes + 1);
    }
}

#[test]
fn a_tour_is_the_same_from_any_start_and_in_either_direction() {
    let tours = Permutations::tours(5).unwrap();
    let tour = vec![0, 1, 2, 3, 4];
    assert_eq!(tours.distance(&tour, &vec![2, 1, 0, 4, 3]), 0.0);
    assert_eq!(tours.distance(&tour, &vec![0, 2, 1, 3, 4]), 0.4);
}
