//! Difficulty that steers toward a chosen win rate.

use std::fmt;

use crate::Error;
use crate::error::{SHARE, within};
use crate::saved::saved;

/// How a [`Difficulty`] moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DifficultySettings {
    /// How often the player should win, from 0.01 to 0.99.
    pub win_rate: f32,
    /// The level for a new player, from 0 to 1.
    pub start: f32,
    /// How far a result moves the level once it has settled, from 0.001 to 1. The first results move it
    /// further. A larger step follows a player who improves, and a smaller one is noticed less.
    pub step: f32,
}

impl Default for DifficultySettings {
    fn default() -> Self {
        Self { win_rate: 0.6, start: 0.4, step: 0.04 }
    }
}

/// A level from 0 to 1, which the game turns into harder play. A win raises it and a loss lowers it,
/// by amounts that balance exactly at the chosen win rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difficulty {
    settings: DifficultySettings,
    level: f32,
    /// The recent win rate.
    recent: f32,
    results: u32,
}

saved!(Difficulty { settings: DifficultySettings, level: f32, recent: f32, results: u32 });

impl Difficulty {
    /// The difficulty for a new player.
    pub fn new(settings: DifficultySettings) -> Result<Self, Error> {
        let new = Self { settings, level: settings.start, recent: settings.win_rate, results: 0 };
        new.check().map(|()| new)
    }

    /// From 0 for the easiest to 1 for the hardest. If it stays at either end, the game's range is too
    /// narrow for this player.
    pub fn level(&self) -> f32 {
        self.level
    }

    /// The player's win rate over the last few dozen results.
    pub fn recent_win_rate(&self) -> f32 {
        self.recent
    }

    /// How near it is to having settled, from 0 to 1.
    pub fn confidence(&self) -> f32 {
        if self.results == 0 { 0.0 } else { self.settings.step / self.step() }
    }

    /// Learns a result: 1 or `true` if the player won, 0 if not, or anything between.
    pub fn observe(&mut self, won: impl Into<f32>) -> Result<(), Error> {
        let won = won.into();
        within("the result", won, SHARE)?;
        self.level = (self.level + self.step() * (won - self.settings.win_rate)).clamp(0.0, 1.0);
        self.results = self.results.saturating_add(1);
        self.recent += (won - self.recent) / (self.results.min(30) + 1) as f32;
        Ok(())
    }

    fn step(&self) -> f32 {
        (1.2 / (self.results as f32 + 4.0)).max(self.settings.step)
    }

    fn check(&self) -> Result<(), Error> {
        within("win_rate", self.settings.win_rate, 0.01..=0.99)?;
        within("start", self.settings.start, SHARE)?;
        within("step", self.settings.step, 0.001..=1.0)?;
        within("the level", self.level, SHARE).and(within(
            "the recent win rate",
            self.recent,
            SHARE,
        ))
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "level {:.2}: the player wins {:.0}%, and should win {:.0}%",
            self.level,
            100.0 * self.recent,
            100.0 * self.settings.win_rate
        )
    }
}
