//! How a map is cut into clusters, and how the nodes of a hierarchical search are numbered.

use crate::grid::{Area, Cell, Grid};

/// The distance between the lines that bound the clusters. A line belongs to the clusters on both
/// its sides, so every step lies within a cluster, and a path changes cluster only on a line.
pub(in crate::grid) const CLUSTER: i32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::grid) struct Layout {
    width: i32,
    height: i32,
    across: i32,
    down: i32,
    /// The first node on an upright line, and the first that is on no line.
    first_upright: u32,
    first_inner: u32,
}

impl Layout {
    pub fn of(grid: &Grid) -> Self {
        Self::new(grid.width as u32, grid.height as u32)
    }

    pub fn new(width: u32, height: u32) -> Self {
        let side = CLUSTER as u32;
        let first_upright = height.div_ceil(side) * width;
        Self {
            width: width as i32,
            height: height as i32,
            across: (width - 1).div_ceil(side).max(1) as i32,
            down: (height - 1).div_ceil(side).max(1) as i32,
            first_upright,
            first_inner: first_upright + width.div_ceil(side) * height,
        }
    }

    pub fn node_count(&self) -> usize {
        (self.first_inner + (self.width * self.height) as u32) as usize
    }

    /// A cell's node. The cells of the lines come first, which keeps a search within little memory.
    #[inline]
    pub fn node(&self, cell: Cell) -> u32 {
        if cell.y % CLUSTER == 0 {
            (cell.y / CLUSTER * self.width + cell.x) as u32
        } else if cell.x % CLUSTER == 0 {
            self.first_upright + (cell.x / CLUSTER * self.height + cell.y) as u32
        } else {
            self.first_inner + (cell.y * self.width + cell.x) as u32
        }
    }

    #[inline]
    pub fn cell(&self, node: u32) -> Cell {
        if node < self.first_upright {
            Cell::new(node as i32 % self.width, node as i32 / self.width * CLUSTER)
        } else if node < self.first_inner {
            let index = (node - self.first_upright) as i32;
            Cell::new(index / self.height * CLUSTER, index % self.height)
        } else {
            let index = (node - self.first_inner) as i32;
            Cell::new(index % self.width, index / self.width)
        }
    }

    pub(super) fn cluster_count(&self) -> usize {
        (self.across * self.down) as usize
    }

    /// The cells of a cluster, its lines included.
    pub(super) fn area(&self, cluster: usize) -> Area {
        let min = Cell::new(cluster as i32 % self.across, cluster as i32 / self.across) * CLUSTER;
        let last = Cell::new(self.width - 1, self.height - 1);
        Area { min, max: min.map(|part| part + CLUSTER).inf(&last) }
    }

    /// The columns and rows of the clusters that hold a cell of `area`.
    #[inline]
    pub(super) fn span(&self, area: Area) -> Area {
        let last = Cell::new(self.across - 1, self.down - 1);
        let min = area.min.map(|part| (part - 1).max(0) / CLUSTER);
        Area { min, max: area.max.map(|part| part / CLUSTER).inf(&last) }
    }

    /// The number of the cluster in a column and row.
    #[inline]
    pub(super) fn cluster(&self, place: Cell) -> usize {
        (place.y * self.across + place.x) as usize
    }

    /// The clusters that hold a cell of `area`.
    pub(super) fn clusters(self, area: Area) -> impl Iterator<Item = usize> {
        self.span(area).cells().map(move |place| self.cluster(place))
    }
}
