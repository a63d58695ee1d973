//! The sprites, the sounds, and the colours that carry meaning.

use anyhow::Result;
use runner::Assets;
use shell::Wave::{Noise, Sine, Square};
use shell::egui::Color32;
use shell::theme::{Palette, rgb};
use shell::{Speaker, Sprite, Tone};

pub const PALETTE: Palette =
    Palette { panel: rgb(0x221a12), text: rgb(0xf3e8d2), accent: rgb(0xf2b84b) };
pub const TEAMS: [Color32; 4] = [rgb(0xff5a40), rgb(0x5c9dff), rgb(0xffe14d), rgb(0xd58cff)];
/// Food and water.
pub const KINDS: [Color32; 2] = [rgb(0xffdf8a), rgb(0x7fd8f0)];
pub const VOID: Color32 = rgb(0x14120d);
pub const GROUND: Color32 = rgb(0x66803f);
pub const ROCK: Color32 = rgb(0x8d8a80);
pub const GOOD: Color32 = rgb(0xb8ff8a);
pub const BAD: Color32 = rgb(0xff7a66);

pub struct Art {
    /// The two halves of a stride.
    pub ant: [Sprite; 2],
    /// Food and water.
    pub kinds: [Sprite; 2],
    pub anthill: Sprite,
    pub flag: Sprite,
    pub grass: Sprite,
    pub ring: Sprite,
}

impl Art {
    pub fn load(assets: &Assets) -> Result<Self> {
        let load = |name: &str, pixels: u16| Sprite::load(assets, &format!("{name}.svg"), pixels);
        Ok(Self {
            ant: [load("ant-a", 80)?, load("ant-b", 80)?],
            kinds: [load("food", 80)?, load("water", 80)?],
            anthill: load("anthill", 192)?,
            flag: load("flag", 80)?,
            grass: load("grass", 48)?,
            ring: load("ring", 80)?,
        })
    }
}

pub fn define_sounds(speaker: &mut Speaker) -> Result<()> {
    let note = |wave, pitch, time, volume| Tone { wave, pitch, time, volume };
    speaker.define("bite", &[note(Noise, [5000.0, 2000.0], [0.0, 0.04], 0.15)])?;
    speaker.define("death", &[note(Square, [300.0, 60.0], [0.0, 0.25], 0.12)])?;
    speaker.define("delivery", &[note(Sine, [900.0, 1200.0], [0.0, 0.05], 0.08)])?;
    let chime = [(520.0, 0.0), (780.0, 0.09)]
        .map(|(hertz, at)| note(Sine, [hertz; 2], [at, at + 0.2], 0.2));
    speaker.define("purchase", &chime)
}
