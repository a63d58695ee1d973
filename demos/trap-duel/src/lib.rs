//! A duel of hidden traps, against an opponent that was bred and that learns how you play.

pub mod breeding;
pub mod records;
pub mod sim;
mod view;

pub use sim::Duel;
pub use view::DuelView;

const ASSETS: &[(&str, &str)] = runner::assets![
    "settings.toml",
    "tree.ron",
    "roster.toml",
    "maps/courtyard.map",
    "maps/orchard.map",
    "maps/moat.map",
    "maps/warren.map",
    "crate.svg",
    "flagstones.svg",
    "flowers.svg",
    "fox-tail.svg",
    "fox.svg",
    "grass.svg",
    "heart.svg",
    "hedge.svg",
    "mallet.svg",
    "mud.svg",
    "planks.svg",
    "power.svg",
    "raccoon-tail.svg",
    "raccoon.svg",
    "sand.svg",
    "snare.svg",
    "spot.svg",
    "stone.svg",
    "trap.svg",
    "water.svg",
];
