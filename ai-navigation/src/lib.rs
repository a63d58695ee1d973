#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod agent;
mod changes;
mod deadlocks;
mod error;
mod event;
mod explain;
mod geometry;
mod ground;
mod group;
mod guide;
mod links;
mod map;
#[cfg(feature = "navmesh")]
mod mesh;
mod navigation;
mod orders;
mod passages;
mod places;
mod plan;
mod plane;
mod prefetch;
mod profile;
#[cfg(feature = "serde")]
mod saved;
mod snapshot;
mod step;
mod target;
mod walker;

pub use agent::{Agent, AgentId, MAX_PRIORITY, Status};
#[cfg(feature = "navmesh")]
pub use ai_navmesh::{self, NavMesh};
pub use ai_pathing::polygons::{Obstacle, Scene, SceneSettings};
pub use ai_pathing::{Cell, Grid, LinkId};
pub use ai_steering::crowd::Settings as Avoidance;
pub use ai_steering::formation::Pattern;
pub use ai_steering::{Point, Tile, Vector, nalgebra};
pub use error::Error;
pub use event::Event;
pub use explain::{DebugShape, Explanation, Meaning, Means};
pub use group::{Formation, MAX_GROUP};
pub use links::Link;
pub use map::{IntoMap, Map};
pub use navigation::{Navigation, Settings};
pub use places::PlacesId;
pub use plane::{Area, AreaId, ObstacleId};
pub use profile::{KINDS, Profile, ProfileId};
pub use snapshot::Snapshot;
pub use target::{Target, Threat};
pub use {ai_pathing, ai_steering};
