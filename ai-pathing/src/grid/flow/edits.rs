//! Copying edits into a flow field's own grid, block by block, and queueing the cells that they
//! affect.

use super::FlowField;
use super::repair::CLEARED_AT_ONCE;
use crate::grid::{Area, Cell, Grid};

/// The budget for comparing the cells of one block, and for each cell that differs.
const BLOCK_BUDGET: u32 = 32;
const CELL_BUDGET: u32 = 4;

impl FlowField {
    /// Continues the pass over the blocks if one is running, and returns whether it has finished.
    /// Blocks that change behind the pass are left for the next one, so no stream of edits can
    /// stall it.
    pub(super) fn copy_edits(&mut self, grid: &Grid, budget: &mut u32) -> bool {
        let Some(first) = self.copying else { return true };
        if grid.shape() != self.grid.shape() {
            self.replace_grid(grid);
            return true;
        }
        let Self { grid: own, to_raise, to_lower, settings, .. } = self;
        let size = grid.footprint(settings.size).size;
        // Beyond this many queued cells, a rebuild is less work than a repair.
        let too_many = grid.cell_count().max(1024);
        if grid.cell_count() > CLEARED_AT_ONCE {
            // Reallocating a list of millions of cells as it grows would overrun any budget.
            to_raise.reserve(too_many.saturating_sub(to_raise.len()));
            to_lower.reserve(too_many.saturating_sub(to_lower.len()));
        }
        let mut queue_around = |edit: Cell| {
            if to_raise.len() >= too_many {
                return;
            }
            let affected = Area { min: edit.map(|x| x - size), max: edit.map(|x| x + 1) };
            for cell in affected.clipped_to(grid).cells() {
                // The cell may also be the exit of a link, which the edit has opened or blocked.
                let entrances = grid.links.entering(cell).iter().map(|edge| edge.from);
                for cell in std::iter::once(cell).chain(entrances) {
                    to_raise.push(cell);
                    to_lower.push(cell);
                }
            }
        };
        own.copy_links(grid, &mut queue_around);
        for block in first..grid.blocks.hashes.len() {
            if own.blocks.hashes[block] == grid.blocks.hashes[block] {
                continue;
            }
            if *budget == 0 {
                self.copying = Some(block);
                return false;
            }
            *budget = budget.saturating_sub(BLOCK_BUDGET);
            for cell in grid.block_area(block).cells() {
                if own.copy_cell(grid, cell) {
                    queue_around(cell);
                    *budget = budget.saturating_sub(CELL_BUDGET);
                }
            }
        }
        // Nothing reads this grid's regions, and marking them all stale keeps saves short.
        own.regions.mark_all();
        self.copying = None;
        if self.to_raise.len() >= too_many {
            self.restart();
        } else {
            self.prepare_queue();
        }
        true
    }

    /// Starts again on a grid of another size or move rule.
    fn replace_grid(&mut self, grid: &Grid) {
        self.grid = grid.clone();
        self.costs = vec![f64::INFINITY; grid.cell_count()];
        self.filled = 0..0;
        self.outdated = 0..0;
        self.copying = None;
        self.goals.retain(|&goal| grid.contains(goal));
        self.restart();
    }
}

impl Grid {
    /// Copies one cell from `other`, and returns whether it differed.
    fn copy_cell(&mut self, other: &Self, cell: Cell) -> bool {
        let flips = self.is_open(cell) != other.is_open(cell);
        let cost_changed = self.store_cost(cell, other.costs.get(other.node_of(cell) as usize));
        if flips {
            self.flip(cell);
        } else if cost_changed {
            self.update_boundary_around(cell);
        }
        flips || cost_changed
    }
}
