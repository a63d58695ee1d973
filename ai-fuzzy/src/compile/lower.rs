//! Lowering: compiling a validated model into a [`Program`].
//!
//! An engine with type-2 sets has each rule and level twice: once for the upper end of its interval
//! and once for the lower. Every norm and hedge is monotonic, and only NOT exchanges the two ends.

use std::collections::BTreeMap;
use std::ops::Range;

use super::*;
use crate::defuzz::{self, Aggregate, Integrator, Layer};
use crate::norm::Hedge;
use crate::rule::{Condition, Proposition};
use crate::{Activation, Defuzzifier, Output, RuleBlock, SNorm, Shape, TNorm, Variable};

/// The most words that the skip masks may hold: 32 MiB. They only save time, so more are left out.
const MAX_SKIP_MASK_WORDS: usize = 1 << 22;

/// An end of an interval of degrees. A type-1 engine has only the upper end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Upper,
    Lower,
}

/// The level that a conclusion raises, and how.
#[derive(Clone, Copy)]
struct Target {
    upper: usize,
    lower: usize,
    merge: SNorm,
}

struct Lowering<'a> {
    model: &'a Model,
    parsed: &'a Parsed,
    program: Program,
    ends: &'a [End],
    /// The slot of the constant 0; 1 follows it.
    zero: usize,
    /// The slot that a condition reads, by variable and set.
    degrees: BTreeMap<(usize, usize, End), usize>,
    /// By rule and position among its conclusions.
    targets: BTreeMap<(usize, usize), Target>,
    /// The compiled rules that need each input degree to be above 0, by the degree's slot.
    dependents: BTreeMap<usize, Vec<usize>>,
    /// How many more numbers the outputs' tables may hold.
    capacity: usize,
}

fn initial_input(input: &Variable) -> f64 {
    let [low, high] = input.extent();
    match input.initial {
        Some(value) if input.clamp => value.clamp(input.range[0], input.range[1]).into(),
        value => value.unwrap_or(low.midpoint(high)).into(),
    }
}

pub(super) fn lower(model: &Model, parsed: &Parsed) -> Program {
    let mut initial: Vec<f64> = model.inputs.iter().map(initial_input).collect();
    initial.extend(model.outputs.iter().map(|o| o.variable.initial.map_or(f64::NAN, f64::from)));
    let zero = initial.len();
    initial.extend([0.0, 1.0]);
    let mut lowering = Lowering {
        model,
        parsed,
        program: Program { initial, ..Program::default() },
        ends: if model.is_type_2() { &[End::Upper, End::Lower] } else { &[End::Upper] },
        zero,
        degrees: BTreeMap::new(),
        targets: BTreeMap::new(),
        dependents: BTreeMap::new(),
        capacity: defuzz::MAX_TABLE,
    };
    lowering.inputs();

    let first_level = lowering.next_slot();
    lowering.output_degrees();
    let methods: Vec<Method> = parsed.order.iter().map(|&output| lowering.method(output)).collect();
    let mut waiting = lowering.groups();
    lowering.program.levels = first_level..lowering.next_slot();

    for (&slot, method) in parsed.order.iter().zip(methods) {
        let first = lowering.program.rules.len();
        let concerned = |group: &mut Group| {
            parsed.rules[group.rules.clone()].iter().any(|rule| rule.concludes(slot))
        };
        let selections =
            waiting.extract_if(.., concerned).filter_map(|group| lowering.group(group)).collect();
        let Output { variable, default, hold, .. } = &model.outputs[slot - model.inputs.len()];
        let unbounded = [f64::NEG_INFINITY, f64::INFINITY];
        lowering.program.stages.push(Stage {
            rules: first..lowering.program.rules.len(),
            selections,
            slot,
            method,
            default: default.filter(|_| variable.enabled).map_or(f64::NAN, f64::from),
            hold: *hold && variable.enabled,
            clamp: if variable.clamp { variable.range.map(f64::from) } else { unbounded },
        });
    }
    lowering.skip_masks();
    lowering.program
}

/// One rule, or the rules that an activation method compares.
struct Group {
    rules: Range<usize>,
    activation: Activation,
    /// Where their strengths wait for the activation method. Empty if every rule fires.
    strengths: Range<usize>,
}

