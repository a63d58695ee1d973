#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
mod frontier;
pub mod graph;
pub mod grid;
mod hubs;
pub mod moving_ai;
mod outcome;
pub mod polygons;
mod queue;

pub use error::{Error, ParseError};
pub use grid::{Cell, Grid};
pub use outcome::{Explanation, Hit, Outcome, Path, Technique};
pub use queue::{Map, Queue};
pub use {nalgebra, petgraph};
