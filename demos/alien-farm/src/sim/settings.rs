//! The keys of `settings.toml`, where each is described.

use anyhow::Result;
use runner::within;
use serde::{Deserialize, Serialize};

/// The most aliens alive at once, counting those that are expected.
pub const MAX_ALIENS: u32 = 2_000;

/// The figures of the game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "settings.toml describes each key")]
pub struct Settings {
    pub aliens: u32,
    pub opening_grain: u32,
    pub opening_crystals: u32,
    pub goal_aliens: u32,
    pub goal_happiness: f32,
    pub house_cost: u32,
    pub farm_cost: u32,
    pub silo_cost: u32,
    pub grain_cart: u32,
    pub crystal_cart: u32,
    pub mining_rate: f32,
    pub walk_speed: f32,
    pub swamp_pace: f32,
    pub trial_weeks: u32,
    pub starving_weeks: u32,
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        within("aliens", self.aliens, 1..=MAX_ALIENS)?;
        within("opening_grain", self.opening_grain, 0..=1_000_000)?;
        within("opening_crystals", self.opening_crystals, 0..=1_000_000)?;
        within("goal_aliens", self.goal_aliens, 1..=MAX_ALIENS)?;
        within("goal_happiness", self.goal_happiness, 0.0..=1.0)?;
        within("house_cost", self.house_cost, 0..=100_000)?;
        within("farm_cost", self.farm_cost, 0..=100_000)?;
        within("silo_cost", self.silo_cost, 0..=100_000)?;
        within("grain_cart", self.grain_cart, 1..=10_000)?;
        within("crystal_cart", self.crystal_cart, 1..=10_000)?;
        within("mining_rate", self.mining_rate, 0.01..=1000.0)?;
        within("walk_speed", self.walk_speed, 20.0..=400.0)?;
        within("swamp_pace", self.swamp_pace, 0.2..=1.0)?;
        within("trial_weeks", self.trial_weeks, 0..=50)?;
        within("starving_weeks", self.starving_weeks, 1..=1000)
    }
}
