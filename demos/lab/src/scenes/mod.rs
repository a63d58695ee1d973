//! The list of scenes.

mod adaptation;
mod decisions;
mod fuzzy;
mod genetic;
mod grid;
mod habits;
mod navigation;
mod navmesh;
mod polygons;
mod steering;
mod tactics;

use crate::Entry;

/// Every scene, in the order shown.
pub const SCENES: &[Entry] = &[
    fuzzy::ENTRY,
    grid::ENTRY,
    polygons::ENTRY,
    navmesh::ENTRY,
    navigation::ENTRY,
    steering::BEHAVIOURS,
    steering::FORMATIONS,
    steering::CROWD,
    steering::FLOCK,
    steering::FLOCK_3D,
    decisions::ENTRY,
    decisions::PLANNING,
    tactics::PERCEPTION,
    tactics::INFLUENCE,
    tactics::QUERIES,
    habits::ENTRY,
    adaptation::ENTRY,
    genetic::ENTRY,
    genetic::FRONT,
];
