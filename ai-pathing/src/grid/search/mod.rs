//! A path query on a grid: its settings, its state, and the public calls that drive it.
//!
//! A query goes through three steps, each in its own module:
//!
//! 1. [`plan`] checks the endpoints, chooses the target cells and picks an algorithm.
//! 2. [`run`] expands nodes within the budget, and turns the result into a path.
//! 3. [`edits`] keeps a time-sliced search correct when the grid changes between slices.

mod edits;
mod plan;
mod run;
#[cfg(feature = "serde")]
mod saved;

use self::plan::{Attempt, Plan, Reason, State};
use self::run::Slice;
use super::hierarchy::{Layout, Straightener};
use super::link_heuristic::LinkHeuristic;
use super::path::{PathBuffer, bend};
use super::{Cell, Grid, Hierarchy, Index, Watcher};
use crate::frontier::{Frontier, Snapshot};
use crate::hubs::LabelQuery;
use crate::{Explanation, Outcome, unlimited};

/// The search algorithm. Both choices find the shortest path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Method {
    /// Jump point search where it applies, and A* otherwise. This is the default.
    #[default]
    Fastest,
    /// Always A* with no jumps, for comparison and for teaching. On a uniform-cost grid it is
    /// canonical A*, which prunes the neighbours that only lead to symmetric paths.
    AStar,
}

/// The settings of one grid query.
///
/// ```
/// use ai_pathing::grid::{Grid, Search, Settings};
/// use ai_pathing::Outcome;
///
/// let grid = Grid::from_fn(9, 9, |x, _| x != 6)?;
/// let click = Settings { or_nearest: true, ..Settings::default() };
/// let mut search = Search::new();
/// let Outcome::Partial(path) = grid.find_path_with([0, 4], [8, 4], click, &mut search) else {
///     panic!("the goal is behind the wall");
/// };
/// assert_eq!(path.points.last(), Some(&[5, 4].into()));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// The search algorithm. Default: [`Method::Fastest`].
    pub method: Method,
    /// Whether to return a partial path if the goal is unreachable, in a wall or off the map.
    /// Useful for a player's click. Default: `false`.
    ///
    /// The outcome is then [`Outcome::Partial`]. The path ends at the reachable cell with the least
    /// Euclidean distance to the goal; of several such cells, at the cheapest to reach.
    #[doc(alias("partial path"))]
    pub or_nearest: bool,
    /// The unit's width in cells, from 1 to [`MAX_UNIT_SIZE`](super::MAX_UNIT_SIZE); 0 counts as 1.
    /// Default: 1.
    ///
    /// The path is that of the cell under the unit's lowest x and y. The unit pays the highest
    /// terrain cost under it.
    pub size: u8,
}

impl Default for Settings {
    fn default() -> Self {
        Self { method: Method::Fastest, or_nearest: false, size: 1 }
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Query {
    start: Cell,
    goals: Vec<Cell>,
    settings: Settings,
}

/// The state and scratch space of a search on any grid, at 16 bytes a cell. Keep one for each
/// thread and reuse it: once warm, a query allocates nothing. A clone or a save holds only the
/// nodes of an unfinished search, or the path of a finished one.
///
/// [`Grid::find_path`] runs a whole query at once. To time-slice a query over frames,
/// [`begin`](Self::begin) it and then [`run`](Self::run) it until the outcome is final:
///
/// ```
/// use ai_pathing::grid::{Grid, Search, Settings};
///
/// let grid = Grid::from_fn(64, 64, |x, y| x % 8 != 4 || y == x / 8 % 2 * 63)?;
/// let mut search = Search::new();
/// search.begin([0, 30], [63, 30], Settings::default());
/// let mut frames = 1;
/// while !search.run(&grid, &mut 5).is_final() {
///     frames += 1;
/// }
/// assert!(frames > 1 && search.run(&grid, &mut 0).found().is_some());
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[doc(alias("AStar", "A*", "JPS", "jump point search"))]
#[derive(Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "saved::Loaded"))]
pub struct Search {
    query: Query,
    /// `None` until the query is first run.
    plan: Option<Plan>,
    /// The cells at which the search can end: the usable goals or, for a partial path, substitutes
    /// near them. Sorted row by row.
    targets: Vec<Cell>,
    frontier: Frontier,
    /// The nodes of a cloned or loaded search. They move into `frontier` at the next run, when the
    /// size of the grid is known.
    pending_snapshot: Option<Snapshot>,
    /// Whether the nodes came from a save, so that the path must be validated against the grid.
    loaded: bool,
    /// The grid as it was when the search first ran out of budget.
    watcher: Watcher,
    path: PathBuffer,
    link_heuristic: LinkHeuristic,
    straightener: Straightener,
    label_query: LabelQuery,
}

impl Clone for Search {
    fn clone(&self) -> Self {
        Self {
            query: self.query.clone(),
            plan: self.plan.clone(),
            targets: self.targets.clone(),
            pending_snapshot: Some(self.snapshot()),
            loaded: self.loaded,
            watcher: self.watcher.clone(),
            ..Self::default()
        }
    }
}

impl Grid {
    /// The shortest path between two cells, found by jump point search where that applies and by A*
    /// otherwise.
    ///
    /// ```
    /// use ai_pathing::grid::{Grid, Search};
    ///
    /// let grid = Grid::from_fn(5, 3, |x, y| x != 2 || y == 2)?;
    /// let mut search = Search::new();
    /// let path = grid.find_path([0, 0], [4, 0], &mut search).found().unwrap();
    /// assert!(path.cells().any(|cell| cell == [2, 2].into()));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn find_path<'s>(
        &self,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        self.find_path_with(start, goal, Settings::default(), search)
    }

    /// [`find_path`](Self::find_path) with [`Settings`].
    pub fn find_path_with<'s>(
        &self,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        settings: Settings,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        search.begin(start, goal, settings);
        search.run(self, &mut unlimited())
    }
}

