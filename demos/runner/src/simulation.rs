//! What a game's rules must offer.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Assets, SaveFormat, TextFile};

/// The fixed facts of a game.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    /// The name of its program, which its saves carry.
    pub name: &'static str,
    /// Ticks in a second of game time.
    pub ticks_per_second: u32,
    /// The version of its saves' format.
    pub save_version: u32,
    /// Its embedded files, by name. One is `settings.toml`.
    pub assets: &'static [(&'static str, &'static str)],
    /// The names of its bots. The first plays unless another is asked for.
    pub bots: &'static [&'static str],
    /// The settings that shape a new game, and cannot change in one that is under way.
    pub starting_settings: &'static [&'static str],
}

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It goes on.
    Running,
    /// The player has won.
    Won,
    /// The player has lost.
    Lost,
}

/// A game's rules and state. It reads no clock and no file, so the same seed, settings and commands
/// always give the same game, and what it serialises is all that it needs to go on.
pub trait Simulation: Serialize + DeserializeOwned + 'static {
    /// The fixed facts.
    const GAME: Game;

    /// The keys of `settings.toml`.
    type Settings: Serialize + DeserializeOwned;
    /// What a player or a bot can ask for.
    type Command;
    /// A bot with its state.
    type Bot: Serialize + DeserializeOwned;
    /// The figures that `sim` prints.
    type Stats: Serialize;

    /// How saves are written and read. Override it with [`compile_saves!`](crate::compile_saves).
    fn save_format() -> SaveFormat<Self> {
        SaveFormat::default()
    }

    /// A new game, on `map` if one was given.
    fn new(
        seed: u64,
        settings: Self::Settings,
        assets: &Assets,
        map: Option<&TextFile>,
    ) -> Result<Self>;

    /// Another game with the same settings, rules and given map.
    fn again(&self, seed: u64) -> Result<Self>;

    /// The settings in force.
    fn settings(&self) -> &Self::Settings;

    /// Takes up new settings and any [replaced](Assets::replaced) files. An error changes nothing.
    fn reload(&mut self, settings: Self::Settings, assets: &Assets) -> Result<()>;

    /// Checks a state that was just loaded, so that a bad one is an error and not a later panic,
    /// and rebuilds whatever is not saved.
    fn restore(&mut self) -> Result<()>;

    /// The bot with this name, which is one of [`Game::bots`].
    fn bot(&self, name: &str) -> Self::Bot;

    /// Adds the bot's commands for the next tick.
    fn play(&self, bot: &mut Self::Bot, commands: &mut Vec<Self::Command>);

    /// Applies commands without advancing time, for orders that are given in a pause. The game
    /// must be fit to save afterwards, and its events must be only those of these commands.
    fn apply(&mut self, commands: &[Self::Command]);

    /// Applies the commands, and advances one tick.
    fn tick(&mut self, commands: &[Self::Command]);

    /// How the game stands.
    fn outcome(&self) -> Outcome;

    /// Whether ticking stops. A world that runs on after it is lost says no.
    fn is_over(&self) -> bool {
        self.outcome() != Outcome::Running
    }

    /// The figures that `sim` prints.
    fn stats(&self) -> Self::Stats;
}
