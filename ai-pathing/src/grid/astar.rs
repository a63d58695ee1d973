//! A*: a node's successors are the cells next to it. It is right on every grid.

use super::goals::Goals;
use super::moves::{neighbour, ones, step_between, step_length};
use super::{Cell, Footprint};
use crate::frontier::Frontier;

/// What a step of `length` costs between two cells, given the query's extra cost for the second.
#[inline]
pub(super) fn step_cost(length: f64, from: f64, to: f64, extra: f32) -> f64 {
    length * (0.5 * (from + to) + f64::from(extra))
}

/// Opens the neighbours of `node`. The error is a cell whose extra cost is negative or NaN.
#[inline]
pub(super) fn expand(
    unit: Footprint<'_>,
    goals: &Goals<'_>,
    extra: &mut impl FnMut(Cell) -> f32,
    frontier: &mut Frontier,
    (node, cell): (u32, Cell),
) -> Result<(), Cell> {
    let (so_far, here) = (frontier.cost(node), unit.cost(cell));
    // Finding the better neighbours first, with no branch on each, spares mispredictions.
    let mut costs = [0.0; 8];
    let mut better = 0;
    for step in ones(unit.steps(cell).into()) {
        let next = neighbour(cell, step);
        let extra = extra(next);
        if extra < 0.0 || extra.is_nan() {
            return Err(next);
        }
        costs[step] = so_far + step_cost(step_length(step), here, unit.cost(next), extra);
        let improves = frontier.improves(unit.grid.node_of(next), costs[step]);
        better |= u64::from(improves & extra.is_finite()) << step;
    }
    for step in ones(better) {
        let next = neighbour(cell, step);
        frontier.push(unit.grid.node_of(next), node, costs[step], goals.estimate(next));
    }
    Ok(())
}

/// Opens the exits of the links that start at `node`. The error is as for [`expand`].
pub(super) fn cross_links(
    unit: Footprint<'_>,
    goals: &Goals<'_>,
    extra: &mut impl FnMut(Cell) -> f32,
    frontier: &mut Frontier,
    (node, cell): (u32, Cell),
) -> Result<(), Cell> {
    for hop in unit.grid.links.leaving(cell).iter().filter(|hop| unit.fits(hop.to)) {
        let extra = extra(hop.to);
        if extra < 0.0 || extra.is_nan() {
            return Err(hop.to);
        }
        let next = unit.grid.node_of(hop.to);
        let cost = hop.cost_after(frontier.cost(node), extra);
        if extra.is_finite() && frontier.improves(next, cost) {
            frontier.push(next, node, cost, goals.estimate(hop.to));
        }
    }
    Ok(())
}

/// [`expand`] for plain ground under the default rule. It skips the neighbours that the parent
/// reaches as cheaply by taking its diagonal first, which leaves one to three of the eight.
#[inline(always)]
pub(super) fn expand_plain(
    unit: Footprint<'_>,
    estimate: impl Fn(Cell) -> f64,
    frontier: &mut Frontier,
    (node, cell): (u32, Cell),
) {
    let so_far = frontier.cost(node);
    let came = step_between(unit.grid.cell_of(frontier.parent(node)), cell);
    for step in ones(onward(came, unit.steps(cell)).into()) {
        let next = neighbour(cell, step);
        let cost = so_far + step_length(step);
        if frontier.improves(unit.grid.node_of(next), cost) {
            frontier.push(unit.grid.node_of(next), node, cost, estimate(next));
        }
    }
}

/// Of the steps `allowed`, those worth taking on plain ground after step `came`, or 8 for none.
#[inline]
pub(super) fn onward(came: usize, allowed: u8) -> u8 {
    static TABLE: [[u8; 256]; 9] = {
        let mut table = [[0; 256]; 9];
        let mut entry = 0;
        while entry < 9 * 256 {
            table[entry / 256][entry % 256] = prune(entry / 256, entry as u8);
            entry += 1;
        }
        table
    };
    TABLE[came][usize::from(allowed)]
}

const fn prune(came: usize, allowed: u8) -> u8 {
    let (ahead, right, back, left) = (came % 4, (came + 1) % 4, (came + 2) % 4, (came + 3) % 4);
    if came == 8 {
        return allowed;
    } else if came >= 4 {
        return allowed & (1 << came | 1 << ahead | 1 << right);
    }
    // A straight walk turns to a side only if the parent's diagonal to that side was barred.
    let to_right = if allowed & 16 << right == 0 { 1 << right | 16 << ahead } else { 0 };
    let to_left = if allowed & 16 << back == 0 { 1 << left | 16 << left } else { 0 };
    allowed & (1 << ahead | to_right | to_left)
}
