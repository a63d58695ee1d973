//! Repairing the hierarchies of a large grid after an edit, a few clusters a step.
//!
//! Searches wait meanwhile. The steps of repair are counted apart from the hierarchies, which are not
//! saved, so a loaded world searches in the same steps as the original would have.

use std::sync::Arc;

use super::{GridLayer, Layer};
use crate::Navigation;
use crate::geometry::Bounds;

/// The clusters of each hierarchy that are rebuilt in a step.
const CLUSTERS_A_STEP: u32 = 4;
/// The side of a cluster, in cells.
const CLUSTER_SIDE: f32 = 32.0;
/// The most steps for which searches wait. What is left then is repaired at once.
const MAX_WAIT: u8 = 12;

impl<const D: usize> Navigation<D> {
    /// Marks the flow fields as stale, and allots steps for repairing the hierarchies in `region`.
    pub(crate) fn schedule_repair(&mut self, region: Option<Bounds>) {
        for field in self.state.places.iter_mut().flat_map(|places| &mut places.fields) {
            field.is_current = false;
        }
        let Some(region) = region else { return };
        let Some(layer) = self.grid_layers().find(|layer| layer.hierarchy.is_some()) else {
            return;
        };
        let sides = (region.high - region.low) / (CLUSTER_SIDE * layer.grid.cell_size());
        let clusters = ((sides.x + 1.0) * (sides.y + 1.0)) as u32;
        let steps = (clusters / CLUSTERS_A_STEP).min(MAX_WAIT.into()) as u8;
        self.state.repair_steps = self.state.repair_steps.saturating_add(steps);
    }

    /// Does this step's share of the repairs. Returns whether searches must still wait.
    pub(crate) fn continue_repair(&mut self) -> bool {
        let state = &mut self.state;
        let must_wait = state.repair_steps > 0 && state.repair_wait < MAX_WAIT;
        if must_wait {
            state.repair_steps -= 1;
            state.repair_wait += 1;
        } else {
            state.repair_steps = 0;
            state.repair_wait = 0;
        }
        self.repair_hierarchies(if must_wait { CLUSTERS_A_STEP } else { u32::MAX });
        must_wait
    }

    /// Rebuilds up to this many clusters of each hierarchy.
    pub(crate) fn repair_hierarchies(&mut self, clusters: u32) {
        let is_stale =
            |layer: &GridLayer| layer.hierarchy.as_ref().is_some_and(|it| !it.is_for(&layer.grid));
        // The check keeps a map that a snapshot shares from being copied.
        if !self.grid_layers().any(is_stale) {
            return;
        }
        let Some(plane) = Arc::make_mut(&mut self.map).plane_mut() else { return };
        for layer in &mut plane.layers {
            let Layer::Grid(GridLayer { grid, hierarchy: Some(hierarchy), .. }) = layer else {
                continue;
            };
            for _ in 0..clusters {
                if hierarchy.update_within(grid, &mut 1) {
                    break;
                }
            }
        }
    }

    fn grid_layers(&self) -> impl Iterator<Item = &GridLayer> {
        self.map.plane().into_iter().flat_map(|plane| &plane.layers).filter_map(Layer::as_grid)
    }
}
