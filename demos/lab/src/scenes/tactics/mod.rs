//! The scenes of `ai-tactics`.

mod floor;
mod influence;
mod occupancy;
mod perception;
mod queries;

pub use influence::ENTRY as INFLUENCE;
pub use perception::ENTRY as PERCEPTION;
pub use queries::ENTRY as QUERIES;
