//! The crate's error type, and the checks that produce it.

use std::fmt::Debug;
use std::ops::RangeInclusive;

/// An invalid setting, genome or score. A call that returns an error changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, bound or genome is invalid.
    #[error("{item}: {cause}")]
    Invalid {
        /// The name of the invalid item.
        item: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A score was given for an id that the search has not issued.
    #[error("there is no candidate {0}")]
    UnknownCandidate(u64),
    /// A second score was given for a candidate, or its round is over.
    #[error("candidate {0} already has its score")]
    ToldTwice(u64),
    /// The search ended without any successful evaluation.
    #[error("no candidate has a usable score: each was NaN, infinitely bad or infeasible")]
    NoScore,
}

/// The cause for a caller's genome that the space does not contain.
pub(crate) const OUTSIDE_SPACE: &str =
    "is outside the space; check its length and each gene's bounds";

/// Returns an error for `item` with `cause`, unless `is_valid` is true.
pub(crate) fn require(is_valid: bool, item: &str, cause: &str) -> Result<(), Error> {
    is_valid.then_some(()).ok_or_else(|| Error::Invalid { item: item.into(), cause: cause.into() })
}

/// Rejects a value that is NaN or outside `range`.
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

/// Checks that the space contains every starting genome.
pub(crate) fn check_starting_genomes<'a, S: crate::Space<Genome: 'a>>(
    space: &S,
    mut genomes: impl Iterator<Item = &'a S::Genome>,
) -> Result<(), Error> {
    match genomes.position(|genome| !space.contains(genome)) {
        Some(index) => require(false, &format!("starting genome {index}"), OUTSIDE_SPACE),
        None => Ok(()),
    }
}
