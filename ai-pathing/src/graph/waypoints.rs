//! Waypoint graphs: points that a designer has placed, joined by straight edges. Searches use A*
//! with the Euclidean distance as the heuristic.

use nalgebra::Point;
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::visit::EdgeRef;

use super::Search;
use crate::error::check_limit;
use crate::{Error, Map, Outcome, unlimited};

/// The most waypoints that can be linked by line of sight, which may have to test every pair.
const MAX_LINKED: usize = 20_000;

/// A waypoint graph in two or three dimensions. A waypoint's number is its index in the list that
/// the graph was made from. A link between two waypoints costs its length.
///
/// ```
/// use ai_pathing::graph::{Search, Waypoints};
///
/// let yard = Waypoints::new([[0.0, 0.0], [3.0, 4.0], [6.0, 0.0]], [(0, 1), (1, 2)])?;
/// let start = yard.nearest([0.5, 0.0], |_| true).unwrap();
/// let goal = yard.nearest([7.0, 1.0], |_| true).unwrap();
/// let mut search = Search::new();
/// assert_eq!(yard.find_path(start, goal, &mut search).found().unwrap().cost, 10.0);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[doc(alias("WaypointGraph", "NavGraph", "points of visibility"))]
#[derive(Clone, Debug)]
pub struct Waypoints<const D: usize = 2> {
    graph: UnGraph<Point<f32, D>, f64>,
}

fn distance<const D: usize>(a: Point<f32, D>, b: Point<f32, D>) -> f64 {
    a.iter()
        .zip(&b.coords)
        .map(|(&a, &b)| f64::from(a) - f64::from(b))
        .map(|gap| gap * gap)
        .sum::<f64>()
        .sqrt()
}

impl<const D: usize> Waypoints<D> {
    /// A graph of `points`, with a two-way link for each pair of waypoint numbers.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a point is not finite or a link names a waypoint that does not exist.
    /// [`Error::Limit`] if there are more than [`MAX_NODES`](super::MAX_NODES) points.
    pub fn new(
        points: impl IntoIterator<Item = impl Into<[f32; D]>>,
        links: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        let refuse = |number: usize, cause: &str| Error::Invalid {
            item: format!("waypoint {number}"),
            cause: cause.into(),
        };
        let mut graph = UnGraph::default();
        for (number, point) in points.into_iter().map(Into::into).enumerate() {
            check_limit("waypoints", number + 1, super::MAX_NODES)?;
            if point.iter().any(|x| !x.is_finite()) {
                return Err(refuse(number, "is not finite"));
            }
            graph.add_node(Point::from(point));
        }
        let mut waypoints = Self { graph };
        for (a, b) in links {
            if a.max(b) >= waypoints.graph.node_count() {
                return Err(refuse(a.max(b), "is linked to, but does not exist"));
            }
            waypoints.link(a, b);
        }
        Ok(waypoints)
    }

