//! Weighted jump point search (Carlson, Moghadam, Harabor, Stuckey and Ebrahimi, 2023), for grids
//! with costs or links under [`Moves::Eight`](super::Moves::Eight).
//!
//! Across uniform ground it jumps as plain jump point search does. A jump also stops at a rough
//! cell, where the ground changes. There a neighbour is skipped if the parent reaches it more
//! cheaply without passing through the cell, or as cheaply with a straight last step in place of a
//! diagonal one. Every cell then keeps at least one predecessor on a cheapest path.

use super::goals::Goals;
use super::jps::Scanned;
use super::moves::{
    DIAGONAL, NO_STEP, NOT_BACKWARD, STEPS, neighbour, ones, step_between, step_length,
};
use super::route::bend;
use super::{Cell, Grid, astar};
use crate::frontier::Frontier;

/// A diagonal jump ends in a node after this many steps, so that open ground away from the goal is
/// not scanned to its end, and one node takes a bounded time.
const LONGEST_DIAGONAL: usize = 32;

/// One node's search for its successors.
struct Jump<'a> {
    grid: &'a Grid,
    frontier: &'a mut Frontier,
    goals: &'a Goals<'a>,
    node: u32,
    scanned: Scanned,
}

/// Opens the jump points that follow `node`. Links are left to the caller.
#[inline]
pub(super) fn expand(
    grid: &Grid,
    goals: &Goals<'_>,
    frontier: &mut Frontier,
    (node, cell): (u32, Cell),
) -> Scanned {
    let so_far = frontier.cost(node);
    let parent = grid.cell_of(frontier.parent(node));
    let rough = grid.is_rough(cell);
    let patch = grid.footprint(1).patch(cell);
    let allowed = grid.moves.allowed(patch);
    let corner = bend(parent, cell);
    let came = step_between(if corner == cell { parent } else { corner }, cell);
    let here = ground(grid, cell);
    let mut jump = Jump { grid, frontier, goals, node, scanned: Scanned::default() };
    let steps = if !rough {
        astar::onward(came, allowed)
    } else if came == NO_STEP || grid.links.touch(cell) {
        allowed
    } else if patch & !grid.rough_patch(cell) == 0 {
        // No jump can follow, and then pruning takes longer than the steps that it saves.
        jump.step_to_each(cell, so_far, here, allowed & NOT_BACKWARD[came]);
        return jump.scanned;
    } else {
        allowed & onward_over_rough(grid, cell, patch, came, so_far)
    };
    for heading in ones((steps & 15).into()) {
        let there = ground(grid, neighbour(cell, heading));
        // The first step is paid at the mean of the two cells, and the others at `there`.
        jump.straight(cell, so_far + 0.5 * (here - there), there, heading);
    }
    for step in ones((steps & !15).into()) {
        jump.diagonal(cell, so_far, here, step);
    }
    jump.scanned
}

#[inline]
fn ground(grid: &Grid, cell: Cell) -> f64 {
    grid.costs.get(grid.node_of(cell) as usize).into()
}

