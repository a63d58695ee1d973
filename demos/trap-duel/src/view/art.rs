//! The sprites, and the colours that carry meaning.

use anyhow::Result;
use runner::Assets;
use shell::Sprite;
use shell::egui::Color32;
use shell::theme::rgb;

pub const NIGHT: Color32 = rgb(0x191423);
pub const GOLD: Color32 = rgb(0xffcf5c);
pub const DANGER: Color32 = rgb(0xff4545);
/// The player's colour and the opponent's, as on their scarves.
pub const SIDES: [Color32; 2] = [rgb(0x5fe0d3), rgb(0xff7aa8)];

/// Each list is in the order of its enum's `ALL`.
pub struct Art {
    pub ground: Vec<Sprite>,
    /// From stone on.
    pub obstacles: Vec<Sprite>,
    pub tokens: Vec<Sprite>,
    pub bodies: Vec<Sprite>,
    pub tails: Vec<Sprite>,
    pub mallet: Sprite,
    pub spot: Sprite,
}

impl Art {
    pub fn load(assets: &Assets) -> Result<Self> {
        let load = |name: &str, pixels| Sprite::load(assets, &format!("{name}.svg"), pixels);
        let all = |names: &str, pixels| -> Result<Vec<Sprite>> {
            names.split(' ').map(|name| load(name, pixels)).collect()
        };
        Ok(Self {
            ground: all("grass flagstones sand planks flowers mud water", 64)?,
            obstacles: all("stone crate hedge", 80)?,
            tokens: all("power heart trap snare", 64)?,
            bodies: all("fox raccoon", 96)?,
            tails: all("fox-tail raccoon-tail", 96)?,
            mallet: load("mallet", 128)?,
            spot: load("spot", 72)?,
        })
    }
}
