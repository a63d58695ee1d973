//! A duel of hidden traps, against an opponent that was bred and that learns how you play.

#[cfg(not(target_arch = "wasm32"))]
pub mod breeding;
pub mod sim;

pub use sim::Duel;

const ASSETS: &[(&str, &str)] = runner::assets![
    "settings.toml",
    "tree.ron",
    "roster.toml",
    "maps/courtyard.map",
    "maps/orchard.map",
    "maps/moat.map",
    "maps/warren.map",
];
