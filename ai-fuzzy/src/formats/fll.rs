//! Reading FLL: lines of `key: value`, in sections.

use std::collections::BTreeSet;

use super::{Draft, lines, shape_from_words};
use crate::compile::Place;
use crate::error::Mistake;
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

const SECTIONS: [(&str, Section); 4] = [
    ("Engine", Section::Engine),
    ("InputVariable", Section::Input),
    ("OutputVariable", Section::Output),
    ("RuleBlock", Section::Rules),
];

impl Section {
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

pub(super) fn read(text: &str) -> Result<Draft<'_>, Mistake> {
    let mut draft = Draft::new(text);
    read_into(&mut draft)?;
    note_aggregated_weights(&mut draft);
    note_defuzzifiers(&mut draft);
    Ok(draft)
}

/// Where fuzzylite 6 departs from the definitions, which later versions follow.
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
        draft.notes.push((
            draft.places[&Place::Variable { is_output: true, index, set: None }].0,
            note.into(),
        ));
    }
}

/// Versions of fuzzylite differ where several rules conclude one value of a weighted output.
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
    let repeated = rules
        .flat_map(|rule| rule.conclusions)
        .filter(|proposition| !concluded.insert((proposition.variable, proposition.set)));
    let outputs: BTreeSet<usize> =
        repeated.map(|proposition| proposition.variable - model.inputs.len()).collect();
    for output in outputs.into_iter().filter(|&output| differs(&model.outputs[output])) {
        let note = "a weighted defuzzifier counts every rule, as in fuzzylite 6; pyfuzzylite 8 first aggregates the rules for each set";
        draft.notes.push((
            draft.places[&Place::Variable { is_output: true, index: output, set: None }].0,
            note.into(),
        ));
    }
}

fn read_into(draft: &mut Draft<'_>) -> Result<(), Mistake> {
    let mut section = Section::Engine;
    let mut seen = Vec::new();
    for line in
        lines(draft.text).filter_map(|line| line.split('#').next()).filter(|line| !line.is_empty())
    {
        let (word, value) =
            line.split_once(':').ok_or_else(|| draft.mistake(line, "expected `key: value`"))?;
        let word = word.trim();
        let value = value.trim();
        let keys = SECTIONS.iter().map(|section| section.0).chain(section.keys().iter().copied());
        let index = names::find(word, "a key of this section", keys)
            .map_err(|cause| draft.mistake(word, cause))?;
        if let Some(&(_, next)) = SECTIONS.get(index) {
            section = next;
            seen.clear();
            open(draft, section, value)?;
            continue;
        }
        let key = section.keys()[index - SECTIONS.len()];
        if seen.contains(&key) {
            return Err(draft.mistake(word, format!("`{key}` is given twice")));
        }
        seen.extend((!["term", "lower", "rule"].contains(&key)).then_some(key));
        let mut model = std::mem::take(&mut draft.model);
        let inputs = model.inputs.len();
        let outputs = model.outputs.len();
        let blocks = model.blocks.len();
        match section {
            Section::Engine => model.description = value.into(),
            Section::Input => {
                variable_key(draft, &mut model.inputs[inputs - 1], (false, inputs - 1), key, value)?
            }
            Section::Output => {
                output_key(draft, &mut model.outputs[outputs - 1], outputs - 1, key, value)?
            }
            Section::Rules => {
                block_key(draft, &mut model.blocks[blocks - 1], blocks - 1, key, value)?
            }
        }
        draft.model = model;
    }
    Ok(())
}

