//! Time-sliced A* on an implicit graph, whose edges a closure lists.
//!
//! Nodes of any hashable type are numbered in the order in which they are discovered, so that the
//! numbered [`Frontier`] can hold the open and closed sets.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::frontier::{Closest, Frontier};
use crate::outcome::Status;
use crate::{Explanation, Outcome, Path, Technique};

/// The most nodes that one search discovers. Beyond that the outcome is [`Outcome::OutOfNodes`], so
/// a search of an infinite graph still ends.
pub const MAX_NODES: usize = 1 << 24;

/// Costs above this count as infinite, and heuristics are clamped to it, so that `g + h` stays
/// finite.
const MAX_COST: f64 = 1e300;

/// A* search over nodes of any type, such as hexes, floors or the nodes of a petgraph graph. It
/// holds its own scratch space: reuse it, and it allocates nothing once warm.
///
/// ```
/// use ai_pathing::graph::Search;
///
/// // An infinite hex map in axial coordinates, with one rock.
/// let neighbours = |&(q, r): &(i32, i32)| {
///     let steps = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)];
///     let hexes = steps.map(|(dq, dr)| (q + dq, r + dr));
///     hexes.into_iter().filter(|&hex| hex != (1, 0)).map(|hex| (hex, 1.0))
/// };
/// let heuristic = |&(q, r): &(i32, i32)| (q - 2).abs().max(r.abs()).max((q + r - 2).abs());
/// let mut search = Search::new();
/// search.begin((0, 0));
/// let outcome = search.run(&mut 100, neighbours, heuristic, |&hex| hex == (2, 0));
/// assert_eq!(outcome.found().map(|path| path.cost), Some(3.0));
/// ```
#[doc(alias("AStar", "A*", "hex"))]
#[derive(Clone, Debug)]
pub struct Search<N> {
    /// Every discovered node. A node's position is its number in the frontier, and the start is 0.
    nodes: IndexSet<N, FxBuildHasher>,
    progress: Progress,
    points: Vec<N>,
    /// [`MAX_NODES`], except in the test of that limit.
    node_limit: usize,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Progress {
    frontier: Frontier,
    #[cfg_attr(feature = "serde", serde(rename = "ending"))]
    status: Status<u32>,
    /// The goal once it is found, and until then the expanded node with the lowest heuristic.
    closest: Closest,
    expanded: u32,
}

impl<N> Default for Search<N> {
    fn default() -> Self {
        let progress = Progress {
            frontier: Frontier::default(),
            status: Status::StartOutside,
            closest: Closest::at_goal(0),
            expanded: 0,
        };
        Self { nodes: IndexSet::default(), progress, points: Vec::new(), node_limit: MAX_NODES }
    }
}

impl<N: Clone + Eq + Hash> Search<N> {
    /// Empty scratch space.
    pub fn new() -> Self {
        Self::default()
    }

    /// Discards the current search and sets a new start. No work is done until [`run`](Self::run)
    /// is called.
    pub fn begin(&mut self, start: N) {
        self.nodes.clear();
        self.nodes.insert(start);
        let progress = &mut self.progress;
        progress.status = Status::OutOfBudget;
        progress.closest = Closest::unmeasured(0);
        progress.expanded = 0;
        progress.frontier.clear();
        progress.frontier.reserve(1);
        progress.frontier.push(0, 0, 0.0, 0.0);
    }

