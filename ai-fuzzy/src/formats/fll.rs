//! The reader for the FuzzyLite Language (FLL).
//!
//! A file is a list of `key: value` lines. The keys `Engine`, `InputVariable`, `OutputVariable` and
//! `RuleBlock` start a section, and the other keys apply to the latest section. Indentation means
//! nothing, and `#` starts a comment. Rules are kept as text, and parsed when the model is
//! compiled.

use std::collections::BTreeSet;

use super::{Draft, lines, shape_from_words};
use crate::compile::Place;
use crate::error::SyntaxError;
use crate::rule::Rule;
use crate::{
    Activation, Comparison, Defuzzifier, Output, RuleBlock, SNorm, Set, Shape, TNorm, Variable,
    names,
};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Engine,
    Input,
    Output,
    Rules,
}

/// A variable's index among the inputs or among the outputs.
#[derive(Clone, Copy)]
struct VariableId {
    is_output: bool,
    index: usize,
}

const SECTIONS: [(&str, Section); 4] = [
    ("Engine", Section::Engine),
    ("InputVariable", Section::Input),
    ("OutputVariable", Section::Output),
    ("RuleBlock", Section::Rules),
];

impl Section {
    /// The keys that a section accepts. `accumulation` and `lock-valid` are older names of
    /// `aggregation` and `lock-previous`; `initial` and `lower` are this crate's extensions.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Engine => &["description"],
            Self::Input => {
                &["description", "enabled", "range", "lock-range", "initial", "term", "lower"]
            }
            Self::Output => &[
                "description",
                "enabled",
                "range",
                "lock-range",
                "initial",
                "term",
                "lower",
                "aggregation",
                "accumulation",
                "defuzzifier",
                "default",
                "lock-previous",
                "lock-valid",
            ],
            Self::Rules => &[
                "description",
                "enabled",
                "conjunction",
                "disjunction",
                "implication",
                "activation",
                "rule",
            ],
        }
    }
}

pub(super) fn read(text: &str) -> Result<Draft<'_>, SyntaxError> {
    let mut draft = Draft::new(text);
    read_into(&mut draft)?;
    note_aggregated_weights(&mut draft);
    note_defuzzifiers(&mut draft);
    Ok(draft)
}

/// Notes the outputs for which fuzzylite 6 departs from the textbook definition that this crate
/// uses.
fn note_defuzzifiers(draft: &mut Draft<'_>) {
    for (index, Output { variable, defuzzifier, .. }) in draft.model.outputs.iter().enumerate() {
        let is_curve = |set: &Set| {
            matches!(set.shape, Shape::SShape(..) | Shape::ZShape(..) | Shape::Concave(..))
        };
        let note = if *defuzzifier == Defuzzifier::MeanOfMaximum {
            "the mean of maximum takes every plateau of the greatest height; fuzzylite 6 takes only the first"
        } else if defuzzifier.is_weighted() && variable.sets.iter().any(is_curve) {
            "a Tsukamoto rule takes the true inverse of an SShape, ZShape or Concave; fuzzylite 6 does not always"
        } else {
            continue;
        };
        let place = Place::Variable { is_output: true, index, set: None };
        draft.notes.push((draft.locations[&place].offset, note.into()));
    }
}

/// Notes the weighted outputs in which several rules conclude the same set, because versions of
/// fuzzylite disagree on the result.
fn note_aggregated_weights(draft: &mut Draft<'_>) {
    let model = &draft.model;
    let differs = |output: &Output| {
        output.defuzzifier.is_weighted() && output.aggregation_norm() != SNorm::UnboundedSum
    };
    if !model.outputs.iter().any(differs) {
        return;
    }
    let rules = model
        .blocks
        .iter()
        .flat_map(|block| &block.rules)
        .filter_map(|rule| Rule::parse(rule, 0, model).ok());
    let mut concluded = BTreeSet::new();
    let mut repeated_outputs = BTreeSet::new();
    for conclusion in rules.flat_map(|rule| rule.conclusions) {
        if !concluded.insert((conclusion.variable, conclusion.set)) {
            repeated_outputs.insert(conclusion.variable - model.inputs.len());
        }
    }
    for index in repeated_outputs.into_iter().filter(|&index| differs(&model.outputs[index])) {
        let note = "a weighted defuzzifier counts every rule, as in fuzzylite 6; pyfuzzylite 8 first aggregates the rules for each set";
        let place = Place::Variable { is_output: true, index, set: None };
        draft.notes.push((draft.locations[&place].offset, note.into()));
    }
}

