//! Finding the points near a place.

use crate::error::{at_most, positive};
use crate::lattice::{Lattice, Run};
use crate::{Error, Point};

/// The fewest buckets in an index.
const MIN_BUCKETS: usize = 64;
/// The most points that an index holds.
const MAX_POINTS: usize = 1 << 28;

/// Points sorted into a grid, for neighbour queries. Rebuild it whenever they have moved: that takes
/// time in proportion to their number, and allocates nothing once warm.
///
/// The grid is a spatial hash, so the world has no bounds, and memory depends only on the number of points.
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
    cell_size: f32,
    lattice: Lattice<D>,
    /// Where each bucket's points begin in `sorted`, and lastly where they all end.
    starts: Vec<u32>,
    sorted: Vec<(u32, Point<D>)>,
    given: Vec<Point<D>>,
}

impl<const D: usize> Default for SpatialIndex<D> {
    /// An empty index with cells one unit wide.
    fn default() -> Self {
        const { assert!(D > 0, "a point needs a dimension") };
        Self {
            cell_size: 1.0,
            lattice: Lattice::new(1.0, 1),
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
        Ok(Self { cell_size, ..Self::default() })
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
        self.cell_size = cell_size;
        self.given.clear();
        self.given.extend(points);
        self.sort();
    }

    fn sort(&mut self) {
        let buckets = self.given.len().max(MIN_BUCKETS).next_power_of_two();
        self.lattice = Lattice::new(self.cell_size, buckets);
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        // A counting sort: count, sum to each cell's end, and fill each cell from its end.
        for point in &self.given {
            let cell = self.lattice.bucket(point);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(self.given.len(), (0, Point::origin()));
        for (id, point) in self.given.iter().enumerate().rev() {
            let cell = self.lattice.bucket(point);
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
        let centre = Point::from(centre.into());
        self.lattice.near(centre, radius).flat_map(move |Run { buckets, row }| {
            let places = self.starts[buckets.start] as usize..self.starts[buckets.end] as usize;
            let found = self.sorted[places]
                .iter()
                .filter(move |(_, point)| row.has_within(point, &centre, radius));
            found.map(|&(id, point)| (id as usize, point))
        })
    }
}
