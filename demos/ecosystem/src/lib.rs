//! A living landscape to watch and disturb: fuzzy plants, grazing herds and predators.

pub mod sim;
mod view;

pub use sim::Ecosystem;
pub use view::EcosystemView;

const ASSETS: &[(&str, &str)] = runner::assets![
    "settings.toml",
    "plant.ron",
    "desires.fll",
    "choices.ron",
    "grazer-body.svg",
    "grazer-head.svg",
    "predator-body.svg",
    "predator-head.svg",
    "predator-tail.svg",
    "leg.svg",
    "shadow.svg",
    "seedling.svg",
    "thriving.svg",
    "overgrazed.svg",
    "withering.svg",
    "flower.svg",
    "boulder.svg",
    "bones.svg",
    "puff.svg",
    "ring.svg",
    "heart.svg",
];
