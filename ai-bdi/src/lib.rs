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
mod running;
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
