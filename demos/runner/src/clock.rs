//! The one clock, for reporting how long work took, and how times are written. No simulation reads it.

/// Measures wall time from its start.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(f64);

impl Stopwatch {
    /// Starts timing.
    pub fn start() -> Self {
        Self(now())
    }

    /// Seconds since the start.
    pub fn seconds(&self) -> f64 {
        now() - self.0
    }
}

/// A time for people to read, such as `12:05`.
pub fn minutes_and_seconds(seconds: u64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

#[cfg(not(target_arch = "wasm32"))]
#[expect(clippy::disallowed_methods, reason = "this is the clock that tools may use")]
fn now() -> f64 {
    use std::{sync::LazyLock, time::Instant};
    static FIRST_USE: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_USE.elapsed().as_secs_f64()
}

#[cfg(target_arch = "wasm32")]
use crate::platform::host_seconds as now;
