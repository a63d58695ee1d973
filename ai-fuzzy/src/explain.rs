//! Explanations. They are computed directly from the rules as written, independently of the compiled
//! program, and so also serve as the reference that the kernel is tested against.

use std::fmt;

use crate::compile::Method;
use crate::membership::Membership;
use crate::rule::{Conclusion, Rule};
use crate::{Activation, Engine, Evaluator};

/// A variable's value, and the degree of each of its sets in the model's order.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// `None` for an output that has no value.
    pub value: Option<f32>,
    /// For an input, the value's degree of membership in each set. For an output, the aggregated
    /// strength with which the rules conclude each set.
    pub degrees: Vec<f32>,
    /// With type-2 sets a degree is an interval, and these are the lower ends. Without, they equal
    /// [`degrees`](Self::degrees).
    pub lower_degrees: Vec<f32>,
    /// For an output of a type-2 engine for which a rule fired, the type-reduced set: the smallest
    /// and the largest value that the uncertainty allows. The output is the middle of it.
    pub interval: Option<[f32; 2]>,
}

/// The intermediate results of an evaluation: each set's degree and each rule's firing strength. It
/// prints as a short report of those that are not zero. Get one from [`Evaluator::explain`].
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The engine, whose [model](Engine::model) has the names.
    pub engine: Engine,
    /// The inputs, in the model's order.
    pub inputs: Vec<Reading>,
    /// The outputs, in the model's order.
    pub outputs: Vec<Reading>,
    /// Each rule's strength, block after block, with its weight and activation method applied.
    pub strengths: Vec<f64>,
    /// With type-2 sets, the lower end of each strength. Without, they equal the strengths.
    pub lower_strengths: Vec<f64>,
}

/// The conclusions that a rule of this strength draws.
fn conclusions<'a>(
    engine: &Engine,
    rule: &'a Rule,
    strength: f64,
) -> impl Iterator<Item = Conclusion> + 'a {
    let block = &engine.model().blocks[rule.block];
    let fires = block.enabled && (strength > 0.0 || block.activation == Activation::General);
    rule.firings(strength).filter(move |_| fires)
}

/// The result of inference. Each pair is a lower and an upper end, which differ only for type-2 sets.
struct Inference {
    /// By variable and set.
    degrees: Vec<Vec<[f64; 2]>>,
    /// By rule.
    strengths: Vec<[f64; 2]>,
}

/// Fuzzifies the inputs and fires the rules. `value` gives a variable's value by index.
fn infer(engine: &Engine, value: &dyn Fn(usize) -> f64) -> Inference {
    let model = engine.model();
    let parsed = engine.parsed();
    let mut inference = Inference {
        degrees: parsed.sets.iter().map(|sets| vec![[0.0; 2]; sets.len()]).collect(),
        strengths: vec![[0.0; 2]; parsed.rules.len()],
    };
    for (input, _) in model.inputs.iter().enumerate().filter(|(_, input)| input.enabled) {
        for (degree, set) in inference.degrees[input].iter_mut().zip(&parsed.sets[input]) {
            *degree = [set.lower().as_ref().unwrap_or(set), set]
                .map(|set| set.degree(value(input), value));
        }
    }
    for &variable in parsed.order.iter().filter(|&&variable| model.variable(variable).enabled) {
        let mut first = 0;
        for group in parsed.rules.chunk_by(|a, b| a.fires_with(b, model)) {
            let is_enabled = model.blocks[group[0].block].enabled;
            if is_enabled && group.iter().any(|rule| rule.concludes(variable)) {
                inference.fire(engine, group, first, variable);
            }
            first += group.len();
        }
    }
    inference
}

impl Inference {
    /// Fires rules that an activation method compares, starting with rule number `first`, and
    /// aggregates their conclusions about the output `variable`.
    fn fire(&mut self, engine: &Engine, group: &[Rule], first: usize, variable: usize) {
        let model = engine.model();
        let block = &model.blocks[group[0].block];
        let aggregation = model.outputs[variable - model.inputs.len()].aggregation_norm();
        let strengths = &mut self.strengths[first..first + group.len()];
        for (rule, strength) in group.iter().zip(&mut *strengths) {
            let degree_of = |variable: usize, set: usize| self.degrees[variable][set];
            let bounds = rule.condition.bounds(block.and, block.or, &degree_of);
            *strength = bounds.map(|bound| bound * f64::from(rule.weight));
        }
        for end in 0..2 {
            let mut activated: Vec<f64> = strengths.iter().map(|strength| strength[end]).collect();
            block.activation.apply(&mut activated, &mut Vec::new());
            for (index, rule) in group.iter().enumerate() {
                strengths[index][end] = activated[index];
                for firing in conclusions(engine, rule, activated[index]) {
                    if firing.variable == variable {
                        let degree = &mut self.degrees[variable][firing.set][end];
                        *degree = aggregation.apply(*degree, firing.level);
                    }
                }
            }
        }
    }
}

