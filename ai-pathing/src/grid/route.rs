//! A grid path as corners and as cells.

use super::moves::step_between;
use super::{Cell, Footprint, astar};
use crate::{Crossing, LinkId, Path};

impl<'a> Path<'a, Cell> {
    /// Every cell of a path from a grid search, the start and the end included. A link's exit comes
    /// straight after its entrance.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<'a> {
        let legs = self.legs().flat_map(|Leg { from, to, link }| {
            let first = if link.is_some() { to } else { toward(from, to) };
            let next = move |&cell: &Cell| (cell != to).then(|| toward(cell, to));
            std::iter::successors((from != to).then_some(first), next)
        });
        self.points.first().copied().into_iter().chain(legs)
    }

    /// Each leg, with the link that it crosses.
    pub(super) fn legs(&self) -> impl Iterator<Item = Leg> + use<'a> {
        let mut crossings = self.links.iter().peekable();
        self.points.windows(2).enumerate().map(move |(leg, ends)| {
            let link = crossings.next_if(|crossing| crossing.leg == leg).map(|c| c.link);
            Leg { from: ends[0], to: ends[1], link }
        })
    }
}

/// The part of a path between two of its points.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub from: Cell,
    pub to: Cell,
    pub link: Option<LinkId>,
}

/// The next cell of a walk that takes its diagonal steps first.
#[inline]
pub(super) fn toward(from: Cell, to: Cell) -> Cell {
    Cell::new(from.x + to.x.cmp(&from.x) as i32, from.y + to.y.cmp(&from.y) as i32)
}

/// Where a walk from `from` to `to` that takes its diagonal steps first turns straight.
#[inline]
pub(super) fn bend(from: Cell, to: Cell) -> Cell {
    let gap = to - from;
    let diagonal = gap.x.abs().min(gap.y.abs());
    Cell::new(from.x + gap.x.signum() * diagonal, from.y + gap.y.signum() * diagonal)
}

/// A path that is being put together.
#[derive(Debug, Default)]
pub(super) struct Trail {
    pub corners: Vec<Cell>,
    pub crossings: Vec<Crossing>,
}

impl Trail {
    pub fn clear(&mut self) {
        self.corners.clear();
        self.crossings.clear();
    }

    pub fn path(&self, cost: f64) -> Path<'_, Cell> {
        Path { points: &self.corners, cost, links: &self.crossings }
    }

    /// Adds a corner, or moves the last one if the path does not turn there.
    #[inline]
    pub fn walk_to(&mut self, next: Cell) {
        let heading = |a: Cell, b: Cell| ((b.x - a.x).signum(), (b.y - a.y).signum());
        let since_link = self.crossings.last().map_or(0, |crossing| crossing.leg + 1);
        match &mut self.corners[since_link..] {
            [.., last] if *last == next => {}
            [.., before, last] if heading(*before, *last) == heading(*last, next) => *last = next,
            _ => self.corners.push(next),
        }
    }

    /// Adds a leg that crosses a link. The trail must not be empty.
    pub fn cross(&mut self, link: LinkId, exit: Cell) {
        self.crossings.push(Crossing { leg: self.corners.len() - 1, link });
        self.corners.push(exit);
    }

    pub fn reverse(&mut self) {
        self.corners.reverse();
        self.crossings.reverse();
        for crossing in &mut self.crossings {
            crossing.leg = self.corners.len() - 2 - crossing.leg;
        }
    }

    /// Cuts the trail off before the first leg that `unit` cannot take, and gives the cost of the
    /// rest. The unit must fit at the start.
    pub fn cut_where_blocked(
        &mut self,
        unit: Footprint<'_>,
        extra: &mut impl FnMut(Cell) -> f32,
    ) -> f64 {
        let mut cost = 0.0;
        let mut legs = 0;
        for leg in self.path(0.0).legs() {
            let Some(price) = unit.price_of_leg(leg, extra) else { break };
            cost += price;
            legs += 1;
        }
        self.corners.truncate(legs + 1);
        self.crossings.retain(|crossing| crossing.leg < legs);
        cost
    }
}

impl Footprint<'_> {
    /// What a straight or diagonal leg, or a crossing, costs from a cell where the unit fits.
    pub(super) fn price_of_leg(
        &self,
        Leg { from, to, link }: Leg,
        extra: &mut impl FnMut(Cell) -> f32,
    ) -> Option<f64> {
        let mut cost = 0.0;
        if let Some(link) = link {
            let hops = self.grid.links.leaving(from);
            let hop = hops.iter().find(|hop| hop.link == link && hop.to == to && self.fits(to))?;
            cost = hop.cost + f64::from(extra(to));
        } else {
            let mut cell = from;
            while cell != to {
                let next = toward(cell, to);
                if self.steps(cell) >> step_between(cell, next) & 1 == 0 {
                    return None;
                }
                let length = self.grid.moves.distance(cell, next);
                cost += astar::step_cost(length, self.cost(cell), self.cost(next), extra(next));
                cell = next;
            }
        }
        cost.is_finite().then_some(cost)
    }
}
