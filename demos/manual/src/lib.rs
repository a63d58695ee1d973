//! Runs the programs in the manual as tests.

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/decisions.md")]
mod decisions {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/engines.md")]
mod engines {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/first-agent.md")]
mod first_agent {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/learning.md")]
mod learning {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/navigation.md")]
mod navigation {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/navmesh.md")]
mod navmesh {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/pathfinding-grids.md")]
mod pathfinding_grids {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/pathfinding-polygons.md")]
mod pathfinding_polygons {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/saves.md")]
mod saves {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/steering.md")]
mod steering {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tactics.md")]
mod tactics {}
