//! Hub labels for a graph that does not change.

use std::ops::Deref;

use petgraph::Undirected;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, NodeIndexable};

use crate::hubs::{Builder, Hubs, Link, Route};
use crate::outcome::Ending;
use crate::{Error, Outcome};

/// Hub labels for an undirected graph, from which a query is answered exactly and with no search.
/// Nodes go by their petgraph index.
///
/// An index holds the graph that it was built for, so it cannot go stale. `G` is a reference, or a
/// `Box` or an `Arc` for an index that is stored in a struct or an ECS.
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
///
/// The compiler refuses a query after an edit. Build a new index, with an [`IndexBuilder`] if that
/// must fit in frames, and use [`astar`](super::astar) until it is ready.
///
/// ```compile_fail,E0502
/// # use ai_pathing::graph::{Index, IndexSearch};
/// # use ai_pathing::petgraph::graph::UnGraph;
/// let mut roads = UnGraph::<(), f32>::from_edges([(0, 1, 2.0)]);
/// let index = Index::new(&roads, |road| *road.weight()).unwrap();
/// roads.clear_edges();
/// let stale = index.find_path(0, 1, &mut IndexSearch::default()).found().is_some();
/// ```
#[derive(Clone, Debug)]
pub struct Index<G> {
    graph: G,
    fingerprint: u64,
    count: usize,
    hubs: Hubs,
}

/// Builds an [`Index`] over several frames.
///
/// ```
/// use ai_pathing::graph::IndexBuilder;
/// use ai_pathing::petgraph::graph::UnGraph;
///
/// let roads = Box::new(UnGraph::<(), f32>::from_edges([(0, 1, 2.0), (1, 2, 2.5)]));
/// let mut builder = IndexBuilder::new(roads, |road| *road.weight())?;
/// let index = loop {
///     if let Some(index) = builder.build_within(&mut 2_000)? {
///         break index;
///     }
/// };
/// assert_eq!(index.graph().edge_count(), 2);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct IndexBuilder<G> {
    /// The index without its labels, until it is handed over.
    index: Option<Index<G>>,
    labels: Builder,
}

/// Scratch space for queries on any [`Index`]. Once warm, a query allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct IndexSearch {
    route: Route,
    points: Vec<usize>,
}

impl<G: Deref> IndexBuilder<G>
where
    for<'g> &'g G::Target: IntoEdgeReferences + NodeIndexable + GraphProp<EdgeType = Undirected>,
{
    /// Reads the cost of every edge, and does no other work yet.
    ///
    /// # Errors
    /// As for [`Index::new`].
    pub fn new<C: Into<f64>>(
        graph: G,
        cost: impl Fn(<&G::Target as IntoEdgeReferences>::EdgeRef) -> C,
    ) -> Result<Self, Error> {
        let (count, links, fingerprint) = describe(&*graph, cost)?;
        let index = Index { graph, fingerprint, count, hubs: Hubs::default() };
        Ok(Self { index: Some(index), labels: Builder::new(count, links)? })
    }
}

impl<G> IndexBuilder<G> {
    /// Works until the budget is spent, at about one unit for each node settled. The call that
    /// finishes returns the index; any later call returns `None`.
    ///
    /// # Errors
    /// If the labels outgrow their limit of 40 million entries.
    pub fn build_within(&mut self, budget: &mut u32) -> Result<Option<Index<G>>, Error> {
        let Some(hubs) = self.labels.work(budget)? else { return Ok(None) };
        Ok(self.index.take().map(|index| Index { hubs, ..index }))
    }
}

impl<G: Deref> Index<G>
where
    for<'g> &'g G::Target: IntoEdgeReferences + NodeIndexable + GraphProp<EdgeType = Undirected>,
{
    /// Builds the labels, reading each edge's cost once. This is work for a loading screen or a build
    /// step; [`IndexBuilder`] spreads it over frames.
    ///
    /// # Errors
    /// If a cost is negative, NaN or infinite, or the graph or its labels are too large.
    pub fn new<C: Into<f64>>(
        graph: G,
        cost: impl Fn(<&G::Target as IntoEdgeReferences>::EdgeRef) -> C,
    ) -> Result<Self, Error> {
        let (count, links, fingerprint) = describe(&*graph, cost)?;
        Ok(Self { graph, fingerprint, count, hubs: Hubs::new(count, &links)? })
    }

    /// Reads a cache.
    ///
    /// # Errors
    /// If the cache is damaged, of another version, or for another graph or other costs.
    pub fn from_bytes<C: Into<f64>>(
        bytes: &[u8],
        graph: G,
        cost: impl Fn(<&G::Target as IntoEdgeReferences>::EdgeRef) -> C,
    ) -> Result<Self, Error> {
        let (count, links, fingerprint) = describe(&*graph, cost)?;
        let hubs = Hubs::from_bytes(bytes, fingerprint, count, &links)?;
        Ok(Self { graph, fingerprint, count, hubs })
    }
}

impl<G> Index<G> {
    /// The graph that it answers for.
    pub fn graph(&self) -> &G {
        &self.graph
    }

    /// Drops the labels and gives the graph back, to be edited.
    pub fn into_graph(self) -> G {
        self.graph
    }

    /// Whether a graph has the very edges and costs that the index was built from. Use it when costs
    /// come from outside the graph, or the game edits a copy of the graph. It reads every edge.
    pub fn is_for<H, C: Into<f64>>(&self, graph: H, cost: impl Fn(H::EdgeRef) -> C) -> bool
    where
        H: IntoEdgeReferences + NodeIndexable,
    {
        describe(graph, cost).is_ok_and(|(_, _, fingerprint)| fingerprint == self.fingerprint)
    }

    /// The index as a cache file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.hubs.to_bytes(self.fingerprint)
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
