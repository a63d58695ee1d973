//! A stealth game in a building of three storeys, whose guards are built from the `ai-*` crates.

pub mod records;
pub mod sim;
mod view;

pub use sim::Heist;
pub use view::HeistView;

const ASSETS: &[(&str, &str)] = runner::assets![
    "settings.toml",
    "tree.ron",
    "actions.ron",
    "senses.ron",
    "cover.ron",
    "flank.ron",
    "random.ron",
    "nerve.fll"
];
