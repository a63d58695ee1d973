//! The account of a result, worked out plainly from the rules as they were written.

use std::fmt;

use crate::compile::Method;
use crate::membership::Membership;
use crate::rule::Rule;
use crate::{Activation, Engine, Evaluator};

/// A variable's value, and the degree of each of its sets in the model's order.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// `None` for an output that has no value.
    pub value: Option<f32>,
    /// For an input, how far the value belongs to each set. For an output, how strongly the rules
    /// together conclude each.
    pub degrees: Vec<f32>,
    /// With type-2 sets a degree is an interval, and these are the lower ends. Without, they equal
    /// [`degrees`](Self::degrees).
    pub lower_degrees: Vec<f32>,
    /// For an output of a type-2 engine for which a rule fired, the type-reduced set: the smallest
    /// and the largest value that the uncertainty allows. The output is the middle of it.
    pub interval: Option<[f32; 2]>,
}

/// Why an engine gives what it gives. It prints as a short report of whatever is not zero.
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

/// Each conclusion of a rule that has this strength: its variable, its set and its level.
fn conclusions<'a>(
    engine: &Engine,
    rule: &'a Rule,
    strength: f64,
) -> impl Iterator<Item = (usize, usize, f64)> + 'a {
    let block = &engine.model().blocks[rule.block];
    let fires = block.enabled && (strength > 0.0 || block.activation == Activation::General);
    rule.firings(strength).filter(move |_| fires)
}

/// The lower and upper degree of every set, by variable, and the same of every rule's strength.
fn infer(engine: &Engine, value: &dyn Fn(usize) -> f64) -> (Vec<Vec<[f64; 2]>>, Vec<[f64; 2]>) {
    let model = engine.model();
    let parsed = engine.parsed();
    let mut degrees: Vec<Vec<[f64; 2]>> =
        parsed.sets.iter().map(|sets| vec![[0.0; 2]; sets.len()]).collect();
    for (input, _) in model.inputs.iter().enumerate().filter(|(_, input)| input.enabled) {
        for (degree, set) in degrees[input].iter_mut().zip(&parsed.sets[input]) {
            *degree = [set.lower().as_ref().unwrap_or(set), set]
                .map(|set| set.degree(value(input), value));
        }
    }
    let mut strengths = vec![[0.0; 2]; parsed.rules.len()];
    for &variable in &parsed.order {
        let output = &model.outputs[variable - model.inputs.len()];
        let mut first = 0;
        for group in parsed.rules.chunk_by(|a, b| a.fires_with(b, model)) {
            let strengths = &mut strengths[first..first + group.len()];
            first += group.len();
            let block = &model.blocks[group[0].block];
            if !block.enabled
                || !output.variable.enabled
                || !group.iter().any(|rule| rule.concludes(variable))
            {
                continue;
            }
            for (rule, strength) in group.iter().zip(&mut *strengths) {
                let bounds = rule.condition.bounds(block.and, block.or, &|v, set| degrees[v][set]);
                *strength = bounds.map(|bound| bound * f64::from(rule.weight));
            }
            for end in 0..2 {
                let mut chosen: Vec<f64> = strengths.iter().map(|strength| strength[end]).collect();
                block.activation.apply(&mut chosen, &mut Vec::new());
                for ((rule, strength), chosen) in group.iter().zip(&mut *strengths).zip(chosen) {
                    strength[end] = chosen;
                    for (_, set, level) in
                        conclusions(engine, rule, chosen).filter(|c| c.0 == variable)
                    {
                        let degree = &mut degrees[variable][set][end];
                        *degree = output.aggregator().apply(*degree, level);
                    }
                }
            }
        }
    }
    (degrees, strengths)
}

impl Evaluator {
    /// Accounts for the outputs that the present inputs give. It changes nothing, and an evaluation
    /// that is not explained pays nothing for it.
    pub fn explain(&self) -> Explanation {
        let engine = &self.engine;
        let mut fresh = self.clone();
        fresh.evaluate();
        let value = |slot: usize| fresh.kernel.slots[slot][0];
        let (degrees, strengths) = infer(engine, &value);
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

    /// The height at `x` of the shape that the rules give to an output, which is numbered as in
    /// [`outputs`](Self::outputs). This is what the centroid is taken of. Values add no height.
    pub fn height(&self, output: usize, x: f64) -> f64 {
        self.aggregate(output, x, &self.strengths, 1)
    }

    /// With type-2 sets, the lower edge of that shape. Without, it equals [`height`](Self::height).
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
            for (variable, set, level) in conclusions(&self.engine, rule, strength) {
                if level > 0.0 && variable == model.inputs.len() + output {
                    let degree = self.membership(variable, set, x)[end];
                    let implied = model.blocks[rule.block].implication.apply(level, degree);
                    height = own.aggregator().apply(height, implied);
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
