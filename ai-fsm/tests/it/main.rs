//! The crate as its users meet it.
#![cfg(test)]

mod files;
mod finite;
mod finite_files;
mod finite_properties;
mod fuzzy;
mod promises;
mod tasks;
mod tree;
mod tree_properties;
mod utility;

use rand::SeedableRng;

fn rng() -> rand_pcg::Pcg32 {
    rand_pcg::Pcg32::seed_from_u64(1)
}

/// What a save of `value` loads as.
fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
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
