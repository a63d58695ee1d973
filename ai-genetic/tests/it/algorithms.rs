//! Each algorithm solves the kind of problem that it is for.

use ai_genetic::{
    Bits, Cmaes, Direction, Ga, Integers, Permutations, Reals, Recipe, Search, Selection, Settings,
    Survival,
};

use crate::{bowl, budget, reals};

#[test]
fn the_defaults_find_the_optimum_in_every_space() {
    let mut search = Search::new(Ga::new(reals(5)), budget(10_000)).unwrap();
    assert!(search.run(|x, _| bowl(x)).unwrap().score < 1e-8);

    let most = Settings { direction: Direction::Maximise, ..budget(10_000) };
    let mut search = Search::new(Ga::new(Bits::new(130).unwrap()), most).unwrap();
    assert_eq!(search.run(|bits, _| bits.count_ones().into()).unwrap().score, 130.0);

    let mut search = Search::new(Ga::new(Integers::new(6, -500..=500).unwrap()), most).unwrap();
    let best = search.run(|x, _| -x.iter().map(|x| (x - 77).abs()).sum::<i64>() as f64).unwrap();
    assert_eq!(best.genome, [77; 6]);

    let mut search = Search::new(Ga::new(Permutations::orders(15).unwrap()), most).unwrap();
    let best = search.run(|x, _| (0..).zip(x).map(|(place, item)| f64::from(place * item)).sum());
    assert_eq!(best.unwrap().genome, Vec::from_iter(0..15));

    // The shortest trip through points on a line goes out and back.
    let mut search =
        Search::new(Ga::new(Permutations::tours(25).unwrap()), budget(20_000)).unwrap();
    let best = search.run(|x, _| (0..25).map(|i| f64::from(x[i].abs_diff(x[(i + 1) % 25]))).sum());
    assert_eq!(best.unwrap().score, 48.0);
}

#[test]
fn one_gene_and_odd_or_tiny_populations_work() {
    let selections = [
        Selection::Tournament(4),
        Selection::Rank,
        Selection::Roulette,
        Selection::Truncation(0.0),
    ];
    for (population, selection) in [1, 2, 3, 7].into_iter().flat_map(|p| selections.map(|s| (p, s)))
    {
        for survival in
            [Survival::Best, Survival::Elites(0.2), Survival::Elites(1.0), Survival::Parent]
        {
            for noisy in [false, true] {
                let recipe =
                    Recipe { population, selection, survival, fresh: 0.1, ..Recipe::default() };
                let settings = Settings { noisy, ..budget(600) };
                let mut search = Search::new(Ga::with_recipe(reals(1), recipe), settings).unwrap();
                let best = search.run(|x, _| bowl(x)).unwrap();
                assert!(best.score < 0.05, "{recipe:?}, noisy: {noisy}, {best:?}");
                assert_eq!(search.population().len().max(2), population.max(2) as usize);
            }
        }
    }
    let mut search = Search::new(Cmaes::new(reals(1)).with_population(5), budget(600)).unwrap();
    assert!(search.run(|x, _| bowl(x)).unwrap().score < 1e-8);
}

#[test]
fn the_classic_recipe_keeps_20_breeds_70_from_the_best_30_and_draws_10() {
    // Member n has every gene n, and costs n, so a gene shows whose it was.
    let founders = (0..100).map(|member| vec![member; 60]);
    let mut space = Integers::new(60, 0..=1 << 40).unwrap();
    space.ordered = false;
    space.mutations = Some(1);
    let ga = Ga::with_recipe(space, Recipe::classic()).starting_with(founders);
    let mut search = Search::new(ga, budget(180)).unwrap();
    search.run_for(&mut 100, |x, _| x[0] as f64);

    let inherited = |x: &Vec<i64>| x.iter().filter(|&&gene| gene < 30).count();
    let counts = Vec::from_iter(search.ask().iter().map(|child| inherited(&child.genome)));
    assert_eq!(counts, [vec![59; 70], vec![0; 10]].concat());
    search.run(|_, _| 1000.0).unwrap();
    let kept = search.population().filter(|member| member.score < 1000.0);
    assert!(kept.map(|member| member.genome.clone()).eq((0..20).map(|member| vec![member; 60])));
}

#[test]
fn cmaes_solves_a_rotated_ill_conditioned_problem() {
    let valley = |x: &Vec<f64>, _| {
        let along = x.iter().sum::<f64>() / 8.0;
        (along - 2.0) * (along - 2.0)
            + 1e6 * x.iter().map(|x| (x - along) * (x - along)).sum::<f64>()
    };
    let mut search = Search::new(Cmaes::new(reals(8)), budget(6000)).unwrap();
    assert!(search.run(valley).unwrap().score < 1e-10);
}

#[test]
fn cmaes_reaches_a_bound_and_never_passes_it() {
    let space = Reals::with_bounds([[2.0, 3.0], [-9.0, 0.0], [4.0, 4.0]]).unwrap();
    let mut search = Search::new(Cmaes::new(space), budget(2000)).unwrap();
    let best = search.run(|x, _| {
        assert!((2.0..=3.0).contains(&x[0]) && (-9.0..=0.0).contains(&x[1]) && x[2] == 4.0);
        bowl(x)
    });
    assert!(best.unwrap().score < 11.0 + 1e-9);
}

#[test]
fn cmaes_restarts_out_of_a_local_optimum() {
    let two_pits = |x: &Vec<f64>, _| bowl(x).min(1.0 + bowl(&[x[0] + 5.8, x[1] + 5.8]));
    let cmaes = Cmaes::new(reals(2)).starting_at(vec![-4.8, -4.8], 0.001);
    let mut search = Search::new(cmaes, budget(5000)).unwrap();
    search.run_for(&mut 150, two_pits);
    assert!((1.0..1.001).contains(&search.best().unwrap().score));
    assert!(search.run(two_pits).unwrap().score < 1e-9 && search.algorithm().restarts() > 0);
}

#[test]
fn the_population_is_the_best_seen_even_when_scores_differ_in_the_last_bit() {
    for (base, scale) in [(0.0, 1.0), (1.0, f64::EPSILON), (-1.0, f64::EPSILON)] {
        let mut search = Search::new(Ga::new(reals(3)), budget(500)).unwrap();
        let mut seen = vec![];
        let cost = |x: &[f64]| base + scale * (bowl(x) - 9.0).round();
        let watched = |x: &Vec<f64>, _| {
            seen.push(cost(x));
            cost(x)
        };
        search.run(watched).unwrap();
        seen.sort_by(f64::total_cmp);
        assert_eq!(
            Vec::from_iter(search.population().map(|member| cost(member.genome))),
            seen[..100]
        );
    }
}
