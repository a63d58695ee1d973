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

/// A budget that no realistic engine uses up. Pass it as `&mut unlimited()` to let
/// [`Engine::check`] finish. The check's work can grow exponentially with the number of inputs, so
/// give a smaller budget to rule files that you do not trust.
///
/// ```
/// let engine = ai_fuzzy::Model::new("empty").output("alarm", 0.0..=1.0, []).build()?;
/// let findings = engine.check(&mut ai_fuzzy::unlimited());
/// assert_eq!(findings[0].to_string(), "no rule ever fires for `alarm`");
/// # Ok::<(), ai_fuzzy::Error>(())
/// ```
pub fn unlimited() -> u32 {
    u32::MAX
}
