//! The colony: thousands of units haul gems on a map that changes, with three crates working
//! together. Unlike the other scenes it is a whole game, with saves, bots and `lab sim`.

pub mod sim;
mod view;

pub use sim::Colony;
pub use view::ColonyView;

const ASSETS: &[(&str, &str)] = runner::assets![
    "settings.toml",
    "mood.fll",
    "jobs.ron",
    "tasks.ron",
    "hauler-a.svg",
    "hauler-b.svg",
    "gem.svg",
    "depot.svg",
];
