//! The errors of calls and source files, and the failures of running plans.

use std::fmt;

/// The reason that a call was refused. A call that returns an error changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("`{name}` must be {rule}, not {value}")]
    Number {
        /// The field of [`Settings`](crate::Settings).
        name: &'static str,
        /// The value that was refused.
        value: u32,
        /// The valid range, in words.
        rule: &'static str,
    },
    /// A name or a term is not valid where it was used.
    #[error("`{item}` {cause}")]
    Invalid {
        /// The name or term, shortened if it is long.
        item: String,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The agent has been removed, or its id comes from another society.
    #[error("there is no such agent: it has been removed, or belongs to another society")]
    NoAgent,
    /// The named agent's mailbox has reached [`Settings::mailbox`](crate::Settings::mailbox) or
    /// [`Settings::memory`](crate::Settings::memory).
    #[error("the mailbox of `{0}` is full")]
    MailboxFull(String),
    /// An initial belief or goal cannot be evaluated, or exceeds a limit.
    #[error("{0}")]
    Start(Box<Failure>),
    /// A count exceeds a fixed limit.
    #[error("there are more than {limit} {what}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The largest valid count.
        limit: usize,
    },
}

/// An error in a source file. It prints as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
pub struct ParseError {
    /// The file name that was passed to the parser.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

/// Why a running plan failed. Prints as `file:line: goal failed: message (error)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Failure {
    /// The error id, which a failure plan sees as `error(E)`, such as `no_applicable`.
    pub error: String,
    /// A readable description of the cause.
    pub message: String,
    /// The program's file.
    pub file: String,
    /// The line of the step or plan, or 0 if the failure has no place in the file.
    pub line: usize,
    /// The event that was being handled, such as `+!gather(food)`.
    pub goal: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { error, message, file, line, goal } = self;
        match line {
            0 => write!(f, "{file}: {goal} failed: {message} ({error})"),
            _ => write!(f, "{file}:{line}: {goal} failed: {message} ({error})"),
        }
    }
}

/// A failure on its way to the plan that it belongs to.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub error: &'static str,
    pub message: String,
    /// More annotations for the failure event.
    pub annots: Vec<crate::Term>,
}

pub(crate) type Fallible<T> = Result<T, Box<Fault>>;

impl Fault {
    pub const LIMIT: &str = "limit_exceeded";
    /// Not a failure: a proof has used up the agent's budget, and will be resumed.
    pub const PAUSED: &str = "paused";

    pub fn is_pause(&self) -> bool {
        self.error == Self::PAUSED
    }

    #[cold]
    pub fn new(error: &'static str, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { error, message: message.into(), annots: Vec::new() })
    }

    #[cold]
    pub fn limit(limit: impl fmt::Display, what: &str) -> Box<Self> {
        Self::new(Self::LIMIT, format!("this passes the limit of {limit} {what}"))
    }

    #[cold]
    pub fn mailbox_full(error: Error) -> Box<Self> {
        Self::new("mailbox_full", error.to_string())
    }

    /// A step whose goal, belief or action is `term`.
    #[cold]
    pub fn not_literal(term: &crate::Term) -> Box<Self> {
        if term.is_pattern() {
            return Self::new("body_var_without_value", "the variable has no value");
        }
        let message = format!("`{}` is not an atom or a structure", term.brief());
        Self::new("body_var_not_literal", message)
    }

    /// An argument of `action` that is not what it must be.
    #[cold]
    pub fn wrong(action: &str, needs: &str, found: &crate::Term) -> Box<Self> {
        let found = if found.is_var() {
            "a variable with no value".into()
        } else {
            format!("`{}`", found.brief())
        };
        Self::new("wrong_arguments", format!("`{action}` needs {needs}, not {found}"))
    }
}
