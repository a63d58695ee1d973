//! Laying a checked model out as a [`Program`].

use std::collections::BTreeMap;

use super::*;
use crate::defuzz::{self, Integrator, Layer};
use crate::norm::Hedge;
use crate::rule::{Claim, Condition};
use crate::{Defuzzifier, Output, RuleBlock, SNorm, Set, Shape, TNorm};

struct Lowering<'a> {
    model: &'a Model,
    parsed: &'a Parsed,
    program: Program,
    /// The slot of the constant 0; 1 follows it.
    zero: usize,
    /// The slot that a condition reads for a variable's set.
    degrees: BTreeMap<(usize, usize), usize>,
    /// The level that each conclusion raises, by rule and position, and how.
    targets: BTreeMap<(usize, usize), (usize, SNorm)>,
    /// How many more numbers the outputs' tables may hold.
    room: usize,
}

pub(super) fn lower(model: &Model, parsed: &Parsed) -> Result<Program, Fault> {
    let middle = |[low, high]: [f32; 2]| f64::from(low.midpoint(high));
    let mut initial: Vec<f64> = model.inputs.iter().map(|input| middle(input.extent())).collect();
    initial.extend(model.outputs.iter().map(|_| f64::NAN).chain([0.0, 1.0]));
    let (zero, program) = (initial.len() - 2, Program { initial, ..Program::default() });
    let (degrees, targets) = Default::default();
    let mut lowering =
        Lowering { model, parsed, program, zero, degrees, targets, room: defuzz::MAX_TABLE };
    lowering.inputs();

    let first_level = lowering.program.initial.len();
    for claim in parsed.rules.iter().flat_map(|rule| rule.condition.claims()) {
        if let Some(set) = claim.set
            && claim.variable >= model.inputs.len()
            && !lowering.degrees.contains_key(&(claim.variable, set))
        {
            let slot = lowering.slot();
            lowering.degrees.insert((claim.variable, set), slot);
        }
    }
    let methods = parsed
        .order
        .iter()
        .map(|&output| lowering.method(output))
        .collect::<Result<Vec<_>, _>>()?;
    lowering.program.levels = first_level..lowering.program.initial.len();

    let mut waiting: Vec<usize> =
        (0..parsed.rules.len()).filter(|&r| model.blocks[parsed.rules[r].block].enabled).collect();
    for (&slot, method) in parsed.order.iter().zip(methods) {
        let first = lowering.program.rules.len();
        let concerned = |rule: &mut usize| {
            parsed.rules[*rule].conclusions.iter().any(|claim| claim.variable == slot)
        };
        waiting.extract_if(.., concerned).for_each(|rule| lowering.rule(rule));
        let Output { variable, default, hold, .. } = &model.outputs[slot - model.inputs.len()];
        lowering.program.stages.push(Stage {
            rules: first..lowering.program.rules.len(),
            slot,
            method,
            default: default.filter(|_| variable.enabled).map_or(f64::NAN, f64::from),
            hold: *hold && variable.enabled,
            clamp: if variable.clamp {
                variable.range.map(f64::from)
            } else {
                [f64::NEG_INFINITY, f64::INFINITY]
            },
        });
    }
    Ok(lowering.program)
}

