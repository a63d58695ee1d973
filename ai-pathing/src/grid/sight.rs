//! Line of sight between cells, and whether a path can still be walked.

use super::route::Leg;
use super::{Cell, Footprint, Grid};
use crate::Path;

impl Grid {
    /// Whether the straight line between two cells' centres crosses only open cells. The answer is
    /// the same from either end. A line exactly through a corner obeys the move rule's corner rule.
    pub fn line_of_sight(&self, a: impl Into<[i32; 2]>, b: impl Into<[i32; 2]>) -> bool {
        self.footprint(1).line_of_sight(a, b)
    }

    /// Whether a path, smoothed or not, can still be walked. Call it after an edit. A leg holds if
    /// it has line of sight, or if an enabled link leads along it.
    pub fn path_holds(&self, points: &[Cell]) -> bool {
        self.footprint(1).path_holds(points)
    }

    /// [`path_holds`](Self::path_holds) for a path that names its links: each of those must still be
    /// enabled, and each other leg must have line of sight.
    pub fn can_follow(&self, path: Path<'_, Cell>) -> bool {
        self.footprint(1).can_follow(path)
    }
}

impl Footprint<'_> {
    /// [`Grid::line_of_sight`] for a unit of this size.
    pub fn line_of_sight(&self, a: impl Into<[i32; 2]>, b: impl Into<[i32; 2]>) -> bool {
        self.trace(a.into().into(), b.into().into(), |_| true)
    }

    /// [`Grid::path_holds`] for a unit of this size.
    pub fn path_holds(&self, points: &[Cell]) -> bool {
        let holds = |leg: &[Cell]| {
            self.grid.link_between(leg[0], leg[1]).is_some() || self.line_of_sight(leg[0], leg[1])
        };
        points.iter().all(|&point| self.fits(point)) && points.windows(2).all(holds)
    }

    /// [`Grid::can_follow`] for a unit of this size.
    pub fn can_follow(&self, path: Path<'_, Cell>) -> bool {
        let holds = |leg: Leg| match leg.link {
            Some(_) => self.price_of_leg(leg, &mut |_| 0.0).is_some(),
            None => self.line_of_sight(leg.from, leg.to),
        };
        path.points.iter().all(|&point| self.fits(point)) && path.legs().all(holds)
    }

    /// Whether the unit fits in, and `accept` accepts, every cell on the line from `a` to `b`.
    pub(super) fn trace(&self, a: Cell, b: Cell, mut accept: impl FnMut(Cell) -> bool) -> bool {
        if !self.fits(a) || !self.fits(b) {
            return false;
        }
        let (gap, step) = ((b - a).map(i32::abs), (b - a).map(i32::signum));
        // Positive when the line meets the next column before the next row, and 0 at a corner.
        let mut lead = gap.x - gap.y;
        let mut cell = a;
        while accept(cell) {
            if cell == b {
                return true;
            }
            let (beside, below) = ([cell.x + step.x, cell.y], [cell.x, cell.y + step.y]);
            if lead == 0 && !self.grid.moves.passes_between(self.fits(beside), self.fits(below)) {
                return false;
            }
            let (across, down) = (i32::from(lead >= 0), i32::from(lead <= 0));
            cell = Cell::new(cell.x + across * step.x, cell.y + down * step.y);
            lead += 2 * (down * gap.x - across * gap.y);
            if !self.fits(cell) {
                return false;
            }
        }
        false
    }
}
