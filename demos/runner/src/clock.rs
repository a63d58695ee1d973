//! The one clock, for reporting how long work took. No simulation reads it.

use std::time::Instant;

/// Measures wall time from its start.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(Instant);

impl Stopwatch {
    /// Starts timing.
    #[expect(clippy::disallowed_methods, reason = "this is the clock that tools may use")]
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// Seconds since the start.
    pub fn seconds(&self) -> f64 {
        self.0.elapsed().as_secs_f64()
    }
}
