//! Prepared routes for a grid that stays put.

mod build;

use self::build::Graph;
pub use self::build::IndexBuilder;
use super::{Cell, Grid, corners};
use crate::Error;
use crate::hubs::{Hubs, Link, Route};

const NONE: u32 = u32::MAX;

/// Routes prepared for one grid, from which a query is answered exactly and with no search.
///
/// On plain ground under the default move rule it links only the corners of walls. With costs or
/// another rule it links every cell, which takes much longer to build.
///
/// ```
/// use ai_pathing::grid::{Grid, Index, Search};
///
/// let grid = Grid::from_fn(40, 40, |x, y| x % 5 != 2 || y % 13 == x % 7)?;
/// let cache = Index::new(&grid)?.to_bytes();
/// let (index, mut search) = (Index::from_bytes(&cache, &grid)?, Search::new());
/// let cost = index.find_path(&grid, [0, 0], [39, 39], &mut search).found().map(|path| path.cost);
/// assert_eq!(cost, grid.find_path([0, 0], [39, 39], &mut search).found().map(|path| path.cost));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Index {
    fingerprint: u64,
    /// The grid with its corners walled up, or `None` if every open cell is a node.
    between: Option<Grid>,
    /// Each node's cell, and each cell's node.
    cells: Vec<[i16; 2]>,
    nodes: Vec<u32>,
    hubs: Hubs,
}

impl Index {
    /// Prepares the routes. This is work for a loading screen or a build step, not for a frame;
    /// [`IndexBuilder`] spreads it over frames.
    ///
    /// # Errors
    /// If the grid has enabled links, or the index would be too large.
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        Self::build(grid, Hubs::new)
    }

    /// The index as a cache file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.hubs.to_bytes(self.fingerprint)
    }

    /// Reads a cache. One that is damaged, of another version or for another grid is refused, and
    /// the remedy is [`new`](Self::new).
    pub fn from_bytes(bytes: &[u8], grid: &Grid) -> Result<Self, Error> {
        Self::build(grid, |count, links| Hubs::from_bytes(bytes, grid.fingerprint(), count, links))
    }

    /// Whether it was built for a grid just like this one.
    #[inline]
    pub fn is_for(&self, grid: &Grid) -> bool {
        self.fingerprint == grid.fingerprint()
    }

    /// The memory that it holds, in bytes.
    pub fn memory(&self) -> usize {
        self.hubs.memory() + 4 * (self.cells.len() + self.nodes.len()) + self.nodes.len()
    }

    /// For a debug view: the cells that routes are prepared between.
    pub fn nodes(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.cells.len() as u32).map(|node| self.cell(node))
    }

    fn build(
        grid: &Grid,
        hubs: impl FnOnce(usize, &[Link]) -> Result<Hubs, Error>,
    ) -> Result<Self, Error> {
        let mut graph = Graph::new(grid)?;
        while !graph.work(&mut crate::unlimited())? {}
        Ok(Self { hubs: hubs(graph.index.cells.len(), &graph.links)?, ..graph.index })
    }

    #[inline]
    pub(super) fn cell(&self, node: u32) -> Cell {
        self.cells[node as usize].map(i32::from).into()
    }

    #[inline]
    fn node(&self, grid: &Grid, cell: Cell) -> u32 {
        self.nodes[grid.node_of(cell) as usize]
    }

    /// The cost between two open cells by way of at least one node, and the nodes in `route`.
    pub(super) fn route(
        &self,
        grid: &Grid,
        start: Cell,
        goal: Cell,
        route: &mut Route,
    ) -> Option<f64> {
        for (links, cell) in route.ends.iter_mut().zip([start, goal]) {
            links.clear();
            match (self.node(grid, cell), &self.between) {
                (NONE, Some(between)) => {
                    corners::for_each_joined(grid, between, cell, |corner, cost| {
                        links.push((self.node(grid, corner), cost))
                    });
                }
                (node, _) => links.push((node, 0.0)),
            }
        }
        // Only plain ground has more than one link an end, so plain distance is a fair estimate.
        self.hubs
            .prune(route, |end, node| grid.moves.distance(self.cell(node), [goal, start][end]));
        self.hubs.route(route)
    }
}
