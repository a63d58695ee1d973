//! Pathfinding on square grids (tile maps).
//!
//! A [`Grid`] holds walls, terrain costs and off-mesh links, all of which can be edited at any
//! time. Everything else in this module reads a grid:
//!
//! | You need | Use | Algorithm |
//! |---|---|---|
//! | one shortest path | [`Grid::find_path`], [`Search`] | jump point search or A* |
//! | many long paths on a large map that changes | [`Hierarchy`] | HPA* |
//! | many long paths on a static map | [`Index`] | hub labels on a subgoal graph |
//! | many units with one goal | [`FlowField`] | Dijkstra's algorithm, repaired incrementally |
//! | only whether a path exists | [`Grid::reaches`] | connected components |
//! | steering targets for thousands of agents | [`Navigator`] | all of these but the index |
//!
//! Jump point search (Harabor and Grastien, "Online graph pruning for pathfinding on grid maps",
//! 2011) is A* that skips across uniform terrain. A grid has many shortest paths that differ only
//! in the order of their steps. The search considers just one of them, so it needs nodes only where
//! a wall or a change of terrain can force a turn. It finds paths as short as those of A*, usually
//! many times faster.

mod astar;
mod bits;
mod blocks;
mod boundary;
mod costs;
mod enclosure;
mod flow;
mod footprint;
mod goals;
mod hierarchy;
mod index;
mod jps;
mod link_heuristic;
mod links;
mod moves;
mod navigator;
mod path;
mod regions;
#[cfg(feature = "serde")]
mod saved;
mod search;

mod sight;
mod smooth;
#[cfg(feature = "serde")]
mod versioned;
mod walk;
mod watcher;
mod weighted;

use nalgebra::{Point2, Vector2};

use self::bits::BitGrid;
pub use self::blocks::Area;
use self::blocks::Blocks;
use self::costs::Costs;
pub use self::costs::{MAX_COST, MIN_COST};
pub use self::flow::{FlowField, FlowSettings};
pub use self::footprint::{Footprint, MAX_UNIT_SIZE};
pub use self::hierarchy::Hierarchy;
pub use self::index::{Index, IndexBuilder};
use self::links::Links;
pub use self::links::MAX_LINKS;
pub use self::moves::Moves;
pub use self::navigator::{
    Goal, Guidance, Journey, Means, Navigator, NavigatorSettings, Occasion, Places,
};
use self::regions::Regions;
pub use self::search::{Method, Search, Settings};
pub use self::walk::Walk;
pub use self::watcher::Watcher;
use crate::Error;

/// A cell's column and row, counted from 0. Functions also accept anything that converts into
/// `[i32; 2]`, such as an array, a tuple or glam's `IVec2`.
#[doc(alias("tile"))]
pub type Cell = Point2<i32>;

/// The most cells along one side of a grid.
pub const MAX_SIDE: usize = 16_384;
/// The most cells in a grid: 8,192 × 8,192.
pub const MAX_CELLS: usize = 1 << 26;

/// A tile map of square cells. Each cell is a wall, or is open and has a terrain cost. It can be
/// edited at any time.
///
/// A step costs its length (1 or √2) times the mean cost of its two cells, so a path costs the same
/// in both directions. A grid uses about 1.3 bytes a cell, and 4.5 more if it has terrain costs.
///
/// ```
/// use ai_pathing::grid::{Grid, Search};
///
/// let mut grid = Grid::new(10, 10)?;
/// grid.set_open([5, 0], false)?; // a wall
/// grid.set_cost([5, 1], 8.0)?; // a swamp
///
/// let mut search = Search::new();
/// let path = grid.find_path([0, 0], [9, 0], &mut search).found().unwrap();
/// assert!(path.cells().any(|cell| cell == [5, 2].into()));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[doc(alias("TileMap", "NavGrid"))]
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(try_from = "versioned::Versioned<saved::SavedGrid>")
)]
pub struct Grid {
    width: i32,
    height: i32,
    /// 2⁴⁰ ÷ width, rounded up. Multiplying by it and shifting divides any node number exactly, and
    /// is faster than a division.
    per_width: u64,
    moves: Moves,
    origin: Point2<f32>,
    cell_size: f32,
    /// The walls as bits, once for each of the four straight directions.
    bit_grids: [BitGrid; 4],
    costs: Costs,
    links: Links,
    regions: Regions,
    blocks: Blocks,
    /// A Zobrist hash: the XOR of a hash of each word of walls, each cost and each enabled link. An
    /// edit updates it in constant time.
    content: u64,
}

