//! The sprites, and the colours that carry meaning.

use anyhow::Result;
use runner::Assets;
use shell::Sprite;
use shell::egui::Color32;
use shell::theme::rgb;

use crate::sim::{Activity, PlantState};

pub const BEYOND: Color32 = rgb(0x16241d);
pub const WATER: Color32 = rgb(0x58b6d6);
pub const ROCK: Color32 = rgb(0xa5a8ad);
pub const LOVE: Color32 = rgb(0xff8fb8);
/// The plants, the grazers and the predators.
pub const SPECIES: [(&str, Color32); 3] =
    [("Plants", rgb(0x86cf63)), ("Grazers", rgb(0xf5cd87)), ("Predators", rgb(0xf0704a))];
/// In the order of `Traits::NAMES`.
pub const TRAITS: [Color32; 4] = [rgb(0x7cc7f0), rgb(0xff9d5c), rgb(0xc9a2f2), rgb(0xb5e06e)];
/// In the order of `Ecosystem::explain_forces`.
pub const FORCES: [Color32; 6] =
    [rgb(0xff8fb8), rgb(0x6fd0ff), rgb(0xc9a2f2), rgb(0xffe14d), rgb(0xff5a3c), rgb(0xf2f2e8)];

pub fn of_activity(activity: Activity) -> Color32 {
    match activity {
        Activity::Roaming => rgb(0xe6e6d8),
        Activity::Eating => rgb(0xa6e85c),
        Activity::Drinking => WATER,
        Activity::Fleeing => rgb(0xff5a3c),
        Activity::Resting => rgb(0xc9a2f2),
        Activity::Courting => LOVE,
    }
}

pub fn of_state(state: PlantState) -> Color32 {
    rgb([0xc3ee86, 0x5cb54c, 0xb9825a, 0xe0c672][state as usize])
}

/// Every sprite, at one level of detail.
pub struct Art {
    /// By kind.
    pub bodies: [Sprite; 2],
    pub heads: [Sprite; 2],
    pub tail: Sprite,
    pub leg: Sprite,
    pub shadow: Sprite,
    /// By state.
    pub plants: [Sprite; 4],
    pub flower: Sprite,
    pub boulder: Sprite,
    pub bones: Sprite,
    pub puff: Sprite,
    pub ring: Sprite,
    pub heart: Sprite,
}

impl Art {
    /// With `pixels` to a tile.
    pub fn load(assets: &Assets, pixels: f32) -> Result<Self> {
        let load = |name: &str, tiles: f32| {
            Sprite::load(assets, &format!("{name}.svg"), (tiles * pixels) as u16)
        };
        Ok(Self {
            bodies: [load("grazer-body", 1.4)?, load("predator-body", 1.7)?],
            heads: [load("grazer-head", 1.2)?, load("predator-head", 1.4)?],
            tail: load("predator-tail", 1.2)?,
            leg: load("leg", 0.5)?,
            shadow: load("shadow", 1.0)?,
            plants: [
                load("seedling", 0.5)?,
                load("thriving", 1.0)?,
                load("overgrazed", 0.6)?,
                load("withering", 0.9)?,
            ],
            flower: load("flower", 0.3)?,
            boulder: load("boulder", 2.0)?,
            bones: load("bones", 1.2)?,
            puff: load("puff", 1.0)?,
            ring: load("ring", 2.0)?,
            heart: load("heart", 0.7)?,
        })
    }
}
