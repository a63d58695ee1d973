//! Response curves: how a number from the game becomes a degree from 0 to 1.

use crate::{Error, Name};

/// The shape of a response. Each takes `x` from 0 to 1, and gives a number from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Curve {
    /// `x` itself.
    #[default]
    Linear,
    /// `x` to this power, from 0.01 to 100. With 2 it stays low until late; with 0.5 it rises early.
    Power(f32),
    /// An S that is flat at both ends: `3x² − 2x³`.
    Smooth,
    /// An S of this steepness, from 0.1 to 100, stretched to reach 0 and 1. Try 10.
    Logistic(f32),
    /// A triangle: 1 in the middle, and 0 at both ends.
    Peak,
    /// 0 below the middle, and 1 from there on.
    Step,
}

impl Curve {
    /// The response to `x`, which is first kept within 0 to 1. NaN counts as 0.
    #[inline]
    pub fn at(self, x: f32) -> f32 {
        let x = unit(x);
        if matches!(self, Self::Linear) { x } else { self.bend(x) }
    }

    #[cold]
    fn bend(self, x: f32) -> f32 {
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

/// Keeps a number within 0 to 1. NaN and −0 give 0.
#[inline]
pub(crate) fn unit(x: f32) -> f32 {
    let x = if x > 0.0 { x } else { 0.0 };
    if x < 1.0 { x } else { 1.0 }
}

/// One of the game's inputs, seen as a degree from 0 to 1. The input's way from `from` to `to` is
/// measured, and then bent by a curve.
///
/// ```
/// ai_fsm::names! { enum Input { Distance } }
/// let near = ai_fsm::Reading::of(Input::Distance).between(20.0, 0.0);
/// assert_eq!([near.at(0.0), near.at(15.0), near.at(99.0)], [1.0, 0.25, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading<I> {
    /// Which input.
    pub input: I,
    /// The value, in the input's own unit, at which the curve starts. 0 by default.
    pub from: f32,
    /// The value at which it ends; 1 by default. Put it below `from` for a response that falls.
    pub to: f32,
    /// The shape in between.
    pub curve: Curve,
}

impl<I: Name> Reading<I> {
    /// An input that is a degree already.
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
        self.curve.at(self.along(value))
    }

    /// How far a value is along the way: 0 at `from`, and 1 at `to`.
    #[inline]
    pub(crate) fn along(&self, value: f32) -> f32 {
        (value - self.from) / (self.to - self.from)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let (item, span) = (self.input.name(), self.to - self.from);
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

#[cfg(feature = "ron")]
pub(crate) mod read {
    use serde::Deserialize;
    use serde::de::VariantAccess;

    use super::{Curve, Reading};
    use crate::text::{Form, Source, Word, form, one};
    use crate::{Name, ParseError};

    crate::names! {
        pub enum Shape { Linear, Power, Smooth, Logistic, Peak, Step }
    }

    impl<'de> Form<'de> for Curve {
        type Keyword = Shape;

        fn read<V: VariantAccess<'de>>(
            shape: Shape,
            _: Word<'de>,
            rest: V,
        ) -> Result<Self, V::Error> {
            Ok(match shape {
                Shape::Power => Self::Power(rest.newtype_variant()?),
                Shape::Logistic => Self::Logistic(rest.newtype_variant()?),
                Shape::Linear => Self::Linear,
                Shape::Smooth => Self::Smooth,
                Shape::Peak => Self::Peak,
                Shape::Step => Self::Step,
            })
        }
    }

    impl<I: Name> Reading<I> {
        /// Its fields as text, without the brackets.
        pub(crate) fn fields(&self) -> String {
            let Self { input, from, to, curve } = self;
            format!("input: {}, from: {from:?}, to: {to:?}, curve: {curve:?}", input.name())
        }

        /// Some readings as text.
        pub(crate) fn list(readings: &[Self]) -> String {
            list(readings, |reading| format!("({})", reading.fields()))
        }
    }

    /// Some items as text, in square brackets.
    pub fn list<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
        format!("[{}]", items.into_iter().map(write).collect::<Vec<_>>().join(", "))
    }

    /// A reading, which in a utility factor has a weight too.
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields, rename = "Reading")]
    pub struct ReadingText<'a> {
        #[serde(borrow)]
        pub input: Word<'a>,
        #[serde(default)]
        from: f32,
        #[serde(default = "one")]
        to: f32,
        #[serde(default, deserialize_with = "form")]
        curve: Curve,
        pub weight: Option<f32>,
    }

    impl ReadingText<'_> {
        pub fn resolve<I: Name>(&self, source: Source<'_>) -> Result<Reading<I>, ParseError> {
            let Self { from, to, curve, .. } = *self;
            let reading = Reading { input: source.name(self.input)?, from, to, curve };
            reading.check().map(|()| reading).map_err(|error| source.error(self.input, error))
        }

        /// Resolves readings that stand where a weight has no meaning.
        pub fn unweighted<I: Name>(
            texts: &[Self],
            source: Source<'_>,
        ) -> Result<Vec<Reading<I>>, ParseError> {
            if let Some(text) = texts.iter().find(|text| text.weight.is_some()) {
                let cause = "only a factor has a `weight`; move this one out of the reading";
                return Err(source.error(text.input, cause));
            }
            texts.iter().map(|text| text.resolve(source)).collect()
        }
    }
}
