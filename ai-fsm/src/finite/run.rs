//! Starting, ticking, stopping and reloading an agent.

use rand::Rng;

use super::agent::Store;
use super::step::{Step, Taken};
use super::{Agent, Change, Handler, Machine, Raise};
use crate::time::{self, Timer};
use crate::{Blackboard, HasBlackboard, Name};

impl<S: Name, E: Name, G: Name, B: Blackboard> Machine<S, E, G, B> {
    /// A new agent, which enters the first state. `rng` is used only by weighted transitions.
    pub fn start(
        &self,
        handler: &mut (impl Handler<S, E, G, B> + HasBlackboard<B>),
        rng: &mut (impl Rng + ?Sized),
    ) -> Agent<S> {
        let mut agent = Agent(Store::Inline(self.states[0].name, Timer::ZERO));
        self.step(&mut agent, handler, rng, |step| step.enter_initial());
        agent
    }

    /// Advances an agent by `dt` seconds, takes at most one transition without an event in each
    /// region, and calls [`Handler::update`]. A negative or NaN `dt` counts as 0.
    ///
    /// Returns the last change made; [`Handler::changed`] receives them all. The
    /// [crate's page](crate) has an example.
    #[inline]
    pub fn tick(
        &self,
        agent: &mut Agent<S>,
        dt: f32,
        handler: &mut (impl Handler<S, E, G, B> + HasBlackboard<B>),
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Change<S, E, G, B>> {
        let dt = time::step(dt);
        self.step(agent, handler, rng, |step| {
            step.repair_if_needed();
            step.agent.advance(Timer::new(dt), self.times_parents);
            step.dispatch(None);
            step.handle_raised();
            step.update(dt);
        })
        .map(|taken| taken.change())
    }

    /// Leaves every active state, as when the character dies. Events that hooks raise are dropped.
    pub fn stop(&self, agent: Agent<S>, handler: &mut impl Handler<S, E, G, B>) {
        let leaves = agent.leaves();
        for &removed in leaves.iter().rev().filter(|&&leaf| self.path(leaf).is_empty()) {
            handler.exit(removed, &mut Raise::new());
        }
        for (_, state) in self.active_states(&leaves).rev() {
            handler.exit(state, &mut Raise::new());
        }
    }

    /// Hot reload: moves an agent from the `old` machine into the states of the same names in this
    /// one, or else into the first state. Only the states that differ are left and entered.
    ///
    /// An agent that is simply run on the new machine ends in the same states. Its removed innermost
    /// states get their exit hooks too, but only the old machine knows their parents.
    #[doc(alias = "hot reload")]
    pub fn adopt(
        &self,
        old: &Self,
        agent: &mut Agent<S>,
        handler: &mut (impl Handler<S, E, G, B> + HasBlackboard<B>),
        rng: &mut (impl Rng + ?Sized),
    ) {
        self.step(agent, handler, rng, |step| step.repair(old));
    }

    /// Does `work` on an agent, handles the events that it raised, and returns the last change.
    #[inline]
    pub(super) fn step<H: Handler<S, E, G, B> + HasBlackboard<B>, R: Rng + ?Sized>(
        &self,
        agent: &mut Agent<S>,
        handler: &mut H,
        rng: &mut R,
        work: impl FnOnce(&mut Step<'_, '_, S, E, G, B, H, R>),
    ) -> Option<Taken<'_, S, E, G, B>> {
        let events = &mut Raise::new();
        let mut step = Step { machine: self, agent, handler, rng, events, last: None };
        work(&mut step);
        step.finish()
    }
}
