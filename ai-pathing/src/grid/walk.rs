//! Swept-circle tests: whether a circular agent can move along a straight line, and what that
//! costs.

use nalgebra::{Point2, Vector2};

use super::{Cell, Footprint, Grid};

type Point = Point2<f64>;

/// How far, in cells, a circle may overlap a wall and still count as only touching it. This absorbs
/// the rounding of world positions.
const TOLERANCE: f64 = 1e-3;

/// The result of sweeping a circle along a clear straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walk {
    /// The cost along the centre line: its length within each cell, in cells, times that cell's
    /// terrain cost.
    pub cost: f64,
    /// The highest terrain cost of any cell that the circle overlaps.
    pub highest: f32,
}

impl Grid {
    /// Sweeps a circle between two world points (a circle cast). Returns the cost, or `None` if a
    /// wall is in the way. `radius` is in world units. The edge of the map is a wall, and links are
    /// not used.
    ///
    /// The circle may touch a wall. If it overlaps a wall at the start, it may move as long as it
    /// gets no nearer to that cell. An end or a radius that is not finite gives `None`.
    ///
    /// ```
    /// let mut grid = ai_pathing::Grid::from_fn(9, 3, |x, y| (x, y) != (4, 0))?;
    /// grid.set_cost([2, 1], 5.0)?;
    /// let walk = grid.straight_walk([1.5, 1.5], [7.5, 1.5], 0.4).unwrap();
    /// assert!((walk.cost - 10.0).abs() < 1e-9 && walk.highest == 5.0);
    /// assert_eq!(grid.straight_walk([1.5, 1.5], [7.5, 1.5], 0.6), None);
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    #[doc(alias("circle cast", "shape cast"))]
    pub fn straight_walk(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Option<Walk> {
        self.straight_walk_with_costs(from, to, radius, |_| 0.0)
    }

    /// [`straight_walk`](Self::straight_walk), with `extra(cell)` added to the cost of each open
    /// cell, as in [`Search::run_with_costs`](super::Search::run_with_costs). A cell whose extra
    /// cost is infinite, negative or NaN counts as a wall.
    pub fn straight_walk_with_costs(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        radius: f32,
        mut extra: impl FnMut(Cell) -> f32,
    ) -> Option<Walk> {
        let [from, to] =
            [from.into(), to.into()].map(|p| self.to_cell_units(p).map(f64::from).into());
        let radius = f64::from(radius) / f64::from(self.cell_size);
        self.footprint(1).sweep(Segment { from, to }, radius, &mut extra)
    }
}

/// A straight line, in cells from the outer corner of cell (0, 0).
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    from: Point,
    to: Point,
}

fn centre(cell: Cell) -> Point {
    cell.map(|x| f64::from(x) + 0.5)
}

/// Rounds down without a library call.
#[inline]
fn floor(value: f64) -> i32 {
    let whole = value as i32;
    if f64::from(whole) <= value { whole } else { whole.saturating_sub(1) }
}

/// The squared distance from a point to the square of a cell.
#[inline]
fn squared_distance(point: Point, cell: Cell) -> f64 {
    (point - centre(cell)).map(|x| (x.abs() - 0.5).max(0.0)).norm_squared()
}

impl Segment {
    pub fn between_centres(from: Cell, to: Cell) -> Self {
        Self { from: centre(from), to: centre(to) }
    }

    fn along(&self) -> Vector2<f64> {
        self.to - self.from
    }

    /// The range of fractions of the segment for which the coordinate on `axis` is from `low` to
    /// `high`. The range is reversed if there are none.
    #[inline]
    fn within(&self, axis: usize, low: f64, high: f64) -> [f64; 2] {
        let start = self.from[axis];
        let along = self.along()[axis];
        if along == 0.0 {
            return if (low..high).contains(&start) { [0.0, 1.0] } else { [1.0, 0.0] };
        }
        let a = (low - start) / along;
        let b = (high - start) / along;
        [a.min(b).max(0.0), a.max(b).min(1.0)]
    }

    /// The fraction of the segment that is inside a cell. Negative if the segment misses the cell.
    #[inline]
    fn fraction_in(&self, cell: Cell) -> f64 {
        let [across, down] =
            [0, 1].map(|axis| self.within(axis, cell[axis].into(), f64::from(cell[axis]) + 1.0));
        across[1].min(down[1]) - across[0].max(down[0])
    }

