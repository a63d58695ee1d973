//! What can be wrong with the data that a map is made from.

use crate::grid::{MAX_CELLS, MAX_COST, MAX_SIDE, MIN_COST};

/// Data that was refused where it entered. A refused edit changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A grid with no cells, or too many.
    #[error(
        "a grid of {0} × {1} is refused: a side is 1 to {MAX_SIDE} cells, \
         and there are at most {MAX_CELLS} in all"
    )]
    GridSize(usize, usize),
    /// A slice that does not hold one value for each cell.
    #[error("the grid has {expected} cells, but {found} were given")]
    CellCount {
        /// Width times height.
        expected: usize,
        /// The slice's length.
        found: usize,
    },
    /// An edit to a cell that the grid does not have.
    #[error("cell ({0}, {1}) is off the map")]
    OffMap(i32, i32),
    /// A cell's cost that is NaN or out of range.
    #[error("cell ({0}, {1}) costs {2}, but a cost is from {MIN_COST} to {MAX_COST}")]
    CellCost(i32, i32, f32),
    /// A number that cannot be used, with the name of its setting.
    #[error("{name} is {value}, but must be {rule}")]
    Number {
        /// The setting.
        name: &'static str,
        /// What it was given.
        value: f32,
        /// What it may be.
        rule: &'static str,
    },
    /// An edge of a graph whose cost is negative, NaN or infinite.
    #[error("the edge from node {0} to node {1} costs {2}, but a cost is finite and not negative")]
    EdgeCost(usize, usize, f64),
    /// A boundary, an obstacle or a waypoint that cannot be used.
    #[error("{item} {cause}")]
    Invalid {
        /// Which one, such as `obstacle 3`.
        item: String,
        /// What is wrong with it.
        cause: String,
    },
    /// More of something than is allowed.
    #[error("there can be at most {limit} {what}")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// How much there may be.
        limit: usize,
    },
    /// An id of a link that was removed, or that belongs to another map.
    #[error("the map has no link {}", .0.0)]
    UnknownLink(crate::LinkId),
    /// A save that contradicts itself, or is of a version that this crate does not know.
    #[error("cannot load: {0}")]
    Save(String),
}

pub(crate) fn check_limit(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    (count <= limit).then_some(()).ok_or(Error::Limit { what, limit })
}

/// Refuses a saved `what` that another version of this crate wrote.
pub(crate) fn check_version(what: &str, found: u32, known: u32) -> Result<(), Error> {
    if found == known {
        return Ok(());
    }
    Err(Error::Save(format!("the {what} has format version {found}, and {known} is known")))
}

/// A mistake in a text file. Prints as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
pub struct ParseError {
    /// The name that the reader was given.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}
