#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// From the bottom up: terms and bindings; beliefs, plans and programs; the solver; the operations
// on an agent; the standard library; the reasoning cycle; and the society that games use.
mod agent;
mod beliefs;
mod bindings;
mod changes;
mod collections;
mod cycle;
mod error;
mod explain;
mod extras;
mod host;
mod intention;
mod literal;
mod mind;
mod parse;
mod plan;
mod post;
mod program;
#[cfg(feature = "serde")]
mod saved;
mod settings;
mod shared;
mod society;
mod solver;
mod stdlib;
mod term;

pub use error::{Error, Failure, ParseError};
pub use explain::{Explanation, IntentionReport, PlanReport};
pub use host::{ActionId, AgentId, Call, Host, Outcome, Request};
pub use mind::Counts;
pub use post::{Message, Performative};
pub use program::{Program, Source};
pub use settings::Settings;
pub use society::Society;
pub use term::Term;

/// A budget that does not run out in practice, for the cycles or the work of [`Society::run`] and
/// [`Society::run_within`]. Pass it as `&mut unlimited()`. A script that never sleeps then keeps
/// the call busy for minutes, so give a real budget to scripts that you do not trust.
///
/// ```
/// use ai_bdi::{Program, Settings, Society, unlimited};
///
/// let mut society = Society::new(1, Settings::default())?;
/// let agent = society.add("a", &Program::parse("a.asl", "!g. +!g <- walk; walk; walk.")?)?;
/// society.run(agent, &mut (), &mut unlimited());
/// assert_eq!(society.counts(agent).actions, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn unlimited() -> u32 {
    u32::MAX
}
