//! The crate as its users meet it, mostly against simulated players.
#![cfg(test)]

mod adapt;
mod places;
mod predict;
mod promises;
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
