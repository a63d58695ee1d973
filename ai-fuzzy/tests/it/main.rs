//! The crate as its users meet it.
#![cfg(test)]

mod activation;
mod cases;
mod combs;
mod export;
mod faults;
mod fcl;
mod files;
mod integrals;
mod properties;
mod tools;
mod type2;

use ai_fuzzy::Engine;

const EVERYTHING: &str = include_str!("../fixtures/everything-v1.fll");

/// A file of `fixtures/faults`. Version 0.1.0 got each of them wrong.
fn fault_bytes(file: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/faults/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn fault(file: &str) -> Engine {
    Engine::read_bytes(file, &fault_bytes(file)).unwrap()
}

/// What the check says about the engine's file.
fn notes(engine: &Engine) -> Vec<String> {
    let findings = engine.check(&mut 100_000).into_iter();
    let notes = findings.filter(|finding| matches!(finding, ai_fuzzy::Finding::Ambiguous { .. }));
    notes.map(|note| note.to_string()).collect()
}

/// Asserts that a batch, with one full group of lanes and some over, gives an evaluator's bits.
fn assert_batch_agrees(engine: &Engine, scale: f32) {
    let row = |agent: usize| {
        Vec::from_iter(
            (0..engine.inputs().len()).map(|i| (agent * (7 + 6 * i) % 37) as f32 / 36.0 * scale),
        )
    };
    let mut batch = engine.batch(37).unwrap();
    for agent in 0..37 {
        for (input, value) in engine.inputs().zip(row(agent)) {
            batch.set(agent, input, value).unwrap();
        }
    }
    batch.evaluate();
    for agent in 0..37 {
        let found = Vec::from_iter(engine.outputs().map(|output| batch.get(agent, output)));
        assert_eq!(found, outputs(engine, &row(agent)), "agent {agent}");
    }
}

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
