//! A* over whatever a closure lists as a node's successors.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::frontier::Frontier;
use crate::outcome::Ending;
use crate::{Explanation, Outcome, Path, Technique};

/// The most nodes that one search reaches. Past it the outcome is [`Outcome::OutOfNodes`], so that a
/// search of an endless graph ends.
pub const MAX_NODES: usize = 1 << 24;

/// A search over nodes of any type, with its scratch space: hexes, floors and stairs, or the nodes of
/// a petgraph graph. Reuse it, and once warm it allocates nothing.
///
/// ```
/// use ai_pathing::graph::Search;
///
/// // An endless hex map in axial coordinates, with one rock.
/// let neighbours = |&(q, r): &(i32, i32)| {
///     let all = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)].map(|(dq, dr)| (q + dq, r + dr));
///     all.into_iter().filter(|&hex| hex != (1, 0)).map(|hex| (hex, 1.0))
/// };
/// let distance = |&(q, r): &(i32, i32)| f64::from((q - 2).abs().max(r.abs()).max((q + r - 2).abs()));
/// let mut search = Search::new();
/// search.begin((0, 0));
/// let outcome = search.run(&mut 100, neighbours, distance, |&hex| hex == (2, 0));
/// assert_eq!(outcome.found().map(|path| path.cost), Some(3.0));
/// ```
#[derive(Clone, Debug)]
pub struct Search<N> {
    /// Every node reached, numbered in the order of reaching. The start is first.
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
    ending: Ending<u32>,
    /// The node at which the path ends, after the bits of its estimate.
    closest: (u64, u32),
    expanded: u32,
}

impl<N> Default for Search<N> {
    fn default() -> Self {
        let progress = Progress {
            frontier: Frontier::default(),
            ending: Ending::StartOutside,
            closest: (0, 0),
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

    /// Drops the search in hand, and takes a new start. No work is done until it is [run](Self::run).
    pub fn begin(&mut self, start: N) {
        self.nodes.clear();
        self.nodes.insert(start);
        let Progress { frontier, ending, closest, expanded } = &mut self.progress;
        (*ending, *closest, *expanded) = (Ending::OutOfBudget, (u64::MAX, 0), 0);
        frontier.clear();
        frontier.reserve(1);
        frontier.push(0, 0, 0.0, 0.0);
    }

    /// Works toward the nearest node that `is_goal`, at one unit of budget for each node expanded.
    ///
    /// `successors` lists a node's neighbours with the cost of going to each; infinity forbids one,
    /// and a negative or NaN cost is [`Outcome::BadCost`]. `estimate` must never exceed the true cost
    /// to a goal; 0 is always safe, and makes this Dijkstra's algorithm.
    ///
    /// The graph may change between calls. A path from an earlier call's work is checked against
    /// `successors`, and if it is cut the search starts over. An edge that is added behind the
    /// search's front goes unseen, so after such a change [`begin`](Self::begin) again.
    pub fn run<C: Into<f64>, E: Into<f64>, I: IntoIterator<Item = (N, C)>>(
        &mut self,
        budget: &mut u32,
        mut successors: impl FnMut(&N) -> I,
        mut estimate: impl FnMut(&N) -> E,
        mut is_goal: impl FnMut(&N) -> bool,
    ) -> Outcome<'_, N> {
        let mut resumed = self.progress.expanded > 0;
        loop {
            while self.progress.ending == Ending::OutOfBudget && *budget > 0 {
                self.expand(budget, &mut successors, &mut estimate, &mut is_goal);
            }
            let ending = match self.progress.ending {
                Ending::Found => Ending::Found,
                // Version 0.1.0 saved a search that was out of nodes as `Partial`.
                Ending::OutOfNodes | Ending::Partial => Ending::OutOfNodes,
                Ending::OutOfBudget => Ending::OutOfBudget,
                Ending::BadCost(node) => {
                    return Outcome::BadCost(self.nodes[node as usize].clone());
                }
                Ending::StartOutside => return Outcome::StartOutside,
                _ => return Outcome::Unreachable,
            };
            let mut cost = self.trace(self.progress.closest.1);
            if std::mem::take(&mut resumed) {
                let length = self.points.len();
                cost = self.walk(&mut successors);
                if self.points.len() < length && !matches!(ending, Ending::OutOfBudget) {
                    self.begin(self.nodes[0].clone());
                    continue;
                }
            }
            return ending.with(&self.points, cost);
        }
    }

    /// The cheapest path found so far to a node that the search has reached.
    pub fn path_to(&mut self, node: &N) -> Option<Path<'_, N>> {
        let cost = self.trace(self.nodes.get_index_of(node)? as u32);
        Some(Path { points: &self.points, cost, links: &[] })
    }

