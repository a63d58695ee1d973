//! Changing what the game does in answer to how things go.

mod bandit;
mod difficulty;
mod labour;
mod scripting;

pub use bandit::{Bandit, BanditSettings, Explanation, Policy, Standing};
pub use difficulty::{Difficulty, DifficultySettings};
pub use labour::{LabourSettings, Worker};
use rand::{Rng, RngExt};
pub use scripting::{Rulebase, RulebaseSettings};

/// The most tactics, rules or jobs.
pub const MAX_OPTIONS: usize = 65_536;

/// Draws a position in proportion to its weight. `None` if no weight is above 0.
fn draw(
    weights: impl Iterator<Item = f32> + Clone,
    rng: &mut (impl Rng + ?Sized),
) -> Option<usize> {
    let mut left = rng.random::<f64>() * weights.clone().map(f64::from).sum::<f64>();
    let mut last = None;
    for (index, weight) in weights.enumerate().filter(|entry| entry.1 > 0.0) {
        (left, last) = (left - f64::from(weight), Some(index));
        if left < 0.0 {
            break;
        }
    }
    last
}