impl Lowering<'_> {
    fn slot(&mut self) -> usize {
        self.program.initial.push(0.0);
        self.program.initial.len() - 1
    }

    fn inputs(&mut self) {
        for (input, variable) in self.model.inputs.iter().enumerate() {
            for (number, set) in variable.sets.iter().enumerate() {
                let curve = match (&self.parsed.formulas[input][number], set.shape.trapezoid()) {
                    (Some(formula), _) => Curve::Formula(formula.clone()),
                    (_, Some(trapezoid)) if set.height == 1.0 => Curve::Trapezoid(trapezoid),
                    _ => Curve::Other(set.clone()),
                };
                let slot = self.slot();
                self.degrees.insert((input, number), slot);
                self.program.degrees.push(Degree { input, slot, curve, silences: Vec::new() });
            }
        }
    }

    /// Gives an output its levels, and chooses its defuzzifier. Conclusions about one set share a
    /// level wherever merging them first gives the same answer.
    fn method(&mut self, variable: usize) -> Result<Method, Fault> {
        let (model, rules) = (self.model, &self.parsed.rules);
        let output = &model.outputs[variable - model.inputs.len()];
        let (sets, defuzzifier, aggregator) =
            (&output.variable.sets, output.defuzzifier, output.aggregator());
        let (first, mut layers, mut shared) =
            (self.program.initial.len(), Vec::new(), BTreeMap::new());
        for (number, rule) in rules.iter().enumerate() {
            for (position, claim) in
                rule.conclusions.iter().enumerate().filter(|(_, claim)| claim.variable == variable)
            {
                let (set, implication) =
                    (claim.set.unwrap_or(0), model.blocks[rule.block].implication);
                let shape = &sets[set].shape;
                let (merge, kind) = match (defuzzifier, aggregator, implication) {
                    _ if defuzzifier.is_weighted() => (
                        (shape.is_sugeno() || shape.point().is_some())
                            .then_some(SNorm::UnboundedSum),
                        0,
                    ),
                    (Defuzzifier::AverageOfMaxima, ..) => (Some(aggregator), 0),
                    (_, SNorm::Maximum, _) | (_, SNorm::UnboundedSum, TNorm::AlgebraicProduct) => {
                        (Some(aggregator), implication as u8)
                    }
                    _ => (None, 0),
                };
                let level = *shared
                    .entry((set, kind, merge.is_none().then_some((number, position))))
                    .or_insert_with(|| {
                        layers.push(Layer { set, implication });
                        self.slot()
                    });
                self.targets.insert((number, position), (level, merge.unwrap_or(SNorm::Maximum)));
            }
        }

        let too_large = || {
            Place::of(model, variable, None).fault(
                model,
                0,
                "its sets and rules are too many and too detailed to tabulate",
            )
        };
        let mut terms = Vec::new();
        if defuzzifier.is_weighted() {
            terms.extend(
                layers.iter().map(|layer| (1.0, self.value(variable, layer.set, &sets[layer.set]))),
            );
        } else if let Some(masses) =
            defuzz::as_masses(output, &layers, &mut self.room).ok_or_else(too_large)?
        {
            terms.extend(masses.into_iter().map(|(mass, value)| (mass, Value::Constant(value))));
        } else {
            let integrator =
                Integrator::new(output, &layers, &mut self.room).ok_or_else(too_large)?;
            return Ok(Method::Shaped { levels: first..first + layers.len(), integrator });
        }
        let terms = (first..).zip(terms).map(|(level, (mass, value))| Term { level, mass, value });
        Ok(Method::Weighted {
            terms: terms.filter(|term| term.mass > 0.0).collect(),
            average: defuzzifier != Defuzzifier::WeightedSum,
        })
    }

    fn value(&self, variable: usize, number: usize, set: &Set) -> Value {
        match (&set.shape, &self.parsed.formulas[variable][number]) {
            (_, Some(formula)) => Value::Formula(formula.clone()),
            (Shape::Linear(numbers), _) => {
                let (factors, constant) = numbers.split_at(self.model.inputs.len());
                Value::Linear(
                    factors.iter().copied().map(f64::from).collect(),
                    constant.first().map_or(0.0, |&c| c.into()),
                )
            }
            (shape, _) => shape
                .point()
                .map_or_else(|| Value::Inverse(set.clone()), |value| Value::Constant(value.into())),
        }
    }

    fn rule(&mut self, number: usize) {
        let (model, rule) = (self.model, &self.parsed.rules[number]);
        let (index, steps, firings) =
            (self.program.rules.len(), self.program.steps.len(), self.program.firings.len());
        let join = self.join(&rule.condition, &model.blocks[rule.block]);
        for (position, claim) in rule.conclusions.iter().enumerate() {
            let output = &model.outputs[claim.variable - model.inputs.len()];
            if output.variable.enabled {
                let (level, merge) = self.targets[&(number, position)];
                self.program.firings.push(Firing { hedges: claim.hedges.clone(), level, merge });
                let read_later = self.degrees.get(&(claim.variable, claim.set.unwrap_or(0)));
                self.program.firings.extend(read_later.map(|&level| Firing {
                    hedges: Vec::new(),
                    level,
                    merge: output.aggregator(),
                }));
            }
        }
        // Every AND is 0 if a part is, and a rule of no strength does nothing unless a hedge revives it.
        if let Join::And(_, operands) = &join
            && rule.firings(0.0).all(|firing| firing.2 == 0.0)
        {
            for &slot in &self.program.operands[operands.clone()] {
                let degree = (slot as usize)
                    .checked_sub(self.zero + 2)
                    .and_then(|d| self.program.degrees.get_mut(d));
                match degree.map(|degree| &mut degree.silences) {
                    Some(silences) if silences.last().is_some_and(|last| last.0 == index / 64) => {
                        silences
                            .last_mut()
                            .into_iter()
                            .for_each(|last| last.1 |= 1 << (index % 64));
                    }
                    Some(silences) => silences.push((index / 64, 1 << (index % 64))),
                    None => {}
                }
            }
        }
        let (steps, firings) =
            (steps..self.program.steps.len(), firings..self.program.firings.len());
        self.program.rules.push(FlatRule { steps, join, weight: rule.weight.into(), firings });
    }

    fn join(&mut self, condition: &Condition, block: &RuleBlock) -> Join {
        let mut operands = |parts: &[Condition]| {
            let slots: Vec<u32> =
                parts.iter().map(|part| self.operand(part, block) as u32).collect();
            self.program.operands.extend(slots);
            self.program.operands.len() - parts.len()..self.program.operands.len()
        };
        match condition {
            Condition::And(parts) => Join::And(block.and, operands(parts)),
            Condition::Or(parts) => Join::Or(block.or, operands(parts)),
            Condition::Is(claim) if claim.hedges.is_empty() => {
                Join::And(TNorm::Minimum, operands(std::slice::from_ref(condition)))
            }
            Condition::Is(claim) => Join::Hedged(claim.hedges.clone(), self.degree(claim)),
            Condition::Not(inner) => Join::Hedged(vec![Hedge::Not], self.operand(inner, block)),
        }
    }

    fn operand(&mut self, condition: &Condition, block: &RuleBlock) -> usize {
        if let Condition::Is(claim) = condition
            && claim.hedges.is_empty()
        {
            return self.degree(claim);
        }
        let step = (self.join(condition, block), self.slot());
        self.program.steps.push(step);
        self.program.initial.len() - 1
    }

    fn degree(&self, claim: &Claim) -> usize {
        let enabled = self.model.variable(claim.variable).enabled;
        claim.set.map_or(self.zero + 1, |set| {
            if enabled { self.degrees[&(claim.variable, set)] } else { self.zero }
        })
    }
}
