#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod beliefs;
mod bindings;
mod error;
mod explain;
mod host;
mod intention;
mod literal;
mod machine;
mod mind;
mod parse;
mod post;
mod program;
mod running;
#[cfg(feature = "serde")]
mod saved;
mod settings;
mod society;
mod term;

pub use error::{Error, Failure, ParseError};
pub use explain::{Explanation, IntentionReport, PlanReport};
pub use host::{ActionId, AgentId, Call, Host, Outcome};
pub use mind::Counts;
pub use post::{Message, Performative};
pub use program::Program;
pub use settings::Settings;
pub use society::Society;
pub use term::Term;
