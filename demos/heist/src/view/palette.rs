//! The colours of a museum at night.

use macroquad::color::Color;
use shell::egui::Color32;

use crate::sim::Mood;

pub const NIGHT: Color = Color::from_hex(0x0d0b1f);
pub const GOLD: Color = Color::from_hex(0xffc94d);
pub const THIEF: Color = Color::from_hex(0x5ef2c9);
pub const DANGER: Color = Color::from_hex(0xff4d5e);
pub const PAPER: Color = Color::from_hex(0xece7fa);
pub const INK: Color = Color::from_hex(0x1b1836);
pub const WALL: Color = Color::from_hex(0xb9aedb);
pub const WALL_TOP: Color = Color::from_hex(0xd8d0f0);
pub const WOOD: Color = Color::from_hex(0xb9774a);
pub const GLASS: Color = Color::from_hex(0x8fd8f0);
pub const SKIN: Color = Color::from_hex(0xf2bf9b);
/// One for each treasure.
pub const GEMS: [Color; 3] = [GOLD, Color::from_hex(0xff6fae), Color::from_hex(0x6fc8ff)];
/// The floor of the rooms on each storey, so that the storeys can be told apart.
pub const CARPETS: [Color; 3] =
    [Color::from_hex(0x28505e), Color::from_hex(0x553256), Color::from_hex(0x323f78)];

/// The colour of a guard's cone and mark.
pub fn of_mood(mood: Mood) -> Color {
    match mood {
        Mood::Calm => Color::from_hex(0xfff2b8),
        Mood::Suspicious => GOLD,
        Mood::Searching => Color::from_hex(0xff9445),
        Mood::Alert => DANGER,
    }
}

/// A colour of the world, for a panel.
pub fn ui(colour: Color) -> Color32 {
    let [r, g, b, a] = colour.into();
    Color32::from_rgba_unmultiplied(r, g, b, a)
}
