//! Integration tests, through the public API.
#![cfg(test)]

mod avoidance;
mod behaviours;
mod components;
mod crowd_example;
mod crowd_orders;
mod crowd_play;
mod crowd_scenes;
mod crowds;
mod field;
mod flocks;
mod flocks_3d;
mod formations;
mod long_steps;
mod neighbours;
mod obstacles;
mod paths;
mod promises;
mod saves;
mod scale;
mod storeys;
mod targets;
mod tiles;

use ai_steering::Point;
use rand::SeedableRng;

const DT: f32 = 1.0 / 30.0;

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

/// The least distance between any two.
fn closest(points: &[Point]) -> f32 {
    let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| (points[a] - points[b]).norm()).fold(f32::INFINITY, f32::min)
}

fn hash(points: impl IntoIterator<Item = Point>) -> u32 {
    let parts = points.into_iter().flat_map(<[f32; 2]>::from);
    parts.fold(0, |hash, part| hash.wrapping_mul(31).rotate_left(5) ^ part.to_bits())
}
