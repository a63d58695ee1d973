//! One cluster: its portals, the costs between them (the intra-cluster edges), and a flow field
//! toward each portal.

use nalgebra::Vector2;

use super::layout::Layout;
use super::portals;
use super::sweep::{self, ARRIVED, CELLS, CostTable, LANES, NO_PATH, StepTable, Sweeper};
use crate::grid::moves::{neighbour, step_length};
use crate::grid::{Area, Cell, Footprint, astar, mix};

/// The budget for one pass over a cluster's cells, which takes about as long as 100 nodes of A*.
pub(super) const PASS_BUDGET: u32 = 100;

#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    pub node: u32,
    pub cell: Cell,
}

#[derive(Clone, Debug)]
pub(super) struct Cluster {
    pub area: Area,
    /// The hash of the [`ClusterInput`] that it was built from.
    source: u64,
    /// The chosen border cells and the ends of links, sorted by node.
    pub portals: Vec<Portal>,
    /// A matrix of the costs between portals. Infinite where no path stays inside the cluster.
    costs: Vec<f32>,
    /// One table for each group of [`LANES`] portals.
    tables: Vec<StepTable>,
}

/// The next step from every cell of a cluster toward one target cell.
#[derive(Clone, Copy)]
pub(super) struct StepField<'a> {
    area: Area,
    table: &'a StepTable,
    lane: usize,
}

impl StepField<'_> {
    #[inline]
    fn step(&self, cell: Cell) -> u32 {
        self.table[sweep::index(self.area, cell)] >> (4 * self.lane) & 15
    }

    #[inline]
    pub fn leads_from(&self, cell: Cell) -> bool {
        self.step(cell) != NO_PATH
    }

    /// Calls `visit` with each cell after `from` on the path to the target. Returns the cost, or
    /// `None` if there is no path.
    #[inline]
    pub fn follow(&self, unit: Footprint, from: Cell, mut visit: impl FnMut(Cell)) -> Option<f64> {
        let mut cell = from;
        let mut here = unit.cost(cell);
        let mut total = 0.0;
        loop {
            let step = match self.step(cell) {
                ARRIVED => return Some(total),
                NO_PATH => return None,
                step => step as usize,
            };
            cell = neighbour(cell, step);
            let there = unit.cost(cell);
            total += astar::step_cost(step_length(step), here, there, 0.0);
            here = there;
            visit(cell);
        }
    }
}

/// Everything that a cluster is built from. An equal hash means that no rebuild is needed.
pub(super) struct ClusterInput<'a> {
    unit: Footprint<'a>,
    terrain: CostTable,
    hash: u64,
}

impl<'a> ClusterInput<'a> {
    pub fn new(unit: Footprint<'a>, area: Area) -> Self {
        let mut input = Self { unit, terrain: CostTable::new(unit, area), hash: 0 };
        let costs = input.terrain.costs.iter().map(|cost| u64::from(cost.to_bits()));
        let ends = input.link_ends().map(|end| unit.grid.node_of(end).into());
        // XOR, unlike a chain of hashes, lets the processor compute many at once.
        input.hash = (0..).zip(costs.chain(ends)).fold(0, |sum, (i, part)| sum ^ mix(i, part));
        input
    }

    fn link_ends(&self) -> impl Iterator<Item = Cell> + '_ {
        let grid = self.unit.grid;
        let cells =
            (!grid.links.is_empty()).then(|| self.terrain.area.cells()).into_iter().flatten();
        cells.filter(|&cell| {
            grid.is_boundary(cell) && grid.links.has_end_at(cell) && self.unit.fits(cell)
        })
    }
}

impl Cluster {
    /// A cluster that has not been built.
    pub fn new(area: Area) -> Self {
        Self { area, source: 0, portals: Vec::new(), costs: Vec::new(), tables: Vec::new() }
    }

    pub fn is_built_from(&self, input: &ClusterInput<'_>) -> bool {
        self.source == input.hash
    }

    /// Rebuilds the cluster in its existing memory, and returns the budget used.
    pub fn rebuild(&mut self, layout: Layout, input: &ClusterInput<'_>) -> u32 {
        self.source = input.hash;
        self.choose_portals(layout, input);
        let count = self.portals.len();
        self.costs.clear();
        self.tables.resize(count.div_ceil(LANES), [0; CELLS]);
        if count == 0 {
            return 0;
        }
        let mut sweeper = Sweeper::new(&input.terrain, input.unit.grid.moves);
        let mut passes = 1;
        for (sources, table) in self.portals.chunks(LANES).zip(&mut self.tables) {
            passes += 2 + sweeper.run(sources.iter().map(|source| source.cell), table);
            for lane in 0..sources.len() {
                self.costs.extend(self.portals.iter().map(|other| sweeper.total(other.cell, lane)));
            }
        }
        passes * PASS_BUDGET
    }

    fn choose_portals(&mut self, layout: Layout, input: &ClusterInput<'_>) {
        let Area { min, max } = self.area;
        let last = Cell::new(input.unit.grid.width - 1, input.unit.grid.height - 1);
        self.portals.clear();
        let mut add = |cell: Cell| self.portals.push(Portal { node: layout.node(cell), cell });
        for (axis, along) in [Vector2::y(), Vector2::x()].into_iter().enumerate() {
            let length = (max - min).dot(&along) as usize + 1;
            // The edge of the map needs no portals.
            for line in [min[axis], max[axis]].into_iter().filter(|&at| at != 0 && at != last[axis])
            {
                let mut first = min;
                first[axis] = line;
                portals::choose(&input.terrain, first, along, length, &mut add);
            }
        }
        for end in input.link_ends() {
            add(end);
        }
        self.portals.sort_unstable_by_key(|portal| portal.node);
        self.portals.dedup_by_key(|portal| portal.node);
    }

    /// A node's index among the portals.
    #[inline]
    pub fn portal(&self, node: u32) -> Option<usize> {
        self.portals.binary_search_by_key(&node, |portal| portal.node).ok()
    }

    /// The costs from one portal to each.
    #[inline]
    pub fn costs_from(&self, portal: usize) -> &[f32] {
        &self.costs[portal * self.portals.len()..][..self.portals.len()]
    }

    #[inline]
    pub fn field_to(&self, portal: usize) -> StepField<'_> {
        StepField { area: self.area, table: &self.tables[portal / LANES], lane: portal % LANES }
    }

    /// Computes a field toward a cell that is not a portal, and passes it to `then`. Kept out of
    /// line because of its large stack frame.
    #[inline(never)]
    pub fn with_field_to<T>(
        &self,
        unit: Footprint<'_>,
        cell: Cell,
        then: impl FnOnce(StepField) -> T,
    ) -> T {
        let mut table = [0; CELLS];
        let mut sweeper = Sweeper::new(&CostTable::new(unit, self.area), unit.grid.moves);
        sweeper.run(std::iter::once(cell), &mut table);
        then(StepField { area: self.area, table: &table, lane: 0 })
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.portals[..])
            + size_of_val(&self.costs[..])
            + size_of_val(&self.tables[..])
    }
}
