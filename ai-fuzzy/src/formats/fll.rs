//! Reading FLL: lines of `key: value`, in sections.

use super::{Draft, lines};
use crate::compile::Place;
use crate::error::Mistake;
use crate::{Defuzzifier, Output, RuleBlock, SNorm, Set, Shape, TNorm, Variable, names};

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
            Self::Input => &["description", "enabled", "range", "lock-range", "term"],
            Self::Output => &[
                "description",
                "enabled",
                "range",
                "lock-range",
                "term",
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

pub(super) fn read(draft: &mut Draft<'_>) -> Result<(), Mistake> {
    let (mut section, mut seen) = (Section::Engine, Vec::new());
    for line in
        lines(draft.text).filter_map(|line| line.split('#').next()).filter(|line| !line.is_empty())
    {
        let (word, value) =
            line.split_once(':').ok_or_else(|| draft.mistake(line, "expected `key: value`"))?;
        let (word, value) = (word.trim(), value.trim());
        let keys = SECTIONS.iter().map(|section| section.0).chain(section.keys().iter().copied());
        let index = names::find(word, "a key of this section", keys)
            .map_err(|cause| draft.mistake(word, cause))?;
        if let Some(&(_, next)) = SECTIONS.get(index) {
            (section, seen) = (next, Vec::new());
            open(draft, section, value)?;
            continue;
        }
        let key = section.keys()[index - SECTIONS.len()];
        if seen.contains(&key) {
            return Err(draft.mistake(word, format!("`{key}` is given twice")));
        }
        seen.extend((key != "term" && key != "rule").then_some(key));
        let mut model = std::mem::take(&mut draft.model);
        let (inputs, outputs, blocks) =
            (model.inputs.len(), model.outputs.len(), model.blocks.len());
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
            draft.note(Place::Engine, name, false);
            draft.model.name = name.into();
        }
        Section::Input => {
            draft.note(Place::Variable(false, draft.model.inputs.len(), None), name, false);
            draft.model.inputs.push(Variable::bare(name));
        }
        Section::Output => {
            draft.note(Place::Variable(true, draft.model.outputs.len(), None), name, false);
            draft.model.outputs.push(Output::new(Variable::bare(name)));
        }
        Section::Rules => {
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
                Shape::from_numbers(kind, &numbers(draft, rest)?)
                    .map_err(|cause| draft.mistake(kind, cause))?
            };
            draft.note(
                Place::Variable(output, index, Some(variable.sets.len())),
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
        // A resolution or a kind may follow. Neither is needed: nothing is sampled, and shapes tell the kind.
        "defuzzifier" => {
            output.defuzzifier =
                optional(draft, first_word(value).0, "a defuzzifier", Defuzzifier::ALL)?
                    .unwrap_or_default()
        }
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
        "activation" if optional(draft, value, "", &[("General", ())]).is_ok() => {}
        // Before fuzzylite 6, this key named the implication.
        "activation" => {
            block.implication = and().map_err(|_| {
                draft.mistake(value, "the only activation is `General`: every rule fires")
            })?
        }
        _ => {
            draft.note(Place::Rule(index, block.rules.len()), value, true);
            block.rules.push(value.into());
        }
    }
    Ok(())
}
