//! An engine as plain data. Code builds one, and every file format lowers to one.

use std::ops::RangeInclusive;

use crate::names::keywords;
use crate::{Activation, Engine, Error, SNorm, Shape, TNorm};

/// A named fuzzy set, such as *close* for a distance.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    /// What rules call it.
    pub name: String,
    /// Its membership function.
    pub shape: Shape,
    /// A factor on every degree, from 0 to 1. Nearly always 1.
    pub height: f32,
}

impl Set {
    /// A set of full height.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self { name: name.into(), shape, height: 1.0 }
    }

    /// The degree of `x`; for a type-2 set, the upper degree.
    #[inline]
    pub fn degree(&self, x: f64) -> f64 {
        self.shape.degree(x) * f64::from(self.height)
    }

    /// The lower degree of `x`. For a type-1 set it equals [`degree`](Self::degree).
    pub fn lower_degree(&self, x: f64) -> f64 {
        self.shape.lower_degree(x) * f64::from(self.height)
    }
}

/// A quantity with its sets: an input, or the common part of an [`Output`].
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// What rules call it. A name has no spaces, brackets, commas or `#`.
    pub name: String,
    /// A line for people.
    pub description: String,
    /// Its lowest and highest value.
    pub range: [f32; 2],
    /// Whether a value outside the range counts as the nearer end.
    pub clamp: bool,
    /// A disabled input belongs to no set, and a disabled output has no value.
    pub enabled: bool,
    /// Its value in a new evaluator. By default an input starts in the middle of its range, and an
    /// output has no value.
    pub initial: Option<f32>,
    /// Its sets.
    pub sets: Vec<Set>,
}

impl Variable {
    /// A variable that is clamped to its range.
    pub fn new<'a>(
        name: &str,
        range: RangeInclusive<f32>,
        sets: impl IntoIterator<Item = (&'a str, Shape)>,
    ) -> Self {
        let sets = sets.into_iter().map(|(name, shape)| Set::new(name, shape)).collect();
        let range = [*range.start(), *range.end()];
        Self {
            name: name.into(),
            description: String::new(),
            range,
            clamp: true,
            enabled: true,
            initial: None,
            sets,
        }
    }

    /// A variable as a file starts it: unbounded, and with no sets.
    pub(crate) fn bare(name: &str) -> Self {
        Self { clamp: false, ..Self::new(name, f32::NEG_INFINITY..=f32::INFINITY, []) }
    }

    /// The range, with an infinite end replaced by where the sets end. It suits plots and sliders.
    pub fn extent(&self) -> [f32; 2] {
        let marks = self.sets.iter().flat_map(|set| set.shape.landmarks()).map(|mark| mark as f32);
        let marks: Vec<f32> = marks.chain(self.range).filter(|mark| mark.is_finite()).collect();
        let end = |end: f32, pick: fn(f32, f32) -> f32, otherwise: f32| {
            if end.is_finite() {
                end
            } else {
                marks.iter().copied().reduce(pick).unwrap_or(otherwise)
            }
        };
        [end(self.range[0], f32::min, 0.0), end(self.range[1], f32::max, 1.0)]
    }

    pub(crate) fn set_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.sets.iter().map(|set| set.name.as_str())
    }
}

keywords! {
    /// How the conclusions about an output become one number.
    pub enum Defuzzifier {
        /// The centre of area of the aggregated shape. It is smooth, and the usual choice.
        #[default]
        Centroid,
        /// The value that halves that area.
        Bisector,
        /// The lowest value at which the aggregated shape is highest.
        SmallestOfMaximum,
        /// The mean of the values at which it is highest.
        MeanOfMaximum,
        /// The highest such value.
        LargestOfMaximum,
        /// The middle of each set's top, or its Takagi-Sugeno value, weighted by the set's aggregated
        /// strength. It is cheap, and near the centroid. With linear or function shapes, the sets
        /// whose values coincide are aggregated as one.
        AverageOfMaxima,
        /// Each rule's value weighted by its strength, with no aggregation. The value is a
        /// constant, linear or function shape (Takagi-Sugeno), or the point at which a rising or
        /// falling set has that strength (Tsukamoto).
        WeightedAverage,
        /// The same, not divided by the sum of the strengths.
        WeightedSum,
    }
}

impl Defuzzifier {
    pub(crate) fn is_weighted(self) -> bool {
        matches!(self, Self::WeightedAverage | Self::WeightedSum)
    }

    pub(crate) fn measures_area(self) -> bool {
        matches!(self, Self::Centroid | Self::Bisector)
    }

    /// Whether it reads a linear or function shape as a value, and not as a membership function.
    pub(crate) fn takes_values(self) -> bool {
        self.is_weighted() || self == Self::AverageOfMaxima
    }
}

/// A quantity that rules conclude.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// Its name, range and sets.
    pub variable: Variable,
    /// How conclusions add up. `None` is the maximum, or under a weighted defuzzifier the sum.
    pub aggregation: Option<SNorm>,
    /// How they become a number.
    pub defuzzifier: Defuzzifier,
    /// Its value when no rule fires.
    pub default: Option<f32>,
    /// Whether it keeps its previous value when no rule fires, ahead of the default.
    pub hold: bool,
}

