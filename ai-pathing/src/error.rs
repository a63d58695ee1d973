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
    Setting {
        /// The setting.
        name: &'static str,
        /// What it was given.
        value: f32,
        /// What it may be.
        rule: &'static str,
    },
    /// A save that contradicts itself, or is of a version that this crate does not know.
    #[error("cannot load: {0}")]
    Save(String),
}

/// Refuses a saved `what` that a later version of this crate wrote.
#[cfg(feature = "serde")]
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
