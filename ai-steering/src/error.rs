//! What can be wrong with the data that is given to this crate.

/// Data that was refused where it entered. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number that cannot be used, with the name of its field.
    #[error("{name} is {value}, but must be {rule}")]
    Number {
        /// The field.
        name: &'static str,
        /// What it was given.
        value: f32,
        /// What it may be.
        rule: &'static str,
    },
    /// One of a list of points is NaN or infinite.
    #[error("point {0} is not finite")]
    Point(usize),
    /// More of something than is allowed.
    #[error("there can be at most {limit} {what}")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// How much there may be.
        limit: usize,
    },
    /// An id of something that has been removed.
    #[error("{0} is not there")]
    Gone(crate::Id),
    /// A number that picks from a list, and is past its end.
    #[error("there is no {what} {index}: there are {count}")]
    Index {
        /// What the list holds.
        what: &'static str,
        /// The number that was given.
        index: usize,
        /// The length of the list.
        count: usize,
    },
    /// Fewer of something than are needed.
    #[error("there must be at least {least} {what}")]
    TooFew {
        /// What is lacking.
        what: &'static str,
        /// How many are needed.
        least: usize,
    },
    /// A save that contradicts itself.
    #[error("cannot load: {0}")]
    Save(&'static str),
}

/// The largest coordinate in a flock, a crowd or an obstacle. Squares of distances stay finite.
pub(crate) const WORLD: f32 = 1e12;

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    value: f32,
    rule: &'static str,
) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Number { name, value, rule })
}

pub(crate) fn finite(name: &'static str, values: &[f32]) -> Result<(), Error> {
    values.iter().try_for_each(|&value| require(value.is_finite(), name, value, "finite"))
}

pub(crate) fn positive(name: &'static str, value: f32) -> Result<(), Error> {
    require(value.is_normal() && value > 0.0, name, value, "above zero and finite")
}

pub(crate) fn not_negative(name: &'static str, value: f32) -> Result<(), Error> {
    require(value.is_finite() && value >= 0.0, name, value, "zero or more, and finite")
}

pub(crate) fn at_most(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    (count <= limit).then_some(()).ok_or(Error::Limit { what, limit })
}

pub(crate) fn at_least(what: &'static str, count: usize, least: usize) -> Result<(), Error> {
    (count >= least).then_some(()).ok_or(Error::TooFew { what, least })
}

pub(crate) fn listed(what: &'static str, index: usize, count: usize) -> Result<(), Error> {
    (index < count).then_some(()).ok_or(Error::Index { what, index, count })
}

pub(crate) fn in_world(name: &'static str, values: &[f32]) -> Result<(), Error> {
    values.iter().try_for_each(|&x| require(x.abs() <= WORLD, name, x, "within 1e12 of zero"))
}

/// A length, speed or time that can be multiplied by a few others and stay finite.
pub(crate) fn size(name: &'static str, value: f32) -> Result<(), Error> {
    require((1e-6..=1e6).contains(&value), name, value, "from 1e-6 to 1e6")
}

pub(crate) fn size_or_zero(name: &'static str, value: f32) -> Result<(), Error> {
    let holds = value == 0.0 || (1e-6..=1e6).contains(&value);
    require(holds, name, value, "zero, or from 1e-6 to 1e6")
}
