//! The crate's error type, and the range checks that produce it.

/// Invalid input. A call that returns an error changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or out of range.
    #[error("{name} is {value}, but must be {rule}")]
    Number {
        /// The name of the field or argument.
        name: &'static str,
        /// The value that was given.
        value: f32,
        /// The allowed range.
        rule: &'static str,
    },
    /// The point at this index in a list is NaN or infinite.
    #[error("point {0} is not finite")]
    Point(usize),
    /// A size limit was exceeded.
    #[error("there can be at most {limit} {what}")]
    Limit {
        /// The kind of item.
        what: &'static str,
        /// The maximum number of items.
        limit: usize,
    },
    /// The id's agent or boid has been removed, or the id comes from another crowd or flock.
    #[error("{0} has been removed, or belongs to another flock or crowd")]
    Gone(crate::Id),
    /// An index is out of range.
    #[error("there is no {what} {index}: there are {count}")]
    Index {
        /// The kind of item in the list.
        what: &'static str,
        /// The index that was given.
        index: usize,
        /// The length of the list.
        count: usize,
    },
    /// Too few items were given.
    #[error("there must be at least {least} {what}")]
    TooFew {
        /// The kind of item.
        what: &'static str,
        /// The minimum number of items.
        least: usize,
    },
    /// A tile's coordinates are outside the map.
    #[error("tile {tile:?} is outside the map of {} × {} tiles", sides[0], sides[1])]
    OffMap {
        /// The column and row that were given.
        tile: [i32; 2],
        /// The number of columns and rows in the map.
        sides: [usize; 2],
    },
    /// Tiles were edited, but the obstacles have no tile map.
    #[error("the obstacles have no tile map; add one with `Obstacles::with_tiles`")]
    NoTiles,

    /// A save is inconsistent.
    #[error("cannot load: {0}")]
    Save(&'static str),
}

/// The largest coordinate in a flock, a crowd or an obstacle. Squares of distances stay finite.
pub(crate) const MAX_COORDINATE: f32 = 1e12;

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    value: f32,
    rule: &'static str,
) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Number { name, value, rule })
}

pub(crate) fn finite(name: &'static str, values: &[f32]) -> Result<(), Error> {
    for &value in values {
        require(value.is_finite(), name, value, "finite")?;
    }
    Ok(())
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

pub(crate) fn valid_index(what: &'static str, index: usize, count: usize) -> Result<(), Error> {
    (index < count).then_some(()).ok_or(Error::Index { what, index, count })
}

pub(crate) fn in_world(name: &'static str, values: &[f32]) -> Result<(), Error> {
    for &value in values {
        require(value.abs() <= MAX_COORDINATE, name, value, "within 1e12 of zero")?;
    }
    Ok(())
}

/// Checks a length, speed or time. The range keeps products of a few such values finite.
pub(crate) fn size(name: &'static str, value: f32) -> Result<(), Error> {
    require((1e-6..=1e6).contains(&value), name, value, "from 1e-6 to 1e6")
}

pub(crate) fn size_or_zero(name: &'static str, value: f32) -> Result<(), Error> {
    let holds = value == 0.0 || (1e-6..=1e6).contains(&value);
    require(holds, name, value, "zero, or from 1e-6 to 1e6")
}
