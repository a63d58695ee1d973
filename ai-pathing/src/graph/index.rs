//! Hub labels for a static petgraph graph. The algorithm is in [`crate::hubs`].

use std::ops::Deref;

use petgraph::Undirected;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, NodeIndexable};

use crate::hubs::{Access, HubLabels, InputEdge, LabelBuilder, LabelQuery};
use crate::outcome::Status;
use crate::{Error, Outcome, unlimited};

/// The highest edge cost. It leaves room for sums along any path to stay finite.
const MAX_EDGE_COST: f64 = 1e290;

/// Hub labels: precomputed shortest paths on an undirected graph, which answer a query exactly and
/// with no search.
///
/// Each node stores its distance to a small set of *hubs*, chosen so that any two nodes share a hub
/// on a shortest path between them. The labels come from pruned landmark labelling (Akiba, Iwata
/// and Yoshida, 2013), after a large graph has been reduced by node contraction (Geisberger and
/// others, 2008). Nodes are identified by their petgraph index.
///
/// An index holds the graph that it was built for, so it cannot go stale. `G` is a reference, or a
/// `Box` or an `Arc` for an index that is stored in a struct or an ECS.
///
/// ```
/// use ai_pathing::graph::{Index, IndexSearch};
/// use ai_pathing::petgraph::graph::UnGraph;
///
/// let roads = UnGraph::<(), f32>::from_edges([(0, 1, 2.0), (1, 2, 2.5), (0, 2, 5.0)]);
/// let index = Index::new(&roads, |road| *road.weight())?;
/// let mut search = IndexSearch::default();
/// let path = index.find_path(2, 0, &mut search).found().unwrap();
/// assert_eq!(path.points, [2, 1, 0]);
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
#[doc(alias("HubLabels", "hub labels", "contraction hierarchies"))]
#[derive(Clone, Debug)]
pub struct Index<G> {
    graph: G,
    fingerprint: u64,
    node_count: usize,
    labels: HubLabels,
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
    labels: LabelBuilder,
}

/// Scratch space for queries on any [`Index`]. Once warm, a query allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct IndexSearch {
    query: LabelQuery,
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
        let EdgeList { node_count, edges, fingerprint } = EdgeList::read(&*graph, cost)?;
        let index = Index { graph, fingerprint, node_count, labels: HubLabels::default() };
        Ok(Self { index: Some(index), labels: LabelBuilder::new(node_count, edges)? })
    }
}

impl<G> IndexBuilder<G> {
    /// Builds until the budget is spent, at about one unit for each node settled. The call that
    /// finishes returns the index; any later call returns `None`.
    ///
    /// # Errors
    /// [`Error::Limit`] if the labels exceed 40 million entries.
    pub fn build_within(&mut self, budget: &mut u32) -> Result<Option<Index<G>>, Error> {
        let Some(labels) = self.labels.work(budget)? else { return Ok(None) };
        Ok(self.index.take().map(|index| Index { labels, ..index }))
    }
}

