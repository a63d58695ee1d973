//! Bringing a flow field's own grid up to date, block by block, and noting the cells to repair.

use super::FlowField;
use super::flood::WIPED_AT_ONCE;
use crate::grid::{Area, Cell, Grid};

/// The budget for comparing the cells of one block, and for each of them that differs.
const BLOCK_PRICE: u32 = 32;
const CELL_PRICE: u32 = 4;

impl FlowField {
    /// Goes on with the pass over the blocks if one is under way, and says whether it is finished.
    /// Blocks that change behind it are left for the next pass, so no stream of edits can stall it.
    pub(super) fn copy_edits(&mut self, grid: &Grid, budget: &mut u32) -> bool {
        let Some(first) = self.copying else { return true };
        if grid.shape() != self.grid.shape() {
            self.adopt(grid);
            return true;
        }
        let Self { grid: own, doubted, unsettled, settings, .. } = self;
        let size = grid.footprint(settings.size).size;
        // Past this, a new field is less work than a repair.
        let too_many = grid.cell_count().max(1024);
        if grid.cell_count() > WIPED_AT_ONCE {
            // Moving a list of millions of cells as it grows would overrun any budget.
            doubted.reserve(too_many.saturating_sub(doubted.len()));
            unsettled.reserve(too_many.saturating_sub(unsettled.len()));
        }
        let mut doubt_around = |edit: Cell| {
            if doubted.len() >= too_many {
                return;
            }
            let affected =
                Area { min: edit.map(|part| part - size), max: edit.map(|part| part + 1) };
            for cell in affected.on(grid).cells() {
                // The cell may also be the exit of a link, which the edit has opened or blocked.
                let entrances = grid.links.entering(cell).iter().map(|hop| hop.from);
                for cell in std::iter::once(cell).chain(entrances) {
                    doubted.push(cell);
                    unsettled.push(cell);
                }
            }
        };
        own.copy_links(grid, &mut doubt_around);
        for block in first..grid.blocks.hashes.len() {
            if own.blocks.hashes[block] == grid.blocks.hashes[block] {
                continue;
            }
            if *budget == 0 {
                self.copying = Some(block);
                return false;
            }
            *budget = budget.saturating_sub(BLOCK_PRICE);
            for cell in grid.block_area(block).cells() {
                if own.copy_cell(grid, cell) {
                    doubt_around(cell);
                    *budget = budget.saturating_sub(CELL_PRICE);
                }
            }
        }
        // Nothing asks this grid for its regions, and one state for them keeps saves short.
        own.regions.mark_all();
        self.copying = None;
        if self.doubted.len() >= too_many {
            self.start_over();
        } else {
            self.ready_to_flood();
        }
        true
    }

    /// Starts again on a grid of another size or move rule.
    fn adopt(&mut self, grid: &Grid) {
        self.grid = grid.clone();
        self.costs = vec![f64::INFINITY; grid.cell_count()];
        self.filled = 0..0;
        self.outdated = 0..0;
        self.copying = None;
        self.goals.retain(|&goal| grid.contains(goal));
        self.start_over();
    }
}

impl Grid {
    /// Makes a cell like the same cell of `other`, and says whether it differed.
    fn copy_cell(&mut self, other: &Self, cell: Cell) -> bool {
        let flips = self.is_open(cell) != other.is_open(cell);
        let repriced = self.price(cell, other.costs.get(other.node_of(cell) as usize));
        if flips {
            self.flip(cell);
        } else if repriced {
            self.mark_rough_around(cell);
        }
        flips || repriced
    }
}