fn open(draft: &mut Draft<'_>, section: Section, name: &str) -> Result<(), Mistake> {
    match section {
        Section::Engine if draft.places.contains_key(&Place::Engine) => {
            return Err(draft.mistake(name, "a file holds one engine"));
        }
        Section::Engine => {
            draft.locate(Place::Engine, name, false);
            draft.model.name = name.into();
        }
        Section::Input => {
            draft.locate(
                Place::Variable { is_output: false, index: draft.model.inputs.len(), set: None },
                name,
                false,
            );
            draft.model.inputs.push(Variable::bare(name));
        }
        Section::Output => {
            draft.locate(
                Place::Variable { is_output: true, index: draft.model.outputs.len(), set: None },
                name,
                false,
            );
            draft.model.outputs.push(Output::new(Variable::bare(name)));
        }
        Section::Rules => {
            draft.locate(Place::Block(draft.model.blocks.len()), name, false);
            draft.model.blocks.push(RuleBlock { name: name.into(), ..RuleBlock::default() })
        }
    }
    Ok(())
}

fn flag(draft: &Draft<'_>, value: &str) -> Result<bool, Mistake> {
    draft.keyword(value, "true or false", &[("true", true), ("false", false)])
}

/// A keyword that may be `none` or left blank.
fn optional<T: Copy>(
    draft: &Draft<'_>,
    value: &str,
    what: &str,
    table: &[(&str, T)],
) -> Result<Option<T>, Mistake> {
    if value.is_empty() || value.eq_ignore_ascii_case("none") {
        Ok(None)
    } else {
        draft.keyword(value, what, table).map(Some)
    }
}

/// The first word, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn numbers(draft: &Draft<'_>, text: &str) -> Result<Vec<f32>, Mistake> {
    text.split_whitespace().map(|word| draft.number(word)).collect()
}

/// `Lag left right [scale]`, or a shape with its scale in the place of a height.
fn type_2(draft: &Draft<'_>, upper: Shape, lower: &str) -> Result<Shape, Mistake> {
    let (kind, rest) = first_word(lower);
    let numbers = numbers(draft, rest)?;
    if !kind.eq_ignore_ascii_case("Lag") {
        let (lower, scale) =
            Shape::from_numbers(kind, &numbers).map_err(|cause| draft.mistake(kind, cause))?;
        return Ok(upper.with_lower(lower, scale));
    }
    match numbers[..] {
        [left, right] => Ok(upper.with_lag([left, right], 1.0)),
        [left, right, scale] => Ok(upper.with_lag([left, right], scale)),
        _ => Err(draft.mistake(kind, "Lag takes a left lag, a right lag and perhaps a scale")),
    }
}

/// A resolution or a kind may follow the name. Neither is needed, but a wrong one is a mistake.
fn defuzzifier(draft: &Draft<'_>, value: &str) -> Result<Defuzzifier, Mistake> {
    let (name, detail) = first_word(value);
    let defuzzifier = optional(draft, name, "a defuzzifier", Defuzzifier::ALL)?.unwrap_or_default();
    if defuzzifier.is_weighted() {
        let kinds = [("Automatic", ()), ("TakagiSugeno", ()), ("Tsukamoto", ())];
        optional(draft, detail, "a kind of weighted defuzzifier", &kinds)?;
    } else if !detail.is_empty() {
        draft.number(detail)?;
    }
    Ok(defuzzifier)
}