impl Search {
    /// An empty search. Its scratch space grows to fit the grids that it is used on.
    pub fn new() -> Self {
        Self::default()
    }

    /// A search whose memory for `grid` is already allocated and written, for a loading screen.
    /// With [`new`](Self::new), page faults can make the first queries on a large map take a few
    /// times as long as later ones.
    pub fn for_grid(grid: &Grid) -> Self {
        let mut search = Self::new();
        search.frontier.reserve_and_touch(Layout::of(grid).node_count());
        search.reserve(grid.cell_count());
        search
    }

    /// Reserves memory for hard queries on a grid of this many cells, so that they do not allocate.
    /// Unlike [`for_grid`](Self::for_grid) it does not touch the memory, and so takes almost no
    /// time.
    pub fn reserve(&mut self, cells: usize) {
        self.frontier.reserve(cells);
        self.frontier.reserve_lists(cells);
        self.watcher.reserve(cells);
        self.path.corners.reserve(4096);
        self.query.goals.reserve(1);
        self.targets.reserve(1);
    }

    /// The nodes that the search still needs.
    fn snapshot(&self) -> Snapshot {
        match (&self.pending_snapshot, &self.plan) {
            (Some(pending_snapshot), _) => pending_snapshot.clone(),
            (None, Some(plan)) if plan.state == State::Searching => self.frontier.snapshot(),
            (None, Some(plan)) => self.frontier.snapshot_of_path(plan.closest.node()),
            (None, None) => Snapshot::default(),
        }
    }

    /// Discards the current query and sets a new one. No work is done until [`run`](Self::run) is
    /// called.
    pub fn begin(
        &mut self,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        settings: Settings,
    ) {
        self.begin_any(start, [goal], settings);
    }

    /// Like [`begin`](Self::begin), for a multi-goal search: the path leads to whichever goal is
    /// cheapest to reach. Goals in walls or off the map are ignored, unless all of them are.
    ///
    /// With more than 16 usable goals the heuristic is only the distance to their bounding box, so
    /// a long path is much slower to find. If many queries share those goals, use a
    /// [`FlowField`](super::FlowField).
    ///
    /// ```
    /// use ai_pathing::grid::{Grid, Search, Settings};
    ///
    /// let grid = Grid::new(20, 1)?;
    /// let mut search = Search::new();
    /// search.begin_any([8, 0], [[0, 0], [11, 0]], Settings::default());
    /// assert_eq!(search.run(&grid, &mut 1_000).found().unwrap().cost, 3.0);
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn begin_any(
        &mut self,
        start: impl Into<[i32; 2]>,
        goals: impl IntoIterator<Item = impl Into<[i32; 2]>>,
        settings: Settings,
    ) {
        self.query.start = start.into().into();
        self.query.goals.clear();
        self.query.goals.extend(goals.into_iter().map(|goal| Cell::from(goal.into())));
        self.query.settings = settings;
        self.plan = None;
        self.pending_snapshot = None;
        self.watcher.clear();
        self.frontier.clear();
    }

