//! The errors of building and reading definitions.

use crate::Type;

/// The reason that a definition or a request was refused. Each variant names the item at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A variant of one of the game's enums is declared twice.
    #[error("`{0}` is declared twice")]
    Duplicate(&'static str),
    /// A variant is used, but this definition does not declare it.
    #[error("`{0}` is used, but not declared")]
    Undeclared(&'static str),
    /// A state or a task is its own ancestor.
    #[error("`{0}` is inside itself: its parents form a cycle")]
    Cycle(&'static str),
    /// A number is out of range.
    #[error("the {name} of `{item}` is {value}, but must be {rule}")]
    Number {
        /// The state, action or node that has the number.
        item: &'static str,
        /// Which of its numbers is wrong.
        name: &'static str,
        /// The number.
        value: f32,
        /// The valid range, in words.
        rule: &'static str,
    },
    /// A size limit is exceeded.
    #[error("`{item}` passes the limit of {limit} {what}")]
    Limit {
        /// The item that exceeds the limit.
        item: &'static str,
        /// What is counted.
        what: &'static str,
        /// The largest valid count.
        limit: usize,
    },
    /// A definition, or a part of one, is empty.
    #[error("{item} needs at least one {what}")]
    Empty {
        /// The empty item.
        item: &'static str,
        /// What it lacks.
        what: &'static str,
    },
    /// A slice of weights or parameters has the wrong length.
    #[error("the definition has {expected} weights, but {found} were given")]
    WeightCount {
        /// The number that the definition has.
        expected: usize,
        /// The length of the slice.
        found: usize,
    },
    /// A name does not exist.
    #[error("`{name:.60}` is unknown; {}", list_known(known))]
    UnknownName {
        /// The name.
        name: String,
        /// The names that are valid in its place.
        known: Vec<String>,
    },
    /// Two subtrees, or two of a planner's variables, actions, goals or tasks, have the same name.
    #[error("`{0:.60}` is declared twice")]
    DuplicateName(String),
    /// A name is empty or too long, or contains a quote, a backslash or a control character.
    #[error("`{name:.60}` must be 1 to {limit} bytes, without quotes, backslashes or line breaks")]
    InvalidName {
        /// The name.
        name: String,
        /// The greatest length, in bytes.
        limit: usize,
    },
    /// A key or a constant has the wrong type.
    #[error("`{item:.60}` has the wrong type; expected {expected}")]
    WrongType {
        /// The key or the constant.
        item: String,
        /// The type that is needed.
        expected: Type,
    },
    /// A node is under a parent that cannot have it.
    #[error("`{item}` is misplaced: {rule}")]
    Misplaced {
        /// The node.
        item: &'static str,
        /// Where it belongs, in words.
        rule: &'static str,
    },
    /// A transition leads from one region of a parallel state into another.
    #[error("`{from}` and `{to}` are in different parallel regions; raise an event instead")]
    CrossRegion {
        /// The state that declares the transition.
        from: &'static str,
        /// The transition's target.
        to: &'static str,
    },
    /// A planner's action has an invalid cost, or a goal has an invalid priority.
    #[error("the {what} of `{item:.60}` is {value}, but must be from 0 to 1e9")]
    Cost {
        /// The action or goal.
        item: String,
        /// `"cost"` or `"priority"`.
        what: &'static str,
        /// The number.
        value: f32,
    },
    /// A world state was made by a planner with another definition.
    #[error("the world state belongs to another planner")]
    ForeignState,
    /// A value given to `with_parameters` makes the definition invalid.
    #[error("the parameter `{name}` is refused: {cause}")]
    Parameter {
        /// The changed parameter that is nearest to the fault.
        name: String,
        /// The error that a file with this value would give.
        cause: String,
    },
}

fn list_known(known: &[String]) -> String {
    if known.is_empty() {
        return "the game declares no names of this kind".into();
    }
    format!("expected one of: {}", known.join(", "))
}

impl Error {
    pub(crate) fn unknown<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::UnknownName { name: name.into(), known: known.into_iter().map(Into::into).collect() }
    }

    /// Refuses a number unless it `is_valid`. `rule` describes the valid range.
    pub(crate) fn check(
        is_valid: bool,
        item: &'static str,
        what: &'static str,
        value: f32,
        rule: &'static str,
    ) -> Result<(), Self> {
        if is_valid { Ok(()) } else { Err(Self::Number { item, name: what, value, rule }) }
    }

    /// Copies `weights` into `slots`, unless their lengths differ.
    pub(crate) fn fill<'a>(
        slots: impl IntoIterator<Item = &'a mut f32>,
        weights: &[f32],
    ) -> Result<(), Self> {
        let slots: Vec<&mut f32> = slots.into_iter().collect();
        if slots.len() != weights.len() {
            return Err(Self::WeightCount { expected: slots.len(), found: weights.len() });
        }
        for (slot, &weight) in slots.into_iter().zip(weights) {
            *slot = weight;
        }
        Ok(())
    }

    /// Refuses a weight that is not from 0 to 1.
    pub(crate) fn check_weight(item: &'static str, value: f32) -> Result<(), Self> {
        Self::check_fraction(item, "weight", value)
    }

    /// Refuses a number that is not from 0 to 1.
    pub(crate) fn check_fraction(
        item: &'static str,
        what: &'static str,
        value: f32,
    ) -> Result<(), Self> {
        Self::check((0.0..=1.0).contains(&value), item, what, value, "from 0 to 1")
    }

    /// Refuses a number that is negative or not finite.
    pub(crate) fn check_non_negative(
        item: &'static str,
        what: &'static str,
        value: f32,
    ) -> Result<(), Self> {
        Self::check((0.0..=f32::MAX).contains(&value), item, what, value, "0 or more, and finite")
    }

    /// Refuses a count that is over its limit.
    pub(crate) fn check_limit(
        item: &'static str,
        what: &'static str,
        count: usize,
        limit: usize,
    ) -> Result<(), Self> {
        if count <= limit { Ok(()) } else { Err(Self::Limit { item, what, limit }) }
    }

    /// Refuses a name that could not be written between quotes in a file.
    pub(crate) fn check_name(name: &str, limit: usize) -> Result<(), Self> {
        let needs_escape = |c: char| c == '"' || c == '\\' || c.is_control();
        if (1..=limit).contains(&name.len()) && !name.contains(needs_escape) {
            return Ok(());
        }
        Err(Self::InvalidName { name: name.into(), limit })
    }
}

/// An error in a text file. It prints as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
pub struct ParseError {
    /// The file name that was passed to the reader.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// What is wrong.
    pub cause: String,
}

/// An [`Error`] with its place in a definition, from which a reader finds the line.
#[cfg_attr(not(feature = "ron"), expect(dead_code, reason = "only readers use the place"))]
pub(crate) struct Fault {
    pub error: Error,
    /// The index of the state, action, task or node. `None` means the definition as a whole.
    pub item: Option<usize>,
    /// The index of a transition, step or method of that item.
    pub part: Option<usize>,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, item: None, part: None }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.error
    }
}

impl Error {
    /// Places this error at an item.
    pub(crate) fn at(self, item: usize) -> Fault {
        Fault { error: self, item: Some(item), part: None }
    }

    /// Places this error at a part of an item.
    pub(crate) fn at_part(self, item: usize, part: usize) -> Fault {
        Fault { error: self, item: Some(item), part: Some(part) }
    }
}
