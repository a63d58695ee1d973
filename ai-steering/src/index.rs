//! Finding the points near a place.

use crate::error::{at_most, positive};
use crate::vector::floor;
use crate::{Error, Point};

/// The most points that an index holds.
const MAX_POINTS: usize = 1 << 28;

/// Points sorted into a grid, for neighbour queries. Rebuild it whenever they have moved: that takes
/// time in proportion to their number, and allocates nothing once warm.
///
/// The grid wraps round, so the world has no bounds, and memory depends only on the number of points.
///
/// ```
/// let mut index = ai_steering::SpatialIndex::new(5.0)?;
/// index.rebuild([[0.0, 0.0], [3.0, 4.0], [1e9, 0.0]])?;
/// let near: Vec<usize> = index.within([3.0, 3.0], 2.0).map(|(id, _)| id).collect();
/// assert_eq!(near, [1]);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SpatialIndex<const D: usize = 2> {
    cells_per_unit: f32,
    /// The grid has `1 << bits` cells along each axis.
    bits: usize,
    /// Where each cell's points begin in `sorted`, and lastly where they all end.
    starts: Vec<u32>,
    sorted: Vec<(u32, Point<D>)>,
    given: Vec<Point<D>>,
}

impl<const D: usize> Default for SpatialIndex<D> {
    /// An empty index with cells one unit wide.
    fn default() -> Self {
        const { assert!(D > 0, "a point needs a dimension") };
        Self {
            cells_per_unit: 1.0,
            bits: 0,
            starts: vec![0; 2],
            sorted: Vec::new(),
            given: Vec::new(),
        }
    }
}

impl<const D: usize> SpatialIndex<D> {
    /// An empty index. Queries of any radius are right, and are quickest near `cell_size`.
    pub fn new(cell_size: f32) -> Result<Self, Error> {
        positive("cell_size", cell_size)?;
        Ok(Self { cells_per_unit: 1.0 / cell_size, ..Self::default() })
    }

    /// Replaces the points, up to 2²⁸ of them. A point's id is its position in `points`.
    pub fn rebuild(
        &mut self,
        points: impl IntoIterator<Item = impl Into<[f32; D]>>,
    ) -> Result<(), Error> {
        self.given.clear();
        self.given.extend(points.into_iter().take(MAX_POINTS + 1).map(|p| Point::from(p.into())));
        at_most("points in an index", self.given.len(), MAX_POINTS)?;
        if let Some(id) = self.given.iter().position(|p| p.iter().any(|x| !x.is_finite())) {
            return Err(Error::Point(id));
        }
        self.sort();
        Ok(())
    }

    /// Replaces the cell size and the points, which have been checked.
    pub(crate) fn refill(&mut self, cell_size: f32, points: &[Point<D>]) {
        self.cells_per_unit = 1.0 / cell_size;
        self.given.clear();
        self.given.extend(points);
        self.sort();
    }

    fn sort(&mut self) {
        self.bits = (self.given.len().max(64).next_power_of_two().ilog2() as usize).div_ceil(D);
        self.starts.clear();
        self.starts.resize((1 << (self.bits * D)) + 1, 0);
        // A counting sort: count, sum to each cell's end, and fill each cell from its end.
        for point in &self.given {
            let cell = self.cell(point);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(self.given.len(), (0, Point::origin()));
        for (id, point) in self.given.iter().enumerate().rev() {
            let cell = self.cell(point);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = (id as u32, *point);
        }
    }

    /// The id and position of each point at most `radius` from `centre`, in an order that depends
    /// only on the points. It is lazy, so stopping early saves the work.
    #[inline]
    pub fn within(
        &self,
        centre: impl Into<[f32; D]>,
        radius: f32,
    ) -> impl Iterator<Item = (usize, Point<D>)> + '_ {
        let (centre, side) = (Point::from(centre.into()), 1 << self.bits);
        let spans = centre.coords.data.0[0].map(|x| span(x, radius, self.cells_per_unit, side));
        let rows =
            (0..spans[1..].iter().map(|span| span.1).product()).map(move |mut row: usize| {
                (1..D).fold(0, |cell, axis| {
                    let (first, count) = spans[axis];
                    let step = if axis + 1 == D { row } else { row % count };
                    row /= count;
                    cell | ((first + step) & (side - 1)) << (axis * self.bits)
                })
            });
        // The cells of a row lie together, in two pieces if the row wraps.
        let (first, end) = (spans[0].0, spans[0].0 + spans[0].1);
        let pieces = rows.flat_map(move |row| {
            [(row + first, row + end.min(side)), (row, row + end.saturating_sub(side))]
        });
        pieces
            .flat_map(|(from, to)| {
                &self.sorted[self.starts[from] as usize..self.starts[to] as usize]
            })
            .filter(move |(_, point)| (point - centre).norm_squared() <= radius * radius)
            .map(|&(id, point)| (id as usize, point))
    }

    #[inline]
    fn cell(&self, point: &Point<D>) -> usize {
        let along = |axis: usize| {
            floor(point[axis] * self.cells_per_unit) as usize & ((1 << self.bits) - 1)
        };
        (0..D).fold(0, |cell, axis| cell | along(axis) << (axis * self.bits))
    }
}

/// The first cell and the number of cells that `radius` round `x` covers, on an axis that wraps
/// after `side` cells, a power of two. A negative or NaN radius covers none.
#[inline]
pub(crate) fn span(x: f32, radius: f32, cells_per_unit: f32, side: usize) -> (usize, usize) {
    let [first, last] = [x - radius, x + radius].map(|x| i64::from(floor(x * cells_per_unit)));
    let count = if radius >= 0.0 { (last - first + 1).clamp(0, side as i64) } else { 0 };
    (first as usize & (side - 1), count as usize)
}
