//! Change detection: finding the dirty areas of a grid by comparing block hashes.

use super::{Area, Grid};

/// Marks a block that must be reported whatever it now contains.
const UNSEEN: u64 = u64::MAX;

/// A change detector: it remembers the state of a grid, and reports the areas that have changed
/// since.
///
/// Use it to revalidate only the paths, or rebuild only the data, that an edit can have affected.
/// It compares a hash of each block of 16 × 16 cells and needs no log of edits. It therefore stays
/// correct after any number of edits, after a load and after a rollback. A link counts as a change
/// at both its ends. The default watcher reports the whole map.
///
/// ```
/// use ai_pathing::grid::{Grid, Watcher};
///
/// let mut grid = Grid::new(100, 100)?;
/// let mut watcher = Watcher::new(&grid);
/// grid.set_open([70, 5], false)?;
/// let areas: Vec<_> = watcher.changes(&grid).collect();
/// assert!(areas.len() == 1 && areas[0].contains([70, 5]));
/// assert_eq!(watcher.changes(&grid).count(), 0);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Saved", into = "Saved"))]
#[doc(alias("dirty rectangles", "change detection"))]
pub struct Watcher {
    shape: u64,
    /// The grid's fingerprint, if every change has been reported.
    fingerprint: Option<u64>,
    blocks: Vec<u64>,
}

impl Watcher {
    /// A watcher that has seen `grid` as it is now.
    pub fn new(grid: &Grid) -> Self {
        let mut watcher = Self::default();
        watcher.skip_changes(grid);
        watcher
    }

    /// Whether every change has been reported. Takes constant time.
    #[inline]
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.fingerprint == Some(grid.fingerprint())
    }

    /// The areas whose walls, costs or links have changed since they were last reported, row by
    /// row. Areas that are not taken from the iterator are reported by the next call. If the size
    /// or the move rule differs, the whole map is reported.
    pub fn changes<'a>(&'a mut self, grid: &'a Grid) -> impl Iterator<Item = Area> + 'a {
        let mut next = grid.blocks.hashes.len();
        if !self.is_current(grid) {
            self.fit(grid);
            next = 0;
        }
        std::iter::from_fn(move || {
            let mut pairs = self.blocks.iter().zip(&grid.blocks.hashes).skip(next);
            let Some(skipped) = pairs.position(|(seen, now)| seen != now) else {
                self.fingerprint = Some(grid.fingerprint());
                return None;
            };
            let block = next + skipped;
            self.blocks[block] = grid.blocks.hashes[block];
            next = block + 1;
            Some(grid.block_area(block))
        })
    }

    /// Marks the current state of the grid as seen, without reporting anything.
    pub fn skip_changes(&mut self, grid: &Grid) {
        self.shape = grid.shape();
        self.fingerprint = Some(grid.fingerprint());
        self.blocks.clone_from(&grid.blocks.hashes);
    }

    /// Ensures that the current changes are reported later, even if they are undone by then.
    pub(super) fn hold_changes(&mut self, grid: &Grid) {
        self.fit(grid);
        for (seen, now) in self.blocks.iter_mut().zip(&grid.blocks.hashes) {
            *seen = if seen == now { *now } else { UNSEEN };
        }
    }

    /// Forgets the grid, and keeps the memory.
    pub(super) fn clear(&mut self) {
        self.shape = 0;
        self.fingerprint = None;
        self.blocks.clear();
    }

    /// Whether it has seen no grid.
    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Makes room for a grid of this many cells.
    pub(super) fn reserve(&mut self, cells: usize) {
        // A map that is one cell wide has the most blocks for its cells.
        self.blocks.reserve(cells.div_ceil(super::blocks::BLOCK as usize));
    }

    /// Prepares for a comparison with a grid that has changed.
    fn fit(&mut self, grid: &Grid) {
        self.fingerprint = None;
        if self.shape != grid.shape() || self.blocks.len() != grid.blocks.hashes.len() {
            self.shape = grid.shape();
            self.blocks.clear();
            self.blocks.resize(grid.blocks.hashes.len(), UNSEEN);
        }
    }
}

/// The variant's name is the format's version.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
enum Saved {
    V1 { shape: u64, fingerprint: Option<u64>, blocks: Vec<u64> },
}

#[cfg(feature = "serde")]
impl From<Watcher> for Saved {
    fn from(Watcher { shape, fingerprint, blocks }: Watcher) -> Self {
        Self::V1 { shape, fingerprint, blocks }
    }
}

#[cfg(feature = "serde")]
impl From<Saved> for Watcher {
    fn from(Saved::V1 { shape, fingerprint, blocks }: Saved) -> Self {
        Self { shape, fingerprint, blocks }
    }
}
