//! Reading the Fuzzy Control Language.
//!
//! A construct means what IEC 61131-7 says, and where the standard is silent what jFuzzyLogic does.
//! Where a tool departs from that reading, the engine gets a note. A function block that fuzzylite
//! wrote is known by its shapes, or by rules without semicolons, and keeps fuzzylite's meanings for
//! what the standard does not define.

mod keywords;
mod syntax;
mod terms;
mod words;

use self::syntax::{Declaration, FunctionBlock, VariableBlock};
pub(super) use self::words::blank_comments;
use super::Draft;
use crate::compile::Place;
use crate::error::Mistake;
use crate::formula::Dialect;
use crate::rule::Rule;
use crate::{Defuzzifier, Output, RuleBlock, SNorm, Shape, TNorm, Variable, names};

pub(super) fn read(text: &str) -> Result<Vec<Draft<'_>>, Mistake> {
    let blocks = syntax::parse(text)?;
    let mut drafts =
        blocks.iter().map(|block| function_block(text, block)).collect::<Result<Vec<_>, _>>()?;
    if let [first, second, ..] = &blocks[..] {
        let note = format!(
            "the file has {} function blocks, and this engine is the first, `{:.60}`; `Engine::read_all` gives them all",
            blocks.len(),
            first.name
        );
        drafts[0].note(second.keyword, note);
    }
    Ok(drafts)
}

fn dialect_of(block: &FunctionBlock<'_>) -> Dialect {
    let terms = || block.variables.iter().flat_map(|variable| &variable.terms);
    if terms().any(|term| term.is_jfuzzylogic()) {
        return Dialect::JFuzzyLogic;
    }
    let has_own_shapes = terms().any(|term| term.is_fuzzylite());
    let has_rules = block.rule_blocks.iter().any(|rules| !rules.rules.is_empty());
    let has_semicolons = block.rule_blocks.iter().any(|rules| rules.has_semicolons);
    let has_all_ranges = block.variables.iter().all(|variable| variable.range.is_some());
    if has_own_shapes || has_rules && !has_semicolons && has_all_ranges {
        Dialect::Fuzzylite
    } else {
        Dialect::JFuzzyLogic
    }
}

fn function_block<'a>(text: &'a str, block: &FunctionBlock<'a>) -> Result<Draft<'a>, Mistake> {
    let mut draft = Draft::new(text);
    draft.model.name = block.name.into();
    draft.locate(Place::Engine, block.keyword, false);
    let dialect = dialect_of(block);
    let sections = declare(&mut draft, block)?;
    for (index, section) in sections.iter().enumerate() {
        if let Some(section) = section {
            variable(&mut draft, index, section, dialect)?;
        }
    }
    for rules in &block.rule_blocks {
        rule_block(&mut draft, rules, dialect)?;
    }
    for (index, section) in sections[draft.model.inputs.len()..].iter().enumerate() {
        finish_output(&mut draft, index, *section, dialect);
    }
    Ok(draft)
}

/// Adds the variables with no sets yet, and gives the section of each, inputs first. As in
/// jFuzzyLogic, a section decides what its variable is, and declares it if need be.
fn declare<'a, 'b>(
    draft: &mut Draft<'a>,
    block: &'b FunctionBlock<'a>,
) -> Result<Vec<Option<&'b VariableBlock<'a>>>, Mistake> {
    let mut variables: Vec<(Declaration<'a>, Option<&VariableBlock<'a>>)> =
        block.declarations.iter().map(|&declaration| (declaration, None)).collect();
    for section in &block.variables {
        let VariableBlock { name, is_output, .. } = *section;
        let role = if is_output { "an output" } else { "an input" };
        let index = names::position(name, variables.iter().map(|variable| variable.0.name));
        let index = index.unwrap_or_else(|| {
            draft.note(
                name,
                format!("`{name:.60}` is not declared; as in jFuzzyLogic, it is taken as {role}"),
            );
            variables.push((Declaration { name, is_output, ..Declaration::default() }, None));
            variables.len() - 1
        });
        let (declaration, own) = &mut variables[index];
        if own.replace(section).is_some() {
            return Err(draft
                .mistake(name, format!("`{name:.60}` has a FUZZIFY or DEFUZZIFY block already")));
        }
        if std::mem::replace(&mut declaration.is_output, is_output) != is_output {
            draft.note(name, format!("`{name:.60}` is not declared as {role}; as in jFuzzyLogic, this block makes it one"));
        }
    }
    variables.sort_by_key(|variable| variable.0.is_output);
    for &(Declaration { name, is_output, initial, range }, _) in &variables {
        let bare = Variable::bare(name);
        let variable = Variable { initial, range: range.unwrap_or(bare.range), ..bare };
        let model = &mut draft.model;
        let index = if is_output { model.outputs.len() } else { model.inputs.len() };
        if is_output {
            model.outputs.push(Output::new(variable))
        } else {
            model.inputs.push(variable)
        }
        draft.locate(Place::Variable { is_output, index, set: None }, name, false);
    }
    Ok(variables.into_iter().map(|variable| variable.1).collect())
}