    /// Each node reached, with its cost so far and whether it is expanded.
    pub fn reached(&self) -> impl Iterator<Item = (&N, f64, bool)> {
        let frontier = &self.progress.frontier;
        frontier
            .reached()
            .map(|(node, closed)| (&self.nodes[node as usize], frontier.cost(node), closed))
    }

    /// How much has been searched.
    pub fn explain(&self) -> Explanation {
        Explanation {
            technique: Technique::AStar,
            reason: "no routes are prepared",
            expanded: self.progress.expanded,
        }
    }

    fn expand<C: Into<f64>, E: Into<f64>, I: IntoIterator<Item = (N, C)>>(
        &mut self,
        budget: &mut u32,
        successors: &mut impl FnMut(&N) -> I,
        estimate: &mut impl FnMut(&N) -> E,
        is_goal: &mut impl FnMut(&N) -> bool,
    ) {
        let Progress { frontier, ending, closest, expanded } = &mut self.progress;
        let Some(node) = frontier.pop() else { return *ending = Ending::Unreachable };
        (*budget, *expanded) = (*budget - 1, expanded.saturating_add(1));
        // A negative or NaN estimate says nothing, and counts as 0.
        let mut left = |node: &N| {
            Some(estimate(node).into())
                .filter(|&left| left > 0.0)
                .map_or(0.0, |left: f64| left.min(1e300))
        };
        let here = &self.nodes[node as usize];
        if is_goal(here) {
            return (*ending, *closest) = (Ending::Found, (0, node));
        }
        *closest = (left(here).to_bits(), node).min(*closest);
        for (next, step) in successors(here) {
            let (step, count) = (step.into(), self.nodes.len());
            let cost = frontier.cost(node) + step;
            if cost > 1e300 {
                continue;
            } else if count >= self.node_limit && !self.nodes.contains(&next) {
                return *ending = Ending::OutOfNodes;
            }
            let next = self.nodes.insert_full(next).0 as u32;
            frontier.reserve(count + 1);
            if step < 0.0 || step.is_nan() {
                if !frontier.has_reached(next) {
                    frontier.push(next, node, frontier.cost(node), 0.0);
                }
                return *ending = Ending::BadCost(next);
            }
            // A closed node opens again if need be, so an estimate need not be consistent.
            if frontier.undercuts(next, cost) {
                frontier.push(next, node, cost, left(&self.nodes[next as usize]));
            }
        }
    }

    /// Fills `points` with the way to a node, and gives its cost.
    fn trace(&mut self, end: u32) -> f64 {
        self.points.clear();
        self.points.extend(
            self.progress.frontier.ancestry(end).map(|node| self.nodes[node as usize].clone()),
        );
        self.points.reverse();
        self.progress.frontier.cost(end)
    }

    /// Cuts `points` at the first step that `successors` does not offer, and gives the cost to there.
    fn walk<C: Into<f64>, I: IntoIterator<Item = (N, C)>>(
        &mut self,
        successors: &mut impl FnMut(&N) -> I,
    ) -> f64 {
        let step = |hop: &[N]| {
            let costs = successors(&hop[0])
                .into_iter()
                .filter(|(next, _)| *next == hop[1])
                .map(|(_, cost)| cost.into());
            costs.filter(|cost| (0.0..f64::INFINITY).contains(cost)).reduce(f64::min)
        };
        let (length, cost) = self
            .points
            .windows(2)
            .map_while(step)
            .fold((1, 0.0), |(length, sum), cost| (length + 1, sum + cost));
        self.points.truncate(length);
        cost
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Ending, Hash, Progress, Search};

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
            let Progress { frontier, ending, closest, .. } = &search.progress;
            let end = if let Ending::BadCost(node) = ending { *node } else { closest.1 };
            let sound = frontier.reached().map(|(node, _)| node as usize).eq(0..search.nodes.len())
                && (frontier.has_reached(end) || *ending == Ending::StartOutside);
            if sound {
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
    fn the_node_limit_has_its_own_outcome_and_spares_a_graph_that_fits() {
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
