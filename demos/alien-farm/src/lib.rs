//! A colony game whose workers have feelings.

pub mod bots;
pub mod lessons;
pub mod sim;
mod view;

pub use sim::Colony;
pub use view::ColonyView;

const ASSETS: &[(&str, &str)] = runner::assets![
    "settings.toml",
    "mood.fll",
    "body.svg",
    "face-happy.svg",
    "face-calm.svg",
    "face-sad.svg",
    "face-crazy.svg",
    "face-asleep.svg",
    "cart.svg",
    "grain.svg",
    "gem.svg",
    "hoe.svg",
    "pick.svg",
    "egg.svg",
    "grave.svg",
    "disc.svg",
    "ring.svg",
    "tuft.svg",
    "rock.svg",
    "grove.svg",
    "swamp.svg",
    "crystals.svg",
    "house.svg",
    "silo.svg",
    "farm.svg",
];
