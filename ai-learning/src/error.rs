//! The crate's error type, and the range checks that produce it.

use std::ops::RangeInclusive;

/// An invalid setting, observation or save. A call that returns an error changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or out of range.
    #[error("{name} is {value}, but must be {}", bounds(range))]
    Number {
        /// The name of the setting or argument.
        name: &'static str,
        /// The value that was given.
        value: f32,
        /// The allowed range.
        range: RangeInclusive<f32>,
    },
    /// A count or an index is out of range.
    #[error("{name} is {value}, but must be from {} to {}", range.start(), range.end())]
    Count {
        /// What is counted or indexed.
        name: &'static str,
        /// The value that was given.
        value: usize,
        /// The allowed range.
        range: RangeInclusive<usize>,
    },
    /// A trait, group or situation is invalid or unknown.
    #[error("`{item}` {cause}")]
    Invalid {
        /// The name of the trait, group or situation.
        item: String,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A handle comes from different [`Traits`](crate::traits::Traits), and this profile has no
    /// trait or situation with its name.
    #[error("{0} that this handle refers to is not declared in this profile")]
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
pub(crate) const UNIT_INTERVAL: RangeInclusive<f32> = 0.0..=1.0;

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
    for &value in values {
        within(name, value, range.clone())?;
    }
    Ok(())
}

#[inline]
pub(crate) fn count(
    name: &'static str,
    value: usize,
    range: RangeInclusive<usize>,
) -> Result<(), Error> {
    if range.contains(&value) { Ok(()) } else { Err(Error::Count { name, value, range }) }
}

/// Checks an index into a list of `length` items, which must not be empty.
#[inline]
pub(crate) fn valid_index(name: &'static str, value: usize, length: usize) -> Result<(), Error> {
    count(name, value, 0..=length.saturating_sub(1))
}
