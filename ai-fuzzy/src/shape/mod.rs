//! Membership functions: their kinds, their names in files, and their validation.

mod degree;
mod footprint;

pub(crate) use degree::{Trapezoid, through_points};
pub use footprint::{Footprint, Lower};

use crate::names;

/// A set's membership function, or what a Takagi-Sugeno rule concludes. The numbers are in the
/// order in which an FLL file gives them. Positions and widths are in the variable's own unit.
#[doc(alias = "membership function", alias = "MF")]
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Left foot, peak and right foot. Corners may coincide, and are 1 where they do.
    Triangle(f32, f32, f32),
    /// Left foot, the two ends of the top, and right foot. A foot may be infinite.
    Trapezoid(f32, f32, f32, f32),
    /// A linear ramp: 0 at the first number and 1 at the second, in either order, and constant beyond them.
    Ramp(f32, f32),
    /// 1 from the first number to the second, ends included.
    Rectangle(f32, f32),
    /// A step: 1 from the first number on, in the direction of the second, which is usually infinite.
    Binary(f32, f32),
    /// Piecewise linear through `[x, degree]` points in order of `x`, and constant beyond the ends.
    Discrete(Vec<[f32; 2]>),
    /// Mean and standard deviation.
    Gaussian(f32, f32),
    /// A two-sided Gaussian: the mean and deviation of the left side, and then those of the right. It is 1
    /// between the means.
    GaussianProduct(f32, f32, f32, f32),
    /// A generalised bell: its centre, the distance from there at which the degree is ½, and its
    /// steepness, where 2 is round and 8 is nearly square.
    Bell(f32, f32, f32),
    /// A logistic curve: the point at which the degree is ½, and the slope. A negative slope falls.
    Sigmoid(f32, f32),
    /// The difference of two sigmoids: left centre, its steepness, right steepness, right centre.
    SigmoidDifference(f32, f32, f32, f32),
    /// The product of two sigmoids, with the numbers in the order of `SigmoidDifference`.
    SigmoidProduct(f32, f32, f32, f32),
    /// A smooth rise from the first number to the second.
    SShape(f32, f32),
    /// A smooth fall from the first number to the second.
    ZShape(f32, f32),
    /// A trapezoid with smooth flanks.
    PiShape(f32, f32, f32, f32),
    /// One period of a raised cosine: its centre and its whole width.
    Cosine(f32, f32),
    /// A sharp peak: centre and width.
    Spike(f32, f32),
    /// A hyperbola that is ½ at the first number, and 1 from the second on.
    Concave(f32, f32),
    /// For an output: a zero-order Takagi-Sugeno value.
    Constant(f32),
    /// For an output: a first-order Takagi-Sugeno value, as a coefficient for each input in order, and
    /// then a constant.
    Linear(Vec<f32>),
    /// A formula. For an input, or an output whose defuzzifier measures a shape, it is the degree
    /// of the value `x`, limited to 0 to 1. For any other output it is a value, computed from the
    /// inputs and the other outputs, such as `sin(speed) / 2`.
    Function(String),
    /// A quarter ellipse: 0 at the first number and 1 from the second on, in either order.
    Arc(f32, f32),
    /// A half ellipse between the two numbers.
    SemiEllipse(f32, f32),
    /// An interval type-2 set. Make one with [`with_lower`](Self::with_lower) or
    /// [`with_lag`](Self::with_lag).
    Type2(Box<Footprint>),
    /// A shape that moves with the inputs. Each pair is the position of one of the shape's numbers,
    /// counted from 0, and the name of the input whose value replaces that number.
    Parametric(Box<Shape>, Vec<(usize, String)>),
}

/// Makes a shape from at least as many numbers as it needs.
pub(crate) type Constructor = fn(&[f32]) -> Shape;

