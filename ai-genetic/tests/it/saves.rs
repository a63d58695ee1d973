//! A saved search goes on as if it had not been, and a damaged one is refused.

use ai_genetic::exact::quote_floats;
use ai_genetic::{
    Algorithm, Axis, Best, Bits, Cmaes, Direction, Ga, GenomeOf, Individual, Integers, MapElites,
    Nsga2, Permutations, RealCrossover, RealMutation, Recipe, Scores, Search, Selection, Settings,
    Stop, Stopped, Survival,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::mixed::mixed;
use crate::{budget, noisy, reals, reloaded, rough_bowl};

fn text(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(quote_floats(&json), json, "there is a bare floating-point number");
    json
}

/// Reads as `reloaded` does. Each other kind of reader would be compiled again for every search.
fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_reader(json.as_bytes())
}

fn small<S: ai_genetic::Space>(space: S) -> Ga<S> {
    let recipe = Recipe { population: 5, ..space.recipe() };
    Ga::with_recipe(space, recipe)
}

fn grid() -> MapElites<ai_genetic::Reals, 1> {
    MapElites::new(reals(2), [Axis::new(-5.0..=5.0, 4)]).with_batch(5)
}

/// Fails now and then, so that saves hold scores that JSON has no number for.
fn patchy(x: &[f64], seed: u64) -> f64 {
    if x[0] < -3.0 { f64::NAN } else { rough_bowl(x, seed) }
}

fn assert_resumes<A>(algorithm: A, evaluate: impl Fn(&GenomeOf<A>, u64) -> A::Score)
where
    A: Algorithm + Clone,
    Search<A>: Serialize + DeserializeOwned,
{
    let start = |settings| {
        Search::new(algorithm.clone(), settings).unwrap().with_hall_of_fame(2, 0.1).unwrap()
    };
    for noisy in [false, true] {
        let stop = Stop { generations: Some(10), ..Stop::default() };
        let settings = Settings { noisy, stop, trials: Some(16), ..Settings::default() };
        let [mut whole, mut halves, mut steps] = [settings; 3].map(start);
        whole.run(&evaluate).unwrap();

        while halves.generations() < 5 {
            halves.run_for(&mut 1, &evaluate);
        }
        halves = reloaded(&halves);
        halves.run(&evaluate).unwrap();
        assert_eq!((halves.generations(), text(&halves)), (10, text(&whole)));

        // The last candidate first, with a save after every score.
        while let Some(candidate) = steps.ask().pop() {
            steps.tell(candidate.id, evaluate(&candidate.genome, candidate.seed)).unwrap();
            steps = reloaded(&steps);
        }
        assert_eq!(text(&steps), text(&whole));
    }
    let [mut whole, mut extended] = [budget(101), budget(33)].map(start);
    extended.run(&evaluate).unwrap();
    extended = reloaded(&extended);
    assert!(extended.set_stop(Stop::after(32)).is_err());
    extended.set_stop(Stop::after(101)).unwrap();
    for search in [&mut whole, &mut extended] {
        search.run(&evaluate).unwrap();
    }
    assert_eq!(text(&extended), text(&whole));
}

#[test]
fn five_generations_a_save_a_load_and_five_more_equal_ten() {
    assert_resumes(small(reals(3)), |x, seed| patchy(x, seed));
    assert_resumes(
        Ga::with_recipe(reals(1), Recipe { population: 11, ..Recipe::classic() }),
        |x, s| patchy(x, s),
    );
    assert_resumes(Cmaes::new(reals(3)), |x, seed| patchy(x, seed));
    assert_resumes(grid(), |x, seed| (patchy(x, seed), [x[1]]));
    assert_resumes(small(Bits::new(70).unwrap()), |x, seed| {
        f64::from(x.count_ones() + seed as u32 % 3)
    });
    assert_resumes(small(Integers::new(3, -9..=9).unwrap()), |x, _| (x[0] * x[1] + x[2]) as f64);
    assert_resumes(small(Permutations::tours(7).unwrap()), |x, _| f64::from(x[0] * x[3]));
    assert_resumes(Cmaes::new(reals(3)).diagonal(), |x, seed| patchy(x, seed));
    assert_resumes(Cmaes::new(mixed()).with_population(4), |x, seed| patchy(x, seed));
    assert_resumes(nsga2(), |x, seed| trade_off(x, seed));
    assert_resumes(guided(), |x, _| zigzag(x));
}

