//! An outline of a tree with the status of each node, for debugging.

use std::fmt;

use rand::Rng;

use super::agent::Mark;
use super::{Agent, Handler, Kind, Tree};
use crate::{Blackboard, HasBlackboard, Leaf, Status};

/// One node in an [`Explanation`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<A, G, B = ()> {
    /// The number of its ancestors.
    pub depth: usize,
    /// What the node does.
    pub kind: Kind<A, G, B>,
    /// Its status, if it is running or was evaluated.
    pub status: Option<Status>,
    /// The elapsed seconds or repetitions of a running node, the remaining seconds of a cooldown or
    /// a variable timer, or the value of a `Score`.
    pub count: Option<f32>,
}

/// The outline of a tree for one agent. It prints as an indented list.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<A, G, B = ()> {
    /// Every node: parents before children, and children in order.
    pub lines: Vec<Line<A, G, B>>,
}

impl<A: Leaf, G: Leaf, B: Blackboard> fmt::Display for Explanation<A, G, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, line) in self.lines.iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            write!(f, "{}{}", "  ".repeat(line.depth), line.kind)?;
            if let Some(status) = line.status {
                write!(f, ": {status}")?;
            }
            if let Some(count) = line.count {
                write!(f, " ({count:.1})")?;
            }
        }
        Ok(())
    }
}

impl<A: Leaf, G: Leaf> Tree<A, G> {
    /// Shows which nodes an agent is running and the result of every check, given which guards
    /// hold. Changes nothing.
    ///
    /// ```
    /// use ai_fsm::tree::{Node, Tree};
    ///
    /// ai_fsm::names! { enum Act { Flee } enum Guard { SeesWolf } }
    /// let tree = Tree::new(Node::sequence([Node::check(Guard::SeesWolf), Node::action(Act::Flee)]))?;
    /// let outline = tree.explain(&tree.start(), |_| false).to_string();
    /// assert_eq!(outline, "Sequence\n  Check SeesWolf: failed\n  Do Flee");
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    pub fn explain(&self, agent: &Agent, holds: impl FnMut(G) -> bool) -> Explanation<A, G> {
        self.explain_with(agent, &(), holds)
    }
}

impl<A: Leaf, G: Leaf, B: Blackboard> Tree<A, G, B> {
    /// [`explain`](Self::explain) for a tree with a blackboard.
    pub fn explain_with(
        &self,
        agent: &Agent,
        blackboard: &B,
        mut holds: impl FnMut(G) -> bool,
    ) -> Explanation<A, G, B> {
        self.outline(agent, blackboard, |at| match self.slots[at].kind {
            Kind::Check(guard) => Some(holds(guard).into()),
            Kind::CheckWith(guard, bindings) => {
                Some(holds(bindings.apply(guard, blackboard)).into())
            }
            Kind::Compare(comparison) => Some(comparison.holds(blackboard).into()),
            _ => None,
        })
    }

    /// A [`tick`](Self::tick) that also returns the status of every node that it visited. The first
    /// line has the status of the whole tree.
    pub fn tick_explained(
        &self,
        agent: &mut Agent,
        dt: f32,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
        rng: &mut (impl Rng + ?Sized),
    ) -> Explanation<A, G, B> {
        let mut visited = vec![None; self.slots.len()];
        self.tick_traced(agent, dt, handler, rng, |at, status| visited[at] = Some(status));
        self.outline(agent, handler.blackboard(), |at| visited[at])
    }

    fn outline(
        &self,
        agent: &Agent,
        blackboard: &B,
        mut evaluated: impl FnMut(usize) -> Option<Status>,
    ) -> Explanation<A, G, B> {
        let mut agent = agent.clone();
        if !self.bind(&mut agent) {
            agent = self.start();
        }
        let (marks, registers) = agent.parts_mut();
        let mut lines = Vec::new();
        for (at, slot) in self.slots.iter().enumerate() {
            let marked = match marks[at] {
                Mark::Idle | Mark::Halted => None,
                Mark::Running => Some(Status::Running),
                Mark::Succeeded => Some(Status::Success),
                Mark::Failed => Some(Status::Failure),
            };
            let register = || registers[usize::from(slot.register)].seconds();
            let count = match slot.kind {
                Kind::Score(score) => Some(score.value(blackboard)),
                Kind::ResumingSequence => None,
                kind if kind.is_cooldown() => Some(register()).filter(|&remaining| remaining > 0.0),
                kind => (kind.has_register() && marks[at] == Mark::Running).then(register),
            };
            lines.push(Line {
                depth: slot.depth,
                kind: slot.kind,
                status: evaluated(at).or(marked),
                count,
            });
        }
        Explanation { lines }
    }
}
