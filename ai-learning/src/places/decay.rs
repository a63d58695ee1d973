//! A list of amounts that decay exponentially with one half-life.

use crate::Error;
use crate::error::within;

/// The maximum amount that can be added at once.
const MAX_AMOUNT: f32 = 1e12;
/// After this many half-lives, the scale is multiplied into the amounts, before it can underflow.
const REBASE: f64 = 32.0;

/// Lazy decay in constant time. The stored amounts do not change; reads multiply them by one
/// shrinking scale, and additions are divided by it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Fading")
)]
pub(super) struct Decaying {
    half_life: f32,
    /// In double precision, because an `f32` stops growing once it is 2²⁴ times what is added,
    /// which a crowd that adds `dt` reaches in minutes.
    #[cfg_attr(feature = "serde", serde(with = "crate::saved::exact_list"))]
    amounts: Vec<f64>,
    /// The number of half-lives since the last rebase.
    #[cfg_attr(feature = "serde", serde(with = "crate::saved::exact"))]
    halvings: f64,
    /// ½ to the power `halvings`.
    scale: f32,
}

/// [`Decaying`] in format versions 1 and 2.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Fading")]
pub(super) struct SinglePrecision {
    half_life: f32,
    amounts: Vec<f32>,
    #[serde(with = "crate::saved::exact")]
    halvings: f64,
    scale: f32,
}

#[cfg(feature = "serde")]
impl From<SinglePrecision> for Decaying {
    fn from(SinglePrecision { half_life, amounts, halvings, scale }: SinglePrecision) -> Self {
        Self { half_life, amounts: amounts.into_iter().map(f64::from).collect(), halvings, scale }
    }
}

impl Decaying {
    pub fn new(count: usize, half_life: f32) -> Result<Self, Error> {
        within("the half-life", half_life, 1e-6..=f32::INFINITY)?;
        Ok(Self {
            half_life: half_life.min(f32::MAX),
            amounts: vec![0.0; count],
            halvings: 0.0,
            scale: 1.0,
        })
    }

    pub fn len(&self) -> usize {
        self.amounts.len()
    }

    pub fn check_amount(amount: f32) -> Result<(), Error> {
        within("the amount", amount, 0.0..=MAX_AMOUNT)
    }

    /// The amount must have been checked.
    #[inline]
    pub fn add(&mut self, index: usize, amount: f32) {
        self.amounts[index] = (self.amounts[index] + f64::from(amount / self.scale)).min(1e30);
    }

    #[inline]
    pub fn clear(&mut self, index: usize) {
        self.amounts[index] = 0.0;
    }

    #[inline]
    pub fn get(&self, index: usize) -> f32 {
        (self.amounts[index] * f64::from(self.scale)) as f32
    }

    pub fn total(&self) -> f32 {
        (self.amounts.iter().sum::<f64>() * f64::from(self.scale)) as f32
    }

    /// The index of the first largest amount, or `None` if none is above zero.
    pub fn largest(&self) -> Option<usize> {
        let larger = |best: usize, index: usize| {
            if self.amounts[index] > self.amounts[best] { index } else { best }
        };
        (0..self.amounts.len()).reduce(larger).filter(|&index| self.get(index) > 0.0)
    }

    pub fn fade(&mut self, seconds: f32) {
        self.halvings +=
            f64::from(if seconds > 0.0 { seconds } else { 0.0 }) / f64::from(self.half_life);
        self.scale = libm::exp2(-self.halvings) as f32;
        if self.halvings > REBASE {
            for amount in &mut self.amounts {
                let remaining = *amount * f64::from(self.scale);
                *amount = if remaining > 1e-25 { remaining } else { 0.0 };
            }
            self.halvings = 0.0;
            self.scale = 1.0;
        }
    }

    #[cfg(feature = "serde")]
    pub fn check(&self, count: usize) -> Result<(), Error> {
        crate::error::count("the number of amounts", self.amounts.len(), count..=count)?;
        within("the half-life", self.half_life, 1e-6..=f32::MAX)?;
        within("the age", self.halvings as f32, 0.0..=REBASE as f32)?;
        within("the scale", self.scale, 1e-10..=1.0)?;
        for &amount in &self.amounts {
            within("an amount", amount as f32, 0.0..=1e30)?;
        }
        Ok(())
    }
}
