//! Behaviour trees, state machines, planners and fuzzy controllers as components.

#[cfg(feature = "fuzzy")]
mod fuzzy;
#[cfg(feature = "fsm")]
mod machine;
#[cfg(feature = "fsm")]
mod other_files;
#[cfg(feature = "fsm")]
mod planner;
#[cfg(feature = "fsm")]
mod tree;

use std::fmt;
use std::sync::Arc;

use bevy_app::{App, FixedUpdate};
use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;

#[cfg(feature = "fsm")]
pub use self::{machine::MachineState, tree::TreeState};
use crate::rules::{RuleFile, Rules};
use crate::{AiSeed, AiSystems, SnapshotApp, StableId};

/// A definition that a [`Brain`] can run.
pub trait Definition: RuleFile {
    /// What each agent holds.
    type State: Clone + fmt::Debug + Send + Sync;

    /// The state of a new agent. `seed` differs for each entity.
    fn new_state(&self, seed: u64) -> Self::State;

    /// Moves an agent to this definition from an earlier one, where that needs no handler.
    fn reload(&self, _state: &mut Self::State) {}
}

/// One entity's behaviour tree, state machine, planner or fuzzy controller, according to `D`.
///
/// The plugin keeps its rules up to date with their asset. Your own system ticks it, in
/// [`AiSystems::Decide`], so the handler can borrow any components and resources. Each brain has its
/// own random number generator, so the order of the query does not matter. Until its rules have been
/// loaded, a brain does nothing and its methods return `None`.
///
/// ```
/// # #[cfg(feature = "fsm")] {
/// use ai_bevy::ai_fsm::{self, Never, finite::Machine};
/// use ai_bevy::prelude::*;
/// # use {bevy_app::prelude::*, bevy_asset::prelude::*, bevy_ecs::prelude::*, bevy_time::*};
///
/// ai_fsm::names! { enum Mood { Calm, Afraid } enum Guard { Hurt } }
/// type Moods = Machine<Mood, Never, Guard>;
///
/// #[derive(Component)]
/// struct Health(u32);
///
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((Brain::<Moods>::new(assets.load("moods.ron")), Health(10)));
/// }
///
/// fn think(time: Res<Time>, mut animals: Query<(&mut Brain<Moods>, &Health)>) {
///     for (mut brain, health) in &mut animals {
///         brain.tick(time.delta_secs(), &mut |Guard::Hurt| health.0 < 3);
///     }
/// }
///
/// App::new()
///     .add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()))
///     .add_plugins((AiPlugin::xy(), RulesPlugin::<Moods>::default()))
///     .add_systems(Startup, spawn)
///     .add_systems(FixedUpdate, think.in_set(AiSystems::Decide))
///     .update();
/// # }
/// ```
#[derive(Component)]
#[require(StableId)]
#[doc(alias = "BehaviorTree", alias = "BehaviourTree", alias = "StateMachine", alias = "Planner")]
pub struct Brain<D: Definition> {
    handle: Handle<Rules<D>>,
    rules: Option<Arc<D>>,
    state: Option<D::State>,
}

impl<D: Definition> Brain<D> {
    /// A brain that starts once the asset has been loaded.
    pub fn new(rules: Handle<Rules<D>>) -> Self {
        Self { handle: rules, rules: None, state: None }
    }

    /// A brain that continues from a saved [`state`](Self::state). The rules may have changed since.
    pub fn resume(rules: Handle<Rules<D>>, state: D::State) -> Self {
        Self { state: Some(state), ..Self::new(rules) }
    }

    /// The handle of its rules.
    pub fn handle(&self) -> &Handle<Rules<D>> {
        &self.handle
    }

    /// Switches to other rules once they have been loaded, in the same way as a hot reload. Unlike
    /// inserting a new brain, this halts the actions and leaves the states that no longer apply.
    pub fn set_handle(&mut self, rules: Handle<Rules<D>>) {
        self.handle = rules;
    }

    /// The rules in force. Pass them the [`state`](Self::state)'s agent for an explanation.
    pub fn rules(&self) -> Option<&D> {
        self.rules.as_deref()
    }

    /// The agent's state, to inspect or to save.
    pub fn state(&self) -> Option<&D::State> {
        self.state.as_ref()
    }

    /// The rules and the state together, for calls that this type does not wrap.
    pub fn parts_mut(&mut self) -> Option<(&D, &mut D::State)> {
        self.rules.as_deref().zip(self.state.as_mut())
    }
}

impl<D: Definition> Clone for Brain<D> {
    fn clone(&self) -> Self {
        Self { handle: self.handle.clone(), rules: self.rules.clone(), state: self.state.clone() }
    }
}

impl<D: Definition> fmt::Debug for Brain<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut brain = f.debug_struct("Brain");
        brain.field("handle", &self.handle).field("state", &self.state).finish_non_exhaustive()
    }
}

fn build<D: Definition>(app: &mut App) {
    app.add_systems(FixedUpdate, update_rules::<D>.in_set(AiSystems::Prepare))
        .snapshot_component::<Brain<D>>();
}

fn update_rules<D: Definition>(
    assets: Res<Assets<Rules<D>>>,
    seed: Res<AiSeed>,
    mut brains: Query<(&mut Brain<D>, &StableId)>,
) {
    for (mut brain, id) in &mut brains {
        let Some(Rules(latest)) = assets.get(&brain.handle) else { continue };
        if brain.rules.as_ref().is_some_and(|rules| Arc::ptr_eq(rules, latest)) {
            continue;
        }
        brain.rules = Some(Arc::clone(latest));
        // Multiplying by a large odd number keeps nearby seeds from swapping entities' streams.
        let seed = seed.0.wrapping_mul(0xd134_2543_de82_ef95) ^ id.to_bits();
        match &mut brain.state {
            Some(state) => latest.reload(state),
            None => brain.state = Some(latest.new_state(seed)),
        }
    }
}