fn read_into(draft: &mut Draft<'_>) -> Result<(), SyntaxError> {
    let mut section = Section::Engine;
    let mut seen = Vec::new();
    for line in
        lines(draft.text).filter_map(|line| line.split('#').next()).filter(|line| !line.is_empty())
    {
        if line.starts_with("//") {
            return Err(draft.error(line, "a comment starts with `#`, not `//`"));
        }
        if split_first_word(line).0.eq_ignore_ascii_case("if") {
            return Err(draft.error(line, "expected `rule:` before the rule"));
        }
        let (word, value) =
            line.split_once(':').ok_or_else(|| draft.error(line, "expected `key: value`"))?;
        let word = word.trim();
        let value = value.trim();
        let keys = SECTIONS.iter().map(|section| section.0).chain(section.keys().iter().copied());
        let index = names::find(word, "a key of this section", keys)
            .map_err(|cause| draft.error(word, misplaced_key_message(word).unwrap_or(cause)))?;
        if let Some(&(_, next)) = SECTIONS.get(index) {
            section = next;
            seen.clear();
            open_section(draft, section, value)?;
            continue;
        }
        let key = section.keys()[index - SECTIONS.len()];
        if seen.contains(&key) {
            return Err(draft.error(word, format!("`{key}` is given twice")));
        }
        if !["term", "lower", "rule"].contains(&key) {
            seen.push(key);
        }
        // The model is moved out so that a part of it and the draft can both be borrowed mutably.
        let mut model = std::mem::take(&mut draft.model);
        match section {
            Section::Engine => model.description = value.into(),
            Section::Input => {
                let index = model.inputs.len() - 1;
                let id = VariableId { is_output: false, index };
                read_variable_key(draft, &mut model.inputs[index], id, key, value)?;
            }
            Section::Output => {
                let index = model.outputs.len() - 1;
                read_output_key(draft, &mut model.outputs[index], index, key, value)?;
            }
            Section::Rules => {
                let index = model.blocks.len() - 1;
                read_block_key(draft, &mut model.blocks[index], index, key, value)?;
            }
        }
        draft.model = model;
    }
    Ok(())
}

/// If `word` is a key of some section, returns a message that names the section.
fn misplaced_key_message(word: &str) -> Option<String> {
    let mut headings = Vec::new();
    for (heading, section) in SECTIONS {
        if names::position(word, section.keys().iter().copied()).is_some() {
            headings.push(format!("`{heading}:`"));
        }
    }
    let headings = headings.join(" or ");
    (!headings.is_empty())
        .then(|| format!("`{word:.60}` is not a key of this section; it belongs under {headings}"))
}

/// Starts a section, adding its variable or rule block to the model.
fn open_section(draft: &mut Draft<'_>, section: Section, name: &str) -> Result<(), SyntaxError> {
    match section {
        Section::Engine if draft.locations.contains_key(&Place::Engine) => {
            return Err(draft.error(name, "a file holds one engine"));
        }
        Section::Engine => {
            draft.set_location(Place::Engine, name);
            draft.model.name = name.into();
        }
        Section::Input => {
            let index = draft.model.inputs.len();
            draft.set_location(Place::Variable { is_output: false, index, set: None }, name);
            draft.model.inputs.push(Variable::bare(name));
        }
        Section::Output => {
            let index = draft.model.outputs.len();
            draft.set_location(Place::Variable { is_output: true, index, set: None }, name);
            draft.model.outputs.push(Output::new(Variable::bare(name)));
        }
        Section::Rules => {
            draft.set_location(Place::Block(draft.model.blocks.len()), name);
            draft.model.blocks.push(RuleBlock { name: name.into(), ..RuleBlock::default() });
        }
    }
    Ok(())
}

