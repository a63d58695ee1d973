//! The defaults hold from the smallest genome to a large one.

use ai_genetic::{Bits, Cmaes, Ga, Permutations, Search, Space, mutation};
use rand::RngExt;

use crate::{bowl, budget, noisy, reals, rng};

#[test]
fn a_tour_is_no_longer_than_that_of_hill_climbing_by_reversals() {
    for cities in [1, 2, 3, 7, 8, 9, 50, 150, 400] {
        let rng = &mut rng(1);
        let places = Vec::from_iter((0..cities).map(|_| rng.random::<[f64; 2]>()));
        let length = |tour: &Vec<u32>| {
            let legs = tour.iter().zip(tour[1..].iter().chain(&tour[..1]));
            let ends = legs.map(|(&a, &b)| (places[a as usize], places[b as usize]));
            ends.map(|([ax, ay], [bx, by])| ((ax - bx) * (ax - bx) + (ay - by) * (ay - by)).sqrt())
                .sum::<f64>()
        };
        let evaluations = if cities < 50 { 3000 } else { 20_000 };
        let space = Permutations::tours(cities).unwrap();
        let mut evolved = 0.0;
        let mut climbed = 0.0;
        for seed in 1..=5 {
            let mut tour = space.random(rng);
            let mut shortest = length(&tour);
            for _ in 0..evaluations {
                let mut changed = tour.clone();
                mutation::reverse(&mut changed, rng);
                let new = length(&changed);
                if new <= shortest {
                    tour = changed;
                    shortest = new;
                }
            }
            let settings = ai_genetic::Settings { seed, ..budget(evaluations) };
            let mut search = Search::new(Ga::new(space.clone()), settings).unwrap();
            let best = search.run(|tour, _| length(tour)).unwrap();
            assert!(space.contains(&best.genome));
            evolved += best.score;
            climbed += shortest;
        }
        assert!(evolved <= climbed + 1e-9, "{cities} towns: {evolved} against {climbed}");
    }
}

#[test]
fn the_local_search_handles_a_fitness_that_is_not_a_sum_of_edges() {
    let space = Permutations::tours(30).unwrap();
    let mut search = Search::new(Ga::new(space.clone()), budget(20_000)).unwrap();
    let cost = |tour: &Vec<u32>, _| {
        assert!(space.contains(tour));
        let legs = (0..30).map(|at| f64::from(tour[at].abs_diff(tour[(at + 1) % 30])));
        if tour[0] == 5 { f64::NAN } else { legs.clone().fold(0.0, f64::max) * legs.sum::<f64>() }
    };
    // Any tour of points on a line is at least 58 long. A random one scores about 7,000.
    assert!(search.run(cost).unwrap().score <= 4.0 * 58.0);
}

#[test]
fn a_ga_solves_long_genomes_too() {
    for bits in [1, 100, 1000, 5000] {
        let mut search = Search::new(Ga::new(Bits::new(bits).unwrap()), budget(50_000)).unwrap();
        let wrong = search.run(|x, _| x.count_ones().into()).unwrap().score;
        assert!(wrong <= bits as f64 / 100.0, "{wrong} of {bits}");
    }
    // The population that suits a long genome still makes room for noise and starting genomes.
    let ga = Ga::new(reals(2000));
    let seeded = ga.clone().starting_with(vec![vec![0.0; 2000]; 60]);
    assert_eq!(Search::new(seeded, budget(999)).unwrap().ask().len(), 60);
    assert_eq!(Search::new(ga, noisy(999, 1)).unwrap().ask().len(), 100);
}

#[test]
fn cmaes_descends_in_both_forms_and_turns_diagonal_past_1000_genes() {
    for (genes, evaluations, most) in [(1, 300, 1e-8), (10, 2000, 1e-8), (60, 5000, 1e-3)] {
        for cmaes in [Cmaes::new(reals(genes)), Cmaes::new(reals(genes)).diagonal()] {
            let best =
                Search::new(cmaes, budget(evaluations)).unwrap().run(|x, _| bowl(x)).unwrap();
            assert!(best.score < most, "{genes} genes: {}", best.score);
        }
    }
    let ellipsoid =
        |x: &Vec<f64>, _| (0..).zip(x).map(|(i, x)| libm::exp10(f64::from(i) / 5.0) * x * x).sum();
    let mut search = Search::new(Cmaes::new(reals(30)).diagonal(), budget(9000)).unwrap();
    assert!(search.run(ellipsoid).unwrap().score < 1e-8);

    let memory = allocation_counter::measure(|| {
        Search::new(Cmaes::new(reals(5000)), budget(100)).unwrap().run(|x, _| bowl(x)).unwrap();
    });
    assert!(memory.bytes_max < 8 << 20, "{memory:?}");
}
