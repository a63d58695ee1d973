//! Path smoothing (string pulling) for units that can move at any angle.
//!
//! This is the greedy post-smoothing of Botea, Müller and Schaeffer ("Near optimal hierarchical
//! path-finding", 2004), extended to terrain costs. A waypoint is dropped if the straight line that
//! skips it keeps the unit's radius from every wall, costs no more than the legs that it replaces,
//! and touches no terrain more expensive than they did.

use super::path::Leg;
use super::walk::Segment;
use super::{Cell, Footprint, Grid, Walk};
use crate::{Crossing, OwnedPath, Path};

impl Grid {
    /// Smooths a path by string pulling: fills `smoothed` with only those `points` that a unit
    /// needs if it can move at any angle.
    ///
    /// A shortcut keeps half a cell from walls, and never crosses terrain more expensive than the
    /// legs that it replaces. A leg along an enabled link is kept. For a smaller unit, or a path
    /// from [`run_with_costs`](super::Search::run_with_costs), use
    /// [`smooth_path`](Self::smooth_path).
    ///
    /// ```
    /// use ai_pathing::grid::{Grid, Search};
    ///
    /// let grid = Grid::new(20, 20)?;
    /// let mut search = Search::new();
    /// let path = grid.find_path([1, 1], [15, 6], &mut search).found().unwrap();
    /// let mut smoothed = Vec::new();
    /// grid.smooth(path.points, &mut smoothed);
    /// assert_eq!(smoothed, [[1, 1].into(), [15, 6].into()]);
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    #[doc(alias("string pulling", "any angle"))]
    pub fn smooth(&self, points: &[Cell], smoothed: &mut Vec<Cell>) {
        self.footprint(1).smooth(points, smoothed);
    }

    /// Like [`smooth`](Self::smooth), for a unit with this `radius` in world units and for the
    /// `extra` costs with which the path was found. The result has the path's links, and the cost
    /// of its new legs. A leg that is kept stays as close to walls as it was.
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

    /// [`Grid::smooth_path`] for a unit of this size, whose circle is centred in its square.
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
        // The positions where the unit fits are already this far from the walls.
        let inset = 0.5 * f64::from(self.size - 1);
        let radius = f64::from(radius) / f64::from(self.grid.cell_size) - inset;
        self.merge_legs(path.legs(), radius, &mut extra, |leg, cost| {
            let index = smoothed.points.len() - 1;
            smoothed.links.extend(leg.link.map(|link| Crossing { leg: index, link }));
            smoothed.points.push(leg.to);
            smoothed.cost += cost;
        });
    }

    /// Calls `keep` with each leg of the smoothed path, and its cost.
    fn merge_legs(
        &self,
        legs: impl Iterator<Item = Leg>,
        radius: f64,
        extra: &mut impl FnMut(Cell) -> f32,
        mut keep: impl FnMut(Leg, f64),
    ) {
        // The leg that is being extended. Its `highest` is that of the original legs that it
        // replaces.
        let mut held: Option<(Leg, Walk)> = None;
        for leg in legs {
            let walk = match leg.link {
                Some(_) => {
                    let cost = self.cost_of_leg(leg, extra).unwrap_or(f64::INFINITY);
                    Walk { cost, highest: 0.0 }
                }
                None => self.measure(Segment::between_centres(leg.from, leg.to), extra),
            };
            if let Some((before, cost_so_far)) = held {
                let highest = cost_so_far.highest.max(walk.highest);
                // The margin lets a shortcut of equal cost win despite rounding.
                let limit = (cost_so_far.cost + walk.cost) * (1.0 + 1e-9);
                if before.link.or(leg.link).is_none()
                    && let line = Segment::between_centres(before.from, leg.to)
                    && let Some(cut) = self.sweep(line, radius, extra)
                    && cut.cost <= limit
                    && cut.highest <= highest
                {
                    held = Some((Leg { to: leg.to, ..before }, Walk { cost: cut.cost, highest }));
                    continue;
                }
                keep(before, cost_so_far.cost);
            }
            held = Some((leg, walk));
        }
        if let Some((leg, walk)) = held {
            keep(leg, walk.cost);
        }
    }
}
