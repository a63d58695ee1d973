//! The crate's errors, and the checks that produce them.

use std::ops::RangeInclusive;

use crate::MAX_COORDINATE;
use crate::perception::Id;

/// Why an input was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or out of range.
    #[error("{name} must be from {min} to {max}, but is {value}")]
    Number {
        /// The setting or argument.
        name: &'static str,
        /// The value that was given.
        value: f32,
        /// The smallest valid value.
        min: f32,
        /// The largest valid value.
        max: f32,
    },
    /// There are too many of something.
    #[error("there can be at most {limit} {what}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The largest valid count.
        limit: usize,
    },
    /// An item cannot be used.
    #[error("{item} {cause}")]
    Invalid {
        /// The faulty item.
        item: &'static str,
        /// What is wrong with the item.
        cause: &'static str,
    },
    /// The agent was removed, or belongs to another manager.
    #[error("there is no {0}")]
    UnknownAgent(Id),
    /// The index is not that of a place in this space.
    #[error("there is no place {0}")]
    UnknownPlace(usize),
    /// Two maps, or a map and a space, have different sizes.
    #[error("expected a map of {expected} places, but found one of {found}")]
    SizeMismatch {
        /// The number of places of the map whose method was called.
        expected: usize,
        /// The number of places of the argument.
        found: usize,
    },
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

/// The valid range of a coordinate or any other signed quantity.
pub(crate) const SIGNED: RangeInclusive<f32> = -MAX_COORDINATE..=MAX_COORDINATE;
/// The valid range of a length or a duration that may be zero.
pub(crate) const NON_NEGATIVE: RangeInclusive<f32> = 0.0..=MAX_COORDINATE;
/// The valid range of a length or a duration that is used as a divisor.
pub(crate) const POSITIVE: RangeInclusive<f32> = 1e-6..=MAX_COORDINATE;
/// The valid range of a fraction.
pub(crate) const FRACTION: RangeInclusive<f32> = 0.0..=1.0;

#[inline]
pub(crate) fn check(
    name: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::Number { name, value, min: *range.start(), max: *range.end() })
}

#[inline]
pub(crate) fn check_coordinates(name: &'static str, coordinates: &[f32]) -> Result<(), Error> {
    coordinates.iter().try_for_each(|&value| check(name, value, SIGNED))
}

pub(crate) fn check_limit(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    if count <= limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
}

pub(crate) fn check_size(expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::SizeMismatch { expected, found }) }
}

pub(crate) fn require(holds: bool, item: &'static str, cause: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid { item, cause }) }
}

/// A time step that is safe to use: NaN and negative steps count as zero.
pub(crate) fn time_step(dt: f32) -> f32 {
    if dt > 0.0 { dt.min(MAX_COORDINATE) } else { 0.0 }
}
