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
    /// The handler's `act` gave failure.
    Action,
    /// This guard must hold for it to start, and does not.
    #[cfg_attr(feature = "serde", serde(with = "super::saved::by_name"))]
    Lacks(G),
    /// This guard must not hold for it to start, and does.
    #[cfg_attr(feature = "serde", serde(with = "super::saved::by_name"))]
    Barred(G),
    /// This one of its `abort` guards holds.
    #[cfg_attr(feature = "serde", serde(with = "super::saved::by_name"))]
    Aborted(G),
    /// The handler's `aim` found it no target.
    NoTarget,
    /// A hot reload has removed it from the playbook.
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
    /// It is complete.
    Done,
    /// This task failed: the one that was ordered, or a step under it.
    Failed(#[cfg_attr(feature = "serde", serde(with = "super::saved::by_name"))] K, Cause<G>),
}

/// An order that has ended by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report<K, G, T> {
    /// The task that was ordered.
    pub task: K,
    /// Its target.
    pub target: T,
    /// How it ended.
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

/// What an agent is doing, and what comes after.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<K, G, T> {
    /// The current order and the steps that it has reached, outermost first.
    pub doing: Vec<(K, T)>,
    /// The first of those that has yet to start, if something stops it.
    pub held_up: Option<(K, Cause<G>)>,
    /// The other orders, in turn.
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
    /// What an agent is doing and what blocks it, given which guards hold. Changes nothing.
    pub fn explain<T: Copy>(
        &self,
        agent: &Agent<K, T>,
        mut holds: impl FnMut(G, T) -> bool,
    ) -> Explanation<K, G, T> {
        let waiting = agent.frames[agent.base()..].iter().find(|frame| !frame.started);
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
