//! The reader for the Fuzzy Control Language (FCL) of IEC 61131-7.
//!
//! Reading has two passes: `syntax` parses the function blocks, and this module converts each to a
//! model. The conversion needs the whole block, because the tools that write FCL disagree and the
//! dialect can only be inferred from its contents.
//!
//! A construct means what the standard says, or what jFuzzyLogic does where the standard is silent.
//! A block written by fuzzylite keeps fuzzylite's meanings for what the standard does not define.
//! Wherever a tool would give another result, the engine gets a note.

mod keywords;
mod syntax;
mod terms;
mod words;

use self::syntax::{Declaration, Fallback, FunctionBlock, Setting, VariableBlock};
pub(super) use self::words::blank_comments;
use super::Draft;
use crate::compile::Place;
use crate::error::SyntaxError;
use crate::formula::Dialect;
use crate::rule::Rule;
use crate::{Defuzzifier, Output, RuleBlock, SNorm, Shape, TNorm, Variable, names};

/// Reads every function block. Comments must already be blanked.
pub(super) fn read(text: &str) -> Result<Vec<Draft<'_>>, SyntaxError> {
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

/// Infers which tool wrote a block. fuzzylite has its own shape names, omits the semicolons after
/// rules, and always writes a `RANGE`.
fn dialect_of(block: &FunctionBlock<'_>) -> Dialect {
    let terms = || block.variables.iter().flat_map(|variable| &variable.terms);
    if terms().any(|term| term.is_jfuzzylogic()) {
        return Dialect::JFuzzyLogic;
    }
    let has_fuzzylite_shapes = terms().any(|term| term.is_fuzzylite());
    let has_rules = block.rule_blocks.iter().any(|rules| !rules.rules.is_empty());
    let has_semicolons = block.rule_blocks.iter().any(|rules| rules.has_semicolons);
    let has_all_ranges = block.variables.iter().all(|variable| variable.range.is_some());
    if has_fuzzylite_shapes || has_rules && !has_semicolons && has_all_ranges {
        Dialect::Fuzzylite
    } else {
        Dialect::JFuzzyLogic
    }
}

