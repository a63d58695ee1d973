//! Field of view on a grid by symmetric shadowcasting.

use std::hint::select_unpredictable;

use crate::Grid;
use crate::bits::{BitMatrix, low_bits};
use crate::geometry::{dot, normalized};
use crate::saved::Scratch;

/// Slopes are 32.32 fixed-point numbers of columns per row.
const ONE: i64 = 1 << 32;
const HALF: i64 = ONE / 2;
/// A slope times a depth is a multiple of 1 / (2 × some depth), so it is either exactly on a cell's
/// edge or centre, or at least 2⁻¹⁴ from it. Its rounding error is under 2⁻¹⁸. A margin between the
/// two decides every tie as exact fractions would.
const MARGIN: i64 = ONE >> 16;

/// The cells that can be seen from one cell, found by symmetric shadowcasting (Albert Ford, 2020).
///
/// Each quadrant is scanned row by row, away from the viewer. The lit part of a row lies between two
/// slopes, and each wall narrows or splits that sector for the rows behind it. An open cell is
/// visible if its centre is lit, so A sees B exactly when B sees A. A wall is visible if any part of
/// it is lit. This version handles up to 64 cells of a row at once, as the bits of a word.
///
/// Keep one value and reuse it: it allocates only when the radius grows.
///
/// ```
/// use ai_tactics::{FieldOfView, Grid};
///
/// let grid = Grid::from_fn(20, 20, |x, y| [x, y] != [12, 10])?;
/// let mut fov = FieldOfView::new();
/// fov.compute(&grid, [10, 10], 8);
/// assert!(fov.is_visible([12, 10])); // the pillar
/// assert!(!fov.is_visible([15, 10])); // its shadow
/// # Ok::<(), ai_tactics::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FieldOfView {
    /// The cell at the first row and column of `visible`.
    pub(crate) corner: [i32; 2],
    /// The number of rows and of columns of `visible`.
    pub(crate) side: usize,
    pub(crate) visible: BitMatrix,
    seals_diagonals: bool,
    scratch: Scratch<Buffers>,
}

#[derive(Default)]
struct Buffers {
    /// What is visible in the east and west quadrants, whose rows are the grid's columns.
    transposed: BitMatrix,
    queue: Vec<Sector>,
    /// By depth, up to the radius.
    rows: Vec<Row>,
}

/// What depends only on the radius and a row's depth.
#[derive(Clone, Copy)]
struct Row {
    /// The furthest column within the radius.
    half_width: i32,
    /// 2⁴⁷ / depth, which replaces a division. It has 16 more bits than a slope needs.
    reciprocal: i64,
}

impl Row {
    /// The slope of the lower edge of the cell at `column`.
    #[inline(always)]
    fn edge_slope(self, column: i32) -> i64 {
        (i64::from(2 * column - 1) * self.reciprocal) >> 16
    }
}

/// A lit wedge of a quadrant, from one row outwards.
#[derive(Clone, Copy)]
struct Sector {
    depth: i32,
    /// −1 or 1, for the quadrant on the lower or the higher side of the viewer.
    direction: i32,
    start: i64,
    end: i64,
}

impl FieldOfView {
    /// An empty field of view that follows the standard algorithm, in which sight passes between two
    /// walls that touch only at a corner.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty field of view in which sight does not pass between walls that touch at a corner, so
    /// that a thin diagonal wall is opaque. It is symmetric too.
    pub fn sealing_diagonals() -> Self {
        Self { seals_diagonals: true, ..Self::default() }
    }

    /// Finds the cells visible from `viewer` whose centres are within `radius` cells of its centre.
    ///
    /// The viewer's own cell is visible, even if it is a wall. A viewer off the grid sees nothing.
    /// Pass `u32::MAX` for an unlimited radius.
    pub fn compute(&mut self, grid: &Grid, viewer: impl Into<[i32; 2]>, radius: u32) {
        self.cast(grid, viewer.into(), radius);
    }

