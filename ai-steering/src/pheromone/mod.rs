//! Signs left in the world, by which agents that know nothing of each other act together.

mod field;
mod marks;
mod spread;

pub use field::{Channel, Field, FieldSettings};
pub use marks::{Mark, Marks, MarksSettings};
