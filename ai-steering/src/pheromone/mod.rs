//! Pheromones, for stigmergy: agents coordinate through traces that they leave in the world, as
//! ants do.
//!
//! There are two models. [`Marks`] are discrete points that have a direction and a lifetime; they
//! suit trails in a large world. A [`Field`] is a grid of concentrations that evaporate and diffuse
//! around walls; agents follow its gradient.

mod diffusion;
mod field;
mod marks;

pub use field::{Channel, Field, FieldSettings};
pub use marks::{Mark, Marks, MarksSettings};
