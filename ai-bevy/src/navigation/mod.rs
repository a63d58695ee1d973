//! Agents that reach their targets, from [`ai_navigation`].
//!
//! Insert a [`NavWorld`] with a grid, polygons or a navigation mesh, spawn entities with a
//! [`NavAgent`], and set each one's [`Destination`]. The [crate's front page](crate) has an example.
//!
//! An agent joins the world on the first tick after it is spawned. It leaves on the first tick after
//! it is despawned or disabled, or loses its `NavAgent`. If the game changes an agent's `Transform`,
//! for a teleport, a knockback or a moving platform, the agent continues from there.

mod agent;
mod destination;
mod messages;
mod shapes;
mod tick;

use ai_navigation::{AgentId, Error, IntoMap, Navigation};
use bevy_app::{App, FixedUpdate};
use bevy_ecs::prelude::*;

pub use self::agent::NavAgent;
pub use self::destination::{Destination, NavTarget};
pub use self::messages::{Arrived, NavMessage, NavMessageKind};
use self::tick::Member;
use crate::plugin::Step;
use crate::roster::Roster;
use crate::{GroundPlane, SnapshotApp, StableId};

/// The map on which every [`NavAgent`] walks. Agents wait until it has been inserted. To change the
/// level, insert another: every agent joins it where it stands, and keeps its [`Destination`].
///
/// `NavWorld` has a grid or polygons on the [`GroundPlane`]. With the `navmesh` feature,
/// `NavWorld<3>` has a navigation mesh, on which y is up. If both exist, agents use the mesh.
#[derive(Resource, Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NavWorld<const D: usize = 2> {
    /// The navigation world, for doors, areas, links, formations and explanations. Add, change and
    /// remove agents through their components, and leave stepping to the plugin.
    pub navigation: Navigation<D>,
    roster: Roster<Member<D>>,
}

impl<const D: usize> NavWorld<D> {
    /// A world on a map, with default settings. For other settings, convert a [`Navigation`].
    ///
    /// # Errors
    ///
    /// Those of [`Navigation::new`].
    pub fn new(map: impl IntoMap<D>) -> Result<Self, Error> {
        Navigation::new(map).map(Self::from)
    }

    /// An entity's id in the [`navigation`](Self::navigation) world, from the first tick after it was
    /// spawned.
    pub fn agent(&self, entity: StableId) -> Option<AgentId> {
        self.roster.get(entity).map(|member| member.id)
    }
}

impl<const D: usize> From<Navigation<D>> for NavWorld<D> {
    fn from(navigation: Navigation<D>) -> Self {
        Self { navigation, roster: Roster::default() }
    }
}

/// The plane that a world of `D` dimensions uses: y is always up on a mesh.
fn plane_of<const D: usize>(plane: GroundPlane) -> GroundPlane {
    if D == 3 { GroundPlane::Xz } else { plane }
}

pub(crate) fn build(app: &mut App) {
    app.add_message::<Arrived>()
        .add_message::<NavMessage>()
        .snapshot_component::<NavAgent>()
        .snapshot_component::<Destination>();

    let movement = tick::move_agents::<2>.run_if(has_no_mesh);
    let shapes = shapes::add_shapes::<2>.run_if(has_no_mesh);
    #[cfg(feature = "navmesh")]
    let movement = (movement, tick::move_agents::<3>).chain();
    #[cfg(feature = "navmesh")]
    let shapes = (shapes, shapes::add_shapes::<3>).chain();
    app.add_systems(FixedUpdate, movement.in_set(Step::MoveAgents))
        .add_systems(FixedUpdate, shapes.in_set(Step::AgentShapes))
        .snapshot_resource::<NavWorld<2>>()
        .snapshot_resource::<NavWorld<3>>();
}

fn has_no_mesh(mesh: Option<Res<NavWorld<3>>>) -> bool {
    mesh.is_none()
}
