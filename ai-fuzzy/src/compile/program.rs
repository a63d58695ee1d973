//! The compiled form of an engine: flat lists that read and write numbered slots.
//!
//! The slots hold, in order: the variables' values, the constants 0 and 1, the inputs' degrees, the
//! levels to which rules raise the outputs' sets, and the parts of conditions.

use std::ops::Range;

use crate::defuzz::Integrator;
use crate::formula::Formula;
use crate::membership::Membership;
use crate::norm::Hedge;
use crate::shape::Trapezoid;
use crate::{Activation, SNorm, Set, TNorm};

#[derive(Debug, Default)]
pub(crate) struct Program {
    /// What each slot holds before the first evaluation.
    pub initial: Vec<f64>,
    pub degrees: Vec<Degree>,
    pub skip_masks: Vec<SkipMask>,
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
}

#[derive(Debug)]
pub(crate) enum Curve {
    Trapezoid(Trapezoid),
    Shape(Set),
    Other(Membership),
}

/// The rules that can be skipped while the degree in `slot` is 0, as a slice of a bit set of all rules.
#[derive(Debug)]
pub(crate) struct SkipMask {
    pub slot: usize,
    pub first_word: usize,
    pub words: Vec<u64>,
}

/// Rules that leave their strengths in slots, for an activation method to choose among.
#[derive(Debug)]
pub(crate) struct Selection {
    pub activation: Activation,
    pub strengths: Range<usize>,
    /// What each rule does if it is chosen.
    pub firings: Vec<Range<usize>>,
}

/// An operator of a condition, with its operands as a range of [`Program::operands`] or as one slot.
#[derive(Clone, Debug)]
pub(crate) enum Operation {
    And(TNorm, Range<usize>),
    Or(SNorm, Range<usize>),
    Hedged(Vec<Hedge>, usize),
}

/// A part of a condition, and the slot that takes its value.
pub(crate) type Step = (Operation, usize);

#[derive(Debug)]
pub(crate) struct FlatRule {
    pub steps: Range<usize>,
    pub join: Operation,
    pub weight: f64,
    pub firings: Range<usize>,
    /// The level that it raises and how, if it has no steps and just one firing, with no hedge.
    pub only_firing: Option<(usize, SNorm)>,
}

/// One conclusion of a rule: it applies the hedges to the rule's strength, and aggregates the result
/// into the slot `level`.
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
    pub selections: Vec<Selection>,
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
    /// The mean of some values weighted by their levels, after the levels of equal values are aggregated.
    Grouped { levels: Range<usize>, values: Vec<Value>, aggregation: SNorm },
    /// A measure of the shape that these levels give to the sets.
    Shaped { levels: Range<usize>, integrator: Integrator },
    /// Karnik-Mendel type reduction. `levels` holds the upper levels and then as many lower ones.
    /// The two ends of the reduced set go to the slot `interval` and the next.
    Type2 { levels: Range<usize>, consequents: Consequents, interval: usize },
}

/// What the rules of a type-2 engine conclude.
#[derive(Debug)]
pub(crate) enum Consequents {
    /// A value for each level.
    Values(Vec<Value>),
    /// The upper sets, and the lower sets.
    Sets(Box<[Integrator; 2]>),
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
    /// The value at which a monotonic set has the level as its degree, and the output's extent.
    Inverse(Set, [f64; 2]),
}
