//! Building an index within a budget: number its nodes, join them, and label the graph.

use super::{Index, NONE};
use crate::Error;
use crate::grid::moves::{neighbour, ones, step_length};
use crate::grid::{Cell, Grid, Moves, astar, corners};
use crate::hubs::{Builder, Hubs, Link};

/// The cells that are looked at for one unit of budget.
const CELLS_PER_UNIT: usize = 24;

/// Builds an [`Index`] over several frames. It works on its own copy of the grid, so the index is for
/// the grid as it was at the start.
///
/// ```
/// use ai_pathing::grid::{Grid, IndexBuilder};
///
/// let grid = Grid::from_fn(40, 40, |x, y| x % 5 != 2 || y % 13 == x % 7)?;
/// let mut builder = IndexBuilder::new(&grid)?;
/// let index = loop {
///     if let Some(index) = builder.build_within(&mut 2_000)? {
///         break index;
///     }
/// };
/// assert!(index.is_for(&grid));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct IndexBuilder {
    /// `None` once the index has been handed over.
    graph: Option<Graph>,
    labels: Option<Builder>,
}

impl IndexBuilder {
    /// Copies the grid, and does no other work yet.
    ///
    /// # Errors
    /// If the grid has enabled links.
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        Ok(Self { graph: Some(Graph::new(grid)?), labels: None })
    }

    /// Works until the budget is spent, at about one unit for each node settled. The call that
    /// finishes returns the index; any later call returns `None`.
    ///
    /// # Errors
    /// If the index outgrows its limits of 2²¹ nodes and 40 million entries.
    pub fn build_within(&mut self, budget: &mut u32) -> Result<Option<Index>, Error> {
        let Some(graph) = &mut self.graph else { return Ok(None) };
        let labels = match &mut self.labels {
            Some(labels) => labels,
            None if graph.work(budget)? => {
                let links = std::mem::take(&mut graph.links);
                self.labels.insert(Builder::new(graph.index.cells.len(), links)?)
            }
            None => return Ok(None),
        };
        let Some(hubs) = labels.work(budget)? else { return Ok(None) };
        Ok(self.graph.take().map(|graph| Index { hubs, ..graph.index }))
    }
}

/// An index with no labels yet, and the edges between its nodes.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    grid: Grid,
    pub index: Index,
    pub links: Vec<Link>,
    /// The nodes whose edges have been found.
    joined: usize,
}

impl Graph {
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        if !grid.links.is_empty() {
            let cause = "has enabled links, which an index cannot use".into();
            return Err(Error::Invalid { item: "the grid".into(), cause });
        }
        let plain = grid.costs.is_plain() && grid.moves == Moves::Eight;
        let index = Index {
            fingerprint: grid.fingerprint(),
            between: plain.then(|| grid.clone()),
            cells: Vec::new(),
            nodes: Vec::with_capacity(grid.cell_count()),
            hubs: Hubs::default(),
        };
        Ok(Self { grid: grid.clone(), index, links: Vec::new(), joined: 0 })
    }

    /// Says whether the graph is complete.
    pub fn work(&mut self, budget: &mut u32) -> Result<bool, Error> {
        loop {
            Hubs::check_size(self.index.cells.len())?;
            let is_numbered = self.index.nodes.len() == self.grid.cell_count();
            if is_numbered && self.joined == self.index.cells.len() {
                return Ok(true);
            }
            if *budget == 0 {
                return Ok(false);
            }
            let work = if is_numbered { self.join_next_node() } else { self.number_next_cells() };
            *budget = budget.saturating_sub(work);
        }
    }

    fn number_next_cells(&mut self) -> u32 {
        let Self { grid, index, .. } = self;
        let first = index.nodes.len();
        let before = index.cells.len();
        for node in first..grid.cell_count().min(first + CELLS_PER_UNIT) {
            let cell = grid.cell_of(node as u32);
            match &mut index.between {
                Some(between) if corners::is_corner(grid, cell) => between.flip(cell),
                None if grid.is_open(cell) => {}
                _ => {
                    index.nodes.push(NONE);
                    continue;
                }
            }
            index.nodes.push(index.cells.len() as u32);
            index.cells.push([cell.x as i16, cell.y as i16]);
        }
        1 + (index.cells.len() - before) as u32
    }

    fn join_next_node(&mut self) -> u32 {
        let Self { grid, index, links, .. } = self;
        let node = self.joined as u32;
        let cell = index.cell(node);
        let mut edges = 0;
        let mut steps = 0;
        let mut join = |other: Cell, cost: f64| {
            let other = index.node(grid, other);
            links.extend((node < other).then_some((node, other, cost)));
            edges += 1;
        };
        if let Some(between) = &index.between {
            steps = corners::for_each_joined(grid, between, cell, join);
        } else {
            let unit = grid.footprint(1);
            for step in ones(unit.steps(cell).into()) {
                let next = neighbour(cell, step);
                let costs = [cell, next].map(|end| unit.cost(end));
                join(next, astar::step_cost(step_length(step), costs[0], costs[1], 0.0));
            }
        }
        self.joined += 1;
        // An edge or a step along a diagonal takes a fraction of the time of settling a node.
        1 + edges / 4 + steps / 20
    }
}
