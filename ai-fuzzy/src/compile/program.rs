//! The compiled form of an engine: flat lists that read and write numbered slots.
//!
//! The slots hold, in order: the variables' values, the constants 0 and 1, the inputs' degrees, the
//! levels to which rules raise the outputs' sets, and the parts of conditions.

use std::ops::Range;

use crate::defuzz::Integrator;
use crate::formula::Formula;
use crate::norm::Hedge;
use crate::shape::Trapezoid;
use crate::{SNorm, Set, TNorm};

#[derive(Debug, Default)]
pub(crate) struct Program {
    /// What each slot holds before the first evaluation.
    pub initial: Vec<f64>,
    pub degrees: Vec<Degree>,
    pub levels: Range<usize>,
    pub rules: Vec<FlatRule>,
    /// The slots that joins read, and what rules then do, in runs that they point into.
    pub operands: Vec<u32>,
    pub steps: Vec<Step>,
    pub firings: Vec<Firing>,
    pub stages: Vec<Stage>,
}

/// An input's set.
#[derive(Debug)]
pub(crate) struct Degree {
    pub input: usize,
    pub slot: usize,
    pub curve: Curve,
    /// The rules that cannot fire while this degree is 0, as words of a bit set and their indices.
    pub silences: Vec<(usize, u64)>,
}

#[derive(Debug)]
pub(crate) enum Curve {
    Trapezoid(Trapezoid),
    Other(Set),
    Formula(Formula),
}

#[derive(Clone, Debug)]
pub(crate) enum Join {
    And(TNorm, Range<usize>),
    Or(SNorm, Range<usize>),
    Hedged(Vec<Hedge>, usize),
}

/// A part of a condition, and the slot that takes its value.
pub(crate) type Step = (Join, usize);

#[derive(Debug)]
pub(crate) struct FlatRule {
    pub steps: Range<usize>,
    pub join: Join,
    pub weight: f64,
    pub firings: Range<usize>,
}

/// Bends the rule's strength by the hedges, and raises a level by it.
#[derive(Debug)]
pub(crate) struct Firing {
    pub hedges: Vec<Hedge>,
    pub level: usize,
    pub merge: SNorm,
}

/// One output: the rules that have not run yet for an earlier one, and its defuzzifier.
#[derive(Debug)]
pub(crate) struct Stage {
    pub rules: Range<usize>,
    pub slot: usize,
    pub method: Method,
    /// NaN for none.
    pub default: f64,
    pub hold: bool,
    pub clamp: [f64; 2],
}

#[derive(Debug)]
pub(crate) enum Method {
    /// The sum of level × mass × value, divided if `average` by the sum of level × mass.
    Weighted { terms: Vec<Term>, average: bool },
    /// A measure of the shape that these levels give to the sets.
    Shaped { levels: Range<usize>, integrator: Integrator },
}

#[derive(Debug)]
pub(crate) struct Term {
    pub level: usize,
    pub mass: f64,
    pub value: Value,
}

#[derive(Debug)]
pub(crate) enum Value {
    Constant(f64),
    /// A factor for each input, and a constant.
    Linear(Vec<f64>, f64),
    Formula(Formula),
    Inverse(Set),
}
