//! The fast path for events.
//!
//! For most transitions, the states that are left and entered are known when the machine is built.
//! Each state and event then has a chain of jumps, one for each candidate transition, and handling
//! the event only tests conditions until one passes. Weights, history, the stack and parallel regions
//! depend on the agent, so they use the general interpreter in `step.rs`.

use rand::Rng;

use super::step::{Step, Taken};
use super::{Agent, Change, Event, Handler, Machine, Raise, Rule, Target};
use crate::{Blackboard, HasBlackboard, Name};

/// A candidate transition for one state and event.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jump<S, G> {
    test: Test<G>,
    /// The leaf that it leads to.
    to: S,
    /// The number of outer states that stay active.
    kept: u8,
    /// Its index in the machine's rules, or [`END`] if no transition uses the event.
    rule: u32,
    /// The index of the jump to try if the test fails, or [`END`].
    otherwise: u32,
}

/// Stands for no index.
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Test<G> {
    /// The transition has no conditions.
    Always,
    /// Its only condition is that this guard has this value.
    Guard(G, bool),
    /// It has other conditions, which its rule evaluates.
    Rule,
    /// The general interpreter must handle the event.
    Interpret,
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Machine<S, E, G, B> {
    /// Handles an event at once, and returns the last change made. An event that no active state
    /// uses is dropped. The [module's page](super) has an example.
    #[doc(alias = "dispatch")]
    #[inline(always)]
    pub fn handle<H: Handler<S, E, G, B> + HasBlackboard<B>>(
        &self,
        agent: &mut Agent<S>,
        event: &H::Event,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Change<S, E, G, B>> {
        self.follow_jumps(agent, event, handler, rng).map(|taken| taken.change())
    }

    #[inline(always)]
    fn follow_jumps<H: Handler<S, E, G, B> + HasBlackboard<B>>(
        &self,
        agent: &mut Agent<S>,
        event: &H::Event,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Taken<'_, S, E, G, B>> {
        let from = agent.state();
        let mut jump = &self.jumps[from.index() * E::ALL.len() + event.kind().index()];
        // This is the one branch that is hard to predict, so it comes as early as possible.
        if jump.rule == END {
            return None;
        }
        while !matches!(jump.test, Test::Always) {
            let is_enabled = match jump.test {
                Test::Guard(guard, expected) => handler.check(guard, Some(event)) == expected,
                Test::Rule => {
                    self.rules[jump.rule as usize].is_enabled(agent, 0, from, Some(event), handler)
                }
                _ => return self.interpret(agent, event, handler, rng),
            };
            if is_enabled {
                break;
            }
            jump = self.jumps.get(jump.otherwise as usize)?;
        }
        // Here an agent has regions only if it comes from another machine, and needs repair.
        if agent.has_regions() {
            return self.interpret(agent, event, handler, rng);
        }

        // The leaves always change, so they are handled outside the loops over their ancestors.
        let kept = usize::from(jump.kept);
        let changing_ancestors = |leaf: S| {
            let path = self.path(leaf);
            path.get(kept..path.len().saturating_sub(1)).unwrap_or_default()
        };
        let events = &mut Raise::new();
        handler.exit(from, events);
        for &state in changing_ancestors(from).iter().rev() {
            handler.exit(state, events);
        }
        agent.move_to(jump.to, kept);
        for &state in changing_ancestors(jump.to) {
            handler.enter(state, Some(event), events);
        }
        handler.enter(jump.to, Some(event), events);
        let taken = Taken { from, to: jump.to, rule: &self.rules[jump.rule as usize] };
        handler.changed(&taken.change(), Some(event));
        if events.is_empty() {
            return Some(taken);
        }
        self.interpret_raised(agent, events, handler, rng).or(Some(taken))
    }

    #[inline(never)]
    fn interpret<H: Handler<S, E, G, B> + HasBlackboard<B>>(
        &self,
        agent: &mut Agent<S>,
        event: &H::Event,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Taken<'_, S, E, G, B>> {
        self.step(agent, handler, rng, |step| {
            step.repair_if_needed();
            step.dispatch(Some(event));
        })
    }

    #[cold]
    fn interpret_raised<H: Handler<S, E, G, B> + HasBlackboard<B>>(
        &self,
        agent: &mut Agent<S>,
        events: &mut Raise<H::Event>,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Taken<'_, S, E, G, B>> {
        Step { machine: self, agent, handler, rng, events, last: None }.finish()
    }

    pub(super) fn build_jumps(&self) -> Vec<Jump<S, G>> {
        let cells = S::ALL.len() * E::ALL.len();
        let mut heads = Vec::new();
        let mut tails = Vec::new();
        for &from in S::ALL {
            for &event in E::ALL {
                let mut chain = self.chain(from, event);
                let length = chain.len();
                for (index, jump) in chain[..length - 1].iter_mut().enumerate() {
                    jump.otherwise = (cells + tails.len() + index) as u32;
                }
                heads.push(chain[0]);
                tails.extend_from_slice(&chain[1..]);
            }
        }
        [heads, tails].concat()
    }

    /// The jumps for a state and an event, in order. There is at least one.
    fn chain(&self, from: S, event: E) -> Vec<Jump<S, G>> {
        let interpret = Jump { test: Test::Interpret, to: from, kept: 0, rule: 0, otherwise: END };
        if self.has_regions || !self.node(from).is_leaf {
            return vec![interpret];
        }
        let mut chain = Vec::new();
        for rule in self.rule_range(from, Some(event)) {
            let Some(jump) = self.jump(from, rule) else { return vec![interpret] };
            chain.push(jump);
            if jump.test == Test::Always {
                break;
            }
        }
        if chain.is_empty() { vec![Jump { rule: END, ..interpret }] } else { chain }
    }

    /// The jump for a rule, if its effect does not depend on the agent or on chance.
    fn jump(&self, from: S, rule: usize) -> Option<Jump<S, G>> {
        let Rule { transition, .. } = &self.rules[rule];
        let (Target::To(target), None) = (transition.target, transition.weight) else {
            return None;
        };
        let mut to = target;
        while let Some(&child) = self.node(to).children.first() {
            to = child;
        }
        if self.path(from).iter().chain(self.path(to)).any(|&state| self.node(state).records_child)
        {
            return None;
        }
        let when = transition.when.iter().map(|guard| Test::Guard(guard, true));
        let unless = transition.unless.iter().map(|guard| Test::Guard(guard, false));
        let test = match Vec::from_iter(when.chain(unless))[..] {
            _ if transition.after > 0.0 || transition.comparisons.requested() > 0 => Test::Rule,
            [] => Test::Always,
            [guard] => guard,
            _ => Test::Rule,
        };
        Some(Jump {
            test,
            to,
            kept: self.kept_depth(from, target) as u8,
            rule: rule as u32,
            otherwise: END,
        })
    }
}
