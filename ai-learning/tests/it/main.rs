//! Integration tests, mostly against simulated players.
#![cfg(test)]

mod adapt;
mod places;
mod predict;
mod promises;
mod scale;
mod traits;

use rand::SeedableRng;

fn rng() -> rand_pcg::Pcg32 {
    rand_pcg::Pcg32::seed_from_u64(1)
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

/// What `value` loads as after a save in JSON, read as from a file, and then one in postcard.
fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    let json = serde_json::to_vec(value).unwrap();
    let loaded: T = serde_json::from_reader(&json[..]).unwrap();
    let bytes = postcard::to_stdvec(&loaded).unwrap();
    assert_eq!(bytes, postcard::to_stdvec(value).unwrap(), "JSON changed the value");
    postcard::from_bytes(&bytes).unwrap()
}
