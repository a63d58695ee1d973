//! What every crate of the family promises.

use ai_genetic::{
    Algorithm, Axis, Bits, Cmaes, Direction, Error, Ga, GenomeOf, HallOfFame, Integers, MapElites,
    Permutations, Reals, Recipe, Search, Selection, Selector, Settings,
};

use crate::{bowl, budget, noisy, reals, rough_bowl};

#[test]
fn the_result_does_not_depend_on_the_number_of_threads() {
    let start = || Search::new(Ga::new(reals(4)), noisy(1550, 9)).unwrap();
    let mut alone = start();
    let best = alone.run(|x, seed| rough_bowl(x, seed));
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let mut search = start();
        assert_eq!(
            pool.unwrap().install(|| search.run_parallel(|x, seed| rough_bowl(x, seed))),
            best
        );
        assert_eq!(search.statistics(), alone.statistics());
    }
}

#[test]
fn a_budget_is_counted_down_and_never_overdrawn() {
    let mut search = Search::new(Cmaes::new(reals(4)), budget(100)).unwrap();
    let mut calls = 0;
    for (given, left, done) in [(0, 0, false), (37, 0, false), (70, 7, true), (5, 5, true)] {
        let mut budget = given;
        let before = calls;
        let finished = search.run_for(&mut budget, |x, _| {
            calls += 1;
            bowl(x)
        });
        assert_eq!((budget, finished, calls - before), (left, done, given - left));
    }
}

/// What a warm search allocates in 20,000 more evaluations.
fn allocations<A: Algorithm + Clone + Send + Sync + 'static>(
    algorithm: A,
    noisy: bool,
    evaluate: impl Fn(&GenomeOf<A>, u64) -> A::Score,
) -> allocation_counter::AllocationInfo {
    let mut search =
        Search::new(algorithm, Settings { history: false, noisy, ..budget(99_000) }).unwrap();
    search.run_for(&mut 5000, &evaluate);
    allocation_counter::measure(|| _ = search.run_for(&mut 20_000, &evaluate))
}

#[test]
fn memory_does_not_grow_and_a_warm_ga_allocates_nothing() {
    assert_eq!(allocations(Ga::new(reals(9)), false, |x, _| bowl(x)).count_total, 0);
    let bits = Ga::new(Bits::new(300).unwrap());
    assert_eq!(allocations(bits, false, |bits, _| bits.count_ones().into()).count_total, 0);
    let grid = MapElites::new(reals(3), [Axis::new(-5.0..=5.0, 5); 2]);
    let grown = [
        allocations(Ga::new(reals(9)), true, |x, seed| rough_bowl(x, seed)),
        allocations(Ga::with_recipe(reals(9), Recipe::classic()), false, |x, _| bowl(x)),
        // At its largest population, which restarts and noise grow to.
        allocations(Cmaes::new(reals(9)).with_population(2048), true, |x, seed| {
            rough_bowl(x, seed)
        }),
        allocations(grid, false, |x, _| (bowl(x), [x[0], x[1]])),
    ];
    assert_eq!(grown.map(|info| info.bytes_current), [0; 4]);
}

#[test]
fn bad_input_is_refused_by_name() {
    let ga = |recipe| Search::new(Ga::with_recipe(reals(1), recipe), budget(9)).err();
    let grid = |axis| Search::new(MapElites::new(reals(1), [axis; 2]), budget(9)).err();
    let cases = [
        (Reals::new(0, 0.0..=1.0).err(), "number of genes: must be from 1 to 1048576, not 0"),
        (Reals::new(usize::MAX, 0.0..=1.0).err(), "number of genes"),
        (Reals::with_bounds([[0.0, 1.0], [2.0, 1.0]]).err(), "upper bound of gene 1"),
        (Reals::new(1, f64::NAN..=1.0).err(), "lower bound of gene 0"),
        (Reals::new(1, 0.0..=f64::INFINITY).err(), "upper bound of gene 0"),
        (Integers::with_bounds([[1, 0]]).err(), "upper bound of gene 0"),
        (Bits::new(0).err(), "number of genes"),
        (Permutations::tours(0).err(), "number of genes"),
        (ga(Recipe { population: 0, ..Recipe::default() }), "population"),
        (ga(Recipe { mutation: f64::NAN, ..Recipe::default() }), "chance of mutation"),
        (ga(Recipe { selection: Selection::Tournament(0), ..Recipe::default() }), "tournament"),
        (grid(Axis::new(1.0..=1.0, 4)), "axis 0"),
        (grid(Axis::new(0.0..=1.0, u32::MAX)), "number of cells"),
        (Search::new(Ga::new(reals(1)), budget(0)).err(), "evaluations"),
        (Search::new(Ga::new(reals(1)), noisy(2, 1)).err(), "evaluations"),
        (
            Search::new(Ga::new(reals(1)).starting_with([vec![6.0]]), budget(9)).err(),
            "starting genome 0",
        ),
        (Search::new(Cmaes::new(reals(1)).with_population(3), budget(9)).err(), "population"),
        (Selector::new(Selection::Rank, &[], Direction::Minimise).err(), "scores"),
        (HallOfFame::<u8>::new(0, 0.1, Direction::Minimise).err(), "size of the hall"),
    ];
    for (error, start) in cases {
        assert!(
            error.as_ref().map(Error::to_string).is_some_and(|e| e.starts_with(start)),
            "{start}: {error:?}"
        );
    }
}

#[test]
fn a_starting_genome_that_does_not_fit_is_named() {
    let ga = Ga::new(reals(2)).starting_with([vec![0.0, 0.0], vec![0.0, 9.0]]);
    let error = Search::new(ga, budget(500)).unwrap_err().to_string();
    assert!(error.starts_with("starting genome 1: is outside the space"), "{error}");
    let cmaes = Cmaes::new(reals(2)).starting_at(vec![0.0], 0.1);
    let error = Search::new(cmaes, budget(500)).unwrap_err().to_string();
    assert!(error.starts_with("starting genome: is outside the space"), "{error}");
}

#[test]
fn everything_fits_an_ecs() {
    fn fits<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    use ai_genetic::{Best, Candidate};
    fits::<(Search<Ga<Reals>>, Search<Ga<Integers>>, Search<Ga<Permutations>>)>();
    fits::<(Search<Cmaes>, Search<MapElites<Bits, 2>>, Search<ai_genetic::Nsga2<ai_genetic::Mixed>>)>(
    );
    fits::<(Candidate<Vec<f64>>, Best<Vec<f64>>, Error)>();
}
