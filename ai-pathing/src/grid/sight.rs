//! Line of sight between cells, and the path smoothing that rests on it.

use super::{Cell, Footprint, Grid};

impl Grid {
    /// Whether the straight line between two cells' centres crosses only open cells. The answer is
    /// the same from either end. A line exactly through a corner obeys the move rule's corner rule.
    pub fn line_of_sight(&self, a: impl Into<[i32; 2]>, b: impl Into<[i32; 2]>) -> bool {
        self.footprint(1).line_of_sight(a, b)
    }

    /// Fills `smoothed` with those of a path's `points` that a unit needs if it can walk at any
    /// angle. A short cut is never taken over ground dearer than what it replaces.
    pub fn smooth(&self, points: &[Cell], smoothed: &mut Vec<Cell>) {
        self.footprint(1).smooth(points, smoothed);
    }

    /// Whether a path, smoothed or not, can still be walked. Call it after an edit.
    pub fn path_holds(&self, points: &[Cell]) -> bool {
        self.footprint(1).path_holds(points)
    }
}

impl Footprint<'_> {
    /// [`Grid::line_of_sight`] for a unit of this size.
    pub fn line_of_sight(&self, a: impl Into<[i32; 2]>, b: impl Into<[i32; 2]>) -> bool {
        self.trace(a.into().into(), b.into().into(), |_| true)
    }

    /// [`Grid::path_holds`] for a unit of this size.
    pub fn path_holds(&self, points: &[Cell]) -> bool {
        self.holding(points) == points.len()
    }

    /// How many of the first `points` can be reached along the path.
    pub(super) fn holding(&self, points: &[Cell]) -> usize {
        let previous = points.first().into_iter().chain(points);
        previous.zip(points).take_while(|&(&a, &b)| self.line_of_sight(a, b)).count()
    }

    /// [`Grid::smooth`] for a unit of this size.
    pub fn smooth(&self, points: &[Cell], smoothed: &mut Vec<Cell>) {
        smoothed.clear();
        smoothed.extend(points.first());
        // The cheapest ground between the last point kept and the one in hand.
        let mut cheapest = f64::INFINITY;
        for (index, leg) in points.windows(2).enumerate() {
            let mut of_leg = f64::INFINITY;
            self.trace(leg[0], leg[1], |cell| {
                of_leg = of_leg.min(self.cost(cell));
                true
            });
            cheapest = cheapest.min(of_leg);
            let anchor = smoothed[smoothed.len() - 1];
            if index > 0 && !self.trace(anchor, leg[1], |cell| self.cost(cell) <= cheapest) {
                smoothed.push(leg[0]);
                cheapest = of_leg;
            }
        }
        smoothed.extend(points.last().filter(|_| points.len() > 1));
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
