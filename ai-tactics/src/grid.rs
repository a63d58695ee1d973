//! A grid of open cells and walls, with ray casts.

use std::f32::consts::SQRT_2;

use crate::bits::BitMatrix;
use crate::error::{POSITIVE, check, check_coordinates, check_limit, require};
use crate::geometry::distance_squared;
use crate::saved::versioned;
use crate::space::Sealed;
use crate::{Error, Point, Space};

/// A map of square cells, each either open or a wall. It takes two bits a cell.
///
/// Cell `[x, y]` covers the square from `origin + [x, y] * cell_size` to the next multiple. Everything
/// outside the grid is a wall. If windows or low walls block only movement or only sight, keep one
/// grid for each.
///
/// ```
/// let mut grid = ai_tactics::Grid::from_fn(8, 8, |x, _| x != 4)?.with_cell_size(32.0)?;
/// assert!(!grid.line_of_sight([16.0, 16.0], [240.0, 16.0]));
/// grid.set_open([4, 0], true);
/// assert!(grid.line_of_sight([16.0, 16.0], [240.0, 16.0]));
/// # Ok::<(), ai_tactics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub(crate) layout: Layout,
    /// The walls twice: `walls[0]` has x along its rows, and `walls[1]` is its transpose. A scan in
    /// any direction can then read 64 cells at once.
    pub(crate) walls: [BitMatrix; 2],
    /// A Zobrist hash of the walls, by which a cache recognises the grid.
    pub(crate) fingerprint: u64,
}

/// The size of a grid and its place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Layout {
    pub size: [usize; 2],
    pub origin: [f32; 2],
    pub cell_size: f32,
}

impl Layout {
    pub fn validate(&self) -> Result<(), Error> {
        let [width, height] = self.size;
        require(width > 0 && height > 0, "a grid", "needs at least one cell")?;
        check_limit("cells along a side of a grid", width.max(height), Grid::MAX_SIDE)?;
        check("cell_size", self.cell_size, POSITIVE)?;
        check_coordinates("a grid's origin", &self.origin)
    }

    /// A point in units of cells, measured from the origin.
    #[inline(always)]
    pub fn to_cells(self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (point[axis] - self.origin[axis]) / self.cell_size)
    }

    /// Whether a point in units of cells is on the grid.
    #[inline(always)]
    fn covers(&self, [x, y]: [f32; 2]) -> bool {
        x >= 0.0 && y >= 0.0 && x < self.size[0] as i32 as f32 && y < self.size[1] as i32 as f32
    }

    #[inline(always)]
    pub fn cell_at(&self, point: [f32; 2]) -> Option<[i32; 2]> {
        let point = self.to_cells(point);
        self.covers(point).then_some([point[0] as i32, point[1] as i32])
    }

    /// The cell as indices, if it is on the grid.
    #[inline(always)]
    pub fn indices(&self, cell: [i32; 2]) -> Option<[usize; 2]> {
        let [x, y] = cell.map(|coordinate| coordinate as usize);
        (x < self.size[0] && y < self.size[1]).then_some([x, y])
    }

    #[inline(always)]
    pub fn centre(&self, cell: [i32; 2]) -> Point<2> {
        [0, 1].map(|axis| self.origin[axis] + (cell[axis] as f32 + 0.5) * self.cell_size).into()
    }

    /// The indices along one axis of the cells that a circle's bounding box touches.
    pub fn span(&self, axis: usize, centre: [f32; 2], radius: f32) -> std::ops::Range<usize> {
        let centre = self.to_cells(centre)[axis];
        let radius = radius / self.cell_size;
        (centre - radius) as usize..((centre + radius + 1.0) as usize).min(self.size[axis])
    }
}

/// The SplitMix64 finaliser, which gives each cell its Zobrist key without a table.
fn zobrist_key(index: usize) -> u64 {
    let mut key = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}

impl Grid {
    /// The largest width or height, in cells.
    pub const MAX_SIDE: usize = 8192;

