//! The keys of `settings.toml`, where each is described.

use anyhow::Result;
use runner::within;
use serde::{Deserialize, Serialize};

/// Ticks in a second.
pub const TICKS: u32 = 30;

/// How much the AI makes of what it sees. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wits {
    /// It gives no thought to hidden traps.
    Blind,
    /// It suspects the tiles that its enemy crosses while armed.
    Suspicious,
    /// It also learns its enemy's habits.
    Learning,
}

/// The figures of the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "settings.toml describes each key")]
pub struct Settings {
    pub opponent: String,
    pub arena: String,
    pub mind: Wits,
    pub rounds: u32,
    pub round_seconds: f32,
    pub token_seconds: f32,
    pub strike_damage: u32,
    pub trap_damage: u32,
    pub snare_seconds: f32,
    pub token_points: u32,
    pub catch_points: u32,
    pub knockout_points: u32,
    pub lay_chance: f32,
    #[serde(default)]
    pub difficulty: super::Challenge,
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        within("rounds", self.rounds, 1..=25)?;
        within("round_seconds", self.round_seconds, 1.0..=600.0)?;
        within("token_seconds", self.token_seconds, 0.1..=600.0)?;
        within("strike_damage", self.strike_damage, 0..=100)?;
        within("trap_damage", self.trap_damage, 0..=100)?;
        within("snare_seconds", self.snare_seconds, 0.1..=60.0)?;
        within("token_points", self.token_points, 0..=1000)?;
        within("catch_points", self.catch_points, 0..=1000)?;
        within("knockout_points", self.knockout_points, 0..=1000)?;
        within("lay_chance", self.lay_chance, 0.001..=1.0)
    }
}

/// The whole ticks nearest to some seconds.
pub(super) fn ticks(seconds: f32) -> u32 {
    (seconds * TICKS as f32 + 0.5) as u32
}
