//! Node expansion for A* on a grid (Hart, Nilsson and Raphael, 1968).
//!
//! [`expand`] tries all eight neighbours, and is correct on every grid. [`expand_canonical`] is
//! canonical A* (Sturtevant and Rabin, "Canonical orderings on grids", 2016), for uniform-cost
//! grids. Of the many equally short paths to a cell it follows only the one that takes its diagonal
//! steps first, so most nodes have one to three successors.

use super::goals::Goals;
use super::moves::{NO_STEP, neighbour, set_bits, step_between, step_length};
use super::{Cell, Footprint};
use crate::frontier::Frontier;

/// The cost of a step of `length` between cells with these terrain costs. `extra` is the query's
/// own cost for the cell that is entered.
#[inline]
pub(super) fn step_cost(length: f64, from: f64, to: f64, extra: f32) -> f64 {
    length * (0.5 * (from + to) + f64::from(extra))
}

/// Opens the neighbours of `node`, which is at `cell`. The error is a cell whose extra cost is
/// negative or NaN.
#[inline]
pub(super) fn expand(
    unit: Footprint<'_>,
    goals: &Goals<'_>,
    extra_cost: &mut impl FnMut(Cell) -> f32,
    frontier: &mut Frontier,
    node: u32,
    cell: Cell,
) -> Result<(), Cell> {
    let cost_so_far = frontier.cost(node);
    let terrain = unit.cost(cell);
    // Whether a neighbour improves is hard to predict. So the first loop collects the answers in a
    // bit mask without branching, and the second visits only the set bits.
    let mut costs = [0.0; 8];
    let mut improved = 0;
    for step in set_bits(unit.steps(cell).into()) {
        let next = neighbour(cell, step);
        let extra = extra_cost(next);
        if extra < 0.0 || extra.is_nan() {
            return Err(next);
        }
        costs[step] = cost_so_far + step_cost(step_length(step), terrain, unit.cost(next), extra);
        let improves = frontier.improves(unit.grid.node_of(next), costs[step]);
        improved |= u64::from(improves & extra.is_finite()) << step;
    }
    for step in set_bits(improved) {
        let next = neighbour(cell, step);
        frontier.push(unit.grid.node_of(next), node, costs[step], goals.heuristic(next));
    }
    Ok(())
}

/// Opens the exits of the links that start at `cell`. The error is as for [`expand`].
pub(super) fn expand_links(
    unit: Footprint<'_>,
    goals: &Goals<'_>,
    extra_cost: &mut impl FnMut(Cell) -> f32,
    frontier: &mut Frontier,
    node: u32,
    cell: Cell,
) -> Result<(), Cell> {
    for edge in unit.grid.links.leaving(cell).iter().filter(|edge| unit.fits(edge.to)) {
        let extra = extra_cost(edge.to);
        if extra < 0.0 || extra.is_nan() {
            return Err(edge.to);
        }
        let next = unit.grid.node_of(edge.to);
        let cost = edge.cost_after(frontier.cost(node), extra);
        if extra.is_finite() && frontier.improves(next, cost) {
            frontier.push(next, node, cost, goals.heuristic(edge.to));
        }
    }
    Ok(())
}

/// Opens only the canonical successors. Every cell must cost 1, under the default move rule.
#[inline(always)]
pub(super) fn expand_canonical(
    unit: Footprint<'_>,
    heuristic: impl Fn(Cell) -> f64,
    frontier: &mut Frontier,
    node: u32,
    cell: Cell,
) {
    let cost_so_far = frontier.cost(node);
    let incoming = step_between(unit.grid.cell_of(frontier.parent(node)), cell);
    for step in set_bits(canonical_steps(incoming, unit.steps(cell)).into()) {
        let next = neighbour(cell, step);
        let cost = cost_so_far + step_length(step);
        if frontier.improves(unit.grid.node_of(next), cost) {
            frontier.push(unit.grid.node_of(next), node, cost, heuristic(next));
        }
    }
}

/// Of the `allowed` steps, those that can follow the `incoming` step on a canonical path. Both
/// masks have a bit for each of `STEPS`.
#[inline]
pub(super) fn canonical_steps(incoming: usize, allowed: u8) -> u8 {
    // `prune` evaluated at compile time for every input, since one lookup beats its branches.
    static TABLE: [[u8; 256]; NO_STEP + 1] = {
        let mut table = [[0; 256]; NO_STEP + 1];
        let mut index = 0;
        while index < (NO_STEP + 1) * 256 {
            table[index / 256][index % 256] = prune(index / 256, index as u8);
            index += 1;
        }
        table
    };
    TABLE[incoming][usize::from(allowed)]
}

/// The pruning rules of jump point search, for grids on which corners cannot be cut.
const fn prune(incoming: usize, allowed: u8) -> u8 {
    const fn straight(direction: usize) -> u8 {
        1 << (direction % 4)
    }
    /// The diagonal between a direction and the next one.
    const fn diagonal(direction: usize) -> u8 {
        1 << (4 + direction % 4)
    }

    if incoming == NO_STEP {
        return allowed;
    }
    let ahead = incoming % 4;
    let right = ahead + 1;
    let back = ahead + 2;
    let left = ahead + 3;
    if incoming >= 4 {
        // The natural neighbours of a diagonal step: the same diagonal and its two components.
        return allowed & (diagonal(ahead) | straight(ahead) | straight(right));
    }
    // A straight step continues straight. Where the backward diagonal on one side is blocked, the
    // parent could not reach that side itself, so the two steps to that side are forced neighbours.
    let mut steps = straight(ahead);
    if allowed & diagonal(right) == 0 {
        steps |= straight(right) | diagonal(ahead);
    }
    if allowed & diagonal(back) == 0 {
        steps |= straight(left) | diagonal(left);
    }
    allowed & steps
}
