//! A grid path as corners and as cells.

use super::{Cell, Grid};
use crate::Path;
use crate::frontier::Frontier;

impl<'a> Path<'a, Cell> {
    /// Every cell of a path from a grid search, the start and the end included.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<'a> {
        let legs = self.points.windows(2).flat_map(|leg| {
            let (from, to) = (leg[0], leg[1]);
            let toward = move |from: i32, to: i32| from + to.cmp(&from) as i32;
            let next = move |cell: &Cell| {
                (*cell != to).then(|| Cell::new(toward(cell.x, to.x), toward(cell.y, to.y)))
            };
            std::iter::successors(Some(from), next).skip(1)
        });
        self.points.first().copied().into_iter().chain(legs)
    }
}

/// Where a walk from `from` to `to` that takes its diagonal steps first turns straight.
#[inline]
pub(super) fn bend(from: Cell, to: Cell) -> Cell {
    let gap = to - from;
    let diagonal = gap.x.abs().min(gap.y.abs());
    Cell::new(from.x + gap.x.signum() * diagonal, from.y + gap.y.signum() * diagonal)
}

/// Adds a point to a list of corners, or moves the last corner if the path does not turn there.
#[inline]
pub(super) fn extend(corners: &mut Vec<Cell>, next: Cell) {
    let heading = |a: Cell, b: Cell| ((b.x - a.x).signum(), (b.y - a.y).signum());
    match corners.as_mut_slice() {
        [.., last] if *last == next => {}
        [.., before, last] if heading(*before, *last) == heading(*last, next) => *last = next,
        _ => corners.push(next),
    }
}

/// Fills `corners` with the route by which a search reached `end`.
pub(super) fn trace(grid: &Grid, frontier: &Frontier, end: u32, corners: &mut Vec<Cell>) {
    corners.clear();
    for cell in frontier.ancestry(end).map(|node| grid.cell_of(node)) {
        if let Some(&later) = corners.last() {
            extend(corners, bend(cell, later));
        }
        extend(corners, cell);
    }
    corners.reverse();
}