/// The shapes with a fixed count of numbers: name, count and constructor.
const FIXED: [(&str, usize, Constructor); 20] = [
    ("Triangle", 3, |n| Shape::Triangle(n[0], n[1], n[2])),
    ("Trapezoid", 4, |n| Shape::Trapezoid(n[0], n[1], n[2], n[3])),
    ("Ramp", 2, |n| Shape::Ramp(n[0], n[1])),
    ("Rectangle", 2, |n| Shape::Rectangle(n[0], n[1])),
    ("Binary", 2, |n| Shape::Binary(n[0], n[1])),
    ("Gaussian", 2, |n| Shape::Gaussian(n[0], n[1])),
    ("GaussianProduct", 4, |n| Shape::GaussianProduct(n[0], n[1], n[2], n[3])),
    ("Bell", 3, |n| Shape::Bell(n[0], n[1], n[2])),
    ("Sigmoid", 2, |n| Shape::Sigmoid(n[0], n[1])),
    ("SigmoidDifference", 4, |n| Shape::SigmoidDifference(n[0], n[1], n[2], n[3])),
    ("SigmoidProduct", 4, |n| Shape::SigmoidProduct(n[0], n[1], n[2], n[3])),
    ("SShape", 2, |n| Shape::SShape(n[0], n[1])),
    ("ZShape", 2, |n| Shape::ZShape(n[0], n[1])),
    ("PiShape", 4, |n| Shape::PiShape(n[0], n[1], n[2], n[3])),
    ("Cosine", 2, |n| Shape::Cosine(n[0], n[1])),
    ("Spike", 2, |n| Shape::Spike(n[0], n[1])),
    ("Concave", 2, |n| Shape::Concave(n[0], n[1])),
    ("Arc", 2, |n| Shape::Arc(n[0], n[1])),
    ("SemiEllipse", 2, |n| Shape::SemiEllipse(n[0], n[1])),
    ("Constant", 1, |n| Shape::Constant(n[0])),
];

impl Shape {
    /// A left shoulder: 1 up to `full`, and falling to 0 at `zero`.
    ///
    /// ```
    /// use ai_fuzzy::Shape;
    ///
    /// let (cold, hot) = (Shape::left_shoulder(0.0, 20.0), Shape::right_shoulder(0.0, 20.0));
    /// assert_eq!([-99.0, 5.0, 99.0].map(|x| cold.degree(x)), [1.0, 0.75, 0.0]);
    /// assert_eq!([-99.0, 5.0, 99.0].map(|x| hot.degree(x)), [0.0, 0.25, 1.0]);
    /// ```
    pub fn left_shoulder(full: f32, zero: f32) -> Self {
        Self::Trapezoid(f32::NEG_INFINITY, f32::NEG_INFINITY, full, zero)
    }

    /// A right shoulder: rising from 0 at `zero`, and 1 from `full` on.
    pub fn right_shoulder(zero: f32, full: f32) -> Self {
        Self::Trapezoid(zero, full, f32::INFINITY, f32::INFINITY)
    }

    /// A singleton: 1 at one value, and 0 at every other.
    pub fn singleton(at: f32) -> Self {
        Self::Triangle(at, at, at)
    }

    /// The shape that FLL calls `kind`, and the height that an extra last number gives it.
    pub(crate) fn from_numbers(kind: &str, numbers: &[f32]) -> Result<(Self, f32), String> {
        let kinds = FIXED.iter().map(|fixed| fixed.0).chain(["Discrete", "Linear", "Function"]);
        let index = names::find(kind, "a shape", kinds)?;
        match FIXED.get(index) {
            Some(&(_, count, make)) if numbers.len() == count => Ok((make(numbers), 1.0)),
            Some(&(name, count, make)) if numbers.len() == count + 1 && name != "Constant" => {
                Ok((make(numbers), numbers[count]))
            }
            Some((name, count, _)) => {
                Err(format!("{name} takes {count} numbers, not {}", numbers.len()))
            }
            None if index == FIXED.len() => {
                let (points, height) = numbers.as_chunks();
                Ok((Self::Discrete(points.into()), height.first().copied().unwrap_or(1.0)))
            }
            None => Ok((Self::Linear(numbers.into()), 1.0)),
        }
    }

    /// What makes a shape of this kind, if the kind has a fixed count of numbers.
    pub(crate) fn constructor(&self) -> Option<Constructor> {
        let kind = self.to_numbers().0;
        FIXED.iter().find(|fixed| fixed.0 == kind).map(|fixed| fixed.2)
    }

