//! A path query on a grid: what is asked, and the scratch space in which it is answered.

mod answer;
mod indexed;
mod plan;
mod run;
#[cfg(feature = "serde")]
mod saved;

use self::plan::Plan;
use super::{Cell, Grid};
use crate::frontier::Frontier;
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
    /// nearest to it as the crow flies, as [`Outcome::Partial`]. Good for a player's click.
    pub or_nearest: bool,
    /// The unit's width in cells, from 1 to [`MAX_UNIT_SIZE`](super::MAX_UNIT_SIZE). The path is
    /// that of the cell under its lowest x and y, and it pays for the dearest cell under it.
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
/// it: once warm, a query allocates nothing.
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
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "saved::Loaded"))]
pub struct Search {
    query: Query,
    /// `None` until the query meets a grid.
    plan: Option<Plan>,
    /// The cells at which the search may stop: the usable goals, or a stand-in near them.
    targets: Vec<Cell>,
    frontier: Frontier,
    corners: Vec<Cell>,
    /// Whether the frontier came from a save, so that its routes must be checked against the grid.
    loaded: bool,
    route: crate::hubs::Route,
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
        search.run(self, &mut { u32::MAX })
    }
}

impl Search {
    /// Empty scratch space. It grows to fit the first grid that it is used on.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes room for hard queries on a grid of this many cells.
    pub(super) fn reserve(&mut self, cells: usize) {
        self.frontier.reserve(cells);
        self.frontier.reserve_open(cells / 8);
        self.corners.reserve(4096);
        self.query.goals.reserve(1);
        self.targets.reserve(1);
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
        self.frontier.clear();
    }

    /// Works on the query, at one unit of budget for each node expanded. However it is sliced, the
    /// result is the same, and a finished search repeats its answer for free.
    ///
    /// The grid may be edited between calls. The path is then checked against the grid as it is,
    /// and the search starts over if the path is cut or none was found. So a path never crosses a
    /// wall, but it may miss a short cut that opened while the search was under way.
    pub fn run(&mut self, grid: &Grid, budget: &mut u32) -> Outcome<'_, Cell> {
        self.advance(grid, budget, false, &mut |_| 0.0)
    }

    /// [`run`](Self::run), with `extra(cell)` added to the cost of each cell entered: danger, or
    /// ground that only this unit finds slow. Infinity forbids the cell, and a negative or NaN
    /// cost ends the search with [`Outcome::BadCost`]. Pass the same costs to every slice.
    pub fn run_with_costs(
        &mut self,
        grid: &Grid,
        budget: &mut u32,
        mut extra: impl FnMut(Cell) -> f32,
    ) -> Outcome<'_, Cell> {
        self.advance(grid, budget, true, &mut extra)
    }

    /// Which technique was used and why, once the query has been run.
    pub fn explain(&self) -> Option<Explanation> {
        self.plan.as_ref().map(Plan::explain)
    }

    /// For a debug view: the cells that the search has reached, and whether each is expanded.
    pub fn reached(&self) -> impl Iterator<Item = (Cell, bool)> + '_ {
        let width = self.plan.as_ref().map_or(1, Plan::width);
        let cell = move |node: u32| Cell::new((node % width) as i32, (node / width) as i32);
        self.frontier.reached().map(move |(node, closed)| (cell(node), closed))
    }
}
