//! A set's membership function with its names resolved, ready to be evaluated.

use crate::formula::Formula;
use crate::norm::{max, min};
use crate::shape::{Constructor, through_points};
use crate::{Set, Shape};

/// The most numbers of a shape that takes some from variables. They are gathered on the stack.
pub(crate) const MAX_PARAMETRIC_NUMBERS: usize = 64;

/// Gives the present value of a variable, by its index.
pub(crate) type Values<'a> = &'a dyn Fn(usize) -> f64;

/// The [`Values`] for a membership function that [reads none](Membership::variables).
pub(crate) const NO_VALUES: Values<'static> = &|_| f64::NAN;

#[derive(Clone, Debug)]
pub(crate) enum Membership {
    /// A shape, or the upper function of a type-2 set.
    Shape(Set),
    /// The lower function of a type-2 set.
    Lower(Set),
    Function(Formula),
    Parametric(Parametric),
}

/// A shape that takes some of its numbers from inputs.
#[derive(Clone, Debug)]
pub(crate) struct Parametric {
    /// `None` for a list of points.
    pub constructor: Option<Constructor>,
    pub numbers: Vec<f32>,
    /// A position in `numbers`, and the input that replaces the number there.
    pub inputs: Vec<(usize, usize)>,
    pub height: f32,
}

impl Parametric {
    fn with_numbers<T>(&self, values: Values<'_>, work: impl FnOnce(&[f32]) -> T) -> T {
        let mut buffer = [0.0; MAX_PARAMETRIC_NUMBERS];
        let numbers = &mut buffer[..self.numbers.len()];
        numbers.copy_from_slice(&self.numbers);
        for &(position, input) in &self.inputs {
            numbers[position] = values(input) as f32;
        }
        work(numbers)
    }
}

impl Membership {
    /// The degree of `x`, from 0 to 1.
    #[inline]
    pub fn degree(&self, x: f64, values: Values<'_>) -> f64 {
        match self {
            Self::Shape(set) => set.degree(x),
            Self::Lower(set) => set.lower_degree(x),
            Self::Function(formula) => min(1.0, max(0.0, formula.value(x, values))),
            Self::Parametric(shape) => shape.with_numbers(values, |numbers| {
                let degree = match shape.constructor {
                    Some(make) => make(numbers).degree(x),
                    None => min(1.0, max(0.0, through_points(numbers.as_chunks().0, x))),
                };
                degree * f64::from(shape.height)
            }),
        }
    }

    /// The lower function, if this is a type-2 set.
    pub fn lower(&self) -> Option<Self> {
        match self {
            Self::Shape(set @ Set { shape: Shape::Type2(_), .. }) => Some(Self::Lower(set.clone())),
            _ => None,
        }
    }

    /// The variables that it reads, other than through its argument.
    pub fn variables(&self) -> Vec<usize> {
        match self {
            Self::Function(formula) => formula.variables().collect(),
            Self::Parametric(shape) => shape.inputs.iter().map(|&(_, input)| input).collect(),
            _ => Vec::new(),
        }
    }

    /// The shape, if it is fixed when the engine is built.
    pub fn shape(&self) -> Option<&Shape> {
        match self {
            Self::Shape(set) | Self::Lower(set) => Some(&set.shape),
            _ => None,
        }
    }

    pub fn is_straight(&self) -> bool {
        self.shape().is_some_and(Shape::is_straight)
    }

    /// Adds its [breakpoints](Shape::breakpoints). A function's are not known, but its edges and peaks
    /// tend to lie at the numbers that it mentions.
    pub fn add_breakpoints(&self, values: Values<'_>, marks: &mut Vec<f64>) {
        match self {
            Self::Shape(set) | Self::Lower(set) => set.shape.add_breakpoints(marks),
            Self::Function(formula) => marks.extend(formula.operands(values).flat_map(|x| [x, -x])),
            Self::Parametric(shape) => {
                shape.with_numbers(values, |numbers| match shape.constructor {
                    Some(make) => make(numbers).add_breakpoints(marks),
                    None => marks.extend(numbers.iter().step_by(2).map(|&x| f64::from(x))),
                })
            }
        }
    }

    /// Its [natural range](Shape::natural_range), if that is known.
    pub fn natural_range(&self, values: Values<'_>) -> Option<[f64; 2]> {
        match self {
            Self::Shape(set) | Self::Lower(set) => set.shape.natural_range(),
            Self::Function(_) => None,
            Self::Parametric(shape) => {
                shape.with_numbers(values, |numbers| match shape.constructor {
                    Some(make) => make(numbers).natural_range(),
                    None => Some([numbers[0], numbers[numbers.len() - 2]].map(f64::from)),
                })
            }
        }
    }
}
