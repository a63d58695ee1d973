//! The goals of a search, and its heuristic: the octile or Manhattan distance to the nearest goal,
//! times the lowest terrain cost.

use super::link_heuristic::LinkHeuristic;
use super::{Area, Cell, Grid, Moves};

/// With more goals than this, the heuristic is the distance to their bounding box, which takes
/// constant time.
pub(super) const FEW_GOALS: usize = 16;

/// Goal cells, which are on the map and sorted row by row.
pub(super) struct Goals<'a> {
    cells: &'a [Cell],
    /// The corners of the bounding box.
    low: Cell,
    high: Cell,
    moves: Moves,
    /// No step costs less than this times its length.
    min_cost: f64,
    link_heuristic: Option<&'a LinkHeuristic>,
}

pub(super) fn sort(cells: &mut [Cell]) {
    cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
}

/// The squared Euclidean distance between any two cells, on the map or off it.
pub(super) fn squared_distance(a: Cell, b: Cell) -> f64 {
    let dx = f64::from(a.x) - f64::from(b.x);
    let dy = f64::from(a.y) - f64::from(b.y);
    dx * dx + dy * dy
}

impl<'a> Goals<'a> {
    pub fn new(cells: &'a [Cell], moves: Moves, min_cost: f32) -> Self {
        let first = cells.first().copied().unwrap_or_default();
        let mut low = first;
        let mut high = first;
        for cell in cells {
            low = low.inf(cell);
            high = high.sup(cell);
        }
        let min_cost = if cells.is_empty() { 0.0 } else { min_cost.into() };
        Self { cells, low, high, moves, min_cost, link_heuristic: None }
    }

    /// Goals whose heuristic is admissible for the costs and links of `grid`.
    #[inline]
    pub fn on(grid: &Grid, cells: &'a [Cell], scratch: &'a mut LinkHeuristic) -> Self {
        let mut goals = Self::new(cells, grid.moves, grid.costs.lower_bound());
        if !grid.links.is_empty() {
            scratch.prepare(grid, &goals);
            goals.link_heuristic =
                Some(&*scratch).filter(|link_heuristic| !link_heuristic.is_empty());
        }
        goals
    }

    #[inline]
    pub fn cells(&self) -> &'a [Cell] {
        self.cells
    }

    pub fn min_cost(&self) -> f64 {
        self.min_cost
    }

    /// A lower bound on the cost from `cell` to a goal.
    #[inline]
    pub fn heuristic(&self, cell: Cell) -> f64 {
        let walking = self.heuristic_without_links(cell);
        self.link_heuristic.map_or(walking, |link_heuristic| link_heuristic.lower(cell, walking))
    }

    /// The [`heuristic`](Self::heuristic), ignoring links.
    #[inline]
    pub fn heuristic_without_links(&self, cell: Cell) -> f64 {
        if let &[goal] = self.cells {
            return self.min_cost * self.moves.distance(cell, goal);
        }
        if (2..=FEW_GOALS).contains(&self.cells.len()) {
            let distances = self.cells.iter().map(|&goal| self.moves.distance(cell, goal));
            return self.min_cost * distances.fold(f64::INFINITY, f64::min);
        }
        let dx = (self.low.x - cell.x).max(cell.x - self.high.x).max(0);
        let dy = (self.low.y - cell.y).max(cell.y - self.high.y).max(0);
        self.min_cost * self.moves.span(dx, dy)
    }

    /// The goals in an area.
    #[inline]
    pub fn within(&self, area: Area) -> impl Iterator<Item = Cell> + use<'a> {
        let overlaps = area.overlaps(&Area { min: self.low, max: self.high });
        let cells = if overlaps { self.cells } else { &[] };
        let rows = cells[cells.partition_point(|goal| goal.y < area.min.y)..].iter().copied();
        rows.take_while(move |goal| goal.y <= area.max.y).filter(move |&goal| area.contains(goal))
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search_by_key(&(cell.y, cell.x), |goal| (goal.y, goal.x)).is_ok()
    }
}
