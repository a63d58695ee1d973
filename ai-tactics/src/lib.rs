#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bits;
mod claims;
mod distances;
mod error;
mod fog;
mod fov;
mod geometry;
mod grid;
pub mod influence;
mod occupancy;
pub mod perception;
mod places;
mod point_index;
mod polygon;
mod precompiled;
pub mod query;
mod saved;
mod space;
#[cfg(feature = "ron")]
mod text;

pub use claims::Claims;
pub use distances::Distances;
pub use error::{Error, ParseError};
pub use fog::{Fog, Visibility};
pub use fov::FieldOfView;
pub use geometry::{MAX_COORDINATE, Point, Up, Vector};
pub use grid::Grid;
pub use nalgebra;
pub use occupancy::{OccupancyMap, OccupancySettings};
pub use places::Places;
pub use polygon::VisibilityPolygon;
pub use space::{Peak, Space};

/// A budget that no single call uses up. Pass it as `&mut unlimited()`.
pub fn unlimited() -> u32 {
    u32::MAX
}
