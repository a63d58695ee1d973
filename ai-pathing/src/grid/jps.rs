//! Jump point search (Harabor and Grastien), for grids of plain ground under [`Moves::Eight`].
//!
//! Of all the shortest paths between two cells, one takes its diagonal steps as early as it can,
//! and that one turns away from its heading only where a wall beside it has just ended. So only
//! such cells become nodes, and the ground between them is crossed by scanning rows of bits.

use super::bits::Bits;
use super::moves::{DIAGONAL, STEPS};
use super::route::bend;
use super::{Cell, Grid, Moves};
use crate::frontier::Frontier;

/// How much ground the jumps from one node have scanned. A jump across a large open map takes as
/// long as many ordinary nodes, so it must take more budget too.
#[derive(Clone, Copy, Default)]
pub(super) struct Scanned(usize);

impl Scanned {
    /// Counts some runs and their total length. Starting a run takes about as long as scanning 256 cells.
    #[inline(always)]
    pub fn add(&mut self, runs: usize, length: usize) {
        self.0 += 256 * runs + length;
    }

    /// The budget beyond the node's own: one unit for about 64 short runs.
    #[inline]
    pub fn budget(self) -> u32 {
        (self.0 >> 14) as u32
    }
}

/// One node's search for its successors.
struct Jump<'a> {
    grid: &'a Grid,
    frontier: &'a mut Frontier,
    goal: Cell,
    node: u32,
    scanned: Scanned,
}

/// Opens the jump points that follow `node`.
#[inline]
pub(super) fn expand(
    grid: &Grid,
    goal: Cell,
    frontier: &mut Frontier,
    (node, cell): (u32, Cell),
) -> Scanned {
    let (cost, parent) = (frontier.cost(node), frontier.parent(node));
    let mut jump = Jump { grid, frontier, goal, node, scanned: Scanned::default() };
    if parent == node {
        for heading in 0..4 {
            jump.straight(cell, cost, heading);
            jump.diagonal(cell, cost, heading, (heading + 1) % 4);
        }
        return jump.scanned;
    }
    // Every jump ends in a straight run, along the axis on which it went further.
    let gap = cell - grid.cell_of(parent);
    let upright = gap.y.abs() > gap.x.abs();
    let heading = usize::from(upright) + 2 * usize::from(if upright { gap.y } else { gap.x } < 0);
    jump.straight(cell, cost, heading);
    let lanes = &grid.lanes[heading];
    for side in [(heading + 1) % 4, (heading + 3) % 4] {
        let beside = lanes.position(cell).wrapping_add_signed(lanes.offset(STEPS[side]));
        if lanes.open.window(beside - 1) & 3 == 2 {
            jump.straight(cell, cost, side);
            jump.diagonal(cell, cost, heading, side);
        }
    }
    jump.scanned
}

/// The bend of a walk from `start` to `goal` that is as short as open ground allows, if one of the
/// two with a single bend is clear.
pub(super) fn direct(grid: &Grid, start: Cell, goal: Cell) -> Option<Cell> {
    [(start, goal), (goal, start)].into_iter().find_map(|(from, to)| {
        let corner = bend(from, to);
        let gap = to - corner;
        let heading = usize::from(gap.y != 0) + 2 * usize::from(gap.x + gap.y < 0);
        let lanes = &grid.lanes[heading];
        if lanes.open.distance_to(lanes.position(corner), false) as i32 <= (gap.x + gap.y).abs() {
            return None;
        }
        is_diagonal_clear(grid, from, corner).then_some(corner)
    })
}

/// Whether the diagonal between two cells is open, with the cells on both its sides.
#[inline]
fn is_diagonal_clear(grid: &Grid, from: Cell, to: Cell) -> bool {
    let (west, east) = if from.x < to.x { (from, to) } else { (to, from) };
    let rows = grid.rows();
    let shift = rows.offset([1, (east.y - west.y).signum()]);
    let mut at = rows.position(west);
    let mut ahead = rows.open.get(at + 1);
    for _ in west.x..east.x {
        at = at.wrapping_add_signed(shift);
        let row = rows.open.window(at - 1);
        if !ahead || row & 3 != 3 {
            return false;
        }
        ahead = row & 4 != 0;
    }
    true
}

/// A place on the rows of one heading, with all that a run from it needs close at hand.
struct Lane<'a> {
    open: Bits<&'a [u8]>,
    stops: Bits<&'a [u8]>,
    step: [i32; 2],
    /// The positions of the place and of the goal.
    at: usize,
    goal: usize,
}

impl<'a> Lane<'a> {
    #[inline(always)]
    fn new(grid: &'a Grid, heading: usize, cell: Cell, goal: Cell) -> Self {
        let lanes = &grid.lanes[heading];
        Self {
            open: lanes.open.borrowed(),
            stops: lanes.stops.borrowed(),
            step: STEPS[heading],
            at: lanes.position(cell),
            goal: lanes.position(goal),
        }
    }
}

impl Jump<'_> {
    /// Runs from `from` to the next stop, and opens it unless it is a wall.
    #[inline(always)]
    fn straight(&mut self, from: Cell, cost: f64, heading: usize) {
        let lane = Lane::new(self.grid, heading, from, self.goal);
        let run = self.run(&lane, from, cost);
        self.scanned.add(1, run);
    }

    /// Opens the goal if it lies on the run along a lane, or else the run's end if that is open.
    /// Returns the run's length.
    #[inline(always)]
    fn run(&mut self, lane: &Lane<'_>, from: Cell, cost: f64) -> usize {
        let run = lane.stops.distance_to(lane.at + 1, true) + 1;
        let run = run.min(lane.goal.wrapping_sub(lane.at));
        if lane.open.get(lane.at + run) {
            let [dx, dy] = lane.step;
            let cell = Cell::new(from.x + dx * run as i32, from.y + dy * run as i32);
            self.open(cell, cost + f64::from(run as i32));
        }
        run
    }

    /// Walks the diagonal between two headings, running straight along both from each cell.
    #[inline(always)]
    fn diagonal(&mut self, from: Cell, mut cost: f64, one: usize, other: usize) {
        let mut a = Lane::new(self.grid, one, from, self.goal);
        let mut b = Lane::new(self.grid, other, from, self.goal);
        let step = [a.step[0] + b.step[0], a.step[1] + b.step[1]];
        let shifts = [one, other].map(|heading| self.grid.lanes[heading].offset(step));
        let mut cell = from;
        let mut length = 0;
        // A diagonal step needs the cell ahead on this row, and on the next row the cell that it
        // reaches and the one before. So one read of three bits serves each row.
        let mut ahead = a.open.get(a.at + 1);
        while ahead {
            a.at = a.at.wrapping_add_signed(shifts[0]);
            b.at = b.at.wrapping_add_signed(shifts[1]);
            let row = a.open.window(a.at - 1);
            if row & 3 != 3 {
                break;
            }
            ahead = row & 4 != 0;
            cell = Cell::new(cell.x + step[0], cell.y + step[1]);
            cost += DIAGONAL;
            length += self.run(&a, cell, cost) + self.run(&b, cell, cost);
        }
        self.scanned.add(2 * cell.x.abs_diff(from.x) as usize, length);
    }

    #[inline]
    fn open(&mut self, cell: Cell, cost: f64) {
        let next = self.grid.node_of(cell);
        if self.frontier.improves(next, cost) {
            self.frontier.push(next, self.node, cost, Moves::Eight.distance(cell, self.goal));
        }
    }
}
