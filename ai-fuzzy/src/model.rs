//! The definition of an engine as plain data. Code builds one, and every file format is read into one.

use std::ops::RangeInclusive;

use crate::names::keywords;
use crate::{Activation, Engine, Error, SNorm, Shape, TNorm};

/// A named fuzzy set (linguistic term), such as *close* for a distance.
#[doc(alias = "term", alias = "fuzzy set")]
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    /// The name that rules use.
    pub name: String,
    /// The membership function.
    pub shape: Shape,
    /// A factor on every degree of membership. From 0 to 1; 1 by default.
    pub height: f32,
}

impl Set {
    /// A set of full height.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self { name: name.into(), shape, height: 1.0 }
    }

    /// The degree of membership of `x`. For a type-2 set, the upper degree.
    #[inline]
    pub fn degree(&self, x: f64) -> f64 {
        self.shape.degree(x) * f64::from(self.height)
    }

    /// The lower degree of `x`. For a type-1 set it equals [`degree`](Self::degree).
    pub fn lower_degree(&self, x: f64) -> f64 {
        self.shape.lower_degree(x) * f64::from(self.height)
    }
}

/// A linguistic variable: a quantity with its fuzzy sets. It is an input, or part of an [`Output`].
#[doc(alias = "linguistic variable")]
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// The name that rules use. It cannot contain spaces, round brackets, commas or `#`.
    pub name: String,
    /// A one-line description. It does not affect the results.
    pub description: String,
    /// The minimum and maximum, in the variable's own unit (the universe of discourse).
    pub range: [f32; 2],
    /// Whether values are clamped to the range. [`Variable::new`] sets this to true.
    #[doc(alias = "lock-range")]
    pub clamp: bool,
    /// A disabled input has degree 0 in every set, and a disabled output has no value. True by default.
    pub enabled: bool,
    /// The value in a new evaluator. With `None`, the default, an input starts in the middle of its
    /// range, and an output has no value.
    pub initial: Option<f32>,
    /// The fuzzy sets.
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

    /// The range, with an infinite end replaced by the sets' outermost breakpoint. Use it for plots and
    /// sliders.
    pub fn extent(&self) -> [f32; 2] {
        let marks =
            self.sets.iter().flat_map(|set| set.shape.breakpoints()).map(|mark| mark as f32);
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
    /// The defuzzification method: how the rules' conclusions about an output become one crisp value.
    /// For a comparison, see Van Leekwijck and Kerre, "Defuzzification: criteria and
    /// classification" (1999).
    pub enum Defuzzifier {
        /// The centre of gravity of the aggregated set. It is smooth, and the usual choice.
        #[doc(alias = "COG", alias = "centre of gravity")]
        #[default]
        Centroid,
        /// The value that divides the area of the aggregated set in half.
        Bisector,
        /// The smallest value at which the aggregated set is highest.
        #[doc(alias = "SOM")]
        SmallestOfMaximum,
        /// The mean of the values at which the aggregated set is highest.
        #[doc(alias = "MOM")]
        MeanOfMaximum,
        /// The largest value at which the aggregated set is highest.
        #[doc(alias = "LOM")]
        LargestOfMaximum,
        /// The middle of each set's top, or its Takagi-Sugeno value, weighted by the set's aggregated
        /// strength. It is cheap, and near the centroid. With linear or function shapes, the sets
        /// whose values coincide are aggregated as one.
        #[doc(alias = "MaxAv")]
        AverageOfMaxima,
        /// Each rule's value weighted by its strength, with no aggregation. The value is a
        /// constant, linear or function shape (Takagi-Sugeno), or the point at which a rising or
        /// falling set has that strength (Tsukamoto).
        WeightedAverage,
        /// The weighted average without the division by the sum of the strengths.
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

/// An output variable, with its aggregation and defuzzification methods.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// The name, range and sets.
    pub variable: Variable,
    /// The operator that combines the rules' conclusions. `None`, the default, means the maximum, or
    /// the sum under a weighted defuzzifier.
    #[doc(alias = "accumulation")]
    pub aggregation: Option<SNorm>,
    /// The defuzzification method. See [`Output::new`] for the default.
    pub defuzzifier: Defuzzifier,
    /// The value when no rule fires, in the variable's unit. `None` by default.
    pub default: Option<f32>,
    /// Whether the output keeps its previous value when no rule fires. This takes precedence over
    /// `default`. False by default.
    #[doc(alias = "lock-previous")]
    pub hold: bool,
}

impl Output {
    /// An output with no default value. It is defuzzified by the centroid, or by the weighted average if
    /// any of its shapes is a Takagi-Sugeno value.
    pub fn new(variable: Variable) -> Self {
        let sugeno = variable.sets.iter().any(|set| set.shape.is_sugeno());
        let defuzzifier = if sugeno { Defuzzifier::WeightedAverage } else { Defuzzifier::Centroid };
        Self { variable, aggregation: None, defuzzifier, default: None, hold: false }
    }

    /// Whether it has values that change with the inputs, which are aggregated where they coincide.
    pub(crate) fn groups_values(&self) -> bool {
        let changes = |set: &Set| matches!(set.shape, Shape::Function(_) | Shape::Linear(_));
        self.defuzzifier == Defuzzifier::AverageOfMaxima
            && self.aggregation_norm() != SNorm::UnboundedSum
            && self.variable.sets.iter().any(changes)
    }

    pub(crate) fn aggregation_norm(&self) -> SNorm {
        self.aggregation.unwrap_or(if self.defuzzifier.is_weighted() {
            SNorm::UnboundedSum
        } else {
            SNorm::Maximum
        })
    }
}

/// A group of rules that share their operators and their activation method.
#[doc(alias = "rule base")]
#[derive(Clone, Debug, PartialEq)]
pub struct RuleBlock {
    /// A name for error messages and files. Empty by default.
    pub name: String,
    /// A one-line description. It does not affect the results.
    pub description: String,
    /// The rules of a disabled block never fire. True by default.
    pub enabled: bool,
    /// The conjunction operator, for `and`. The minimum by default.
    pub and: TNorm,
    /// The disjunction operator, for `or`. The maximum by default.
    pub or: SNorm,
    /// The implication operator, which applies a rule's strength to the set that it concludes. The
    /// minimum by default, which clips the set.
    pub implication: TNorm,
    /// Which of the rules fire. All of them by default.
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

/// The definition of a fuzzy inference system, before validation. Use the builder methods or fill in
/// the fields, and then call [`build`](Self::build). The [crate's page](crate) has an example.
#[doc(alias = "builder")]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The engine's name. It does not affect the results.
    pub name: String,
    /// A one-line description. It does not affect the results.
    pub description: String,
    /// The input variables.
    pub inputs: Vec<Variable>,
    /// The output variables. Rules and functions can read outputs, in any order that has no cycle.
    pub outputs: Vec<Output>,
    /// The rule blocks.
    pub blocks: Vec<RuleBlock>,
}

impl Model {
    /// An empty model.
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

    /// Starts a new rule block with these operators. The default block uses the minimum for `and` and
    /// for implication, and the maximum for `or`.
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

    /// Validates and compiles the model.
    ///
    /// # Errors
    ///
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
