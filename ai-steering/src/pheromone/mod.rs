//! Signs left in the world, by which agents that know nothing of each other act together.

mod marks;

pub use marks::{Mark, Marks, MarksSettings};
