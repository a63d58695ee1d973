//! Timing both sides in the same way, and summing up.

use std::hint::black_box;

use anyhow::{Result, ensure};
use runner::Stopwatch;

/// The results of one row, over several inputs.
pub struct Race {
    pub peer: &'static str,
    pub checked: usize,
    /// Our time and the peer's on each input, in nanoseconds an operation.
    times: Vec<[f64; 2]>,
}

impl Race {
    pub fn against(peer: &'static str) -> Self {
        Self { peer, checked: 0, times: Vec::new() }
    }

    /// Counts one answer, which must be within `tolerance` of the peer's.
    pub fn check(&mut self, what: &str, ours: f64, theirs: f64, tolerance: f64) -> Result<()> {
        let agree = (ours - theirs).abs() <= tolerance || ours.is_nan() && theirs.is_nan();
        ensure!(agree, "on {what} we answer {ours} and {} answers {theirs}", self.peer);
        self.checked += 1;
        Ok(())
    }

    /// Records the two times on one input.
    pub fn record(&mut self, input: &str, ours: f64, theirs: f64) {
        eprintln!("  {input:<24}{:>9.1}×{ours:>14.1} ns{theirs:>16.1} ns", theirs / ours);
        self.times.push([ours, theirs]);
    }

    /// The geometric means of our times and of the peer's.
    pub fn mean_times(&self) -> [f64; 2] {
        [0, 1].map(|side| benches::geometric_mean(self.times.iter().map(|pair| pair[side])))
    }
}

/// Nanoseconds an item in the best pass over `items`: of at least three, and of a second's worth.
pub fn time<I, T>(items: &[I], mut work: impl FnMut(&I) -> T) -> f64 {
    let (whole, mut best, mut passes) = (Stopwatch::start(), f64::INFINITY, 0);
    while passes < 3 || whole.seconds() < 1.0 {
        let pass = Stopwatch::start();
        for item in items {
            black_box(work(black_box(item)));
        }
        best = best.min(pass.seconds());
        passes += 1;
    }
    best * 1e9 / items.len() as f64
}

/// Says what preparing took, and how many queries it takes to win that back from our own search.
pub fn note_preparation(seconds: f64, bytes: usize, unprepared_ns: f64, prepared_ns: f64) {
    let (megabytes, queries) =
        (bytes as f64 / 1e6, seconds * 1e9 / (unprepared_ns - prepared_ns).max(0.0));
    eprintln!(
        "    built in {seconds:.4} s and {megabytes:.1} MB; a search takes {unprepared_ns:.0} ns; pays after {queries:.0} queries"
    );
}