fn function_block<'a>(text: &'a str, block: &FunctionBlock<'a>) -> Result<Draft<'a>, SyntaxError> {
    let mut draft = Draft::new(text);
    draft.model.name = block.name.into();
    draft.set_location(Place::Engine, block.keyword);
    let dialect = dialect_of(block);
    let sections = declare_variables(&mut draft, block)?;
    for (index, section) in sections.iter().enumerate() {
        if let Some(section) = section {
            define_variable(&mut draft, index, section, dialect)?;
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

/// Adds every variable to the model, without its sets, and returns each one's `FUZZIFY` or
/// `DEFUZZIFY` block, inputs first. As in jFuzzyLogic, that block decides whether the variable is
/// an input or an output, and declares it if necessary.
fn declare_variables<'a, 'b>(
    draft: &mut Draft<'a>,
    block: &'b FunctionBlock<'a>,
) -> Result<Vec<Option<&'b VariableBlock<'a>>>, SyntaxError> {
    let mut variables: Vec<(Declaration<'a>, Option<&VariableBlock<'a>>)> =
        block.declarations.iter().map(|&declaration| (declaration, None)).collect();
    for section in &block.variables {
        let VariableBlock { name, is_output, .. } = *section;
        let role = if is_output { "an output" } else { "an input" };
        let index = names::position(name, variables.iter().map(|variable| variable.0.name));
        let index = match index {
            Some(index) => index,
            None => {
                let note = format!(
                    "`{name:.60}` is not declared; as in jFuzzyLogic, it is taken as {role}"
                );
                draft.note(name, note);
                variables.push((Declaration { name, is_output, ..Declaration::default() }, None));
                variables.len() - 1
            }
        };
        let (declaration, existing) = &mut variables[index];
        if existing.replace(section).is_some() {
            return Err(
                draft.error(name, format!("`{name:.60}` has a FUZZIFY or DEFUZZIFY block already"))
            );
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
        draft.set_location(Place::Variable { is_output, index, set: None }, name);
    }
    Ok(variables.into_iter().map(|variable| variable.1).collect())
}

/// Fills in a variable's sets and range and, for an output, its defuzzification settings.
fn define_variable(
    draft: &mut Draft<'_>,
    index: usize,
    section: &VariableBlock<'_>,
    dialect: Dialect,
) -> Result<(), SyntaxError> {
    let mut variable = draft.model.variable(index).clone();
    let mut ranges = Vec::new();
    for (number, term) in section.terms.iter().enumerate() {
        draft.set_location(Place::of(&draft.model, index, Some(number)), term.name);
        let ranged = term.to_set(draft, section.is_output, dialect)?;
        ranges.extend(ranged.range);
        variable.sets.push(ranged.set);
    }
    variable.range = section.range.map_or(variable.range, |range| range.value);
    let is_parametric = variable.sets.iter().any(|set| matches!(set.shape, Shape::Parametric(..)));
    // An unbounded end of the range defaults to the extent of the sets, unless the variable is an
    // output whose sets move with the inputs.
    let union = ranges.into_iter().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    if let Some(union) = union.filter(|_| !(is_parametric && section.is_output)) {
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
    // If all the points have the same x, the range has no width and each set is a singleton.
    if section.range.is_none() && variable.range[0] == variable.range[1] {
        for set in variable.sets.iter_mut().filter(|set| set.shape.is_straight()) {
            set.shape = Shape::Constant(variable.range[0]);
        }
    }
    if let Some(range) = section.range.filter(|_| is_parametric) {
        draft.note(range.word, "the sets are measured within this RANGE; jFuzzyLogic drops it when a variable moves a set");
    }
    // jFuzzyLogic takes a missing DEFAULT as NC.
    let missing = Fallback { value: None, hold: dialect == Dialect::JFuzzyLogic };
    let Fallback { value: default, hold } =
        section.default.map_or(missing, |default| default.value);
    let defuzzifier = section.method.map_or(Defuzzifier::Centroid, |method| method.value);
    let aggregation = section.accumulation.map(|norm| accumulation(draft, norm));
    draft.model.outputs[output] = Output { variable, aggregation, defuzzifier, default, hold };
    Ok(())
}

/// Returns the norm of an `ACCU` setting, with a note if tools disagree about it.
fn accumulation(draft: &mut Draft<'_>, setting: Setting<'_, SNorm>) -> SNorm {
    let Setting { value: norm, word } = setting;
    if word.eq_ignore_ascii_case("NSUM") {
        draft.note(word, "NSUM scales the whole sum, as the standard says; jFuzzyLogic and fuzzylite cut it off at 1, as BSUM does");
    }
    norm
}

/// Returns a rule block's AND and OR. If only one is given, the other is its De Morgan dual, except
/// that jFuzzyLogic pairs `HAMACHER` with `EINSTEIN`.
fn operators(
    draft: &mut Draft<'_>,
    block: &syntax::RuleBlock<'_>,
    dialect: Dialect,
) -> (TNorm, SNorm) {
    let implied_or = |and: Setting<'_, TNorm>| {
        if and.word.eq_ignore_ascii_case("HAMACHER") {
            SNorm::EinsteinSum
        } else {
            and.value.dual()
        }
    };
    let implied_and = |or: Setting<'_, SNorm>| {
        if or.word.eq_ignore_ascii_case("EINSTEIN") {
            return TNorm::HamacherProduct;
        }
        let mut norms = TNorm::ALL.iter().map(|&(_, and)| and);
        norms.find(|and| and.dual() == or.value).unwrap_or_default()
    };
    match (block.and, block.or) {
        (Some(and), Some(or)) => {
            if implied_or(and) != or.value && dialect == Dialect::JFuzzyLogic {
                let note = format!(
                    "AND : {} and OR : {} are both used as written; jFuzzyLogic takes only the later one, and its partner",
                    and.word, or.word
                );
                draft.note(or.word, note);
            }
            (and.value, or.value)
        }
        (Some(and), None) => (and.value, implied_or(and)),
        (None, Some(or)) => (implied_and(or), or.value),
        (None, None) => (TNorm::Minimum, SNorm::Maximum),
    }
}

/// Adds a rule block to the model. Its `ACCU` applies to every output that its rules conclude.
fn rule_block(
    draft: &mut Draft<'_>,
    block: &syntax::RuleBlock<'_>,
    dialect: Dialect,
) -> Result<(), SyntaxError> {
    let index = draft.model.blocks.len();
    let (and, or) = operators(draft, block, dialect);
    let aggregation = block.accumulation.map(|norm| (accumulation(draft, norm), norm.word));
    let inputs = draft.model.inputs.len();
    for (number, &text) in block.rules.iter().enumerate() {
        draft.set_verbatim_location(Place::Rule(index, number), text);
        // A rule that does not parse is reported when the model is compiled.
        let Ok(rule) = Rule::parse(text, index, &draft.model) else { continue };
        if dialect == Dialect::JFuzzyLogic {
            if has_and_after_or(text) {
                draft.note(text, "AND is taken before OR, as the standard says; jFuzzyLogic takes them from left to right, so add brackets");
            }
            let propositions = rule.condition.propositions();
            if propositions.iter().any(|proposition| proposition.variable >= inputs) {
                draft.note(text, "a condition on an output reads how strongly other rules conclude that set; jFuzzyLogic reads the output's default or previous value");
            }
        }
        let Some((norm, word)) = aggregation else { continue };
        for proposition in &rule.conclusions {
            let output = &mut draft.model.outputs[proposition.variable - inputs];
            if output.aggregation.replace(norm).is_some_and(|other| other != norm) {
                let cause =
                    format!("`{}` is given two different accumulations", output.variable.name);
                return Err(draft.error(word, cause));
            }
        }
    }
    draft.set_location(Place::Block(index), block.keyword);
    draft.model.blocks.push(RuleBlock {
        name: block.name.into(),
        and,
        or,
        implication: block.activation.map_or(TNorm::Minimum, |norm| norm.value),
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

/// Sets an output's default accumulation, and chooses the defuzzifier that implements `COGS` for
/// its sets.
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
    let is_fuzzylite_sugeno = dialect == Dialect::Fuzzylite
        && !all_points
        && sets.iter().all(|set| set.shape.is_sugeno());
    if is_cogs && (is_tsukamoto || is_fuzzylite_sugeno) {
        output.defuzzifier = Defuzzifier::WeightedAverage;
    }
    if output.defuzzifier.is_weighted() {
        return;
    }
    // jFuzzyLogic sums where no ACCU is given.
    let is_sum = *output.aggregation.get_or_insert(SNorm::UnboundedSum) == SNorm::UnboundedSum;
    if is_cogs && all_points && !is_sum {
        // The standard accumulates by value, so two singletons at the same value merge. The
        // centroid does that, while the average of maxima accumulates by set.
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
