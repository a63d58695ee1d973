//! Hierarchical pathfinding (HPA*: Botea, Müller and Schaeffer, 2004).
//!
//! The map is cut into square clusters, with a few *portals* on the lines between them. Each
//! cluster stores the cost between its portals, and the way from each of its cells to each portal.
//! A query searches from portal to portal, follows the stored ways, and straightens the kinks that
//! the portals left. An edit rebuilds only the clusters that it touches.

mod cluster;
mod expand;
mod flood;
mod layout;
mod portals;
mod refine;
mod straighten;

use std::collections::VecDeque;
use std::sync::Arc;

use self::cluster::{Cluster, PASS_PRICE, Survey};
pub(super) use self::layout::{CLUSTER, Layout};
pub(super) use self::straighten::Straightener;
use super::{Area, Cell, Footprint, Grid, Watcher};

/// Prepared clusters that make long queries fast on a large grid with costs, edits or links.
///
/// It finds a path whenever there is one, for every move rule and one size of unit. The path
/// typically costs under 1% more than the cheapest; short trips are searched exactly. It takes about 10
/// bytes a cell.
///
/// Once up to date, it depends only on what the grid holds, and not on the edits that led there. So
/// it need not be saved or rolled back: update it after a load. A clone takes constant time, and
/// shares every cluster until an edit rebuilds it.
///
/// ```
/// use ai_pathing::grid::{Grid, Hierarchy, Search};
///
/// let mut grid = Grid::from_costs(200, 200, |x, y| Some(if x / 9 % 2 == y / 9 % 3 { 4.0 } else { 1.0 }))?;
/// let mut hierarchy = Hierarchy::new(&grid, 1);
/// hierarchy.update(&grid);
///
/// grid.set_open([100, 100], false)?;
/// hierarchy.update(&grid); // rebuilds one cluster
/// let mut search = Search::new();
/// let near = hierarchy.find_path(&grid, [0, 0], [199, 190], &mut search).found().unwrap().cost;
/// let exact = grid.find_path([0, 0], [199, 190], &mut search).found().unwrap().cost;
/// assert!(near < 1.1 * exact);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hierarchy {
    size: u8,
    shape: u64,
    layout: Layout,
    shared: Arc<Shared>,
}

#[derive(Clone, Debug)]
struct Shared {
    clusters: Vec<Arc<Cluster>>,
    watcher: Watcher,
    /// The clusters that an edit may have changed, oldest first, and whether each is among them.
    queue: VecDeque<usize>,
    queued: Vec<bool>,
}

impl Hierarchy {
    /// A hierarchy for units `size` cells wide, which is empty until it is [updated](Self::update).
    /// Size 0 counts as 1.
    pub fn new(grid: &Grid, size: u8) -> Self {
        let layout = Layout::of(grid);
        let count = layout.cluster_count();
        let shared = Shared {
            clusters: (0..count).map(|cluster| Cluster::new(layout.area(cluster)).into()).collect(),
            watcher: Watcher::new(grid),
            queue: (0..count).collect(),
            queued: vec![true; count],
        };
        Self { size: size.max(1), shape: grid.shape(), layout, shared: shared.into() }
    }

    /// The width in cells of the units that it is for.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// Whether it is up to date with `grid`. Takes constant time.
    #[inline]
    pub fn is_for(&self, grid: &Grid) -> bool {
        self.shared.queue.is_empty() && self.shared.watcher.is_current(grid)
    }

    /// Builds the hierarchy, or repairs it after edits to `grid`. It finds the edits by itself, and
    /// costs almost nothing when there are none.
    pub fn update(&mut self, grid: &Grid) {
        while !self.update_within(grid, &mut crate::unlimited()) {}
    }

    /// [`update`](Self::update) within a budget; says whether it is up to date. A unit takes about as
    /// long as a node of a search. A cluster of 32 × 32 cells takes about 1,500, and the last one may
    /// overdraw the budget. An edit rebuilds one cluster, or up to four if it is beside their lines.
    pub fn update_within(&mut self, grid: &Grid, budget: &mut u32) -> bool {
        if self.is_for(grid) {
            return true;
        }
        if !self.fits(grid) {
            *self = Self::new(grid, self.size);
        }
        let unit = grid.footprint(self.size);
        let Shared { clusters, watcher, queue, queued } = Arc::make_mut(&mut self.shared);
        for area in watcher.changes(grid) {
            // A cluster looks one place beyond its lines, and a place covers the unit's cells.
            let affected = Area { min: area.min.map(|part| part - unit.size + 1), ..area }.grown(1);
            for cluster in self.layout.clusters(affected) {
                if !std::mem::replace(&mut queued[cluster], true) {
                    queue.push_back(cluster);
                }
            }
        }
        while *budget > 0
            && let Some(number) = queue.pop_front()
        {
            queued[number] = false;
            let cluster = &mut clusters[number];
            let survey = Survey::new(unit, cluster.area);
            // A survey reads every cell under the unit at each place.
            let mut price = PASS_PRICE + 8 * (unit.size * unit.size) as u32;
            if !cluster.is_built_from(&survey) {
                price += Arc::make_mut(cluster).rebuild(self.layout, &survey);
            }
            *budget = budget.saturating_sub(price);
        }
        queue.is_empty()
    }

    /// The memory that it holds, in bytes, including what it shares with its clones.
    pub fn memory(&self) -> usize {
        self.shared.clusters.iter().map(|cluster| cluster.memory()).sum()
    }

    /// For a debug view: the cells of each cluster. Neighbours share a line of cells.
    pub fn clusters(&self) -> impl Iterator<Item = Area> + '_ {
        self.shared.clusters.iter().map(|cluster| cluster.area)
    }

    /// For a debug view: the cells that a search goes between, once for each of their clusters.
    pub fn portals(&self) -> impl Iterator<Item = Cell> + '_ {
        self.shared.clusters.iter().flat_map(|cluster| &cluster.portals).map(|portal| portal.cell)
    }

    /// Whether it was made for a grid of this size and move rule.
    pub(super) fn fits(&self, grid: &Grid) -> bool {
        self.shape == grid.shape()
    }

    #[inline]
    fn unit<'a>(&self, grid: &'a Grid) -> Footprint<'a> {
        grid.footprint(self.size)
    }

    /// The one to four clusters that hold a cell.
    fn clusters_at(&self, cell: Cell) -> impl Iterator<Item = &Cluster> {
        let numbers = self.layout.clusters(Area { min: cell, max: cell });
        numbers.map(|number| &*self.shared.clusters[number])
    }
}
