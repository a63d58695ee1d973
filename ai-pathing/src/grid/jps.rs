//! Jump point search (Harabor and Grastien, 2011 and 2014), for uniform-cost grids under
//! [`Moves::Eight`].
//!
//! Of all the shortest paths between two cells, one takes its diagonal steps as early as possible.
//! That canonical path turns only at a *jump point*: a cell where a wall beside the path has just
//! ended, which creates a *forced neighbour*. So only jump points become nodes. The cells between
//! them are skipped by scanning rows of bits.
//!
//! A diagonal jump does not create a node where it turns straight (the paper's intermediate
//! pruning). Every edge is therefore a diagonal run followed by a straight run, and [`bend`]
//! recovers the turn.

use super::bits::Bits;
use super::moves::{DIAGONAL, STEPS};
use super::path::bend;
use super::{Cell, Grid, Moves};
use crate::frontier::Frontier;

/// Starting a scan takes about as long as scanning this many cells.
const CELLS_PER_SCAN: usize = 256;
/// One unit of budget pays for about 64 short scans.
const CELLS_PER_UNIT: usize = 64 * CELLS_PER_SCAN;

// Masks for three bits of a row, read from one position before a cell.
const BEHIND: u64 = 0b001;
const HERE: u64 = 0b010;
const AHEAD: u64 = 0b100;

/// The scanning that one expansion has done, in cells. A jump across a large open map takes as long
/// as many ordinary nodes, so it must use more budget too.
#[derive(Clone, Copy, Default)]
pub(super) struct ScanWork(usize);

impl ScanWork {
    /// Counts some scans and their total length.
    #[inline(always)]
    pub fn add(&mut self, scans: usize, length: usize) {
        self.0 += CELLS_PER_SCAN * scans + length;
    }

    /// The budget to charge in addition to the node's own unit.
    #[inline]
    pub fn budget(self) -> u32 {
        (self.0 / CELLS_PER_UNIT) as u32
    }
}

/// Opens the jump points that follow `node`, which is at `cell`.
#[inline]
pub(super) fn expand(
    grid: &Grid,
    goal: Cell,
    frontier: &mut Frontier,
    node: u32,
    cell: Cell,
) -> ScanWork {
    let cost = frontier.cost(node);
    let parent = frontier.parent(node);
    let mut expansion = Expansion { grid, frontier, goal, node, work: ScanWork::default() };
    if parent == node {
        // The start jumps in all eight directions.
        for direction in 0..4 {
            expansion.jump_straight(cell, cost, direction);
            expansion.jump_diagonally(cell, cost, direction, (direction + 1) % 4);
        }
        return expansion.work;
    }

    // Every jump ends in a straight run, along the axis on which it went further. In `STEPS`,
    // vertical directions are odd and negative ones are 2 and 3.
    let offset = cell - grid.cell_of(parent);
    let is_vertical = offset.y.abs() > offset.x.abs();
    let along = if is_vertical { offset.y } else { offset.x };
    let direction = usize::from(is_vertical) + 2 * usize::from(along < 0);
    expansion.jump_straight(cell, cost, direction);

    let bits = &grid.bit_grids[direction];
    for side in [(direction + 1) % 4, (direction + 3) % 4] {
        let beside = bits.position(cell).wrapping_add_signed(bits.offset(STEPS[side]));
        let is_forced = bits.open.window(beside - 1) & (BEHIND | HERE) == HERE;
        if is_forced {
            expansion.jump_straight(cell, cost, side);
            expansion.jump_diagonally(cell, cost, direction, side);
        }
    }
    expansion.work
}

/// Tries the two paths from `start` to `goal` that have a single bend: diagonal first, and straight
/// first. If one is clear it is a shortest path, and its bend is returned.
pub(super) fn direct_path(grid: &Grid, start: Cell, goal: Cell) -> Option<Cell> {
    [[start, goal], [goal, start]].into_iter().find_map(|[from, to]| {
        let corner = bend(from, to);
        // One coordinate of the straight part is zero, so their sum is its signed length.
        let straight = to - corner;
        let length = straight.x + straight.y;
        let direction = usize::from(straight.y != 0) + 2 * usize::from(length < 0);
        let bits = &grid.bit_grids[direction];
        let to_wall = bits.open.distance_to(bits.position(corner), false) as i32;
        (to_wall > length.abs() && is_diagonal_clear(grid, from, corner)).then_some(corner)
    })
}

