//! A graph of points, for worlds that are not one flat grid.

use crate::error::{NON_NEGATIVE, POSITIVE, check, check_coordinates, check_limit};
use crate::geometry::{array, distance, distance_squared};
use crate::point_index::PointIndex;
use crate::saved::versioned;
use crate::space::Sealed;
use crate::{Error, Grid, MAX_COORDINATE, Point, Space};

/// Points where an agent can stand, and the edges that it can walk between them.
///
/// Use it for several storeys, waypoints, or points sampled from a navigation mesh. A place's index
/// is its position in the list that it was built from. Places and edges can be closed in play. It
/// implements [`Space`], so influence maps, occupancy maps and position queries work on it.
///
/// ```
/// use ai_tactics::{Distances, Places};
///
/// // Two storeys of ten points each, joined by a ladder at one end.
/// let points = (0..20).map(|n| [(n % 10) as f32, (n / 10) as f32 * 3.0, 0.0]);
/// let mut places = Places::new(points, [[9, 19]])?;
/// places.connect_within(1.5, |_, _| true)?;
///
/// let mut distances = Distances::new();
/// assert_eq!(distances.between(&places, [0.0, 0.0, 0.0], [0.0, 3.0, 0.0], 50.0), Some(21.0));
/// places.set_edge_open(9, 19, false);
/// assert_eq!(distances.between(&places, [0.0, 0.0, 0.0], [0.0, 3.0, 0.0], 50.0), None);
/// # Ok::<(), ai_tactics::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "WaypointGraph")]
pub struct Places<const D: usize> {
    points: Vec<Point<D>>,
    is_open: Vec<bool>,
    /// The edges that leave each place, in order of their destinations.
    edges: Vec<Vec<Edge>>,
    index: PointIndex<D>,
    /// The typical distance between neighbouring points.
    spacing: f32,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    to: u32,
    length: f32,
    is_open: bool,
}

/// Estimates the distance between neighbouring points from a sample. A median ignores outliers.
fn typical_spacing<const D: usize>(points: &[Point<D>]) -> f32 {
    let nearest = |&point: &Point<D>| {
        let squares = points.iter().map(|&other| distance_squared(point, other));
        f64::from(squares.filter(|&square| square > 0.0).fold(f32::MAX, f32::min))
    };
    let mut squares: Vec<f64> = points.iter().step_by(points.len() / 15 + 1).map(nearest).collect();
    squares.sort_unstable_by(f64::total_cmp);
    let median = squares.get(squares.len() / 2).map_or(1.0, |square| square.sqrt() as f32);
    median.clamp(*POSITIVE.start(), MAX_COORDINATE)
}

impl<const D: usize> Default for Places<D> {
    /// A graph with no places.
    fn default() -> Self {
        Self {
            points: Vec::new(),
            is_open: Vec::new(),
            edges: Vec::new(),
            index: PointIndex::default(),
            spacing: 1.0,
        }
    }
}

impl<const D: usize> Places<D> {
    /// The largest number of places.
    pub const MAX_PLACES: usize = 1 << 22;
    /// The largest number of edges that leave one place.
    pub const MAX_EDGES: usize = 1024;

    /// A graph of `points` with two-way `edges`, each a pair of indices.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] for a coordinate out of range, [`Error::UnknownPlace`] for an edge to a
    /// missing place, and [`Error::Limit`] past [`Self::MAX_PLACES`] or [`Self::MAX_EDGES`].
    pub fn new(
        points: impl IntoIterator<Item = impl Into<[f32; D]>>,
        edges: impl IntoIterator<Item = [usize; 2]>,
    ) -> Result<Self, Error> {
        let points = points.into_iter().take(Self::MAX_PLACES + 1);
        let mut places = Self::unconnected(points.map(|point| point.into().into()).collect())?;
        for [a, b] in edges {
            places.add_edge(a, b)?;
        }
        Ok(places)
    }

    fn unconnected(points: Vec<Point<D>>) -> Result<Self, Error> {
        check_limit("places", points.len(), Self::MAX_PLACES)?;
        let entries: Vec<_> = (0..).zip(points.iter().map(|point| array(&point.coords))).collect();
        for (_, point) in &entries {
            check_coordinates("a place's position", point)?;
        }
        let spacing = typical_spacing(&points);
        let mut index = PointIndex::default();
        index.rebuild(&entries, 2.0 * spacing);
        let is_open = vec![true; points.len()];
        Ok(Self { is_open, edges: vec![Vec::new(); points.len()], points, index, spacing })
    }

    /// Adds a two-way edge between each pair of open places within `max_distance` of each other for
    /// which `can_walk` is true.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] if the distance is out of range, and [`Error::Limit`] if a place would have
    /// more than [`Self::MAX_EDGES`].
    pub fn connect_within(
        &mut self,
        max_distance: f32,
        mut can_walk: impl FnMut(Point<D>, Point<D>) -> bool,
    ) -> Result<(), Error> {
        check("max_distance", max_distance, NON_NEGATIVE)?;
        let mut nearby = Vec::new();
        for from in 0..self.points.len() {
            self.visit_within(self.points[from], max_distance, &mut |to, _| nearby.push(to));
            for to in nearby.drain(..) {
                if from < to && self.is_open[from] && can_walk(self.points[from], self.points[to]) {
                    self.add_edge(from, to)?;
                }
            }
        }
        Ok(())
    }

    /// Adds an edge in both directions. Its length is the straight distance.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPlace`] if a place is missing, and [`Error::Limit`] past [`Self::MAX_EDGES`].
    pub fn add_edge(&mut self, a: usize, b: usize) -> Result<(), Error> {
        self.add_one_way_edge(a, b)?;
        self.add_one_way_edge(b, a)
    }

