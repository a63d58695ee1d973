//! Changing what the game does in answer to how things go.

mod bandit;
mod difficulty;
mod labour;
mod scripting;

pub use bandit::{Bandit, BanditSettings, Explanation, Policy, Standing};
pub use difficulty::{Difficulty, DifficultySettings};
pub use labour::{LabourSettings, Worker};
pub use scripting::{Rulebase, RulebaseSettings};

/// The most tactics, rules or jobs.
pub const MAX_OPTIONS: usize = 65_536;
