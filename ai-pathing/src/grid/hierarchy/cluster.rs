//! One cluster: its portals, the costs between them, and the way from each cell to each portal.

use nalgebra::Vector2;

use super::flood::{self, ARRIVED, CELLS, Flood, Ground, LANES, NO_WAY, Ways};
use super::layout::Layout;
use super::portals;
use crate::grid::moves::{neighbour, step_length};
use crate::grid::{Area, Cell, Footprint, astar, mix};

/// The budget for one pass over a cluster's cells, which takes about as long as 100 nodes of A*.
pub(super) const PASS_PRICE: u32 = 100;

#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    pub node: u32,
    pub cell: Cell,
}

#[derive(Clone, Debug)]
pub(super) struct Cluster {
    pub area: Area,
    /// A hash of all that it was built from.
    source: u64,
    /// In order of node: cells on its lines, and the ends of links.
    pub portals: Vec<Portal>,
    /// A row for each portal, with the cost to each; infinite where no way stays in the cluster.
    costs: Vec<f32>,
    /// The ways to each [`LANES`] portals.
    ways: Vec<Ways>,
}

/// The way from every cell of a cluster to one of them.
#[derive(Clone, Copy)]
pub(super) struct Way<'a> {
    area: Area,
    ways: &'a Ways,
    lane: usize,
}

impl Way<'_> {
    #[inline]
    fn step(&self, cell: Cell) -> u32 {
        self.ways[flood::index(self.area, cell)] >> (4 * self.lane) & 15
    }

    #[inline]
    pub fn leads_from(&self, cell: Cell) -> bool {
        self.step(cell) != NO_WAY
    }

    /// Gives `visit` each cell after `from`, and returns the cost, if there is a way.
    #[inline]
    pub fn follow(&self, unit: Footprint, from: Cell, mut visit: impl FnMut(Cell)) -> Option<f64> {
        let mut cell = from;
        let mut here = unit.cost(cell);
        let mut total = 0.0;
        loop {
            let step = match self.step(cell) {
                ARRIVED => return Some(total),
                NO_WAY => return None,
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

/// What a cluster is built from.
pub(super) struct Survey<'a> {
    unit: Footprint<'a>,
    ground: Ground,
    hash: u64,
}

impl<'a> Survey<'a> {
    pub fn new(unit: Footprint<'a>, area: Area) -> Self {
        let mut survey = Self { unit, ground: Ground::new(unit, area), hash: 0 };
        let costs = survey.ground.costs.iter().map(|cost| u64::from(cost.to_bits()));
        let ends = survey.link_ends().map(|end| unit.grid.node_of(end).into());
        // A sum, unlike a chain, lets the processor work on many hashes at once.
        survey.hash = (0..).zip(costs.chain(ends)).fold(0, |sum, (i, part)| sum ^ mix(i, part));
        survey
    }

    fn link_ends(&self) -> impl Iterator<Item = Cell> + '_ {
        let grid = self.unit.grid;
        let cells =
            (!grid.links.is_empty()).then(|| self.ground.area.cells()).into_iter().flatten();
        cells.filter(|&cell| grid.is_rough(cell) && grid.links.touch(cell) && self.unit.fits(cell))
    }
}

impl Cluster {
    /// A cluster that has not been built.
    pub fn new(area: Area) -> Self {
        Self { area, source: 0, portals: Vec::new(), costs: Vec::new(), ways: Vec::new() }
    }

    pub fn is_built_from(&self, survey: &Survey<'_>) -> bool {
        self.source == survey.hash
    }

    /// Builds it again in the memory that it has, and returns the budget that this took.
    pub fn rebuild(&mut self, layout: Layout, survey: &Survey<'_>) -> u32 {
        self.source = survey.hash;
        self.choose_portals(layout, survey);
        let count = self.portals.len();
        self.costs.clear();
        self.ways.resize(count.div_ceil(LANES), [0; CELLS]);
        if count == 0 {
            return 0;
        }
        let mut flood = Flood::new(&survey.ground, survey.unit.grid.moves);
        let mut passes = 1;
        for (sources, ways) in self.portals.chunks(LANES).zip(&mut self.ways) {
            passes += 2 + flood.run(sources.iter().map(|source| source.cell), ways);
            for lane in 0..sources.len() {
                self.costs.extend(self.portals.iter().map(|other| flood.total(other.cell, lane)));
            }
        }
        passes * PASS_PRICE
    }

    fn choose_portals(&mut self, layout: Layout, survey: &Survey<'_>) {
        let Area { min, max } = self.area;
        let last = Cell::new(survey.unit.grid.width - 1, survey.unit.grid.height - 1);
        self.portals.clear();
        let mut add = |cell: Cell| self.portals.push(Portal { node: layout.node(cell), cell });
        for (axis, along) in [Vector2::y(), Vector2::x()].into_iter().enumerate() {
            let length = (max - min).dot(&along) as usize + 1;
            // The edge of the map needs no portals.
            for line in [min[axis], max[axis]].into_iter().filter(|&at| at != 0 && at != last[axis])
            {
                let mut first = min;
                first[axis] = line;
                portals::choose(&survey.ground, first, along, length, &mut add);
            }
        }
        survey.link_ends().for_each(add);
        self.portals.sort_unstable_by_key(|portal| portal.node);
        self.portals.dedup_by_key(|portal| portal.node);
    }

    /// Which of the portals a node is.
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
    pub fn way_to(&self, portal: usize) -> Way<'_> {
        Way { area: self.area, ways: &self.ways[portal / LANES], lane: portal % LANES }
    }

    /// Calls `then` with the way to a cell that is not a portal, which takes a flood. It is kept out
    /// of line because of its large stack frame.
    #[inline(never)]
    pub fn flood_to<T>(&self, unit: Footprint<'_>, cell: Cell, then: impl FnOnce(Way) -> T) -> T {
        let mut ways = [0; CELLS];
        let mut flood = Flood::new(&Ground::new(unit, self.area), unit.grid.moves);
        flood.run(std::iter::once(cell), &mut ways);
        then(Way { area: self.area, ways: &ways, lane: 0 })
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.portals[..])
            + size_of_val(&self.costs[..])
            + size_of_val(&self.ways[..])
    }
}
