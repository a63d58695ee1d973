//! The Combs method: one rule for each input set, in place of one for each combination.

use crate::{
    Defuzzifier, Engine, Error, Evaluator, Model, OutputId, RuleBlock, SNorm, Set, Shape, TNorm,
    names,
};

/// The most input sets that a fit can have.
const MAX_FITTED_SETS: usize = 512;

/// How the rules of a Combs base combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combs {
    /// Every input has its say, in proportion to its weight. This is smooth, and the fastest.
    Sum,
    /// Each output set counts only as much as the strongest rule for it.
    Max,
}

/// A Combs base that imitates another engine, and how well.
#[derive(Clone, Debug)]
pub struct CombsFit {
    /// The same inputs, and the one output, with a constant and a rule for each input set.
    pub engine: Engine,
    /// The mean difference from the original, in the output's units.
    pub mean_difference: f32,
    /// The largest difference found.
    pub worst_difference: f32,
    /// The inputs at which that was, in the model's order.
    pub worst_at: Vec<f32>,
}

impl Model {
    /// Adds a Combs rule base for `output`, and sets how the output aggregates. Each row is an
    /// input, its weight, and the output set that each of its sets leads to, in their order.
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
        let (own, sum) = (&mut self.outputs[own], combine == Combs::Sum);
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
    /// Fits a Combs base to one output by least squares, and measures the difference on as many
    /// other points. `samples` bounds the work; 4,000 is plenty. Points where either engine has no
    /// value are left out. There can be 512 input sets in all.
    pub fn fit_combs(&self, output: OutputId, samples: u32) -> Result<CombsFit, Error> {
        let slot = self.output_slot(output).ok_or(Error::Handle)?;
        let (mut original, mut variable) =
            (self.model().clone(), self.model().variable(slot).clone());
        let refuse = |cause: &str| Error::Invalid {
            item: format!("output `{}`", self.model().variable(slot).name),
            cause: cause.into(),
        };
        let count: usize = original.inputs.iter().map(|input| input.sets.len()).sum();
        if !(1..=MAX_FITTED_SETS).contains(&count) {
            return Err(refuse("a Combs fit needs from 1 to 512 input sets"));
        }
        // A held value would make each answer depend on the sample before.
        original.outputs.iter_mut().for_each(|output| output.hold = false);
        let mut source = original.clone().build()?.evaluator();

        // The fit is Σ degree × constant ÷ Σ degree, which is linear in the constants.
        let (mut equations, mut mean, mut used) = (vec![vec![0.0; count + 1]; count], 0.0, 0.0);
        for point in (0..samples).map(|index| sample(&original, u64::from(index) * 2, false)) {
            let value = value_at(&mut source, output, &point)?;
            let mut row: Vec<f64> = self
                .program()
                .degrees
                .iter()
                .take(count)
                .map(|degree| {
                    source.kernel.slots[degree.slot][0]
                        * f64::from(original.inputs[degree.input].enabled)
                })
                .collect();
            let total: f64 = row.iter().sum();
            let Some(value) = value.filter(|value| value.is_finite() && total > 0.0) else {
                continue;
            };
            row.iter_mut().for_each(|share| *share /= total);
            row.push(value.into());
            (mean, used) = (mean + f64::from(value), used + 1.0);
            for (equation, share) in
                equations.iter_mut().zip(&row).filter(|(_, share)| **share > 0.0)
            {
                equation.iter_mut().zip(&row).for_each(|(sum, other)| *sum += share * other);
            }
        }
        if used == 0.0 {
            return Err(refuse("no rule fired at any sample"));
        }
        // A slight pull toward the mean settles the constants that the samples leave free.
        for (index, equation) in equations.iter_mut().enumerate() {
            equation[index] += 1e-9 * used;
            equation[count] += 1e-9 * mean;
        }

        let mut constants = solve(equations).into_iter();
        let mut fitted = Model {
            inputs: original.inputs.clone(),
            ..Model::new(&format!("{}_combs", original.name))
        };
        variable.sets.clear();
        variable.initial = None;
        for input in &original.inputs {
            for (set, constant) in input.sets.iter().zip(&mut constants) {
                let name = format!("c{}_{:.60}", variable.sets.len() + 1, set.name);
                fitted = fitted.rule(&format!(
                    "if {} is {} then {} is {name}",
                    input.name, set.name, variable.name
                ));
                variable.sets.push(Set::new(name, Shape::Constant(constant as f32)));
            }
        }
        fitted.outputs.push(crate::Output::new(variable));
        compare(fitted.build()?, &mut source, output, samples)
    }
}

fn compare(
    engine: Engine,
    source: &mut Evaluator,
    output: OutputId,
    samples: u32,
) -> Result<CombsFit, Error> {
    let (mut copy, mut sum, mut used, mut worst) =
        (engine.evaluator(), 0.0, 0.0f64, (0.0, Vec::new()));
    for index in (0..samples).map(|index| u64::from(index) * 2 + 1) {
        // The worst is often at a corner of the sets, so it is sought there too.
        for on_corners in [false, true] {
            let point = sample(engine.model(), index, on_corners);
            if let Some((a, b)) =
                value_at(source, output, &point)?.zip(value_at(&mut copy, output, &point)?)
            {
                let difference = (a - b).abs();
                if !on_corners {
                    (sum, used) = (sum + f64::from(difference), used + 1.0);
                }
                if difference >= worst.0 {
                    worst = (difference, point);
                }
            }
        }
    }
    Ok(CombsFit {
        engine,
        mean_difference: (sum / used.max(1.0)) as f32,
        worst_difference: worst.0,
        worst_at: worst.1,
    })
}

fn value_at(
    evaluator: &mut Evaluator,
    output: OutputId,
    point: &[f32],
) -> Result<Option<f32>, Error> {
    evaluator
        .engine
        .clone()
        .inputs()
        .zip(point)
        .try_for_each(|(input, &x)| evaluator.set(input, x))?;
    evaluator.evaluate();
    Ok(evaluator.get(output))
}

/// One of an endless run of evenly spread inputs: each steps round its range by the square root of
/// a prime of its own. With `on_corners`, each then moves to its sets' nearest landmark.
fn sample(model: &Model, index: u64, on_corners: bool) -> Vec<f32> {
    let primes = (2u32..).filter(|n| (2..*n).all(|factor| n % factor != 0));
    let place = |(input, prime): (&crate::Variable, u32)| {
        let [low, high] = input.extent().map(f64::from);
        let x = low + (high - low) * (0.5 + index as f64 * f64::from(prime).sqrt()).fract();
        let marks = input.sets.iter().filter(|_| on_corners).flat_map(|set| set.shape.landmarks());
        let nearest = marks
            .map(|mark| mark.clamp(low, high))
            .min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs()));
        nearest.unwrap_or(x) as f32
    };
    model.inputs.iter().zip(primes).map(place).collect()
}

/// Solves equations whose last column is their right-hand side. They are positive definite, so
/// elimination needs no pivoting.
fn solve(mut equations: Vec<Vec<f64>>) -> Vec<f64> {
    for index in 0..equations.len() {
        let pivot = equations[index].clone();
        for (_, other) in equations.iter_mut().enumerate().filter(|(row, _)| *row != index) {
            let factor = other[index] / pivot[index];
            other.iter_mut().zip(&pivot).for_each(|(value, above)| *value -= factor * above);
        }
    }
    equations.iter().enumerate().map(|(index, row)| row[row.len() - 1] / row[index]).collect()
}
