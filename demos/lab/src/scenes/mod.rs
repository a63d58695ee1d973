//! The list of scenes.

mod adaptation;
mod decisions;
mod fuzzy;
mod genetic;
mod grid;
mod habits;
mod navigation;
mod polygons;
mod steering;

use crate::Entry;

/// Every scene, in the order shown.
pub const SCENES: &[Entry] = &[
    fuzzy::ENTRY,
    grid::ENTRY,
    polygons::ENTRY,
    navigation::ENTRY,
    steering::BEHAVIOURS,
    steering::FORMATIONS,
    steering::CROWD,
    steering::FLOCK,
    steering::FLOCK_3D,
    decisions::ENTRY,
    decisions::PLANNING,
    habits::ENTRY,
    adaptation::ENTRY,
    genetic::ENTRY,
    genetic::FRONT,
];