impl<G: Deref> Index<G>
where
    for<'g> &'g G::Target: IntoEdgeReferences + NodeIndexable + GraphProp<EdgeType = Undirected>,
{
    /// Builds the labels, reading each edge's cost once. Do this on a loading screen or in a build
    /// step, or use an [`IndexBuilder`] to spread the work over frames.
    ///
    /// # Errors
    /// [`Error::EdgeCost`] if a cost is negative, NaN or infinite. [`Error::Limit`] if the graph
    /// has more than 2²¹ nodes, or the labels exceed 40 million entries.
    pub fn new<C: Into<f64>>(
        graph: G,
        cost: impl Fn(<&G::Target as IntoEdgeReferences>::EdgeRef) -> C,
    ) -> Result<Self, Error> {
        let mut builder = IndexBuilder::new(graph, cost)?;
        loop {
            if let Some(index) = builder.build_within(&mut unlimited())? {
                return Ok(index);
            }
        }
    }

    /// Loads an index from the bytes that [`to_bytes`](Self::to_bytes) gave.
    ///
    /// ```
    /// use ai_pathing::graph::Index;
    /// use ai_pathing::petgraph::graph::UnGraph;
    ///
    /// let roads = UnGraph::<(), f32>::from_edges([(0, 1, 2.0)]);
    /// let cache = Index::new(&roads, |road| *road.weight())?.to_bytes();
    /// assert!(Index::from_bytes(&cache, &roads, |road| *road.weight()).is_ok());
    /// assert!(Index::from_bytes(&cache, &roads, |_| 7.0).is_err());
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Save`] if the cache is damaged, has another version, or was built for another graph
    /// or other costs. Otherwise as for [`new`](Self::new).
    pub fn from_bytes<C: Into<f64>>(
        bytes: &[u8],
        graph: G,
        cost: impl Fn(<&G::Target as IntoEdgeReferences>::EdgeRef) -> C,
    ) -> Result<Self, Error> {
        let EdgeList { node_count, edges, fingerprint } = EdgeList::read(&*graph, cost)?;
        let labels = HubLabels::from_bytes(bytes, fingerprint, node_count, &edges)?;
        Ok(Self { graph, fingerprint, node_count, labels })
    }
}

impl<G> Index<G> {
    /// The graph that the index was built for.
    pub fn graph(&self) -> &G {
        &self.graph
    }

    /// Drops the labels and returns the graph, so that it can be edited.
    pub fn into_graph(self) -> G {
        self.graph
    }

    /// Whether a graph has exactly the edges and costs that the index was built from. Use it when
    /// costs come from outside the graph, or when the game edits a copy of the graph. Takes time
    /// linear in the number of edges.
    pub fn is_for<H, C: Into<f64>>(&self, graph: H, cost: impl Fn(H::EdgeRef) -> C) -> bool
    where
        H: IntoEdgeReferences + NodeIndexable,
    {
        EdgeList::read(graph, cost).is_ok_and(|list| list.fingerprint == self.fingerprint)
    }

    /// Serialises the labels, for a cache file that [`from_bytes`](Self::from_bytes) loads.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.labels.to_bytes(self.fingerprint)
    }

    /// The memory that the labels use, in bytes.
    pub fn memory(&self) -> usize {
        self.labels.memory()
    }

    /// The shortest path between two nodes. An index that is not in the graph gives
    /// [`Outcome::StartOutside`] or [`Outcome::GoalOutside`].
    pub fn find_path<'s>(
        &self,
        start: usize,
        goal: usize,
        search: &'s mut IndexSearch,
    ) -> Outcome<'s, usize> {
        if start >= self.node_count {
            return Outcome::StartOutside;
        }
        if goal >= self.node_count {
            return Outcome::GoalOutside;
        }
        let IndexSearch { query, points } = search;
        for (accesses, node) in query.ends.iter_mut().zip([start, goal]) {
            accesses.clear();
            accesses.push(Access { node: node as u32, cost: 0.0 });
        }
        let Some(cost) = self.labels.shortest_path(query) else { return Outcome::Unreachable };
        points.clear();
        points.extend(query.nodes.iter().map(|&node| node as usize));
        if start == goal {
            // The labels may give a round trip along edges that cost nothing.
            points.truncate(1);
        }
        Status::Found.with_points(points, cost)
    }
}

/// A graph's validated edges, and a hash of them.
struct EdgeList {
    node_count: usize,
    edges: Vec<InputEdge>,
    fingerprint: u64,
}

impl EdgeList {
    fn read<G: IntoEdgeReferences + NodeIndexable, C: Into<f64>>(
        graph: G,
        cost_of: impl Fn(G::EdgeRef) -> C,
    ) -> Result<Self, Error> {
        let node_count = graph.node_bound();
        HubLabels::check_size(node_count)?;
        let mut hash = xxhash_rust::xxh3::Xxh3::with_seed(node_count as u64);
        let mut edges = Vec::new();
        for edge in graph.edge_references() {
            let source = graph.to_index(edge.source());
            let target = graph.to_index(edge.target());
            // Adding zero turns −0 into +0, so that the sign cannot reach the hash.
            let cost = cost_of(edge).into() + 0.0;
            if !(0.0..=MAX_EDGE_COST).contains(&cost) {
                return Err(Error::EdgeCost(source, target, cost));
            }
            for word in [source as u64, target as u64, cost.to_bits()] {
                hash.update(&word.to_le_bytes());
            }
            edges.push(InputEdge { ends: [source as u32, target as u32], cost });
        }
        Ok(Self { node_count, edges, fingerprint: hash.digest() })
    }
}
