//! Hierarchical task queues, such as the command queues of units in a strategy game.
//!
//! A worker receives orders, each a task with a target, and executes them in turn. A task is either
//! primitive, and run by the handler, or composite, and made of steps that are tasks too. This is the
//! composite-goal pattern of Buckland, *Programming Game AI by Example* (2005). Nothing is searched:
//! to choose between several ways of doing a task, use [`htn`](crate::htn).
//!
//! ```
//! use ai_fsm::tasks::{Agent, Handler, Order, Outcome, Playbook, Task};
//! use ai_fsm::{Never, Status};
//!
//! ai_fsm::names! { enum Job { Harvest, GoTo, Reap } }
//! struct Farmer(Vec<(Job, u32)>);
//! impl Handler<Job> for Farmer {
//!     type Target = u32;
//!     fn check(&mut self, guard: Never, _: u32) -> bool { match guard {} }
//!     fn act(&mut self, task: Job, field: u32, _dt: f32) -> Status {
//!         self.0.push((task, field));
//!         Status::Success
//!     }
//! }
//! let harvest = Task::new(Job::Harvest).steps([Job::GoTo, Job::Reap]);
//! let playbook = Playbook::new([harvest, Task::new(Job::GoTo), Task::new(Job::Reap)])?;
//! let mut agent = Agent::new();
//! let mut farmer = Farmer(Vec::new());
//! playbook.order(&mut agent, Order::Replace, Job::Harvest, 7, &mut farmer)?;
//! assert_eq!(playbook.tick(&mut agent, 0.1, &mut farmer), None);
//! assert_eq!(playbook.tick(&mut agent, 0.1, &mut farmer).unwrap().outcome, Outcome::Done);
//! assert_eq!(farmer.0, [(Job::GoTo, 7), (Job::Reap, 7)]);
//! # Ok::<(), ai_fsm::Error>(())
//! ```

mod agent;
mod definition;
mod explain;
mod handler;
#[cfg(feature = "ron")]
mod read;
mod run;
#[cfg(feature = "serde")]
mod saved;

pub use self::agent::Agent;
pub use self::definition::{Otherwise, Task};
pub use self::explain::{Cause, Explanation, Outcome, Report};
pub use self::handler::{End, Handler};
pub use self::run::Order;
use crate::error::Fault;
use crate::name::positions;
use crate::{Error, Name, Never};

/// The maximum nesting depth of tasks.
pub const MAX_DEPTH: usize = 16;
/// The maximum number of steps in one task.
pub const MAX_STEPS: usize = 256;
/// The maximum number of orders in an agent's queue, including the current and the interrupted ones.
pub const MAX_ORDERS: usize = 256;

/// A validated library of task definitions over the game's tasks `K` and guards `G`. The
/// [module's page](self) has an example.
///
/// Hot reload needs no extra step. A task continues from the step of the same name, or else from its
/// first step, and an order for a removed task fails.
#[doc(alias = "task library", alias = "command queue", alias = "job system")]
#[derive(Clone, Debug)]
pub struct Playbook<K, G: Name = Never> {
    tasks: Vec<Task<K, G>>,
    /// Each task's index in `tasks`, by [`Name::index`].
    positions: Vec<Option<usize>>,
}

impl<K: Name, G: Name> Playbook<K, G> {
    /// Validates `tasks` and builds a task library. The [module's page](self) has an example.
    ///
    /// # Errors
    ///
    /// - [`Error::Empty`] if there are no tasks.
    /// - [`Error::Duplicate`] or [`Error::Undeclared`] for a task that is declared twice or never.
    /// - [`Error::Cycle`] if a task is its own step, at any depth.
    /// - [`Error::Limit`] past [`MAX_DEPTH`] or [`MAX_STEPS`].
    pub fn new(tasks: impl IntoIterator<Item = Task<K, G>>) -> Result<Self, Error> {
        Ok(Self::compile(tasks.into_iter().collect())?)
    }

    /// The tasks, as they were declared.
    pub fn tasks(&self) -> &[Task<K, G>] {
        &self.tasks
    }

    fn task(&self, name: K) -> Option<&Task<K, G>> {
        self.positions[name.index()].map(|at| &self.tasks[at])
    }

    fn compile(tasks: Vec<Task<K, G>>) -> Result<Self, Fault> {
        if tasks.is_empty() {
            return Err(Error::Empty { item: "a playbook", what: "task" }.into());
        }
        let positions = positions(tasks.iter().map(|task| task.name))?;
        let playbook = Self { tasks, positions };
        let mut heights = vec![None; playbook.tasks.len()];
        for at in 0..heights.len() {
            playbook.height(at, &mut Vec::new(), &mut heights)?;
        }
        Ok(playbook)
    }

    /// Validates a task and its descendants, and returns the height of their hierarchy. `heights`
    /// caches the results.
    fn height(
        &self,
        at: usize,
        ancestors: &mut Vec<usize>,
        heights: &mut [Option<usize>],
    ) -> Result<usize, Fault> {
        let Task { name, steps, .. } = &self.tasks[at];
        let depth = ancestors.len() + heights[at].unwrap_or(1);
        Error::check_limit(name.name(), "nested tasks", depth, MAX_DEPTH)
            .and(Error::check_limit(name.name(), "steps", steps.len(), MAX_STEPS))
            .map_err(|error| error.at(at))?;
        if let Some(height) = heights[at] {
            return Ok(height);
        }
        let mut height = 1;
        ancestors.push(at);
        for (number, step) in steps.iter().enumerate() {
            let fault = |error: Error| error.at_part(at, number);
            let child =
                self.positions[step.index()].ok_or(fault(Error::Undeclared(step.name())))?;
            if ancestors.contains(&child) {
                return Err(fault(Error::Cycle(step.name())));
            }
            height = height.max(1 + self.height(child, ancestors, heights)?);
        }
        ancestors.pop();
        heights[at] = Some(height);
        Ok(height)
    }
}
