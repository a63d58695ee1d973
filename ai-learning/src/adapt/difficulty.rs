//! Dynamic difficulty adjustment by stochastic approximation (Robbins and Monro, 1951).

use std::fmt;

use crate::Error;
use crate::error::{UNIT_INTERVAL, within};
use crate::saved::saved;

/// Settings for a [`Difficulty`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DifficultySettings {
    /// The target fraction of games that the player wins. From 0.01 to 0.99. The default is 0.6.
    pub win_rate: f32,
    /// The level for a new player. From 0 to 1. The default is 0.4.
    pub start: f32,
    /// The long-run step size: a result moves the level by this × (result − `win_rate`). From 0.001
    /// to 1. The default is 0.04.
    ///
    /// The first results use larger steps. A large step follows a player who improves, and a small
    /// one is less noticeable.
    pub step: f32,
}

impl Default for DifficultySettings {
    fn default() -> Self {
        Self { win_rate: 0.6, start: 0.4, step: 0.04 }
    }
}

/// Dynamic difficulty adjustment (DDA): a level from 0 to 1, which the game maps to harder play.
///
/// A win raises the level and a loss lowers it, by amounts that balance at the target win rate. The
/// step starts large and shrinks, as in stochastic approximation (Robbins and Monro, 1951).
///
/// ```
/// use ai_learning::adapt::{Difficulty, DifficultySettings};
///
/// let mut difficulty = Difficulty::new(DifficultySettings::default())?;
/// for _game in 0..100 {
///     let player_won = difficulty.level() < 0.7; // This player wins below level 0.7.
///     difficulty.observe(player_won)?;
/// }
/// assert!((difficulty.level() - 0.7).abs() < 0.05);
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[doc(alias = "DDA", alias = "dynamic difficulty adjustment")]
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
    /// Creates the difficulty for a new player.
    ///
    /// # Errors
    /// [`Error::Number`] names a setting that is out of range.
    pub fn new(settings: DifficultySettings) -> Result<Self, Error> {
        let new = Self { settings, level: settings.start, recent: settings.win_rate, results: 0 };
        new.check().map(|()| new)
    }

    /// The current level, from 0 (easiest) to 1 (hardest). If it stays at either end, the game's
    /// range of difficulty is too narrow for this player.
    pub fn level(&self) -> f32 {
        self.level
    }

    /// The player's win rate, as a moving average over about 30 results.
    pub fn recent_win_rate(&self) -> f32 {
        self.recent
    }

    /// How far the step has shrunk toward its long-run size, from 0 to 1.
    pub fn confidence(&self) -> f32 {
        if self.results == 0 { 0.0 } else { self.settings.step / self.step() }
    }

    /// Records a result: 1 or `true` if the player won, 0 or `false` if not, or any value between.
    ///
    /// # Errors
    /// [`Error::Number`] if `won` is not from 0 to 1.
    pub fn observe(&mut self, won: impl Into<f32>) -> Result<(), Error> {
        let won = won.into();
        within("the result", won, UNIT_INTERVAL)?;
        self.level = (self.level + self.step() * (won - self.settings.win_rate)).clamp(0.0, 1.0);
        self.results = self.results.saturating_add(1);
        self.recent += (won - self.recent) / (self.results.min(30) + 1) as f32;
        Ok(())
    }

    /// The step size: 0.3 at first, then falling as 1/n to the configured step.
    fn step(&self) -> f32 {
        (1.2 / (self.results as f32 + 4.0)).max(self.settings.step)
    }

    fn check(&self) -> Result<(), Error> {
        within("win_rate", self.settings.win_rate, 0.01..=0.99)?;
        within("start", self.settings.start, UNIT_INTERVAL)?;
        within("step", self.settings.step, 0.001..=1.0)?;
        within("the level", self.level, UNIT_INTERVAL)?;
        within("the recent win rate", self.recent, UNIT_INTERVAL)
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
