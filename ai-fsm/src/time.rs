//! Timers that do not drift.
//!
//! Adding frame times in floating point rounds on every tick, and with a fixed time step the
//! rounding always goes the same way. An `f32` is 20 seconds off after an hour at 144 Hz, and even
//! an `f64` is off by many ticks after a year. A [`Timer`] adds in fixed point, which is exact.

/// Makes a time step safe: negative and NaN values become 0, and infinity becomes finite.
#[inline]
pub(crate) fn step(dt: f32) -> f32 {
    if dt > 0.0 { dt.min(f32::MAX) } else { 0.0 }
}

/// Fixed-point units in a second. Every `f32` from 2⁻¹⁴ s (61 µs) up is a whole number of units,
/// and 63 bits hold 2.1 years.
const UNITS_PER_SECOND: f64 = (1u64 << 37) as f64;
/// Marks a time too long for fixed point. The other 63 bits are then those of a positive `f64`, so
/// longer times still have larger bit patterns.
const FLOATING: u64 = 1 << 63;

/// A non-negative length of game time, in 8 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "u64", into = "u64"))]
pub(crate) struct Timer(u64);

impl Timer {
    pub const ZERO: Self = Self(0);

    /// Negative and NaN values give zero.
    #[inline]
    pub fn new(seconds: impl Into<f64>) -> Self {
        let seconds: f64 = seconds.into();
        let units = seconds * UNITS_PER_SECOND;
        if units >= FLOATING as f64 {
            Self(seconds.min(f32::MAX.into()).to_bits() | FLOATING)
        } else {
            Self((units as i64).max(0) as u64)
        }
    }

    /// The time at which a duration of `seconds` counts as over.
    ///
    /// It is slightly early because `dt` is itself rounded: ten ticks of `0.7f32` add up to just
    /// under 7. The tolerance is capped at 0.1 ms so that it stays below one tick.
    #[inline]
    pub fn deadline(seconds: f32) -> Self {
        let seconds = f64::from(step(seconds));
        Self::new(seconds - (seconds * 1e-6).min(1e-4))
    }

    /// The time, rounded to an `f32`.
    pub fn seconds(self) -> f32 {
        self.precise_seconds() as f32
    }

    /// The time as an `f32`, if that loses nothing. Version 1 of the save formats holds `f32`s.
    #[cfg(feature = "serde")]
    pub fn exact_seconds(self) -> Option<f32> {
        Some(self.seconds()).filter(|&seconds| Self::new(seconds) == self)
    }

    fn precise_seconds(self) -> f64 {
        if self.0 < FLOATING {
            self.0 as f64 / UNITS_PER_SECOND
        } else {
            f64::from_bits(self.0 & !FLOATING)
        }
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        let sum = self.0.saturating_add(other.0);
        if sum < FLOATING { Self(sum) } else { self.add_floating(other, 1.0) }
    }

    /// The difference, or zero if `other` is longer.
    #[inline]
    pub fn minus(self, other: Self) -> Self {
        if self.0 < FLOATING {
            Self(self.0.saturating_sub(other.0))
        } else {
            self.add_floating(other, -1.0)
        }
    }

    #[cold]
    fn add_floating(self, other: Self, sign: f64) -> Self {
        Self::new(self.precise_seconds() + sign * other.precise_seconds())
    }
}

impl From<Timer> for u64 {
    fn from(timer: Timer) -> Self {
        timer.0
    }
}

impl TryFrom<u64> for Timer {
    type Error = &'static str;

    fn try_from(bits: u64) -> Result<Self, Self::Error> {
        let is_valid = bits < FLOATING || Self::new(Self(bits).precise_seconds()) == Self(bits);
        if is_valid { Ok(Self(bits)) } else { Err("a saved timer is not a valid time") }
    }
}

/// A [`Timer`] in 7 unaligned bytes, which fit in the padding of a utility agent.
///
/// It drops the six lowest bits, so it is exact for time steps of 1/256 s or more. Above 386 days
/// the top byte is all ones, and the other six are the leading bytes of an `f64`, so
/// from there on each step is rounded to 11 significant digits of the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PackedTimer([u8; 7]);

const PACKED_FLOATING: u64 = 0xff << 48;

impl From<Timer> for PackedTimer {
    #[inline]
    fn from(timer: Timer) -> Self {
        let mut bits = timer.0.saturating_add(1 << 5) >> 6;
        if bits >= PACKED_FLOATING {
            bits = PACKED_FLOATING | (timer.precise_seconds().to_bits() + (1 << 15)) >> 16;
        }
        let [bytes @ .., _] = bits.to_le_bytes();
        Self(bytes)
    }
}

impl From<PackedTimer> for Timer {
    #[inline]
    fn from(packed: PackedTimer) -> Self {
        let mut bytes = [0; 8];
        bytes[..7].copy_from_slice(&packed.0);
        let bits = u64::from_le_bytes(bytes);
        if bits < PACKED_FLOATING { Self(bits << 6) } else { Self::new(f64::from_bits(bits << 16)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_at_the_end_of_a_year_are_added_exactly() {
        for rate in [30.0, 144.0, 240.0, 1000.0f32] {
            let dt = 1.0 / rate;
            let year = Timer::new(31_536_000.0);
            let later = (0..1024).fold(year, |timer, _| timer.plus(Timer::new(dt)));
            assert_eq!(later.minus(year).precise_seconds(), 1024.0 * f64::from(dt));
            assert_eq!(
                Timer::from(PackedTimer::from(later.minus(Timer::new(dt))))
                    == later.minus(Timer::new(dt)),
                rate < 256.0
            );
        }
    }

    #[test]
    fn very_long_times_keep_their_order_and_value() {
        let times = [0.0, 1.0, 3e7, 4e7, 6.7e7, 6.8e7, 1e20, f32::MAX];
        assert!(times.map(Timer::new).is_sorted());
        for seconds in times {
            assert_eq!(Timer::from(PackedTimer::from(Timer::new(seconds))).seconds(), seconds);
        }
        assert_eq!(Timer::new(6e7).plus(Timer::new(6e7)).minus(Timer::new(1e8)).seconds(), 2e7);
        assert!(Timer::try_from(u64::MAX).is_err());
    }
}
