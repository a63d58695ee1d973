//! The cells that a search is heading for, and the estimate of how far they are.

use super::shortcuts::Shortcuts;
use super::{Area, Cell, Grid, Moves};

/// With more goals than this, the estimate is the distance to the box round them all.
pub(super) const FEW: usize = 16;

/// Cells of the map, in the order of their rows.
pub(super) struct Goals<'a> {
    cells: &'a [Cell],
    low: Cell,
    high: Cell,
    moves: Moves,
    /// No step costs less than this times its length.
    floor: f64,
    shortcuts: Option<&'a Shortcuts>,
}

pub(super) fn sort(cells: &mut [Cell]) {
    cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
}

/// The square of the straight distance between any two cells, on the map or off it.
pub(super) fn squared_gap(a: Cell, b: Cell) -> f64 {
    let (dx, dy) = (f64::from(a.x) - f64::from(b.x), f64::from(a.y) - f64::from(b.y));
    dx * dx + dy * dy
}

impl<'a> Goals<'a> {
    pub fn new(cells: &'a [Cell], moves: Moves, floor: f32) -> Self {
        let first = cells.first().copied().unwrap_or_default();
        let (low, high) = cells.iter().fold((first, first), |(l, h), c| (l.inf(c), h.sup(c)));
        let floor = if cells.is_empty() { 0.0 } else { floor.into() };
        Self { cells, low, high, moves, floor, shortcuts: None }
    }

    /// Goals whose heuristic allows for the costs and links of `grid`.
    #[inline]
    pub fn on(grid: &Grid, cells: &'a [Cell], scratch: &'a mut Shortcuts) -> Self {
        let mut goals = Self::new(cells, grid.moves, grid.costs.floor());
        if !grid.links.is_empty() {
            scratch.prepare(grid, &goals);
            goals.shortcuts = Some(&*scratch).filter(|shortcuts| !shortcuts.is_empty());
        }
        goals
    }

    #[inline]
    pub fn cells(&self) -> &'a [Cell] {
        self.cells
    }

    pub fn floor(&self) -> f64 {
        self.floor
    }

    /// A cost that no path from `cell` to a goal is below.
    #[inline]
    pub fn estimate(&self, cell: Cell) -> f64 {
        let walking = self.walking(cell);
        self.shortcuts.map_or(walking, |shortcuts| shortcuts.lower(cell, walking))
    }

    /// The [`estimate`](Self::estimate) if no link is used.
    #[inline]
    pub fn walking(&self, cell: Cell) -> f64 {
        if let &[goal] = self.cells {
            return self.floor * self.moves.distance(cell, goal);
        }
        if (2..=FEW).contains(&self.cells.len()) {
            let distances = self.cells.iter().map(|&goal| self.moves.distance(cell, goal));
            return self.floor * distances.fold(f64::INFINITY, f64::min);
        }
        let dx = (self.low.x - cell.x).max(cell.x - self.high.x).max(0);
        let dy = (self.low.y - cell.y).max(cell.y - self.high.y).max(0);
        self.floor * self.moves.span(dx, dy)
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
