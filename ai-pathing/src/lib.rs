#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
mod frontier;
pub mod grid;
pub mod moving_ai;
mod outcome;

pub use error::{Error, ParseError};
pub use grid::{Cell, Grid};
pub use nalgebra;
pub use outcome::{Explanation, Outcome, Path, Technique};