impl Grid {
    /// A grid with no walls, in which every cell costs 1.
    ///
    /// # Errors
    /// [`Error::GridSize`] if a side is 0 or above [`MAX_SIDE`], or there are more than
    /// [`MAX_CELLS`].
    pub fn new(width: usize, height: usize) -> Result<Self, Error> {
        Self::from_fn(width, height, |_, _| true)
    }

    /// A grid that is open where `open(x, y)` is true. The function is called once for each cell,
    /// row by row.
    ///
    /// ```
    /// let rows = ["..#", "..."];
    /// let grid = ai_pathing::Grid::from_fn(3, 2, |x, y| rows[y].as_bytes()[x] == b'.')?;
    /// assert!(!grid.is_open([2, 0]));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_fn(
        width: usize,
        height: usize,
        mut open: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, Error> {
        check_size(width, height)?;
        // The bits include a border of wall, and are padded to whole blocks of 64 × 64.
        let stride = (width + 2).next_multiple_of(64);
        let mut rows = vec![0; stride / 64 * (height + 2).next_multiple_of(64)];
        for (y, row) in rows.chunks_mut(stride / 64).skip(1).take(height).enumerate() {
            for (word, first) in row.iter_mut().zip((0..).step_by(64)) {
                let columns = usize::max(first, 1)..usize::min(first + 64, width + 1);
                *word = columns.fold(0, |word, x| word | u64::from(open(x - 1, y)) << (x % 64));
            }
        }
        let mut grid = Self {
            width: width as i32,
            height: height as i32,
            per_width: (1u64 << 40).div_ceil(width as u64),
            moves: Moves::default(),
            origin: Point2::origin(),
            cell_size: 1.0,
            bit_grids: BitGrid::all(&rows, stride),
            costs: Costs::default(),
            links: Links::default(),
            regions: Regions::new(width, height),
            blocks: Blocks::default(),
            content: (0..).zip(&rows).fold(0, |hash, (index, &word)| hash ^ mix(index, word)),
        };
        grid.blocks = Blocks::of_walls(&grid);
        grid.refresh_regions();
        Ok(grid)
    }

    /// A grid from one value for each cell, row by row: `true` where the cell is open.
    ///
    /// ```
    /// let grid = ai_pathing::Grid::from_slice(2, 2, &[true, false, true, true])?;
    /// assert!(!grid.is_open([1, 0]));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::CellCount`] if the slice's length is not `width * height`. Otherwise as for
    /// [`new`](Self::new).
    pub fn from_slice(width: usize, height: usize, open: &[bool]) -> Result<Self, Error> {
        let expected = check_size(width, height)?;
        if open.len() != expected {
            return Err(Error::CellCount { expected, found: open.len() });
        }
        Self::from_fn(width, height, |x, y| open[y * width + x])
    }

    /// A weighted grid whose cells cost `cost(x, y)`, with a wall where that is `None`.
    ///
    /// ```
    /// let grid = ai_pathing::Grid::from_costs(3, 1, |x, _| [Some(1.0), Some(4.0), None][x])?;
    /// assert_eq!(grid.cost([1, 0]), Some(4.0));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::CellCost`] if a cost is NaN or outside [`MIN_COST`] to [`MAX_COST`]. Otherwise as
    /// for [`new`](Self::new).
    pub fn from_costs(
        width: usize,
        height: usize,
        mut cost: impl FnMut(usize, usize) -> Option<f32>,
    ) -> Result<Self, Error> {
        let costs = 0..check_size(width, height)?;
        let costs: Vec<_> = costs.map(|index| cost(index % width, index / width)).collect();
        let mut grid = Self::from_fn(width, height, |x, y| costs[y * width + x].is_some())?;
        grid.set_costs(grid.cells().zip(costs).map(|(cell, cost)| (cell, cost.unwrap_or(1.0))))?;
        Ok(grid)
    }

    /// The same grid with another move rule. The default is [`Moves::Eight`].
    #[must_use]
    pub fn with_moves(mut self, moves: Moves) -> Self {
        self.moves = moves;
        self.regions.mark_all();
        self.refresh_regions();
        self
    }

