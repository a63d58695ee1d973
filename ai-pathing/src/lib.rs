#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod budget;
mod error;
pub mod follow;
mod frontier;
pub mod graph;
pub mod grid;
mod hubs;
mod link;
pub mod moving_ai;
mod outcome;
#[cfg(feature = "polygons")]
pub mod polygons;
mod queue;

pub use budget::unlimited;
pub use error::{Error, ParseError};
pub use grid::{Cell, Grid};
pub use link::{Crossing, Link, LinkId};
pub use nalgebra;
pub use outcome::{Explanation, Hit, Outcome, OwnedPath, Path, Technique};
#[cfg(feature = "petgraph")]
pub use petgraph;
pub use queue::{IntoPlace, Map, Queue};
