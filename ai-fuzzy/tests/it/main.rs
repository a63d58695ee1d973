//! The crate as its users meet it.
#![cfg(test)]

mod cases;
mod combs;
mod files;
mod properties;
mod tools;

use ai_fuzzy::Engine;

const EVERYTHING: &str = include_str!("../fixtures/everything-v1.fll");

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
