//! Everything that can be wrong with a model.

use std::collections::BTreeSet;

use super::{Fault, Parsed, Place};
use crate::error::SyntaxError;
use crate::formula::{Dialect, Formula};
use crate::membership::{MAX_PARAMETRIC_NUMBERS, Membership, Parametric};
use crate::names::{self, is_name_char};
use crate::norm::Hedge;
use crate::rule::Rule;
use crate::{Activation, Defuzzifier, Model, Output, Set, Shape, Variable};

const MAX_VARIABLES: usize = 256;
const MAX_SETS: usize = 1024;
const MAX_RULES: usize = 100_000;
const MAX_NAME: usize = 256;
/// The most numbers in one shape, and bytes in one rule or function.
const MAX_LENGTH: usize = 1 << 20;

/// The most bytes in a function that is a Mamdani set, which is evaluated thousands of times.
const MAX_INTEGRAND: usize = 4096;

fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause()) }
}

fn at_most(count: usize, limit: usize, what: &str) -> Result<(), String> {
    require(count <= limit, || format!("it has {count} {what}, and the limit is {limit}"))
}

pub(super) fn parse(model: &Model) -> Result<Parsed, Fault> {
    let rule_count = model.blocks.iter().map(|block| block.rules.len()).sum();
    at_most(model.variables().count(), MAX_VARIABLES, "variables")
        .and(at_most(rule_count, MAX_RULES, "rules"))
        .and(require(!model.outputs.is_empty(), || "it has no output".into()))
        .map_err(|cause| Place::Engine.fault(model, 0, cause))?;

    let mut names = BTreeSet::new();
    let mut sets = Vec::new();
    for (index, variable) in model.variables().enumerate() {
        let output = index.checked_sub(model.inputs.len()).map(|output| &model.outputs[output]);
        check_name(&variable.name, &mut names)
            .and_then(|()| check_variable(variable, output))
            .map_err(|cause| Place::of(model, index, None).fault(model, 0, cause))?;
        let mut set_names = BTreeSet::new();
        let mut memberships = Vec::new();
        for (number, set) in variable.sets.iter().enumerate() {
            let membership = check_name(&set.name, &mut set_names)
                .and_then(|()| check_set(set, output, model))
                .map_err(|cause| (0, cause))
                .and_then(|()| resolve(set, output, model));
            memberships.push(membership.map_err(|(offset, cause)| {
                Place::of(model, index, Some(number)).fault(model, offset, cause)
            })?);
        }
        sets.push(memberships);
    }
    for (index, block) in model.blocks.iter().enumerate() {
        block.activation.validate().map_err(|cause| Place::Block(index).fault(model, 0, cause))?;
    }

    let mut rules = Vec::new();
    for (block, texts) in model.blocks.iter().map(|block| &block.rules).enumerate() {
        for (number, text) in texts.iter().enumerate() {
            let rule = at_most(text.len(), MAX_LENGTH, "bytes")
                .map_err(|cause| (0, cause))
                .and_then(|()| Rule::parse(text, block, model));
            rules.push(rule.map_err(|(offset, cause)| {
                Place::Rule(block, number).fault(model, offset, cause)
            })?);
        }
    }
    if model.is_type_2() {
        check_type_2(model, &rules)?;
    }
    let order = order_outputs(model, &rules, &sets)?;
    Ok(Parsed { rules, sets, order })
}

