//! The keys of `settings.toml`, where each is described.

use anyhow::Result;
use runner::within;
use serde::{Deserialize, Serialize};

/// The longest side of a map.
pub const MAX_SIZE: u32 = 2048;

/// The figures of the colony.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "settings.toml describes each key")]
pub struct Settings {
    pub units: u32,
    pub size: u32,
    pub doorway: u32,
    pub speed: f32,
    pub path_budget: u32,
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        within("units", self.units, 1..=30_000)?;
        within("size", self.side(), 64..=MAX_SIZE)?;
        within("doorway", self.doorway, 1..=12)?;
        within("speed", self.speed, 1.0..=super::TOP_SPEED)?;
        within("path_budget", self.path_budget, 1000..=10_000_000)
    }

    /// The side of a generated map.
    pub(super) fn side(&self) -> u32 {
        let fitting = 512.0 * (self.units.max(2000) as f32 / 2000.0).sqrt();
        if self.size == 0 { fitting as u32 } else { self.size }
    }
}
