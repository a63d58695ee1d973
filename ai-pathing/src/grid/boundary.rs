//! Terrain boundaries: the cells at which a jump must stop because the terrain is not uniform.
//!
//! An open cell is a *boundary cell* if an open neighbour has a different cost, or if a link ends
//! on it.

use super::{Area, Cell, Grid};

impl Grid {
    /// Updates the boundary bits after an edit to one cell's wall or cost.
    pub(super) fn update_boundary_around(&mut self, cell: Cell) {
        if !self.rows().has_boundary() && self.costs.is_uniform() {
            return;
        }
        let own = self.cost(cell);
        for other in Area::spanning(cell, cell).grown(1).clipped_to(self).cells() {
            // A neighbour needs a full test only if the edited cell may have been what made it a
            // boundary.
            if own.zip(self.cost(other)).is_some_and(|(own, theirs)| own != theirs) {
                self.set_boundary(other, true);
            } else if other == cell || self.is_boundary(other) {
                self.update_boundary(other);
            }
        }
    }

    /// Updates the boundary bit of one cell of the map.
    #[inline]
    pub(super) fn update_boundary(&mut self, cell: Cell) {
        self.set_boundary(cell, self.borders_other_terrain(cell) || self.links.has_end_at(cell));
    }

    #[inline]
    fn set_boundary(&mut self, cell: Cell, boundary: bool) {
        if boundary != self.is_boundary(cell) {
            for bits in &mut self.bit_grids {
                bits.set_boundary(cell, boundary);
            }
        }
    }

    #[inline]
    pub(super) fn is_boundary(&self, cell: Cell) -> bool {
        self.rows().is_boundary(self.rows().position(cell))
    }

    /// Nine bits, row by row: which of a boundary cell and its neighbours are boundary cells.
    #[inline]
    pub(super) fn boundary_neighbourhood(&self, cell: Cell) -> usize {
        self.rows().boundary.neighbourhood(self.rows().position(cell), self.rows().stride)
    }

    fn borders_other_terrain(&self, cell: Cell) -> bool {
        let neighbourhood = self.footprint(1).neighbourhood(cell);
        let node = self.node_of(cell) as usize;
        let own = self.costs.get(node);
        // An open neighbour is on the map, so its node number is valid.
        let differs = |index: usize| {
            let neighbour = node + index / 3 * self.width() + index % 3;
            neighbourhood >> index & 1 == 1 && self.costs.get(neighbour - self.width() - 1) != own
        };
        neighbourhood >> 4 & 1 == 1 && (0..9).any(differs)
    }
}
