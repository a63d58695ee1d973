//! A* and Dijkstra's algorithm on any petgraph graph.

use std::hash::Hash;

use petgraph::visit::{EdgeRef, IntoEdges, IntoNodeIdentifiers};

use super::Search;
use crate::{Outcome, unlimited};

/// A* search: the shortest path between two nodes of a petgraph graph, directed or not.
///
/// `heuristic` must be admissible: never above the true cost from a node to the goal. The closer it
/// is, the fewer nodes are expanded. `cost` is called on every query, so it may depend on the
/// agent. An infinite cost forbids an edge, and a negative or NaN cost gives [`Outcome::BadCost`].
///
/// This runs to completion. To spread a search over frames, use [`Search::run`].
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
    mut heuristic: impl FnMut(G::NodeId) -> C,
    search: &mut Search<G::NodeId>,
) -> Outcome<'_, G::NodeId>
where
    G: IntoEdges + IntoNodeIdentifiers<NodeId: Eq + Hash>,
    C: Into<f64>,
{
    search.begin(start);
    let successors = |&node: &G::NodeId| graph.edges(node).map(|edge| (edge.target(), cost(edge)));
    let lacks = |node: G::NodeId| graph.node_identifiers().all(|other| other != node);
    let is_goal = |&node: &G::NodeId| node == goal;
    // petgraph has no constant-time test for a node, so look only when a missing node could explain
    // the outcome.
    match search.run(&mut unlimited(), successors, |&node| heuristic(node), is_goal) {
        Outcome::Unreachable | Outcome::AlreadyThere(_) if lacks(start) => Outcome::StartOutside,
        Outcome::Unreachable if lacks(goal) => Outcome::GoalOutside,
        outcome => outcome,
    }
}

/// Dijkstra's algorithm: the shortest path to the nearest node that `is_goal`.
///
/// If no node is a goal, the outcome is [`Outcome::Unreachable`] and every reachable node has been
/// expanded. [`Search::path_to`] then gives the shortest path to any of them.
///
/// ```
/// use ai_pathing::graph::{Search, dijkstra};
/// use ai_pathing::petgraph::graph::UnGraph;
///
/// let roads = UnGraph::<(), f32>::from_edges([(0, 1, 2.0), (1, 2, 2.5), (0, 2, 5.0)]);
/// let mut search = Search::new();
/// assert!(dijkstra(&roads, 0.into(), |_| false, |road| *road.weight(), &mut search).is_final());
/// assert_eq!(search.path_to(&2.into()).map(|path| path.cost), Some(4.5));
/// ```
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
        &mut unlimited(),
        |&node| graph.edges(node).map(|edge| (edge.target(), cost(edge).into())),
        |_| 0.0,
        |&node| is_goal(node),
    )
}