/// `None` if `value` does not name an activation method. Missing numbers are fuzzylite's defaults.
fn activation(draft: &Draft<'_>, value: &str) -> Result<Option<Activation>, Mistake> {
    const METHODS: [&str; 7] =
        ["General", "First", "Last", "Highest", "Lowest", "Proportional", "Threshold"];
    let (name, rest) = first_word(value);
    let words: Vec<&str> = rest.split_whitespace().collect();
    let count = |word: &str| {
        word.parse().map_err(|_| {
            draft.mistake(word, format!("expected a whole number of rules, not `{word:.40}`"))
        })
    };
    let method = match names::find(name, "an activation method", METHODS.into_iter()) {
        Ok(index) => METHODS[index],
        Err(_) if optional(draft, value, "", TNorm::ALL).is_ok() => return Ok(None),
        Err(cause) => return Err(draft.mistake(name, cause)),
    };
    Ok(Some(match (method, &words[..]) {
        ("General", []) => Activation::General,
        ("Proportional", []) => Activation::Proportional,
        ("First", []) => Activation::First(1, 0.0),
        ("First", [rules, least]) => Activation::First(count(rules)?, draft.number(least)?),
        ("Last", []) => Activation::Last(1, 0.0),
        ("Last", [rules, least]) => Activation::Last(count(rules)?, draft.number(least)?),
        ("Highest", []) => Activation::Highest(1),
        ("Highest", [rules]) => Activation::Highest(count(rules)?),
        ("Lowest", []) => Activation::Lowest(1),
        ("Lowest", [rules]) => Activation::Lowest(count(rules)?),
        ("Threshold", []) => Activation::Threshold(Comparison::GreaterOrEqual, 0.0),
        ("Threshold", [symbol, threshold]) => {
            let index = Comparison::SYMBOLS.iter().position(|own| own == symbol);
            let index =
                index.ok_or_else(|| draft.mistake(symbol, "expected <, <=, ==, !=, >= or >"))?;
            Activation::Threshold(Comparison::ALL[index].1, draft.number(threshold)?)
        }
        _ => {
            let cause = "the forms are General, Proportional, First 2 0.5, Last 2 0.5, Highest 2, Lowest 2 and Threshold >= 0.5";
            return Err(draft.mistake(value, cause));
        }
    }))
}

fn variable_key(
    draft: &mut Draft<'_>,
    variable: &mut Variable,
    (output, index): (bool, usize),
    key: &str,
    value: &str,
) -> Result<(), Mistake> {
    match key {
        "description" => variable.description = value.into(),
        "enabled" => variable.enabled = flag(draft, value)?,
        "lock-range" => variable.clamp = flag(draft, value)?,
        "initial" => variable.initial = Some(draft.number(value)?),
        "lower" => {
            let set = variable.sets.last_mut().filter(|set| !matches!(set.shape, Shape::Type2(_)));
            let set = set
                .ok_or_else(|| draft.mistake(value, "each `lower` follows a `term` of its own"))?;
            set.shape = type_2(draft, set.shape.clone(), value)?;
        }
        "range" => {
            variable.range = numbers(draft, value)?
                .try_into()
                .map_err(|_| draft.mistake(value, "a range is two numbers"))?
        }
        _ => {
            let (name, rest) = first_word(value);
            let (kind, rest) = first_word(rest);
            let is_function = kind.eq_ignore_ascii_case("Function");
            let (shape, height) = if is_function {
                (Shape::Function(rest.into()), 1.0)
            } else {
                shape_from_words(draft, kind, &rest.split_whitespace().collect::<Vec<_>>())?
            };
            draft.locate(
                Place::Variable { is_output: output, index, set: Some(variable.sets.len()) },
                if is_function { rest } else { name },
                is_function,
            );
            variable.sets.push(Set { name: name.into(), shape, height });
        }
    }
    Ok(())
}

fn output_key(
    draft: &mut Draft<'_>,
    output: &mut Output,
    index: usize,
    key: &str,
    value: &str,
) -> Result<(), Mistake> {
    match key {
        "aggregation" | "accumulation" => {
            output.aggregation = optional(draft, value, "an OR norm", SNorm::ALL)?
        }
        "defuzzifier" => output.defuzzifier = defuzzifier(draft, value)?,
        "default" => output.default = Some(draft.number(value)?).filter(|value| !value.is_nan()),
        "lock-previous" | "lock-valid" => output.hold = flag(draft, value)?,
        _ => variable_key(draft, &mut output.variable, (true, index), key, value)?,
    }
    Ok(())
}

fn block_key(
    draft: &mut Draft<'_>,
    block: &mut RuleBlock,
    index: usize,
    key: &str,
    value: &str,
) -> Result<(), Mistake> {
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
        _ => {
            draft.locate(Place::Rule(index, block.rules.len()), value, true);
            block.rules.push(value.into());
        }
    }
    Ok(())
}