    /// A grid with every cell open, cells of size 1, and its origin at zero.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a side is 0, and [`Error::Limit`] if one is over [`Self::MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Result<Self, Error> {
        let layout = Layout { size: [width, height], origin: [0.0; 2], cell_size: 1.0 };
        layout.validate()?;
        let walls = [BitMatrix::new(width, height), BitMatrix::new(height, width)];
        Ok(Self { layout, walls, fingerprint: (width * Self::MAX_SIDE + height) as u64 })
    }

    /// A grid whose cell `[x, y]` is open if `is_open(x, y)`.
    ///
    /// # Errors
    ///
    /// The same as for [`new`](Self::new).
    pub fn from_fn(
        width: usize,
        height: usize,
        mut is_open: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, Error> {
        let mut grid = Self::new(width, height)?;
        for y in 0..height {
            for x in 0..width {
                if !is_open(x, y) {
                    grid.toggle(x, y);
                }
            }
        }
        Ok(grid)
    }

    /// Sets the side of a cell in world units. The default is 1.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] unless the size is positive and finite.
    pub fn with_cell_size(mut self, cell_size: f32) -> Result<Self, Error> {
        self.layout.cell_size = cell_size;
        self.layout.validate().map(|()| self)
    }

    /// Sets the world position of the lowest corner of cell `[0, 0]`. The default is zero.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] if a coordinate is out of range.
    pub fn with_origin(mut self, origin: impl Into<[f32; 2]>) -> Result<Self, Error> {
        self.layout.origin = origin.into();
        self.layout.validate().map(|()| self)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.layout.size[0]
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.layout.size[1]
    }

    /// The side of a cell in world units.
    pub fn cell_size(&self) -> f32 {
        self.layout.cell_size
    }

    /// The cell that contains a point, or `None` if the point is off the grid.
    pub fn cell_at(&self, point: impl Into<[f32; 2]>) -> Option<[i32; 2]> {
        self.layout.cell_at(point.into())
    }

    /// The world position of a cell's centre.
    pub fn centre(&self, cell: impl Into<[i32; 2]>) -> Point<2> {
        self.layout.centre(cell.into())
    }

    /// Whether a cell is on the grid and is not a wall.
    #[inline]
    pub fn is_open(&self, cell: impl Into<[i32; 2]>) -> bool {
        self.layout.indices(cell.into()).is_some_and(|[x, y]| !self.walls[0].get(x, y))
    }

    /// Opens a cell or makes it a wall. Does nothing if the cell is off the grid.
    pub fn set_open(&mut self, cell: impl Into<[i32; 2]>, open: bool) {
        if let Some([x, y]) = self.layout.indices(cell.into())
            && self.walls[0].get(x, y) == open
        {
            self.toggle(x, y);
        }
    }

    fn toggle(&mut self, x: usize, y: usize) {
        self.walls[0].toggle(x, y);
        self.walls[1].toggle(y, x);
        self.fingerprint ^= zobrist_key(y * Self::MAX_SIDE + x);
    }

    /// Whether the segment between two world points crosses only open cells.
    ///
    /// The answer is the same in both directions. No ray passes between two walls that touch at a
    /// corner. A point in a wall or off the grid sees nothing.
    pub fn line_of_sight(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> bool {
        self.is_clear(from.into(), to.into())
    }

    /// Tests the whole run of cells that the segment covers in each row with one mask.
    fn is_clear(&self, from: [f32; 2], to: [f32; 2]) -> bool {
        /// One cell in 32.32 fixed point.
        const ONE: f32 = (1u64 << 32) as f32;

        let ends = [self.layout.to_cells(from), self.layout.to_cells(to)];
        if !(self.layout.covers(ends[0]) & self.layout.covers(ends[1])) {
            return false;
        }
        // A steep segment crosses fewer rows of the transposed grid. Always walking towards higher rows
        // makes the rounding the same in both directions. Indexing avoids two unpredictable branches.
        let major = usize::from((ends[1][1] - ends[0][1]).abs() > (ends[1][0] - ends[0][0]).abs());
        let minor = 1 - major;
        let lower = usize::from(ends[0][minor] > ends[1][minor]);
        let from = [ends[lower][major], ends[lower][minor]];
        let to = [ends[1 - lower][major], ends[1 - lower][minor]];
        let walls = &self.walls[major];
        let first_row = from[1] as i32;
        let last_row = to[1] as i32;
        let last_column = to[0] as i32 as usize;
        let mut column = from[0] as i32 as usize;
        if first_row < last_row {
            let lowest = column.min(last_column) as i64;
            let highest = column.max(last_column) as i64;
            let run = to[0] - from[0];
            let rise = to[1] - from[1];
            let to_first_crossing = ((first_row + 1) as f32 - from[1]) / rise * run;
            let mut crossing = (from[0] * ONE) as i64 + (to_first_crossing * ONE) as i64;
            let slope = (run / rise * ONE) as i64;
            for row in first_row..last_row {
                let next = (crossing >> 32).max(lowest).min(highest) as usize;
                if walls.any(column.min(next), column.max(next), row as usize) {
                    return false;
                }
                column = next;
                crossing = crossing.wrapping_add(slope);
            }
        }
        !walls.any(column.min(last_column), column.max(last_column), last_row as usize)
    }

    /// The borders between open cells and walls, as the fewest straight segments. Use them as the
    /// walls of a [`VisibilityPolygon`](crate::VisibilityPolygon).
    pub fn outline(&self) -> Vec<[Point<2>; 2]> {
        let Layout { size, origin, cell_size } = self.layout;
        let mut segments = Vec::new();
        for axis in 0..2 {
            let cell = |along: i32, across: i32| match axis {
                0 => [along, across],
                _ => [across, along],
            };
            let corner = |cell: [i32; 2]| {
                Point::from([0, 1].map(|axis| origin[axis] + cell[axis] as f32 * cell_size))
            };
            for across in 0..=size[1 - axis] as i32 {
                let mut start = None;
                for along in 0..=size[axis] as i32 {
                    let here = cell(along, across);
                    if self.is_open(here) != self.is_open(cell(along, across - 1)) {
                        start.get_or_insert(here);
                    } else if let Some(start) = start.take() {
                        segments.push([corner(start), corner(here)]);
                    }
                }
            }
        }
        segments
    }

    #[inline(always)]
    fn cell_of(&self, place: usize) -> [i32; 2] {
        [(place % self.width()) as i32, (place / self.width()) as i32]
    }

    #[cfg(feature = "serde")]
    fn save(&self) -> (Layout, Vec<u8>) {
        (self.layout, self.walls[0].to_bytes(self.width(), self.height()))
    }

    #[cfg(feature = "serde")]
    fn load((layout, bytes): (Layout, Vec<u8>)) -> Result<Self, Error> {
        layout.validate()?;
        let [width, height] = layout.size;
        let walls = BitMatrix::from_bytes(width, height, &bytes)?;
        Ok(Self { layout, ..Self::from_fn(width, height, |x, y| !walls.get(x, y))? })
    }
}

versioned!(Grid);

impl Sealed for Grid {
    fn as_grid(&self) -> Option<&Grid> {
        Some(self)
    }
}

impl Space<2> for Grid {
    fn place_count(&self) -> usize {
        self.width() * self.height()
    }

    #[inline]
    fn position(&self, place: usize) -> Option<Point<2>> {
        (place < self.place_count()).then(|| self.centre(self.cell_of(place)))
    }

    #[inline]
    fn is_place_open(&self, place: usize) -> bool {
        place < self.place_count() && self.is_open(self.cell_of(place))
    }

    #[inline]
    fn place_at(&self, point: Point<2>) -> Option<usize> {
        let [x, y] = self.cell_at(point).filter(|&cell| self.is_open(cell))?;
        Some(y as usize * self.width() + x as usize)
    }

    fn visit_within(&self, centre: Point<2>, radius: f32, visit: &mut dyn FnMut(usize, Point<2>)) {
        if radius < 0.0 {
            return;
        }
        let columns = self.layout.span(0, centre.into(), radius);
        for y in self.layout.span(1, centre.into(), radius) {
            for x in columns.clone() {
                let position = self.centre([x as i32, y as i32]);
                if distance_squared(centre, position) <= radius * radius && !self.walls[0].get(x, y)
                {
                    visit(y * self.width() + x, position);
                }
            }
        }
    }

    #[inline]
    fn visit_neighbours(&self, place: usize, mut visit: impl FnMut(usize, f32)) {
        if !self.is_place_open(place) {
            return;
        }
        let [x, y] = self.cell_of(place);
        let width = self.width();
        let columns = [(x - 1, usize::wrapping_neg(1)), (x + 1, 1)];
        let sides_open = columns.map(|(column, _)| self.is_open([column, y]));
        for ((_, step), is_open) in columns.into_iter().zip(sides_open) {
            if is_open {
                visit(place.wrapping_add(step), self.cell_size());
            }
        }
        for (row, next) in [(y - 1, place.wrapping_sub(width)), (y + 1, place + width)] {
            if !self.is_open([x, row]) {
                continue;
            }
            visit(next, self.cell_size());
            for ((column, step), is_open) in columns.into_iter().zip(sides_open) {
                if is_open && self.is_open([column, row]) {
                    visit(next.wrapping_add(step), SQRT_2 * self.cell_size());
                }
            }
        }
    }
}
