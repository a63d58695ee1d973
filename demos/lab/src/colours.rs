//! The lab's colours, by meaning.

use shell::egui::Color32;
use shell::theme::rgb;

pub const GROUND: Color32 = rgb(0x0b1017);
pub const BLUE: Color32 = rgb(0x5ec8f2);
pub const GOLD: Color32 = rgb(0xffc857);
pub const GREEN: Color32 = rgb(0x7bdc8a);
pub const RED: Color32 = rgb(0xff7a7a);
pub const PURPLE: Color32 = rgb(0xc49bff);
pub const ORANGE: Color32 = rgb(0xff9f5a);
pub const TEAL: Color32 = rgb(0x63e6cf);
pub const WHITE: Color32 = Color32::WHITE;
pub const WALL: Color32 = rgb(0x77859c);
/// The two ends of [`heat`].
pub const COLD: Color32 = rgb(0x1b2350);
pub const HOT: Color32 = rgb(0xf6e05e);
/// [`heat`] at a third.
pub const COOL: Color32 = rgb(0x27708f);

/// One of a run of colours that are easy to tell apart.
pub fn series(index: usize) -> Color32 {
    [BLUE, GOLD, GREEN, RED, PURPLE, ORANGE, TEAL][index % 7]
}

/// From dark at 0 to bright at 1.
pub fn heat(share: f32) -> Color32 {
    let stops = [COLD, COOL, rgb(0x4fb887), HOT];
    let place = share.clamp(0.0, 1.0) * 3.0;
    let stop = (place as usize).min(2);
    stops[stop].lerp_to_gamma(stops[stop + 1], place - stop as f32)
}
