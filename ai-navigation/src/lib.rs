#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod agent;
mod deadlocks;
mod edits;
mod error;
mod event;
mod explain;
mod group;
mod guide;
mod links;
mod map;
mod navigation;
mod orders;
mod passages;
mod places;
mod plan;
#[cfg(feature = "parallel")]
mod prefetch;
#[cfg(feature = "serde")]
mod saved;
mod snapshot;
mod step;
mod target;
mod walker;

pub use agent::{Agent, AgentId, MAX_PRIORITY, Status};
pub use ai_pathing::polygons::{Obstacle, Scene, SceneSettings};
pub use ai_pathing::{Cell, Grid, LinkId};
pub use ai_steering::crowd::Settings as Avoidance;
pub use ai_steering::formation::Pattern;
pub use ai_steering::{Point, Tile, Vector, nalgebra};
pub use error::Error;
pub use event::Event;
pub use explain::{DebugShape, Explanation, Meaning, Means};
pub use group::{Formation, MAX_GROUP};
pub use map::{Area, AreaId, KINDS, Link, Map, ObstacleId, Profile, ProfileId};
pub use navigation::{Navigation, Settings};
pub use places::PlacesId;
pub use snapshot::Snapshot;
pub use target::{Target, Threat};
pub use {ai_pathing, ai_steering};
