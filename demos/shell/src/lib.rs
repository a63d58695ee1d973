//! The window round a game: the [`View`] trait, menus, camera, theme, sprites, sound, and the
//! command line that every game shares.

mod camera;
mod cli;
mod controls;
pub mod input;
mod menus;
mod play;
mod slots;
mod sound;
mod sprites;
#[cfg_attr(target_os = "linux", path = "system/x11.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system/other.rs")]
mod system;
pub mod theme;
mod view;
mod window;

pub use camera::{Camera, xy};
pub use cli::{main, main_with, play, shot};
pub use controls::{BoxSelect, Minimap, Pick};
pub use egui_macroquad::egui;
pub use play::Play;
pub use sound::{Speaker, Tone, Wave};
pub use sprites::Sprite;
pub use view::{Card, Ending, Frame, Turn, View};
pub use window::{App, Flow, NoDisplay, open, shoot};
