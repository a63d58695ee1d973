//! A periodic histogram of event times.

use super::MAX_CELLS;
use super::decay::Decaying;
use crate::Error;
use crate::error::{FINITE, count, within};
use crate::saved::saved;

/// A histogram of when events happen within a repeating period, such as a round or a day, with
/// exponential decay.
///
/// ```
/// let mut attacks = ai_learning::places::Histogram::new(6, 60.0, f32::INFINITY)?;
/// for time in [12.0, 15.0, 77.0, 41.0] {
///     attacks.add(time, 1.0)?;
/// }
/// assert_eq!((attacks.busiest(), attacks.share(19.0)), (Some(15.0), (3.0 + 1.0 / 6.0) / 5.0));
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    period: f32,
    bins: Decaying,
}

saved!(Histogram { period: f32, bins: Decaying } as V3 after [V1 V2] {
    period: f32, bins: super::decay::SinglePrecision
});

impl Histogram {
    /// Creates an empty histogram that divides `period` seconds into `bins` bins. Counts halve
    /// every `half_life` seconds, which may be infinite.
    ///
    /// # Errors
    /// [`Error::Count`] unless `bins` is from 1 to [`MAX_CELLS`]. [`Error::Number`] if `period` is
    /// not from 1e-6 to 1e30, or `half_life` is below 1e-6.
    pub fn new(bins: usize, period: f32, half_life: f32) -> Result<Self, Error> {
        check_size(bins, period)?;
        Ok(Self { period, bins: Decaying::new(bins, half_life)? })
    }

    /// Records an event at `time`, modulo the period, with the weight `amount`.
    ///
    /// # Errors
    /// [`Error::Number`] if `time` is not finite, or `amount` is not from 0 to 1e12.
    pub fn add(&mut self, time: f32, amount: f32) -> Result<(), Error> {
        within("the time", time, FINITE)?;
        Decaying::check_amount(amount)?;
        self.bins.add(self.bin(time), amount);
        Ok(())
    }

    /// Decays the counts by `seconds`, in amortised constant time. One long step equals many short
    /// ones, apart from rounding.
    #[doc(alias = "decay")]
    pub fn fade(&mut self, seconds: f32) {
        self.bins.fade(seconds);
    }

    /// The probability that an event falls in the same bin as `time`. The prior is one event spread
    /// evenly over the bins. This visits every bin.
    #[doc(alias = "probability")]
    pub fn share(&self, time: f32) -> f32 {
        (self.bins.get(self.bin(time)) + 1.0 / self.bins.len() as f32) / (self.total() + 1.0)
    }

    /// The total count, which measures the amount of evidence.
    pub fn total(&self) -> f32 {
        self.bins.total()
    }

    /// The time at the centre of the fullest bin, or `None` if the histogram is empty.
    #[doc(alias = "mode")]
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
        check_size(self.bins.len(), self.period)?;
        self.bins.check(self.bins.len())
    }
}

fn check_size(bins: usize, period: f32) -> Result<(), Error> {
    count("the number of bins", bins, 1..=MAX_CELLS)?;
    within("the period", period, 1e-6..=1e30)
}