/// Whether the diagonal between two cells is open, along with the cells on both its sides.
#[inline]
fn is_diagonal_clear(grid: &Grid, from: Cell, to: Cell) -> bool {
    let [west, east] = if from.x < to.x { [from, to] } else { [to, from] };
    let rows = grid.rows();
    let shift = rows.offset([1, (east.y - west.y).signum()]);
    let mut position = rows.position(west);
    let mut is_open_ahead = rows.open.get(position + 1);
    for _ in west.x..east.x {
        position = position.wrapping_add_signed(shift);
        let row = rows.open.window(position - 1);
        if !is_open_ahead || row & (BEHIND | HERE) != BEHIND | HERE {
            return false;
        }
        is_open_ahead = row & AHEAD != 0;
    }
    true
}

/// A position in the bits of one direction, with everything that a scan from there needs.
struct Scanner<'a> {
    open: Bits<&'a [u8]>,
    stops: Bits<&'a [u8]>,
    step: [i32; 2],
    position: usize,
    goal_position: usize,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    fn new(grid: &'a Grid, direction: usize, cell: Cell, goal: Cell) -> Self {
        let bits = &grid.bit_grids[direction];
        Self {
            open: bits.open.borrowed(),
            stops: bits.stops.borrowed(),
            step: STEPS[direction],
            position: bits.position(cell),
            goal_position: bits.position(goal),
        }
    }
}

/// The expansion of one node.
struct Expansion<'a> {
    grid: &'a Grid,
    frontier: &'a mut Frontier,
    goal: Cell,
    node: u32,
    work: ScanWork,
}

impl Expansion<'_> {
    #[inline(always)]
    fn jump_straight(&mut self, from: Cell, cost: f64, direction: usize) {
        let scanner = Scanner::new(self.grid, direction, from, self.goal);
        let length = self.scan(&scanner, from, cost);
        self.work.add(1, length);
    }

    /// Scans to the goal or the next stop, and opens that cell unless it is a wall. Returns the
    /// length of the scan.
    #[inline(always)]
    fn scan(&mut self, scanner: &Scanner<'_>, from: Cell, cost: f64) -> usize {
        let to_stop = scanner.stops.distance_to(scanner.position + 1, true) + 1;
        // A goal that is behind wraps to a huge distance, and one in a later row is beyond the
        // border wall. So this is less than `to_stop` only for a goal that is on the scan.
        let to_goal = scanner.goal_position.wrapping_sub(scanner.position);
        let length = to_stop.min(to_goal);
        if scanner.open.get(scanner.position + length) {
            let [dx, dy] = scanner.step;
            let cell = Cell::new(from.x + dx * length as i32, from.y + dy * length as i32);
            self.open(cell, cost + f64::from(length as i32));
        }
        length
    }

    /// Steps along the diagonal between two straight directions, and scans in both of them from
    /// each cell.
    #[inline(always)]
    fn jump_diagonally(&mut self, from: Cell, mut cost: f64, one: usize, other: usize) {
        let mut first = Scanner::new(self.grid, one, from, self.goal);
        let mut second = Scanner::new(self.grid, other, from, self.goal);
        let step = [first.step[0] + second.step[0], first.step[1] + second.step[1]];
        let shifts = [one, other].map(|direction| self.grid.bit_grids[direction].offset(step));
        let mut cell = from;
        let mut scanned = 0;
        // A diagonal step needs three open cells: the one ahead in this row and, in the next row,
        // the one that it reaches and the one behind that. So one read serves each row.
        let mut is_open_ahead = first.open.get(first.position + 1);
        while is_open_ahead {
            first.position = first.position.wrapping_add_signed(shifts[0]);
            second.position = second.position.wrapping_add_signed(shifts[1]);
            let row = first.open.window(first.position - 1);
            if row & (BEHIND | HERE) != BEHIND | HERE {
                break;
            }
            is_open_ahead = row & AHEAD != 0;
            cell = Cell::new(cell.x + step[0], cell.y + step[1]);
            cost += DIAGONAL;
            scanned += self.scan(&first, cell, cost) + self.scan(&second, cell, cost);
        }
        self.work.add(2 * cell.x.abs_diff(from.x) as usize, scanned);
    }

    #[inline]
    fn open(&mut self, cell: Cell, cost: f64) {
        let next = self.grid.node_of(cell);
        if self.frontier.improves(next, cost) {
            self.frontier.push(next, self.node, cost, Moves::Eight.distance(cell, self.goal));
        }
    }
}
