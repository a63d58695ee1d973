//! The Combs method, or union rule configuration: one rule for each input set, in place of one for each
//! combination of sets. See Combs and Andrews, "Combinatorial rule explosion eliminated by a fuzzy rule
//! configuration" (1998).

use crate::{
    Defuzzifier, Engine, Error, Evaluator, Model, Output, OutputId, RuleBlock, SNorm, Set, Shape,
    TNorm, Variable, names,
};

/// The most input sets that a fit can have.
const MAX_FITTED_SETS: usize = 512;

/// How the rules of a Combs rule base are aggregated. See [`Model::combs`].
#[doc(alias = "union rule configuration")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combs {
    /// Every input contributes in proportion to its weight. This is smooth, and the fastest.
    Sum,
    /// Each output set is activated by its strongest rule alone.
    Max,
}

/// A Combs rule base that approximates another engine, with its error. See [`Engine::fit_combs`].
#[derive(Clone, Debug)]
pub struct CombsFit {
    /// The same inputs, and the one output, with a constant and a rule for each input set.
    pub engine: Engine,
    /// The mean absolute difference from the original, in the output's unit.
    pub mean_difference: f32,
    /// The largest absolute difference found, in the output's unit.
    pub worst_difference: f32,
    /// The input values at which the largest difference was found, in the model's order.
    pub worst_at: Vec<f32>,
}

impl Model {
    /// Adds a Combs rule base for `output`, and sets that output's aggregation.
    ///
    /// A full rule matrix grows with the product of the inputs' set counts. The Combs method (Combs and
    /// Andrews, 1998) has one rule for each input set, so it grows with their sum, but it cannot
    /// express an interaction between inputs. Each row is an input, its weight, and the output set
    /// that each of the input's sets implies, in their order.
    ///
    /// ```
    /// use ai_fuzzy::{Combs, Model, Shape::{Constant, Ramp}};
    ///
    /// let sets = [("low", Ramp(1.0, 0.0)), ("high", Ramp(0.0, 1.0))];
    /// let engine = Model::new("mood")
    ///     .input("food", 0.0..=1.0, sets.clone())
    ///     .input("crowding", 0.0..=1.0, sets)
    ///     .output("mood", -1.0..=1.0, [("sad", Constant(-1.0)), ("glad", Constant(1.0))])
    ///     .combs("mood", Combs::Sum, &[("food", 0.75, &["sad", "glad"]), ("crowding", 0.25, &["glad", "sad"])])?
    ///     .build()?;
    /// assert_eq!(engine.model().blocks[0].rules[3], "if crowding is high then mood is sad with 0.25");
    /// # Ok::<(), ai_fuzzy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Unknown`] if the model does not yet have the output or one of the inputs.
    /// - [`Error::Invalid`] if a row does not have one conclusion for each of its input's sets, or if
    ///   [`Combs::Max`] is used with a weighted sum or with values that are not constants.
    pub fn combs(
        mut self,
        output: &str,
        combine: Combs,
        rows: &[(&str, f32, &[&str])],
    ) -> Result<Self, Error> {
        let outputs = self.outputs.iter().map(|output| output.variable.name.as_str());
        let own = names::find(output, "an output", outputs).map_err(Error::Unknown)?;
        let mut rules = Vec::new();
        for &(input, weight, conclusions) in rows {
            let inputs = self.inputs.iter().map(|input| input.name.as_str());
            let input =
                &self.inputs[names::find(input, "an input", inputs).map_err(Error::Unknown)?];
            if conclusions.len() != input.sets.len() {
                let cause = format!(
                    "it has {} sets, but {} conclusions",
                    input.sets.len(),
                    conclusions.len()
                );
                return Err(Error::Invalid { item: format!("input `{}`", input.name), cause });
            }
            let output = &self.outputs[own].variable.name;
            let rule = |(set, conclusion): (&str, &&str)| {
                format!("if {} is {set} then {output} is {conclusion} with {weight}", input.name)
            };
            rules.extend(input.set_names().zip(conclusions).map(rule));
        }
        let own = &mut self.outputs[own];
        let sum = combine == Combs::Sum;
        if !sum && own.defuzzifier.is_weighted() {
            // A weighted defuzzifier always sums. The average of maxima is the same with a maximum.
            if own.defuzzifier == Defuzzifier::WeightedSum
                || own.variable.sets.iter().any(|set| set.shape.point().is_none())
            {
                let cause = "Combs::Max needs sets or constants, and an average".into();
                return Err(Error::Invalid { item: format!("output `{output}`"), cause });
            }
            own.defuzzifier = Defuzzifier::AverageOfMaxima;
        }
        own.aggregation = Some(if sum { SNorm::UnboundedSum } else { SNorm::Maximum });
        let implication = if sum { TNorm::AlgebraicProduct } else { TNorm::Minimum };
        self.blocks.push(RuleBlock {
            name: "combs".into(),
            implication,
            rules,
            ..RuleBlock::default()
        });
        Ok(self)
    }
}

