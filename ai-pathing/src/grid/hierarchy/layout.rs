//! How a map is divided into clusters, and how the nodes of a hierarchical search are numbered.

use crate::grid::{Area, Cell, Grid};

/// The distance between the border lines of clusters. A border belongs to the clusters on both its
/// sides, so every step lies within one cluster, and a path changes cluster only on a border.
pub(in crate::grid) const CLUSTER_SIZE: i32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::grid) struct Layout {
    width: i32,
    height: i32,
    /// The number of columns and rows of clusters.
    across: i32,
    down: i32,
    /// The first node on a vertical border, and the first that is on no border.
    first_vertical: u32,
    first_inner: u32,
}

impl Layout {
    pub fn of(grid: &Grid) -> Self {
        Self::new(grid.width as u32, grid.height as u32)
    }

    pub fn new(width: u32, height: u32) -> Self {
        let side = CLUSTER_SIZE as u32;
        let first_vertical = height.div_ceil(side) * width;
        Self {
            width: width as i32,
            height: height as i32,
            across: (width - 1).div_ceil(side).max(1) as i32,
            down: (height - 1).div_ceil(side).max(1) as i32,
            first_vertical,
            first_inner: first_vertical + width.div_ceil(side) * height,
        }
    }

    pub fn node_count(&self) -> usize {
        (self.first_inner + (self.width * self.height) as u32) as usize
    }

    /// A cell's node. Border cells are numbered first, so a search touches only a small part of the
    /// frontier's memory.
    #[inline]
    pub fn node(&self, cell: Cell) -> u32 {
        if cell.y % CLUSTER_SIZE == 0 {
            (cell.y / CLUSTER_SIZE * self.width + cell.x) as u32
        } else if cell.x % CLUSTER_SIZE == 0 {
            self.first_vertical + (cell.x / CLUSTER_SIZE * self.height + cell.y) as u32
        } else {
            self.first_inner + (cell.y * self.width + cell.x) as u32
        }
    }

    #[inline]
    pub fn cell(&self, node: u32) -> Cell {
        if node < self.first_vertical {
            Cell::new(node as i32 % self.width, node as i32 / self.width * CLUSTER_SIZE)
        } else if node < self.first_inner {
            let index = (node - self.first_vertical) as i32;
            Cell::new(index / self.height * CLUSTER_SIZE, index % self.height)
        } else {
            let index = (node - self.first_inner) as i32;
            Cell::new(index % self.width, index / self.width)
        }
    }

    pub(super) fn cluster_count(&self) -> usize {
        (self.across * self.down) as usize
    }

    /// The cells of a cluster, including its borders.
    pub(super) fn area(&self, cluster: usize) -> Area {
        let min =
            Cell::new(cluster as i32 % self.across, cluster as i32 / self.across) * CLUSTER_SIZE;
        let last = Cell::new(self.width - 1, self.height - 1);
        Area { min, max: min.map(|x| x + CLUSTER_SIZE).inf(&last) }
    }

    /// The columns and rows of the clusters that contain a cell of `area`.
    #[inline]
    pub(super) fn span(&self, area: Area) -> Area {
        let last = Cell::new(self.across - 1, self.down - 1);
        let min = area.min.map(|x| (x - 1).max(0) / CLUSTER_SIZE);
        Area { min, max: area.max.map(|x| x / CLUSTER_SIZE).inf(&last) }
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
