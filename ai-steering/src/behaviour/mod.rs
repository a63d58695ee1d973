//! Steering behaviours (Reynolds, "Steering Behaviors for Autonomous Characters", 1999).
//!
//! A behaviour is a function that reads a [`Body`](crate::Body) and returns a steering force. Most
//! compute a *desired velocity*, and return the force that changes the current velocity to it.
//! Complex motion comes from combining simple behaviours: blend their forces with [`weighted`] or
//! [`prioritised`], or rate directions in a [`ContextMap`].
//!
//! Every force is at most the body's `max_force`, and is finite even if the input is not. Functions
//! that are generic over `D` work in 2D and 3D.
//!
//! ```
//! use ai_steering::Body;
//! use ai_steering::behaviour::{prioritised, seek, stay_in_bounds};
//!
//! let mut dog = Body::new([0.0, 0.0], 3.0);
//! for _ in 0..300 {
//!     let fence = stay_in_bounds(&dog, [-5.0, -5.0], [5.0, 5.0]);
//!     dog.apply(prioritised(&dog, [fence, seek(&dog, [20.0, 0.0])]), 1.0 / 30.0);
//! }
//! assert!(dog.position.x > 3.0 && dog.position.x < 5.0);
//! ```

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