impl Output {
    /// An output with no default, by the centroid or, if its shapes are values, the weighted average.
    pub fn new(variable: Variable) -> Self {
        let sugeno = variable.sets.iter().any(|set| set.shape.is_sugeno());
        let defuzzifier = if sugeno { Defuzzifier::WeightedAverage } else { Defuzzifier::Centroid };
        Self { variable, aggregation: None, defuzzifier, default: None, hold: false }
    }

    /// Whether it has values that change with the inputs, which are aggregated where they coincide.
    pub(crate) fn groups_values(&self) -> bool {
        let changes = |set: &Set| matches!(set.shape, Shape::Function(_) | Shape::Linear(_));
        self.defuzzifier == Defuzzifier::AverageOfMaxima
            && self.aggregator() != SNorm::UnboundedSum
            && self.variable.sets.iter().any(changes)
    }

    pub(crate) fn aggregator(&self) -> SNorm {
        self.aggregation.unwrap_or(if self.defuzzifier.is_weighted() {
            SNorm::UnboundedSum
        } else {
            SNorm::Maximum
        })
    }
}

/// Rules that share their operators.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleBlock {
    /// A name for people.
    pub name: String,
    /// A line for people.
    pub description: String,
    /// The rules of a disabled block never fire.
    pub enabled: bool,
    /// What `and` means.
    pub and: TNorm,
    /// What `or` means.
    pub or: SNorm,
    /// How a rule's strength shapes the set that it concludes.
    pub implication: TNorm,
    /// Which of the rules fire.
    pub activation: Activation,
    /// The rules, such as `if a is very x and (b is y or b is not z) then c is w with 0.5`.
    pub rules: Vec<String>,
}

impl Default for RuleBlock {
    fn default() -> Self {
        Self {
            name: String::new(),
            description: String::new(),
            enabled: true,
            and: TNorm::Minimum,
            or: SNorm::Maximum,
            implication: TNorm::Minimum,
            activation: Activation::General,
            rules: Vec::new(),
        }
    }
}

/// An engine before it is checked. The methods are a short way to fill in the fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// A name for people.
    pub name: String,
    /// A line for people.
    pub description: String,
    /// What it is told.
    pub inputs: Vec<Variable>,
    /// What it concludes. Rules and functions may use outputs, in any order that has no cycle.
    pub outputs: Vec<Output>,
    /// Its rules.
    pub blocks: Vec<RuleBlock>,
}

impl Model {
    /// A model with nothing in it.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds an input, clamped to its range.
    #[must_use]
    pub fn input<'a>(
        mut self,
        name: &str,
        range: RangeInclusive<f32>,
        sets: impl IntoIterator<Item = (&'a str, Shape)>,
    ) -> Self {
        self.inputs.push(Variable::new(name, range, sets));
        self
    }

    /// Adds an output as [`Output::new`] makes it, clamped to its range.
    #[must_use]
    pub fn output<'a>(
        mut self,
        name: &str,
        range: RangeInclusive<f32>,
        sets: impl IntoIterator<Item = (&'a str, Shape)>,
    ) -> Self {
        self.outputs.push(Output::new(Variable::new(name, range, sets)));
        self
    }

    /// Sets the defuzzifier of the output last added.
    #[must_use]
    pub fn defuzzifier(mut self, defuzzifier: Defuzzifier) -> Self {
        if let Some(output) = self.outputs.last_mut() {
            output.defuzzifier = defuzzifier;
        }
        self
    }

    /// Starts a block of rules with these operators. Without one, all are minimum and maximum.
    #[must_use]
    pub fn operators(mut self, and: TNorm, or: SNorm, implication: TNorm) -> Self {
        self.blocks.push(RuleBlock { and, or, implication, ..RuleBlock::default() });
        self
    }

    /// Adds a rule to the last block.
    #[must_use]
    pub fn rule(mut self, rule: &str) -> Self {
        let mut block = self.blocks.pop().unwrap_or_default();
        block.rules.push(rule.into());
        self.blocks.push(block);
        self
    }

    /// Sets the activation method of the last block.
    #[must_use]
    pub fn activation(mut self, activation: Activation) -> Self {
        let block = self.blocks.pop().unwrap_or_default();
        self.blocks.push(RuleBlock { activation, ..block });
        self
    }

    /// Checks and compiles it.
    ///
    /// # Errors
    /// [`Error::Invalid`], which names the first variable, set or rule that is wrong.
    pub fn build(self) -> Result<Engine, Error> {
        Engine::compile(self, Vec::new()).map_err(|fault| fault.error)
    }

    /// The inputs and then the outputs. Compiled rules number variables in this order.
    pub(crate) fn variables(&self) -> impl Iterator<Item = &Variable> + Clone {
        self.inputs.iter().chain(self.outputs.iter().map(|output| &output.variable))
    }

    pub(crate) fn variable(&self, index: usize) -> &Variable {
        self.inputs.get(index).unwrap_or_else(|| &self.outputs[index - self.inputs.len()].variable)
    }

    /// Whether any set is an interval type-2 set.
    pub fn is_type_2(&self) -> bool {
        let mut sets = self.variables().flat_map(|variable| &variable.sets);
        sets.any(|set| matches!(set.shape, Shape::Type2(_)))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.variables().map(|variable| variable.name.as_str())
    }
}
