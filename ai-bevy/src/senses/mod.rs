//! Sight, hearing and memory, from [`ai_tactics::perception`].
//!
//! Add a [`SensesPlugin`], which says what blocks sight. Give a [`Perceivable`] to whatever can be
//! seen and a [`Perceiver`] to whoever looks, and base decisions on the perceiver's [`Memories`]. The
//! vision cone points along the entity's [forward axis](crate::GroundPlane::forward).
//!
//! On the xz plane, perception is three-dimensional. On the xy plane z is a sprite's layer, so it is
//! ignored, and is 0 in every result.
//!
//! ```
//! use ai_bevy::prelude::*;
//! # use {bevy_app::App, bevy_transform::prelude::*};
//! # use bevy_time::{TimePlugin, TimeUpdateStrategy};
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, AiPlugin::xy(), SensesPlugin::<NoWalls>::default()));
//! # app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
//! let guard = app.world_mut().spawn((Perceiver::new(300.0), Perceivable::new(0))).id();
//! let thief = (Perceivable::new(1), Transform::from_xyz(100.0, 20.0, 0.0));
//! let thief = app.world_mut().spawn(thief).id();
//! for _ in 0..64 {
//!     app.update();
//! }
//! let memory = app.world().get::<Memories>(guard).unwrap().focus().unwrap();
//! assert_eq!((memory.target, memory.level), (thief, AlertLevel::Alert));
//! ```

mod components;
mod files;
mod memories;
mod shapes;
mod stimuli;
mod tick;
mod walls;

use std::marker::PhantomData;

use ai_tactics::perception::{EventKind, Id, Perception, StepReport};
use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemParamItem};
use bevy_math::Vec3;

pub use self::components::{Perceivable, Perceiver};
pub use self::files::{PositionQuery, SensesFile};
pub use self::memories::{Disturbance, Memories, Memory};
use self::stimuli::Queued;
pub use self::stimuli::{Stimuli, Stimulus};
use self::tick::Member;
#[cfg(feature = "navigation")]
pub use self::walls::NavWalls;
pub use self::walls::{LineOfSight, NoWalls};
use crate::plugin::Step;
use crate::roster::Roster;
use crate::{AiSystems, GroundPlane, SnapshotApp, StableId};

/// Runs perception, with `Walls` as the system parameter that answers [`LineOfSight`] tests:
/// `NavWalls`, [`NoWalls`] or your own. The [module's page](self) has an example.
#[derive(Debug)]
pub struct SensesPlugin<Walls>(PhantomData<fn() -> Walls>);

impl<Walls> Default for SensesPlugin<Walls> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Walls: SystemParam + 'static> Plugin for SensesPlugin<Walls>
where
    for<'w, 's> SystemParamItem<'w, 's, Walls>: LineOfSight,
{
    fn build(&self, app: &mut App) {
        app.init_resource::<PerceptionWorld>()
            .add_message::<Sighted>()
            .add_message::<SenseMessage>()
            .add_systems(FixedUpdate, tick::perceive::<Walls>.in_set(AiSystems::Sense))
            .add_systems(FixedUpdate, shapes::add_shapes.in_set(Step::SenseShapes))
            .snapshot_resource::<PerceptionWorld>()
            .snapshot_component::<Perceivable>()
            .snapshot_component::<Perceiver>()
            .snapshot_component::<Memories>();
    }
}

/// The perception of every entity. [`SensesPlugin`] inserts it.
#[derive(Resource, Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PerceptionWorld {
    /// The manager, for alarms, explanations and vision cones. Add, change and remove agents through
    /// their components, and leave stepping to the plugin.
    pub perception: Perception<3>,
    /// The most line-of-sight tests in one tick. The most urgent pairs come first, and the others
    /// keep their last result until a later tick. The default is 2,000.
    pub ray_budget: u32,
    /// The rays that the last tick cast, and the pairs that it deferred.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub report: StepReport,
    queued: Vec<Queued>,
    roster: Roster<Member>,
}

impl Default for PerceptionWorld {
    fn default() -> Self {
        Self {
            perception: Perception::new(),
            ray_budget: 2000,
            report: StepReport::default(),
            queued: Vec::new(),
            roster: Roster::default(),
        }
    }
}

impl PerceptionWorld {
    /// An entity's id in the [`perception`](Self::perception) manager, from the first tick after it
    /// was spawned.
    pub fn agent(&self, entity: StableId) -> Option<Id> {
        self.roster.get(entity).map(|member| member.id)
    }
}

/// A target has come into an observer's sight. Awareness only now begins to build; a
/// [`SenseMessage`] reports when the observer becomes suspicious or alert.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Sighted {
    /// Who sees.
    pub observer: Entity,
    /// Who is seen.
    pub target: Entity,
    /// Where the target is.
    pub position: Vec3,
}

/// An observer has lost or forgotten a target, changed its level of awareness, or perceived a
/// stimulus. A target that comes into sight is reported by [`Sighted`] instead.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct SenseMessage {
    /// The observer.
    pub observer: Entity,
    /// The target, which may have been despawned. `None` for a stimulus with no known source.
    pub target: Option<Entity>,
    /// The target's last known position, or the position of the stimulus.
    pub position: Vec3,
    /// What happened.
    pub kind: EventKind,
}

/// A point or an offset as perception sees it.
fn perceived(plane: GroundPlane, vector: Vec3) -> Vec3 {
    match plane {
        GroundPlane::Xy => vector.with_z(0.0),
        GroundPlane::Xz => vector,
    }
}

fn to_glam(vector: impl Into<[f32; 3]>) -> Vec3 {
    Vec3::from_array(vector.into())
}
