//! A spatial hash of points, rebuilt with a counting sort.

use std::ops::Range;

/// The number of spare entries after the last point, so that a SIMD load can start at any point.
pub(crate) const PADDING: usize = 8;

/// Points sorted into a uniform grid over the two axes along which they spread furthest.
///
/// The grid wraps round, so its memory depends only on the number of points, and a distant outlier
/// costs nothing. The cells of a row are adjacent, so a query reads one or two ranges for each row.
#[derive(Clone, Debug)]
pub(crate) struct PointIndex<const D: usize> {
    axes: [usize; 2],
    cells_per_unit: f32,
    /// The numbers of columns and rows, which are powers of two.
    size: [usize; 2],
    /// Where each cell starts in `keys` and `coordinates`.
    starts: Vec<u32>,
    /// The caller's key of each point, in cell order.
    pub keys: Vec<u32>,
    /// The points in cell order, one array for each axis.
    pub coordinates: [Vec<f32>; D],
}

impl<const D: usize> Default for PointIndex<D> {
    fn default() -> Self {
        Self {
            axes: [0, 1],
            cells_per_unit: 1.0,
            size: [1, 1],
            starts: Vec::new(),
            keys: Vec::new(),
            coordinates: std::array::from_fn(|_| Vec::new()),
        }
    }
}

impl<const D: usize> PointIndex<D> {
    /// Replaces the contents. `cell_size` is positive.
    pub fn rebuild(&mut self, points: &[(u32, [f32; D])], cell_size: f32) {
        const { assert!(D == 2 || D == 3, "positions have two or three dimensions") };
        let extents: [f32; D] = std::array::from_fn(|axis| {
            let mut lowest = f32::MAX;
            let mut highest = f32::MIN;
            for (_, point) in points {
                lowest = lowest.min(point[axis]);
                highest = highest.max(point[axis]);
            }
            highest - lowest
        });
        if D == 3 {
            let thinnest = (0..D).min_by(|&a, &b| extents[a].total_cmp(&extents[b])).unwrap_or(2);
            self.axes = [(thinnest + 1) % 3, (thinnest + 2) % 3];
        }
        self.cells_per_unit = 1.0 / cell_size;
        let most_cells = 4 * points.len().next_power_of_two();
        self.size = self.axes.map(|axis| {
            let cells = (extents[axis] * self.cells_per_unit) as usize;
            (cells.min(most_cells) + 1).next_power_of_two()
        });
        while self.size[0].saturating_mul(self.size[1]) > most_cells {
            self.size[usize::from(self.size[1] > self.size[0])] /= 2;
        }

        // Count into `starts[cell + 2]`, so that after the prefix sum `starts[cell + 1]` is the next
        // free entry of the cell, and after filling it is the cell's end.
        self.starts.clear();
        self.starts.reserve(most_cells + 2);
        self.starts.resize(self.size[0] * self.size[1] + 2, 0);
        for &(_, point) in points {
            let cell = self.cell_of(point);
            self.starts[cell + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.keys.resize(points.len(), 0);
        for coordinates in &mut self.coordinates {
            coordinates.resize(points.len() + PADDING, 0.0);
        }
        for &(key, point) in points {
            let cell = self.cell_of(point);
            let entry = self.starts[cell + 1] as usize;
            self.starts[cell + 1] += 1;
            self.keys[entry] = key;
            for (coordinates, coordinate) in self.coordinates.iter_mut().zip(point) {
                coordinates[entry] = coordinate;
            }
        }
    }

    /// The column or row of a coordinate, before wrapping. Truncation makes cell 0 twice as wide as
    /// the others, which is harmless.
    #[inline(always)]
    fn line_of(&self, coordinate: f32) -> i64 {
        i64::from((coordinate * self.cells_per_unit) as i32)
    }

    #[inline(always)]
    fn cell_of(&self, point: [f32; D]) -> usize {
        let column = self.line_of(point[self.axes[0]]) as usize & (self.size[0] - 1);
        let row = self.line_of(point[self.axes[1]]) as usize & (self.size[1] - 1);
        row * self.size[0] + column
    }

    #[inline(always)]
    pub fn point(&self, entry: usize) -> [f32; D] {
        std::array::from_fn(|axis| self.coordinates[axis][entry])
    }

    /// Visits disjoint ranges of entries that include every point within `radius` of `centre`.
    #[inline(always)]
    pub fn visit_near(&self, centre: [f32; D], radius: f32, mut visit: impl FnMut(Range<usize>)) {
        if self.keys.is_empty() {
            return;
        }
        // The margin covers the rounding of the caller's own distance test.
        let radius = radius * 1.0001;
        let span = |side: usize| {
            let first = self.line_of(centre[self.axes[side]] - radius);
            let last = self.line_of(centre[self.axes[side]] + radius);
            let count = (last - first + 1).max(0).min(self.size[side] as i64);
            (first as usize & (self.size[side] - 1), count as usize)
        };
        let (first_column, columns) = span(0);
        let (first_row, rows) = span(1);
        let width = self.size[0];
        let end_column = first_column + columns;
        for row in first_row..first_row + rows {
            let starts = &self.starts[(row & (self.size[1] - 1)) * width..][..=width];
            visit(starts[first_column] as usize..starts[end_column.min(width)] as usize);
            if end_column > width {
                visit(starts[0] as usize..starts[end_column - width] as usize);
            }
        }
    }
}
