//! Weighted jump point search (Carlson, Moghadam, Harabor, Stuckey and Ebrahimi, "Optimal
//! pathfinding on weighted grid maps", 2023), for grids with terrain costs or links under
//! [`Moves::Eight`](super::Moves::Eight).
//!
//! Across uniform terrain it jumps as ordinary jump point search does. A jump also stops at a
//! boundary cell, where the terrain changes. There a neighbour is pruned if the parent can reach it
//! more cheaply by a detour around the cell, or equally cheaply with a straight last step in place
//! of a diagonal one. Every cell then keeps at least one predecessor on a shortest path.

use super::goals::Goals;
use super::jps::ScanWork;
use super::moves::{
    DIAGONAL, NO_STEP, NOT_BACKWARD, STEPS, neighbour, set_bits, step_between, step_length,
};
use super::path::bend;
use super::{Cell, Grid, astar};
use crate::frontier::Frontier;

/// A diagonal jump ends in a node after this many steps. Open terrain that leads away from the goal
/// is then not scanned to its end, and one expansion takes bounded time.
const MAX_DIAGONAL_STEPS: usize = 32;
/// The four straight steps, as a mask over `STEPS`.
const STRAIGHT_STEPS: u8 = 0b1111;

/// Opens the jump points that follow `node`, which is at `cell`. The caller handles links.
#[inline]
pub(super) fn expand(
    grid: &Grid,
    goals: &Goals<'_>,
    frontier: &mut Frontier,
    node: u32,
    cell: Cell,
) -> ScanWork {
    let cost = frontier.cost(node);
    let parent = grid.cell_of(frontier.parent(node));
    let is_boundary = grid.is_boundary(cell);
    let open = grid.footprint(1).neighbourhood(cell);
    let allowed = grid.moves.allowed(open);
    // A jump is diagonal first, so its last step starts from the bend unless it ends there.
    let corner = bend(parent, cell);
    let incoming = step_between(if corner == cell { parent } else { corner }, cell);
    let here = terrain(grid, cell);
    let mut expansion = Expansion { grid, frontier, goals, node, work: ScanWork::default() };

    let steps = if !is_boundary {
        astar::canonical_steps(incoming, allowed)
    } else if incoming == NO_STEP || grid.links.has_end_at(cell) {
        allowed
    } else if open & !grid.boundary_neighbourhood(cell) == 0 {
        // Every neighbour is a boundary cell, so no jump can follow. Pruning would then take longer
        // than the steps that it saves.
        expansion.open_neighbours(cell, cost, here, allowed & NOT_BACKWARD[incoming]);
        return expansion.work;
    } else {
        allowed & unpruned_steps(grid, cell, open, incoming, cost)
    };
    for direction in set_bits((steps & STRAIGHT_STEPS).into()) {
        let there = terrain(grid, neighbour(cell, direction));
        // The first step costs the mean of the two cells, and the others cost `there`.
        expansion.jump_straight(cell, cost + 0.5 * (here - there), there, direction);
    }
    for step in set_bits((steps & !STRAIGHT_STEPS).into()) {
        expansion.jump_diagonally(cell, cost, here, step);
    }
    expansion.work
}

#[inline]
fn terrain(grid: &Grid, cell: Cell) -> f64 {
    grid.costs.get(grid.node_of(cell) as usize).into()
}

