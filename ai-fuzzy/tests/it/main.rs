//! The crate as its users meet it.
#![cfg(test)]

mod cases;
mod combs;
mod files;
mod properties;
mod tools;

use ai_fuzzy::Engine;

const EVERYTHING: &str = include_str!("../fixtures/everything-v1.fll");

/// What `value` loads as after a save in JSON, read as from a file, and then one in postcard.
fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    let json = serde_json::to_vec(value).unwrap();
    let loaded: T = serde_json::from_reader(&json[..]).unwrap();
    let bytes = postcard::to_stdvec(&loaded).unwrap();
    assert_eq!(bytes, postcard::to_stdvec(value).unwrap(), "JSON changed the value");
    postcard::from_bytes(&bytes).unwrap()
}

/// A seeded proptest configuration that writes no files.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

fn evaluator_at(engine: &Engine, inputs: &[f32]) -> ai_fuzzy::Evaluator {
    let mut evaluator = engine.evaluator();
    engine.inputs().zip(inputs).for_each(|(input, &value)| evaluator.set(input, value).unwrap());
    evaluator.evaluate();
    evaluator
}

/// Every output for these inputs, from a fresh start.
fn outputs(engine: &Engine, inputs: &[f32]) -> Vec<Option<f32>> {
    let evaluator = evaluator_at(engine, inputs);
    engine.outputs().map(|output| evaluator.get(output)).collect()
}

#[track_caller]
fn assert_near(found: Option<f32>, expected: f32, tolerance: f32) {
    assert!(
        found.is_some_and(|found| (found - expected).abs() <= tolerance),
        "{found:?} is not {expected}"
    );
}
