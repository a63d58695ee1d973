//! Interval type-2 fuzzy sets.
//!
//! The degree of a value in such a set is an interval, between a lower and an upper membership
//! function. The area between the two is the footprint of uncertainty. See Liang and Mendel,
//! "Interval type-2 fuzzy logic systems: theory and design" (2000).

use super::Shape;
use crate::norm::{max, min};

/// The two membership functions of an interval type-2 set.
#[derive(Clone, Debug, PartialEq)]
pub struct Footprint {
    /// The upper membership function.
    pub upper: Shape,
    /// The lower membership function. Where it would exceed the upper one, it equals the upper one.
    pub lower: Lower,
    /// A factor on the lower membership function, from 0 to 1.
    pub scale: f32,
}

/// How the lower membership function of a [`Footprint`] is given.
#[derive(Clone, Debug, PartialEq)]
pub enum Lower {
    /// MATLAB's `LowerLag`, for the left and the right flank, each from 0 to 1. The lower function
    /// leaves 0 where the upper one has this degree: it is `(upper − lag) ÷ (1 − lag)`.
    Lag([f32; 2]),
    /// A shape of its own.
    Shape(Shape),
}

impl Shape {
    /// An interval type-2 set with this shape as its upper membership function, and `lower` times
    /// `scale` (0 to 1) as its lower one.
    ///
    /// ```
    /// use ai_fuzzy::Shape::Triangle;
    ///
    /// let near = Triangle(0.0, 4.0, 8.0).with_lower(Triangle(2.0, 4.0, 6.0), 1.0);
    /// assert_eq!([near.lower_degree(3.0), near.degree(3.0)], [0.5, 0.75]);
    /// ```
    #[must_use]
    pub fn with_lower(self, lower: Self, scale: f32) -> Self {
        Self::Type2(Box::new(Footprint { upper: self, lower: Lower::Shape(lower), scale }))
    }

    /// An interval type-2 set as MATLAB describes one: see [`Lower::Lag`]. MATLAB's defaults are a
    /// `lag` of 0.2 and a `scale` of 1. With no lag and a scale of 1 the set acts as a type-1 set.
    ///
    /// ```
    /// let near = ai_fuzzy::Shape::Triangle(0.0, 4.0, 8.0).with_lag([0.5, 0.0], 0.5);
    /// assert_eq!([2.0, 4.0, 6.0].map(|x| near.lower_degree(x)), [0.0, 0.5, 0.25]);
    /// ```
    #[must_use]
    pub fn with_lag(self, lag: [f32; 2], scale: f32) -> Self {
        Self::Type2(Box::new(Footprint { upper: self, lower: Lower::Lag(lag), scale }))
    }

    /// The lower end of the degree of `x`. For a type-1 set it equals [`degree`](Self::degree).
    pub fn lower_degree(&self, x: f64) -> f64 {
        match self {
            Self::Type2(footprint) => footprint.lower_degree(x),
            _ => self.degree(x),
        }
    }

    /// A value with the rising flank on its left and the falling flank on its right.
    fn peak(&self) -> f32 {
        let toward = |rises: bool| if rises { f32::INFINITY } else { f32::NEG_INFINITY };
        match *self {
            Self::Triangle(_, at, _) | Self::Trapezoid(_, at, ..) | Self::PiShape(_, at, ..) => at,
            Self::Gaussian(at, _) | Self::Bell(at, ..) | Self::Cosine(at, _) => at,
            Self::Spike(at, _) => at,
            Self::GaussianProduct(a, _, b, _) | Self::SemiEllipse(a, b) => a.midpoint(b),
            Self::SigmoidDifference(a, .., b) | Self::SigmoidProduct(a, .., b) => a.midpoint(b),
            Self::Ramp(a, b) | Self::Concave(a, b) | Self::Arc(a, b) => toward(a < b),
            Self::Sigmoid(_, slope) => toward(slope > 0.0),
            Self::Discrete(ref points) => {
                points.iter().max_by(|a, b| a[1].total_cmp(&b[1])).map_or(0.0, |point| point[0])
            }
            _ => toward(!matches!(self, Self::ZShape(..))),
        }
    }
}

impl Footprint {
    fn lower_degree(&self, x: f64) -> f64 {
        let upper = self.upper.degree(x);
        min(upper, max(0.0, self.unbounded_lower(x, upper)))
    }

    /// The lower function before it is bounded by 0 and by the upper function.
    fn unbounded_lower(&self, x: f64, upper: f64) -> f64 {
        let degree = match &self.lower {
            Lower::Shape(shape) => shape.degree(x),
            Lower::Lag(_) if upper == 1.0 => 1.0,
            Lower::Lag([left, right]) => {
                let rising = left == right || x < self.upper.peak().into();
                let lag = f64::from(if rising { *left } else { *right });
                (upper - lag) / max(f64::MIN_POSITIVE, 1.0 - lag)
            }
        };
        degree * f64::from(self.scale)
    }

    /// Adds the breakpoints of both functions, and the corners where the lower one meets a bound.
    pub(super) fn add_breakpoints(&self, marks: &mut Vec<f64>) {
        let first = marks.len();
        self.upper.add_breakpoints(marks);
        match &self.lower {
            Lower::Shape(shape) => shape.add_breakpoints(marks),
            Lower::Lag(_) => marks.push(self.upper.peak().into()),
        }
        marks[first..].sort_unstable_by(f64::total_cmp);
        let is_bounded = |x: f64| {
            let upper = self.upper.degree(x);
            !(0.0..=upper).contains(&self.unbounded_lower(x, upper))
        };
        // Slightly inside each interval, because both functions are often 0 or 1 at its ends.
        const INSET: f64 = 1e-9;
        for index in first + 1..marks.len() {
            let inset = (marks[index] - marks[index - 1]) * INSET;
            let mut left = marks[index - 1] + inset;
            let mut right = marks[index] - inset;
            let starts_bounded = is_bounded(left);
            if inset.is_finite() && starts_bounded != is_bounded(right) {
                for _ in 0..f64::MANTISSA_DIGITS {
                    let middle = left.midpoint(right);
                    *if is_bounded(middle) == starts_bounded { &mut left } else { &mut right } =
                        middle;
                }
                marks.push(left);
            }
        }
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        let check = |shape: &Shape| match shape {
            Shape::Type2(_) | Shape::Parametric(..) => {
                Err("a type-2 set needs plain shapes".into())
            }
            _ if shape.is_sugeno() => Err("a Takagi-Sugeno value cannot be a type-2 set".into()),
            _ => shape.validate(),
        };
        let fraction = |what: &str, value: f32| match value {
            0.0..=1.0 => Ok(()),
            _ => Err(format!("its lower {what} is {value}, not from 0 to 1")),
        };
        check(&self.upper)?;
        fraction("scale", self.scale)?;
        match &self.lower {
            Lower::Shape(shape) => check(shape),
            Lower::Lag([left, right]) => fraction("lag", *left).and(fraction("lag", *right)),
        }
    }
}
