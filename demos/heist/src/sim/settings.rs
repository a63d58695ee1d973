//! The keys of `settings.toml`, where each is described.

use anyhow::Result;
use runner::within;
use serde::{Deserialize, Serialize};

/// How guards choose where to look for a thief whom they have lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchMethod {
    /// Where the occupancy map says that the thief probably is.
    Occupancy,
    /// At random, among the places that the thief could have reached.
    Random,
}

/// The figures of the game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "settings.toml describes each key")]
pub struct Settings {
    pub guards: usize,
    pub coins: u8,
    pub search: SearchMethod,
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        within("guards", self.guards, 0..=400)?;
        within("coins", self.coins, 0..=20)
    }
}
