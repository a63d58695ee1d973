//! A* and Dijkstra's algorithm on any petgraph graph.

use std::hash::Hash;

use petgraph::visit::{EdgeRef, IntoEdges, IntoNodeIdentifiers};

use super::Search;
use crate::Outcome;

/// The cheapest path between two nodes of a petgraph graph, directed or not.
///
/// `estimate` must never exceed the true cost from a node to the goal; the nearer it comes, the less
/// is searched. `cost` is asked anew on every query, so it may depend on who is asking.
///
/// ```
/// use ai_pathing::graph::{Search, astar};
/// use ai_pathing::petgraph::graph::UnGraph;
///
/// let roads = UnGraph::<(), f32>::from_edges([(0, 1, 2.0), (1, 2, 2.5), (0, 2, 5.0)]);
/// let mut search = Search::new();
/// let outcome = astar(&roads, 0.into(), 2.into(), |road| *road.weight(), |_| 0.0, &mut search);
/// assert_eq!(outcome.found().map(|path| path.cost), Some(4.5));
/// ```
pub fn astar<G, C>(
    graph: G,
    start: G::NodeId,
    goal: G::NodeId,
    cost: impl Fn(G::EdgeRef) -> C,
    mut estimate: impl FnMut(G::NodeId) -> C,
    search: &mut Search<G::NodeId>,
) -> Outcome<'_, G::NodeId>
where
    G: IntoEdges + IntoNodeIdentifiers<NodeId: Eq + Hash>,
    C: Into<f64>,
{
    search.begin(start);
    let successors = |&node: &G::NodeId| graph.edges(node).map(|edge| (edge.target(), cost(edge)));
    let lacks = |node: G::NodeId| graph.node_identifiers().all(|other| other != node);
    match search.run(
        &mut crate::unlimited(),
        successors,
        |&node| estimate(node),
        |&node| node == goal,
    ) {
        Outcome::Unreachable | Outcome::AlreadyThere(_) if lacks(start) => Outcome::StartOutside,
        Outcome::Unreachable if lacks(goal) => Outcome::GoalOutside,
        outcome => outcome,
    }
}

/// Dijkstra's algorithm: the path to the nearest node that `is_goal`. If none is, then every node
/// that can be reached has been, and [`Search::path_to`] gives the way to any of them.
pub fn dijkstra<G, C>(
    graph: G,
    start: G::NodeId,
    mut is_goal: impl FnMut(G::NodeId) -> bool,
    cost: impl Fn(G::EdgeRef) -> C,
    search: &mut Search<G::NodeId>,
) -> Outcome<'_, G::NodeId>
where
    G: IntoEdges<NodeId: Eq + Hash>,
    C: Into<f64>,
{
    search.begin(start);
    search.run(
        &mut crate::unlimited(),
        |&node| graph.edges(node).map(|edge| (edge.target(), cost(edge).into())),
        |_| 0.0,
        |&node| is_goal(node),
    )
}
