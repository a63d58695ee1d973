//! Tests of the plugin, through apps with no window.
#![allow(clippy::unwrap_used, clippy::panic)]

mod boids;
mod brains;
mod game;
mod navigation;
mod order;
mod rules;
mod senses;
mod snapshots;
