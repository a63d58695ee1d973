//! Steering behaviours, after Craig Reynolds: plain functions from a [`Body`](crate::Body) and what
//! it knows to a force.
//!
//! Each force is at most the body's `max_force`, and is zero, never NaN, when the input makes no
//! sense. Blend forces with [`weighted`] or [`prioritised`], or let behaviours vote in a
//! [`ContextMap`]. Whatever is generic over `D` works in 2D and 3D alike.

mod avoid;
mod blend;
mod context;
mod facing;
mod group;
mod path;
mod pursuit;
mod target;
mod walls;
mod wander;

pub use avoid::{Charge, Disc, avoid_obstacles, follow_flow, potential_field};
pub use blend::{prioritised, weighted};
pub use context::ContextMap;
pub use facing::{Facing, face, look_where_going};
pub use group::{alignment, cohesion, queue, separation};
pub use path::{PathFollower, PathSettings, PathStatus, PathStep, follow_path};
pub use pursuit::{beside, evade, hide, hiding_place, interpose, offset_pursuit, pursue};
pub use target::{arrive, flee, match_velocity, seek};
pub use walls::{Feelers, WallHit, avoid_walls, follow_wall, stay_in_bounds};
pub use wander::{Wander, WanderSettings, wander};
