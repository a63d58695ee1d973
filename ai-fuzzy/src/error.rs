//! What can be wrong with a model, a file or an input.

/// Data that was refused where it entered. A refused call changes nothing.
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
    /// A name that the engine does not have. The text suggests the nearest.
    #[error("{0}")]
    Unknown(String),
    /// A handle from another engine, for a name that this one does not have.
    #[error("the handle is for a variable that this engine does not have")]
    Handle,
    /// An input that is NaN, or infinite and not clamped.
    #[error("the input `{name}` cannot be {value}")]
    Number {
        /// The input.
        name: String,
        /// What it was given.
        value: f32,
    },
    /// A slice of the wrong length.
    #[error("{expected} {what} were expected, but {found} were given")]
    Count {
        /// What the slice holds.
        what: &'static str,
        /// How many there should be.
        expected: usize,
        /// How many there were.
        found: usize,
    },
    /// The parts of an engine that fuzzylite cannot read, or would evaluate differently.
    #[error("fuzzylite 6 cannot express: {}", .0.join("; "))]
    Inexpressible(Vec<String>),
    /// An agent that a batch does not have, or a batch that is too large.
    #[error("agent {agent} is past the limit of {limit} agents")]
    Agent {
        /// The agent asked for.
        agent: usize,
        /// How many there are, or can be.
        limit: usize,
    },
}

impl Error {
    pub(crate) fn check_count(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        (expected == found).then_some(()).ok_or(Self::Count { what, expected, found })
    }
}

/// A mistake in a text file. Prints as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
pub struct ParseError {
    /// The name that the reader was given.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

/// A mistake at a byte offset in some text.
pub(crate) type Mistake = (usize, String);

/// Where `part`, which is a slice of `whole`, begins in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    (part.as_ptr() as usize).wrapping_sub(whole.as_ptr() as usize).min(whole.len())
}

pub(crate) const DECIMAL_COMMA: &str =
    "this looks like a decimal comma; write decimals with a point";
