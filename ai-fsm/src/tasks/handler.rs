//! The game's side of a task queue: its targets, guards and work.

use crate::{Never, Status};

/// Why a task that had started is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// It is complete.
    Done,
    /// It failed, or one of its steps did.
    Failed,
    /// Another order has gone ahead of it. It resumes afterwards if its preconditions hold.
    Interrupted,
    /// It is dropped: its order was replaced, or a task that contains it has ended.
    Halted,
}

/// The game's side of a task queue: it runs the tasks `K` and evaluates the guards `G`. It is borrowed for
/// one call, so it may hold references to the frame's data.
///
/// Every `start` has exactly one `end`, so those are the places to claim and free a work site. A
/// task starts before its steps and ends after them.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<K, G = Never> {
    /// What a task is done to or at, such as an entity's id or a point.
    type Target: Copy;

    /// Whether a guard holds for a task with this target.
    fn check(&mut self, guard: G, target: Self::Target) -> bool;

    /// Runs a primitive task for `dt` seconds.
    fn act(&mut self, task: K, target: Self::Target, dt: f32) -> Status;

    /// The target of a step that has been reached, such as the nearest silo. By default it is that
    /// of the parent task. With none, the order fails.
    fn aim(&mut self, step: K, outer: Self::Target) -> Option<Self::Target> {
        Some(outer)
    }

    /// A task starts, or resumes.
    fn start(&mut self, task: K, target: Self::Target) {}

    /// A task is over. This comes before its replacement starts.
    fn end(&mut self, task: K, target: Self::Target, why: End) {}
}
