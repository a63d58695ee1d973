//! Grid paths: iterating over their cells, and assembling them from a search's nodes.

use super::moves::step_between;
use super::sight::cells_on_line;
use super::{Cell, Footprint, astar};
use crate::{Crossing, LinkId, Path};

impl<'a> Path<'a, Cell> {
    /// Every cell that a path passes through, smoothed or not, including the start and the end. A
    /// link's exit comes straight after its entrance.
    ///
    /// ```
    /// use ai_pathing::grid::{Grid, Search};
    ///
    /// let mut search = Search::new();
    /// let path = Grid::new(9, 9)?.find_path([0, 0], [4, 0], &mut search).found().unwrap();
    /// assert_eq!(path.points.len(), 2);
    /// assert_eq!(path.cells().count(), 5);
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<'a> {
        let legs = self.legs().flat_map(|Leg { from, to, link }| {
            let walked =
                if link.is_some() { cells_on_line(to, to) } else { cells_on_line(from, to) };
            link.map(|_| to).into_iter().chain(walked)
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

/// The next cell of a path that takes its diagonal steps first.
#[inline]
pub(super) fn toward(from: Cell, to: Cell) -> Cell {
    Cell::new(from.x + to.x.cmp(&from.x) as i32, from.y + to.y.cmp(&from.y) as i32)
}

/// Where a path from `from` to `to` that takes its diagonal steps first turns straight.
#[inline]
pub(super) fn bend(from: Cell, to: Cell) -> Cell {
    let gap = to - from;
    let diagonal = gap.x.abs().min(gap.y.abs());
    Cell::new(from.x + gap.x.signum() * diagonal, from.y + gap.y.signum() * diagonal)
}

/// A path under construction.
#[derive(Debug, Default)]
pub(super) struct PathBuffer {
    pub corners: Vec<Cell>,
    pub crossings: Vec<Crossing>,
}

impl PathBuffer {
    pub fn clear(&mut self) {
        self.corners.clear();
        self.crossings.clear();
    }

    pub fn as_path(&self, cost: f64) -> Path<'_, Cell> {
        Path { points: &self.corners, cost, links: &self.crossings }
    }

    /// Adds a corner, or moves the last one if the path does not turn there.
    #[inline]
    pub fn walk_to(&mut self, next: Cell) {
        let direction = |a: Cell, b: Cell| ((b.x - a.x).signum(), (b.y - a.y).signum());
        let since_link = self.crossings.last().map_or(0, |crossing| crossing.leg + 1);
        match &mut self.corners[since_link..] {
            [.., last] if *last == next => {}
            [.., before, last] if direction(*before, *last) == direction(*last, next) => {
                *last = next
            }
            _ => self.corners.push(next),
        }
    }

    /// Adds a leg that crosses a link. The path must not be empty.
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

    /// Truncates the path before the first leg that `unit` cannot take, and returns the cost of
    /// what remains. The unit must fit at the start.
    pub fn truncate_where_blocked(
        &mut self,
        unit: Footprint<'_>,
        extra: &mut impl FnMut(Cell) -> f32,
    ) -> f64 {
        let mut cost = 0.0;
        let mut legs = 0;
        for leg in self.as_path(0.0).legs() {
            let Some(leg_cost) = unit.cost_of_leg(leg, extra) else { break };
            cost += leg_cost;
            legs += 1;
        }
        self.corners.truncate(legs + 1);
        self.crossings.retain(|crossing| crossing.leg < legs);
        cost
    }
}

impl Footprint<'_> {
    /// The cost of a straight leg, a diagonal leg or a link crossing, or `None` if it is blocked.
    /// The unit must fit at its start.
    pub(super) fn cost_of_leg(
        &self,
        Leg { from, to, link }: Leg,
        extra: &mut impl FnMut(Cell) -> f32,
    ) -> Option<f64> {
        let mut cost = 0.0;
        if let Some(link) = link {
            let edges = self.grid.links.leaving(from);
            let edge =
                edges.iter().find(|edge| edge.link == link && edge.to == to && self.fits(to))?;
            cost = edge.cost + f64::from(extra(to));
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
