//! A hash of each square block of a grid, so that two states of a map can be compared block by
//! block.

use super::{Cell, Grid, mix};

/// The side of a block, in cells.
pub(super) const BLOCK: i32 = 16;

/// An axis-aligned rectangle of cells. Both corners are included.
///
/// ```
/// use ai_pathing::grid::Area;
///
/// let room = Area::spanning([4, 1], [2, 2]);
/// assert_eq!(room.cells().count(), 6);
/// assert!(room.grown(1).contains([5, 3]));
/// ```
#[doc(alias("Rect"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The cell with the lowest x and y.
    pub min: Cell,
    /// The cell with the highest x and y, which is part of the area.
    pub max: Cell,
}

impl Area {
    /// The smallest area that contains both cells.
    pub fn spanning(a: impl Into<[i32; 2]>, b: impl Into<[i32; 2]>) -> Self {
        let a = Cell::from(a.into());
        let b = Cell::from(b.into());
        Self { min: a.inf(&b), max: a.sup(&b) }
    }

    /// Whether a cell is in the area.
    #[inline]
    pub fn contains(&self, cell: impl Into<[i32; 2]>) -> bool {
        let [x, y] = cell.into();
        (self.min.x..=self.max.x).contains(&x) && (self.min.y..=self.max.y).contains(&y)
    }

    /// Whether the two areas share a cell.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// The area with `margin` more cells on every side.
    #[must_use]
    pub fn grown(&self, margin: i32) -> Self {
        Self {
            min: self.min.map(|x| x.saturating_sub(margin)),
            max: self.max.map(|x| x.saturating_add(margin)),
        }
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Self { min, max } = *self;
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| Cell::new(x, y)))
    }

    /// The cell of the area that is nearest to `cell`.
    pub(super) fn nearest_to(&self, cell: Cell) -> Cell {
        cell.sup(&self.min).inf(&self.max)
    }

    /// The part of the area that is on the grid. It has no cells if the area is off the map.
    pub(super) fn clipped_to(&self, grid: &Grid) -> Self {
        let last = Cell::new(grid.width - 1, grid.height - 1);
        Self { min: self.min.sup(&Cell::origin()), max: self.max.inf(&last) }
    }
}

/// For each block, row by row: the XOR of the hashes of its walls, costs and link ends.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks {
    pub hashes: Vec<u64>,
    across: usize,
}

impl Blocks {
    /// The blocks of a grid that has no costs or links yet.
    pub fn of_walls(grid: &Grid) -> Self {
        let across = grid.width().div_ceil(BLOCK as usize);
        let down = grid.height().div_ceil(BLOCK as usize);
        let mut blocks = Self { hashes: vec![0; across * down], across };
        for y in 0..grid.height {
            for x in (0..grid.width).step_by(BLOCK as usize) {
                let cell = Cell::new(x, y);
                blocks.toggle(cell, hash_of_block_row(grid, cell));
            }
        }
        blocks
    }

    /// XORs `hash` into the block that contains a cell. A second call undoes the first.
    #[inline]
    pub fn toggle(&mut self, cell: Cell, hash: u64) {
        let column = cell.x as usize / BLOCK as usize;
        let row = cell.y as usize / BLOCK as usize;
        self.hashes[row * self.across + column] ^= hash;
    }
}

/// The hash of the walls in one row of one block.
#[inline]
pub(super) fn hash_of_block_row(grid: &Grid, cell: Cell) -> u64 {
    let first = Cell::new(cell.x / BLOCK * BLOCK, cell.y);
    let position = grid.rows().position(first);
    let length = BLOCK.min(grid.width - first.x);
    mix(position as u64, grid.rows().open.window(position) & ((1 << length) - 1))
}

impl Grid {
    /// The cells of the block with this number.
    pub(super) fn block_area(&self, block: usize) -> Area {
        let across = self.blocks.across;
        let min = Cell::new((block % across) as i32, (block / across) as i32) * BLOCK;
        Area { min, max: min.map(|x| x + BLOCK - 1) }.clipped_to(self)
    }
}
