//! One interactive scene for each technique. A scene is a short file under `scenes/` that doubles as
//! an example: it draws only what its crate's own explain and debug calls give it.

mod app;
mod canvas;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
pub mod colony;
mod colours;
mod plots;
mod scene;
mod scenes;
mod widgets;

pub use app::Lab;
#[cfg(not(target_arch = "wasm32"))]
pub use cli::main;
pub use colony::{Colony, ColonyView};
pub use scene::{Entry, Scene};
pub use scenes::SCENES;
use shell::Card;
use shell::theme::{Palette, rgb};

/// The name that opens the colony, in place of a scene's.
const COLONY: &str = "colony";

/// How the lab presents itself in the launcher.
pub const CARD: Card = Card {
    title: "Lab",
    blurb: "One scene for each technique in the crates. Drag things about, open your own files, and see why each answer is what it is.",
    controls: &[],
    palette: Palette { panel: rgb(0x131a24), text: rgb(0xdde6f2), accent: rgb(0x5ec8f2) },
    emblem: include_str!("../assets/emblem.svg"),
};
