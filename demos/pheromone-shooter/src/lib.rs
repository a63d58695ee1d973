//! A top-down shooter whose aliens hunt as a pack, with no leader and no shared knowledge.

pub mod sim;
mod view;

pub use sim::Shooter;
pub use view::ShooterView;

const ASSETS: &[(&str, &str)] = runner::assets![
    "settings.toml",
    "alien.ron",
    "alien-a.svg",
    "alien-b.svg",
    "eyes.svg",
    "marine.svg",
    "boots.svg",
    "floor.svg",
    "wall.svg",
    "mark.svg",
    "glow.svg",
    "splat.svg",
    "ammo.svg",
    "medkit.svg",
    "vignette.svg",
];
