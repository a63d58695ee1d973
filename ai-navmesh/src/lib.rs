#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bake;
mod bounds;
mod convex;
mod error;
mod filter;
mod geometry;
mod ground;
mod hash;
mod mesh;
mod query;
mod search;
mod settings;
mod shape;
mod solids;
mod tile;
mod xz;

pub use ai_pathing::{self, Crossing, Link, LinkId, Outcome, OwnedPath, Path, Queue, unlimited};
pub use bake::{Baker, FloorCell, FloorKind, Stages};
pub use bounds::Bounds;
pub use error::Error;
pub use filter::{AREAS, BLOCKED, DROP, Filter, GROUND, JUMP};
pub use geometry::Geometry;
pub use mesh::{Change, LinkInfo, NavMesh, PolygonInfo, Revision, VolumeId};
pub use query::{Hit, NearestWall, Position, Ray, Wall};
pub use search::{Query, Search};
pub use settings::{Agent, Settings};
pub use shape::Shape;
pub use tile::BakedTile;
pub use {nalgebra, rand};

/// A point in the world. The y axis points up.
pub type Point = nalgebra::Point3<f32>;
