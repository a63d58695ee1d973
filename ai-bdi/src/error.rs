//! What can be wrong with a call, a file or a running plan.

use std::fmt;

/// Data that was refused where it entered. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting outside its range.
    #[error("`{name}` must be {rule}, not {value}")]
    Number {
        /// The field of [`Settings`](crate::Settings).
        name: &'static str,
        /// What it was given.
        value: u32,
        /// What it may be.
        rule: &'static str,
    },
    /// A name, a term or a word that cannot be used where it was given.
    #[error("`{item}` {cause}")]
    Invalid {
        /// It, or its start.
        item: String,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// An id of an agent that has been removed.
    #[error("there is no such agent")]
    NoAgent,
    /// The named agent has too much unread mail.
    #[error("the mailbox of `{0}` is full")]
    MailboxFull(String),
    /// An initial belief or goal that cannot be worked out, or that passes a limit.
    #[error("{0}")]
    Start(Box<Failure>),
    /// More of something than the limit allows.
    #[error("there are more than {limit} {what}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// How many there can be.
        limit: usize,
    },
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

/// Why a running plan failed. Prints as `file:line: goal failed: message (error)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Failure {
    /// The word that a failure plan sees as `error(E)`, such as `no_applicable`.
    pub error: String,
    /// The cause, for people.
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
        let found = match found.is_var() {
            true => "a variable with no value".into(),
            false => format!("`{}`", found.brief()),
        };
        Self::new("wrong_arguments", format!("`{action}` needs {needs}, not {found}"))
    }
}
