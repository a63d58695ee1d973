//! The result of ticking an action, a task or a tree.

use std::fmt;

/// The result of one tick of an action, a task, a plan or a whole tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// It needs more ticks.
    Running,
    /// It has succeeded.
    Success,
    /// It has failed.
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
