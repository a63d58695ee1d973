//! Adaptive difficulty: the AI hesitates for as long as lets the player win half of the rounds.
//!
//! It never cheats the other way, so at the top level it plays exactly as it does without this.

use ai_learning::adapt::{Difficulty, DifficultySettings};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Bout, OPPONENT, PLAYER, STEP_TICKS};

/// The pause before each of the AI's actions at level 0, in ticks. It then walks at a third of the
/// player's speed.
const LONGEST_PAUSE: f32 = 2.0 * STEP_TICKS as f32;

/// The values of the setting `difficulty`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Challenge {
    /// The AI always plays as well as it can.
    #[default]
    Full,
    /// It slows down while the player loses rounds, and speeds up while the player wins them.
    Adaptive,
}

/// How much the AI is held back, and what that was learnt from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handicap {
    /// The level, from 0 for the slowest to 1 for full speed.
    pub difficulty: Difficulty,
    /// The rounds that it has learnt from, in all matches.
    pub rounds: u32,
    /// The ticks that the AI must still wait.
    pause: f32,
}

impl Handicap {
    /// The handicap for a new player, if the `challenge` has one.
    pub(super) fn new(challenge: Challenge) -> Result<Option<Self>> {
        // A match is only five rounds, so each one moves the level further than is usual.
        let difficulty =
            Difficulty::new(DifficultySettings { win_rate: 0.5, start: 0.7, step: 0.08 })?;
        Ok((challenge == Challenge::Adaptive).then_some(Self { difficulty, rounds: 0, pause: 0.0 }))
    }

    /// Whether the AI, whose body is ready, must let this tick pass.
    pub(super) fn hesitates(&mut self) -> bool {
        let waits = self.pause >= 1.0;
        self.pause += if waits { -1.0 } else { LONGEST_PAUSE * (1.0 - self.difficulty.level()) };
        waits
    }

    /// Call it after each tick of a round. It learns from the round if that has just ended.
    pub(super) fn observe(&mut self, bout: &Bout) {
        let Some(points) = bout.results.last().filter(|_| bout.resting) else { return };
        let result: f32 = match points[PLAYER].cmp(&points[OPPONENT]) {
            std::cmp::Ordering::Greater => 1.0,
            std::cmp::Ordering::Equal => 0.5,
            std::cmp::Ordering::Less => 0.0,
        };
        // It fails only on a result outside 0 to 1.
        _ = self.difficulty.observe(result);
        self.rounds = self.rounds.saturating_add(1);
        self.pause = 0.0;
    }
}
