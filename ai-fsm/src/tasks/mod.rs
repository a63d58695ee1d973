//! Task queues: a worker is given orders, each a task and a target, and carries them out in turn.
//! A task is either done by the handler or made of steps, which are tasks too.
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
//! let (mut agent, mut farmer) = (Agent::new(), Farmer(Vec::new()));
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
use crate::name::positions;
use crate::{Error, Name, Never};

/// The deepest that tasks may nest.
pub const MAX_DEPTH: usize = 16;
/// The most steps in one task.
pub const MAX_STEPS: usize = 256;
/// The most orders that an agent may hold, counting the one in hand and those interrupted.
pub const MAX_ORDERS: usize = 256;

/// A checked list of tasks over the caller's enums of tasks `K` and guards `G`.
///
/// It can be swapped for another in play with no further step. A task goes on from the step of the
/// same name, or else from its first, and an order for a task that is gone fails.
#[derive(Clone, Debug)]
pub struct Playbook<K, G: Name = Never> {
    tasks: Vec<Task<K, G>>,
    /// By [`Name::index`].
    positions: Vec<Option<usize>>,
}

/// An error, with the task at fault and perhaps one of its steps, both by position.
type Fault = (Error, usize, Option<usize>);

impl<K: Name, G: Name> Playbook<K, G> {
    /// Checks `tasks`. Every step must be one of them.
    pub fn new(tasks: impl IntoIterator<Item = Task<K, G>>) -> Result<Self, Error> {
        Self::compile(tasks.into_iter().collect()).map_err(|(error, ..)| error)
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
            return Err((Error::Empty { item: "a playbook", what: "task" }, 0, None));
        }
        let positions = positions(tasks.iter().map(|task| task.name))
            .map_err(|(error, at)| (error, at, None))?;
        let playbook = Self { tasks, positions };
        let mut heights = vec![None; playbook.tasks.len()];
        for at in 0..heights.len() {
            playbook.height(at, &mut Vec::new(), &mut heights)?;
        }
        Ok(playbook)
    }

    /// Checks a task and those under it, and says how deep they go. `above` led to it.
    fn height(
        &self,
        at: usize,
        above: &mut Vec<usize>,
        heights: &mut [Option<usize>],
    ) -> Result<usize, Fault> {
        let Task { name, steps, .. } = &self.tasks[at];
        let depth = above.len() + heights[at].unwrap_or(1);
        Error::check_limit(name.name(), "nested tasks", depth, MAX_DEPTH)
            .and(Error::check_limit(name.name(), "steps", steps.len(), MAX_STEPS))
            .map_err(|error| (error, at, None))?;
        if let Some(height) = heights[at] {
            return Ok(height);
        }
        let mut height = 1;
        above.push(at);
        for (number, step) in steps.iter().enumerate() {
            let fault = |error| (error, at, Some(number));
            let below =
                self.positions[step.index()].ok_or(fault(Error::Undeclared(step.name())))?;
            if above.contains(&below) {
                return Err(fault(Error::Cycle(step.name())));
            }
            height = height.max(1 + self.height(below, above, heights)?);
        }
        above.pop();
        heights[at] = Some(height);
        Ok(height)
    }
}
