//! Why an agent changed state, and why it does not change now.

use std::fmt;

use super::{Agent, Machine, Transition};
use crate::name::failed_guard;
use crate::{Blackboard, Name};

/// A transition that was taken. It borrows nothing, so it can be kept, saved and shown later.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change<S, E, G: Name, B = ()> {
    /// The innermost state before, in the region that took the transition.
    pub from: S,
    /// The innermost state after.
    pub to: S,
    /// The transition, with the conditions that held.
    pub transition: Transition<S, E, G, B>,
}

impl<S: Name, E: Name, G: Name, B: Blackboard> fmt::Display for Change<S, E, G, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {} {}", self.from.name(), self.to.name(), self.transition.conditions())
    }
}

/// Whether a transition is enabled, apart from its event, or the first condition that disables it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict<G> {
    /// It is enabled.
    Allowed,
    /// It must wait this many more seconds.
    Early(f32),
    /// This guard must be true, but is false.
    Lacks(G),
    /// This guard must be false, but is true.
    Barred(G),
    /// There is no state to pop back to.
    StackEmpty,
    /// There is no room to push.
    StackFull,
    /// The comparison at this index of [`Transition::comparisons`] has the wrong result.
    Comparison(usize),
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
            Self::Comparison(index) => write!(f, "comparison {} fails", index + 1),
        }
    }
}

/// A transition out of an active state, with its verdict.
pub type Exit<S, E, G, B = ()> = (Transition<S, E, G, B>, Verdict<G>);

/// An agent's active states, and the verdict on each of their transitions.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<S, E, G: Name, B = ()> {
    /// The active states, parents before children. If a reload has removed the agent's state, this
    /// is empty until its next tick or event.
    pub active: Vec<S>,
    /// Their transitions: first those that a tick tries, in order, and then those of each event.
    pub exits: Vec<Exit<S, E, G, B>>,
}

impl<S: Name, E: Name, G: Name, B: Blackboard> fmt::Display for Explanation<S, E, G, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.active.is_empty() {
            return f.write_str("in a state that is gone, and about to enter the first");
        }
        let names: Vec<&str> = self.active.iter().map(|state| state.name()).collect();
        write!(f, "in {}", names.join(" / "))?;
        for (transition, verdict) in &self.exits {
            write!(f, "\n  {} {}: ", transition.target, transition.conditions())?;
            if let Verdict::Comparison(index) = *verdict
                && let Some((comparison, expected)) = transition.comparisons.iter().nth(index)
            {
                write!(f, "{comparison} is {}", !expected)?;
            } else {
                write!(f, "{verdict}")?;
            }
        }
        Ok(())
    }
}

impl<S: Name, E: Name, G: Name> Machine<S, E, G> {
    /// Says what enables or disables each of an agent's transitions, given which guards hold.
    /// Changes nothing.
    ///
    /// ```
    /// use ai_fsm::finite::{Machine, State, Transition};
    /// use ai_fsm::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
    ///
    /// ai_fsm::names! { enum Mode { Patrol, Chase } enum Guard { SeesEnemy } }
    /// let machine: Machine<Mode, ai_fsm::Never, Guard> = Machine::new([
    ///     State::new(Mode::Patrol, [Transition::to(Mode::Chase).when(Guard::SeesEnemy)]),
    ///     State::new(Mode::Chase, []),
    /// ])?;
    /// let agent = machine.start(&mut |_| false, &mut Xoshiro256PlusPlus::seed_from_u64(1));
    /// let text = machine.explain(&agent, |_| false).to_string();
    /// assert_eq!(text, "in Patrol\n  to Chase when SeesEnemy: SeesEnemy is false");
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    pub fn explain(&self, agent: &Agent<S>, holds: impl FnMut(G) -> bool) -> Explanation<S, E, G> {
        self.explain_with(agent, &(), holds)
    }
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Machine<S, E, G, B> {
    /// [`explain`](Self::explain) for a machine with a blackboard.
    pub fn explain_with(
        &self,
        agent: &Agent<S>,
        blackboard: &B,
        mut holds: impl FnMut(G) -> bool,
    ) -> Explanation<S, E, G, B> {
        let leaves = agent.leaves();
        let mut exits = Vec::new();
        for trigger in Self::triggers() {
            for (region, &leaf) in leaves.iter().enumerate() {
                // An ancestor of several regions is listed with the last of them.
                let min_depth =
                    leaves.get(region + 1).map_or(0, |&next| self.common_depth(leaf, next));
                for rule in self.rules(leaf, trigger).iter().filter(|rule| rule.depth >= min_depth)
                {
                    let Transition { when, unless, .. } = rule.transition;
                    let verdict =
                        rule.blocker(agent, region, leaf, blackboard).unwrap_or_else(|| {
                            match failed_guard(when, unless, &mut holds) {
                                Some((guard, false)) => Verdict::Lacks(guard),
                                Some((guard, true)) => Verdict::Barred(guard),
                                None => Verdict::Allowed,
                            }
                        });
                    exits.push((rule.transition, verdict));
                }
            }
        }
        Explanation { active: self.active_states(&leaves).map(|(_, state)| state).collect(), exits }
    }
}
