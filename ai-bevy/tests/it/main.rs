//! Tests of the plugin, through apps with no window.
#![allow(clippy::unwrap_used, clippy::panic)]

mod boids;
mod brains;
mod game;
mod mesh;
mod navigation;
mod order;
mod rules;
mod saves;
mod senses;
mod snapshots;
