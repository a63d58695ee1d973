#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod behaviour;
mod body;
mod cells;
pub mod crowd;
mod error;
pub mod flock;
pub mod formation;
mod ids;
mod index;
#[cfg(feature = "serde")]
mod infinity;
mod obstacles;
pub mod pheromone;
mod simd;
mod spatial_hash;
pub mod vector;
mod vehicle;

pub use body::Body;
pub use error::Error;
pub use ids::Id;
pub use index::SpatialIndex;
pub use obstacles::{Obstacles, Shape, ShapeId, Tile, Tiles};
pub use simd::Instructions;
pub use vector::{Point, Vector};
pub use vehicle::Vehicle;
pub use {nalgebra, rand};
