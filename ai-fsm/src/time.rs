//! Counting seconds, in the same way in every tool.

/// A tick's length made safe: a negative or NaN one counts as 0, and none is infinite.
#[inline]
pub(crate) fn step(dt: f32) -> f32 {
    if dt > 0.0 { dt.min(f32::MAX) } else { 0.0 }
}

/// A timer, `dt` seconds on. It stays finite, so that it can be saved in any format.
#[inline]
pub(crate) fn later(seconds: f32, dt: f32) -> f32 {
    (seconds + dt).min(f32::MAX)
}

/// Whether a timer has reached `due`. Thirty ticks of a thirtieth add up to a hair under a second.
#[inline]
pub(crate) fn is_up(seconds: f32, due: f32) -> bool {
    seconds >= due * (1.0 - 1e-5)
}
