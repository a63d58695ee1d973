//! Response curves: how a number from the game becomes a degree from 0 to 1.

use crate::{Error, Name};

/// A response curve. It maps `x` from 0 to 1 to a value from 0 to 1.
#[doc(alias = "response curve")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Curve {
    /// `x` itself.
    #[default]
    Linear,
    /// `x` to this power, from 0.01 to 100. With 2 it stays low until late; with 0.5 it rises early.
    Power(f32),
    /// Smoothstep, an S-curve that is flat at both ends: `3x² − 2x³`.
    Smooth,
    /// A logistic curve of this steepness, from 0.1 to 100, rescaled to reach 0 and 1. Try 10.
    Logistic(f32),
    /// A triangle: 1 in the middle, and 0 at both ends.
    Peak,
    /// 0 below the middle, and 1 from there on.
    Step,
}

impl Curve {
    /// The response to `x`, which is first clamped to the range 0 to 1. NaN counts as 0.
    #[inline]
    pub fn at(self, x: f32) -> f32 {
        let x = unit(x);
        if matches!(self, Self::Linear) { x } else { self.non_linear(x) }
    }

    #[cold]
    fn non_linear(self, x: f32) -> f32 {
        unit(match self {
            Self::Linear => x,
            Self::Power(power) => libm::powf(x, power),
            Self::Smooth => x * x * (3.0 - 2.0 * x),
            Self::Logistic(steepness) => {
                let s = |x: f32| libm::tanhf(steepness * (x - 0.5) / 2.0);
                0.5 + 0.5 * s(x) / s(1.0)
            }
            Self::Peak => 1.0 - (2.0 * x - 1.0).abs(),
            Self::Step => f32::from(x >= 0.5),
        })
    }
}

/// Clamps a number to the range 0 to 1. NaN and −0 give 0.
#[inline]
pub(crate) fn unit(x: f32) -> f32 {
    let x = if x > 0.0 { x } else { 0.0 };
    if x < 1.0 { x } else { 1.0 }
}

/// A normalised input with a response curve: one of the game's numbers, as a degree from 0 to 1.
/// The range from `from` to `to` is mapped to 0 to 1, clamped, and passed through the curve.
///
/// ```
/// ai_fsm::names! { enum Input { Distance } }
/// let near = ai_fsm::Reading::of(Input::Distance).between(20.0, 0.0);
/// assert_eq!([near.at(0.0), near.at(15.0), near.at(99.0)], [1.0, 0.25, 0.0]);
/// ```
#[doc(alias = "membership function")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading<I> {
    /// Which input.
    pub input: I,
    /// The value, in the input's own unit, at which the curve starts. 0 by default.
    pub from: f32,
    /// The value at which it ends; 1 by default. Put it below `from` for a response that falls.
    pub to: f32,
    /// The response curve. Linear by default.
    pub curve: Curve,
}

impl<I> Reading<I> {
    /// A linear reading of an input that already runs from 0 to 1.
    pub fn of(input: I) -> Self {
        Self { input, from: 0.0, to: 1.0, curve: Curve::Linear }
    }

    /// Sets the values at which the curve starts and ends.
    #[must_use]
    pub fn between(self, from: f32, to: f32) -> Self {
        Self { from, to, ..self }
    }

    /// Sets the curve.
    #[must_use]
    pub fn curved(self, curve: Curve) -> Self {
        Self { curve, ..self }
    }

    /// The degree when the input has this value. NaN gives 0.
    #[inline]
    pub fn at(&self, value: f32) -> f32 {
        self.curve.at(self.normalise(value))
    }

    /// Maps `from` to 0 and `to` to 1, without clamping.
    #[inline]
    pub(crate) fn normalise(&self, value: f32) -> f32 {
        (value - self.from) / (self.to - self.from)
    }

    /// Checks the range and the curve. `item` is the input's name.
    pub(crate) fn check_as(&self, item: &'static str) -> Result<(), Error> {
        let span = self.to - self.from;
        let rule = "finite and not 0: `from` and `to` must differ";
        Error::check(span.is_normal(), item, "range", span, rule)?;
        match self.curve {
            Curve::Power(p) => {
                Error::check((0.01..=100.0).contains(&p), item, "power", p, "from 0.01 to 100")
            }
            Curve::Logistic(k) => {
                Error::check((0.1..=100.0).contains(&k), item, "steepness", k, "from 0.1 to 100")
            }
            _ => Ok(()),
        }
    }
}

impl<I: Name> Reading<I> {
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.check_as(self.input.name())
    }
}
