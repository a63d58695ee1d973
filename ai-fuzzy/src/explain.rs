//! The account of a result, worked out plainly from the rules as they were written.

use std::fmt;

use crate::norm::{least, most};
use crate::{Engine, Evaluator};

/// A variable's value, and the degree of each of its sets in the model's order.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// `None` for an output that has no value.
    pub value: Option<f32>,
    /// For an input, how far the value belongs to each set. For an output, how strongly the rules
    /// together conclude each.
    pub degrees: Vec<f32>,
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
    /// Each rule's strength, its weight included, block after block.
    pub strengths: Vec<f64>,
}

impl Evaluator {
    /// Accounts for the outputs that the present inputs give. It changes nothing, and an evaluation
    /// that is not explained pays nothing for it.
    pub fn explain(&self) -> Explanation {
        let (engine, mut fresh) = (&self.engine, self.clone());
        fresh.evaluate();
        let (model, parsed, value) =
            (engine.model(), engine.parsed(), |variable: usize| fresh.kernel.slots[variable][0]);
        let mut degrees: Vec<Vec<f64>> =
            model.variables().map(|variable| vec![0.0; variable.sets.len()]).collect();
        for (input, variable) in
            model.inputs.iter().enumerate().filter(|(_, variable)| variable.enabled)
        {
            for ((degree, set), formula) in
                degrees[input].iter_mut().zip(&variable.sets).zip(&parsed.formulas[input])
            {
                *degree = formula.as_ref().map_or_else(
                    || set.degree(value(input)),
                    |f| least(1.0, most(0.0, f.value(value))),
                );
            }
        }
        let mut strengths = vec![0.0; parsed.rules.len()];
        for &variable in &parsed.order {
            let output = &model.outputs[variable - model.inputs.len()];
            for (rule, strength) in parsed.rules.iter().zip(&mut strengths) {
                let block = &model.blocks[rule.block];
                if block.enabled
                    && output.variable.enabled
                    && rule.conclusions.iter().any(|claim| claim.variable == variable)
                {
                    *strength = rule
                        .condition
                        .bounds(block.and, block.or, &|v, set| [degrees[v][set]; 2])[0]
                        * f64::from(rule.weight);
                    for (_, set, level) in
                        rule.firings(*strength).filter(|firing| firing.0 == variable)
                    {
                        degrees[variable][set] =
                            output.aggregator().apply(degrees[variable][set], level);
                    }
                }
            }
        }
        let read = |(variable, degrees): (usize, &Vec<f64>)| Reading {
            value: Some(value(variable) as f32).filter(|value| !value.is_nan()),
            degrees: degrees.iter().map(|&degree| degree as f32).collect(),
        };
        let mut inputs: Vec<Reading> = degrees.iter().enumerate().map(read).collect();
        Explanation {
            engine: engine.clone(),
            outputs: inputs.split_off(model.inputs.len()),
            inputs,
            strengths,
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
        let model = self.engine.model();
        let Some(own) = model.outputs.get(output).filter(|own| own.variable.enabled) else {
            return 0.0;
        };
        let mut height = 0.0;
        for (rule, &strength) in self.engine.parsed().rules.iter().zip(&self.strengths) {
            let block = &model.blocks[rule.block];
            for (variable, set, level) in
                rule.firings(strength).filter(|firing| block.enabled && firing.2 > 0.0)
            {
                if variable == model.inputs.len() + output
                    && !own.variable.sets[set].shape.is_sugeno()
                {
                    height = own.aggregator().apply(
                        height,
                        block.implication.apply(level, own.variable.sets[set].degree(x)),
                    );
                }
            }
        }
        height
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let readings = self.engine.model().variables().zip(self.inputs.iter().chain(&self.outputs));
        let mut lines: Vec<String> = readings
            .map(|(variable, reading)| {
                let sets =
                    variable.set_names().zip(&reading.degrees).filter(|(_, degree)| **degree > 0.0);
                let sets: Vec<String> =
                    sets.map(|(name, degree)| format!("{name} {degree:.3}")).collect();
                let value = reading.value.map_or("nothing".into(), |value| value.to_string());
                format!(
                    "{} = {value}: {}",
                    variable.name,
                    if sets.is_empty() { "no set".into() } else { sets.join(", ") }
                )
            })
            .collect();
        let fired = self
            .rules()
            .filter(|rule| rule.1 > 0.0)
            .map(|(text, strength)| format!("  {strength:.3}  {text}"));
        let at = self.inputs.len().min(lines.len());
        lines.splice(at..at, fired);
        f.write_str(&lines.join("\n"))
    }
}
