//! A path query on a grid: what is asked, and the scratch space in which it is answered.

mod answer;
mod edits;
mod expand;
mod hierarchical;
mod indexed;
mod plan;
mod run;
#[cfg(feature = "serde")]
mod saved;

use self::plan::{Plan, State};
use self::run::Slice;
use super::hierarchy::{Layout, Straightener};
use super::route::Trail;
use super::shortcuts::Shortcuts;
use super::{Cell, Grid, Watcher};
use crate::frontier::{Frontier, Snapshot};
use crate::{Explanation, Outcome};

/// Which algorithm answers. Both find the cheapest path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Method {
    /// Jump point search where that is exact, and A* elsewhere.
    #[default]
    Fastest,
    /// Always A*, for comparison and for teaching.
    AStar,
}

/// The options of one query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// Which algorithm answers.
    pub method: Method,
    /// If the goal is walled off, in a wall or off the map, lead to the reachable cell that is
    /// nearest to it as the crow flies, as [`Outcome::Partial`]. Of cells that are equally near, the
    /// cheapest to reach is taken. Good for a player's click.
    pub or_nearest: bool,
    /// The unit's width in cells, from 1 to [`MAX_UNIT_SIZE`](super::MAX_UNIT_SIZE). The path is
    /// that of the cell under its lowest x and y, and it pays for the most expensive cell under it.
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

/// Scratch space for queries on any grid, at 16 bytes a cell. Keep one for each thread and reuse
/// it: once warm, a query allocates nothing. A clone or a save holds only the nodes of a search
/// that is under way, or the path of one that is finished.
///
/// [`Grid::find_path`] is the short way to use it. To spread a query over frames, [`begin`] it and
/// [`run`] it until the outcome is final:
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
///
/// [`begin`]: Self::begin
/// [`run`]: Self::run
#[derive(Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "saved::Loaded"))]
pub struct Search {
    query: Query,
    /// `None` until the query meets a grid.
    plan: Option<Plan>,
    /// The cells at which the search may stop: the usable goals, or stand-ins near them.
    targets: Vec<Cell>,
    frontier: Frontier,
    /// The nodes of a clone or a loaded search, which go into the frontier when it is next run.
    parked: Option<Snapshot>,
    /// Whether the nodes came from a save, so that their routes must be checked against the grid.
    loaded: bool,
    /// The grid as it was when the search first ran out of budget.
    watcher: Watcher,
    trail: Trail,
    shortcuts: Shortcuts,
    straightener: Straightener,
    route: crate::hubs::Route,
}

impl Clone for Search {
    fn clone(&self) -> Self {
        Self {
            query: self.query.clone(),
            plan: self.plan.clone(),
            targets: self.targets.clone(),
            parked: Some(self.snapshot()),
            loaded: self.loaded,
            watcher: self.watcher.clone(),
            ..Self::default()
        }
    }
}

impl Grid {
    /// The cheapest path between two cells, by the fastest method that is exact on this grid.
    pub fn find_path<'s>(
        &self,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        self.find_path_with(start, goal, Settings::default(), search)
    }

    /// [`find_path`](Self::find_path) with options.
    pub fn find_path_with<'s>(
        &self,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        settings: Settings,
        search: &'s mut Search,
    ) -> Outcome<'s, Cell> {
        search.begin(start, goal, settings);
        search.run(self, &mut crate::unlimited())
    }
}

impl Search {
    /// Empty scratch space. It grows to fit the first grid that it is used on.
    pub fn new() -> Self {
        Self::default()
    }

    /// Scratch space whose memory for `grid` is in place already. That of [`new`](Self::new) is
    /// fetched from the system page by page as searches reach it, which can make the first calls on
    /// a large map take a few times as long as later ones.
    pub fn for_grid(grid: &Grid) -> Self {
        let mut search = Self::new();
        search.frontier.commit(Layout::of(grid).node_count());
        search.reserve(grid.cell_count());
        search
    }

    /// Makes room for hard queries on a grid of this many cells, so that none of them allocates. Unlike
    /// [`for_grid`](Self::for_grid) it takes no time, as it does not touch the memory.
    pub fn reserve(&mut self, cells: usize) {
        self.frontier.reserve(cells);
        self.frontier.reserve_open(cells);
        self.watcher.reserve(cells);
        self.trail.corners.reserve(4096);
        self.query.goals.reserve(1);
        self.targets.reserve(1);
    }

    /// The nodes that the search still needs.
    fn snapshot(&self) -> Snapshot {
        match (&self.parked, &self.plan) {
            (Some(parked), _) => parked.clone(),
            (None, Some(plan)) if plan.state == State::Searching => self.frontier.snapshot(),
            (None, Some(plan)) => self.frontier.snapshot_of_route(plan.closest.1),
            (None, None) => Snapshot::default(),
        }
    }

    /// Drops the query in hand and takes a new one. No work is done until it is [run](Self::run).
    pub fn begin(
        &mut self,
        start: impl Into<[i32; 2]>,
        goal: impl Into<[i32; 2]>,
        settings: Settings,
    ) {
        self.begin_any(start, [goal], settings);
    }

    /// [`begin`](Self::begin), for the path to whichever goal is cheapest to reach. Goals in walls
    /// or off the map are passed over, unless all are.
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
        self.parked = None;
        self.watcher.clear();
        self.frontier.clear();
    }

    /// Works on the query, at one unit of budget for each node expanded; a node whose jumps scan much
    /// open ground counts as several. 2,000 takes up to about 1 ms. However it is sliced, the
    /// result is the same, and a finished search repeats its answer for free.
    ///
    /// The grid may be edited between calls, and the search goes on. It starts over only if an edit
    /// has cut the path that it found, or (once) has made that path more expensive. So a path never
    /// crosses a wall and no way is overlooked, but a path may miss a short cut that opened while
    /// the search was under way.
    pub fn run(&mut self, grid: &Grid, budget: &mut u32) -> Outcome<'_, Cell> {
        self.run_plain(grid, None, budget)
    }

    /// [`run`](Self::run), with `extra(cell)` added to the cost of each cell entered: danger, or
    /// ground that only this unit finds slow. Infinity forbids the cell, and a negative or NaN
    /// cost ends the search with [`Outcome::BadCost`]. Pass the same costs to every slice.
    pub fn run_with_costs(
        &mut self,
        grid: &Grid,
        budget: &mut u32,
        extra: impl FnMut(Cell) -> f32,
    ) -> Outcome<'_, Cell> {
        self.advance(Slice { grid, hierarchy: None, budget, extra_costs: true, extra })
    }

    /// Which technique was used and why, once the query has been run.
    pub fn explain(&self) -> Option<Explanation> {
        self.plan.as_ref().map(Plan::explain)
    }

    /// For a debug view: the cells that the search has reached, and whether each is expanded.
    pub fn reached(&self) -> impl Iterator<Item = (Cell, bool)> + '_ {
        let cell = |node: u32| self.plan.as_ref().map_or(Cell::origin(), |plan| plan.cell(node));
        let parked = self.parked.iter().flat_map(Snapshot::reached);
        parked.chain(self.frontier.reached()).map(move |(node, closed)| (cell(node), closed))
    }
}
