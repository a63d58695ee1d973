//! Hierarchical pathfinding, or HPA* (Botea, Müller and Schaeffer, "Near optimal hierarchical
//! path-finding", 2004).
//!
//! The map is divided into square clusters, with a few *portals* (the paper's entrances) on the
//! borders between them. Each cluster stores the costs between its portals, which form the abstract
//! graph, and a small flow field toward each portal. A query searches the abstract graph, refines
//! the result by following those fields, and then straightens the detours that the portals caused.
//! An edit rebuilds only the clusters that it touches.

mod cluster;
mod expand;

mod layout;
mod portals;
mod refine;
mod straighten;
mod sweep;

use std::collections::VecDeque;
use std::sync::Arc;

use self::cluster::{Cluster, ClusterInput, PASS_BUDGET};
pub(super) use self::layout::{CLUSTER_SIZE, Layout};
pub(super) use self::straighten::Straightener;
use super::{Area, Cell, Footprint, Grid, Search, Settings, Watcher};
use crate::{Outcome, unlimited};

/// Hierarchical pathfinding (HPA*): precomputed clusters that make long queries fast on a large
/// grid with terrain costs, edits or links.
///
/// The grid is divided into clusters of 32 × 32 cells. A query searches between portals on their
/// borders, and then refines that path (Botea, Müller and Schaeffer, 2004). It finds a path
/// whenever one exists, under every move rule, for one size of unit. Paths are near-optimal: on
/// average they cost up to about 1% more than the shortest. A hierarchy uses about 10 bytes a cell.
///
/// An up-to-date hierarchy depends only on the grid's content, and not on the order of edits. So it
/// need not be saved or rolled back: update it after a load. A clone takes constant time, and
/// shares each cluster until an edit rebuilds it.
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
#[doc(alias("HPA*", "HPAStar", "hierarchical"))]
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
    /// The clusters that an edit may have changed, oldest first, and whether each cluster is in
    /// that queue.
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

    /// Whether the hierarchy is up to date with `grid`. Takes constant time.
    #[inline]
    pub fn is_for(&self, grid: &Grid) -> bool {
        self.shared.queue.is_empty() && self.shared.watcher.is_current(grid)
    }

    /// Builds the hierarchy, or repairs it after edits to `grid`. It detects the edits itself, and
    /// takes constant time if there are none.
    pub fn update(&mut self, grid: &Grid) {
        while !self.update_within(grid, &mut unlimited()) {}
    }

    /// A time-sliced [`update`](Self::update). Returns whether the hierarchy is up to date.
    ///
    /// One unit of budget takes about as long as one node of a search. A cluster takes about 1,500
    /// units, and the last cluster of a call may exceed the budget. An edit rebuilds one cluster,
    /// or up to four if it is near their borders.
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
            // A cluster reads one position beyond its borders, and a position covers all the cells
            // under the unit.
            let affected = Area { min: area.min.map(|x| x - unit.size + 1), ..area }.grown(1);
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
            let input = ClusterInput::new(unit, cluster.area);
            // Reading the input looks at every cell under the unit at each position.
            let mut work = PASS_BUDGET + 8 * (unit.size * unit.size) as u32;
            if !cluster.is_built_from(&input) {
                work += Arc::make_mut(cluster).rebuild(self.layout, &input);
            }
            *budget = budget.saturating_sub(work);
        }
        queue.is_empty()
    }

    /// A near-optimal path between two cells, for the hierarchy's size of unit. If the hierarchy is
    /// not [up to date](Self::is_for), an exact search answers instead.
    pub fn find_path<'s>(
        &self,
        grid: &Grid,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        let settings = Settings { size: self.size(), ..Settings::default() };
        self.find_path_with(grid, start, goal, settings, search)
    }

    /// [`find_path`](Self::find_path) with [`Settings`]. An exact search answers for another size
    /// of unit, and for [`Method::AStar`](super::Method::AStar).
    pub fn find_path_with<'s>(
        &self,
        grid: &Grid,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        settings: Settings,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        search.begin(start, goal, settings);
        search.run_with_hierarchy(grid, self, &mut unlimited())
    }

    /// The memory in use, in bytes, including what is shared with clones.
    pub fn memory(&self) -> usize {
        self.shared.clusters.iter().map(|cluster| cluster.memory()).sum()
    }

    /// For a debug view: the area of each cluster. Neighbouring clusters share one line of cells.
    pub fn clusters(&self) -> impl Iterator<Item = Area> + '_ {
        self.shared.clusters.iter().map(|cluster| cluster.area)
    }

    /// For a debug view: the portal cells, once for each cluster that they belong to.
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