fn flag(draft: &Draft<'_>, value: &str) -> Result<bool, SyntaxError> {
    draft.keyword(value, "true or false", &[("true", true), ("false", false)])
}

/// Looks up a keyword, or returns `None` if the value is `none` or blank.
fn optional<T: Copy>(
    draft: &Draft<'_>,
    value: &str,
    what: &str,
    table: &[(&str, T)],
) -> Result<Option<T>, SyntaxError> {
    if value.is_empty() || value.eq_ignore_ascii_case("none") {
        Ok(None)
    } else {
        draft.keyword(value, what, table).map(Some)
    }
}

/// The first word, and the rest.
fn split_first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn numbers(draft: &Draft<'_>, text: &str) -> Result<Vec<f32>, SyntaxError> {
    text.split_whitespace().map(|word| draft.number(word)).collect()
}

/// Builds a type-2 set from the value of `lower:`, which is either `Lag left right [scale]` or a
/// shape whose height is the scale.
fn type_2(draft: &Draft<'_>, upper: Shape, lower: &str) -> Result<Shape, SyntaxError> {
    let (kind, rest) = split_first_word(lower);
    let numbers = numbers(draft, rest)?;
    if !kind.eq_ignore_ascii_case("Lag") {
        let (lower, scale) =
            Shape::from_numbers(kind, &numbers).map_err(|cause| draft.error(kind, cause))?;
        return Ok(upper.with_lower(lower, scale));
    }
    match numbers[..] {
        [left, right] => Ok(upper.with_lag([left, right], 1.0)),
        [left, right, scale] => Ok(upper.with_lag([left, right], scale)),
        _ => Err(draft.error(kind, "Lag takes a left lag, a right lag and optionally a scale")),
    }
}

/// Parses a defuzzifier. The resolution or kind that may follow its name is validated, but not
/// used.
fn defuzzifier(draft: &Draft<'_>, value: &str) -> Result<Defuzzifier, SyntaxError> {
    let (name, detail) = split_first_word(value);
    let defuzzifier = optional(draft, name, "a defuzzifier", Defuzzifier::ALL)?.unwrap_or_default();
    if defuzzifier.is_weighted() {
        let kinds = [("Automatic", ()), ("TakagiSugeno", ()), ("Tsukamoto", ())];
        optional(draft, detail, "a kind of weighted defuzzifier", &kinds)?;
    } else if !detail.is_empty() {
        draft.number(detail)?;
    }
    Ok(defuzzifier)
}

/// Parses an activation method, with fuzzylite's defaults for missing parameters. Returns `None`
/// for a blank value or a t-norm, which is what this key meant before fuzzylite 6.
fn activation(draft: &Draft<'_>, value: &str) -> Result<Option<Activation>, SyntaxError> {
    const METHODS: [&str; 7] =
        ["General", "First", "Last", "Highest", "Lowest", "Proportional", "Threshold"];
    let (name, rest) = split_first_word(value);
    let words: Vec<&str> = rest.split_whitespace().collect();
    let count = |word: &str| {
        word.parse().map_err(|_| {
            draft.error(word, format!("expected a whole number of rules, not `{word:.40}`"))
        })
    };
    let method = match names::find(name, "an activation method", METHODS.into_iter()) {
        Ok(index) => METHODS[index],
        Err(_) if optional(draft, value, "", TNorm::ALL).is_ok() => return Ok(None),
        Err(cause) => return Err(draft.error(name, cause)),
    };
    Ok(Some(match (method, &words[..]) {
        ("General", []) => Activation::General,
        ("Proportional", []) => Activation::Proportional,
        ("First", []) => Activation::First(1, 0.0),
        ("First", [rules, threshold]) => Activation::First(count(rules)?, draft.number(threshold)?),
        ("Last", []) => Activation::Last(1, 0.0),
        ("Last", [rules, threshold]) => Activation::Last(count(rules)?, draft.number(threshold)?),
        ("Highest", []) => Activation::Highest(1),
        ("Highest", [rules]) => Activation::Highest(count(rules)?),
        ("Lowest", []) => Activation::Lowest(1),
        ("Lowest", [rules]) => Activation::Lowest(count(rules)?),
        ("Threshold", []) => Activation::Threshold(Comparison::GreaterOrEqual, 0.0),
        ("Threshold", [symbol, threshold]) => {
            let index = Comparison::SYMBOLS.iter().position(|known| known == symbol);
            let index =
                index.ok_or_else(|| draft.error(symbol, "expected <, <=, ==, !=, >= or >"))?;
            Activation::Threshold(Comparison::ALL[index].1, draft.number(threshold)?)
        }
        _ => {
            let cause = "the forms are General, Proportional, First 2 0.5, Last 2 0.5, Highest 2, Lowest 2 and Threshold >= 0.5";
            return Err(draft.error(value, cause));
        }
    }))
}