    fn cast(&mut self, grid: &Grid, viewer: [i32; 2], radius: u32) {
        if grid.layout.indices(viewer).is_none() {
            self.side = 0;
            self.visible.reset(0, 0);
            return;
        }
        let size = grid.layout.size.map(|side| side as i32);
        let radius = radius.min((size[0] + size[1]) as u32) as i32;
        let longest = size[0].max(size[1]);
        self.corner = viewer.map(|coordinate| (coordinate - radius).max(0));
        self.side = (2 * radius + 1).min(longest) as usize;

        let Buffers { transposed, queue, rows } = &mut *self.scratch;
        if rows.len() != radius as usize + 1 {
            rows.clear();
            rows.extend((0..=radius).map(|depth| Row {
                half_width: (radius * radius - depth * depth).isqrt(),
                reciprocal: (1 << 47) / i64::from(depth.max(1)),
            }));
        }
        let quadrants = |axis: usize| Quadrants {
            walls: &grid.walls[axis],
            size: [size[axis], size[1 - axis]],
            viewer: [viewer[axis], viewer[1 - axis]],
            corner: [self.corner[axis], self.corner[1 - axis]],
            rows,
            seals_diagonals: self.seals_diagonals,
        };
        transposed.reset(self.side, self.side);
        quadrants(1).scan(queue, transposed);
        self.visible.transpose_from(transposed, self.side);
        quadrants(0).scan(queue, &mut self.visible);
        let [x, y] = [0, 1].map(|axis| (viewer[axis] - self.corner[axis]) as usize);
        self.visible.insert(x, y, 1);
    }

    /// Hides the cells whose centres are outside a cone. `angle` is the cone's full width in radians.
    /// The cell `viewer` stays visible. Does nothing if `facing` has no length.
    pub fn restrict_to_cone(
        &mut self,
        viewer: impl Into<[i32; 2]>,
        facing: impl Into<[f32; 2]>,
        angle: f32,
    ) {
        let viewer = viewer.into();
        let Some(facing) = normalized(facing.into()) else { return };
        // The margin keeps the cells that are exactly on the edge, such as a 90° cone's diagonals.
        let cosine = libm::cosf(0.5 * angle.clamp(0.0, std::f32::consts::TAU)) - 1e-6;
        for y in 0..self.side {
            for x in 0..self.side {
                let cell = [self.corner[0] + x as i32, self.corner[1] + y as i32];
                let offset = [0, 1].map(|axis| cell[axis] as f32 - viewer[axis] as f32);
                if self.visible.get(x, y)
                    && dot(offset, facing) < cosine * dot(offset, offset).sqrt()
                {
                    self.visible.toggle(x, y);
                }
            }
        }
    }

    /// Whether a cell is visible.
    #[inline]
    pub fn is_visible(&self, cell: impl Into<[i32; 2]>) -> bool {
        let cell = cell.into();
        let [x, y] = [0, 1].map(|axis| cell[axis].wrapping_sub(self.corner[axis]) as usize);
        x < self.side && y < self.side && self.visible.get(x, y)
    }

    /// The visible cells, each once, row by row.
    pub fn cells(&self) -> impl Iterator<Item = [i32; 2]> {
        let [left, top] = self.corner;
        (0..self.side).flat_map(move |y| {
            self.visible.columns_in(y).map(move |x| [left + x as i32, top + y as i32])
        })
    }

    /// The number of visible cells.
    pub fn count(&self) -> usize {
        self.visible.count()
    }
}

/// Two opposite quadrants. Each pair of coordinates is a column and then a row of `walls`.
struct Quadrants<'a> {
    walls: &'a BitMatrix,
    size: [i32; 2],
    viewer: [i32; 2],
    corner: [i32; 2],
    rows: &'a [Row],
    seals_diagonals: bool,
}

