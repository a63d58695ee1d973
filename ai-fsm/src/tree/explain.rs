//! A tree's outline, with how each node stands.

use std::fmt;

use rand::Rng;

use super::agent::Mark;
use super::{Agent, Handler, Kind, Tree};
use crate::{Name, Status};

/// One node in an outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<A, G> {
    /// How many nodes are above it.
    pub depth: usize,
    /// What it does.
    pub kind: Kind<A, G>,
    /// How it stands, if it is in play.
    pub status: Option<Status>,
    /// The seconds or turns that a running node has counted, or the seconds left of a cooldown.
    pub count: Option<f32>,
}

/// A tree's outline for one agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<A, G> {
    /// Every node: parents before children, and children in order.
    pub lines: Vec<Line<A, G>>,
}

impl<A: Name, G: Name> fmt::Display for Explanation<A, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, line) in self.lines.iter().enumerate() {
            write!(
                f,
                "{}{}{}",
                if at > 0 { "\n" } else { "" },
                "  ".repeat(line.depth),
                line.kind
            )?;
            line.status.map_or(Ok(()), |status| write!(f, ": {status}"))?;
            line.count.map_or(Ok(()), |count| write!(f, " ({count:.1})"))?;
        }
        Ok(())
    }
}

impl<A: Name, G: Name> Tree<A, G> {
    /// The nodes that an agent is running, and how every check stands, given which guards hold.
    /// Changes nothing.
    pub fn explain(&self, agent: &Agent, mut holds: impl FnMut(G) -> bool) -> Explanation<A, G> {
        self.outline(agent, |_, kind| match kind {
            Kind::Check(guard) => Some(holds(guard).into()),
            _ => None,
        })
    }

    /// A [`tick`](Self::tick) that also gives the status of every node that it visited. The first
    /// line's is the tree's.
    pub fn tick_explained(
        &self,
        agent: &mut Agent,
        dt: f32,
        handler: &mut impl Handler<A, G>,
        rng: &mut (impl Rng + ?Sized),
    ) -> Explanation<A, G> {
        let mut visited = vec![None; self.slots.len()];
        self.trace(agent, dt, handler, rng, |at, status| visited[at] = Some(status));
        self.outline(agent, |at, _| visited[at])
    }

    fn outline(
        &self,
        agent: &Agent,
        mut known: impl FnMut(usize, Kind<A, G>) -> Option<Status>,
    ) -> Explanation<A, G> {
        let fresh = self.start();
        let (marks, numbers) =
            if agent.shape == self.shape { agent.parts() } else { fresh.parts() };
        let lines = self.slots.iter().zip(marks).enumerate().map(|(at, (slot, mark))| {
            let marked = match mark {
                Mark::Idle | Mark::Halted => None,
                Mark::Running => Some(Status::Running),
                Mark::Succeeded => Some(Status::Success),
                Mark::Failed => Some(Status::Failure),
            };
            let count = slot.kind.has_number().then(|| numbers[usize::from(slot.number)]);
            let count = count.filter(|&count| match slot.kind {
                Kind::Cooldown(_) => count > 0.0,
                _ => *mark == Mark::Running,
            });
            Line {
                depth: slot.depth,
                kind: slot.kind,
                status: known(at, slot.kind).or(marked),
                count,
            }
        });
        Explanation { lines: lines.collect() }
    }
}
