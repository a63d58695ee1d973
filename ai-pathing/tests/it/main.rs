//! The crate as its users meet it, checked against slow, simple versions of the same work.
#![cfg(test)]

mod budgets;
mod files;
mod flow;
mod follow;
mod glam_vectors;
mod graphs;
mod grid_cases;
mod grid_properties;
mod index;
mod navigator;
mod oracle;
mod polygon_cases;
mod polygon_edits;
mod polygon_links;
mod polygon_properties;
mod promises;
mod saves;
mod sight;

/// A seeded proptest configuration that writes no files.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A value after a round trip through JSON and then through postcard. Neither may change what it
/// saves.
fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    let text = serde_json::to_string(value).unwrap();
    let from_text: T = serde_json::from_str(&text).unwrap();
    let from_bytes: T = postcard::from_bytes(&postcard::to_stdvec(&from_text).unwrap()).unwrap();
    assert_eq!(serde_json::to_string(&from_bytes).unwrap(), text);
    from_bytes
}
