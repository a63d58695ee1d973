//! Fixed-radius neighbour search with a spatial hash (Teschner and others, 2003).

use crate::error::{at_most, positive};
use crate::spatial_hash::{Run, SpatialHash};
use crate::{Error, Point};

/// The minimum number of buckets.
const MIN_BUCKETS: usize = 64;
/// The maximum number of points.
const MAX_POINTS: usize = 1 << 28;

/// A spatial hash of points, for finding the neighbours within a radius.
///
/// The world has no bounds, and memory depends only on the number of points. Rebuild the index
/// whenever the points move. That takes linear time, and reuses the index's memory.
///
/// ```
/// let mut index = ai_steering::SpatialIndex::new(5.0)?;
/// index.rebuild([[0.0, 0.0], [3.0, 4.0], [1e9, 0.0]])?;
/// let near: Vec<usize> = index.within([3.0, 3.0], 2.0).map(|(id, _)| id).collect();
/// assert_eq!(near, [1]);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[doc(alias = "spatial hash", alias = "proximity", alias = "neighbor search")]
#[derive(Clone, Debug)]
pub struct SpatialIndex<const D: usize = 2> {
    cell_size: f32,
    hasher: SpatialHash<D>,
    /// The index in `sorted` at which each bucket starts, followed by the total.
    starts: Vec<u32>,
    sorted: Vec<(u32, Point<D>)>,
    unsorted: Vec<Point<D>>,
}

impl<const D: usize> Default for SpatialIndex<D> {
    /// An empty index with cells one unit wide.
    fn default() -> Self {
        const { assert!(D > 0, "a point needs a dimension") };
        Self {
            cell_size: 1.0,
            hasher: SpatialHash::new(1.0, 1),
            starts: vec![0; 2],
            sorted: Vec::new(),
            unsorted: Vec::new(),
        }
    }
}

impl<const D: usize> SpatialIndex<D> {
    /// Creates an empty index. Queries of any radius are correct, and are fastest when the radius
    /// is close to `cell_size`.
    ///
    /// # Errors
    /// [`Error::Number`] unless `cell_size` is finite and above zero.
    pub fn new(cell_size: f32) -> Result<Self, Error> {
        positive("cell_size", cell_size)?;
        Ok(Self { cell_size, ..Self::default() })
    }

    /// Replaces the points. A point's id is its index in `points`.
    ///
    /// # Errors
    /// [`Error::Point`] if a point is not finite, and [`Error::Limit`] for more than 2²⁸ points.
    pub fn rebuild(
        &mut self,
        points: impl IntoIterator<Item = impl Into<[f32; D]>>,
    ) -> Result<(), Error> {
        self.unsorted.clear();
        self.unsorted
            .extend(points.into_iter().take(MAX_POINTS + 1).map(|p| Point::from(p.into())));
        at_most("points in an index", self.unsorted.len(), MAX_POINTS)?;
        if let Some(id) = self.unsorted.iter().position(|p| p.iter().any(|x| !x.is_finite())) {
            return Err(Error::Point(id));
        }
        self.sort();
        Ok(())
    }

    /// Replaces the cell size and the points, without validation.
    pub(crate) fn refill(&mut self, cell_size: f32, points: &[Point<D>]) {
        self.cell_size = cell_size;
        self.unsorted.clear();
        self.unsorted.extend(points);
        self.sort();
    }

    fn sort(&mut self) {
        let buckets = self.unsorted.len().max(MIN_BUCKETS).next_power_of_two();
        self.hasher = SpatialHash::new(self.cell_size, buckets);
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        // Counting sort: count each bucket, take prefix sums, then fill each bucket from its end.
        for point in &self.unsorted {
            let cell = self.hasher.bucket(point);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(self.unsorted.len(), (0, Point::origin()));
        for (id, point) in self.unsorted.iter().enumerate().rev() {
            let cell = self.hasher.bucket(point);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = (id as u32, *point);
        }
    }

    /// The id and position of each point at most `radius` from `centre`, in a deterministic order.
    /// The iterator is lazy, so stopping early saves work.
    #[inline]
    pub fn within(
        &self,
        centre: impl Into<[f32; D]>,
        radius: f32,
    ) -> impl Iterator<Item = (usize, Point<D>)> + '_ {
        let centre = Point::from(centre.into());
        self.hasher.near(centre, radius).flat_map(move |Run { buckets, row }| {
            let indices = self.starts[buckets.start] as usize..self.starts[buckets.end] as usize;
            let found = self.sorted[indices]
                .iter()
                .filter(move |(_, point)| row.has_within(point, &centre, radius));
            found.map(|&(id, point)| (id as usize, point))
        })
    }
}
