//! What can be wrong with a setting, an observation or a save.

use std::ops::RangeInclusive;

/// Data that was refused where it entered. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number that is NaN or out of range.
    #[error("{name} is {value}, but must be {}", bounds(range))]
    Number {
        /// The setting or argument.
        name: &'static str,
        /// What it was given.
        value: f32,
        /// What it may be.
        range: RangeInclusive<f32>,
    },
    /// A count, or the number of one of several things, that is out of range.
    #[error("{name} is {value}, but must be from {} to {}", range.start(), range.end())]
    Count {
        /// What is counted or numbered.
        name: &'static str,
        /// What it was given.
        value: usize,
        /// What it may be.
        range: RangeInclusive<usize>,
    },
    /// A trait, group or situation that cannot be used.
    #[error("`{item}` {cause}")]
    Invalid {
        /// Its name.
        item: String,
        /// What is wrong.
        cause: &'static str,
    },
    /// A handle from other traits, for a name that this profile does not have.
    #[error("{0} of this handle is not among this profile's")]
    Handle(&'static str),
}

/// A range in words.
fn bounds(range: &RangeInclusive<f32>) -> String {
    match (*range.start(), *range.end()) {
        (f32::MIN, f32::MAX) => "finite".into(),
        (low, f32::INFINITY) => format!("at least {low:?}"),
        (low, high) => format!("from {low:?} to {high:?}"),
    }
}

/// Any finite number.
pub(crate) const FINITE: RangeInclusive<f32> = f32::MIN..=f32::MAX;
pub(crate) const SHARE: RangeInclusive<f32> = 0.0..=1.0;

#[inline]
pub(crate) fn within(
    name: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<(), Error> {
    if range.contains(&value) { Ok(()) } else { Err(Error::Number { name, value, range }) }
}

pub(crate) fn all_within(
    name: &'static str,
    values: &[f32],
    range: RangeInclusive<f32>,
) -> Result<(), Error> {
    values.iter().try_for_each(|&value| within(name, value, range.clone()))
}

#[inline]
pub(crate) fn count(
    name: &'static str,
    value: usize,
    range: RangeInclusive<usize>,
) -> Result<(), Error> {
    if range.contains(&value) { Ok(()) } else { Err(Error::Count { name, value, range }) }
}

/// Refuses the number of one of `of` things, of which there is at least one.
#[inline]
pub(crate) fn one_of(name: &'static str, value: usize, of: usize) -> Result<(), Error> {
    count(name, value, 0..=of.saturating_sub(1))
}
