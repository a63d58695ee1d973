//! The sprites, and the colours that carry meaning.

use anyhow::Result;
use runner::Assets;
use shell::Sprite;
use shell::egui::Color32;
use shell::theme::rgb;

use crate::sim::{Scent, State, Supply};

pub const VOID: Color32 = rgb(0x0a0e16);
pub const GOO: Color32 = rgb(0x7ddc3f);
pub const FIRE: Color32 = rgb(0xffd166);
pub const DANGER: Color32 = rgb(0xff4d4d);
pub const FEAR: Color32 = rgb(0x4db2ff);
pub const HEALTH: Color32 = rgb(0xff6f91);

pub fn of_state(state: State) -> Color32 {
    match state {
        State::Search => rgb(0xe9f7a8),
        State::Flee => FEAR,
        State::Attack => DANGER,
    }
}

pub fn of_scent(scent: Scent) -> Color32 {
    if scent == Scent::Red { DANGER } else { FEAR }
}

pub fn of_supply(supply: Supply) -> Color32 {
    if supply == Supply::Ammo { FIRE } else { HEALTH }
}

pub struct Art {
    /// The two halves of a stride.
    pub alien: [Sprite; 2],
    pub eyes: Sprite,
    pub marine: Sprite,
    pub boots: Sprite,
    pub floor: Sprite,
    pub wall: Sprite,
    pub mark: Sprite,
    pub glow: Sprite,
    pub splat: Sprite,
    pub ammo: Sprite,
    pub medkit: Sprite,
    pub vignette: Sprite,
}

impl Art {
    pub fn load(assets: &Assets) -> Result<Self> {
        let load = |name: &str, pixels: u16| Sprite::load(assets, &format!("{name}.svg"), pixels);
        Ok(Self {
            alien: [load("alien-a", 96)?, load("alien-b", 96)?],
            eyes: load("eyes", 96)?,
            marine: load("marine", 112)?,
            boots: load("boots", 48)?,
            floor: load("floor", 128)?,
            wall: load("wall", 64)?,
            mark: load("mark", 80)?,
            glow: load("glow", 128)?,
            splat: load("splat", 96)?,
            ammo: load("ammo", 64)?,
            medkit: load("medkit", 64)?,
            vignette: load("vignette", 256)?,
        })
    }
}