    /// A points-of-visibility graph: it links every two waypoints that are at most `reach` world
    /// units apart and that pass the line-of-sight test `visible`.
    ///
    /// ```
    /// use ai_pathing::graph::Waypoints;
    ///
    /// let points = [[0.0, 0.0], [3.0, 0.0], [9.0, 0.0]];
    /// let yard = Waypoints::linked_by_sight(points, 7.0, |_a, _b| true)?;
    /// assert_eq!(yard.graph().edge_count(), 2);
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] if `reach` is negative or NaN. [`Error::Invalid`] if a point is not
    /// finite. [`Error::Limit`] if there are more than 20,000 points.
    pub fn linked_by_sight(
        points: impl IntoIterator<Item = impl Into<[f32; D]>>,
        reach: f32,
        mut visible: impl FnMut(Point<f32, D>, Point<f32, D>) -> bool,
    ) -> Result<Self, Error> {
        if reach < 0.0 || reach.is_nan() {
            return Err(Error::Number { name: "reach", value: reach, rule: "0 or more" });
        }
        let points: Vec<Point<f32, D>> =
            points.into_iter().map(|point| point.into().into()).collect();
        check_limit("waypoints linked by sight", points.len(), MAX_LINKED)?;
        let mut waypoints = Self::new(points.iter().copied(), [])?;

        // Sweep and prune: only points whose x is within reach need a distance test.
        let reach = f64::from(reach);
        let x = |number: usize| points[number].iter().next().map_or(0.0, |&x| f64::from(x));
        let mut by_x: Vec<usize> = (0..points.len()).collect();
        by_x.sort_unstable_by(|&a, &b| x(a).total_cmp(&x(b)));
        let mut near: Vec<usize> = Vec::new();
        for (b, &point) in points.iter().enumerate() {
            let first = by_x.partition_point(|&a| x(b) - x(a) > reach);
            let end = by_x.partition_point(|&a| x(a) - x(b) <= reach);
            near.clear();
            near.extend(
                by_x[first..end].iter().filter(|&&a| a < b && distance(points[a], point) <= reach),
            );
            // The order of the edges decides between paths of equal length.
            near.sort_unstable();
            for &a in &near {
                if visible(points[a], point) {
                    waypoints.link(a, b);
                }
            }
        }
        Ok(waypoints)
    }

    fn link(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(NodeIndex::new);
        self.graph.add_edge(a, b, distance(self.graph[a], self.graph[b]));
    }

    /// The petgraph graph, for drawing or for building an [`Index`](super::Index).
    pub fn graph(&self) -> &UnGraph<Point<f32, D>, f64> {
        &self.graph
    }

    /// The position of a waypoint, or `None` if `number` is out of range.
    pub fn point(&self, number: usize) -> Option<Point<f32, D>> {
        self.graph.raw_nodes().get(number).map(|node| node.weight)
    }

    /// The nearest waypoint that passes `accept`, which is typically a line-of-sight test. Takes
    /// time linear in the number of waypoints.
    pub fn nearest(
        &self,
        place: impl Into<[f32; D]>,
        mut accept: impl FnMut(Point<f32, D>) -> bool,
    ) -> Option<usize> {
        let place = Point::from(place.into());
        let mut nearest = None;
        let mut least = f64::INFINITY;
        for (number, &point) in self.graph.node_weights().enumerate() {
            let distance = distance(place, point);
            if distance < least && accept(point) {
                nearest = Some(number);
                least = distance;
            }
        }
        nearest
    }

    /// The shortest path between two waypoints, as waypoint numbers. To spread searches over
    /// frames, use a [`Queue`](crate::Queue).
    pub fn find_path<'s>(
        &self,
        start: usize,
        goal: usize,
        search: &'s mut Search<usize>,
    ) -> Outcome<'s, usize> {
        search.begin(start);
        self.resume(&(start, goal, ()), search, &mut unlimited())
    }
}

impl<const D: usize> Map for Waypoints<D> {
    type Place = usize;
    type Settings = ();
    type Search = Search<usize>;

    fn begin(&self, request: &(usize, usize, ()), search: &mut Search<usize>) {
        search.begin(request.0);
    }

    fn resume<'s>(
        &self,
        &(start, goal, ()): &(usize, usize, ()),
        search: &'s mut Search<usize>,
        budget: &mut u32,
    ) -> Outcome<'s, usize> {
        if self.point(start).is_none() {
            return Outcome::StartOutside;
        }
        let Some(target) = self.point(goal) else { return Outcome::GoalOutside };
        let links = |&node: &usize| {
            self.graph
                .edges(NodeIndex::new(node))
                .map(|link| (link.target().index(), *link.weight()))
        };
        search.run(
            budget,
            links,
            |&node| self.point(node).map_or(0.0, |point| distance(point, target)),
            |&node| node == goal,
        )
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Point, Waypoints};

    /// The variant's name is the format's version. Lengths are computed again on loading.
    #[derive(Serialize, Deserialize)]
    enum Saved<const D: usize> {
        V1 { points: Vec<Point<f32, D>>, links: Vec<(usize, usize)> },
    }

    impl<const D: usize> Serialize for Waypoints<D> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let points = self.graph.node_weights().copied().collect();
            let edges = self.graph.raw_edges().iter();
            let links = edges.map(|edge| (edge.source().index(), edge.target().index())).collect();
            Saved::V1 { points, links }.serialize(serializer)
        }
    }

    impl<'de, const D: usize> Deserialize<'de> for Waypoints<D> {
        fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
            let Saved::<D>::V1 { points, links } = Saved::deserialize(deserializer)?;
            Self::new(points, links).map_err(De::Error::custom)
        }
    }
}