fn nsga2() -> Nsga2<ai_genetic::Mixed> {
    Nsga2::new(mixed(), [Direction::Minimise, Direction::Maximise]).with_population(5)
}

fn trade_off(x: &[f64], seed: u64) -> Scores {
    Scores::new([patchy(x, seed), x[1]]).at_most(x[0], 50.0)
}

/// Large enough for the local search.
fn guided() -> Ga<Permutations> {
    let space = Permutations::tours(8).unwrap();
    Ga::with_recipe(space.clone(), Recipe { population: 8, ..ai_genetic::Space::recipe(&space) })
}

fn zigzag(tour: &[u32]) -> f64 {
    tour.windows(2).map(|leg| f64::from(leg[0].abs_diff(leg[1]))).sum()
}

/// Searches that restart, scan coordinates, and leave a local search, within 400 evaluations; and a
/// noisy one that ends with a validation.
type Phased =
    (Search<Cmaes<ai_genetic::Mixed>>, Search<Ga<Permutations>>, Search<Nsga2<ai_genetic::Mixed>>);

fn phased(evaluations: u32) -> Phased {
    let quiet = Settings { history: false, ..budget(400) };
    let noisy = Settings { noisy: true, trials: Some(2), ..quiet };
    let mut searches = (
        Search::new(Cmaes::new(mixed()).with_population(4), quiet).unwrap(),
        Search::new(guided(), quiet).unwrap(),
        Search::new(nsga2(), noisy).unwrap().with_hall_of_fame(2, 0.05).unwrap(),
    );
    advance_phased(&mut searches, evaluations);
    searches
}

fn advance_phased((cmaes, tours, front): &mut Phased, evaluations: u32) {
    cmaes.run_for(&mut { evaluations }, |x, _| x[2]);
    tours.run_for(&mut { evaluations }, |x, _| zigzag(x));
    front.run_for(&mut { evaluations }, |x, seed| trade_off(x, seed));
}

#[test]
fn a_save_in_any_phase_changes_nothing() {
    let mut searches = phased(0);
    let mut seen = String::new();
    for _ in 0..100 {
        advance_phased(&mut searches, 4);
        searches = reloaded(&searches);
        seen += &text(&searches);
    }
    assert_eq!(text(&searches), text(&phased(400)));
    for phase in ["fruitless", "Descending", "Reseeding", "Finished", "from_hall"] {
        assert!(seen.contains(phase), "no save was made in the phase with `{phase}`");
    }
}

#[test]
fn version_3_saves_open_whole() {
    let json = include_str!("../fixtures/searches-v3.json").trim();
    let mut loaded: [Phased; 2] = parse(json).unwrap();
    assert_eq!(text(&loaded), json);
    let bytes = include_bytes!("../fixtures/searches-v3.postcard");
    assert_eq!(text(&postcard::from_bytes::<[Phased; 2]>(bytes).unwrap()), json);
    for searches in &mut loaded {
        advance_phased(searches, 400);
        assert!(searches.0.is_done() && searches.1.is_done() && !searches.2.front().is_empty());
    }
}

type Three =
    (Search<Ga<ai_genetic::Reals>>, Search<Cmaes>, Search<MapElites<ai_genetic::Reals, 1>>);

/// A noisy search of each kind, after `evaluations` of 80.
fn three(evaluations: u32) -> Three {
    let settings = Settings { trials: Some(16), ..noisy(80, 3) };
    let mut searches = (
        Search::new(small(reals(2)), settings).unwrap().with_hall_of_fame(1, 0.1).unwrap(),
        Search::new(Cmaes::new(reals(2)).with_population(5), settings).unwrap(),
        Search::new(grid(), settings).unwrap(),
    );
    advance(&mut searches, evaluations);
    searches
}

