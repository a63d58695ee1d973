//! The plugin and its system sets.

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::{
    AgentVelocity, FaceMovement, GroundPlane, MovedByPhysics, NextStableId, Rejected, SnapshotApp,
};

/// Adds the systems of every enabled feature to `FixedUpdate`. The app also needs Bevy's
/// `TimePlugin`, which `DefaultPlugins` and `MinimalPlugins` include.
///
/// The [crate's front page](crate) has an example.
#[derive(Clone, Copy, Debug)]
pub struct AiPlugin {
    /// The axes of the ground.
    pub plane: GroundPlane,
    /// The first value of [`AiSeed`]. The default is 0.
    pub seed: u64,
}

impl AiPlugin {
    /// For a 2D game, whose ground is the xy plane.
    pub fn xy() -> Self {
        Self { plane: GroundPlane::Xy, seed: 0 }
    }

    /// For a 3D game, in which y is up.
    pub fn xz() -> Self {
        Self { plane: GroundPlane::Xz, seed: 0 }
    }
}

/// Seeds the random number generator of each new brain, together with the entity's
/// [`StableId`](crate::StableId). Change it before a match to vary the match.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AiSeed(pub u64);

/// The stages of one tick, which run in this order in `FixedUpdate`.
///
/// To pause the AI, give the sets a run condition with `App::configure_sets`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AiSystems {
    /// Brains receive rules that have been loaded or reloaded.
    Prepare,
    /// Observers see and hear, and sightings are reported.
    Sense,
    /// For your systems: tick brains and set destinations.
    Decide,
    /// Navigating agents and boids move, and arrivals are reported.
    Move,
    /// For your systems: read this tick's messages, and pass velocities to a physics engine.
    React,
    /// [`DebugShapes`](crate::DebugShapes) are filled in.
    Debug,
}

/// The order within a stage. One entity can have components of several features, so the order must
/// not be left to the executor.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    MoveAgents,
    MoveBoids,
    ClearShapes,
    AgentShapes,
    BoidShapes,
    SenseShapes,
}

impl Plugin for AiPlugin {
    fn build(&self, app: &mut App) {
        use AiSystems::{Debug, Decide, Move, Prepare, React, Sense};
        let shapes = (Step::ClearShapes, Step::AgentShapes, Step::BoidShapes, Step::SenseShapes);
        app.insert_resource(self.plane)
            .insert_resource(AiSeed(self.seed))
            .init_resource::<NextStableId>()
            .add_message::<Rejected>()
            .configure_sets(FixedUpdate, (Prepare, Sense, Decide, Move, React, Debug).chain())
            .configure_sets(FixedUpdate, (Step::MoveAgents, Step::MoveBoids).chain().in_set(Move))
            .configure_sets(FixedUpdate, shapes.chain().in_set(Debug))
            .add_systems(FixedUpdate, crate::debug::clear_shapes.in_set(Step::ClearShapes))
            .snapshot_resource::<AiSeed>()
            .snapshot_resource::<NextStableId>()
            .snapshot_component::<Transform>()
            .snapshot_component::<bevy_ecs::entity_disabling::Disabled>()
            .snapshot_component::<MovedByPhysics>()
            .snapshot_component::<FaceMovement>();

        #[cfg(feature = "navigation")]
        crate::navigation::build(app);
        #[cfg(feature = "steering")]
        crate::boids::build(app);

        // This is restored last, because removing an agent's component clears its velocity.
        app.snapshot_component::<AgentVelocity>();
    }
}
