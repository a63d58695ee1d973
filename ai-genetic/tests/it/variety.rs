//! The hall of fame and MAP-Elites.

use std::collections::BTreeMap;

use ai_genetic::{Axis, Direction, Ga, HallOfFame, Individual, MapElites, Search, Space};
use proptest::prelude::*;

use crate::{bowl, budget, noisy, reals, rough_bowl};

#[test]
fn the_hall_of_fame_holds_one_from_each_of_four_optima() {
    let search = Search::new(Ga::new(reals(2)), budget(3000)).unwrap();
    let mut search = search.with_hall_of_fame(4, 0.2).unwrap();
    search.run(|x, _| bowl(&[x[0].abs() / 3.0, x[1].abs() / 3.0])).unwrap();
    let members = Vec::from_iter(search.hall_of_fame().unwrap().members());
    let mut corners =
        Vec::from_iter(members.iter().map(|m| [m.genome[0] > 0.0, m.genome[1] > 0.0]));
    corners.sort_unstable();
    assert_eq!(corners, [[false, false], [false, true], [true, false], [true, true]]);
    assert!(members.iter().all(|member| member.score < 0.02), "{members:?}");
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn members_are_apart_in_order_and_led_by_the_best(
        offers in prop::collection::vec((-5.0..5.0, -9.0..9.0), 1..60),
        size in 1..6u32,
        apart in 0.0..0.5,
    ) {
        let space = reals(1);
        let mut hall = HallOfFame::new(size, apart, Direction::Maximise).unwrap();
        hall.offer(&space, &vec![0.0], f64::NAN);
for &(gene, score) in offers.iter() { hall.offer(&space, &vec![gene], score); }
        let members = Vec::from_iter(hall.members());
        prop_assert!(members.len() <= size as usize && members.is_sorted_by(|a, b| a.score >= b.score));
        prop_assert_eq!(Some(members[0].score), offers.iter().map(|offer| offer.1).reduce(f64::max));
        for (rank, member) in members.iter().enumerate() {
            prop_assert!(offers.contains(&(member.genome[0], member.score)));
            prop_assert!(members[..rank].iter().all(|m| space.distance(m.genome, member.genome) >= apart));
        }
    }
}

#[test]
fn each_cell_holds_the_best_that_fell_in_it() {
    let grid = MapElites::new(reals(4), [Axis::new(-4.0..=4.0, 8), Axis::new(0.0..=3.0, 3)]);
    let mut search = Search::new(grid, budget(1234)).unwrap();
    let mut expected = BTreeMap::new();
    let best = search.run(|x, _| {
        if x[3] > 4.0 {
            return (-1.0, [0.0, f64::NAN]);
        }
        let cell = [(x[0] + 4.0).clamp(0.0, 7.0) as u32, x[1].clamp(0.0, 2.0) as u32];
        let least = expected.entry(cell).or_insert(f64::INFINITY);
        *least = bowl(x).min(*least);
        (bowl(x), [x[0], x[1]])
    });
    assert_eq!(
        BTreeMap::from_iter(search.elites().map(|(cell, e)| (cell, bowl(e.genome)))),
        expected
    );
    assert_eq!(search.elite_at([3.5, 99.0]).unwrap().score, expected[&[7, 2]]);
    assert_eq!(Some(best.unwrap().score), expected.into_values().reduce(f64::min));
    assert_eq!(search.coverage(), 1.0);
}

/// The mean of the true costs less the reported ones.
fn luck<'a>(kept: impl ExactSizeIterator<Item = Individual<&'a Vec<f64>>>) -> f64 {
    let count = kept.len() as f64;
    kept.map(|one| bowl(one.genome) - one.score).sum::<f64>() / count
}

#[test]
fn under_noise_the_scores_of_a_grid_hold_on_new_trials_whatever_its_size() {
    for cells in [1, 5, 30, 500] {
        let grid = MapElites::new(reals(2), [Axis::new(-5.0..=5.0, cells); 2]);
        let mut search = Search::new(grid, noisy(9000, 1)).unwrap();
        let mut calls = 0;
        search
            .run(|x, seed| {
                calls += 1;
                (rough_bowl(x, seed), [x[0], x[1]])
            })
            .unwrap();
        assert_eq!(calls, 9000);
        let trials: u32 = search.elites().map(|(_, elite)| elite.trials).sum();
        let luck = luck(search.elites().map(|(_, elite)| elite));
        assert!(trials >= 60 && luck.abs() < 3.0 / f64::from(trials).sqrt(), "{cells}: {luck}");
    }
}

