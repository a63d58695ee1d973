//! The game's side of a task queue: its targets, guards and work.

use crate::{Never, Status};

/// The reason that a started task has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The task succeeded.
    Done,
    /// The task, or one of its subtasks, failed.
    Failed,
    /// Another order interrupted the task. It resumes afterwards if its preconditions hold.
    Interrupted,
    /// The task was cancelled: its order was replaced, or a parent task has ended.
    Halted,
}

/// The game's side of a task queue: it runs the tasks `K` and evaluates the guards `G`. The handler is
/// borrowed for one call, so it can hold references to the frame's data.
///
/// Every `start` is matched by exactly one `end`, so use the two to reserve and release a work site. A
/// task starts before its subtasks and ends after them.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<K, G = Never> {
    /// The target of a task, such as an entity id or a position.
    type Target: Copy;

    /// Whether a guard holds for a task with this target.
    fn check(&mut self, guard: G, target: Self::Target) -> bool;

    /// Runs a primitive task for `dt` seconds.
    fn act(&mut self, task: K, target: Self::Target, dt: f32) -> Status;

    /// Selects the target of a subtask that is about to start, such as the nearest silo. The default is
    /// `outer`, the parent task's target. Returning `None` fails the order.
    #[doc(alias = "select target")]
    fn aim(&mut self, step: K, outer: Self::Target) -> Option<Self::Target> {
        Some(outer)
    }

    /// Called when a task starts or resumes.
    fn start(&mut self, task: K, target: Self::Target) {}

    /// Called when a task ends, before its replacement starts.
    fn end(&mut self, task: K, target: Self::Target, why: End) {}
}
