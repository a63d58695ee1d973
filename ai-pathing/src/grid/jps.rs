//! Jump point search (Harabor and Grastien), for grids of plain ground under [`Moves::Eight`].
//!
//! Of all the shortest paths between two cells, one takes its diagonal steps as early as it can,
//! and that one turns away from its heading only where a wall beside it has just ended. So only
//! such cells become nodes, and the ground between them is crossed by scanning rows of bits.

use super::moves::{DIAGONAL, STEPS};
use super::route::bend;
use super::{Cell, Grid, Moves};
use crate::frontier::Frontier;

/// One node's search for its successors.
struct Jump<'a> {
    grid: &'a Grid,
    frontier: &'a mut Frontier,
    goal: Cell,
    node: u32,
}

/// Opens the jump points that follow `node`.
#[inline]
pub(super) fn expand(grid: &Grid, goal: Cell, frontier: &mut Frontier, (node, cell): (u32, Cell)) {
    let (cost, parent) = (frontier.cost(node), frontier.parent(node));
    let mut jump = Jump { grid, frontier, goal, node };
    if parent == node {
        for heading in 0..4 {
            jump.straight(cell, cost, heading);
            jump.diagonal(cell, cost, heading, (heading + 1) % 4);
        }
        return;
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
}

/// The bend of a walk from `start` to `goal` that is as short as open ground allows, if one of the
/// two with a single bend is clear.
pub(super) fn direct(grid: &Grid, start: Cell, goal: Cell) -> Option<Cell> {
    [(start, goal), (goal, start)].into_iter().find_map(|(from, to)| {
        let corner = bend(from, to);
        let gap = to - corner;
        let heading = usize::from(gap.y != 0) + 2 * usize::from(gap.x + gap.y < 0);
        let (lanes, rows) = (&grid.lanes[heading], grid.rows());
        if lanes.open.distance_to(lanes.position(corner), false) as i32 <= (gap.x + gap.y).abs() {
            return None;
        }
        let gap = corner - from;
        let (dx, dy) = (gap.x.signum() as isize, rows.offset([0, gap.y.signum()]));
        let open = |at: isize| rows.open.get(at as usize);
        let mut cells =
            (0..gap.x.abs() as isize).map(|n| rows.position(from) as isize + n * (dx + dy));
        cells.all(|at| open(at + dx) & open(at + dy) & open(at + dx + dy)).then_some(corner)
    })
}

impl Jump<'_> {
    /// Runs from `from` to the next stop, and opens it unless it is a wall.
    #[inline(always)]
    fn straight(&mut self, from: Cell, cost: f64, heading: usize) {
        let lanes = &self.grid.lanes[heading];
        let at = lanes.position(from);
        let run = lanes.stops.distance_to(at + 1, true) + 1;
        self.land(from, cost, heading, at, run);
    }

    /// Opens the goal if it lies on a run from position `at`, or else the run's end if that is open.
    #[inline(always)]
    fn land(&mut self, from: Cell, cost: f64, heading: usize, at: usize, run: usize) {
        let lanes = &self.grid.lanes[heading];
        let to_goal = lanes.position(self.goal).wrapping_sub(at);
        let run = run.min(to_goal);
        if lanes.open.get(at + run) {
            let [dx, dy] = STEPS[heading];
            let cell = Cell::new(from.x + dx * run as i32, from.y + dy * run as i32);
            self.open(cell, cost + f64::from(run as i32));
        }
    }

    /// Walks the diagonal between two headings, running straight along both from each cell.
    #[inline(always)]
    fn diagonal(&mut self, mut cell: Cell, mut cost: f64, one: usize, other: usize) {
        let (a, b) = (&self.grid.lanes[one], &self.grid.lanes[other]);
        let step = [STEPS[one][0] + STEPS[other][0], STEPS[one][1] + STEPS[other][1]];
        let (mut at_a, mut at_b) = (a.position(cell), b.position(cell));
        loop {
            let sides = a.open.get(at_a + 1) & b.open.get(at_b + 1);
            at_a = at_a.wrapping_add_signed(a.offset(step));
            at_b = at_b.wrapping_add_signed(b.offset(step));
            if !(sides & a.open.get(at_a)) {
                return;
            }
            cell = Cell::new(cell.x + step[0], cell.y + step[1]);
            cost += DIAGONAL;
            self.land(cell, cost, one, at_a, a.stops.distance_to(at_a + 1, true) + 1);
            self.land(cell, cost, other, at_b, b.stops.distance_to(at_b + 1, true) + 1);
        }
    }

    #[inline]
    fn open(&mut self, cell: Cell, cost: f64) {
        let next = self.grid.node_of(cell);
        if self.frontier.improves(next, cost) {
            self.frontier.push(next, self.node, cost, Moves::Eight.distance(cell, self.goal));
        }
    }
}
