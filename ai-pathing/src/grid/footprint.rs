//! Clearance: the grid as it appears to a unit that is several cells wide.
//!
//! Nothing is precomputed. Whether a unit fits is an AND of the rows of bits under it, so edits
//! need no update and one grid serves every size.

use super::{Cell, Grid};

/// The largest width of a unit, in cells. A wider unit fits nowhere.
pub const MAX_UNIT_SIZE: u8 = 48;

/// A view of a grid for a square unit that is one or more cells wide. The unit's position is the
/// cell under its lowest x and y.
///
/// ```
/// let grid = ai_pathing::Grid::from_fn(4, 4, |x, y| (x, y) != (2, 2))?;
/// let tank = grid.footprint(2);
/// assert!(tank.fits([0, 0]) && !tank.fits([1, 1]));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[doc(alias("clearance", "agent size"))]
#[derive(Clone, Copy, Debug)]
pub struct Footprint<'a> {
    pub(super) grid: &'a Grid,
    pub(super) size: i32,
}

impl Grid {
    /// A view of the grid for a unit `size` cells wide. It takes no time to create. Size 0 counts
    /// as 1.
    #[inline]
    pub fn footprint(&self, size: u8) -> Footprint<'_> {
        Footprint { grid: self, size: size.max(1).into() }
    }
}

impl Footprint<'_> {
    /// Whether every cell under the unit is open.
    #[inline]
    pub fn fits(&self, cell: impl Into<[i32; 2]>) -> bool {
        let cell = Cell::from(cell.into());
        self.grid.is_open(cell) && (self.size == 1 || self.places_in_row(cell.x, cell.y) & 2 != 0)
    }

    /// The highest terrain cost under the unit, which must be on the map.
    #[inline]
    pub(super) fn cost(&self, cell: Cell) -> f64 {
        let costs = &self.grid.costs;
        let node = self.grid.node_of(cell) as usize;
        if self.size == 1 || costs.is_uniform() {
            return costs.get(node).into();
        }
        costs.max_in_square(node, self.size as usize, self.grid.width()).into()
    }

    /// A bit for each of `STEPS` that the unit can take from a cell of the map.
    #[inline(always)]
    pub(super) fn steps(&self, cell: Cell) -> u8 {
        self.grid.moves.allowed(self.neighbourhood(cell))
    }

    /// Nine bits, row by row: whether the unit fits at a cell of the map and at those around it.
    #[inline(always)]
    pub(super) fn neighbourhood(&self, cell: Cell) -> usize {
        let rows = self.grid.rows();
        if self.size == 1 {
            return rows.open.neighbourhood(rows.position(cell), rows.stride);
        }
        let row = |dy: i32| self.places_in_row(cell.x, cell.y + dy);
        (row(-1) | row(0) << 3 | row(1) << 6) as usize
    }

    /// Three bits: whether the unit fits at `x - 1`, `x` and `x + 1` of row `y`.
    #[inline(never)]
    fn places_in_row(&self, x: i32, y: i32) -> u64 {
        if self.size > MAX_UNIT_SIZE.into() || y < 0 || y + self.size > self.grid.height {
            return 0;
        }
        let rows = self.grid.rows();
        let window = |y: i32| rows.open.window(rows.position(Cell::new(x - 1, y)));
        // A column is open if it is open in every row, and the unit fits if `size` columns in a row
        // are open.
        let columns = (y..y + self.size).fold(u64::MAX, |open, y| open & window(y));
        (0..self.size).fold(7, |places, dx| places & columns >> dx)
    }
}