fn read_variable_key(
    draft: &mut Draft<'_>,
    variable: &mut Variable,
    VariableId { is_output, index }: VariableId,
    key: &str,
    value: &str,
) -> Result<(), SyntaxError> {
    match key {
        "description" => variable.description = value.into(),
        "enabled" => variable.enabled = flag(draft, value)?,
        "lock-range" => variable.clamp = flag(draft, value)?,
        "initial" => variable.initial = Some(draft.number(value)?),
        "lower" => {
            let set = variable.sets.last_mut().filter(|set| !matches!(set.shape, Shape::Type2(_)));
            let set =
                set.ok_or_else(|| draft.error(value, "each `lower` follows a `term` of its own"))?;
            set.shape = type_2(draft, set.shape.clone(), value)?;
        }
        "range" => {
            variable.range = numbers(draft, value)?
                .try_into()
                .map_err(|_| draft.error(value, "a range is two numbers"))?
        }
        // The only other key is `term`.
        _ => {
            let (name, rest) = split_first_word(value);
            let (kind, rest) = split_first_word(rest);
            let is_function = kind.eq_ignore_ascii_case("Function");
            let (shape, height) = if is_function {
                (Shape::Function(rest.into()), 1.0)
            } else {
                shape_from_words(draft, kind, &rest.split_whitespace().collect::<Vec<_>>())?
            };
            let place = Place::Variable { is_output, index, set: Some(variable.sets.len()) };
            if is_function {
                draft.set_verbatim_location(place, rest);
            } else {
                draft.set_location(place, name);
            }
            variable.sets.push(Set { name: name.into(), shape, height });
        }
    }
    Ok(())
}

fn read_output_key(
    draft: &mut Draft<'_>,
    output: &mut Output,
    index: usize,
    key: &str,
    value: &str,
) -> Result<(), SyntaxError> {
    match key {
        "aggregation" | "accumulation" => {
            output.aggregation = optional(draft, value, "an OR norm", SNorm::ALL)?
        }
        "defuzzifier" => output.defuzzifier = defuzzifier(draft, value)?,
        "default" => output.default = Some(draft.number(value)?).filter(|value| !value.is_nan()),
        "lock-previous" | "lock-valid" => output.hold = flag(draft, value)?,
        _ => read_variable_key(
            draft,
            &mut output.variable,
            VariableId { is_output: true, index },
            key,
            value,
        )?,
    }
    Ok(())
}

fn read_block_key(
    draft: &mut Draft<'_>,
    block: &mut RuleBlock,
    index: usize,
    key: &str,
    value: &str,
) -> Result<(), SyntaxError> {
    let and = || optional(draft, value, "an AND norm", TNorm::ALL).map(Option::unwrap_or_default);
    match key {
        "description" => block.description = value.into(),
        "enabled" => block.enabled = flag(draft, value)?,
        "conjunction" => block.and = and()?,
        "disjunction" => {
            block.or = optional(draft, value, "an OR norm", SNorm::ALL)?.unwrap_or_default()
        }
        "implication" => block.implication = and()?,
        "activation" => match activation(draft, value)? {
            Some(activation) => block.activation = activation,
            // Before fuzzylite 6, this key named the implication.
            None => {
                block.implication =
                    optional(draft, value, "", TNorm::ALL)?.unwrap_or(block.implication)
            }
        },
        // The only other key is `rule`.
        _ => {
            draft.set_verbatim_location(Place::Rule(index, block.rules.len()), value);
            block.rules.push(value.into());
        }
    }
    Ok(())
}