#[test]
fn under_noise_the_scores_of_a_hall_hold_on_new_trials_whatever_its_size() {
    for (size, apart) in [(1, 0.1), (5, 0.05), (100, 0.01), (10_000, 0.0)] {
        let mut total = 0.0;
        let mut trials = 0.0;
        let mut leader = 0.0;
        for seed in 0..4 {
            let search = Search::new(Ga::new(reals(3)), noisy(4000, seed)).unwrap();
            let mut search = search.with_hall_of_fame(size, apart).unwrap();
            search.run(|x, seed| rough_bowl(x, seed)).unwrap();
            assert_eq!(search.evaluations(), 4000);
            let hall = search.hall_of_fame().unwrap();
            let own = hall.members().map(|member| f64::from(member.trials)).sum::<f64>();
            total += own * luck(hall.members());
            trials += own;
            leader += bowl(hall.members().next().unwrap().genome) / 4.0;
        }
        assert!((total / trials).abs() < 3.0 / trials.sqrt(), "{size}: {}", total / trials);
        assert!(size > 5 || leader < 0.3, "{size}: {leader}");
    }
}

#[test]
fn a_noisy_search_respects_any_budget_and_can_be_resumed() {
    for evaluations in 3..70 {
        let grid = MapElites::new(reals(2), [Axis::new(-5.0..=5.0, 9)]).with_batch(7);
        let search = Search::new(grid, noisy(evaluations, 1)).unwrap();
        let mut search = search.with_hall_of_fame(3, 0.1).unwrap();
        for budget in [evaluations, evaluations + 40] {
            search.set_stop(ai_genetic::Stop::after(budget)).unwrap();
            search.run(|x, seed| (rough_bowl(x, seed), [x[0]])).unwrap();
            assert_eq!(search.evaluations(), budget);
        }
    }
}

#[test]
fn a_large_hall_keeps_what_comparing_with_every_member_would() {
    let rng = &mut crate::rng(1);
    for (genes, size, apart) in [(1, 3, 0.02), (2, 60, 0.03), (8, 40, 0.2), (3, 25, 0.0)] {
        let space = reals(genes);
        let mut hall = HallOfFame::new(size, apart, Direction::Minimise).unwrap();
        let mut plain: Vec<(f64, Vec<f64>)> = Vec::new();
        for turn in 0..3000 {
            // The offers close in, as those of a search do.
            let mut genome = space.random(rng);
            space.approach(&mut genome, &vec![1.0; genes], f64::from(turn) / 3000.0);
            let cost = rough_bowl(&genome, 1);
            hall.offer(&space, &genome, cost);
            let alike = |other: &(f64, Vec<f64>)| space.distance(&other.1, &genome) < apart;
            let rank = plain.partition_point(|other| other.0 <= cost);
            if rank < 4 * size as usize && !plain[..rank].iter().any(alike) {
                plain.retain(|other| !alike(other));
                plain.insert(rank, (cost, genome));
                plain.truncate(4 * size as usize);
            }
        }
        plain.truncate(size as usize);
        assert_eq!(Vec::from_iter(hall.members().map(|m| (m.score, m.genome.clone()))), plain);
    }
}

#[test]
fn a_grid_can_start_from_given_genomes() {
    let grid =
        |genome| MapElites::new(reals(1), [Axis::new(-5.0..=5.0, 2)]).starting_with([genome]);
    let mut search = Search::new(crate::reloaded(&grid(vec![1.0])), budget(200)).unwrap();
    assert_eq!(search.run(|x, _| (bowl(x), [x[0]])).unwrap().score, 0.0);
    assert_eq!(search.elites().len(), 2);
    let error = Search::new(grid(vec![9.0]), budget(200)).unwrap_err();
    assert!(error.to_string().starts_with("starting genome 0"));
}