    /// The same grid, placed in the world: the outer corner of cell (0, 0) is at `origin`, and each
    /// cell is `cell_size` world units wide. The defaults are the world's origin and 1.
    ///
    /// ```
    /// let grid = ai_pathing::Grid::new(10, 10)?.placed([100.0, 0.0], 32.0)?;
    /// assert_eq!(grid.cell_at([140.0, 5.0]), [1, 0].into());
    /// assert_eq!(grid.centre([1, 0]), [148.0, 16.0].into());
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] if `origin` is not finite, or `cell_size` is not finite and above zero.
    pub fn placed(mut self, origin: impl Into<[f32; 2]>, cell_size: f32) -> Result<Self, Error> {
        let origin = origin.into();
        if let Some(&value) = origin.iter().find(|value| !value.is_finite()) {
            return Err(Error::Number { name: "origin", value, rule: "finite" });
        }
        if !(cell_size.is_normal() && cell_size > 0.0) {
            let rule = "finite and above zero";
            return Err(Error::Number { name: "cell_size", value: cell_size, rule });
        }
        self.origin = origin.into();
        self.cell_size = cell_size;
        Ok(self)
    }

    /// The world position of the outer corner of cell (0, 0).
    pub fn origin(&self) -> Point2<f32> {
        self.origin
    }

    /// A cell's width in world units.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The cell that contains a world point. The cell may be off the map, and always is if the
    /// point is NaN.
    #[inline]
    #[doc(alias = "world_to_cell")]
    pub fn cell_at(&self, point: impl Into<[f32; 2]>) -> Cell {
        let [x, y] = self.to_cell_units(point.into());
        Cell::new(floor_to_i32(x), floor_to_i32(y))
    }

    /// The world point at the centre of a cell.
    #[inline]
    #[doc(alias("center", "cell_to_world"))]
    pub fn centre(&self, cell: impl Into<[i32; 2]>) -> Point2<f32> {
        let [x, y] = cell.into();
        self.origin + Vector2::new(x as f32 + 0.5, y as f32 + 0.5) * self.cell_size
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height as usize
    }

    /// The move rule.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// Whether a cell is on the map.
    #[inline]
    pub fn contains(&self, cell: impl Into<[i32; 2]>) -> bool {
        let [x, y] = cell.into();
        (x as u32) < self.width as u32 && (y as u32) < self.height as u32
    }

    /// Whether a cell is walkable. Cells off the map are not.
    #[doc(alias("is_walkable"))]
    #[inline]
    pub fn is_open(&self, cell: impl Into<[i32; 2]>) -> bool {
        let cell = Cell::from(cell.into());
        self.contains(cell) && self.rows().open.get(self.rows().position(cell))
    }

    /// A cell's terrain cost, or `None` for a wall or a cell off the map.
    #[inline]
    pub fn cost(&self, cell: impl Into<[i32; 2]>) -> Option<f32> {
        let cell = Cell::from(cell.into());
        self.is_open(cell).then(|| self.costs.get(self.node_of(cell) as usize))
    }

    /// Opens a cell or makes it a wall, in constant time. The cell keeps its terrain cost.
    ///
    /// A change leaves the connected regions stale until
    /// [`refresh_regions`](Self::refresh_regions). Searches stay correct meanwhile.
    ///
    /// # Errors
    /// [`Error::OffMap`] if the cell is outside the grid.
    #[doc(alias("set_walkable"))]
    pub fn set_open(&mut self, cell: impl Into<[i32; 2]>, open: bool) -> Result<(), Error> {
        let cell = self.on_map(cell.into())?;
        if self.is_open(cell) != open {
            self.flip(cell);
        }
        Ok(())
    }

    /// Sets a cell's terrain cost, in constant time. The default is 1, and terrain that halves a
    /// unit's speed costs 2.
    ///
    /// # Errors
    /// [`Error::OffMap`] if the cell is outside the grid. [`Error::CellCost`] if the cost is NaN or
    /// outside [`MIN_COST`] to [`MAX_COST`].
    #[doc(alias("weight"))]
    pub fn set_cost(&mut self, cell: impl Into<[i32; 2]>, cost: f32) -> Result<(), Error> {
        let cell = self.on_map(cell.into())?;
        if self.store_cost(cell, check_cost(cell, cost)?) {
            self.update_boundary_around(cell);
        }
        Ok(())
    }

    /// A hash of the size, move rule, walls, costs and enabled links, in constant time. It does not
    /// depend on the order of edits, so compare it with an earlier one to learn whether paths need
    /// checking.
    #[doc(alias("hash"))]
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        // Multiplying by 2⁶⁴ ÷ φ spreads the shape over all the bits.
        self.content ^ self.shape().wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// The size and the move rule, which no edit changes, packed into one word.
    #[inline]
    fn shape(&self) -> u64 {
        (self.moves as u64) << 32 | (self.width as u64) << 16 | self.height as u64
    }

    /// Sets the costs of a new grid, which is faster than calling `set_cost` for each cell.
    fn set_costs(&mut self, costs: impl Iterator<Item = (Cell, f32)>) -> Result<(), Error> {
        for (cell, cost) in costs {
            self.store_cost(self.on_map(cell.into())?, check_cost(cell, cost)?);
        }
        if !self.costs.is_uniform() {
            for cell in self.cells() {
                self.update_boundary(cell);
            }
        }
        Ok(())
    }

    /// Turns a wall into an open cell, or the reverse. The cell must be on the map.
    fn flip(&mut self, cell: Cell) {
        let index = self.rows().position(cell) / 64;
        let open = !self.is_open(cell);
        let before = self.rows().open.word(index);
        let row_before = blocks::hash_of_block_row(self, cell);
        for bits in &mut self.bit_grids {
            bits.set(cell, open);
        }
        self.content ^= mix(index as u64, before) ^ mix(index as u64, self.rows().open.word(index));
        self.blocks.toggle(cell, row_before ^ blocks::hash_of_block_row(self, cell));
        self.regions.mark(cell);
        self.update_boundary_around(cell);
    }

    /// Stores a valid cost, and returns whether it differs from the old one. The caller must then
    /// update the terrain boundaries.
    fn store_cost(&mut self, cell: Cell, cost: f32) -> bool {
        let node = self.node_of(cell) as usize;
        let old = self.costs.get(node);
        if old == cost {
            return false;
        }
        let hash = |cost: f32| mix(!(node as u64), cost.to_bits().into());
        let change = hash(old) ^ hash(cost);
        self.content ^= change;
        self.blocks.toggle(cell, change);
        self.costs.set(node, cost, self.cell_count());
        true
    }

    /// A world point, measured in cells from the origin.
    #[inline]
    fn to_cell_units(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [(x - self.origin.x) / self.cell_size, (y - self.origin.y) / self.cell_size]
    }

    fn on_map(&self, [x, y]: [i32; 2]) -> Result<Cell, Error> {
        if self.contains([x, y]) { Ok(Cell::new(x, y)) } else { Err(Error::OffMap(x, y)) }
    }

    /// The walls in their natural layout: row by row, from west to east.
    #[inline]
    fn rows(&self) -> &BitGrid {
        &self.bit_grids[0]
    }

    #[inline]
    fn cell_count(&self) -> usize {
        self.width() * self.height()
    }

    /// A cell's node number, which counts row by row.
    #[inline]
    fn node_of(&self, cell: Cell) -> u32 {
        (cell.y * self.width + cell.x) as u32
    }

    #[inline]
    fn cell_of(&self, node: u32) -> Cell {
        let y = ((u64::from(node) * self.per_width) >> 40) as i32;
        Cell::new(node as i32 - y * self.width, y)
    }
}

/// Validates a grid's size, and returns its number of cells.
pub(crate) fn check_size(width: usize, height: usize) -> Result<usize, Error> {
    let fits = |side: usize| (1..=MAX_SIDE).contains(&side);
    if fits(width) && fits(height) && width * height <= MAX_CELLS {
        return Ok(width * height);
    }
    Err(Error::GridSize(width, height))
}

fn check_cost(cell: Cell, cost: f32) -> Result<f32, Error> {
    let in_range = (MIN_COST..=MAX_COST).contains(&cost);
    in_range.then_some(cost).ok_or(Error::CellCost(cell.x, cell.y, cost))
}

/// Hashes a value together with its position. Saves contain the results, so the constants must not
/// change.
fn mix(place: u64, value: u64) -> u64 {
    let round = |x: u64| (x ^ x >> 31).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let mixed = round(round(round(round(place.wrapping_add(0x9e37_79b9))) ^ value));
    mixed ^ mixed >> 32
}

/// Rounds down without calling `f32::floor`, which is a library call on baseline x86-64. NaN gives
/// −1.
#[inline]
fn floor_to_i32(value: f32) -> i32 {
    let whole = value as i32;
    if whole as f32 <= value { whole } else { whole.saturating_sub(1) }
}
