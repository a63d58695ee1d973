//! The errors that refuse invalid input.

use crate::grid::{MAX_CELLS, MAX_COST, MAX_SIDE, MIN_COST};

/// Invalid input, refused by the call that received it. A refused edit changes nothing.
///
/// A search that finds no path is not an error: see [`Outcome`](crate::Outcome).
///
/// ```
/// use ai_pathing::{Error, Grid};
///
/// let mut grid = Grid::new(8, 8)?;
/// assert_eq!(grid.set_open([8, 0], false), Err(Error::OffMap(8, 0)));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A grid whose width and height are out of range.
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
    /// The x and y of a cell that is outside the grid.
    #[error("cell ({0}, {1}) is off the map")]
    OffMap(i32, i32),
    /// The x, y and cost of a cell whose cost is NaN or out of range.
    #[error("cell ({0}, {1}) costs {2}, but a cost is from {MIN_COST} to {MAX_COST}")]
    CellCost(i32, i32, f32),
    /// A setting or an argument that is out of range.
    #[error("{name} is {value}, but must be {rule}")]
    Number {
        /// The name of the setting or argument.
        name: &'static str,
        /// The value that was given.
        value: f32,
        /// The values that are allowed.
        rule: &'static str,
    },
    /// The two nodes and the cost of a graph edge whose cost is negative, NaN or infinite.
    #[error("the edge from node {0} to node {1} costs {2}, but a cost is finite and not negative")]
    EdgeCost(usize, usize, f64),
    /// Malformed geometry: a boundary, an obstacle, a link or a waypoint.
    #[error("{item} {cause}")]
    Invalid {
        /// Which item is malformed, such as `obstacle 3`.
        item: String,
        /// What is wrong with it.
        cause: String,
    },
    /// Input that exceeds one of the crate's size limits.
    #[error("there can be at most {limit} {what}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The largest count that is allowed.
        limit: usize,
    },
    /// An id of a link that was removed, or that belongs to another map.
    #[error("the map has no link {}", .0.0)]
    UnknownLink(crate::LinkId),
    /// An id of an obstacle that was removed, or that belongs to another scene.
    #[cfg(feature = "polygons")]
    #[error("obstacle {} is not in the scene", .0.0)]
    UnknownObstacle(crate::polygons::ObstacleId),
    /// A [`Places`](crate::grid::Places) handle that this navigator did not create.
    #[error("these places were not added to this navigator")]
    UnknownPlaces,
    /// A [`grid::Index`](crate::grid::Index) was requested for a grid that has enabled links.
    #[error("an index cannot be built for a grid that has enabled links")]
    IndexWithLinks,
    /// A save or a cache that is damaged, belongs to another map, or has an unknown format version.
    #[error("cannot load: {0}")]
    Save(String),
}

pub(crate) fn check_limit(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    if count > limit {
        return Err(Error::Limit { what, limit });
    }
    Ok(())
}

/// Refuses a saved `what` whose format version is not the `known` one.
pub(crate) fn check_version(what: &str, found: u32, known: u32) -> Result<(), Error> {
    if found == known {
        return Ok(());
    }
    Err(Error::Save(format!("the {what} has format version {found}, and {known} is known")))
}

/// A syntax error in a text file. Displays as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
pub struct ParseError {
    /// The file name that was passed to the reader.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}
