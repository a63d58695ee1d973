//! Point location by jump-and-walk: a uniform grid gives a nearby triangle, and a stochastic
//! visibility walk does the rest (Devillers, Pion and Teillaud, "Walking in a triangulation",
//! 2002).

use super::{Mesh, edges_of, next, previous, triangle_of};
use crate::polygons::lattice::{Area, HULL, LatticePoint, orient};

/// A uniform grid with about as many buckets as there are vertices. Each bucket stores the triangle
/// at its centre.
#[derive(Clone, Debug)]
pub(super) struct Hints {
    pub area: Area,
    /// The number of vertices that it was sized for.
    pub vertices: usize,
    /// A bucket is `1 << shift` wide.
    shift: u32,
    size: [i32; 2],
    triangles: Vec<u32>,
}

impl Hints {
    pub fn new(area: Area, vertices: usize) -> Self {
        let size_at = |shift: u32| [0, 1].map(|axis| (area.extent(axis) >> shift) + 1);
        let count_at = |shift: u32| size_at(shift).map(i64::from).iter().product::<i64>();
        let shift = (0..30).find(|&shift| count_at(shift) <= 2 * vertices as i64).unwrap_or(30);
        let triangles = vec![0; count_at(shift) as usize];
        Self { area, vertices, shift, size: size_at(shift), triangles }
    }

    /// The column and row of the bucket that is nearest to a point within the hull.
    #[inline]
    pub fn bucket(&self, coords: LatticePoint) -> [i32; 2] {
        [0, 1].map(|axis| {
            ((coords[axis] - self.area.low[axis]) >> self.shift).clamp(0, self.size[axis] - 1)
        })
    }

    pub fn width(&self) -> i32 {
        1 << self.shift
    }

    pub fn centre(&self, bucket: [i32; 2]) -> LatticePoint {
        [0, 1].map(|axis| {
            let centre = self.area.low[axis] + (bucket[axis] << self.shift) + self.width() / 2;
            centre.min(self.area.high[axis])
        })
    }

    #[inline]
    pub fn get(&self, [x, y]: [i32; 2]) -> u32 {
        self.triangles[(y * self.size[0] + x) as usize]
    }

    pub fn set(&mut self, [x, y]: [i32; 2], triangle: u32) {
        self.triangles[(y * self.size[0] + x) as usize] = triangle;
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.triangles[..])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    Inside,
    OnEdge,
    AtVertex,
}

/// A point, and where it is in the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::polygons) struct Location {
    pub coords: LatticePoint,
    /// A half-edge of its triangle, the half-edge that it is on, or one that starts at it. The
    /// choice depends only on coordinates.
    pub(super) edge: u32,
    pub(super) position: Position,
}

impl Mesh {
    /// Locates a point. Returns `None` beyond the hull.
    #[inline]
    pub fn locate(&self, coords: LatticePoint) -> Option<Location> {
        let is_inside = coords.iter().all(|x| x.abs() < HULL);
        is_inside.then(|| self.locate_from(self.hints.get(self.hints.bucket(coords)), coords))
    }

    /// [`locate`](Self::locate), starting from any live triangle.
    #[inline]
    pub(super) fn locate_from(&self, triangle: u32, coords: LatticePoint) -> Location {
        let edges = edges_of(self.walk(triangle, coords));
        let is_on = |&edge: &u32| orient(self.origin(edge), self.origin(next(edge)), coords) == 0;
        let Some(on) = edges.into_iter().find(is_on) else {
            let edge = edges.into_iter().min_by_key(|&edge| self.origin(edge)).unwrap_or(edges[0]);
            return Location { coords, edge, position: Position::Inside };
        };
        if let Some(out) = edges.into_iter().find(|&edge| self.origin(edge) == coords) {
            let edge = self.around(out).min_by_key(|&edge| self.origin(next(edge))).unwrap_or(out);
            return Location { coords, edge, position: Position::AtVertex };
        }
        let edge = if self.origin(on) < self.origin(next(on)) { on } else { self.twin(on) };
        Location { coords, edge, position: Position::OnEdge }
    }

    /// A triangle that contains a point within the hull.
    #[inline]
    pub(super) fn walk(&self, mut triangle: u32, coords: LatticePoint) -> u32 {
        // Always preferring the same exit can circle for ever in a constrained triangulation, so a
        // linear congruential generator chooses when there are two.
        let mut random = 1u64;
        loop {
            let own = &self.triangles[triangle as usize];
            let [a, b, c] = own.vertices;
            // A bit for each edge that has the point on its far side.
            let exits = u32::from(orient(a, b, coords) < 0)
                | u32::from(orient(b, c, coords) < 0) << 1
                | u32::from(orient(c, a, coords) < 0) << 2;
            if exits == 0 {
                return triangle;
            }
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let exit = if random >> 63 == 0 { exits.trailing_zeros() } else { exits.ilog2() };
            triangle = triangle_of(own.twins[exit as usize]);
        }
    }

    /// Every half-edge that starts where `first` does, anticlockwise and through walls.
    pub(super) fn around(&self, first: u32) -> impl Iterator<Item = u32> + '_ {
        let after = move |&edge: &u32| Some(self.twin(previous(edge))).filter(|&it| it != first);
        std::iter::successors(Some(first), after)
    }

    /// A half-edge of each triangle that contains a location, free or solid.
    #[inline]
    pub(super) fn covering(&self, location: Location) -> impl Iterator<Item = u32> + Clone + '_ {
        std::iter::successors(Some(location.edge), move |&edge| {
            let following = match location.position {
                Position::Inside => location.edge,
                Position::OnEdge => self.twin(edge),
                Position::AtVertex => self.twin(previous(edge)),
            };
            (following != location.edge).then_some(following)
        })
    }

    /// A half-edge of each free triangle that contains a location: none inside a wall, and several
    /// on an edge or a vertex.
    #[inline]
    pub fn free_triangles(&self, location: Location) -> impl Iterator<Item = u32> + Clone + '_ {
        self.covering(location).filter(|&edge| self.is_free(edge))
    }

    /// The regions that a location is in. There can be several where obstacles touch.
    #[inline]
    pub fn regions(&self, location: Location) -> impl Iterator<Item = u32> + '_ {
        self.free_triangles(location).map(|edge| self.region(edge))
    }

    /// A quick, conservative test that a location is more than `margin` from every edge. It may
    /// wrongly return `false`.
    #[inline]
    pub fn is_clear_of_edges(&self, location: Location, margin: f64) -> bool {
        edges_of(triangle_of(location.edge)).into_iter().all(|edge| {
            let [a, b] = self.ends(edge);
            let length_at_most = f64::from(a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]));
            orient(a, b, location.coords) as f64 > margin * length_at_most
        })
    }
}
