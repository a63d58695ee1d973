//! The sprites, and the colours that carry meaning.

use anyhow::Result;
use runner::Assets;
use shell::Sprite;
use shell::egui::Color32;
use shell::theme::rgb;

use crate::sim::{Alien, Kind};

pub const VOID: Color32 = rgb(0x150f24);
pub const GROUND: Color32 = rgb(0x4d3d73);
pub const GRAIN: Color32 = rgb(0xffcf4d);
pub const CRYSTAL: Color32 = rgb(0xff8fe0);
pub const GOOD: Color32 = rgb(0x8de87a);
pub const BAD: Color32 = rgb(0xff7a70);
pub const ACTIVE: Color32 = rgb(0x6cc9ff);
pub const PLAIN: Color32 = rgb(0xf1e9fb);

pub fn skin(alien: &Alien) -> Color32 {
    [rgb(0x9cff70), rgb(0x70d8ff), rgb(0xffab5e)][usize::from(alien.colour)]
}

/// The colour of a happiness bar.
pub fn of_happiness(bar: f32) -> Color32 {
    match bar {
        ..0.45 => BAD,
        ..=0.7 => GRAIN,
        _ => GOOD,
    }
}

/// A site's colour on the minimap.
pub fn of_kind(kind: Kind) -> Color32 {
    match kind {
        Kind::Rock => rgb(0x7d7aa0),
        Kind::Grove => rgb(0xc9705c),
        Kind::Swamp => rgb(0x2f958a),
        Kind::Crystals => CRYSTAL,
        Kind::House => rgb(0x5fb8e6),
        Kind::Silo => rgb(0xffb53d),
        Kind::Farm => rgb(0x5c3d33),
    }
}

pub struct Art {
    /// In the order of [`Kind`].
    sites: [Sprite; 7],
    pub body: Sprite,
    /// Happy, calm, sad, crazy and asleep.
    pub faces: [Sprite; 5],
    pub cart: Sprite,
    pub grain: Sprite,
    pub gem: Sprite,
    pub hoe: Sprite,
    pub pick: Sprite,
    pub egg: Sprite,
    pub grave: Sprite,
    pub disc: Sprite,
    pub ring: Sprite,
    pub tuft: Sprite,
}

impl Art {
    pub fn load(assets: &Assets) -> Result<Self> {
        let load = |name: &str, pixels: u16| Sprite::load(assets, &format!("{name}.svg"), pixels);
        let face = |name: &str| load(&format!("face-{name}"), 96);
        Ok(Self {
            sites: [
                load("rock", 400)?,
                load("grove", 360)?,
                load("swamp", 400)?,
                load("crystals", 240)?,
                load("house", 144)?,
                load("silo", 160)?,
                load("farm", 160)?,
            ],
            body: load("body", 96)?,
            faces: [face("happy")?, face("calm")?, face("sad")?, face("crazy")?, face("asleep")?],
            cart: load("cart", 56)?,
            grain: load("grain", 48)?,
            gem: load("gem", 48)?,
            hoe: load("hoe", 56)?,
            pick: load("pick", 56)?,
            egg: load("egg", 40)?,
            grave: load("grave", 80)?,
            disc: load("disc", 96)?,
            ring: load("ring", 96)?,
            tuft: load("tuft", 64)?,
        })
    }

    pub fn site(&self, kind: Kind) -> &Sprite {
        &self.sites[kind as usize]
    }
}
