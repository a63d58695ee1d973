//! Graphs: any closure that lists successors and, with the `petgraph` feature, any petgraph graph and
//! waypoints.

#[cfg(feature = "petgraph")]
mod index;
mod search;
#[cfg(feature = "petgraph")]
mod shortest;
#[cfg(feature = "petgraph")]
mod waypoints;

pub use self::search::{MAX_NODES, Search};
#[cfg(feature = "petgraph")]
pub use self::{
    index::{Index, IndexBuilder, IndexSearch},
    shortest::{astar, dijkstra},
    waypoints::Waypoints,
};
