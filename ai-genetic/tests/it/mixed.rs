//! Real, integer and categorical genes together.

use ai_genetic::{Algorithm, Cmaes, Ga, Gene, Mixed, Reals, Search, Settings, Space, Stop, Value};

use crate::{budget, noisy, rng};

/// One gene of each type.
pub fn mixed() -> Mixed {
    Mixed::new([
        Gene::real("rate", 0.001..=1000.0).log_scale(),
        Gene::integer("guards", -3..=4),
        Gene::choice("weapon", ["sword", "bow", "axe"]),
    ])
    .unwrap()
}

#[test]
fn random_genomes_are_spread_evenly_on_each_scale() {
    let space = mixed();
    let rng = &mut rng(1);
    let genomes = Vec::from_iter((0..6000).map(|_| space.random(rng)));
    let share =
        |test: fn(&[f64]) -> bool| genomes.iter().filter(|x| test(x)).count() as f64 / 6000.0;
    assert!((share(|x| x[0] < 0.01) - 1.0 / 6.0).abs() < 0.02);
    assert!((share(|x| x[1] == -3.0) - 0.125).abs() < 0.02);
    assert!((share(|x| x[1] == 4.0) - 0.125).abs() < 0.02);
    assert!((share(|x| x[2] == 2.0) - 1.0 / 3.0).abs() < 0.02);
    let values = Vec::from_iter(space.values(&[0.5, -2.0, 1.0]));
    let expected = [Value::Real(0.5), Value::Integer(-2), Value::Choice("bow")];
    assert_eq!(values, Vec::from_iter(["rate", "guards", "weapon"].into_iter().zip(expected)));
}

fn assert_solves<A: Algorithm<Space = Mixed, Score = f64>>(make: fn(Mixed) -> A) {
    let mut genes = mixed().genes().to_vec();
    genes.extend([
        Gene::integer("gold", 1..=1_000_000).log_scale(),
        Gene::choice("map", (0..40).map(|map| format!("map{map}"))),
        Gene::integer("fixed", 7..=7),
        Gene::choice("only", ["one"]),
    ]);
    let space = Mixed::new(genes).unwrap();
    let cost = |x: &Vec<f64>| {
        assert!(space.contains(x), "{x:?}");
        let numbers =
            libm::log(x[0] / 0.004).abs() + (x[1] - 4.0).abs() + libm::log(x[3] / 321.0).abs();
        numbers + f64::from(x[2] != 1.0) + f64::from(x[4] != 29.0)
    };
    for seed in 1..=3 {
        let mut search =
            Search::new(make(space.clone()), Settings { seed, ..budget(8000) }).unwrap();
        let best = search.run(|x, _| cost(x)).unwrap();
        assert!(best.score < 1e-4, "{best:?}");
        let mut search = Search::new(make(space.clone()), noisy(8000, seed)).unwrap();
        let luck = &mut rng(seed);
        let best = search.run(|x, _| cost(x) + 0.2 * crate::noise(luck)).unwrap();
        assert!(cost(&best.genome) < 0.4, "{best:?}");
    }
}

#[test]
fn every_algorithm_finds_each_type_of_gene_and_stays_in_the_space() {
    assert_solves(Ga::new);
    assert_solves(Cmaes::new);
    assert_solves(|space| Cmaes::new(space).diagonal());
}

#[test]
fn cmaes_sets_every_switch_on_a_steep_ellipsoid() {
    for genes in [2, 10, 20] {
        let half = genes / 2;
        let ellipsoid = |x: &Vec<f64>, _| {
            let offset =
                |i: usize| if i < half { x[i] - 0.3 } else { x[i].round() - (i % 2) as f64 };
            let weight = |i: usize| libm::exp10(6.0 * (genes - 1 - i) as f64 / (genes - 1) as f64);
            (0..genes).map(|i| weight(i) * offset(i) * offset(i)).sum()
        };
        let named = Mixed::new((0..genes).map(|i| match i < half {
            true => Gene::real(i.to_string(), -5.0..=5.0),
            false => Gene::integer(i.to_string(), 0..=1),
        }));
        // The game itself may do the rounding, unknown to the search.
        let plain =
            Reals::with_bounds((0..genes).map(|i| if i < half { [-5.0, 5.0] } else { [0.0, 1.0] }));
        for seed in 1..=6 {
            let stop = Stop { goal: Some(1e-9), ..Stop::after(15_000) };
            let settings = Settings { seed, stop, ..Settings::default() };
            let named =
                Search::new(Cmaes::new(named.clone().unwrap()), settings).unwrap().run(ellipsoid);
            let plain =
                Search::new(Cmaes::new(plain.clone().unwrap()), settings).unwrap().run(ellipsoid);
            let scores = [named, plain].map(|best| best.unwrap().score);
            assert!(scores.iter().all(|&score| score <= 1e-9), "{genes} genes: {scores:?}");
        }
    }
}

#[test]
fn a_gene_that_cannot_be_searched_is_refused_by_name() {
    for (gene, message) in [
        (Gene::real("a", 2.0..=f64::NAN), "upper bound of gene `a`"),
        (Gene::real("a", 0.0..=1.0).log_scale(), "gene `a`: has a log scale"),
        (Gene::integer("a", 0..=i64::MAX), "upper bound of gene `a`"),
        (Gene::choice("a", [""; 0]), "number of options of gene `a`"),
        (Gene::choice("a", ["x", "x"]), "gene `a`: has the same option twice"),
        (Gene::choice("a", ["x"]).log_scale(), "gene `a`: is a choice"),
        (Gene::real("", 0.0..=1.0), "name of a gene"),
        (Gene::real("first", 0.0..=1.0), "gene `first`: is declared twice"),
    ] {
        let error = Mixed::new([Gene::real("first", 0.0..=1.0), gene]).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    let between = Cmaes::new(mixed()).starting_at(vec![1.0, 0.5, 0.0], 0.1);
    assert!(Search::new(between, budget(9)).is_err());
}
