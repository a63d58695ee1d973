//! Pathfinding on graphs: hex maps, floors and stairs, road networks and waypoints.
//!
//! | Your graph is | Use |
//! |---|---|
//! | described by a closure that lists a node's successors | [`Search`] |
//! | a petgraph graph | `astar` or `dijkstra` |
//! | points placed by a designer | `Waypoints` |
//! | large, static and queried often | `Index` (hub labels) |
//!
//! All but [`Search`] need the `petgraph` feature, which is on by default.
//!
//! A* (Hart, Nilsson and Raphael, "A formal basis for the heuristic determination of minimum cost
//! paths", 1968) always expands the node with the least `g + h`. Here `g` is the cost from the
//! start, and the heuristic `h` estimates the cost to the goal. If the heuristic is *admissible*,
//! meaning that it never overestimates, the path is the shortest. The closer the heuristic is to
//! the true cost, the fewer nodes are expanded. With a heuristic of zero, A* is Dijkstra's
//! algorithm.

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
