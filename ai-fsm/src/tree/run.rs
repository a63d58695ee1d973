//! Ticking an agent through a tree.

use rand::Rng;

use super::walk::{Run, reset};
use super::{Agent, Tree};
use crate::{Name, Never, Status, time};

/// Answers a tree's guards and carries out its actions, for actions `A` and guards `G`. It is
/// borrowed for one call, so it may hold references to the frame's data.
///
/// Each `start` is followed by calls of `act`, until that gives success or failure or `halt` is called.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<A, G = Never> {
    /// Whether a guard holds.
    fn check(&mut self, guard: G) -> bool;

    /// Does `dt` seconds of an action.
    fn act(&mut self, action: A, dt: f32) -> Status;

    /// An action is about to be done for the first tick.
    fn start(&mut self, action: A) {}

    /// A running action is interrupted. This comes before its replacement starts.
    fn halt(&mut self, action: A) {}
}

impl<A: Name, G: Name> Tree<A, G> {
    /// A new agent. Its first tick begins at the root.
    pub fn start(&self) -> Agent {
        Agent::new(self.shape)
    }

    /// Lets `dt` seconds pass and gives the root's status. A tree that has finished begins again on
    /// the next tick, as does an agent from a tree of another shape that was not
    /// [adopted](Self::adopt). `rng` is used only by [`Random`](super::Kind::Random) nodes. A negative or NaN `dt` is 0.
    #[inline]
    pub fn tick(
        &self,
        agent: &mut Agent,
        dt: f32,
        handler: &mut impl Handler<A, G>,
        rng: &mut (impl Rng + ?Sized),
    ) -> Status {
        self.trace(agent, dt, handler, rng, |_, _| {})
    }

    /// Halts whatever is running, as when the character dies. Its next tick begins at the root.
    pub fn stop(&self, agent: &mut Agent, handler: &mut impl Handler<A, G>) {
        if agent.shape == self.shape {
            reset(&self.slots, agent.parts_mut().0, 0, handler);
        }
    }

    /// A tick that tells `trace` the position and status of each node that it visits.
    #[inline]
    pub(super) fn trace(
        &self,
        agent: &mut Agent,
        dt: f32,
        handler: &mut impl Handler<A, G>,
        rng: &mut (impl Rng + ?Sized),
        trace: impl FnMut(usize, Status),
    ) -> Status {
        if agent.shape != self.shape {
            *agent = self.start();
        }
        let ((marks, numbers), dt) = (agent.parts_mut(), time::step(dt));
        for &cooldown in &self.cooldowns {
            let left = &mut numbers[usize::from(cooldown)];
            *left = if *left > dt { *left - dt } else { 0.0 };
        }
        Run { slots: &self.slots, marks, numbers, dt, handler, rng, trace, threatened: None }
            .node(0)
    }
}
