//! Why an agent changed state, and why it does not now.

use std::fmt;

use super::{Agent, Machine, Transition};
use crate::Name;

/// A transition that was taken. It stands on its own, so it can be kept, saved and shown later.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change<S, E, G: Name> {
    /// The innermost state before.
    pub from: S,
    /// The innermost state after.
    pub to: S,
    /// The transition, with the conditions that held.
    pub transition: Transition<S, E, G>,
}

impl<S: Name, E: Name, G: Name> fmt::Display for Change<S, E, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {} {}", self.from.name(), self.to.name(), self.transition.conditions())
    }
}

/// Whether a transition may be taken, its event aside, or the first thing that stops it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict<G> {
    /// Nothing stops it.
    Allowed,
    /// It must wait this many seconds more.
    Early(f32),
    /// This guard must hold, and does not.
    Lacks(G),
    /// This guard must not hold, and does.
    Barred(G),
    /// There is no state to pop back to.
    StackEmpty,
    /// There is no room to push.
    StackFull,
}

impl<G: Name> fmt::Display for Verdict<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Allowed => f.write_str("allowed"),
            Self::Early(seconds) => write!(f, "{seconds:.1} s to go"),
            Self::Lacks(guard) => write!(f, "{} is false", guard.name()),
            Self::Barred(guard) => write!(f, "{} is true", guard.name()),
            Self::StackEmpty => f.write_str("nothing was pushed"),
            Self::StackFull => f.write_str("the stack is full"),
        }
    }
}

/// Where an agent is, and how each way out stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<S, E, G: Name> {
    /// The active states, outermost first. There are none if a reload has removed its state, until
    /// its next tick or event.
    pub active: Vec<S>,
    /// Their transitions: first those tried on a tick, in order, and then those for each event.
    pub exits: Vec<(Transition<S, E, G>, Verdict<G>)>,
}

impl<S: Name, E: Name, G: Name> fmt::Display for Explanation<S, E, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.active.is_empty() {
            return f.write_str("in a state that is gone, and about to enter the first");
        }
        let names: Vec<&str> = self.active.iter().map(|state| state.name()).collect();
        write!(f, "in {}", names.join(" / "))?;
        self.exits.iter().try_for_each(|(transition, verdict)| {
            write!(f, "\n  {} {}: {verdict}", transition.target, transition.conditions())
        })
    }
}

impl<S: Name, E: Name, G: Name> Machine<S, E, G> {
    /// How each of an agent's ways out stands, given which guards hold. Changes nothing.
    pub fn explain(
        &self,
        agent: &Agent<S>,
        mut holds: impl FnMut(G) -> bool,
    ) -> Explanation<S, E, G> {
        let triggers = [None].into_iter().chain(E::ALL.iter().copied().map(Some));
        let rules = triggers.flat_map(|trigger| self.rules(agent.state, trigger));
        Explanation {
            active: self.node(agent.state).path.to_vec(),
            exits: rules.map(|rule| (rule.transition, rule.verdict(agent, &mut holds))).collect(),
        }
    }
}
