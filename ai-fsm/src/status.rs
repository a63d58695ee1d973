//! How a piece of work stands.

use std::fmt;

/// How an action, a task or a whole tree stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// It needs more ticks.
    Running,
    /// It is done.
    Success,
    /// It cannot be done.
    Failure,
}

impl From<bool> for Status {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Running => "running",
            Self::Success => "succeeded",
            Self::Failure => "failed",
        })
    }
}
