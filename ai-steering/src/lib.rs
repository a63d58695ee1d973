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
mod lanes;
mod lattice;
mod obstacles;
pub mod pheromone;
#[cfg(feature = "serde")]
mod unlimited;
pub mod vector;
mod vehicle;

pub use body::Body;
pub use error::Error;
pub use ids::Id;
pub use index::SpatialIndex;
pub use lanes::Instructions;
pub use obstacles::{Obstacles, Shape, ShapeId, Tile, Tiles};
pub use vector::{Point, Vector};
pub use vehicle::Vehicle;
pub use {nalgebra, rand};