    /// Searches for the nearest node that `is_goal`, at one unit of budget for each node expanded.
    /// Call it again while the outcome is [`Outcome::OutOfBudget`].
    ///
    /// `successors` lists a node's neighbours, each with the cost of the edge. An infinite cost
    /// forbids the edge, and a negative or NaN cost ends the search with [`Outcome::BadCost`].
    ///
    /// `heuristic` must be admissible: never above the true cost to a goal. It need not be
    /// consistent. Zero is always admissible, and gives Dijkstra's algorithm. A negative or NaN
    /// heuristic counts as zero.
    ///
    /// Edges may be removed between calls: the path is checked against `successors`, and the search
    /// restarts if the path is broken. After adding an edge, call [`begin`](Self::begin) again,
    /// since a node's successors are read only when the node is expanded.
    pub fn run<C: Into<f64>, E: Into<f64>, I: IntoIterator<Item = (N, C)>>(
        &mut self,
        budget: &mut u32,
        mut successors: impl FnMut(&N) -> I,
        mut heuristic: impl FnMut(&N) -> E,
        mut is_goal: impl FnMut(&N) -> bool,
    ) -> Outcome<'_, N> {
        let mut graph_may_have_changed = self.progress.expanded > 0;
        loop {
            while self.progress.status == Status::OutOfBudget && *budget > 0 {
                self.expand_next(budget, &mut successors, &mut heuristic, &mut is_goal);
            }
            let status = match self.progress.status {
                Status::Found => Status::Found,
                // Version 0.1.0 saved a search that was out of nodes as `Partial`.
                Status::OutOfNodes | Status::Partial => Status::OutOfNodes,
                Status::OutOfBudget => Status::OutOfBudget,
                Status::BadCost(node) => {
                    return Outcome::BadCost(self.nodes[node as usize].clone());
                }
                Status::StartOutside => return Outcome::StartOutside,
                _ => return Outcome::Unreachable,
            };
            let mut cost = self.reconstruct_path(self.progress.closest.node());
            if graph_may_have_changed {
                graph_may_have_changed = false;
                let length = self.points.len();
                cost = self.truncate_at_missing_edge(&mut successors);
                if self.points.len() < length && !matches!(status, Status::OutOfBudget) {
                    self.begin(self.nodes[0].clone());
                    continue;
                }
            }
            return status.with_points(&self.points, cost);
        }
    }

