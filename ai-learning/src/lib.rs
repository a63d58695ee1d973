#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod adapt;
mod error;
pub mod places;
pub mod predict;
mod saved;
pub mod traits;

pub use error::Error;
pub use rand;
