//! What can be wrong with a setting, a genome or a score.

use std::fmt::Debug;
use std::ops::RangeInclusive;

/// Data that was refused where it entered. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, bound or genome that cannot be used.
    #[error("{item}: {cause}")]
    Invalid {
        /// What is at fault.
        item: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A score for an id that the search has not handed out.
    #[error("there is no candidate {0}")]
    UnknownCandidate(u64),
    /// A second score for one candidate, or a score for a round that is over.
    #[error("candidate {0} already has its score")]
    ToldTwice(u64),
    /// A search that ended with no winner.
    #[error("no candidate has a usable score: each was NaN, infinitely bad or infeasible")]
    NoScore,
}

/// What is wrong with a genome that the caller gave, and that the space does not contain.
pub(crate) const MISFIT: &str = "is outside the space; check its length and each gene's bounds";

/// Refuses `item` for `cause` unless it is `sound`.
pub(crate) fn require(sound: bool, item: &str, cause: &str) -> Result<(), Error> {
    sound.then_some(()).ok_or_else(|| Error::Invalid { item: item.into(), cause: cause.into() })
}

/// Refuses a value that is NaN or outside `range`.
pub(crate) fn within<T: PartialOrd + Debug>(
    item: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    range.contains(&value).then_some(()).ok_or_else(|| Error::Invalid {
        item: item.into(),
        cause: format!("must be from {:?} to {:?}, not {value:?}", range.start(), range.end()),
    })
}
