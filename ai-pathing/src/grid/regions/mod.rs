//! Connected regions, kept up to date one tile at a time.
//!
//! The map is cut into tiles of 64 × 64 cells, and each tile labels its own connected *parts*. Tiles
//! are grouped four by four into larger tiles, which join the parts that meet across their seams,
//! and so on up to one tile for the whole map. An edit marks one tile and its few ancestors, so the
//! work already done elsewhere is kept. Links are applied last, to whole regions.

mod label;
mod linked;
mod nearest;

use self::label::Leaf;
use self::linked::Linked;
pub(super) use self::nearest::Nearest;
use super::moves::ones;
use super::{Cell, Grid};

/// The side of the smallest tiles: one word of the rows of bits, whose border is included.
const LEAF: usize = 64;
/// The tiles along one side of their parent.
const FAN: usize = 4;
const NONE: u32 = u32::MAX;

/// Cells that are connected within one tile.
#[derive(Clone, Copy, Debug)]
struct Part {
    /// The node of its first cell, row by row.
    first: u32,
    /// The part of the parent tile that holds it, or `NONE` if it is a whole region.
    up: u32,
    /// A bit for each side of the tile that it touches, in the order of `STEPS`.
    sides: u8,
}

/// The tiles of one size.
#[derive(Clone, Debug)]
struct Level {
    across: usize,
    down: usize,
    tiles: Vec<Vec<Part>>,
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
        words.flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
    }
}

/// A part, and the column and row of its tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    level: usize,
    x: usize,
    y: usize,
    part: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Regions {
    leaves: Vec<Leaf>,
    /// From the smallest tiles to the one that covers the map.
    levels: Vec<Level>,
    linked: Linked,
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
        let mut regions = Self { leaves, levels, linked: Linked::default(), fresh: false };
        regions.mark_all();
        regions
    }

    /// Notes that a cell has been opened or walled up.
    pub fn mark(&mut self, cell: Cell) {
        self.mark_tile(0, (cell.x as usize + 1) / LEAF, (cell.y as usize + 1) / LEAF);
    }

    /// Notes that a link has come or gone.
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
        for parts in self.levels.iter_mut().flat_map(|level| &mut level.tiles) {
            parts.reserve(32);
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
    fn part(&self, place: Place) -> Part {
        let level = &self.levels[place.level];
        level.tiles[place.y * level.across + place.x][place.part as usize]
    }

    /// The part that holds an open cell, whose column and row count the border.
    #[inline]
    fn leaf_place(&self, x: usize, y: usize) -> Place {
        let leaf = &self.leaves[y / LEAF * self.levels[0].across + x / LEAF];
        Place { level: 0, x: x / LEAF, y: y / LEAF, part: leaf.part_at(x % LEAF, y % LEAF) }
    }

    /// The part that holds `place` at level `top`, or at the highest level below it that has one.
    #[inline]
    fn lift(&self, mut place: Place, top: usize) -> Place {
        while place.level < top {
            let part = self.part(place).up;
            if part == NONE {
                break;
            }
            place = Place { level: place.level + 1, x: place.x / FAN, y: place.y / FAN, part };
        }
        place
    }

    /// The whole region that holds an open cell, ignoring links. The tiles must be fresh.
    #[inline]
    fn root(&self, cell: Cell) -> Place {
        self.lift(self.leaf_place(cell.x as usize + 1, cell.y as usize + 1), usize::MAX)
    }

    /// The number of the region that holds an open cell, ignoring links.
    #[inline]
    fn walkable(&self, cell: Cell) -> u32 {
        self.part(self.root(cell)).first
    }

    /// The region of an open cell, if it is walled in within tiles that no edit has touched.
    fn enclosure(&self, cell: Cell) -> Option<Place> {
        let mut x = (cell.x as usize + 1) / LEAF;
        let mut y = (cell.y as usize + 1) / LEAF;
        let mut place = None;
        for (number, level) in self.levels.iter().enumerate() {
            if level.is_stale(y * level.across + x) {
                return None;
            }
            let here = match place {
                Some(below) => self.lift(below, number),
                None => self.leaf_place(cell.x as usize + 1, cell.y as usize + 1),
            };
            if self.part(here).sides == 0 {
                return Some(here);
            }
            place = Some(here);
            x /= FAN;
            y /= FAN;
        }
        None
    }
}

impl Grid {
    /// A number that two cells share exactly when a path leads from each to the other. `None` for a
    /// wall, and for every cell while the regions are stale. With one-way links, a path may also
    /// lead from one region into another: see [`reaches`](Self::reaches).
    #[inline]
    pub fn region(&self, cell: impl Into<[i32; 2]>) -> Option<u32> {
        let cell = Cell::from(cell.into());
        let regions = &self.regions;
        (regions.fresh && self.is_open(cell)).then(|| regions.linked.label(regions.walkable(cell)))
    }

    /// Whether a path leads from one cell to another for a unit one cell wide, with no search.
    /// `None` if the regions are stale and cannot tell.
    #[inline]
    pub fn reaches(&self, from: impl Into<[i32; 2]>, to: impl Into<[i32; 2]>) -> Option<bool> {
        let from = Cell::from(from.into());
        let to = Cell::from(to.into());
        let regions = &self.regions;
        if !self.is_open(from) || !self.is_open(to) {
            return Some(false);
        }
        if regions.fresh {
            let place = |cell: Cell| regions.leaf_place(cell.x as usize + 1, cell.y as usize + 1);
            let ends = [place(from), place(to)];
            let region = |end: Place| regions.part(regions.lift(end, usize::MAX)).first;
            return Some(
                ends[0] == ends[1] || regions.linked.leads(region(ends[0]), region(ends[1])),
            );
        }
        // A pen stays closed whatever is edited far from it, unless a link may lead in or out.
        let pens = [from, to].map(|cell| regions.enclosure(cell));
        (self.links.is_empty() && pens != [None; 2]).then_some(pens[0] == pens[1])
    }

    /// Whether no wall or link has changed since the regions were refreshed. While that holds, a goal
    /// that cannot be reached is answered with no search.
    pub fn regions_are_fresh(&self) -> bool {
        self.regions.fresh
    }

    /// Updates the regions around the edits since the last call. One edit takes some microseconds,
    /// so call it once a tick.
    pub fn refresh_regions(&mut self) {
        self.refresh_regions_within(&mut crate::unlimited());
    }

    /// Works on the regions at one unit of budget for 64 cells, and says whether they are fresh. One
    /// edit takes 70 to about 2,000 units, by the size of the map. Later edits add to the work, and never
    /// undo it. The last tile may overdraw the budget.
    pub fn refresh_regions_within(&mut self, budget: &mut u32) -> bool {
        if self.regions.fresh {
            return true;
        }
        for level in 0..self.regions.levels.len() {
            for word in 0..self.regions.levels[level].stale.len() {
                for bit in ones(self.regions.levels[level].stale[word]) {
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
        let mut linked = std::mem::take(&mut self.regions.linked);
        let hops = self.links.hops().iter();
        let usable = hops.filter(|hop| self.is_open(hop.from) && self.is_open(hop.to));
        linked.update(usable.map(|hop| [hop.from, hop.to].map(|end| self.regions.walkable(end))));
        *budget = budget.saturating_sub(self.links.hops().len() as u32);
        self.regions.linked = linked;
        self.regions.fresh = true;
        true
    }
}
