//! Marking the *rough* cells, at which a jump must stop because the ground is not uniform.
//!
//! An open cell is rough if an open neighbour differs from it in cost, or if a link ends on it.

use super::{Area, Cell, Grid};

impl Grid {
    /// Updates the marks after an edit to the wall or the cost of one cell.
    pub(super) fn mark_rough_around(&mut self, cell: Cell) {
        if !self.rows().has_rough() && self.costs.is_plain() {
            return;
        }
        let own = self.cost(cell);
        for other in Area::spanning(cell, cell).grown(1).on(self).cells() {
            // A neighbour needs a full look only if the edited cell may have been what made it rough.
            if own.zip(self.cost(other)).is_some_and(|(own, theirs)| own != theirs) {
                self.set_rough(other, true);
            } else if other == cell || self.is_rough(other) {
                self.mark_rough(other);
            }
        }
    }

    /// Updates the mark of one cell of the map.
    #[inline]
    pub(super) fn mark_rough(&mut self, cell: Cell) {
        self.set_rough(cell, self.borders_other_ground(cell) || self.links.touch(cell));
    }

    #[inline]
    fn set_rough(&mut self, cell: Cell, rough: bool) {
        if rough != self.is_rough(cell) {
            for lanes in &mut self.lanes {
                lanes.set_rough(cell, rough);
            }
        }
    }

    #[inline]
    pub(super) fn is_rough(&self, cell: Cell) -> bool {
        self.rows().is_rough(self.rows().position(cell))
    }

    /// Nine bits, row by row: whether a rough cell and those around it are rough.
    #[inline]
    pub(super) fn rough_patch(&self, cell: Cell) -> usize {
        self.rows().rough.patch(self.rows().position(cell), self.rows().stride)
    }

    fn borders_other_ground(&self, cell: Cell) -> bool {
        let patch = self.footprint(1).patch(cell);
        let node = self.node_of(cell) as usize;
        let own = self.costs.get(node);
        // A neighbour that is open is on the map, so its number is right.
        let differs = |index: usize| {
            let neighbour = node + index / 3 * self.width() + index % 3;
            patch >> index & 1 == 1 && self.costs.get(neighbour - self.width() - 1) != own
        };
        patch >> 4 & 1 == 1 && (0..9).any(differs)
    }
}