impl Quadrants<'_> {
    /// Lights the sectors breadth first, one row at a time. Neighbours in the queue do not depend on
    /// each other, so the processor overlaps them.
    fn scan(&self, queue: &mut Vec<Sector>, visible: &mut BitMatrix) {
        /// Finished sectors are dropped in batches of this many.
        const BATCH: usize = 4096;

        queue.clear();
        queue.extend([-1, 1].map(|direction| Sector {
            depth: 1,
            direction,
            start: -ONE,
            end: ONE,
        }));
        let mut next = 0;
        while let Some(&sector) = queue.get(next) {
            let mut sector = sector;
            while self.light(&mut sector, queue, visible) {
                sector.depth += 1;
            }
            next += 1;
            if next == BATCH {
                queue.drain(..BATCH);
                next = 0;
            }
        }
    }

    /// Lights a sector's first row, and queues what is left of the sector behind that row. Returns
    /// true instead if the row is wide and has no wall, since the next row is then likely to have none.
    #[inline(always)]
    fn light(&self, sector: &mut Sector, queue: &mut Vec<Sector>, visible: &mut BitMatrix) -> bool {
        let Sector { depth, direction, start, end } = *sector;
        let row = self.viewer[1] + direction * depth;
        let Some(&table) =
            self.rows.get(depth as usize).filter(|_| (0..self.size[1]).contains(&row))
        else {
            return false;
        };
        let low = start * i64::from(depth);
        let high = end * i64::from(depth);

        // The columns that the sector touches, within the radius and the grid.
        let first =
            (((low + HALF + MARGIN) >> 32) as i32).max(-table.half_width.min(self.viewer[0]));
        let mut last = (((high + HALF - MARGIN) >> 32) as i32)
            .min(table.half_width.min(self.size[0] - 1 - self.viewer[0]));
        if first > last {
            return false;
        }
        if last - first >= 64 {
            // Too wide for one word: split the sector at a cell's edge.
            last = first + 47;
            let split = table.edge_slope(last + 1);
            queue.push(Sector { start: split, ..*sector });
            sector.end = split;
        }
        let touched = low_bits((last - first + 1) as usize);
        let column = self.viewer[0] + first;
        let walls = self.walls.read(column as usize, row as usize) & touched;
        let mut open = touched & !walls;
        if self.seals_diagonals {
            open &= !self.behind_diagonal_gaps(first, row, direction);
        }

        // Only the cell at each end can be touched without having its centre lit.
        let misses_first = i64::from(first) * ONE < low - MARGIN;
        let misses_last = i64::from(last) * ONE > high + MARGIN;
        let missed = u64::from(misses_first) | u64::from(misses_last) << (last - first);
        visible.insert(
            (column - self.corner[0]) as usize,
            (row - self.corner[1]) as usize,
            walls | open & !missed,
        );

        if (open == touched) & (last - first >= 4) {
            return true;
        }

        // Each run of open cells is a sector of the next row. Among scattered walls the branches here
        // would be unpredictable, so a sector is pushed even for no run, and then taken off again.
        loop {
            let run_start = open.trailing_zeros() as i32;
            // Adding the lowest set bit carries through the run and clears it.
            let carried = open.wrapping_add(open & open.wrapping_neg());
            let run_end = carried.trailing_zeros() as i32;
            let length = queue.len() + usize::from(open != 0);
            queue.push(Sector {
                depth: depth + 1,
                direction,
                start: select_unpredictable(
                    run_start == 0,
                    start,
                    table.edge_slope(first + run_start),
                ),
                end: select_unpredictable(
                    first + run_end > last,
                    sector.end,
                    table.edge_slope(first + run_end),
                ),
            });
            queue.truncate(length);
            open &= carried;
            if open == 0 {
                return false;
            }
        }
    }

    /// Among the 64 cells of a row from column `first`, those with a wall on both of the sides that
    /// face the viewer. A ray can reach them only through the corner between those walls.
    #[inline(always)]
    fn behind_diagonal_gaps(&self, first: i32, row: i32, direction: i32) -> u64 {
        let column = (self.viewer[0] + first) as usize;
        let in_front = self.walls.read(column, (row - direction) as usize);
        if in_front == 0 {
            return 0;
        }
        let on_lower_side = match column {
            0 => self.walls.read(0, row as usize) << 1,
            _ => self.walls.read(column - 1, row as usize),
        };
        let on_higher_side = match column + 1 < self.size[0] as usize {
            true => self.walls.read(column + 1, row as usize),
            false => 0,
        };
        let from_column = |column: i32| u64::MAX.unbounded_shl((column - first).max(0) as u32);
        in_front & (on_lower_side & from_column(1) | on_higher_side & !from_column(0))
    }
}
