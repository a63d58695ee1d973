//! The errors of building, reading and evaluating an engine.

/// The reason that a model, a name or a value was refused. A call that returns an error changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model that cannot be compiled.
    #[error("{item}: {cause}")]
    Invalid {
        /// The variable, set or rule at fault.
        item: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The engine has no variable of this name. The message suggests the nearest name.
    #[error("{0}")]
    Unknown(String),
    /// A handle comes from another engine, and this engine has no variable of that name and kind.
    #[error("the handle is for a variable that this engine does not have")]
    Handle,
    /// An input value is NaN, or is infinite while the input is not clamped.
    #[error("the input `{name}` cannot be {value}")]
    Number {
        /// The input's name.
        name: String,
        /// The value that was refused.
        value: f32,
    },
    /// A slice of the wrong length.
    #[error("{expected} {what} were expected, but {found} were given")]
    Count {
        /// What the slice holds.
        what: &'static str,
        /// The required length.
        expected: usize,
        /// The actual length.
        found: usize,
    },
    /// The parts of an engine that fuzzylite cannot read, or would evaluate differently.
    #[error("fuzzylite 6 cannot express: {}", .0.join("; "))]
    Inexpressible(Vec<String>),
    /// An agent index is out of range for a batch.
    #[error("the batch has no agent {agent}: it has {limit} agents, numbered from 0")]
    Agent {
        /// The index that was given.
        agent: usize,
        /// The number of agents in the batch.
        limit: usize,
    },
    /// A batch would hold more than 2²⁸ values, counting one for each agent and variable.
    #[error("a batch of this engine can have at most {limit} agents, not {requested}")]
    TooManyAgents {
        /// The number of agents that was requested.
        requested: usize,
        /// The maximum for this engine.
        limit: usize,
    },
}

impl Error {
    pub(crate) fn check_count(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Count { what, expected, found }) }
    }
}

/// An error in a rule file. It prints as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
pub struct ParseError {
    /// The file name that was passed to the reader.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

/// A syntax error: its byte offset in some text, and its cause.
pub(crate) type SyntaxError = (usize, String);

/// Where `part`, which is a slice of `whole`, begins in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    (part.as_ptr() as usize).wrapping_sub(whole.as_ptr() as usize).min(whole.len())
}

pub(crate) const DECIMAL_COMMA: &str =
    "this looks like a decimal comma; write decimals with a point";
