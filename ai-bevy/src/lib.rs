#![cfg_attr(feature = "navigation", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "navigation"), doc = "A Bevy plugin for game AI.")]
// Each feature uses only a part of the shared plumbing. The default features use all of it.
#![cfg_attr(not(all(feature = "navigation", feature = "steering")), allow(dead_code))]

mod bodies;
#[cfg(feature = "steering")]
pub mod boids;
#[cfg(any(feature = "fsm", feature = "fuzzy"))]
mod brain;
mod debug;
#[cfg(feature = "gizmos")]
mod gizmos;
mod motion;
#[cfg(feature = "navigation")]
pub mod navigation;
mod plane;
mod plugin;
mod pose;
mod rejected;
mod roster;
#[cfg(any(feature = "fsm", feature = "fuzzy", feature = "tactics"))]
pub mod rules;
#[cfg(feature = "tactics")]
pub mod senses;
mod snapshot;
mod stable_id;

#[cfg(feature = "fsm")]
pub use ai_fsm;
#[cfg(feature = "fuzzy")]
pub use ai_fuzzy;
#[cfg(feature = "navigation")]
pub use ai_navigation;
#[cfg(feature = "steering")]
pub use ai_steering;
#[cfg(feature = "tactics")]
pub use ai_tactics;
#[cfg(any(feature = "fsm", feature = "fuzzy"))]
pub use brain::{Brain, Definition};
#[cfg(feature = "fsm")]
pub use brain::{MachineState, TreeState};
pub use debug::{DebugShape, DebugShapes, Meaning};
#[cfg(feature = "gizmos")]
pub use gizmos::AiGizmosPlugin;
pub use motion::{AgentVelocity, FaceMovement, MovedByPhysics};
pub use plane::GroundPlane;
pub use plugin::{AiPlugin, AiSeed, AiSystems};
pub use rejected::Rejected;
pub use snapshot::{Snapshot, SnapshotApp};
pub use stable_id::{NextStableId, StableId};

/// The items that most games use.
pub mod prelude {
    #[cfg(feature = "navigation")]
    pub use ai_navigation::Status as NavStatus;
    #[cfg(feature = "tactics")]
    pub use ai_tactics::perception::{Level as AlertLevel, Senses};

    #[cfg(feature = "gizmos")]
    pub use crate::AiGizmosPlugin;
    #[cfg(any(feature = "fsm", feature = "fuzzy"))]
    pub use crate::Brain;
    #[cfg(feature = "steering")]
    pub use crate::boids::{Boid2d, Boid3d, Flock2d, Flock3d};
    #[cfg(feature = "navigation")]
    pub use crate::navigation::{
        Arrived, Destination, NavAgent, NavMessage, NavMessageKind, NavTarget, NavWorld,
    };
    #[cfg(any(feature = "fsm", feature = "fuzzy", feature = "tactics"))]
    pub use crate::rules::{RuleError, Rules, RulesPlugin};
    #[cfg(all(feature = "tactics", feature = "navigation"))]
    pub use crate::senses::NavWalls;
    #[cfg(feature = "tactics")]
    pub use crate::senses::{
        LineOfSight, Memories, NoWalls, Perceivable, Perceiver, PerceptionWorld, PositionQuery,
        SenseMessage, SensesFile, SensesPlugin, Sighted, Stimuli, Stimulus,
    };
    pub use crate::{
        AgentVelocity, AiPlugin, AiSystems, DebugShapes, FaceMovement, GroundPlane, MovedByPhysics,
        Rejected, Snapshot, SnapshotApp, StableId,
    };
}
