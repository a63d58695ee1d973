//! Finding the triangles that a spot is in: a grid gives a triangle nearby, and a walk does the rest
//! (Devillers, Pion and Teillaud, "Walking in a triangulation", 2002).

use super::{Mesh, edges_of, next, previous, triangle_of};
use crate::polygons::exact::{Area, HULL, Spot, side};

/// Square buckets, about as many as there are vertices, each naming the triangle at its centre.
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

    /// The column and row of the bucket that is nearest to a spot within the hull.
    #[inline]
    pub fn bucket(&self, spot: Spot) -> [i32; 2] {
        [0, 1].map(|axis| {
            ((spot[axis] - self.area.low[axis]) >> self.shift).clamp(0, self.size[axis] - 1)
        })
    }

    pub fn width(&self) -> i32 {
        1 << self.shift
    }

    pub fn centre(&self, bucket: [i32; 2]) -> Spot {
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

/// A spot, and where it is in the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::polygons) struct Place {
    pub spot: Spot,
    /// A half-edge of its triangle, the one that it is on, or one that starts at it. Which one depends
    /// only on coordinates.
    pub(super) edge: u32,
    pub(super) position: Position,
}

impl Mesh {
    /// `None` for a spot beyond the hull.
    #[inline]
    pub fn locate(&self, spot: Spot) -> Option<Place> {
        let is_inside = spot.iter().all(|x| x.abs() < HULL);
        is_inside.then(|| self.locate_from(self.hints.get(self.hints.bucket(spot)), spot))
    }

    /// [`locate`](Self::locate), starting from any live triangle.
    #[inline]
    pub(super) fn locate_from(&self, triangle: u32, spot: Spot) -> Place {
        let edges = edges_of(self.walk(triangle, spot));
        let is_on = |&edge: &u32| side(self.spot(edge), self.spot(next(edge)), spot) == 0;
        let Some(on) = edges.into_iter().find(is_on) else {
            let edge = edges.into_iter().min_by_key(|&edge| self.spot(edge)).unwrap_or(edges[0]);
            return Place { spot, edge, position: Position::Inside };
        };
        if let Some(out) = edges.into_iter().find(|&edge| self.spot(edge) == spot) {
            let edge = self.around(out).min_by_key(|&edge| self.spot(next(edge))).unwrap_or(out);
            return Place { spot, edge, position: Position::AtVertex };
        }
        let edge = if self.spot(on) < self.spot(next(on)) { on } else { self.twin(on) };
        Place { spot, edge, position: Position::OnEdge }
    }

    /// A triangle that covers a spot within the hull.
    #[inline]
    pub(super) fn walk(&self, mut triangle: u32, spot: Spot) -> u32 {
        // Always preferring the same exit can circle for ever in a constrained triangulation, so a
        // linear congruential generator chooses when there are two.
        let mut random = 1u64;
        loop {
            let own = &self.triangles[triangle as usize];
            let [a, b, c] = own.spots;
            let exits = u32::from(side(a, b, spot) < 0)
                | u32::from(side(b, c, spot) < 0) << 1
                | u32::from(side(c, a, spot) < 0) << 2;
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

    /// A half-edge of each triangle that covers a place, free or solid.
    #[inline]
    pub(super) fn covering(&self, place: Place) -> impl Iterator<Item = u32> + Clone + '_ {
        std::iter::successors(Some(place.edge), move |&edge| {
            let following = match place.position {
                Position::Inside => place.edge,
                Position::OnEdge => self.twin(edge),
                Position::AtVertex => self.twin(previous(edge)),
            };
            (following != place.edge).then_some(following)
        })
    }

    /// A half-edge of each free triangle that covers a place: none if it is in a wall, and several if
    /// it is on their edges.
    #[inline]
    pub fn free_triangles(&self, place: Place) -> impl Iterator<Item = u32> + Clone + '_ {
        self.covering(place).filter(|&edge| self.is_free(edge))
    }

    /// The regions that a place is in. There can be several where obstacles touch.
    #[inline]
    pub fn regions(&self, place: Place) -> impl Iterator<Item = u32> + '_ {
        self.free_triangles(place).map(|edge| self.region(edge))
    }

    /// A quick test that a place is more than `margin` from every edge. It may say no wrongly.
    #[inline]
    pub fn is_clear_of_edges(&self, place: Place, margin: f64) -> bool {
        edges_of(triangle_of(place.edge)).into_iter().all(|edge| {
            let [a, b] = self.ends(edge);
            let length_at_most = f64::from(a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]));
            side(a, b, place.spot) as f64 > margin * length_at_most
        })
    }
}