impl Evaluator {
    /// Explains the outputs that the current inputs give. It does not change the evaluator, and
    /// evaluations that are not explained cost nothing extra.
    ///
    /// ```
    /// use ai_fuzzy::{Model, Shape::{Constant, Ramp}};
    ///
    /// let engine = Model::new("guard")
    ///     .input("noise", 0.0..=8.0, [("loud", Ramp(0.0, 8.0))])
    ///     .output("alarm", 0.0..=1.0, [("on", Constant(1.0))])
    ///     .rule("if noise is loud then alarm is on")
    ///     .build()?;
    /// let mut guard = engine.evaluator();
    /// guard.set(engine.input("noise")?, 2.0)?;
    /// assert!(guard.explain().rules().eq([("if noise is loud then alarm is on", 0.25)]));
    /// # Ok::<(), ai_fuzzy::Error>(())
    /// ```
    pub fn explain(&self) -> Explanation {
        let engine = &self.engine;
        let mut fresh = self.clone();
        fresh.evaluate();
        let value = |slot: usize| fresh.kernel.slots[slot][0];
        let Inference { degrees, strengths } = infer(engine, &value);
        let read = |(variable, degrees): (usize, &Vec<[f64; 2]>)| Reading {
            value: Some(value(variable) as f32).filter(|value| !value.is_nan()),
            degrees: degrees.iter().map(|degree| degree[1] as f32).collect(),
            lower_degrees: degrees.iter().map(|degree| degree[0] as f32).collect(),
            interval: None,
        };
        let mut readings: Vec<Reading> = degrees.iter().enumerate().map(read).collect();
        for stage in &engine.program().stages {
            if let Method::Type2 { interval, .. } = stage.method {
                let ends = [interval, interval + 1].map(|slot| value(slot) as f32);
                readings[stage.slot].interval = Some(ends).filter(|ends| !ends[0].is_nan());
            }
        }
        Explanation {
            engine: engine.clone(),
            outputs: readings.split_off(engine.model().inputs.len()),
            inputs: readings,
            strengths: strengths.iter().map(|strength| strength[1]).collect(),
            lower_strengths: strengths.iter().map(|strength| strength[0]).collect(),
        }
    }
}

impl Explanation {
    /// Each rule's text and strength.
    pub fn rules(&self) -> impl Iterator<Item = (&str, f64)> {
        let texts = self.engine.model().blocks.iter().flat_map(|block| &block.rules);
        texts.map(String::as_str).zip(self.strengths.iter().copied())
    }

    /// The degree of `x` in an output's aggregated set, which is the set that is defuzzified. `output`
    /// is an index into [`outputs`](Self::outputs). Takagi-Sugeno values do not contribute.
    pub fn height(&self, output: usize, x: f64) -> f64 {
        self.aggregate(output, x, &self.strengths, 1)
    }

    /// With type-2 sets, the lower degree of `x` in the aggregated set. Otherwise it equals
    /// [`height`](Self::height).
    pub fn lower_height(&self, output: usize, x: f64) -> f64 {
        self.aggregate(output, x, &self.lower_strengths, 0)
    }

    /// The lower and the upper degree of `x` in a set, to plot it. Variables are numbered inputs
    /// first. Unlike [`Set::degree`](crate::Set::degree), it knows functions and sets that move
    /// with the inputs. It gives 0 for a Takagi-Sugeno value, and for an index out of range.
    pub fn membership(&self, variable: usize, set: usize, x: f64) -> [f64; 2] {
        let model = self.engine.model();
        let output =
            variable.checked_sub(model.inputs.len()).and_then(|output| model.outputs.get(output));
        let values = |variable: usize| {
            let reading = self.inputs.iter().chain(&self.outputs).nth(variable);
            reading.and_then(|reading| reading.value).map_or(f64::NAN, f64::from)
        };
        match self.engine.parsed().sets.get(variable).and_then(|sets| sets.get(set)) {
            Some(Membership::Shape(_))
                if output.is_some_and(|o| o.variable.sets[set].shape.is_sugeno()) =>
            {
                [0.0; 2]
            }
            Some(Membership::Function(_))
                if output.is_some_and(|o| o.defuzzifier.takes_values()) =>
            {
                [0.0; 2]
            }
            Some(Membership::Shape(set)) => [set.lower_degree(x), set.degree(x)],
            Some(other) => [other.degree(x, &values); 2],
            None => [0.0; 2],
        }
    }

    fn aggregate(&self, output: usize, x: f64, strengths: &[f64], end: usize) -> f64 {
        let model = self.engine.model();
        let Some(own) = model.outputs.get(output).filter(|own| own.variable.enabled) else {
            return 0.0;
        };
        let mut height = 0.0;
        for (rule, &strength) in self.engine.parsed().rules.iter().zip(strengths) {
            for Conclusion { variable, set, level } in conclusions(&self.engine, rule, strength) {
                if level > 0.0 && variable == model.inputs.len() + output {
                    let degree = self.membership(variable, set, x)[end];
                    let implied = model.blocks[rule.block].implication.apply(level, degree);
                    height = own.aggregation_norm().apply(height, implied);
                }
            }
        }
        height
    }
}

/// A degree, or an interval of degrees.
fn degree_text(lower: f64, upper: f64) -> String {
    if lower == upper { format!("{upper:.3}") } else { format!("{lower:.3} to {upper:.3}") }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let readings = self.engine.model().variables().zip(self.inputs.iter().chain(&self.outputs));
        let mut lines = Vec::new();
        for (variable, reading) in readings {
            let degrees = reading.lower_degrees.iter().zip(&reading.degrees);
            let sets: Vec<String> = (variable.set_names().zip(degrees))
                .filter(|(_, (_, upper))| **upper > 0.0)
                .map(|(name, (&lower, &upper))| {
                    format!("{name} {}", degree_text(lower.into(), upper.into()))
                })
                .collect();
            let sets = if sets.is_empty() { "no set".into() } else { sets.join(", ") };
            let value = reading.value.map_or("nothing".into(), |value| value.to_string());
            let interval =
                reading.interval.map_or(String::new(), |[a, b]| format!(" ({a} to {b})"));
            lines.push(format!("{} = {value}{interval}: {sets}", variable.name));
        }
        let fired = (self.rules().zip(&self.lower_strengths))
            .filter(|((_, strength), _)| *strength > 0.0)
            .map(|((text, upper), &lower)| format!("  {}  {text}", degree_text(lower, upper)));
        let at = self.inputs.len().min(lines.len());
        lines.splice(at..at, fired);
        f.write_str(&lines.join("\n"))
    }
}
