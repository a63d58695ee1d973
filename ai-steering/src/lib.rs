#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod behaviour;
mod body;
mod error;
mod index;
pub mod pheromone;
mod vector;

pub use body::Body;
pub use error::Error;
pub use index::SpatialIndex;
pub use vector::{Point, Vector};
pub use {nalgebra, rand};
