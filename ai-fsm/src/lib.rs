#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod draw;
mod error;
pub mod finite;
pub mod fuzzy;
mod name;
mod reading;
mod status;
pub mod tasks;
#[cfg(feature = "ron")]
mod text;
mod time;
pub mod tree;
pub mod utility;

pub use error::{Error, ParseError};
pub use name::{Name, Never, Numbered, Set};
pub use rand;
pub use reading::{Curve, Reading};
pub use status::Status;
