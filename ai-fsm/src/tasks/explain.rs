//! How an order ended, and what an agent is doing now.

use std::fmt;

use super::{Agent, Playbook};
use crate::Name;
use crate::name::failed_guard;

/// Why a task failed, or cannot start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound = "G: Name"))]
pub enum Cause<G> {
    /// [`Handler::act`](super::Handler::act) returned failure.
    Action,
    /// This guard of the task's `when` is false.
    #[cfg_attr(feature = "serde", serde(with = "super::saved::by_name"))]
    Lacks(G),
    /// This guard of the task's `unless` is true.
    #[cfg_attr(feature = "serde", serde(with = "super::saved::by_name"))]
    Barred(G),
    /// This guard of the task's `abort` is true.
    #[cfg_attr(feature = "serde", serde(with = "super::saved::by_name"))]
    Aborted(G),
    /// [`Handler::aim`](super::Handler::aim) returned no target.
    NoTarget,
    /// A hot reload has removed the task from the playbook.
    Undeclared,
}

impl<G> From<(G, bool)> for Cause<G> {
    /// A guard that stops a task from starting, and whether it holds.
    fn from((guard, holds): (G, bool)) -> Self {
        if holds { Self::Barred(guard) } else { Self::Lacks(guard) }
    }
}

impl<G: Name> fmt::Display for Cause<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Action => f.write_str("it could not be done"),
            Self::Lacks(guard) => write!(f, "{} is false", guard.name()),
            Self::Barred(guard) | Self::Aborted(guard) => write!(f, "{} is true", guard.name()),
            Self::NoTarget => f.write_str("it has no target"),
            Self::Undeclared => f.write_str("it is no longer declared"),
        }
    }
}

/// How an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound = "K: Name, G: Name"))]
pub enum Outcome<K, G> {
    /// The order succeeded.
    Done,
    /// This task failed: the one that was ordered, or a step under it.
    Failed(#[cfg_attr(feature = "serde", serde(with = "super::saved::by_name"))] K, Cause<G>),
}

/// The result of an order that has succeeded or failed. Cancelled orders are not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report<K, G, T> {
    /// The task that was ordered.
    pub task: K,
    /// The order's target.
    pub target: T,
    /// How the order ended.
    pub outcome: Outcome<K, G>,
}

impl<K: Name, G: Name, T> fmt::Display for Report<K, G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.outcome {
            Outcome::Done => write!(f, "{} is done", self.task.name()),
            Outcome::Failed(step, cause) => {
                write!(f, "{} failed at {}: {cause}", self.task.name(), step.name())
            }
        }
    }
}

/// An agent's active tasks and queued orders.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<K, G, T> {
    /// The current order and its subtasks in progress, outermost first.
    pub doing: Vec<(K, T)>,
    /// The first of those tasks that has not started, if a precondition blocks it.
    #[doc(alias = "blocked")]
    pub held_up: Option<(K, Cause<G>)>,
    /// The other orders, in the order in which they will run.
    pub queued: Vec<(K, T)>,
}

impl<K: Name, G: Name, T> fmt::Display for Explanation<K, G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |tasks: &[(K, T)]| tasks.iter().map(|task| task.0.name()).collect::<Vec<_>>();
        if self.doing.is_empty() {
            return f.write_str("idle");
        }
        f.write_str(&names(&self.doing).join(" / "))?;
        if let Some((task, cause)) = self.held_up {
            write!(f, "\n  {} cannot start: {cause}", task.name())?;
        }
        for name in names(&self.queued) {
            write!(f, "\n  then {name}")?;
        }
        Ok(())
    }
}

impl<K: Name, G: Name> Playbook<K, G> {
    /// Reports what an agent is doing and which precondition blocks it, without changing the agent.
    /// `holds` evaluates a guard for a target.
    ///
    /// ```
    /// use ai_fsm::tasks::{Agent, Handler, Order, Playbook, Task};
    ///
    /// ai_fsm::names! { enum Job { Unload } enum Guard { SiloHasRoom } }
    /// # struct Farm;
    /// # impl Handler<Job, Guard> for Farm {
    /// #     type Target = ();
    /// #     fn check(&mut self, _: Guard, _: ()) -> bool { false }
    /// #     fn act(&mut self, _: Job, _: (), _: f32) -> ai_fsm::Status { ai_fsm::Status::Success }
    /// # }
    /// let playbook = Playbook::new([Task::new(Job::Unload).when(Guard::SiloHasRoom)])?;
    /// let mut worker = Agent::new();
    /// playbook.order(&mut worker, Order::Join, Job::Unload, (), &mut Farm)?;
    /// let explanation = playbook.explain(&worker, |_guard, _target| false);
    /// assert_eq!(explanation.to_string(), "Unload\n  Unload cannot start: SiloHasRoom is false");
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    pub fn explain<T: Copy>(
        &self,
        agent: &Agent<K, T>,
        mut holds: impl FnMut(G, T) -> bool,
    ) -> Explanation<K, G, T> {
        let waiting = agent.frames[agent.current_order()..].iter().find(|frame| !frame.started);
        let held_up = waiting.and_then(|frame| {
            let task = self.task(frame.task.0)?;
            let failed = failed_guard(task.when, task.unless, |guard| holds(guard, frame.target))?;
            Some((task.name, failed.into()))
        });
        Explanation {
            doing: agent.doing().collect(),
            held_up,
            queued: agent.orders().skip(1).collect(),
        }
    }
}
