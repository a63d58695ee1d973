//! Connected components (*regions*), maintained incrementally in a tree of tiles.
//!
//! The map is divided into tiles of 64 × 64 cells, and each tile labels its own connected
//! *components*. Tiles are grouped four by four into larger tiles, which unite the components that
//! touch across their seams, and so on up to one tile for the whole map. An edit invalidates one
//! tile and its few ancestors, and all other work is kept. Links are applied last, to whole
//! regions.

mod label;
mod nearest;
mod reachability;

use self::label::Leaf;
pub(super) use self::nearest::NearestCells;
use self::reachability::Reachability;
use super::moves::set_bits;
use super::{Cell, Grid};
use crate::unlimited;

/// The side of the smallest tiles: one word of the bit grid, whose coordinates include the border.
const LEAF: usize = 64;
/// The number of child tiles along one side of their parent.
const FAN: usize = 4;
const NONE: u32 = u32::MAX;

/// Cells that are connected within one tile.
#[derive(Clone, Copy, Debug)]
struct Component {
    /// The node of its first cell, row by row.
    first: u32,
    /// The component of the parent tile that contains this one, or `NONE` if this one is a whole
    /// region.
    parent: u32,
    /// A bit for each side of the tile that it touches, in the order of `STEPS`.
    sides: u8,
}

/// The tiles of one size.
#[derive(Clone, Debug)]
struct Level {
    across: usize,
    down: usize,
    tiles: Vec<Vec<Component>>,
    /// A bit for each tile that must be labelled again.
    stale: Vec<u64>,
}

impl Level {
    fn is_stale(&self, tile: usize) -> bool {
        self.stale[tile / 64] >> (tile % 64) & 1 == 1
    }

    #[cfg(feature = "serde")]
    fn stale_tiles(&self) -> impl Iterator<Item = usize> + '_ {
        let words = self.stale.iter().enumerate();
        words.flat_map(|(index, &word)| set_bits(word).map(move |bit| index * 64 + bit))
    }
}

/// Identifies a component: its tile's level, column and row, and its index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ComponentId {
    level: usize,
    x: usize,
    y: usize,
    component: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Regions {
    leaves: Vec<Leaf>,
    /// From the smallest tiles to the one that covers the map.
    levels: Vec<Level>,
    reachability: Reachability,
    fresh: bool,
}

impl Regions {
    /// Regions that are all stale.
    pub fn new(width: usize, height: usize) -> Self {
        let mut across = (width + 1).div_ceil(LEAF);
        let mut down = (height + 1).div_ceil(LEAF);
        let leaves = vec![Leaf::default(); across * down];
        let mut levels = Vec::new();
        loop {
            let count = across * down;
            let stale = vec![0; count.div_ceil(64)];
            levels.push(Level { across, down, tiles: vec![Vec::new(); count], stale });
            if count == 1 {
                break;
            }
            across = across.div_ceil(FAN);
            down = down.div_ceil(FAN);
        }
        let mut regions =
            Self { leaves, levels, reachability: Reachability::default(), fresh: false };
        regions.mark_all();
        regions
    }

    /// Invalidates the tiles of a cell that has been opened or blocked.
    pub fn mark(&mut self, cell: Cell) {
        self.mark_tile(0, (cell.x as usize + 1) / LEAF, (cell.y as usize + 1) / LEAF);
    }

    /// Invalidates the reachability graph, after a link has been added or removed.
    pub fn mark_links(&mut self) {
        self.fresh = false;
    }

    pub fn mark_all(&mut self) {
        let across = self.levels[0].across;
        for leaf in 0..self.leaves.len() {
            self.mark_tile(0, leaf % across, leaf / across);
        }
    }

    fn mark_tile(&mut self, level: usize, mut x: usize, mut y: usize) {
        self.fresh = false;
        for level in &mut self.levels[level..] {
            let tile = y * level.across + x;
            level.stale[tile / 64] |= 1 << (tile % 64);
            x /= FAN;
            y /= FAN;
        }
    }

    /// Makes room in every tile for what ordinary edits add.
    pub fn reserve(&mut self) {
        for leaf in &mut self.leaves {
            leaf.reserve();
        }
        for components in self.levels.iter_mut().flat_map(|level| &mut level.tiles) {
            components.reserve(32);
        }
    }

    /// The level and number of each stale tile, or `None` if all are stale.
    #[cfg(feature = "serde")]
    pub fn stale_tiles(&self) -> Option<Vec<[u32; 2]>> {
        if self.levels[0].stale_tiles().count() == self.leaves.len() {
            return None;
        }
        let mut stale = Vec::new();
        for (number, level) in (0..).zip(&self.levels) {
            stale.extend(level.stale_tiles().map(|tile| [number, tile as u32]));
        }
        Some(stale)
    }

    /// Marks one of the tiles from `stale_tiles`, if there is such a tile.
    #[cfg(feature = "serde")]
    pub fn mark_saved(&mut self, saved: [u32; 2]) -> Option<()> {
        let [level, tile] = saved.map(|number| number as usize);
        let across = self.levels.get(level).filter(|level| tile < level.tiles.len())?.across;
        self.mark_tile(level, tile % across, tile / across);
        Some(())
    }

    #[inline]
    fn component(&self, id: ComponentId) -> Component {
        let level = &self.levels[id.level];
        level.tiles[id.y * level.across + id.x][id.component as usize]
    }

    /// The component of an open cell. The column and row include the border.
    #[inline]
    fn leaf_component(&self, x: usize, y: usize) -> ComponentId {
        let leaf = &self.leaves[y / LEAF * self.levels[0].across + x / LEAF];
        ComponentId {
            level: 0,
            x: x / LEAF,
            y: y / LEAF,
            component: leaf.component_at(x % LEAF, y % LEAF),
        }
    }

