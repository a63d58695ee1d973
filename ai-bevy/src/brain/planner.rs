//! A brain that follows the plans of a GOAP or an HTN planner.

use ai_fsm::planning::{Agent, Handler, Planner, Progress, Workspace};
use ai_fsm::{Blackboard, HasBlackboard, Leaf, goap, htn};
use bevy_app::App;

use super::{Brain, Definition};
use crate::rules::{RuleError, RuleFile};

impl<A: Leaf, G: Leaf, B: Blackboard> RuleFile for goap::Planner<A, G, B> {
    fn read(file: &str, text: &str, _: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Self::from_ron(file, text)?)
    }

    fn build(app: &mut App) {
        super::build::<Self>(app);
    }
}

impl<A: Leaf, G: Leaf, B: Blackboard> RuleFile for htn::Planner<A, G, B> {
    fn read(file: &str, text: &str, _: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Self::from_ron(file, text)?)
    }

    fn build(app: &mut App) {
        super::build::<Self>(app);
    }
}

impl<K, A: Leaf, G: Leaf, B: Blackboard> Definition for Planner<K, A, G, B>
where
    Self: RuleFile,
{
    type State = Agent;

    fn new_state(&self, _: u64) -> Agent {
        Agent::new()
    }
}

impl<K, A: Leaf, G: Leaf, B: Blackboard> Brain<Planner<K, A, G, B>>
where
    Planner<K, A, G, B>: RuleFile,
{
    /// Plans if necessary, and runs the current step for `dt` seconds. After a reload, the agent
    /// replans.
    ///
    /// `workspace` is scratch memory; keep one in a `Local`. `budget` is the search work that this
    /// agent may do in this tick, in the units of [`ai_fsm::planning::Search::run`]; try 1,000. A
    /// search that needs more continues on the next tick.
    pub fn tick(
        &mut self,
        dt: f32,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
        workspace: &mut Workspace,
        mut budget: u32,
    ) -> Option<Progress> {
        let (planner, agent) = self.parts_mut()?;
        Some(planner.tick(agent, dt, handler, workspace, &mut budget))
    }

    /// Halts the running step and forgets the plan, as when the character dies or gets an order.
    pub fn stop(&mut self, handler: &mut impl Handler<A, G>) {
        if let Some((planner, agent)) = self.parts_mut() {
            planner.stop(agent, handler);
        }
    }
}
