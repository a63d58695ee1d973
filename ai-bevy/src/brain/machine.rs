//! A brain that runs a finite state machine.

use std::sync::Arc;

use ai_fsm::finite::{Agent, Change, Handler, Machine};
use ai_fsm::rand::SeedableRng;
use ai_fsm::rand::rngs::Xoshiro256PlusPlus;
use ai_fsm::{Blackboard, HasBlackboard, Name};
use bevy_app::App;

use super::{Brain, Definition};
use crate::rules::{RuleError, RuleFile};

/// What a [`Brain`] holds for a finite state machine.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct MachineState<S: Name, E: Name, G: Name, B: Blackboard> {
    /// The active states. `None` until the first tick, because entering a state calls the handler.
    pub agent: Option<Agent<S>>,
    /// The generator for weighted transitions.
    pub rng: Xoshiro256PlusPlus,
    /// Only the old machine knows the parents of the states that a reload has removed.
    #[cfg_attr(feature = "serde", serde(skip))]
    last_machine: Option<Arc<Machine<S, E, G, B>>>,
}

impl<S: Name, E: Name, G: Name, B: Blackboard> RuleFile for Machine<S, E, G, B> {
    fn read(file: &str, text: &str, _: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Self::from_ron(file, text)?)
    }

    fn build(app: &mut App) {
        super::build::<Self>(app);
    }
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Definition for Machine<S, E, G, B> {
    type State = MachineState<S, E, G, B>;

    fn new_state(&self, seed: u64) -> Self::State {
        // Inverted, so that a tree on the same entity draws other numbers.
        MachineState { agent: None, rng: SeedableRng::seed_from_u64(!seed), last_machine: None }
    }
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Brain<Machine<S, E, G, B>> {
    /// Advances the machine by `dt` seconds, and returns the last transition that it took. After a
    /// reload, the agent stays in the states of the same names, or else enters the first state.
    pub fn tick(
        &mut self,
        dt: f32,
        handler: &mut (impl Handler<S, E, G, B> + HasBlackboard<B>),
    ) -> Option<Change<S, E, G, B>> {
        self.catch_up(handler);
        let (machine, state) = self.parts_mut()?;
        machine.tick(state.agent.as_mut()?, dt, handler, &mut state.rng)
    }

    /// Gives the machine an event, and returns the last transition that it took.
    pub fn send<H: Handler<S, E, G, B> + HasBlackboard<B>>(
        &mut self,
        event: &H::Event,
        handler: &mut H,
    ) -> Option<Change<S, E, G, B>> {
        self.catch_up(handler);
        let (machine, state) = self.parts_mut()?;
        machine.handle(state.agent.as_mut()?, event, handler, &mut state.rng)
    }

    /// The innermost active state. With parallel regions, that of the first region.
    pub fn current(&self) -> Option<S> {
        self.state()?.agent.as_ref().map(Agent::state)
    }

    /// Leaves every active state, as when the character dies. The next tick enters the first state.
    pub fn stop(&mut self, handler: &mut impl Handler<S, E, G, B>) {
        if let Some((latest, state)) = self.parts_mut()
            && let Some(agent) = state.agent.take()
        {
            state.last_machine.as_deref().unwrap_or(latest).stop(agent, handler);
        }
    }

    /// Starts a new agent, or moves an agent into a reloaded machine.
    fn catch_up(&mut self, handler: &mut (impl Handler<S, E, G, B> + HasBlackboard<B>)) {
        let (Some(machine), Some(state)) = (&self.rules, &mut self.state) else { return };
        match (&mut state.agent, &state.last_machine) {
            (Some(_), Some(last)) if Arc::ptr_eq(last, machine) => return,
            (Some(agent), Some(last)) => machine.adopt(last, agent, handler, &mut state.rng),
            // An agent from a save is repaired by its next tick.
            (Some(_), None) => {}
            (None, _) => state.agent = Some(machine.start(handler, &mut state.rng)),
        }
        state.last_machine = Some(Arc::clone(machine));
    }
}
