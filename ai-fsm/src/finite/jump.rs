//! The fast path for events.
//!
//! For most transitions, the states that are left and entered are known when the machine is built.
//! Each state and event then has a chain of jumps, one for each candidate transition, and handling
//! the event only tests conditions until one passes. Weights, the stack, parallel regions and the entry
//! into a state with history depend on the agent, so they use the general interpreter in `step.rs`.

use std::hint::select_unpredictable;

use rand::Rng;

use super::agent::Store;
use super::step::{Step, Taken};
use super::{Agent, Change, Event, Handler, Machine, Raise, Rule, Target};
use crate::time::Timer;
use crate::{Blackboard, HasBlackboard, Name};

/// A candidate transition for one state and event.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jump<S, G> {
    test: Test<G>,
    /// The leaf that it leads to.
    to: S,
    /// The number of outer states that stay active.
    kept: u8,
    /// Whether it leaves or enters any state other than the two leaves.
    changes_parents: bool,
    /// Whether it leaves a child that its parent's history must remember.
    records_history: bool,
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
    /// No transition uses the event. Only a machine with conditions has this test.
    Unused,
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
        if matches!(jump.test, Test::Unused) {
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

        // Whether a state uses an event is hard to predict. So an unused event is a jump to the same
        // state, and the agent moves without a branch. Hooks cannot see the agent, so they can come
        // afterwards, and for a handler without hooks the compiler removes the branch altogether.
        let is_used = jump.rule != END;
        let kept = usize::from(jump.kept);
        if let Store::Inline(state, timer) = &mut agent.0 {
            *state = jump.to;
            *timer = select_unpredictable(is_used, Timer::ZERO, *timer);
        } else if !is_used {
            return None;
        } else if agent.has_regions() {
            // The agent comes from another machine, and needs repair.
            return self.interpret(agent, event, handler, rng);
        } else {
            agent.move_to(jump.to, kept);
        }
        if jump.records_history {
            self.record_history(agent, from, kept);
        }
        let taken = Taken { from, to: jump.to, rule: self.rules.get(jump.rule as usize)? };

        let events = &mut Raise::new();
        handler.exit(from, events);
        if jump.changes_parents {
            for &state in self.parents_from_depth(from, kept).iter().rev() {
                handler.exit(state, events);
            }
            for &state in self.parents_from_depth(jump.to, kept) {
                handler.enter(state, Some(event), events);
            }
        }
        handler.enter(jump.to, Some(event), events);
        handler.changed(&taken.change(), Some(event));
        if events.is_empty() {
            return Some(taken);
        }
        self.interpret_raised(agent, events, handler, rng).or(Some(taken))
    }

    /// The ancestors of `leaf`, without the outermost `depth` of them. It has no index that could
    /// panic, so that the compiler can remove a call whose result is unused.
    #[inline(always)]
    fn parents_from_depth(&self, leaf: S, depth: usize) -> &[S] {
        let path = self.nodes.get(leaf.index()).map_or(&[][..], |node| &node.path);
        path.get(depth..path.len().saturating_sub(1)).unwrap_or_default()
    }

    /// The parents that must remember their child when `leaf` is left up to depth `kept`, each with
    /// that child, innermost first.
    fn history_entries(&self, leaf: S, kept: usize) -> impl Iterator<Item = (S, S)> {
        let pairs = self.path(leaf)[kept.saturating_sub(1)..].windows(2).rev();
        pairs.map(|pair| (pair[0], pair[1])).filter(|&(parent, _)| self.node(parent).records_child)
    }

    #[inline(never)]
    fn record_history(&self, agent: &mut Agent<S>, leaf: S, kept: usize) {
        for (parent, child) in self.history_entries(leaf, kept) {
            agent.record_history(parent, child);
        }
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
        // Testing conditions takes a branch anyway, so it is then faster to leave at once.
        if heads.iter().any(|jump| matches!(jump.test, Test::Guard(..) | Test::Rule)) {
            for jump in &mut heads {
                if jump.test == Test::Always && jump.rule == END {
                    jump.test = Test::Unused;
                }
            }
        }
        [heads, tails].concat()
    }

    /// The jumps for a state and an event, in order. There is at least one.
    fn chain(&self, from: S, event: E) -> Vec<Jump<S, G>> {
        let unused = Jump {
            test: Test::Always,
            to: from,
            kept: 0,
            changes_parents: false,
            records_history: false,
            rule: END,
            otherwise: END,
        };
        let interpret = Jump { test: Test::Interpret, ..unused };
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
        if chain.is_empty() { vec![unused] } else { chain }
    }

    /// The jump for a rule, if its effect does not depend on the agent or on chance.
    fn jump(&self, from: S, rule: usize) -> Option<Jump<S, G>> {
        let Rule { transition, .. } = &self.rules[rule];
        let (Target::To(target), None) = (transition.target, transition.weight) else {
            return None;
        };
        let mut to = target;
        while let Some(&child) = self.node(to).children.first() {
            if self.node(to).records_child {
                return None;
            }
            to = child;
        }
        let kept = self.kept_depth(from, target);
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
            kept: kept as u8,
            changes_parents: self.path(from).len().max(self.path(to).len()) > kept + 1,
            records_history: self.history_entries(from, kept).next().is_some(),
            rule: rule as u32,
            otherwise: END,
        })
    }
}
