//! The criterion benchmarks: a group for every crate and game. They need no outside data.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot be set up should stop")]

mod bdi;
mod colony;
mod fsm;
mod fuzzy;
mod games;
mod genetic;
mod learning;
mod navigation;
mod navmesh;
mod pathing;
mod polygons;
mod steering;
mod tactics;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let quick = Criterion::default().warm_up_time(Duration::from_millis(500));
    let mut criterion =
        quick.measurement_time(Duration::from_secs(2)).sample_size(20).configure_from_args();
    for group in [
        pathing::group,
        polygons::group,
        steering::group,
        navmesh::group,
        navigation::group,
        tactics::group,
        fsm::group,
        fuzzy::group,
        learning::group,
        genetic::group,
        bdi::group,
        games::group,
        colony::group,
    ] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