/// The steps worth taking from a rough cell that was entered by step `came` at cost `so_far`.
#[inline]
fn onward_over_rough(grid: &Grid, cell: Cell, patch: usize, came: usize, so_far: f64) -> u8 {
    // Half the cost of each neighbour, since a step pays for half of each of its cells.
    let half: [f64; 8] = std::array::from_fn(|step| {
        let [dx, dy] = STEPS[step];
        let open = patch >> (4 + dx + 3 * dy) & 1 == 1;
        if open { 0.5 * ground(grid, neighbour(cell, step)) } else { f64::INFINITY }
    });
    let own = 0.5 * ground(grid, cell);
    let straight = |a: f64, b: f64| a + b;
    let diagonal = |a: f64, b: f64, beside: f64| match beside.is_finite() {
        true => DIAGONAL * (a + b),
        false => f64::INFINITY,
    };
    // A detour must win by more than the rounding in the sums so far, or two cells could each leave
    // a neighbour to the other. A tie needs no such margin, as it only ever favours a straight step.
    let beats = |detour: f64, through: f64| detour < through - 1e-12 * (so_far + through);
    let matches = |detour: f64, through: f64| detour <= through * (1.0 + 1e-14);
    let between = |a: usize, b: usize| 4 + if (a + 1) % 4 == b { a } else { b };

    let ahead = came % 4;
    let right = (ahead + 1) % 4;
    let mut steps = 0;
    if came < 4 {
        let back = (ahead + 2) % 4;
        let parent = half[back];
        let entered = straight(parent, own);
        let mut to_ahead = f64::INFINITY;
        for side in [right, (ahead + 3) % 4] {
            let behind = half[between(back, side)];
            let slant = between(ahead, side);
            let round = straight(parent, behind) + straight(behind, half[side]);
            let to_side = round.min(diagonal(parent, half[side], behind));
            let to_slant = to_side + straight(half[side], half[slant]);
            to_ahead = to_ahead.min(to_side + diagonal(half[side], half[ahead], half[slant]));
            steps |= u8::from(!beats(to_side, entered + straight(own, half[side]))) << side;
            steps |=
                u8::from(!matches(to_slant, entered + DIAGONAL * (own + half[slant]))) << slant;
        }
        return steps | u8::from(!beats(to_ahead, entered + straight(own, half[ahead]))) << ahead;
    }
    let parent = half[4 + (came + 2) % 4];
    let entered = DIAGONAL * (parent + own);
    let mut to_far = f64::INFINITY;
    for (side, other) in [(ahead, right), (right, ahead)] {
        let back = (other + 2) % 4;
        let slant = between(side, back);
        let to_back = straight(parent, half[back]);
        let to_slant = to_back + straight(half[back], half[slant]);
        let across = to_back + diagonal(half[back], half[side], half[slant]);
        let to_side = across.min(to_slant + straight(half[slant], half[side]));
        to_far = to_far.min(to_side + straight(half[side], half[came]));
        steps |= u8::from(!beats(to_side, entered + straight(own, half[side]))) << side;
        steps |= u8::from(!matches(to_slant, entered + DIAGONAL * (own + half[slant]))) << slant;
    }
    steps | u8::from(!matches(to_far, entered + DIAGONAL * (own + half[came]))) << came
}

impl Jump<'_> {
    /// Opens some of the neighbours.
    #[inline(always)]
    fn step_to_each(&mut self, cell: Cell, so_far: f64, here: f64, steps: u8) {
        // Finding the better neighbours first, with no branch on each, spares mispredictions.
        let mut costs = [0.0; 8];
        let mut better = 0;
        for step in ones(steps.into()) {
            let next = neighbour(cell, step);
            costs[step] = so_far + step_length(step) * 0.5 * (here + ground(self.grid, next));
            better |=
                u64::from(self.frontier.improves(self.grid.node_of(next), costs[step])) << step;
        }
        for step in ones(better) {
            let next = neighbour(cell, step);
            let left = self.goals.estimate(next);
            self.frontier.push(self.grid.node_of(next), self.node, costs[step], left);
        }
    }

    /// Runs over ground that costs `price` to the next stop or goal, and opens it unless it is a wall.
    #[inline(always)]
    fn straight(&mut self, from: Cell, cost: f64, price: f64, heading: usize) {
        let lanes = &self.grid.lanes[heading];
        let at = lanes.position(from);
        let mut run = lanes.stops.distance_to(at + 1, true) + 1;
        self.scanned.add(1, run);
        for &goal in self.goals.cells() {
            run = run.min(lanes.position(goal).wrapping_sub(at));
        }
        if lanes.open.get(at + run) {
            let [dx, dy] = STEPS[heading];
            let cell = Cell::new(from.x + dx * run as i32, from.y + dy * run as i32);
            self.open(cell, cost + price * f64::from(run as i32));
        }
    }

    /// Takes an allowed diagonal step, and goes on across uniform ground, running straight along
    /// both of the diagonal's headings from each cell.
    #[inline(always)]
    fn diagonal(&mut self, from: Cell, cost: f64, here: f64, step: usize) {
        let mut cell = neighbour(from, step);
        let price = ground(self.grid, cell);
        let mut cost = cost + DIAGONAL * 0.5 * (here + price);
        for _ in 0..LONGEST_DIAGONAL {
            if self.grid.is_rough(cell) {
                break;
            }
            self.straight(cell, cost, price, step % 4);
            self.straight(cell, cost, price, (step + 1) % 4);
            if self.grid.footprint(1).steps(cell) >> step & 1 == 0 {
                return;
            }
            cell = neighbour(cell, step);
            cost += DIAGONAL * price;
        }
        self.open(cell, cost);
    }

    #[inline]
    fn open(&mut self, cell: Cell, cost: f64) {
        let next = self.grid.node_of(cell);
        if self.frontier.improves(next, cost) {
            self.frontier.push(next, self.node, cost, self.goals.estimate(cell));
        }
    }
}
