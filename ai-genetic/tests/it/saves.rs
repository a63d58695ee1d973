//! A saved search goes on as if it had not been, and a damaged one is refused.

use ai_genetic::exact::quote_floats;
use ai_genetic::{
    Algorithm, Axis, Best, Bits, Cmaes, Ga, GenomeOf, Individual, Integers, MapElites,
    Permutations, RealCrossover, RealMutation, Recipe, Search, Selection, Settings, Stop, Stopped,
    Survival,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{budget, noisy, reals, reloaded, rough_bowl};

fn text(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(quote_floats(&json), json, "there is a bare floating-point number");
    json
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

#[test]
fn version_1_saves_go_on_to_the_same_end() {
    let json = include_str!("../fixtures/searches-v1.json");
    let mut bare: Three = serde_json::from_str(json).unwrap();
    // Read directly, a gene may be off in its last bit, but no more.
    for (read, saved) in bare.0.ask().iter().zip(three(12).0.ask()) {
        assert!((read.genome[0] - saved.genome[0]).abs() < 1e-15);
    }
    advance(&mut bare, 68);
    assert!(bare.0.is_done() && bare.1.is_done() && bare.2.is_done());

    let mut loaded: Three = serde_json::from_str(&quote_floats(json)).unwrap();
    advance(&mut loaded, 68);
    assert!(loaded.0.is_done() && loaded.1.is_done() && loaded.2.is_done());
    assert_eq!(text(&loaded), text(&three(80)));
}

/// The JSON pointer of everything within `value`.
fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            (0..).zip(items).for_each(|(i, item)| pointers(item, format!("{path}/{i}"), all))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| pointers(item, format!("{path}/{key}"), all))
        }
        _ => {}
    }
    all.push(path);
}

#[test]
fn a_damaged_save_is_refused_or_runs_without_a_panic() {
    let (mut refused, mut ran) = (0, 0);
    for evaluations in [12, 67] {
        let mut searches = three(evaluations);
        let (saved, mut paths) = (serde_json::to_value(&searches).unwrap(), Vec::new());
        pointers(&saved, String::new(), &mut paths);
        for path in paths.iter().filter(|path| !path.contains("statistics/")) {
            for damage in [json!(0), json!(u32::MAX), json!(-1e300), json!([]), json!(null)] {
                let mut damaged = saved.clone();
                *damaged.pointer_mut(path).unwrap() = damage;
                if serde_json::from_value(damaged).map(|loaded| searches = loaded).is_ok() {
                    advance(&mut searches, 100);
                    ran += 1;
                } else {
                    refused += 1;
                }
            }
        }
    }
    assert!(refused > ran && ran > 100, "{refused} refused, and {ran} ran");
}

/// A search in each space that has no real genes, after `evaluations` of 60.
type Discrete = (Search<Ga<Bits>>, Search<Ga<Integers>>, Search<Ga<Permutations>>);

fn discrete(evaluations: u32) -> Discrete {
    let mut searches = (
        Search::new(small(Bits::new(70).unwrap()), budget(60)).unwrap(),
        Search::new(small(Integers::new(3, -9..=9).unwrap()), budget(60)).unwrap(),
        Search::new(small(Permutations::tours(7).unwrap()), budget(60)).unwrap(),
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
fn version_1_postcard_saves_keep_their_bytes_and_go_on_to_the_same_end() {
    let bytes = include_bytes!("../fixtures/searches-v1.postcard");
    // The second three were saved while their winners were being judged.
    let mut loaded: (Three, Three, Discrete) = postcard::from_bytes(bytes).unwrap();
    assert_eq!(postcard::to_stdvec(&loaded).unwrap(), bytes);
    advance(&mut loaded.0, 68);
    advance(&mut loaded.1, 13);
    advance_discrete(&mut loaded.2, 48);
    assert_eq!(text(&loaded), text(&(three(80), three(80), discrete(60))));
}

#[test]
fn version_2_saves_go_on_to_the_same_end() {
    let mut loaded: Three =
        serde_json::from_str(include_str!("../fixtures/searches-v2.json")).unwrap();
    advance(&mut loaded, 68);
    assert_eq!(text(&loaded), text(&three(80)));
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
    let loaded: Individual<Vec<f64>> = serde_json::from_str(&text(&member)).unwrap();
    assert_eq!((&reloaded(&loaded).genome, loaded.score), (member.genome, member.score));

    // A single trial has an infinite standard error.
    let best =
        Best { genome: vec![0.1 + 0.2], score: 1e-300, error: f64::INFINITY, trials: 1, failed: 1 };
    assert_eq!(reloaded(&best), best);
}
