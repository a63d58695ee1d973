//! The compiler: it validates a model, and lowers its rules to a flat program.

mod lower;
mod program;
mod validate;

pub(crate) use self::program::*;
use crate::membership::Membership;
use crate::rule::Rule;
use crate::{Error, Model};

/// A part of a model, by position. A file reader knows the line of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Engine,
    /// An input or an output, by its index among those, and perhaps one of its sets.
    Variable {
        is_output: bool,
        index: usize,
        set: Option<usize>,
    },
    Block(usize),
    /// A block, and a rule in it.
    Rule(usize, usize),
}

/// Why a model was refused, where, and how far into that place's text.
#[derive(Debug)]
pub(crate) struct Fault {
    pub error: Error,
    pub place: Place,
    pub offset: usize,
}

impl Place {
    /// A variable by its number among all of them, or one of its sets.
    pub fn of(model: &Model, variable: usize, set: Option<usize>) -> Self {
        let output = variable.checked_sub(model.inputs.len());
        Self::Variable { is_output: output.is_some(), index: output.unwrap_or(variable), set }
    }

    pub fn fault(self, model: &Model, offset: usize, cause: impl Into<String>) -> Fault {
        let item = match self {
            Self::Engine => "the engine".into(),
            Self::Variable { is_output: output, index, set } => {
                let variable = model.variable(index + if output { model.inputs.len() } else { 0 });
                let set = set
                    .map(|set| format!("set `{:.60}` of ", variable.sets[set].name))
                    .unwrap_or_default();
                format!("{set}{} `{:.60}`", if output { "output" } else { "input" }, variable.name)
            }
            Self::Block(block) => format!("rule block `{:.60}`", model.blocks[block].name),
            Self::Rule(block, rule) => format!("rule `{:.100}`", model.blocks[block].rules[rule]),
        };
        Fault { error: Error::Invalid { item, cause: cause.into() }, place: self, offset }
    }
}

/// A model's texts, parsed.
#[derive(Debug)]
pub(crate) struct Parsed {
    pub rules: Vec<Rule>,
    /// By variable and set.
    pub sets: Vec<Vec<Membership>>,
    /// The outputs' numbers among the variables, each after all that it depends on.
    pub order: Vec<usize>,
}

pub(crate) fn compile(model: &Model) -> Result<(Parsed, Program), Fault> {
    let parsed = validate::parse(model)?;
    let program = lower::lower(model, &parsed);
    Ok((parsed, program))
}