    /// The best path found so far to a node, or `None` if the search has not reached that node. The
    /// path is the shortest once the node is expanded.
    pub fn path_to(&mut self, node: &N) -> Option<Path<'_, N>> {
        let cost = self.reconstruct_path(self.nodes.get_index_of(node)? as u32);
        Some(Path { points: &self.points, cost, links: &[] })
    }

    /// For a debug view: each node in the open or closed set, with its cost from the start and
    /// whether it has been expanded.
    pub fn reached(&self) -> impl Iterator<Item = (&N, f64, bool)> {
        let frontier = &self.progress.frontier;
        frontier
            .reached()
            .map(|(node, closed)| (&self.nodes[node as usize], frontier.cost(node), closed))
    }

    /// The algorithm, and the number of nodes expanded so far.
    pub fn explain(&self) -> Explanation {
        Explanation {
            technique: Technique::AStar,
            reason: "nothing is precomputed",
            expanded: self.progress.expanded,
        }
    }

    /// Expands the open node with the lowest `f`, and sets the status if that ends the search.
    fn expand_next<C: Into<f64>, E: Into<f64>, I: IntoIterator<Item = (N, C)>>(
        &mut self,
        budget: &mut u32,
        successors: &mut impl FnMut(&N) -> I,
        heuristic: &mut impl FnMut(&N) -> E,
        is_goal: &mut impl FnMut(&N) -> bool,
    ) {
        let Progress { frontier, status, closest, expanded } = &mut self.progress;
        let Some(node) = frontier.pop() else {
            *status = Status::Unreachable;
            return;
        };
        *budget -= 1;
        *expanded = expanded.saturating_add(1);
        let mut clamped_heuristic = |node: &N| {
            let value: f64 = heuristic(node).into();
            if value > 0.0 { value.min(MAX_COST) } else { 0.0 }
        };
        let current = &self.nodes[node as usize];
        if is_goal(current) {
            *status = Status::Found;
            *closest = Closest::at_goal(node);
            return;
        }
        *closest = Closest::new(clamped_heuristic(current), node).min(*closest);

        for (successor, edge_cost) in successors(current) {
            let edge_cost: f64 = edge_cost.into();
            let cost = frontier.cost(node) + edge_cost;
            if cost > MAX_COST {
                continue;
            }
            let node_count = self.nodes.len();
            if node_count >= self.node_limit && !self.nodes.contains(&successor) {
                *status = Status::OutOfNodes;
                return;
            }
            let next = self.nodes.insert_full(successor).0 as u32;
            frontier.reserve(node_count + 1);
            if edge_cost < 0.0 || edge_cost.is_nan() {
                // A save requires every numbered node to be in the frontier.
                if !frontier.has_reached(next) {
                    frontier.push(next, node, frontier.cost(node), 0.0);
                }
                *status = Status::BadCost(next);
                return;
            }
            // Closed nodes are reopened, so that the heuristic need not be consistent.
            if frontier.improves_or_reopens(next, cost) {
                frontier.push(next, node, cost, clamped_heuristic(&self.nodes[next as usize]));
            }
        }
    }

    /// Fills `points` with the path to a node, and returns its cost.
    fn reconstruct_path(&mut self, end: u32) -> f64 {
        let frontier = &self.progress.frontier;
        self.points.clear();
        self.points.extend(frontier.ancestors(end).map(|node| self.nodes[node as usize].clone()));
        self.points.reverse();
        frontier.cost(end)
    }

    /// Truncates `points` before the first edge that `successors` no longer lists, and returns the
    /// current cost of what remains.
    fn truncate_at_missing_edge<C: Into<f64>, I: IntoIterator<Item = (N, C)>>(
        &mut self,
        successors: &mut impl FnMut(&N) -> I,
    ) -> f64 {
        let mut length = 1;
        let mut total = 0.0;
        for edge in self.points.windows(2) {
            // There may be parallel edges, of which the cheapest counts.
            let cheapest = successors(&edge[0])
                .into_iter()
                .filter(|(next, _)| *next == edge[1])
                .map(|(_, cost)| cost.into())
                .filter(|cost| (0.0..f64::INFINITY).contains(cost))
                .reduce(f64::min);
            let Some(cost) = cheapest else { break };
            length += 1;
            total += cost;
        }
        self.points.truncate(length);
        total
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Hash, Progress, Search, Status};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<N, P> {
        V1 { nodes: Vec<N>, progress: P },
    }

    impl<N: Serialize> Serialize for Search<N> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved::V1 { nodes: self.nodes.iter().collect(), progress: &self.progress }
                .serialize(serializer)
        }
    }

    impl<'de, N: Deserialize<'de> + Eq + Hash> Deserialize<'de> for Search<N> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::<N, Progress>::V1 { nodes, progress } = Saved::deserialize(deserializer)?;
            let search = Self { nodes: nodes.into_iter().collect(), progress, ..Self::default() };
            let Progress { frontier, status, closest, .. } = &search.progress;
            let end = if let Status::BadCost(node) = status { *node } else { closest.node() };
            let is_consistent =
                frontier.reached().map(|(node, _)| node as usize).eq(0..search.nodes.len())
                    && (frontier.has_reached(end) || *status == Status::StartOutside);
            if is_consistent {
                Ok(search)
            } else {
                Err(D::Error::custom("the search's nodes do not match its frontier"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_graph_over_the_node_limit_gives_out_of_nodes() {
        let mut search = Search { node_limit: 10, ..Search::new() };
        for (nodes, fits) in [(10, true), (11, false)] {
            let ring = |&node: &u32| [((node + 1) % nodes, 1.0)];
            search.begin(0);
            let outcome = search.run(&mut 99, ring, |&node| 99 - node, |_| false);
            assert!(outcome.is_final() && outcome.found().is_none());
            if fits {
                assert_eq!(outcome, Outcome::Unreachable);
            } else {
                assert!(matches!(outcome, Outcome::OutOfNodes(path) if path.cost == 9.0));
            }
        }
    }
}
