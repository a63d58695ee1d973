//! Steering behaviours, after Craig Reynolds: plain functions from a [`Body`](crate::Body) and what
//! it knows to a force.
//!
//! Each force is at most the body's `max_force`, and is zero, never NaN, when the input makes no
//! sense. Scale forces and add them to blend behaviours.

mod group;
mod target;
mod walls;
mod wander;

pub use group::separation;
pub use target::{flee, seek};
pub use walls::{Feelers, WallHit, avoid_walls};
pub use wander::{Wander, WanderSettings, wander};
