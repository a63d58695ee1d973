//! The keys of `settings.toml`, where each is described.

use anyhow::Result;
use runner::within;
use serde::{Deserialize, Serialize};

/// The most aliens alive at once.
pub const MAX_ALIENS: u32 = 50_000;

/// The kind of level to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// One field.
    Open,
    /// Rooms joined by a few doorways.
    Rooms,
}

/// What aliens can tell each other. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Signals {
    /// Nothing.
    None,
    /// Blue marks, left in flight.
    Blue,
    /// Red marks, left in attack.
    Red,
    /// A wider sense of smell, and screams.
    All,
}

/// The figures of the game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "settings.toml describes each key")]
pub struct Settings {
    pub aliens: u32,
    pub level: Layout,
    pub signals: Signals,
    pub mark_seconds: f32,
    pub view_radius: f32,
    pub scent_radius: f32,
    pub wide_scent_radius: f32,
    pub scream_range: f32,
    pub player_speed: f32,
    pub alien_speed: f32,
    pub wander_pace: f32,
    pub bite: f32,
    pub wave_seconds: f32,
    pub wave_growth: u32,
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        within("aliens", self.aliens, 0..=MAX_ALIENS)?;
        within("mark_seconds", self.mark_seconds, 0.0..=f32::INFINITY)?;
        within("view_radius", self.view_radius, 1.0..=50.0)?;
        within("scent_radius", self.scent_radius, 0.0..=20.0)?;
        within("wide_scent_radius", self.wide_scent_radius, 0.0..=20.0)?;
        within("scream_range", self.scream_range, 0.0..=100.0)?;
        within("player_speed", self.player_speed, 0.0..=20.0)?;
        within("alien_speed", self.alien_speed, 0.0..=20.0)?;
        within("wander_pace", self.wander_pace, 0.0..=1.0)?;
        within("bite", self.bite, 0.0..=100.0)?;
        within("wave_seconds", self.wave_seconds, 1.0..=f32::INFINITY)?;
        within("wave_growth", self.wave_growth, 0..=MAX_ALIENS)
    }

    /// How far marks are sensed under the signals in force.
    pub fn smell(&self) -> f32 {
        if self.signals == Signals::All { self.wide_scent_radius } else { self.scent_radius }
    }
}