    /// Continues the query until it finishes or the budget reaches zero. The result does not depend
    /// on how the work is sliced, and a finished search repeats its outcome at no cost.
    ///
    /// One unit of budget is one node expansion; a node whose jumps scan many cells counts as
    /// several. A budget of 2,000 takes up to about 1 ms.
    ///
    /// The grid may be edited between calls. The search restarts only if an edit has broken the
    /// path that it found, or (once) has made that path more expensive. A path therefore never
    /// crosses a wall, and a reachable goal is always found. The path may miss a shortcut that
    /// opened while the search was running.
    pub fn run(&mut self, grid: &Grid, budget: &mut u32) -> Outcome<'_, Cell> {
        self.run_without_extra_costs(grid, None, budget)
    }

    /// Like [`run`](Self::run), with `extra(cell)` added to the terrain cost for each step into a
    /// cell. Use it for an influence map of danger, or for terrain that slows only this unit. The
    /// search is always A*.
    ///
    /// An infinite cost forbids the cell. A negative or NaN cost ends the search with
    /// [`Outcome::BadCost`]. Pass the same function to every slice.
    ///
    /// ```
    /// use ai_pathing::grid::{Grid, Search, Settings};
    /// use ai_pathing::{Cell, unlimited};
    ///
    /// let grid = Grid::new(9, 3)?;
    /// let danger = |cell: Cell| if cell == Cell::new(4, 1) { 50.0 } else { 0.0 };
    /// let mut search = Search::new();
    /// search.begin([0, 1], [8, 1], Settings::default());
    /// let path = search.run_with_costs(&grid, &mut unlimited(), danger).found().unwrap();
    /// assert!(path.cells().all(|cell| danger(cell) == 0.0));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn run_with_costs(
        &mut self,
        grid: &Grid,
        budget: &mut u32,
        extra: impl FnMut(Cell) -> f32,
    ) -> Outcome<'_, Cell> {
        self.run_slice(Slice { grid, hierarchy: None, budget, extra_costs: true, extra })
    }

    /// Like [`run`](Self::run), using a hierarchy where [`Hierarchy::find_path_with`] would. Pass
    /// the hierarchy to every slice, and [update](Hierarchy::update) it after edits, before the
    /// next slice.
    ///
    /// A node of the hierarchy takes one unit of budget, and about four times as long as a node of
    /// A*.
    ///
    /// ```
    /// use ai_pathing::grid::{Grid, Hierarchy, Search, Settings};
    ///
    /// let grid = Grid::from_costs(128, 128, |x, y| Some(1.0 + (x / 9 * y % 3) as f32))?;
    /// let mut hierarchy = Hierarchy::new(&grid, 1);
    /// hierarchy.update(&grid);
    /// let mut search = Search::new();
    /// search.begin([0, 0], [127, 100], Settings::default());
    /// while !search.run_with_hierarchy(&grid, &hierarchy, &mut 20).is_final() {}
    /// assert!(search.run_with_hierarchy(&grid, &hierarchy, &mut 0).found().is_some());
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn run_with_hierarchy(
        &mut self,
        grid: &Grid,
        hierarchy: &Hierarchy,
        budget: &mut u32,
    ) -> Outcome<'_, Cell> {
        let Settings { method, size, .. } = self.query.settings;
        let applies =
            method == Method::Fastest && size.max(1) == hierarchy.size() && hierarchy.fits(grid);
        self.run_without_extra_costs(grid, applies.then_some(hierarchy), budget)
    }

    /// Not generic, so that the search loops are compiled once, in this crate.
    fn run_without_extra_costs(
        &mut self,
        grid: &Grid,
        hierarchy: Option<&Hierarchy>,
        budget: &mut u32,
    ) -> Outcome<'_, Cell> {
        self.run_slice(Slice { grid, hierarchy, budget, extra_costs: false, extra: |_| 0.0 })
    }

    /// Answers a new query from hub labels if they apply, and otherwise by searching.
    pub(super) fn run_with_index(&mut self, grid: &Grid, index: &Index) -> Outcome<'_, Cell> {
        let mut plan = self.make_plan(grid, false, Attempt::Exact);
        let start = self.query.start;
        if plan.state == State::Searching
            && let [target] = self.targets[..]
            && self.query.settings.size <= 1
            && index.is_for(grid)
            && let Some(cost) = index.shortest_path(grid, start, target, &mut self.label_query)
        {
            let mut previous = start;
            self.path.clear();
            self.path.walk_to(start);
            for cell in self.label_query.nodes.iter().map(|&node| index.cell(node)).chain([target])
            {
                self.path.walk_to(bend(previous, cell));
                self.path.walk_to(cell);
                previous = cell;
            }
            plan.reason = Reason::Index;
            self.plan = Some(plan);
            return self.outcome(State::Arrived, cost);
        }
        self.plan = Some(plan);
        self.run(grid, &mut unlimited())
    }

    /// Which algorithm answered and why. `None` until the query has been run.
    pub fn explain(&self) -> Option<Explanation> {
        self.plan.as_ref().map(Plan::explain)
    }

    /// For a debug view: the cells in the open and closed sets, and whether each is closed.
    pub fn reached(&self) -> impl Iterator<Item = (Cell, bool)> + '_ {
        let cell = |node: u32| self.plan.as_ref().map_or(Cell::origin(), |plan| plan.cell(node));
        let pending_snapshot = self.pending_snapshot.iter().flat_map(Snapshot::reached);
        pending_snapshot
            .chain(self.frontier.reached())
            .map(move |(node, closed)| (cell(node), closed))
    }
}
