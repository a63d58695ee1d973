//! The list of scenes.

mod fuzzy;

use crate::Entry;

/// Every scene, in the order shown.
pub const SCENES: &[Entry] = &[fuzzy::ENTRY];
