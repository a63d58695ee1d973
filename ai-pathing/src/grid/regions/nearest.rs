//! Finding the reachable cells that are nearest to a goal, by branch and bound over the tree of
//! tiles.

use super::{ComponentId, FAN, LEAF, NONE};
use crate::grid::goals::squared_distance;
use crate::grid::moves::set_bits;
use crate::grid::{Area, Cell, Grid};

/// Collects the cells that tie for the least Euclidean distance to a goal.
pub(in crate::grid) struct NearestCells<'a> {
    /// The squared distance of those cells.
    pub squared_distance: f64,
    pub cells: &'a mut Vec<Cell>,
}

impl<'a> NearestCells<'a> {
    pub fn new(cells: &'a mut Vec<Cell>) -> Self {
        cells.clear();
        Self { squared_distance: f64::INFINITY, cells }
    }

    pub fn offer(&mut self, cell: Cell, goal: Cell) {
        let distance = squared_distance(cell, goal);
        if distance < self.squared_distance {
            self.squared_distance = distance;
            self.cells.clear();
        }
        if distance == self.squared_distance {
            self.cells.push(cell);
        }
    }

    /// Whether an area could contain a cell that is as near as those found so far.
    pub fn may_be_in(&self, area: Area, goal: Cell) -> bool {
        squared_distance(area.nearest_to(goal), goal) <= self.squared_distance
    }
}

struct Descent<'a, 'b> {
    grid: &'a Grid,
    /// The region whose cells are wanted.
    root: ComponentId,
    goal: Cell,
    nearest: &'a mut NearestCells<'b>,
}

impl Grid {
    /// Offers the cells that can be reached from `start`. The regions must be fresh.
    pub(in crate::grid) fn offer_reachable(
        &self,
        start: Cell,
        goal: Cell,
        nearest: &mut NearestCells,
    ) {
        let own = self.regions.region_without_links(start);
        for region in std::iter::once(own).chain(self.regions.reachability.beyond(own)) {
            let root = self.regions.root(self.cell_of(region));
            Descent { grid: self, root, goal, nearest }.visit(root.level, root.x, root.y);
        }
    }
}

impl Descent<'_, '_> {
    fn area(level: usize, x: usize, y: usize) -> Area {
        let side = (LEAF * FAN.pow(level as u32)) as i32;
        let min = Cell::new(x as i32 * side - 1, y as i32 * side - 1);
        Area { min, max: min.map(|x| x + side - 1) }
    }

    fn is_wanted(&self, id: ComponentId) -> bool {
        self.grid.regions.ancestor(id, usize::MAX) == self.root
    }

    /// Searches a tile that contains part of the region, nearest child first.
    fn visit(&mut self, level: usize, x: usize, y: usize) {
        if !self.nearest.may_be_in(Self::area(level, x, y), self.goal) {
            return;
        }
        let Some(level) = level.checked_sub(1) else { return self.scan_leaf(x, y) };
        let below = &self.grid.regions.levels[level];
        let mut children: [[usize; 2]; FAN * FAN] =
            std::array::from_fn(|child| [x * FAN + child % FAN, y * FAN + child / FAN]);
        children.sort_unstable_by_key(|&[x, y]| {
            squared_distance(Self::area(level, x, y).nearest_to(self.goal), self.goal).to_bits()
        });
        for [x, y] in children.into_iter().filter(|&[x, y]| x < below.across && y < below.down) {
            if !self.nearest.may_be_in(Self::area(level, x, y), self.goal) {
                return;
            }
            let mut components = (0..).zip(&below.tiles[y * below.across + x]);
            if components.any(|(component, data)| {
                data.parent != NONE && self.is_wanted(ComponentId { level, x, y, component })
            }) {
                self.visit(level, x, y);
            }
        }
    }

    /// Offers the nearest cell of each run of open cells.
    fn scan_leaf(&mut self, x: usize, y: usize) {
        let rows = self.grid.rows();
        for row in y * LEAF..(y + 1) * LEAF {
            let open = rows.open.word(row * rows.stride / 64 + x);
            for bit in set_bits(open & !(open << 1)) {
                let column = x * LEAF + bit;
                let first = column as i32 - 1;
                let last = first + (open >> bit).trailing_ones() as i32 - 1;
                let cell = Cell::new(self.goal.x.clamp(first, last), row as i32 - 1);
                if squared_distance(cell, self.goal) <= self.nearest.squared_distance
                    && self.is_wanted(self.grid.regions.leaf_component(column, row))
                {
                    self.nearest.offer(cell, self.goal);
                }
            }
        }
    }
}
