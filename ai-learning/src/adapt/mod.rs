//! Adaptive game AI: changing the game's behaviour in response to results.
//!
//! | Type | Technique |
//! |---|---|
//! | [`Bandit`] | A multi-armed bandit, which finds the tactic that works against this player |
//! | [`Rulebase`] | Dynamic scripting, which reweights hand-written rules |
//! | [`Difficulty`] | Dynamic difficulty adjustment toward a target win rate |
//! | [`Worker`] | The response threshold model, which divides labour in a colony |

mod bandit;
mod difficulty;
mod labour;
mod scripting;

pub use bandit::{Bandit, BanditSettings, Explanation, Policy, Standing};
pub use difficulty::{Difficulty, DifficultySettings};
pub use labour::{LabourSettings, Worker};
pub use scripting::{Rulebase, RulebaseSettings};

/// The maximum number of tactics, rules or jobs.
pub const MAX_OPTIONS: usize = 65_536;