fn variable(
    draft: &mut Draft<'_>,
    index: usize,
    section: &VariableBlock<'_>,
    dialect: Dialect,
) -> Result<(), Mistake> {
    let mut variable = draft.model.variable(index).clone();
    let mut ranges = Vec::new();
    for (number, term) in section.terms.iter().enumerate() {
        draft.locate(Place::of(&draft.model, index, Some(number)), term.name, false);
        let ranged = term.to_set(draft, section.is_output, dialect)?;
        ranges.extend(ranged.range);
        variable.sets.push(ranged.set);
    }
    variable.range = section.range.map_or(variable.range, |range| range.0);
    let moves = variable.sets.iter().any(|set| matches!(set.shape, Shape::Parametric(..)));
    let union = ranges.into_iter().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    if let Some(union) = union.filter(|_| !(moves && section.is_output)) {
        for (end, natural) in
            variable.range.iter_mut().zip(union).filter(|(end, _)| end.is_infinite())
        {
            *end = natural as f32;
        }
    }
    let Some(output) = index.checked_sub(draft.model.inputs.len()) else {
        draft.model.inputs[index] = variable;
        return Ok(());
    };
    // Points that all have one value make a range of no width, in which a set is a singleton.
    if section.range.is_none() && variable.range[0] == variable.range[1] {
        for set in variable.sets.iter_mut().filter(|set| set.shape.is_straight()) {
            set.shape = Shape::Constant(variable.range[0]);
        }
    }
    if let Some((_, at)) = section.range.filter(|_| moves) {
        draft.note(at, "the sets are measured within this RANGE; jFuzzyLogic drops it when a variable moves a set");
    }
    // jFuzzyLogic takes a missing DEFAULT as NC.
    let (default, hold) =
        section.default.map_or((None, dialect == Dialect::JFuzzyLogic), |default| default.0);
    let defuzzifier = section.method.map_or(Defuzzifier::Centroid, |method| method.0);
    let aggregation = section.accumulation.map(|norm| accumulation(draft, norm));
    draft.model.outputs[output] = Output { variable, aggregation, defuzzifier, default, hold };
    Ok(())
}

fn accumulation(draft: &mut Draft<'_>, (norm, word): (SNorm, &str)) -> SNorm {
    if word.eq_ignore_ascii_case("NSUM") {
        draft.note(word, "NSUM scales the whole sum, as the standard says; jFuzzyLogic and fuzzylite cut it off at 1, as BSUM does");
    }
    norm
}

/// Either operator implies the other: by De Morgan's law, except that jFuzzyLogic pairs its own
/// names HAMACHER and EINSTEIN.
fn operators(
    draft: &mut Draft<'_>,
    block: &syntax::RuleBlock<'_>,
    dialect: Dialect,
) -> (TNorm, SNorm) {
    let or_of = |(and, word): (TNorm, &str)| {
        if word.eq_ignore_ascii_case("HAMACHER") { SNorm::EinsteinSum } else { and.dual() }
    };
    let and_of = |(or, word): (SNorm, &str)| match word.eq_ignore_ascii_case("EINSTEIN") {
        true => TNorm::HamacherProduct,
        false => {
            TNorm::ALL.iter().map(|entry| entry.1).find(|and| and.dual() == or).unwrap_or_default()
        }
    };
    match (block.and, block.or) {
        (Some(and), Some(or)) => {
            if or_of(and) != or.0 && dialect == Dialect::JFuzzyLogic {
                let note = format!(
                    "AND : {} and OR : {} are both used as written; jFuzzyLogic takes only the later one, and its partner",
                    and.1, or.1
                );
                draft.note(or.1, note);
            }
            (and.0, or.0)
        }
        (Some(and), None) => (and.0, or_of(and)),
        (None, Some(or)) => (and_of(or), or.0),
        (None, None) => (TNorm::Minimum, SNorm::Maximum),
    }
}