fn advance((ga, cmaes, grid): &mut Three, evaluations: u32) {
    ga.run_for(&mut { evaluations }, |x, seed| patchy(x, seed));
    cmaes.run_for(&mut { evaluations }, |x, seed| patchy(x, seed));
    grid.run_for(&mut { evaluations }, |x, seed| (patchy(x, seed), [x[1]]));
}

/// Holds searches from a fixture, which were saved after 12 evaluations, to what they had then.
fn assert_opens_whole(loaded: &mut Three, json: &str) {
    let saved: Value = parse(&quote_floats(json)).unwrap();
    let now = parse::<Value>(&text(&*loaded)).unwrap();
    for index in 0..3 {
        let old = saved[index].as_object().unwrap().values().next().unwrap();
        let new = &now[index]["V3"][0];
        for (key, value) in old.as_object().unwrap() {
            // Only CMA-ES has another layout now.
            assert!(new[key] == *value || (index, &key[..]) == (1, "algorithm"), "{index}: {key}");
        }
    }
    // Its square root gives back the covariance that was saved.
    let number =
        |value: &Value| value.as_str().unwrap().trim_end_matches("_f64").parse::<f64>().unwrap();
    let old =
        &saved[1].as_object().unwrap().values().next().unwrap()["algorithm"]["attempt"]["gaussian"];
    let new = &now[1]["V3"][0]["algorithm"]["state"]["attempt"]["gaussian"];
    assert_eq!((&old["mean"], &old["step"]), (&new["mean"], &new["step"]));
    for (row, column) in [(0, 0), (1, 0), (1, 1)] {
        let root = |row: usize, k: usize| number(&new["root"][2 * row + k]);
        let product: f64 = (0..2).map(|k| root(row, k) * root(column, k)).sum();
        assert!((product - number(&old["covariance"][row][column])).abs() < 1e-12);
    }
    advance(loaded, 68);
    assert!(loaded.0.is_done() && loaded.1.is_done() && loaded.2.is_done());
    assert!(crate::bowl(loaded.1.best().unwrap().genome) < 2.0);
}

#[test]
fn version_1_and_2_saves_load_and_continue() {
    let json = include_str!("../fixtures/searches-v1.json");
    let mut loaded: Three = parse(&quote_floats(json)).unwrap();
    // Read directly, a gene may be off in its last bit, but no more.
    let bare: Three = parse(json).unwrap();
    for (read, saved) in bare.0.ask().iter().zip(loaded.0.ask()) {
        assert!((read.genome[0] - saved.genome[0]).abs() < 1e-15);
    }
    assert_opens_whole(&mut loaded, json);
    let json = include_str!("../fixtures/searches-v2.json");
    assert_opens_whole(&mut parse(json).unwrap(), json);
}

/// The JSON pointer of everything within `value`.
fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            for (i, item) in items.iter().enumerate() {
                pointers(item, format!("{path}/{i}"), all);
            }
        }
        Value::Object(fields) => {
            for (key, item) in fields {
                pointers(item, format!("{path}/{key}"), all);
            }
        }
        _ => {}
    }
    all.push(path);
}

fn assert_survives_damage<T: Serialize + DeserializeOwned>(searches: &T, advance: fn(&mut T, u32)) {
    let mut refused = 0;
    let mut ran = 0;
    let saved = parse::<Value>(&text(searches)).unwrap();
    let mut paths = Vec::new();
    pointers(&saved, String::new(), &mut paths);
    // The later items of a list are like its first ones.
    let repeats = |path: &str| path.split('/').any(|key| key.parse().is_ok_and(|at: u32| at > 2));
    for path in paths.iter().filter(|path| !path.contains("statistics/") && !repeats(path)) {
        for damage in [json!(0), json!(u32::MAX), json!(-1e300), json!([]), json!(null)] {
            let mut damaged = saved.clone();
            *damaged.pointer_mut(path).unwrap() = damage;
            if let Ok(mut loaded) = parse(&damaged.to_string()) {
                advance(&mut loaded, 100);
                ran += 1;
            } else {
                refused += 1;
            }
        }
    }
    assert!(refused > ran && ran > 50, "{refused} refused, and {ran} ran");
}

