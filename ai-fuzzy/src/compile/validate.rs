//! Everything that can be wrong with a model.

use std::collections::BTreeSet;

use super::{Fault, Parsed, Place};
use crate::formula::Formula;
use crate::names::is_name_char;
use crate::rule::Rule;
use crate::{Model, Output, Set, Shape, Variable};

const MAX_VARIABLES: usize = 256;
const MAX_SETS: usize = 1024;
const MAX_RULES: usize = 100_000;
const MAX_NAME: usize = 256;
/// The most numbers in one shape, and bytes in one rule or function.
const MAX_LENGTH: usize = 1 << 20;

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

    let (mut names, mut formulas) = (BTreeSet::new(), Vec::new());
    for (index, variable) in model.variables().enumerate() {
        let output = index.checked_sub(model.inputs.len()).map(|output| &model.outputs[output]);
        check_name(&variable.name, &mut names)
            .and_then(|()| check_variable(variable, output))
            .map_err(|cause| Place::of(model, index, None).fault(model, 0, cause))?;
        let mut set_names = BTreeSet::new();
        let sets = variable.sets.iter().enumerate().map(|(number, set)| {
            let fault = |offset: usize, cause: String| {
                Place::of(model, index, Some(number)).fault(model, offset, cause)
            };
            check_name(&set.name, &mut set_names)
                .and_then(|()| check_set(set, output, model))
                .map_err(|cause| fault(0, cause))?;
            let Shape::Function(text) = &set.shape else { return Ok(None) };
            let own = output.is_none().then_some(index);
            let formula =
                Formula::parse(text, model, own).map_err(|(offset, cause)| fault(offset, cause))?;
            if own.is_some() && formula.variables().any(|used| used >= model.inputs.len()) {
                return Err(fault(0, "an input's set cannot depend on an output".into()));
            }
            Ok(Some(formula))
        });
        formulas.push(sets.collect::<Result<Vec<_>, _>>()?);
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
    let order = order_outputs(model, &rules, &formulas)?;
    Ok(Parsed { rules, formulas, order })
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
    let Some(output) = output else { return Ok(()) };
    require(output.default.is_none_or(f32::is_finite), || "its default is not finite".into())?;
    let needs_range = !output.defuzzifier.is_weighted()
        && variable.sets.iter().any(|set| set.shape.point().is_none());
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
    let (weighted, inputs) =
        (output.is_some_and(|output| output.defuzzifier.is_weighted()), model.inputs.len());
    match &set.shape {
        Shape::Function(text) if weighted || output.is_none() => {
            at_most(text.len(), MAX_LENGTH, "bytes")
        }
        Shape::Linear(factors) if weighted => {
            require((inputs..=inputs + 1).contains(&factors.len()), || {
                format!(
                    "Linear takes a factor for each of the {inputs} inputs and a constant, not {} numbers",
                    factors.len()
                )
            })
        }
        Shape::Function(_) | Shape::Linear(_) => {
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
    formulas: &[Vec<Option<Formula>>],
) -> Result<Vec<usize>, Fault> {
    let outputs = model.inputs.len()..formulas.len();
    let mut needs: Vec<BTreeSet<usize>> = formulas
        .iter()
        .map(|sets| sets.iter().flatten().flat_map(Formula::variables).collect())
        .collect();
    for rule in rules {
        let used: BTreeSet<usize> =
            rule.condition.claims().iter().map(|claim| claim.variable).collect();
        let concluded: BTreeSet<usize> =
            rule.conclusions.iter().map(|claim| claim.variable).collect();
        concluded.into_iter().for_each(|output| needs[output].extend(&used));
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
