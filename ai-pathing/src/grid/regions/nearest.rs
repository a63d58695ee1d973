//! The reachable cells that are nearest to a goal, by branch and bound over the tiles.

use super::{FAN, LEAF, NONE, Place};
use crate::grid::goals::squared_gap;
use crate::grid::moves::ones;
use crate::grid::{Area, Cell, Grid};

/// Collects the cells that tie for being nearest to a goal as the crow flies.
pub(in crate::grid) struct Nearest<'a> {
    /// The square of their distance.
    pub gap: f64,
    pub cells: &'a mut Vec<Cell>,
}

impl<'a> Nearest<'a> {
    pub fn new(cells: &'a mut Vec<Cell>) -> Self {
        cells.clear();
        Self { gap: f64::INFINITY, cells }
    }

    pub fn offer(&mut self, cell: Cell, goal: Cell) {
        let gap = squared_gap(cell, goal);
        if gap < self.gap {
            self.gap = gap;
            self.cells.clear();
        }
        if gap == self.gap {
            self.cells.push(cell);
        }
    }

    /// Whether an area could hold a cell that is as near as those found.
    pub fn may_be_in(&self, area: Area, goal: Cell) -> bool {
        squared_gap(area.nearest_to(goal), goal) <= self.gap
    }
}

struct Descent<'a, 'b> {
    grid: &'a Grid,
    /// The whole region whose cells are wanted.
    root: Place,
    goal: Cell,
    nearest: &'a mut Nearest<'b>,
}

impl Grid {
    /// Offers the cells that can be reached from `start`. The regions must be fresh.
    pub(in crate::grid) fn offer_reachable(&self, start: Cell, goal: Cell, nearest: &mut Nearest) {
        let own = self.regions.walkable(start);
        for region in std::iter::once(own).chain(self.regions.linked.beyond(own)) {
            let root = self.regions.root(self.cell_of(region));
            Descent { grid: self, root, goal, nearest }.visit(root.level, root.x, root.y);
        }
    }
}

impl Descent<'_, '_> {
    fn area(level: usize, x: usize, y: usize) -> Area {
        let side = (LEAF * FAN.pow(level as u32)) as i32;
        let min = Cell::new(x as i32 * side - 1, y as i32 * side - 1);
        Area { min, max: min.map(|part| part + side - 1) }
    }

    fn is_wanted(&self, place: Place) -> bool {
        self.grid.regions.lift(place, usize::MAX) == self.root
    }

    /// Searches a tile that holds some of the region.
    fn visit(&mut self, level: usize, x: usize, y: usize) {
        if !self.nearest.may_be_in(Self::area(level, x, y), self.goal) {
            return;
        }
        let Some(level) = level.checked_sub(1) else { return self.scan_leaf(x, y) };
        let below = &self.grid.regions.levels[level];
        let mut children: [[usize; 2]; FAN * FAN] =
            std::array::from_fn(|child| [x * FAN + child % FAN, y * FAN + child / FAN]);
        children.sort_unstable_by_key(|&[x, y]| {
            squared_gap(Self::area(level, x, y).nearest_to(self.goal), self.goal).to_bits()
        });
        for [x, y] in children.into_iter().filter(|&[x, y]| x < below.across && y < below.down) {
            if !self.nearest.may_be_in(Self::area(level, x, y), self.goal) {
                return;
            }
            let mut parts = (0..).zip(&below.tiles[y * below.across + x]);
            if parts.any(|(part, p)| p.up != NONE && self.is_wanted(Place { level, x, y, part })) {
                self.visit(level, x, y);
            }
        }
    }

    fn scan_leaf(&mut self, x: usize, y: usize) {
        let rows = self.grid.rows();
        for row in y * LEAF..(y + 1) * LEAF {
            let open = rows.open.word(row * rows.stride / 64 + x);
            for bit in ones(open & !(open << 1)) {
                let column = x * LEAF + bit;
                let first = column as i32 - 1;
                let last = first + (open >> bit).trailing_ones() as i32 - 1;
                let cell = Cell::new(self.goal.x.clamp(first, last), row as i32 - 1);
                if squared_gap(cell, self.goal) <= self.nearest.gap
                    && self.is_wanted(self.grid.regions.leaf_place(column, row))
                {
                    self.nearest.offer(cell, self.goal);
                }
            }
        }
    }
}
