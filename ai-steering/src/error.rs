//! What can be wrong with the data that is given to this crate.

/// Data that was refused where it entered. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number that cannot be used, with the name of its field.
    #[error("{name} is {value}, but must be {rule}")]
    Setting {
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
    /// A save that contradicts itself.
    #[error("cannot load: {0}")]
    Save(&'static str),
}

fn require(holds: bool, name: &'static str, value: f32, rule: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Setting { name, value, rule })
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