/// Parses a set's formula, and looks up the variables that the set names.
fn resolve(set: &Set, output: Option<&Output>, model: &Model) -> Result<Membership, SyntaxError> {
    match &set.shape {
        Shape::Function(text) => {
            let is_value = output.is_some_and(|output| output.defuzzifier.takes_values());
            let formula = Formula::parse(text, model, !is_value, Dialect::Fuzzylite)?;
            if output.is_none() && formula.variables().any(|used| used >= model.inputs.len()) {
                return Err((0, "an input's set cannot depend on an output".into()));
            }
            if output.is_some() && !is_value && !formula.uses_argument() {
                let cause =
                    "a function without `x` is a value, and needs WeightedAverage or WeightedSum";
                return Err((0, cause.into()));
            }
            Ok(Membership::Function(formula))
        }
        Shape::Parametric(shape, named) => {
            let mut inputs = Vec::new();
            for (position, name) in named {
                let input = names::find(
                    name,
                    "a number or an input",
                    model.names().take(model.inputs.len()),
                );
                inputs.push((*position, input.map_err(|cause| (0, cause))?));
            }
            let numbers = shape.to_numbers().1;
            at_most(numbers.len(), MAX_PARAMETRIC_NUMBERS, "numbers")
                .map_err(|cause| (0, cause))?;
            let constructor = shape.constructor();
            Ok(Membership::Parametric(Parametric {
                constructor,
                numbers,
                inputs,
                height: set.height,
            }))
        }
        &Shape::Constant(value) if output.is_some() => {
            Ok(Membership::Shape(Set { shape: Shape::singleton(value), ..set.clone() }))
        }
        _ => Ok(Membership::Shape(set.clone())),
    }
}

/// Refuses what type reduction does not define.
fn check_type_2(model: &Model, rules: &[Rule]) -> Result<(), Fault> {
    for (index, output) in (model.inputs.len()..).zip(&model.outputs) {
        let mut shapes = output.variable.sets.iter().map(|set| &set.shape);
        let reducible = match output.defuzzifier {
            Defuzzifier::Centroid => shapes.all(|shape| shape.point().is_none()),
            Defuzzifier::WeightedAverage => {
                shapes.all(|shape| shape.is_sugeno() || shape.point().is_some())
            }
            _ => false,
        };
        require(reducible, || {
            "with type-2 sets, an output needs Centroid of sets or WeightedAverage of values".into()
        })
        .map_err(|cause| Place::of(model, index, None).fault(model, 0, cause))?;
    }
    let mut rules = rules.iter();
    for (index, block) in model.blocks.iter().enumerate() {
        if block.activation != Activation::General {
            let cause = "with type-2 sets, the only activation is General";
            return Err(Place::Block(index).fault(model, 0, cause));
        }
        for (number, rule) in rules.by_ref().take(block.rules.len()).enumerate() {
            if rule.conclusions.iter().any(|proposition| proposition.hedges.contains(&Hedge::Not)) {
                let cause = "with type-2 sets, a conclusion cannot have `not`";
                return Err(Place::Rule(index, number).fault(model, 0, cause));
            }
        }
    }
    Ok(())
}

fn check_name<'a>(name: &'a str, taken: &mut BTreeSet<&'a str>) -> Result<(), String> {
    at_most(name.len(), MAX_NAME, "bytes in its name")?;
    let usable = !name.is_empty() && name.chars().all(is_name_char);
    require(usable, || "a name is one word, with no brackets, commas or `#`".into())?;
    require(taken.insert(name), || "that name is used twice".into())
}

fn check_variable(variable: &Variable, output: Option<&Output>) -> Result<(), String> {
    let [low, high] = variable.range;
    at_most(variable.sets.len(), MAX_SETS, "sets")?;
    let usable = low <= high && low < f32::INFINITY && high > f32::NEG_INFINITY;
    require(usable, || format!("its range cannot run from {low} to {high}"))?;
    require(variable.initial.is_none_or(f32::is_finite), || {
        "its initial value is not finite".into()
    })?;
    let Some(output) = output else { return Ok(()) };
    require(output.default.is_none_or(f32::is_finite), || "its default is not finite".into())?;
    let is_shaped = |set: &Set| match set.shape {
        _ if set.shape.point().is_some() => false,
        _ if set.shape.is_sugeno() => !output.defuzzifier.takes_values(),
        _ => !output.defuzzifier.is_weighted(),
    };
    // The range of sets that move can be left open, to follow them.
    let follows_sets = [low, high] == [f32::NEG_INFINITY, f32::INFINITY]
        && variable.sets.iter().any(|set| matches!(set.shape, Shape::Parametric(..)))
        && variable.sets.iter().all(|set| !matches!(set.shape, Shape::Function(_)));
    let needs_range = variable.sets.iter().any(is_shaped) && !follows_sets;
    let bounded = low.is_finite() && high.is_finite() && low < high;
    require(bounded || !needs_range, || {
        format!("{:?} needs a range with two finite ends", output.defuzzifier)
    })
}