impl Engine {
    /// Fits a Combs rule base to one output by least squares, and measures its error on as many
    /// other points. `samples` is the number of points, and bounds the work; 4,000 is usually
    /// enough. Points at which either engine has no value are left out.
    ///
    /// ```
    /// use ai_fuzzy::{Model, Shape::{Constant, Ramp}};
    ///
    /// let sets = [("low", Ramp(1.0, 0.0)), ("high", Ramp(0.0, 1.0))];
    /// let engine = Model::new("veto")
    ///     .input("ammo", 0.0..=1.0, sets.clone())
    ///     .input("aim", 0.0..=1.0, sets)
    ///     .output("fire", 0.0..=1.0, [("no", Constant(0.0)), ("yes", Constant(1.0))])
    ///     .rule("if ammo is high and aim is high then fire is yes")
    ///     .rule("if ammo is low or aim is low then fire is no")
    ///     .build()?;
    /// // The inputs interact, so a Combs rule base will not do.
    /// assert!(engine.fit_combs(engine.output("fire")?, 400)?.worst_difference > 0.2);
    /// # Ok::<(), ai_fuzzy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Handle`] if this engine has no output of the handle's name.
    /// - [`Error::Invalid`] unless the inputs have from 1 to 512 sets in all, or if no rule fires at
    ///   any sample.
    pub fn fit_combs(&self, output: OutputId, samples: u32) -> Result<CombsFit, Error> {
        let slot = self.output_slot(output).ok_or(Error::Handle)?;
        let variable = self.model().variable(slot);
        let refuse = |cause: &str| Error::Invalid {
            item: format!("output `{}`", variable.name),
            cause: cause.into(),
        };
        let count: usize = self.model().inputs.iter().map(|input| input.sets.len()).sum();
        if !(1..=MAX_FITTED_SETS).contains(&count) {
            return Err(refuse("a Combs fit needs from 1 to 512 input sets"));
        }
        // A held value would make each result depend on the previous sample.
        let mut source = self.evaluator();
        if self.model().outputs.iter().any(|output| output.hold) {
            let mut model = self.model().clone();
            for output in &mut model.outputs {
                output.hold = false;
            }
            source = model.build()?.evaluator();
        }
        let sampler = Sampler::new(self.model());
        let equations = normal_equations(&mut source, output, &sampler, samples, count)?
            .ok_or_else(|| refuse("no rule fired at any sample"))?;
        let fitted = combs_model(self.model(), variable, &solve(equations)).build()?;
        compare(fitted, &mut source, output, &sampler, samples)
    }
}

/// The normal equations for the constants of the `count` input sets, each with its right-hand side
/// last. Returns `None` if the output has no value at any sample.
///
/// The fit is Σ degree × constant ÷ Σ degree, which is linear in the constants.
fn normal_equations(
    source: &mut Evaluator,
    output: OutputId,
    sampler: &Sampler,
    samples: u32,
    count: usize,
) -> Result<Option<Vec<Vec<f64>>>, Error> {
    let engine = source.engine.clone();
    let mut equations = vec![vec![0.0; count + 1]; count];
    let mut sum_of_values = 0.0;
    let mut used = 0.0;
    // The fit takes the even points of the sequence, and the comparison takes the odd ones.
    for index in 0..u64::from(samples) {
        let value = value_at(source, output, &sampler.point(index * 2, false))?;
        let mut row = Vec::with_capacity(count + 1);
        for degree in &engine.program().degrees[..count] {
            let is_enabled = engine.model().inputs[degree.input].enabled;
            row.push(source.kernel.slots[degree.slot][0] * f64::from(is_enabled));
        }
        let total: f64 = row.iter().sum();
        let Some(value) = value.filter(|value| value.is_finite() && total > 0.0) else { continue };
        for share in &mut row {
            *share /= total;
        }
        row.push(value.into());
        sum_of_values += f64::from(value);
        used += 1.0;
        for (equation, share) in equations.iter_mut().zip(&row).filter(|(_, share)| **share > 0.0) {
            for (sum, other) in equation.iter_mut().zip(&row) {
                *sum += share * other;
            }
        }
    }
    // Ridge regularisation towards the mean settles the constants that the samples leave free.
    for (index, equation) in equations.iter_mut().enumerate() {
        equation[index] += 1e-9 * used;
        equation[count] += 1e-9 * sum_of_values;
    }
    Ok((used > 0.0).then_some(equations))
}