impl Lowering<'_> {
    fn next_slot(&self) -> usize {
        self.program.initial.len()
    }

    fn slots(&mut self, count: usize) -> Range<usize> {
        let first = self.next_slot();
        self.program.initial.resize(first + count, 0.0);
        first..first + count
    }

    fn inputs(&mut self) {
        for &end in self.ends {
            for (input, sets) in self.parsed.sets[..self.model.inputs.len()].iter().enumerate() {
                for (number, set) in sets.iter().enumerate() {
                    let own = if end == End::Upper { Some(set.clone()) } else { set.lower() };
                    let slot = match own {
                        Some(set) => self.input_degree(input, set),
                        None => self.degrees[&(input, number, End::Upper)],
                    };
                    self.degrees.insert((input, number, end), slot);
                }
            }
        }
    }

    fn input_degree(&mut self, input: usize, set: Membership) -> usize {
        let curve = match set {
            Membership::Shape(set) => {
                let trapezoid = set.shape.trapezoid().filter(|_| set.height == 1.0);
                trapezoid.map_or(Curve::Shape(set), Curve::Trapezoid)
            }
            other => Curve::Other(other),
        };
        let slot = self.slots(1).start;
        self.program.degrees.push(Degree { input, slot, curve });
        slot
    }

    /// Gives a slot to each set of an output that a condition reads.
    fn output_degrees(&mut self) {
        for proposition in self.parsed.rules.iter().flat_map(|rule| rule.condition.propositions()) {
            for &end in self.ends {
                if let Some(set) = proposition.set
                    && !self.degrees.contains_key(&(proposition.variable, set, end))
                {
                    let slot = self.slots(1).start;
                    self.degrees.insert((proposition.variable, set, end), slot);
                }
            }
        }
    }

    fn groups(&mut self) -> Vec<Group> {
        let model = self.model;
        let mut groups = Vec::new();
        let mut first = 0;
        for rules in self.parsed.rules.chunk_by(|a, b| a.fires_with(b, model)) {
            let RuleBlock { enabled, activation, .. } = model.blocks[rules[0].block];
            if enabled {
                let strengths =
                    self.slots(if activation == Activation::General { 0 } else { rules.len() });
                groups.push(Group { rules: first..first + rules.len(), activation, strengths });
            }
            first += rules.len();
        }
        groups
    }

    /// Gives an output its layers and their levels. Conclusions about one set share a layer wherever
    /// merging them first gives the same answer.
    fn layers(&mut self, variable: usize, output: &Output) -> (Vec<Layer>, Range<usize>) {
        let aggregation_norm = output.aggregation_norm();
        let mut layers = Vec::new();
        let mut shared = BTreeMap::new();
        let mut conclusions = Vec::new();
        for (number, rule) in self.parsed.rules.iter().enumerate() {
            let own = rule.conclusions.iter().enumerate();
            for (position, proposition) in
                own.filter(|(_, proposition)| proposition.variable == variable)
            {
                let set = proposition.set.unwrap_or(0);
                let implication = self.model.blocks[rule.block].implication;
                let shape = &output.variable.sets[set].shape;
                let (merge, kind) = match (output.defuzzifier, aggregation_norm, implication) {
                    (Defuzzifier::WeightedAverage | Defuzzifier::WeightedSum, ..) => {
                        let is_value = shape.is_sugeno() || shape.point().is_some();
                        (is_value.then_some(SNorm::UnboundedSum), 0)
                    }
                    (Defuzzifier::AverageOfMaxima, ..) => (Some(aggregation_norm), 0),
                    (_, SNorm::Maximum, _) | (_, SNorm::UnboundedSum, TNorm::AlgebraicProduct) => {
                        (Some(aggregation_norm), implication as u8)
                    }
                    _ => (None, 0),
                };
                let key = (set, kind, merge.is_none().then_some((number, position)));
                let layer = *shared.entry(key).or_insert_with(|| {
                    layers.push(Layer { set, implication });
                    layers.len() - 1
                });
                conclusions.push(((number, position), layer, merge.unwrap_or(SNorm::Maximum)));
            }
        }
        let levels = self.slots(layers.len() * self.ends.len());
        for (conclusion, layer, merge) in conclusions {
            let upper = levels.start + layer;
            self.targets.insert(conclusion, Target { upper, lower: upper + layers.len(), merge });
        }
        (layers, levels)
    }

    /// Chooses how an output is defuzzified.
    fn method(&mut self, variable: usize) -> Method {
        let output = &self.model.outputs[variable - self.model.inputs.len()];
        let defuzzifier = output.defuzzifier;
        let (layers, levels) = self.layers(variable, output);
        let upper = Aggregate::new(output, &self.parsed.sets[variable], layers);
        let terms = |lowering: &mut Self| {
            let term = |(level, layer): (usize, &Layer)| {
                let (mass, value) = lowering.value(output, &upper, layer.set);
                Term { level, mass, value }
            };
            levels.clone().zip(&upper.layers).map(term).collect::<Vec<Term>>()
        };
        if self.ends.len() == 2 {
            let consequents = if defuzzifier.is_weighted() {
                Consequents::Values(terms(self).into_iter().map(|term| term.value).collect())
            } else {
                let both = [upper.clone(), upper.lower()];
                Consequents::Sets(
                    both.map(|sets| Integrator::for_type_reduction(sets, &mut self.capacity))
                        .into(),
                )
            };
            return Method::Type2 { levels, consequents, interval: self.slots(2).start };
        }
        let mut terms = if defuzzifier.takes_values() {
            terms(self)
        } else if let Some(masses) = upper.as_masses(defuzzifier, &mut self.capacity) {
            let term = |(level, (mass, value))| Term { level, mass, value: Value::Constant(value) };
            levels.clone().zip(masses).map(term).collect()
        } else {
            let integrator = Integrator::new(upper, defuzzifier, &mut self.capacity);
            return Method::Shaped { levels, integrator };
        };
        if output.groups_values() {
            let values = terms.into_iter().map(|term| term.value).collect();
            return Method::Grouped { levels, values, aggregation: output.aggregation_norm() };
        }
        terms.retain(|term| term.mass > 0.0);
        Method::Weighted { terms, average: defuzzifier != Defuzzifier::WeightedSum }
    }

    /// The mass and the value of a set, for a defuzzifier that takes values.
    fn value(&mut self, output: &Output, aggregate: &Aggregate, number: usize) -> (f64, Value) {
        let set = &output.variable.sets[number];
        let value = match (&aggregate.sets[number], &set.shape, set.shape.point()) {
            (Membership::Function(formula), ..) => Value::Formula(formula.clone()),
            (_, Shape::Linear(numbers), _) => {
                let (factors, constant) = numbers.split_at(self.model.inputs.len());
                let constant = constant.first().map_or(0.0, |&constant| constant.into());
                Value::Linear(factors.iter().copied().map(f64::from).collect(), constant)
            }
            (.., Some(point)) => Value::Constant(point.into()),
            _ if output.defuzzifier.is_weighted() => Value::Inverse(set.clone(), aggregate.range),
            _ => {
                let middle = aggregate.middle_of_top(number, &mut self.capacity);
                return (f64::from(!middle.is_nan()), Value::Constant(middle));
            }
        };
        (1.0, value)
    }

    fn group(&mut self, Group { rules, activation, strengths }: Group) -> Option<Selection> {
        if strengths.is_empty() {
            for &end in self.ends {
                let firings = self.firings(rules.start, end);
                let fires_at_zero =
                    self.parsed.rules[rules.start].firings(0.0).any(|firing| firing.level > 0.0);
                self.rule(rules.start, end, firings, !fires_at_zero);
            }
            return None;
        }
        let mut firings = Vec::new();
        for (number, level) in rules.zip(strengths.clone()) {
            let store = self.program.firings.len();
            self.program.firings.push(Firing { hedges: Vec::new(), level, merge: SNorm::Maximum });
            self.rule(number, End::Upper, store..store + 1, true);
            firings.push(self.firings(number, End::Upper));
        }
        Some(Selection { activation, strengths, firings })
    }

    fn firings(&mut self, number: usize, end: End) -> Range<usize> {
        let firings = &mut self.program.firings;
        let first = firings.len();
        for (position, proposition) in self.parsed.rules[number].conclusions.iter().enumerate() {
            let output = &self.model.outputs[proposition.variable - self.model.inputs.len()];
            if output.variable.enabled {
                let Target { upper, lower, merge } = self.targets[&(number, position)];
                let level = if end == End::Upper { upper } else { lower };
                firings.push(Firing { hedges: proposition.hedges.clone(), level, merge });
                if let Some(&level) =
                    self.degrees.get(&(proposition.variable, proposition.set.unwrap_or(0), end))
                {
                    firings.push(Firing {
                        hedges: Vec::new(),
                        level,
                        merge: output.aggregation_norm(),
                    });
                }
            }
        }
        first..firings.len()
    }

    /// A `skippable` rule does nothing at zero strength, which a NOT in its conclusion would change.
    fn rule(&mut self, number: usize, end: End, firings: Range<usize>, skippable: bool) {
        let rule = &self.parsed.rules[number];
        let first_step = self.program.steps.len();
        let join = self.join(&rule.condition, &self.model.blocks[rule.block], end);
        // Every AND is 0 if one of its parts is.
        if skippable && let Operation::And(_, operands) = &join {
            for &slot in &self.program.operands[operands.clone()] {
                if (slot as usize) < self.program.levels.start {
                    self.dependents
                        .entry(slot as usize)
                        .or_default()
                        .push(self.program.rules.len());
                }
            }
        }
        let steps = first_step..self.program.steps.len();
        let only_firing = match &self.program.firings[firings.clone()] {
            [Firing { hedges, level, merge }] if hedges.is_empty() && steps.is_empty() => {
                Some((*level, *merge))
            }
            _ => None,
        };
        self.program.rules.push(FlatRule {
            steps,
            join,
            weight: rule.weight.into(),
            firings,
            only_firing,
        });
    }

    fn skip_masks(&mut self) {
        let mut capacity = MAX_SKIP_MASK_WORDS;
        for (&slot, rules) in &self.dependents {
            let first_word = rules[0] / 64;
            let length = rules[rules.len() - 1] / 64 + 1 - first_word;
            let Some(left) = capacity.checked_sub(length) else { return };
            capacity = left;
            let mut words = vec![0; length];
            for rule in rules {
                words[rule / 64 - first_word] |= 1 << (rule % 64);
            }
            self.program.skip_masks.push(SkipMask { slot, first_word, words });
        }
    }

    fn join(&mut self, condition: &Condition, block: &RuleBlock, end: End) -> Operation {
        let mut operands = |parts: &[Condition]| {
            let slots: Vec<u32> =
                parts.iter().map(|part| self.operand(part, block, end) as u32).collect();
            self.program.operands.extend(slots);
            self.program.operands.len() - parts.len()..self.program.operands.len()
        };
        match condition {
            Condition::And(parts) => Operation::And(block.and, operands(parts)),
            Condition::Or(parts) => Operation::Or(block.or, operands(parts)),
            Condition::Is(proposition) if proposition.hedges.is_empty() => {
                Operation::And(TNorm::Minimum, operands(std::slice::from_ref(condition)))
            }
            Condition::Is(proposition) => {
                let negations = proposition.hedges.iter().filter(|&&hedge| hedge == Hedge::Not);
                let end = negations.fold(end, |end, _| self.opposite(end));
                Operation::Hedged(proposition.hedges.clone(), self.degree(proposition, end))
            }
            Condition::Not(inner) => {
                Operation::Hedged(vec![Hedge::Not], self.operand(inner, block, self.opposite(end)))
            }
        }
    }

    fn opposite(&self, end: End) -> End {
        if end == End::Upper && self.ends.len() == 2 { End::Lower } else { End::Upper }
    }

    fn operand(&mut self, condition: &Condition, block: &RuleBlock, end: End) -> usize {
        if let Condition::Is(proposition) = condition
            && proposition.hedges.is_empty()
        {
            return self.degree(proposition, end);
        }
        let join = self.join(condition, block, end);
        let slot = self.slots(1).start;
        self.program.steps.push((join, slot));
        slot
    }

    fn degree(&self, proposition: &Proposition, end: End) -> usize {
        let enabled = self.model.variable(proposition.variable).enabled;
        proposition.set.map_or(self.zero + 1, |set| {
            if enabled { self.degrees[&(proposition.variable, set, end)] } else { self.zero }
        })
    }
}
