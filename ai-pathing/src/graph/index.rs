//! Prepared routes for a graph that stays put.

use petgraph::Undirected;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, NodeIndexable};

use crate::hubs::{Hubs, Link, Route};
use crate::outcome::Ending;
use crate::{Error, Outcome};

/// Routes prepared for an undirected graph, from which a query is answered exactly and with no
/// search. Nodes go by their petgraph index. It does not see later changes to the graph.
///
/// ```
/// use ai_pathing::graph::{Index, IndexSearch};
/// use ai_pathing::petgraph::graph::UnGraph;
///
/// let roads = UnGraph::<(), f32>::from_edges([(0, 1, 2.0), (1, 2, 2.5), (0, 2, 5.0)]);
/// let (index, mut search) = (Index::new(&roads, |road| *road.weight())?, IndexSearch::default());
/// assert_eq!(index.find_path(2, 0, &mut search).found().map(|path| path.points), Some(&[2, 1, 0][..]));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Index {
    fingerprint: u64,
    count: usize,
    hubs: Hubs,
}

/// Scratch space for queries on any [`Index`]. Once warm, a query allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct IndexSearch {
    route: Route,
    points: Vec<usize>,
}

impl Index {
    /// Prepares the routes. This is work for a loading screen or a build step, not for a frame.
    pub fn new<G, C: Into<f64>>(graph: G, cost: impl Fn(G::EdgeRef) -> C) -> Result<Self, Error>
    where
        G: IntoEdgeReferences + NodeIndexable + GraphProp<EdgeType = Undirected>,
    {
        let (count, links, fingerprint) = describe(graph, cost)?;
        Ok(Self { fingerprint, count, hubs: Hubs::new(count, &links)? })
    }

    /// The index as a cache file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.hubs.to_bytes(self.fingerprint)
    }

    /// Reads a cache. One that is damaged, of another version or for another graph is refused.
    pub fn from_bytes<G, C: Into<f64>>(
        bytes: &[u8],
        graph: G,
        cost: impl Fn(G::EdgeRef) -> C,
    ) -> Result<Self, Error>
    where
        G: IntoEdgeReferences + NodeIndexable + GraphProp<EdgeType = Undirected>,
    {
        let (count, links, fingerprint) = describe(graph, cost)?;
        Ok(Self { fingerprint, count, hubs: Hubs::from_bytes(bytes, fingerprint, count, &links)? })
    }

    /// The memory that it holds, in bytes.
    pub fn memory(&self) -> usize {
        self.hubs.memory()
    }

    /// The cheapest path between two nodes.
    pub fn find_path<'s>(
        &self,
        start: usize,
        goal: usize,
        search: &'s mut IndexSearch,
    ) -> Outcome<'s, usize> {
        if start.max(goal) >= self.count {
            return if start >= self.count { Outcome::StartOutside } else { Outcome::GoalOutside };
        }
        for (links, node) in search.route.ends.iter_mut().zip([start, goal]) {
            links.clear();
            links.push((node as u32, 0.0));
        }
        let Some(cost) = self.hubs.route(&mut search.route) else { return Outcome::Unreachable };
        search.points.clear();
        search.points.extend(
            search.route.nodes.iter().map(|&node| node as usize).take(if start == goal {
                1
            } else {
                usize::MAX
            }),
        );
        Ending::Found.with(&search.points, cost)
    }
}

/// A graph's count of nodes, its checked edges, and a hash of both.
fn describe<G: IntoEdgeReferences + NodeIndexable, C: Into<f64>>(
    graph: G,
    cost: impl Fn(G::EdgeRef) -> C,
) -> Result<(usize, Vec<Link>, u64), Error> {
    Hubs::check_size(graph.node_bound())?;
    let mut hash = xxhash_rust::xxh3::Xxh3::with_seed(graph.node_bound() as u64);
    let links = graph.edge_references().map(|edge| {
        let (a, b, cost) =
            (graph.to_index(edge.source()), graph.to_index(edge.target()), cost(edge).into() + 0.0);
        [a as u64, b as u64, cost.to_bits()]
            .iter()
            .for_each(|word| hash.update(&word.to_le_bytes()));
        if (0.0..=1e290).contains(&cost) {
            Ok((a as u32, b as u32, cost))
        } else {
            Err(Error::EdgeCost(a, b, cost))
        }
    });
    Ok((graph.node_bound(), links.collect::<Result<_, _>>()?, hash.digest()))
}