/// A model with the inputs of `original`, in which each input set implies one of the `constants`.
fn combs_model(original: &Model, output: &Variable, constants: &[f64]) -> Model {
    let mut model = Model::new(&format!("{}_combs", original.name));
    model.inputs.clone_from(&original.inputs);
    let mut variable = Variable { sets: Vec::new(), initial: None, ..output.clone() };
    for input in &original.inputs {
        for set in &input.sets {
            let index = variable.sets.len();
            let name = format!("c{}_{:.60}", index + 1, set.name);
            let rule = format!("if {} is {} then {} is {name}", input.name, set.name, output.name);
            model = model.rule(&rule);
            variable.sets.push(Set::new(name, Shape::Constant(constants[index] as f32)));
        }
    }
    model.outputs.push(Output::new(variable));
    model
}

fn compare(
    engine: Engine,
    source: &mut Evaluator,
    output: OutputId,
    sampler: &Sampler,
    samples: u32,
) -> Result<CombsFit, Error> {
    let mut fitted = engine.evaluator();
    let mut fit =
        CombsFit { engine, mean_difference: 0.0, worst_difference: 0.0, worst_at: Vec::new() };
    let mut sum = 0.0;
    let mut used = 0.0f64;
    for index in 0..u64::from(samples) {
        // The worst difference is often at a breakpoint of the sets, so it is sought there too.
        for on_breakpoints in [false, true] {
            let point = sampler.point(index * 2 + 1, on_breakpoints);
            let Some(expected) = value_at(source, output, &point)? else { continue };
            let Some(found) = value_at(&mut fitted, output, &point)? else { continue };
            let difference = (expected - found).abs();
            if !on_breakpoints {
                sum += f64::from(difference);
                used += 1.0;
            }
            if difference >= fit.worst_difference {
                fit.worst_difference = difference;
                fit.worst_at = point;
            }
        }
    }
    fit.mean_difference = (sum / used.max(1.0)) as f32;
    Ok(fit)
}

fn value_at(
    evaluator: &mut Evaluator,
    output: OutputId,
    point: &[f32],
) -> Result<Option<f32>, Error> {
    let engine = evaluator.engine.clone();
    for (input, &x) in engine.inputs().zip(point) {
        evaluator.set(input, x)?;
    }
    evaluator.evaluate();
    Ok(evaluator.get(output))
}

/// A low-discrepancy (Kronecker) sequence of input values: each input steps round its range by the
/// square root of its own prime.
struct Sampler(Vec<Axis>);

struct Axis {
    range: [f64; 2],
    step: f64,
    breakpoints: Vec<f64>,
}

impl Sampler {
    fn new(model: &Model) -> Self {
        let primes = (2u32..).filter(|n| (2..*n).all(|factor| n % factor != 0));
        let mut axes = Vec::new();
        for (input, prime) in model.inputs.iter().zip(primes) {
            let [low, high] = input.extent().map(f64::from);
            let breakpoints = input.sets.iter().flat_map(|set| set.shape.breakpoints());
            axes.push(Axis {
                range: [low, high],
                step: f64::from(prime).sqrt(),
                breakpoints: breakpoints.map(|x| x.clamp(low, high)).collect(),
            });
        }
        Self(axes)
    }

    /// The point at `index`. With `on_breakpoints`, each value moves to its nearest breakpoint.
    fn point(&self, index: u64, on_breakpoints: bool) -> Vec<f32> {
        let value = |axis: &Axis| {
            let [low, high] = axis.range;
            let x = low + (high - low) * (0.5 + index as f64 * axis.step).fract();
            let candidates = axis.breakpoints.iter().copied().filter(|_| on_breakpoints);
            candidates.min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs())).unwrap_or(x) as f32
        };
        self.0.iter().map(value).collect()
    }
}

/// Gauss-Jordan elimination, for equations whose last column is their right-hand side. They are
/// positive definite, so no pivoting is needed.
fn solve(mut equations: Vec<Vec<f64>>) -> Vec<f64> {
    for index in 0..equations.len() {
        let pivot = equations[index].clone();
        for (_, other) in equations.iter_mut().enumerate().filter(|(row, _)| *row != index) {
            let factor = other[index] / pivot[index];
            for (value, above) in other.iter_mut().zip(&pivot) {
                *value -= factor * above;
            }
        }
    }
    equations.iter().enumerate().map(|(index, row)| row[row.len() - 1] / row[index]).collect()
}
