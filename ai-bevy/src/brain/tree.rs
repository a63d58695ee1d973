//! A brain that runs a behaviour tree.

use ai_fsm::rand::SeedableRng;
use ai_fsm::rand::rngs::Xoshiro256PlusPlus;
use ai_fsm::tree::{Agent, Handler, Tree};
use ai_fsm::{Blackboard, HasBlackboard, Leaf, Status};
use bevy_app::App;

use super::{Brain, Definition};
use crate::rules::{RuleError, RuleFile};

/// What a [`Brain`] holds for a behaviour tree.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TreeState {
    /// The running nodes and the timers.
    pub agent: Agent,
    /// The generator for `Random` nodes and random times.
    pub rng: Xoshiro256PlusPlus,
}

impl<A: Leaf, G: Leaf, B: Blackboard> RuleFile for Tree<A, G, B> {
    fn read(file: &str, text: &str, shared: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Self::from_ron_files(&[shared, &[(file, text)]].concat())?)
    }

    fn build(app: &mut App) {
        super::build::<Self>(app);
    }
}

impl<A: Leaf, G: Leaf, B: Blackboard> Definition for Tree<A, G, B> {
    type State = TreeState;

    fn new_state(&self, seed: u64) -> TreeState {
        TreeState { agent: self.start(), rng: SeedableRng::seed_from_u64(seed) }
    }
}

impl<A: Leaf, G: Leaf, B: Blackboard> Brain<Tree<A, G, B>> {
    /// Advances the tree by `dt` seconds, and returns the status of its root. After a reload, running
    /// actions continue if the new tree still has them, and are halted otherwise.
    pub fn tick(
        &mut self,
        dt: f32,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
    ) -> Option<Status> {
        let (tree, TreeState { agent, rng }) = self.parts_mut()?;
        tree.migrate(agent, handler);
        Some(tree.tick(agent, dt, handler, rng))
    }

    /// Halts the running actions, as when the character dies. The next tick begins at the root.
    pub fn stop(&mut self, handler: &mut (impl Handler<A, G> + HasBlackboard<B>)) {
        if let Some((tree, state)) = self.parts_mut() {
            tree.stop(&mut state.agent, handler);
        }
    }
}
