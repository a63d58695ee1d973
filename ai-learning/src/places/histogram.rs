//! When things happen.

use super::MAX_CELLS;
use super::fading::Fading;
use crate::Error;
use crate::error::{FINITE, count, within};
use crate::saved::saved;

/// When in a round, or in a day, something tends to happen. Times wrap round after the period.
///
/// ```
/// let mut attacks = ai_learning::places::Histogram::new(6, 60.0, f32::INFINITY)?;
/// [12.0, 15.0, 77.0, 41.0].into_iter().try_for_each(|time| attacks.add(time, 1.0))?;
/// assert_eq!((attacks.busiest(), attacks.share(19.0)), (Some(15.0), (3.0 + 1.0 / 6.0) / 5.0));
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    period: f32,
    bins: Fading,
}

saved!(Histogram { period: f32, bins: Fading } as V3 after [V1 V2] {
    period: f32, bins: super::fading::SinglePrecision
});

impl Histogram {
    /// An empty histogram of `bins` over `period` seconds, whose counts halve every `half_life`.
    pub fn new(bins: usize, period: f32, half_life: f32) -> Result<Self, Error> {
        check_size(bins, period)?;
        Ok(Self { period, bins: Fading::new(bins, half_life)? })
    }

    /// Records an event; an `amount` of 1 counts it once.
    pub fn add(&mut self, time: f32, amount: f32) -> Result<(), Error> {
        within("the time", time, FINITE).and(Fading::check_amount(amount))?;
        self.bins.add(self.bin(time), amount);
        Ok(())
    }

    /// Lets time pass. One long step and many short ones give the same, but for rounding.
    pub fn fade(&mut self, seconds: f32) {
        self.bins.fade(seconds);
    }

    /// The probability that an event falls in the same bin as `time`. One event's worth is spread
    /// over all the bins, so with no evidence they are alike.
    pub fn share(&self, time: f32) -> f32 {
        (self.bins.get(self.bin(time)) + 1.0 / self.bins.len() as f32) / (self.total() + 1.0)
    }

    /// All that is left of the events, which says how much evidence there is.
    pub fn total(&self) -> f32 {
        self.bins.total()
    }

    /// The middle of the fullest bin, if any has an event.
    pub fn busiest(&self) -> Option<f32> {
        self.bins.largest().map(|bin| (bin as f32 + 0.5) * self.period / self.bins.len() as f32)
    }

    /// Each bin's count, in order.
    pub fn bins(&self) -> impl Iterator<Item = f32> + '_ {
        (0..self.bins.len()).map(|bin| self.bins.get(bin))
    }

    fn bin(&self, time: f32) -> usize {
        let turns = f64::from(time) / f64::from(self.period);
        (((turns - libm::floor(turns)) * self.bins.len() as f64) as usize).min(self.bins.len() - 1)
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        check_size(self.bins.len(), self.period).and(self.bins.check(self.bins.len()))
    }
}

fn check_size(bins: usize, period: f32) -> Result<(), Error> {
    count("the number of bins", bins, 1..=MAX_CELLS).and(within("the period", period, 1e-6..=1e30))
}
