//! The list of scenes.

mod decisions;
mod fuzzy;
mod grid;
mod habits;
mod polygons;

use crate::Entry;

/// Every scene, in the order shown.
pub const SCENES: &[Entry] =
    &[fuzzy::ENTRY, grid::ENTRY, polygons::ENTRY, decisions::ENTRY, habits::ENTRY];