    /// What FLL calls it, and its numbers. For a type-2 set they are those of the upper function.
    pub(crate) fn to_numbers(&self) -> (&'static str, Vec<f32>) {
        match *self {
            Self::Triangle(a, b, c) => ("Triangle", vec![a, b, c]),
            Self::Trapezoid(a, b, c, d) => ("Trapezoid", vec![a, b, c, d]),
            Self::Ramp(a, b) => ("Ramp", vec![a, b]),
            Self::Rectangle(a, b) => ("Rectangle", vec![a, b]),
            Self::Binary(a, b) => ("Binary", vec![a, b]),
            Self::Discrete(ref points) => ("Discrete", points.concat()),
            Self::Gaussian(a, b) => ("Gaussian", vec![a, b]),
            Self::GaussianProduct(a, b, c, d) => ("GaussianProduct", vec![a, b, c, d]),
            Self::Bell(a, b, c) => ("Bell", vec![a, b, c]),
            Self::Sigmoid(a, b) => ("Sigmoid", vec![a, b]),
            Self::SigmoidDifference(a, b, c, d) => ("SigmoidDifference", vec![a, b, c, d]),
            Self::SigmoidProduct(a, b, c, d) => ("SigmoidProduct", vec![a, b, c, d]),
            Self::SShape(a, b) => ("SShape", vec![a, b]),
            Self::ZShape(a, b) => ("ZShape", vec![a, b]),
            Self::PiShape(a, b, c, d) => ("PiShape", vec![a, b, c, d]),
            Self::Cosine(a, b) => ("Cosine", vec![a, b]),
            Self::Spike(a, b) => ("Spike", vec![a, b]),
            Self::Concave(a, b) => ("Concave", vec![a, b]),
            Self::Constant(a) => ("Constant", vec![a]),
            Self::Linear(ref factors) => ("Linear", factors.clone()),
            Self::Function(_) => ("Function", Vec::new()),
            Self::Arc(a, b) => ("Arc", vec![a, b]),
            Self::SemiEllipse(a, b) => ("SemiEllipse", vec![a, b]),
            Self::Type2(ref footprint) => footprint.upper.to_numbers(),
            Self::Parametric(ref shape, _) => shape.to_numbers(),
        }
    }

    /// Whether all its numbers are corners, which must be in order.
    pub(crate) fn is_all_corners(&self) -> bool {
        use Shape::*;
        matches!(
            self,
            Triangle(..) | Trapezoid(..) | Rectangle(..) | SShape(..) | ZShape(..) | PiShape(..)
        )
    }

    /// Whether it is a value for a Takagi-Sugeno rule to conclude, and not a set.
    pub(crate) fn is_sugeno(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Linear(_) | Self::Function(_))
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        let (kind, numbers) = self.to_numbers();
        match self {
            Self::Type2(footprint) => return footprint.validate(),
            Self::Parametric(shape, inputs) => {
                let plain = !matches!(**shape, Self::Type2(_) | Self::Parametric(..));
                let fits = inputs.iter().all(|&(position, _)| position < numbers.len());
                let usable = plain && !shape.is_sugeno() && !inputs.is_empty() && fits;
                return usable.then_some(()).ok_or(format!("this {kind} cannot take those inputs"));
            }
            _ => {}
        }
        let may_be_infinite = matches!(
            self,
            Self::Triangle(..) | Self::Trapezoid(..) | Self::Rectangle(..) | Self::Binary(..)
        );
        if let Some(bad) =
            numbers.iter().find(|n| n.is_nan() || n.is_infinite() && !may_be_infinite)
        {
            return Err(format!("{kind} cannot have {bad} among its numbers"));
        }
        let fault = match *self {
            _ if self.is_all_corners() && !numbers.is_sorted() => "its corners are out of order",
            Self::Ramp(a, b) | Self::Concave(a, b) | Self::Binary(a, b) | Self::Arc(a, b)
                if a == b =>
            {
                "its two numbers are equal, so it has no direction"
            }
            Self::Gaussian(_, width)
            | Self::Bell(_, width, _)
            | Self::Cosine(_, width)
            | Self::Spike(_, width)
                if width == 0.0 =>
            {
                "its width is zero"
            }
            Self::SemiEllipse(a, b) if a == b => "its width is zero",
            Self::GaussianProduct(_, left, _, right) if left == 0.0 || right == 0.0 => {
                "a width is zero"
            }
            Self::Discrete(ref points) if points.is_empty() => "it has no points",
            Self::Discrete(ref points) if !points.is_sorted_by_key(|p| p[0]) => {
                "its points are out of order"
            }
            Self::Discrete(ref points) if points.iter().any(|p| !(0.0..=1.0).contains(&p[1])) => {
                "a degree is not from 0 to 1"
            }
            _ => return Ok(()),
        };
        Err(format!("{fault}: {kind} {:.80}", format!("{numbers:?}")))
    }
}