/// The steps that survive pruning at a boundary cell, which was entered by the step `incoming` at
/// `cost_so_far`. `open` is its 3 × 3 neighbourhood.
///
/// Each neighbour's cost from the parent through this cell is compared with the best detour within
/// the neighbourhood.
#[inline]
fn unpruned_steps(grid: &Grid, cell: Cell, open: usize, incoming: usize, cost_so_far: f64) -> u8 {
    // Half the cost of each neighbour, since a step pays for half of each of its two cells.
    let half: [f64; 8] = std::array::from_fn(|step| {
        let [dx, dy] = STEPS[step];
        let is_open = open >> (4 + dx + 3 * dy) & 1 == 1;
        if is_open { 0.5 * terrain(grid, neighbour(cell, step)) } else { f64::INFINITY }
    });
    let own = 0.5 * terrain(grid, cell);
    let straight = |a: f64, b: f64| a + b;
    // One side cell of such a diagonal is this cell. The other must be open too.
    let diagonal = |a: f64, b: f64, side_cell: f64| {
        if side_cell.is_finite() { DIAGONAL * (a + b) } else { f64::INFINITY }
    };
    // A detour must win by more than the rounding in the sums so far, or two cells could each leave
    // a neighbour to the other. A tie needs no such margin, as it only ever favours a straight
    // step.
    let beats = |detour: f64, through: f64| detour < through - 1e-12 * (cost_so_far + through);
    let ties_or_beats = |detour: f64, through: f64| detour <= through * (1.0 + 1e-14);
    let diagonal_between = |a: usize, b: usize| 4 + if (a + 1) % 4 == b { a } else { b };
    let keep_unless = |is_pruned: bool, step: usize| u8::from(!is_pruned) << step;

    let ahead = incoming % 4;
    let right = (ahead + 1) % 4;
    let mut steps = 0;
    if incoming < 4 {
        // Entered by a straight step. The picture is mirrored for the other side:
        //
        //     parent  CELL  ahead
        //     rear    side  front
        let back = (ahead + 2) % 4;
        let parent = half[back];
        let to_cell = straight(parent, own);
        let mut to_ahead = f64::INFINITY;
        for side in [right, (ahead + 3) % 4] {
            let rear = half[diagonal_between(back, side)];
            let front = diagonal_between(ahead, side);
            let via_rear = straight(parent, rear) + straight(rear, half[side]);
            let to_side = via_rear.min(diagonal(parent, half[side], rear));
            let to_front = to_side + straight(half[side], half[front]);
            to_ahead = to_ahead.min(to_side + diagonal(half[side], half[ahead], half[front]));
            steps |= keep_unless(beats(to_side, to_cell + straight(own, half[side])), side);
            steps |= keep_unless(
                ties_or_beats(to_front, to_cell + DIAGONAL * (own + half[front])),
                front,
            );
        }
        return steps | keep_unless(beats(to_ahead, to_cell + straight(own, half[ahead])), ahead);
    }

    // Entered by a diagonal step. The picture is mirrored about that diagonal for the other side:
    //
    //     parent  back  corner
    //     .       CELL  side
    //     .       .     far
    let parent = half[4 + (incoming + 2) % 4];
    let to_cell = DIAGONAL * (parent + own);
    let mut to_far = f64::INFINITY;
    for [side, other_side] in [[ahead, right], [right, ahead]] {
        let back = (other_side + 2) % 4;
        let corner = diagonal_between(side, back);
        let to_back = straight(parent, half[back]);
        let to_corner = to_back + straight(half[back], half[corner]);
        let via_back = to_back + diagonal(half[back], half[side], half[corner]);
        let to_side = via_back.min(to_corner + straight(half[corner], half[side]));
        to_far = to_far.min(to_side + straight(half[side], half[incoming]));
        steps |= keep_unless(beats(to_side, to_cell + straight(own, half[side])), side);
        steps |= keep_unless(
            ties_or_beats(to_corner, to_cell + DIAGONAL * (own + half[corner])),
            corner,
        );
    }
    steps
        | keep_unless(ties_or_beats(to_far, to_cell + DIAGONAL * (own + half[incoming])), incoming)
}

/// The expansion of one node.
struct Expansion<'a> {
    grid: &'a Grid,
    frontier: &'a mut Frontier,
    goals: &'a Goals<'a>,
    node: u32,
    work: ScanWork,
}

impl Expansion<'_> {
    /// Opens the neighbours in the mask `steps`, in two loops for the same reason as
    /// [`astar::expand`].
    #[inline(always)]
    fn open_neighbours(&mut self, cell: Cell, cost: f64, here: f64, steps: u8) {
        let mut costs = [0.0; 8];
        let mut improved = 0;
        for step in set_bits(steps.into()) {
            let next = neighbour(cell, step);
            costs[step] = cost + step_length(step) * 0.5 * (here + terrain(self.grid, next));
            let improves = self.frontier.improves(self.grid.node_of(next), costs[step]);
            improved |= u64::from(improves) << step;
        }
        for step in set_bits(improved) {
            let next = neighbour(cell, step);
            let heuristic = self.goals.heuristic(next);
            self.frontier.push(self.grid.node_of(next), self.node, costs[step], heuristic);
        }
    }

    /// Scans across terrain that costs `step_cost` to the next stop or goal, and opens that cell
    /// unless it is a wall.
    #[inline(always)]
    fn jump_straight(&mut self, from: Cell, cost: f64, step_cost: f64, direction: usize) {
        let bits = &self.grid.bit_grids[direction];
        let position = bits.position(from);
        let mut length = bits.stops.distance_to(position + 1, true) + 1;
        self.work.add(1, length);
        for &goal in self.goals.cells() {
            // As in `jps`, only a goal that is on the scan can be nearer than the stop.
            length = length.min(bits.position(goal).wrapping_sub(position));
        }
        if bits.open.get(position + length) {
            let [dx, dy] = STEPS[direction];
            let cell = Cell::new(from.x + dx * length as i32, from.y + dy * length as i32);
            self.open(cell, cost + step_cost * f64::from(length as i32));
        }
    }

    /// Takes an allowed diagonal step and continues across uniform terrain, jumping straight along
    /// both of the diagonal's components from each cell.
    #[inline(always)]
    fn jump_diagonally(&mut self, from: Cell, cost: f64, here: f64, step: usize) {
        let mut cell = neighbour(from, step);
        let there = terrain(self.grid, cell);
        let mut cost = cost + DIAGONAL * 0.5 * (here + there);
        for _ in 0..MAX_DIAGONAL_STEPS {
            if self.grid.is_boundary(cell) {
                break;
            }
            self.jump_straight(cell, cost, there, step % 4);
            self.jump_straight(cell, cost, there, (step + 1) % 4);
            if self.grid.footprint(1).steps(cell) >> step & 1 == 0 {
                return;
            }
            cell = neighbour(cell, step);
            cost += DIAGONAL * there;
        }
        self.open(cell, cost);
    }

    #[inline]
    fn open(&mut self, cell: Cell, cost: f64) {
        let next = self.grid.node_of(cell);
        if self.frontier.improves(next, cost) {
            self.frontier.push(next, self.node, cost, self.goals.heuristic(cell));
        }
    }
}
