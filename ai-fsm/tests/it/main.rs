//! The crate as its users meet it.
#![cfg(test)]

mod blackboard;
mod executor;
mod files;
mod finite;
mod finite_files;
mod finite_properties;
mod fuzzy;
mod goap;
mod htn;
mod messages;
mod sizes_and_saves;
mod statecharts;
mod tasks;
mod timers;
mod tree;
mod tree_properties;
mod utility;

use rand::SeedableRng;

fn rng() -> rand_pcg::Pcg32 {
    rand_pcg::Pcg32::seed_from_u64(1)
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

/// The fixtures `NAME.json` and `NAME.postcard` must both load as `value`.
fn check_fixture<T: serde::Serialize + serde::de::DeserializeOwned>(name: &str, value: &T) {
    let path = |ending| format!("{}/tests/fixtures/{name}.{ending}", env!("CARGO_MANIFEST_DIR"));
    let expected = postcard::to_stdvec(value).unwrap();
    let from_json: T = serde_json::from_slice(&std::fs::read(path("json")).unwrap()).unwrap();
    let from_bytes: T = postcard::from_bytes(&std::fs::read(path("postcard")).unwrap()).unwrap();
    for loaded in [from_json, from_bytes] {
        assert_eq!(postcard::to_stdvec(&loaded).unwrap(), expected, "{name}");
    }
}