    /// Adds an edge in one direction, such as a drop. Does nothing if the edge exists.
    ///
    /// # Errors
    ///
    /// The same as for [`add_edge`](Self::add_edge).
    pub fn add_one_way_edge(&mut self, from: usize, to: usize) -> Result<(), Error> {
        let start = self.position(from).ok_or(Error::UnknownPlace(from))?;
        let end = self.position(to).ok_or(Error::UnknownPlace(to))?;
        let edges = &mut self.edges[from];
        if let Err(index) = edges.binary_search_by_key(&(to as u32), |edge| edge.to)
            && from != to
        {
            check_limit("edges from one place", edges.len() + 1, Self::MAX_EDGES)?;
            edges
                .insert(index, Edge { to: to as u32, length: distance(start, end), is_open: true });
        }
        Ok(())
    }

    /// Opens or closes the edges between two places, as for a door. Does nothing if there are none.
    pub fn set_edge_open(&mut self, a: usize, b: usize, open: bool) {
        for (from, to) in [(a, b), (b, a)] {
            let edges = self.edges.get_mut(from).into_iter().flatten();
            for edge in edges.filter(|edge| edge.to as usize == to) {
                edge.is_open = open;
            }
        }
    }

    /// Opens or closes every edge whose two ends satisfy `is_affected`, such as those that cross a
    /// doorway.
    pub fn set_edges_open_where(
        &mut self,
        open: bool,
        mut is_affected: impl FnMut(Point<D>, Point<D>) -> bool,
    ) {
        for (&from, edges) in self.points.iter().zip(&mut self.edges) {
            for edge in edges {
                if is_affected(from, self.points[edge.to as usize]) {
                    edge.is_open = open;
                }
            }
        }
    }

    /// Opens or closes a place, as when a crate stands on it. No path enters a closed place, and no
    /// query returns it. Does nothing if `place` is out of range.
    pub fn set_open(&mut self, place: usize, open: bool) {
        if let Some(is_open) = self.is_open.get_mut(place) {
            *is_open = open;
        }
    }

    /// The position of every place, by index.
    pub fn points(&self) -> &[Point<D>] {
        &self.points
    }

    /// The open place nearest to a point by straight distance, whatever the walls. Of equally near
    /// places, the first is chosen.
    pub fn nearest(&self, point: impl Into<[f32; D]>) -> Option<usize> {
        self.place_at(point.into().into())
    }

    #[cfg(feature = "serde")]
    fn save(&self) -> Vec<SavedPlace<D>> {
        let saved = |place: usize| SavedPlace {
            position: self.points[place],
            is_open: self.is_open[place],
            edges: self.edges[place].iter().map(|edge| (edge.to, edge.is_open)).collect(),
        };
        (0..self.points.len()).map(saved).collect()
    }

    #[cfg(feature = "serde")]
    fn load(saved: Vec<SavedPlace<D>>) -> Result<Self, Error> {
        let mut places = Self::unconnected(saved.iter().map(|place| place.position).collect())?;
        for (from, place) in saved.iter().enumerate() {
            places.is_open[from] = place.is_open;
            for &(to, _) in &place.edges {
                places.add_one_way_edge(from, to as usize)?;
            }
            for edge in &mut places.edges[from] {
                edge.is_open = place.edges.contains(&(edge.to, true));
            }
        }
        Ok(places)
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct SavedPlace<const D: usize> {
    position: Point<D>,
    is_open: bool,
    /// The destination of each edge, and whether the edge is open.
    edges: Vec<(u32, bool)>,
}

versioned!(Places<D>, D);

impl<const D: usize> Sealed for Places<D> {
    fn as_grid(&self) -> Option<&Grid> {
        None
    }
}

impl<const D: usize> Space<D> for Places<D> {
    fn place_count(&self) -> usize {
        self.points.len()
    }

    fn position(&self, place: usize) -> Option<Point<D>> {
        self.points.get(place).copied()
    }

    fn is_place_open(&self, place: usize) -> bool {
        self.is_open.get(place) == Some(&true)
    }

    fn place_at(&self, point: Point<D>) -> Option<usize> {
        check_coordinates("a position", &array(&point.coords)).ok()?;
        let mut nearest: Option<(f32, usize)> = None;
        let mut radius = self.spacing;
        // No two valid points are further apart than 4 × MAX_COORDINATE.
        while nearest.is_none() && radius < 16.0 * MAX_COORDINATE {
            self.visit_within(point, radius, &mut |place, position| {
                let candidate = (distance_squared(point, position), place);
                if nearest.is_none_or(|nearest| candidate < nearest) {
                    nearest = Some(candidate);
                }
            });
            radius *= 3.0;
        }
        nearest.map(|(_, place)| place)
    }

    fn visit_within(&self, centre: Point<D>, radius: f32, visit: &mut dyn FnMut(usize, Point<D>)) {
        if radius < 0.0 {
            return;
        }
        self.index.visit_near(array(&centre.coords), radius, |entries| {
            for entry in entries {
                let position = self.index.point(entry).into();
                let place = self.index.keys[entry] as usize;
                if distance_squared(centre, position) <= radius * radius && self.is_open[place] {
                    visit(place, position);
                }
            }
        });
    }

    #[inline]
    fn visit_neighbours(&self, place: usize, mut visit: impl FnMut(usize, f32)) {
        for edge in self.edges.get(place).into_iter().flatten() {
            if edge.is_open && self.is_open[edge.to as usize] {
                visit(edge.to as usize, edge.length);
            }
        }
    }
}