    /// The squared distance to a cell. Unless the two intersect, one of the nearest points is an
    /// end of the segment or a corner of the cell.
    fn squared_distance(&self, cell: Cell) -> f64 {
        if self.fraction_in(cell) >= 0.0 {
            return 0.0;
        }
        let along = self.along();
        let length = along.norm_squared().max(f64::MIN_POSITIVE);
        let mut least = squared_distance(self.from, cell).min(squared_distance(self.to, cell));
        for offset in [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]] {
            let corner = centre(cell) + Vector2::from(offset) - self.from;
            let fraction = (corner.dot(&along) / length).clamp(0.0, 1.0);
            least = least.min((corner - along * fraction).norm_squared());
        }
        least
    }

    /// The cells of `grid` and of its border that may be within `reach`, row by row.
    fn cells_near(self, grid: &Grid, reach: f64) -> impl Iterator<Item = Cell> + use<> {
        let width = grid.width;
        let first = floor(self.from.y.min(self.to.y) - reach).max(-1);
        let last = floor(self.from.y.max(self.to.y) + reach).min(grid.height);
        (first..=last).flat_map(move |y| {
            let fractions = self.within(1, f64::from(y) - reach, f64::from(y) + 1.0 + reach);
            let [a, b] = fractions.map(|fraction| self.from.x + self.along().x * fraction);
            let columns = floor(a.min(b) - reach).max(-1)..=floor(a.max(b) + reach).min(width);
            columns.map(move |x| Cell::new(x, y))
        })
    }
}

impl Footprint<'_> {
    /// The terrain cost plus the query's extra cost, or `None` if the unit cannot be at `cell`.
    #[inline]
    fn total_cost(&self, cell: Cell, extra: &mut impl FnMut(Cell) -> f32) -> Option<f32> {
        let extra = self.fits(cell).then(|| extra(cell))?;
        (0.0..=f32::MAX).contains(&extra).then(|| self.cost(cell) as f32 + extra)
    }

    /// Sweeps a circle of `radius` cells over the positions where the unit fits.
    pub(super) fn sweep(
        &self,
        line: Segment,
        radius: f64,
        extra: &mut impl FnMut(Cell) -> f32,
    ) -> Option<Walk> {
        let inside = |p: Point| self.grid.contains(p.map(floor)) && !p.x.is_nan() && !p.y.is_nan();
        if !inside(line.from) || !inside(line.to) || !radius.is_finite() {
            return None;
        }
        // Even a point must not pass between two walls that meet at a corner.
        let reach = (radius - TOLERANCE).max(TOLERANCE);
        let own = self.total_cost(line.from.map(floor), extra)?;
        let mut walk = Walk { cost: own.into(), highest: own };
        // Until the end, `walk.cost` is the mean along the line. Only cells that differ from the
        // first change it.
        for cell in line.cells_near(self.grid, reach) {
            let cost = self.total_cost(cell, extra);
            if cost == Some(own) {
                continue;
            }
            let squared_distance = line.squared_distance(cell);
            if squared_distance >= reach * reach {
                continue;
            }
            let Some(cost) = cost else {
                let at_start = self::squared_distance(line.from, cell);
                let is_moving_away = squared_distance >= at_start * (1.0 - 1e-9);
                if is_moving_away && line.fraction_in(cell) <= 0.0 {
                    continue;
                }
                return None;
            };
            walk.highest = walk.highest.max(cost);
            walk.cost += line.fraction_in(cell).max(0.0) * (f64::from(cost) - f64::from(own));
        }
        walk.cost *= line.along().norm_squared().sqrt();
        Some(walk)
    }

    /// The cost along the centre line of a segment, without testing for walls.
    pub(super) fn measure(&self, line: Segment, extra: &mut impl FnMut(Cell) -> f32) -> Walk {
        let mut walk = Walk { cost: 0.0, highest: 0.0 };
        for cell in line.cells_near(self.grid, 0.0) {
            let share = line.fraction_in(cell);
            if share > 1e-9
                && let Some(cell_cost) = self.total_cost(cell, extra)
            {
                walk.highest = walk.highest.max(cell_cost);
                walk.cost += share * f64::from(cell_cost);
            }
        }
        walk.cost *= line.along().norm_squared().sqrt();
        walk
    }
}
