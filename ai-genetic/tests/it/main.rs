//! The crate as its users meet it.
#![cfg(test)]

mod algorithms;
mod ask_tell;
mod exact;
mod fronts;
mod mixed;
mod noise;
mod operators;
mod promises;
mod saves;
mod scale;
mod selection;
#[cfg(unix)]
mod tune;
mod variety;

use ai_genetic::{Reals, Settings, Stop};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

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

fn rng(seed: u64) -> Pcg32 {
    Pcg32::seed_from_u64(seed)
}

fn budget(evaluations: u64) -> Settings {
    Settings { stop: Stop::after(evaluations), ..Settings::default() }
}

fn noisy(evaluations: u64, seed: u64) -> Settings {
    Settings { noisy: true, seed, ..budget(evaluations) }
}

fn reals(genes: usize) -> Reals {
    Reals::new(genes, -5.0..=5.0).unwrap()
}

/// 0 where every gene is 1.
fn bowl(genes: &[f64]) -> f64 {
    genes.iter().map(|gene| (gene - 1.0) * (gene - 1.0)).sum()
}

/// Nearly normal, with mean 0 and deviation 1.
fn noise(rng: &mut Pcg32) -> f64 {
    (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0
}

/// A noisy bowl that depends on nothing but its arguments.
fn rough_bowl(genes: &[f64], seed: u64) -> f64 {
    bowl(genes) + noise(&mut rng(seed ^ genes[0].to_bits()))
}
