#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
pub mod finite;
mod name;
#[cfg(feature = "ron")]
mod text;

pub use error::{Error, ParseError};
pub use name::{Name, Never, Set};
pub use rand;
