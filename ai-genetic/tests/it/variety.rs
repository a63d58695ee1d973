//! The hall of fame and MAP-Elites.

use std::collections::BTreeMap;

use ai_genetic::{Axis, Direction, Ga, HallOfFame, MapElites, Search, Space};
use proptest::prelude::*;

use crate::{bowl, budget, noisy, reals, rough_bowl};

#[test]
fn the_hall_of_fame_holds_one_from_each_of_four_pits() {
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
        let (space, mut hall) = (reals(1), HallOfFame::new(size, apart, Direction::Maximise).unwrap());
        hall.offer(&space, &vec![0.0], f64::NAN);
        offers.iter().for_each(|&(gene, score)| hall.offer(&space, &vec![gene], score));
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
    let (mut search, mut expected) = (Search::new(grid, budget(1234)).unwrap(), BTreeMap::new());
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

#[test]
fn under_noise_elites_are_tried_again_and_lose_some_of_their_luck() {
    let luck = |settings| {
        let mut search =
            Search::new(MapElites::new(reals(2), [Axis::new(-5.0..=5.0, 30)]), settings).unwrap();
        search.run(|x, seed| (rough_bowl(x, seed), [x[0]])).unwrap();
        search.elites().map(|(_, elite)| bowl(elite.genome) - elite.score).sum::<f64>() / 30.0
    };
    let (unchecked, checked) = (luck(budget(9000)), luck(noisy(9000, 1)));
    assert!(checked < unchecked / 2.0, "{checked} against {unchecked}");
}
