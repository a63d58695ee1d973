//! Points that a designer has placed, and straight links between them.

use nalgebra::Point;
use petgraph::graph::{NodeIndex, UnGraph};

use super::Search;
use crate::error::check_limit;
use crate::{Error, Map, Outcome};

/// The most waypoints that can be linked by sight, which looks at every pair.
const MAX_LINKED: usize = 20_000;

/// A waypoint graph in two or three dimensions. A waypoint's number is its position in the list
/// that it was made from, and a link costs its length.
///
/// ```
/// use ai_pathing::graph::{Search, Waypoints};
///
/// let yard = Waypoints::new([[0.0, 0.0], [3.0, 4.0], [6.0, 0.0]], [(0, 1), (1, 2)])?;
/// let [start, goal] = [[0.5, 0.0], [7.0, 1.0]].map(|place| yard.nearest(place, |_| true).unwrap());
/// assert_eq!(yard.find_path(start, goal, &mut Search::new()).found().map(|path| path.cost), Some(10.0));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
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
    /// Waypoints with the given two-way links.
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
            point
                .iter()
                .all(|x| x.is_finite())
                .then(|| graph.add_node(Point::from(point)))
                .ok_or_else(|| refuse(number, "is not finite"))?;
        }
        for (a, b) in links {
            if a.max(b) >= graph.node_count() {
                return Err(refuse(a.max(b), "is linked to, but does not exist"));
            }
            let [a, b] = [a, b].map(NodeIndex::new);
            graph.add_edge(a, b, distance(graph[a], graph[b]));
        }
        Ok(Self { graph })
    }

    /// Up to 20,000 waypoints, with a link between each two that are within `reach` and `visible`.
    pub fn linked_by_sight(
        points: impl IntoIterator<Item = impl Into<[f32; D]>>,
        reach: f32,
        mut visible: impl FnMut(Point<f32, D>, Point<f32, D>) -> bool,
    ) -> Result<Self, Error> {
        let points: Vec<Point<f32, D>> =
            points.into_iter().map(|point| point.into().into()).collect();
        check_limit("waypoints linked by sight", points.len(), MAX_LINKED)?;
        let pairs = (0..points.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let links = pairs.filter(|&(a, b)| {
            distance(points[a], points[b]) <= reach.into() && visible(points[a], points[b])
        });
        Self::new(points.iter().copied(), links)
    }

    /// The graph, to draw it or to build an [`Index`](super::Index) on.
    pub fn graph(&self) -> &UnGraph<Point<f32, D>, f64> {
        &self.graph
    }

    /// Where a waypoint is.
    pub fn point(&self, number: usize) -> Option<Point<f32, D>> {
        self.graph.raw_nodes().get(number).map(|node| node.weight)
    }

    /// The nearest waypoint that is accepted, such as by a test of line of sight.
    pub fn nearest(
        &self,
        place: impl Into<[f32; D]>,
        mut accept: impl FnMut(Point<f32, D>) -> bool,
    ) -> Option<usize> {
        let (place, mut best) = (Point::from(place.into()), (f64::INFINITY, None));
        for (number, &point) in self.graph.node_weights().enumerate() {
            if distance(place, point) < best.0 && accept(point) {
                best = (distance(place, point), Some(number));
            }
        }
        best.1
    }

    /// The shortest path between two waypoints, as their numbers.
    pub fn find_path<'s>(
        &self,
        start: usize,
        goal: usize,
        search: &'s mut Search<usize>,
    ) -> Outcome<'s, usize> {
        search.begin(start);
        self.resume(&(start, goal, ()), search, &mut crate::unlimited())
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
        use petgraph::visit::EdgeRef;
        let (Some(_), Some(target)) = (self.point(start), self.point(goal)) else {
            return if self.point(start).is_none() {
                Outcome::StartOutside
            } else {
                Outcome::GoalOutside
            };
        };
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