    /// The ancestor of a component at level `top`, or its highest ancestor if it ends below that
    /// level.
    #[inline]
    fn ancestor(&self, mut id: ComponentId, top: usize) -> ComponentId {
        while id.level < top {
            let component = self.component(id).parent;
            if component == NONE {
                break;
            }
            id = ComponentId { level: id.level + 1, x: id.x / FAN, y: id.y / FAN, component };
        }
        id
    }

    /// The top component of an open cell, which is its whole region if links are ignored. The tiles
    /// must be fresh.
    #[inline]
    fn root(&self, cell: Cell) -> ComponentId {
        self.ancestor(self.leaf_component(cell.x as usize + 1, cell.y as usize + 1), usize::MAX)
    }

    /// The number of an open cell's region, ignoring links.
    #[inline]
    fn region_without_links(&self, cell: Cell) -> u32 {
        self.component(self.root(cell)).first
    }

    /// The region of an open cell, if that region lies wholly within tiles that no edit has
    /// touched.
    fn enclosure(&self, cell: Cell) -> Option<ComponentId> {
        let mut x = (cell.x as usize + 1) / LEAF;
        let mut y = (cell.y as usize + 1) / LEAF;
        let mut id = None;
        for (number, level) in self.levels.iter().enumerate() {
            if level.is_stale(y * level.across + x) {
                return None;
            }
            let here = match id {
                Some(below) => self.ancestor(below, number),
                None => self.leaf_component(cell.x as usize + 1, cell.y as usize + 1),
            };
            if self.component(here).sides == 0 {
                return Some(here);
            }
            id = Some(here);
            x /= FAN;
            y /= FAN;
        }
        None
    }
}

impl Grid {
    /// The id of a cell's connected component. Two cells have the same id exactly if a path leads
    /// from each to the other, for a unit one cell wide.
    ///
    /// `None` for a wall, and for every cell while the regions are stale. With one-way links a path
    /// may also lead from one region into another: see [`reaches`](Self::reaches).
    #[doc(alias("island", "connected component"))]
    #[inline]
    pub fn region(&self, cell: impl Into<[i32; 2]>) -> Option<u32> {
        let cell = Cell::from(cell.into());
        let regions = &self.regions;
        (regions.fresh && self.is_open(cell))
            .then(|| regions.reachability.label(regions.region_without_links(cell)))
    }

    /// Whether a path leads from one cell to another for a unit one cell wide, with no search.
    /// `None` if the regions are stale and cannot tell.
    ///
    /// ```
    /// let mut grid = ai_pathing::Grid::new(5, 1)?;
    /// grid.set_open([2, 0], false)?;
    /// grid.refresh_regions();
    /// assert_eq!(grid.reaches([0, 0], [4, 0]), Some(false));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    #[doc(alias("is_reachable"))]
    #[inline]
    pub fn reaches(&self, from: impl Into<[i32; 2]>, to: impl Into<[i32; 2]>) -> Option<bool> {
        let from = Cell::from(from.into());
        let to = Cell::from(to.into());
        let regions = &self.regions;
        if !self.is_open(from) || !self.is_open(to) {
            return Some(false);
        }
        if regions.fresh {
            let id = |cell: Cell| regions.leaf_component(cell.x as usize + 1, cell.y as usize + 1);
            let ends = [id(from), id(to)];
            let region =
                |end: ComponentId| regions.component(regions.ancestor(end, usize::MAX)).first;
            return Some(
                ends[0] == ends[1] || regions.reachability.leads(region(ends[0]), region(ends[1])),
            );
        }
        // An enclosed region stays closed whatever is edited far from it, unless a link may lead in
        // or out.
        let enclosures = [from, to].map(|cell| regions.enclosure(cell));
        (self.links.is_empty() && enclosures != [None; 2]).then_some(enclosures[0] == enclosures[1])
    }

    /// Whether the regions are up to date: no wall or link has changed since they were refreshed.
    /// While they are, an unreachable goal is detected with no search.
    pub fn regions_are_fresh(&self) -> bool {
        self.regions.fresh
    }

    /// Updates the connected regions around the edits since the last call. One edit takes
    /// microseconds, so call this once a tick.
    pub fn refresh_regions(&mut self) {
        self.refresh_regions_within(&mut unlimited());
    }

    /// A time-sliced [`refresh_regions`](Self::refresh_regions). Returns whether the regions are
    /// fresh.
    ///
    /// One unit of budget covers 64 cells. One edit takes from 70 to about 2,000 units, depending
    /// on the size of the map. Later edits add to the work, and never restart it. The last tile of
    /// a call may exceed the budget.
    pub fn refresh_regions_within(&mut self, budget: &mut u32) -> bool {
        if self.regions.fresh {
            return true;
        }
        for level in 0..self.regions.levels.len() {
            for word in 0..self.regions.levels[level].stale.len() {
                for bit in set_bits(self.regions.levels[level].stale[word]) {
                    if *budget == 0 {
                        return false;
                    }
                    let work = self.label_tile(level, word * 64 + bit);
                    self.regions.levels[level].stale[word] &= !(1 << bit);
                    *budget = budget.saturating_sub(work);
                }
            }
        }
        if *budget == 0 && !self.links.is_empty() {
            return false;
        }
        let mut reachability = std::mem::take(&mut self.regions.reachability);
        let edges = self.links.edges().iter();
        let usable = edges.filter(|edge| self.is_open(edge.from) && self.is_open(edge.to));
        reachability
            .update(usable.map(|edge| {
                [edge.from, edge.to].map(|end| self.regions.region_without_links(end))
            }));
        *budget = budget.saturating_sub(self.links.edges().len() as u32);
        self.regions.reachability = reachability;
        self.regions.fresh = true;
        true
    }
}
