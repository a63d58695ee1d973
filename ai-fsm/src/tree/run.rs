//! Ticking an agent, and the game's side of a tree.

use std::sync::Arc;

use rand::Rng;

use super::walk::{Walk, reset};
use super::{Agent, Kind, Tree};
use crate::name::find;
use crate::time::{self, Timer};
use crate::{Blackboard, Error, HasBlackboard, Leaf, Never, Status};

/// The game's side of a tree: it evaluates the guards `G` and runs the actions `A`. It is borrowed
/// for one call, so it can hold references to the frame's data. If the tree has a blackboard, the
/// handler also implements [`HasBlackboard`].
///
/// Each `start` is followed by calls of `act`, until `act` returns success or failure or `halt` is
/// called. The [module's page](super) has an example.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<A, G = Never> {
    /// Whether a guard holds.
    fn check(&mut self, guard: G) -> bool;

    /// Runs an action for `dt` seconds.
    fn act(&mut self, action: A, dt: f32) -> Status;

    /// Called before the first `act` of an action.
    fn start(&mut self, action: A) {}

    /// Called when a running action is interrupted, before its replacement starts.
    #[doc(alias = "abort")]
    fn halt(&mut self, action: A) {}
}

impl<A: Leaf, G: Leaf, B: Blackboard> Tree<A, G, B> {
    /// A new agent. Its first tick begins at the root.
    pub fn start(&self) -> Agent {
        Agent::new(Arc::clone(&self.layout))
    }

    /// Advances an agent by `dt` seconds and returns the root's status. A negative or NaN `dt`
    /// counts as 0. `rng` is used only by `Random` nodes and random times.
    ///
    /// A finished tree begins again on the next tick. If the agent last ran on a tree of another
    /// shape, before a hot reload or a save, its running actions are halted and it begins at the
    /// root; [`migrate`](Self::migrate) keeps them instead. The [module's page](super) has an example.
    #[inline]
    pub fn tick(
        &self,
        agent: &mut Agent,
        dt: f32,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
        rng: &mut (impl Rng + ?Sized),
    ) -> Status {
        self.tick_traced(agent, dt, handler, rng, |_, _| {})
    }

    /// Halts the running actions, as when the character dies. The next tick begins at the root, and
    /// resuming sequences begin at their first child. Cooldowns continue.
    pub fn stop(&self, agent: &mut Agent, handler: &mut (impl Handler<A, G> + HasBlackboard<B>)) {
        self.take_over(agent, handler, false);
        let (marks, registers) = agent.parts_mut();
        reset(&self.slots, marks, 0, handler);
        for slot in self.slots.iter().filter(|slot| matches!(slot.kind, Kind::ResumingSequence)) {
            registers[usize::from(slot.register)] = Timer::ZERO;
        }
    }

    /// Ends the agent's cooldown with this label, as a [`Kind::ResetCooldown`] leaf does.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if no cooldown has the label.
    pub fn reset_cooldown(&self, agent: &mut Agent, label: &str) -> Result<(), Error> {
        let labelled = self.slots.iter().filter_map(|slot| match &slot.kind {
            Kind::CooldownFor(_, Some(label)) => Some((label.as_str(), slot.register)),
            _ => None,
        });
        let Some((_, register)) = labelled.clone().find(|entry| find([entry.0], label).is_some())
        else {
            return Err(Error::unknown(label, labelled.map(|entry| entry.0)));
        };
        self.clear_registers(agent, &[register]);
        Ok(())
    }

    /// Ends all the agent's cooldowns, with or without labels.
    pub fn reset_cooldowns(&self, agent: &mut Agent) {
        self.clear_registers(agent, &self.cooldowns);
    }

    /// An agent of another shape needs nothing: it loses its cooldowns when it is taken over.
    fn clear_registers(&self, agent: &mut Agent, registers: &[u16]) {
        if self.bind(agent) {
            for &register in registers {
                agent.parts_mut().1[usize::from(register)] = Timer::ZERO;
            }
        }
    }

    /// A tick that reports the index and the status of each node that it visits to `trace`.
    #[inline]
    pub(super) fn tick_traced(
        &self,
        agent: &mut Agent,
        dt: f32,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
        rng: &mut (impl Rng + ?Sized),
        trace: impl FnMut(usize, Status),
    ) -> Status {
        self.take_over(agent, handler, false);
        let (marks, registers) = agent.parts_mut();
        let dt = time::step(dt);
        for &cooldown in &self.cooldowns {
            let remaining = &mut registers[usize::from(cooldown)];
            *remaining = remaining.minus(Timer::new(dt));
        }
        Walk { slots: &self.slots, marks, registers, dt, handler, rng, trace, challenged: None }
            .node(0)
    }
}
