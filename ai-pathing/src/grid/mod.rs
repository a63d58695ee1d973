//! Square grids: the editable [`Grid`], and the [`Search`] that finds paths on it.

mod astar;
mod bits;
mod blocks;
mod corners;
mod costs;
mod flow;
mod footprint;
mod goals;
mod hierarchy;
mod index;
mod jps;
mod links;
mod moves;
mod navigator;
mod pen;
mod regions;
mod rough;
mod route;
#[cfg(feature = "serde")]
mod saved;
mod search;
mod shortcuts;
mod sight;
mod smooth;
#[cfg(feature = "serde")]
mod versioned;
mod walk;
mod watcher;
mod weighted;
mod world;

use nalgebra::Point2;

use self::bits::Lanes;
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

/// A cell's column and row, counted from 0. Calls also take `[x, y]` and `(x, y)`.
pub type Cell = Point2<i32>;

/// The most cells along one side of a grid.
pub const MAX_SIDE: usize = 16_384;
/// The most cells in a grid: 8,192 × 8,192.
pub const MAX_CELLS: usize = 1 << 26;

/// A map of square cells, each a wall or open ground with a cost. It can be edited at any time.
///
/// A step costs its length (1 or √2) times the mean cost of the two cells, so a route costs the same
/// in both directions. A grid takes about 1.3 bytes a cell, and 4.5 more if it has costs.
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(try_from = "versioned::Versioned<saved::SavedGrid>")
)]
pub struct Grid {
    width: i32,
    height: i32,
    /// 2⁴⁰ ÷ width, rounded up. Multiplying by it divides any node exactly, and is quicker.
    per_width: u64,
    moves: Moves,
    origin: Point2<f32>,
    cell_size: f32,
    lanes: [Lanes; 4],
    costs: Costs,
    links: Links,
    regions: Regions,
    blocks: Blocks,
    /// The XOR of a hash of every word of walls, every cost and every enabled link, so that an edit
    /// can update it.
    content: u64,
}

impl Grid {
    /// A grid with no walls.
    pub fn new(width: usize, height: usize) -> Result<Self, Error> {
        Self::from_fn(width, height, |_, _| true)
    }

    /// A grid that is open where `open(x, y)` is true. It is asked once a cell, row by row.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut open: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, Error> {
        check_size(width, height)?;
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
            lanes: Lanes::all(&rows, stride),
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

    /// A grid from one value a cell, row by row: true where it is open.
    pub fn from_slice(width: usize, height: usize, open: &[bool]) -> Result<Self, Error> {
        let expected = check_size(width, height)?;
        if open.len() != expected {
            return Err(Error::CellCount { expected, found: open.len() });
        }
        Self::from_fn(width, height, |x, y| open[y * width + x])
    }

    /// A grid whose cells cost `cost(x, y)`, with a wall where that is `None`.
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

    /// The same grid under another move rule.
    #[must_use]
    pub fn with_moves(mut self, moves: Moves) -> Self {
        self.moves = moves;
        self.regions.mark_all();
        self.refresh_regions();
        self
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

    /// Whether a cell can be walked. Everything off the map is wall.
    #[inline]
    pub fn is_open(&self, cell: impl Into<[i32; 2]>) -> bool {
        let cell = Cell::from(cell.into());
        self.contains(cell) && self.rows().open.get(self.rows().position(cell))
    }

    /// What a cell costs, or `None` for a wall.
    #[inline]
    pub fn cost(&self, cell: impl Into<[i32; 2]>) -> Option<f32> {
        let cell = Cell::from(cell.into());
        self.is_open(cell).then(|| self.costs.get(self.node_of(cell) as usize))
    }

    /// Opens a cell or makes it a wall, in constant time. The cell keeps its cost. A change leaves
    /// the regions stale until [`refresh_regions`](Self::refresh_regions), which is cheap; searches
    /// stay right.
    pub fn set_open(&mut self, cell: impl Into<[i32; 2]>, open: bool) -> Result<(), Error> {
        let cell = self.on_map(cell.into())?;
        if self.is_open(cell) != open {
            self.flip(cell);
        }
        Ok(())
    }

    /// Sets what a cell costs to cross, from [`MIN_COST`] to [`MAX_COST`]. Plain ground is 1, and
    /// ground that halves a unit's speed is 2. Takes constant time.
    pub fn set_cost(&mut self, cell: impl Into<[i32; 2]>, cost: f32) -> Result<(), Error> {
        let cell = self.on_map(cell.into())?;
        if self.price(cell, check_cost(cell, cost)?) {
            self.mark_rough_around(cell);
        }
        Ok(())
    }

    /// A hash of the size, move rule, walls, costs and enabled links, in constant time. Grids that
    /// are alike in those have the same one, however they came to be.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        self.content ^ self.shape().wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// What no edit changes: the size and the move rule.
    #[inline]
    fn shape(&self) -> u64 {
        (self.moves as u64) << 32 | (self.width as u64) << 16 | self.height as u64
    }

    /// Sets the costs of a new grid, which is quicker than setting them one by one.
    fn set_costs(&mut self, costs: impl Iterator<Item = (Cell, f32)>) -> Result<(), Error> {
        for (cell, cost) in costs {
            self.price(self.on_map(cell.into())?, check_cost(cell, cost)?);
        }
        if !self.costs.is_plain() {
            for cell in self.cells() {
                self.mark_rough(cell);
            }
        }
        Ok(())
    }

    /// Opens a wall of the map, or walls up an open cell.
    fn flip(&mut self, cell: Cell) {
        let index = self.rows().position(cell) / 64;
        let open = !self.is_open(cell);
        let before = self.rows().open.word(index);
        let piece_before = blocks::hash_of_piece(self, cell);
        for lanes in &mut self.lanes {
            lanes.set(cell, open);
        }
        self.content ^= mix(index as u64, before) ^ mix(index as u64, self.rows().open.word(index));
        self.blocks.toggle(cell, piece_before ^ blocks::hash_of_piece(self, cell));
        self.regions.mark(cell);
        self.mark_rough_around(cell);
    }

    /// Gives a cell of the map a cost that is within range, and says whether that changed it. The
    /// caller must then mark the rough cells.
    fn price(&mut self, cell: Cell, cost: f32) -> bool {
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

    fn on_map(&self, [x, y]: [i32; 2]) -> Result<Cell, Error> {
        if self.contains([x, y]) { Ok(Cell::new(x, y)) } else { Err(Error::OffMap(x, y)) }
    }

    #[inline]
    fn rows(&self) -> &Lanes {
        &self.lanes[0]
    }

    #[inline]
    fn cell_count(&self) -> usize {
        self.width() * self.height()
    }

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

/// The number of cells in a grid of this size, if there may be one.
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

/// Scrambles a value together with the place where it is kept.
fn mix(place: u64, value: u64) -> u64 {
    let round = |x: u64| (x ^ x >> 31).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let mixed = round(round(round(round(place.wrapping_add(0x9e37_79b9))) ^ value));
    mixed ^ mixed >> 32
}
