//! What can be wrong with the data that a mesh is made from.

use crate::{LinkId, VolumeId};

/// Input that was refused where it entered. A refused edit changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, or a number of a shape or link, that is NaN or out of range.
    #[error("{name} is {value}, but must be {rule}")]
    Number {
        /// The setting.
        name: &'static str,
        /// The value that it was given.
        value: f32,
        /// The values that it may have.
        rule: &'static str,
    },
    /// A vertex with a NaN or infinite coordinate. Vertices count from 0.
    #[error("vertex {index} is {position:?}, which is not finite")]
    Vertex {
        /// Its index in the slice that was given.
        index: usize,
        /// Its coordinates.
        position: [f32; 3],
    },
    /// A triangle or polygon that names a vertex past the end of the slice.
    #[error("face {face} uses vertex {index}, but there are only {vertices} vertices")]
    VertexIndex {
        /// The index of the triangle or polygon.
        face: usize,
        /// The vertex that it names.
        index: u32,
        /// The number of vertices.
        vertices: usize,
    },
    /// An imported polygon, by index, that is not convex when seen from above.
    #[error("polygon {0} is not convex when seen from above")]
    ConcavePolygon(usize),
    /// An imported mesh whose areas do not match its polygons.
    #[error("there are {polygons} polygons, but {areas} areas")]
    AreaCount {
        /// The number of polygons.
        polygons: usize,
        /// The number of areas.
        areas: usize,
    },
    /// An area type that does not exist.
    #[error("area {0} does not exist: areas are numbered from 0 to 31")]
    Area(u8),
    /// A convex shape with no points.
    #[error("a convex shape needs at least one point")]
    EmptyShape,
    /// A level that covers too many voxel columns or tiles for one bake.
    #[error(
        "at a cell size of {cell_size} the level covers more than {limit} tiles of {tile_size} × \
         {tile_size} cells; use a larger cell size, or stream the tiles"
    )]
    TooManyCells {
        /// The cell size in use.
        cell_size: f32,
        /// The tile size in use.
        tile_size: u32,
        /// The most tiles of that size that one bake may cover.
        limit: usize,
    },
    /// Geometry so far from the origin that an `f32` cannot tell neighbouring cells apart well.
    #[error(
        "the level reaches {distance} from the origin, but a cell size of {cell_size} allows {limit}"
    )]
    TooFar {
        /// The largest coordinate.
        distance: f32,
        /// The cell size in use.
        cell_size: f32,
        /// The largest coordinate that is allowed.
        limit: f32,
    },
    /// More of something than is allowed.
    #[error("there can be at most {limit} {what}")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// How much there may be.
        limit: usize,
    },
    /// An index into [`Settings::agents`](crate::Settings::agents) that is out of range.
    #[error("the mesh has no agent size {0}")]
    UnknownAgent(u8),
    /// A volume that was removed, or that belongs to another mesh.
    #[error("the mesh has no volume {}", .0.number())]
    UnknownVolume(VolumeId),
    /// A link that was removed, or that belongs to another mesh.
    #[error("the mesh has no link {}", .0.number())]
    UnknownLink(LinkId),
    /// A tile that was baked for a mesh with another grid or other agent sizes.
    #[error("tile {0:?} was baked for a mesh with another grid or other agent sizes")]
    ForeignTile([i32; 2]),
    /// A save that contradicts itself.
    #[error("cannot load: {0}")]
    Save(&'static str),
}

/// Refuses `value` unless it is finite and `is_valid`.
pub(crate) fn check_number(
    name: &'static str,
    value: f32,
    is_valid: bool,
    rule: &'static str,
) -> Result<(), Error> {
    if is_valid && value.is_finite() { Ok(()) } else { Err(Error::Number { name, value, rule }) }
}

/// Refuses a coordinate whose square could overflow.
pub(crate) fn check_coordinates(name: &'static str, values: &[f32]) -> Result<(), Error> {
    for &value in values {
        check_number(name, value, value.abs() <= 1e9, "from -1e9 to 1e9")?;
    }
    Ok(())
}

pub(crate) fn check_limit(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    if count <= limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
}

#[cfg(feature = "serde")]
pub(crate) fn check_save(is_valid: bool, cause: &'static str) -> Result<(), Error> {
    if is_valid { Ok(()) } else { Err(Error::Save(cause)) }
}
