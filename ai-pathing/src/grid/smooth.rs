//! Path smoothing: dropping the corners that a unit does not need if it can walk at any angle.
//!
//! A corner is dropped if the straight line that skips it keeps the unit's radius from every wall,
//! costs no more than what it replaces, and touches no ground more expensive than that did.

use super::route::Leg;
use super::walk::Segment;
use super::{Cell, Footprint, Grid, Walk};
use crate::{Crossing, OwnedPath, Path};

impl Grid {
    /// Fills `smoothed` with those of a path's `points` that a unit needs if it can walk at any
    /// angle. A short cut keeps half a cell from walls, and is never taken over ground more expensive
    /// than what it replaces. A leg along an enabled link is kept.
    ///
    /// For a path from [`run_with_costs`](super::Search::run_with_costs), or a smaller unit, use
    /// [`smooth_path`](Self::smooth_path).
    pub fn smooth(&self, points: &[Cell], smoothed: &mut Vec<Cell>) {
        self.footprint(1).smooth(points, smoothed);
    }

    /// [`smooth`](Self::smooth) for a unit of this `radius` in world units, and for the `extra` costs
    /// with which the path was found. The result has the path's links, and the cost of its new legs.
    /// A leg that is kept is as close to walls as it was.
    ///
    /// ```
    /// use ai_pathing::grid::{Grid, Search};
    /// use ai_pathing::{Cell, OwnedPath};
    ///
    /// let grid = Grid::new(9, 9)?;
    /// let fire = |cell: Cell| if cell.x == 4 && cell.y < 6 { f32::INFINITY } else { 0.0 };
    /// let mut search = Search::new();
    /// search.begin([0, 0], [8, 0], Default::default());
    /// let path = search.run_with_costs(&grid, &mut 1_000, fire).found().unwrap();
    /// let mut smoothed = OwnedPath { points: Vec::new(), cost: 0.0, links: Vec::new() };
    /// grid.smooth_path(path, 0.4, fire, &mut smoothed);
    /// assert!(smoothed.cost <= path.cost && smoothed.points.iter().any(|point| point.y >= 6));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn smooth_path(
        &self,
        path: Path<'_, Cell>,
        radius: f32,
        extra: impl FnMut(Cell) -> f32,
        smoothed: &mut OwnedPath<Cell>,
    ) {
        self.footprint(1).smooth_path(path, radius, extra, smoothed);
    }
}

impl Footprint<'_> {
    /// [`Grid::smooth`] for a unit of this size.
    pub fn smooth(&self, points: &[Cell], smoothed: &mut Vec<Cell>) {
        smoothed.clear();
        smoothed.extend(points.first());
        let legs = points.windows(2).map(|ends| Leg {
            from: ends[0],
            to: ends[1],
            link: self.grid.link_between(ends[0], ends[1]),
        });
        self.merge_legs(legs, 0.5, &mut |_| 0.0, |leg, _| smoothed.push(leg.to));
    }

    /// [`Grid::smooth_path`] for a unit of this size, whose disc is in the middle of its square.
    pub fn smooth_path(
        &self,
        path: Path<'_, Cell>,
        radius: f32,
        mut extra: impl FnMut(Cell) -> f32,
        smoothed: &mut OwnedPath<Cell>,
    ) {
        smoothed.points.clear();
        smoothed.points.extend(path.points.first());
        smoothed.links.clear();
        smoothed.cost = 0.0;
        // The places where the unit fits are already this far from the walls.
        let inset = 0.5 * f64::from(self.size - 1);
        let radius = f64::from(radius) / f64::from(self.grid.cell_size) - inset;
        self.merge_legs(path.legs(), radius, &mut extra, |leg, cost| {
            let index = smoothed.points.len() - 1;
            smoothed.links.extend(leg.link.map(|link| Crossing { leg: index, link }));
            smoothed.points.push(leg.to);
            smoothed.cost += cost;
        });
    }

    /// Gives `keep` each leg of the smoothed path, with its cost.
    fn merge_legs(
        &self,
        legs: impl Iterator<Item = Leg>,
        radius: f64,
        extra: &mut impl FnMut(Cell) -> f32,
        mut keep: impl FnMut(Leg, f64),
    ) {
        // The leg that is being lengthened. Its `highest` is that of the legs that it replaces.
        let mut held: Option<(Leg, Walk)> = None;
        for leg in legs {
            let walk = match leg.link {
                Some(_) => {
                    let cost = self.price_of_leg(leg, extra).unwrap_or(f64::INFINITY);
                    Walk { cost, highest: 0.0 }
                }
                None => self.measure(Segment::between_centres(leg.from, leg.to), extra),
            };
            if let Some((before, so_far)) = held {
                let highest = so_far.highest.max(walk.highest);
                let limit = (so_far.cost + walk.cost) * (1.0 + 1e-9);
                if before.link.or(leg.link).is_none()
                    && let line = Segment::between_centres(before.from, leg.to)
                    && let Some(cut) = self.sweep(line, radius, extra)
                    && cut.cost <= limit
                    && cut.highest <= highest
                {
                    held = Some((Leg { to: leg.to, ..before }, Walk { cost: cut.cost, highest }));
                    continue;
                }
                keep(before, so_far.cost);
            }
            held = Some((leg, walk));
        }
        if let Some((leg, walk)) = held {
            keep(leg, walk.cost);
        }
    }
}
