#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod activation;
mod batch;
mod check;
mod combs;
mod compile;
mod defuzz;
mod engine;
mod error;
mod evaluator;
mod explain;
mod formats;
mod formula;
mod kernel;
mod lanes;
mod membership;
mod model;
mod names;
mod norm;
mod rule;
#[cfg(feature = "serde")]
mod saved;
mod shape;
mod tuning;

pub use activation::{Activation, Comparison};
pub use batch::Batch;
pub use check::Finding;
pub use combs::{Combs, CombsFit};
pub use engine::{Engine, InputId, OutputId};
pub use error::{Error, ParseError};
pub use evaluator::Evaluator;
pub use explain::{Explanation, Reading};
pub use model::{Defuzzifier, Model, Output, RuleBlock, Set, Variable};
pub use norm::{SNorm, TNorm};
pub use shape::{Footprint, Lower, Shape};
pub use tuning::Parameter;