fn rule_block(
    draft: &mut Draft<'_>,
    block: &syntax::RuleBlock<'_>,
    dialect: Dialect,
) -> Result<(), Mistake> {
    let index = draft.model.blocks.len();
    let (and, or) = operators(draft, block, dialect);
    let aggregation = block.accumulation.map(|norm| (accumulation(draft, norm), norm.1));
    let inputs = draft.model.inputs.len();
    for (number, &text) in block.rules.iter().enumerate() {
        draft.locate(Place::Rule(index, number), text, true);
        // A rule that does not parse is reported when the model is compiled.
        let Ok(rule) = Rule::parse(text, index, &draft.model) else { continue };
        if dialect == Dialect::JFuzzyLogic {
            if has_and_after_or(text) {
                draft.note(text, "AND is taken before OR, as the standard says; jFuzzyLogic takes them from left to right, so add brackets");
            }
            if rule
                .condition
                .propositions()
                .iter()
                .any(|proposition| proposition.variable >= inputs)
            {
                draft.note(text, "a condition on an output reads how strongly other rules conclude that set; jFuzzyLogic reads the output's default or previous value");
            }
        }
        let Some((norm, word)) = aggregation else { continue };
        for proposition in &rule.conclusions {
            let output = &mut draft.model.outputs[proposition.variable - inputs];
            if output.aggregation.replace(norm).is_some_and(|other| other != norm) {
                let cause =
                    format!("`{}` is given two different accumulations", output.variable.name);
                return Err(draft.mistake(word, cause));
            }
        }
    }
    draft.locate(Place::Block(index), block.keyword, false);
    draft.model.blocks.push(RuleBlock {
        name: block.name.into(),
        and,
        or,
        implication: block.activation.map_or(TNorm::Minimum, |norm| norm.0),
        rules: block.rules.iter().map(|&rule| rule.into()).collect(),
        ..RuleBlock::default()
    });
    Ok(())
}

/// Whether an AND follows an OR within the same brackets of a rule's condition.
fn has_and_after_or(rule: &str) -> bool {
    let mut reader = words::Reader::new(rule);
    // For each open bracket, whether an OR has been seen inside it.
    let mut seen_or = vec![false];
    loop {
        match (reader.next().to_ascii_uppercase().as_str(), seen_or.last_mut()) {
            ("" | "THEN", _) | (_, None) => return false,
            ("(", _) => seen_or.push(false),
            (")", _) => _ = seen_or.pop(),
            ("OR", Some(seen)) => *seen = true,
            ("AND", Some(true)) => return true,
            _ => {}
        }
    }
}

/// Settles the accumulation, and what COGS means for these sets.
fn finish_output(
    draft: &mut Draft<'_>,
    index: usize,
    section: Option<&VariableBlock<'_>>,
    dialect: Dialect,
) {
    let output = &mut draft.model.outputs[index];
    let sets = &output.variable.sets;
    let is_tsukamoto = sets.iter().any(|set| set.shape.inverse(0.5).is_some());
    let mut points: Vec<f32> = sets.iter().filter_map(|set| set.shape.point()).collect();
    let all_points = points.len() == sets.len();
    // fuzzylite writes COGS for every weighted average.
    let is_cogs = output.defuzzifier == Defuzzifier::AverageOfMaxima;
    if is_cogs
        && (is_tsukamoto
            || dialect == Dialect::Fuzzylite
                && !all_points
                && sets.iter().all(|set| set.shape.is_sugeno()))
    {
        output.defuzzifier = Defuzzifier::WeightedAverage;
    }
    if output.defuzzifier.is_weighted() {
        return;
    }
    // jFuzzyLogic sums where no ACCU is given.
    let sums = *output.aggregation.get_or_insert(SNorm::UnboundedSum) == SNorm::UnboundedSum;
    if is_cogs && all_points && !sums {
        // Accumulation is by value, so singletons at one value are one. A centroid treats them so.
        points.sort_by(f32::total_cmp);
        if points.windows(2).any(|pair| pair[0] == pair[1]) {
            let [low, high] = output.variable.range;
            output.variable.range = [low.min(points[0]), high.max(points[points.len() - 1])];
            output.defuzzifier = Defuzzifier::Centroid;
        }
        if let Some(section) = section.filter(|_| dialect == Dialect::Fuzzylite) {
            draft.note(section.name, "COGS accumulates the rules for each singleton by ACCU, as the standard says; fuzzylite 6 sums them");
        }
    }
}
