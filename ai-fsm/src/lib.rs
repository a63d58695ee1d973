#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod blackboard;
mod comparison;
mod draw;
mod error;
mod fingerprint;
pub mod finite;
pub mod fuzzy;
pub mod goap;
pub mod htn;
mod leaf;
pub mod messages;
mod name;
pub mod planning;
mod reading;
mod status;
pub mod tasks;
#[cfg(feature = "ron")]
mod text;
mod time;
pub mod tree;
pub mod utility;
mod value;

pub use blackboard::{Blackboard, HasBlackboard, Key, Operand};
pub use comparison::{Comparison, Relation};
pub use error::{Error, ParseError};
pub use leaf::{Arguments, Bindings, Leaf, MAX_ARGUMENTS, Signature};
pub use name::{Name, Never, Numbered, Set};
pub use rand;
pub use reading::{Curve, Reading};
pub use status::Status;
#[cfg(feature = "ron")]
pub use text::Parameter;
pub use value::{Field, Scalar, Type, Value};
