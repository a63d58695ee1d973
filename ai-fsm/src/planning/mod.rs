//! What the two planners share: the world state, actions, the resumable search and the executor.
//!
//! A planner chains actions by their preconditions and effects, so a designer describes what each
//! action does instead of when to do it. [`goap`](crate::goap) searches for the cheapest chain that
//! reaches a goal, and [`htn`](crate::htn) decomposes a task by methods that the designer has ranked.
//! Their pages have examples. Both are a [`Planner`], which can be used at three levels:
//!
//! | To | Use |
//! |---|---|
//! | get one plan now | [`Planner::plan`] |
//! | spread a search over frames, and reuse its memory | a [`Search`] |
//! | choose goals, run plans and replan | [`Planner::tick`] with an [`Agent`] |
//!
//! The world state is a list of `bool`, `i32` and enum variables: the keys of the agent's
//! [blackboard](crate::blackboard), or variables that are declared at run time. Integer effects
//! saturate at the limits of `i32`.

mod agent;
mod definition;
mod executor;
mod explain;
pub(crate) mod model;
#[cfg(feature = "ron")]
pub(crate) mod read;
mod search;
mod state;

use std::marker::PhantomData;
use std::sync::Arc;

pub use self::agent::Agent;
pub use self::definition::{
    Action, Condition, Effect, Operation, Preconditions, Settings, Variable,
};
pub use self::executor::{Handler, Progress, Workspace};
pub use self::explain::{Cause, Diagnosis, Explanation, Unmet};
use self::model::Model;
pub(crate) use self::search::Plan;
pub use self::search::{Outcome, Search};
pub(crate) use self::state::Snapshot;
pub use self::state::WorldState;
use crate::goap::Goal;
use crate::htn::Task;
use crate::{Blackboard, Error, Key, Leaf, Never};

/// The most variables, actions, goals, tasks or methods in a planner, each.
pub const MAX_ITEMS: usize = 4096;
/// The most conditions, guards, effects or subtasks in one list.
pub const MAX_LIST: usize = 256;
/// The highest cost or priority.
pub const MAX_COST: f32 = 1e9;
/// The highest value of [`Settings::max_nodes`].
pub const MAX_NODES: u32 = 1 << 22;

/// A validated planning domain over the game's actions `A`, guards `G` and blackboard `B`. Name it
/// as [`goap::Planner`](crate::goap::Planner) or [`htn::Planner`](crate::htn::Planner), which fill in
/// the kind `K` and have the constructors.
///
/// It holds no state of any agent, so one planner serves them all, and it can be replaced in play.
#[doc(alias = "domain")]
#[derive(Clone, Debug)]
pub struct Planner<K, A = (), G = Never, B = ()> {
    pub(crate) actions: Vec<Action<A, G>>,
    pub(crate) goals: Vec<Goal<G>>,
    pub(crate) tasks: Vec<Task<G>>,
    /// The distinct guards, in the order of a snapshot's `guards`.
    pub(crate) guards: Vec<G>,
    /// The index and the key of each variable that is on the blackboard and is used.
    pub(crate) keys: Vec<(usize, Key<B>)>,
    pub(crate) model: Arc<Model>,
    pub(crate) kind: PhantomData<K>,
}

impl<K, A: Leaf, G: Leaf, B: Blackboard> Planner<K, A, G, B> {
    /// The actions, as they were declared.
    pub fn actions(&self) -> &[Action<A, G>] {
        &self.actions
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.model.settings
    }

    /// Plans for the GOAP goal or the HTN task named `goal`, with no budget. The result has the
    /// plan, or the reason that there is none.
    ///
    /// # Errors
    ///
    /// Those of [`Search::start`].
    pub fn plan(&self, state: &WorldState, goal: &str) -> Result<Explanation, Error> {
        let mut search = Search::new();
        search.start(self, state, goal)?;
        search.finish(&self.model);
        Ok(search.explain(self))
    }
}
