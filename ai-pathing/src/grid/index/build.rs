//! Time-sliced construction of an index: choose its nodes, find their edges, and label the graph.

use super::{Index, NONE, subgoals};
use crate::Error;
use crate::grid::moves::{neighbour, set_bits, step_length};
use crate::grid::{Cell, Grid, Moves, astar};
use crate::hubs::{HubLabels, InputEdge, LabelBuilder};

/// The cells that are examined for one unit of budget.
const CELLS_PER_UNIT: usize = 24;
/// The edges, and the steps along a diagonal, that take about as long as settling one node.
const EDGES_PER_UNIT: u32 = 4;
const STEPS_PER_UNIT: u32 = 20;

/// Builds an [`Index`] over several frames. It works on its own copy of the grid, so the index is
/// for the grid as it was at the start.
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
    /// `None` once the index has been returned.
    graph: Option<GraphBuilder>,
    /// `None` until the graph is complete.
    labels: Option<LabelBuilder>,
}

impl IndexBuilder {
    /// Copies the grid, and does no other work yet.
    ///
    /// # Errors
    /// [`Error::IndexWithLinks`] if the grid has enabled links.
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        Ok(Self { graph: Some(GraphBuilder::new(grid)?), labels: None })
    }

    /// Builds until the budget is spent, at about one unit for each node settled. The call that
    /// finishes returns the index; any later call returns `None`.
    ///
    /// # Errors
    /// [`Error::Limit`] if the index exceeds 2²¹ nodes or 40 million label entries.
    pub fn build_within(&mut self, budget: &mut u32) -> Result<Option<Index>, Error> {
        let Some(graph) = &mut self.graph else { return Ok(None) };
        let builder = match &mut self.labels {
            Some(builder) => builder,
            None => {
                if !graph.work(budget)? {
                    return Ok(None);
                }
                let edges = std::mem::take(&mut graph.edges);
                self.labels.insert(LabelBuilder::new(graph.index.cells.len(), edges)?)
            }
        };
        let Some(labels) = builder.work(budget)? else { return Ok(None) };
        Ok(self.graph.take().map(|graph| Index { labels, ..graph.index }))
    }
}

/// Builds the graph that the labels are computed on.
#[derive(Clone, Debug)]
pub(super) struct GraphBuilder {
    grid: Grid,
    /// The index, without its labels.
    pub index: Index,
    pub edges: Vec<InputEdge>,
    /// The number of nodes whose edges have been found.
    connected: usize,
}

impl GraphBuilder {
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        if !grid.links.is_empty() {
            return Err(Error::IndexWithLinks);
        }
        let uses_subgoals = grid.costs.is_uniform() && grid.moves == Moves::Eight;
        let index = Index {
            fingerprint: grid.fingerprint(),
            masked: uses_subgoals.then(|| grid.clone()),
            cells: Vec::new(),
            nodes: Vec::with_capacity(grid.cell_count()),
            labels: HubLabels::default(),
        };
        Ok(Self { grid: grid.clone(), index, edges: Vec::new(), connected: 0 })
    }

    /// Returns whether the graph is complete.
    pub fn work(&mut self, budget: &mut u32) -> Result<bool, Error> {
        loop {
            HubLabels::check_size(self.index.cells.len())?;
            let is_numbered = self.index.nodes.len() == self.grid.cell_count();
            if is_numbered && self.connected == self.index.cells.len() {
                return Ok(true);
            }
            if *budget == 0 {
                return Ok(false);
            }
            let work =
                if is_numbered { self.connect_next_node() } else { self.number_next_cells() };
            *budget = budget.saturating_sub(work);
        }
    }

    fn number_next_cells(&mut self) -> u32 {
        let Self { grid, index, .. } = self;
        let first = index.nodes.len();
        let nodes_before = index.cells.len();
        for position in first..grid.cell_count().min(first + CELLS_PER_UNIT) {
            let cell = grid.cell_of(position as u32);
            match &mut index.masked {
                Some(masked) if subgoals::is_subgoal(grid, cell) => masked.flip(cell),
                None if grid.is_open(cell) => {}
                _ => {
                    index.nodes.push(NONE);
                    continue;
                }
            }
            index.nodes.push(index.cells.len() as u32);
            index.cells.push([cell.x as i16, cell.y as i16]);
        }
        1 + (index.cells.len() - nodes_before) as u32
    }

    fn connect_next_node(&mut self) -> u32 {
        let Self { grid, index, edges, .. } = self;
        let node = self.connected as u32;
        let cell = index.cell(node);
        let mut degree = 0;
        let mut steps = 0;
        let mut connect = |other: Cell, cost: f64| {
            // Each edge is found from both its ends, and is stored once.
            let other = index.node(grid, other);
            if node < other {
                edges.push(InputEdge { ends: [node, other], cost });
            }
            degree += 1;
        };
        if let Some(masked) = &index.masked {
            steps = subgoals::for_each_adjacent(grid, masked, cell, connect);
        } else {
            let unit = grid.footprint(1);
            for step in set_bits(unit.steps(cell).into()) {
                let next = neighbour(cell, step);
                connect(
                    next,
                    astar::step_cost(step_length(step), unit.cost(cell), unit.cost(next), 0.0),
                );
            }
        }
        self.connected += 1;
        1 + degree / EDGES_PER_UNIT + steps / STEPS_PER_UNIT
    }
}