fn check_set(set: &Set, output: Option<&Output>, model: &Model) -> Result<(), String> {
    let (kind, numbers) = set.shape.to_numbers();
    at_most(numbers.len(), MAX_LENGTH, "numbers")?;
    set.shape.validate()?;
    require(set.height > 0.0 && set.height <= 1.0, || {
        format!("its height is {}, not above 0 and at most 1", set.height)
    })?;
    let weighted = output.is_some_and(|output| output.defuzzifier.is_weighted());
    let takes_values = output.is_some_and(|output| output.defuzzifier.takes_values());
    let inputs = model.inputs.len();
    match &set.shape {
        Shape::Function(text) if output.is_some() && !takes_values => {
            at_most(text.len(), MAX_INTEGRAND, "bytes")
        }
        Shape::Function(text) => at_most(text.len(), MAX_LENGTH, "bytes"),
        Shape::Parametric(..) if takes_values => {
            Err("a set that takes numbers from inputs needs a defuzzifier such as Centroid".into())
        }
        Shape::Linear(factors) if takes_values => {
            require((inputs..=inputs + 1).contains(&factors.len()), || {
                format!(
                    "Linear takes a factor for each of the {inputs} inputs and a constant, not {} numbers",
                    factors.len()
                )
            })
        }
        Shape::Linear(_) => {
            Err(format!("{kind} is only for an output with WeightedAverage or WeightedSum"))
        }
        shape => {
            require(!weighted || shape.point().is_some() || shape.inverse(0.5).is_some(), || {
                format!(
                    "a weighted defuzzifier needs a value, or a set that only rises or only falls; for a {kind}, use AverageOfMaxima"
                )
            })
        }
    }
}

fn order_outputs(
    model: &Model,
    rules: &[Rule],
    sets: &[Vec<Membership>],
) -> Result<Vec<usize>, Fault> {
    let outputs = model.inputs.len()..sets.len();
    let mut needs: Vec<BTreeSet<usize>> =
        sets.iter().map(|sets| sets.iter().flat_map(Membership::variables).collect()).collect();
    for group in rules.chunk_by(|a, b| a.fires_with(b, model)) {
        let propositions = group.iter().flat_map(|rule| rule.condition.propositions());
        let used: BTreeSet<usize> = propositions.map(|proposition| proposition.variable).collect();
        let conclusions = group.iter().flat_map(|rule| &rule.conclusions);
        for output in conclusions.map(|proposition| proposition.variable).collect::<BTreeSet<_>>() {
            needs[output].extend(&used);
        }
    }
    let mut order = Vec::new();
    loop {
        let waiting = |variable: &usize| outputs.contains(variable) && !order.contains(variable);
        let waits_for = |output: usize| needs[output].iter().copied().find(waiting);
        let Some(first) = outputs.clone().find(waiting) else { return Ok(order) };
        if let Some(ready) =
            outputs.clone().filter(waiting).find(|&output| waits_for(output).is_none())
        {
            order.push(ready);
            continue;
        }
        // Everything left waits for something, so following the waits for long enough ends in a cycle.
        let follow = |from: usize| std::iter::successors(Some(from), |&output| waits_for(output));
        let start = follow(first).nth(outputs.len()).unwrap_or(first);
        let cycle = [start]
            .into_iter()
            .chain(follow(start).skip(1).take_while(|&o| o != start))
            .chain([start]);
        let names: Vec<&str> = cycle.map(|output| model.variable(output).name.as_str()).collect();
        let cause = format!("it depends on itself, in the cycle {}", names.join(" → "));
        return Err(Place::of(model, start, None).fault(model, 0, cause));
    }
}
