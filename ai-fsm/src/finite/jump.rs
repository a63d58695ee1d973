//! The fast path for events: a transition with no conditions is worked out when the machine is built.

use rand::Rng;

use super::{Agent, Change, Event, Handler, Machine, Raise, Target, Transition};
use crate::Name;

/// What an event does in a state.
#[derive(Clone, Copy, Debug)]
pub(super) enum Jump<S> {
    /// Nothing.
    Ignore,
    /// It always leads to the leaf `to`, and the outermost `shared` states stay active.
    Known { to: S, shared: u8, rule: u32 },
    /// It depends on guards, time, chance or memory.
    Search,
}

impl<S: Name, E: Name, G: Name> Machine<S, E, G> {
    /// Handles an event at once, and gives the last change made. An event that no active state has
    /// a use for is dropped.
    #[inline(always)]
    pub fn handle<H: Handler<S, E, G>>(
        &self,
        agent: &mut Agent<S>,
        event: &H::Event,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Change<S, E, G>> {
        let from = agent.state;
        let (to, shared, rule) =
            match self.jumps[from.index() * E::ALL.len() + event.kind().index()] {
                Jump::Known { to, shared, rule } => (to, usize::from(shared), rule as usize),
                Jump::Ignore => return None,
                Jump::Search => return self.search(agent, event, handler, rng),
            };
        // The innermost states always change, and those round them only sometimes.
        let outer = |state: S| {
            let path = &self.node(state).path;
            path.get(shared..path.len().saturating_sub(1)).unwrap_or_default()
        };
        let events = &mut Raise::new();
        handler.exit(from, events);
        outer(from).iter().rev().for_each(|&state| handler.exit(state, events));
        (agent.state, agent.seconds) = (to, 0.0);
        if let Some(memory) = &mut agent.memory {
            memory.seconds[shared..].fill(0.0);
        }
        outer(to).iter().for_each(|&state| handler.enter(state, Some(event), events));
        handler.enter(to, Some(event), events);
        let change = Change { from, to, transition: self.rules[rule].transition };
        handler.changed(&change, Some(event));
        if events.is_empty() {
            return Some(change);
        }
        self.follow_up(agent, events, handler, rng).or(Some(change))
    }

    pub(super) fn plan_jumps(&self) -> Vec<Jump<S>> {
        let row = |&state: &S| E::ALL.iter().map(move |&event| self.plan(state, event));
        S::ALL.iter().flat_map(row).collect()
    }

    fn plan(&self, from: S, event: E) -> Jump<S> {
        let Some(first) = self.rules(from, Some(event)).first() else {
            return if self.node(from).is_leaf { Jump::Ignore } else { Jump::Search };
        };
        let Target::To(target) = first.transition.target else { return Jump::Search };
        let mut to = target;
        while let Some(child) = self.node(to).first_child {
            to = child;
        }
        let (left, entered) = (&self.node(from).path, &self.node(to).path);
        let remembers = left.iter().chain(entered).any(|&state| self.node(state).history);
        if remembers || first.transition != Transition::to(target).on(event) {
            return Jump::Search;
        }
        let shared = left.iter().zip(entered).take_while(|&(a, b)| a == b && *b != target).count();
        let rule = self.table[from.index() * (E::ALL.len() + 1) + event.index() + 1].start;
        Jump::Known { to, shared: shared as u8, rule }
    }
}