#[test]
fn a_damaged_save_is_refused_or_runs_without_a_panic() {
    for evaluations in [12, 67] {
        assert_survives_damage(&three(evaluations), advance);
    }
    for evaluations in [70, 370] {
        assert_survives_damage(&phased(evaluations), advance_phased);
    }
}

/// A search in each space that has no real genes, after `evaluations` of 60.
type Discrete = (Search<Ga<Bits>>, Search<Ga<Integers>>, Search<Ga<Permutations>>);

fn discrete(evaluations: u32) -> Discrete {
    let mut tours = Permutations::tours(7).unwrap();
    tours.mutation = ai_genetic::Reorder::Reverse;
    let mut searches = (
        Search::new(small(Bits::new(70).unwrap()), budget(60)).unwrap(),
        Search::new(small(Integers::new(3, -9..=9).unwrap()), budget(60)).unwrap(),
        Search::new(small(tours), budget(60)).unwrap(),
    );
    advance_discrete(&mut searches, evaluations);
    searches
}

fn advance_discrete((bits, integers, tours): &mut Discrete, evaluations: u32) {
    bits.run_for(&mut { evaluations }, |x, _| f64::from(x.count_ones()));
    integers.run_for(&mut { evaluations }, |x, _| (x[0] * x[1] + x[2]) as f64);
    tours.run_for(&mut { evaluations }, |x, _| f64::from(x[0] * x[3]));
}

#[test]
fn version_1_postcard_saves_load_and_continue() {
    let bytes = include_bytes!("../fixtures/searches-v1.postcard");
    // The second three were saved while their winners were being judged.
    let mut loaded: (Three, Three, Discrete) = postcard::from_bytes(bytes).unwrap();
    assert_opens_whole(&mut loaded.0, include_str!("../fixtures/searches-v1.json"));
    advance(&mut loaded.1, 13);
    assert!(loaded.1.0.is_done() && loaded.1.1.is_done() && loaded.1.2.is_done());
    advance_discrete(&mut loaded.2, 48);
    assert_eq!(text(&loaded.2), text(&discrete(60)));
}

#[test]
fn the_parts_and_results_of_a_search_can_be_saved_alone() {
    fn assert_saves(value: &(impl Serialize + DeserializeOwned)) {
        assert_eq!(text(&reloaded(value)), text(value));
    }
    let (ga, cmaes, grid) = three(12);
    assert_saves(ga.algorithm());
    assert_saves(cmaes.algorithm());
    assert_saves(grid.algorithm());
    assert_saves(&ga.ask());
    assert_saves(&ga.statistics().to_vec());
    assert_saves(ga.hall_of_fame().unwrap());
    assert_saves(&Stop { goal: Some(f64::NEG_INFINITY), ..Stop::default() });
    assert_saves(&(Selection::Truncation(0.3), Survival::Elites(0.1), Stopped::Goal));
    assert_saves(&(RealCrossover::SimulatedBinary(2.0), RealMutation::Gaussian(0.1)));

    let member = ga.hall_of_fame().unwrap().members().next().unwrap();
    let loaded: Individual<Vec<f64>> = parse(&text(&member)).unwrap();
    assert_eq!((&reloaded(&loaded).genome, loaded.score), (member.genome, member.score));

    // A single trial has an infinite standard error.
    let best =
        Best { genome: vec![0.1 + 0.2], score: 1e-300, error: f64::INFINITY, trials: 1, failed: 1 };
    assert_eq!(reloaded(&best), best);
}
