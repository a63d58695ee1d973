//! A real-time strategy game in which every ant and every anthill is a BDI agent.

// Experiments need threads and files.
#[cfg(not(target_arch = "wasm32"))]
pub mod experiment;
pub mod report;
pub mod sim;
mod view;

pub use sim::Anthill;
pub use view::AnthillView;

const ASSETS: &[(&str, &str)] = runner::assets![
    "settings.toml",
    "ais/advanced/ant.asl",
    "ais/advanced/anthill.asl",
    "ais/basic/ant.asl",
    "ais/basic/anthill.asl",
    "ais/blank/ant.asl",
    "ais/blank/anthill.asl",
    "ais/cooperative/ant.asl",
    "ais/cooperative/anthill.asl",
    "maps/arena.toml",
    "maps/canyon.toml",
    "maps/crossroads.toml",
    "maps/maze.toml",
    "maps/meadow.toml",
    "maps/prairie.toml",
    "maps/wilderness.toml",
    "ant-a.svg",
    "ant-b.svg",
    "anthill.svg",
    "flag.svg",
    "food.svg",
    "grass.svg",
    "ring.svg",
    "water.svg",
];
