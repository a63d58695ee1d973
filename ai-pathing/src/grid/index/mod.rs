//! Hub labels for a static grid.
//!
//! The grid is reduced to a graph, which [`crate::hubs`] labels. A query connects its start and
//! goal to that graph, and looks up the rest.

mod build;
mod subgoals;

use self::build::GraphBuilder;
pub use self::build::IndexBuilder;
use super::{Cell, Grid, Search, Settings};
use crate::hubs::{Access, HubLabels, LabelQuery};
use crate::{Error, Outcome, unlimited};

const NONE: u32 = u32::MAX;

/// Hub labels: precomputed shortest paths for a static grid, which answer a query exactly and with
/// no search.
///
/// Each node stores its distance to a small set of *hubs*, chosen so that any two nodes share a hub
/// on a shortest path between them (Akiba, Iwata and Yoshida, 2013). On a uniform-cost grid with
/// the default move rule, the nodes are only the cells at the corners of walls (a subgoal graph).
/// Otherwise every open cell is a node, and the build takes much longer.
///
/// ```
/// use ai_pathing::grid::{Grid, Index, Search};
///
/// let grid = Grid::from_fn(40, 40, |x, y| x % 5 != 2 || y % 13 == x % 7)?;
/// let index = Index::new(&grid)?;
/// let mut search = Search::new();
/// let cost = index.find_path(&grid, [0, 0], [39, 39], &mut search).found().map(|path| path.cost);
/// assert_eq!(cost, grid.find_path([0, 0], [39, 39], &mut search).found().map(|path| path.cost));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("HubLabels", "hub labels", "subgoal graph"))]
pub struct Index {
    fingerprint: u64,
    /// The grid with its subgoals turned into walls, or `None` if every open cell is a node.
    masked: Option<Grid>,
    /// Each node's cell, and each cell's node or `NONE`.
    cells: Vec<[i16; 2]>,
    nodes: Vec<u32>,
    labels: HubLabels,
}

impl Index {
    /// Builds the labels. Do this on a loading screen or in a build step, or use an
    /// [`IndexBuilder`] to spread the work over frames.
    ///
    /// # Errors
    /// [`Error::IndexWithLinks`] if the grid has enabled links. [`Error::Limit`] if the index
    /// exceeds 2²¹ nodes or 40 million label entries.
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        let mut builder = IndexBuilder::new(grid)?;
        loop {
            if let Some(index) = builder.build_within(&mut unlimited())? {
                return Ok(index);
            }
        }
    }

    /// Serialises the labels, for a cache file that [`from_bytes`](Self::from_bytes) loads.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.labels.to_bytes(self.fingerprint)
    }

    /// Loads an index from the bytes that [`to_bytes`](Self::to_bytes) gave.
    ///
    /// ```
    /// use ai_pathing::grid::{Grid, Index};
    ///
    /// let grid = Grid::from_fn(9, 9, |x, y| x != 4 || y == 8)?;
    /// let cache = Index::new(&grid)?.to_bytes();
    /// let index = Index::from_bytes(&cache, &grid).or_else(|_| Index::new(&grid))?;
    /// assert!(index.is_for(&grid));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Save`] if the cache is damaged, has another version, or was built for another grid;
    /// build a new index then. Otherwise as for [`new`](Self::new).
    pub fn from_bytes(bytes: &[u8], grid: &Grid) -> Result<Self, Error> {
        // Refuse a stale cache before the work of rebuilding the graph.
        HubLabels::check_cache(bytes, grid.fingerprint())?;
        let mut graph = GraphBuilder::new(grid)?;
        while !graph.work(&mut unlimited())? {}
        let node_count = graph.index.cells.len();
        let labels = HubLabels::from_bytes(bytes, grid.fingerprint(), node_count, &graph.edges)?;
        Ok(Self { labels, ..graph.index })
    }

    /// The shortest path between two cells. If `grid` has been edited since the index was built, a
    /// search answers instead, so the path is correct in either case.
    pub fn find_path<'s>(
        &self,
        grid: &Grid,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        self.find_path_with(grid, start, goal, Settings::default(), search)
    }

    /// [`find_path`](Self::find_path) with [`Settings`]. A search answers for a unit wider than a
    /// cell, and only a search reads [`Settings::method`].
    pub fn find_path_with<'s>(
        &self,
        grid: &Grid,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        settings: Settings,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        search.begin(start, goal, settings);
        search.run_with_index(grid, self)
    }

    /// Whether the index was built for a grid with this content. Takes constant time.
    #[inline]
    pub fn is_for(&self, grid: &Grid) -> bool {
        self.fingerprint == grid.fingerprint()
    }

    /// The approximate memory in use, in bytes.
    pub fn memory(&self) -> usize {
        // The masked grid takes about a byte a cell.
        self.labels.memory()
            + size_of_val(&self.cells[..])
            + size_of_val(&self.nodes[..])
            + self.nodes.len()
    }

    /// For a debug view: the cells that have labels.
    pub fn nodes(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.cells.len() as u32).map(|node| self.cell(node))
    }

    #[inline]
    pub(super) fn cell(&self, node: u32) -> Cell {
        self.cells[node as usize].map(i32::from).into()
    }

    #[inline]
    fn node(&self, grid: &Grid, cell: Cell) -> u32 {
        self.nodes[grid.node_of(cell) as usize]
    }

    /// Returns the cost between two open cells through at least one node, and leaves those nodes in
    /// `query`.
    pub(super) fn shortest_path(
        &self,
        grid: &Grid,
        start: Cell,
        goal: Cell,
        query: &mut LabelQuery,
    ) -> Option<f64> {
        for (accesses, cell) in query.ends.iter_mut().zip([start, goal]) {
            accesses.clear();
            let node = self.node(grid, cell);
            if node == NONE
                && let Some(masked) = &self.masked
            {
                subgoals::for_each_adjacent(grid, masked, cell, |subgoal, cost| {
                    accesses.push(Access { node: self.node(grid, subgoal), cost });
                });
            } else {
                accesses.push(Access { node, cost: 0.0 });
            }
        }
        // An end has several access nodes only on a uniform-cost grid, where the octile distance is
        // admissible.
        let other_end = [goal, start];
        self.labels.prune_access_nodes(query, |end, node| {
            grid.moves.distance(self.cell(node), other_end[end])
        });
        self.labels.shortest_path(query)
    }
}
