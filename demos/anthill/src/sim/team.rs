//! A team: its anthill, stores and upgrades, and their history.

use ai_steering::Point;
use serde::{Deserialize, Serialize};

use super::history::Sample;
use super::rules::{BASE_ATTACK, BASE_SPEED, Purchase, TICKS_PER_SECOND, TOP_SPEED};

/// One team. Pairs are food and water.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Team {
    /// Teams with the same number are allies.
    pub alliance: u32,
    /// Where its anthill is.
    pub home: Point,
    /// Its living ants.
    pub army: u32,
    /// What it has in store.
    pub stores: [u32; 2],
    /// What it has brought home.
    pub gathered: [u32; 2],
    /// What it has spent.
    pub spent: [u32; 2],
    /// Its attack upgrades.
    pub attack: u32,
    /// Its armour upgrades, which are also its armour.
    pub armour: u32,
    /// Its speed upgrades.
    pub speed: u32,
    /// The ants that it has killed.
    pub kills: u32,
    /// The ants that it has lost.
    pub losses: u32,
    /// The ticks that its ants have lived, added up.
    pub ant_ticks: u64,
    /// A sample every [`SAMPLE_SECONDS`](super::SAMPLE_SECONDS), from the start.
    pub history: Vec<Sample>,
}

impl Team {
    /// The food and water that a purchase costs now.
    pub fn price(&self, purchase: Purchase) -> [u32; 2] {
        match purchase {
            Purchase::Ant => [10, 1],
            Purchase::Attack => [4 + self.attack, 6 + self.attack],
            Purchase::Armour => [4 + self.armour, 6 + self.armour],
            Purchase::Speed => [self.speed, 10 + self.speed],
        }
    }

    /// Its ants' attack.
    pub fn strength(&self) -> u32 {
        BASE_ATTACK + self.attack
    }

    /// Its ants' speed, in units a second.
    pub fn pace(&self) -> u32 {
        (BASE_SPEED + self.speed).min(TOP_SPEED)
    }

    /// The longest step that its ants make in a tick.
    pub fn stride(&self) -> f32 {
        self.pace() as f32 / TICKS_PER_SECOND as f32
    }

    /// The damage of its blow against `other`, given the roll of the die.
    pub fn damage(&self, other: &Self, roll: u32) -> u32 {
        (self.strength() + roll).saturating_sub(other.armour).max(1)
    }

    /// Its ants' lives, added up, in minutes.
    pub fn ant_minutes(&self) -> f64 {
        self.ant_ticks as f64 / f64::from(60 * TICKS_PER_SECOND)
    }

    /// Mean army + mean upgrades + mean food rate + mean water rate.
    pub fn score(&self) -> f64 {
        let parts = self.history.iter().flat_map(|s| [s.army, s.upgrades, s.rates[0], s.rates[1]]);
        parts.map(f64::from).sum::<f64>() / self.history.len().max(1) as f64
    }
}
