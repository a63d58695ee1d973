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

/// A budget that does not run out in one call. Pass it as `&mut unlimited()` to let a search finish
/// at once; [`Settings::max_nodes`](planning::Settings::max_nodes) still bounds the search.
///
/// ```
/// use ai_fsm::goap::{Goal, Planner};
/// use ai_fsm::planning::{Action, Condition, Effect, Outcome, Search, Settings, Variable};
///
/// let planner: Planner = Planner::new(
///     [Action::new("chop", ()).effect(Effect::add("wood", 1))],
///     [Goal::new("stock", [Condition::at_least("wood", 30)])],
///     Settings { variables: vec![Variable::new("wood", 0)], ..Settings::default() },
/// )?;
/// let mut search = Search::new();
/// search.start(&planner, &planner.initial_state(), "stock")?;
/// assert_eq!(search.run(&planner, &mut ai_fsm::unlimited()), Outcome::Found);
/// # Ok::<(), ai_fsm::Error>(())
/// ```
pub fn unlimited() -> u32 {
    u32::MAX
}
