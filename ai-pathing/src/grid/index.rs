//! Prepared routes for a grid that stays put.

use super::moves::{neighbour, ones, step_length};
use super::{Cell, Grid, Moves, astar, corners};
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
    /// Prepares the routes. This is work for a loading screen or a build step, not for a frame.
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
        let plain = grid.costs.is_plain() && grid.moves == Moves::Eight;
        let is_node =
            |&cell: &Cell| if plain { corners::is_corner(grid, cell) } else { grid.is_open(cell) };
        let cells: Vec<[i16; 2]> =
            grid.cells().filter(is_node).map(|cell| [cell.x as i16, cell.y as i16]).collect();
        Hubs::check_size(cells.len())?;
        let mut index = Self {
            fingerprint: grid.fingerprint(),
            between: None,
            cells,
            nodes: vec![NONE; grid.cell_count()],
            hubs: Hubs::default(),
        };
        for node in 0..index.cells.len() as u32 {
            let at = grid.node_of(index.cell(node));
            index.nodes[at as usize] = node;
        }
        let is_between = |x: usize, y: usize| {
            grid.is_open([x as i32, y as i32]) && index.nodes[y * grid.width() + x] == NONE
        };
        index.between =
            plain.then(|| Grid::from_fn(grid.width(), grid.height(), is_between)).transpose()?;

        let (mut links, unit) = (Vec::new(), grid.footprint(1));
        for (node, cell) in (0..).zip(index.nodes()) {
            let mut join = |other: Cell, cost: f64| {
                links.extend(
                    Some((node, index.node(grid, other), cost)).filter(|link| link.0 < link.1),
                )
            };
            match &index.between {
                Some(between) => corners::for_each_joined(grid, between, cell, join),
                None => ones(unit.steps(cell).into()).for_each(|step| {
                    let next = neighbour(cell, step);
                    join(
                        next,
                        astar::step_cost(step_length(step), unit.cost(cell), unit.cost(next), 0.0),
                    );
                }),
            }
        }
        index.hubs = hubs(index.cells.len(), &links)?;
        Ok(index)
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
                    })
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
