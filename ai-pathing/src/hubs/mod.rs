//! Hub labels: exact shortest-path queries on a static undirected graph, with no search.
//!
//! Each node has a *label*: a list of *hubs*, with its distance to each. The labels are chosen so
//! that any two nodes share a hub that lies on a shortest path between them (Cohen, Halperin,
//! Kaplan and Zwick, "Reachability and distance queries via 2-hop labels", 2003). A query compares
//! two labels, and picks the common hub with the least total distance.
//!
//! Labels grow quickly with the size of the graph. So a large graph is first reduced to a *core*,
//! by contracting its least important nodes as contraction hierarchies do, and only the core is
//! labelled. A query searches upward from both ends to the core, and compares labels there.
//!
//! Grids, graphs and polygon scenes all build their precomputed indices on this module.

mod build;
mod cache;
mod contract;
mod label;
mod query;

pub(crate) use self::build::LabelBuilder;
pub(crate) use self::query::{Access, LabelQuery};
use crate::Error;
use crate::error::check_limit;

const NONE: u32 = u32::MAX;
const MAX_NODES: usize = 1 << 21;

/// An undirected edge of the graph to be labelled. The cost must be finite and not negative.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InputEdge {
    pub ends: [u32; 2],
    pub cost: f64,
}

/// An input edge or a shortcut, as needed to unpack a path.
#[derive(Clone, Copy, Debug)]
struct Edge {
    ends: [u32; 2],
    /// The two earlier edges that a shortcut replaces, of which the first touches `ends[0]`. `NONE`
    /// for an input edge.
    halves: [u32; 2],
}

impl Edge {
    fn input(edge: &InputEdge) -> Self {
        Self { ends: edge.ends, halves: [NONE; 2] }
    }

    fn is_shortcut(&self) -> bool {
        self.halves[0] != NONE
    }

    /// The end that is not `node`. XOR cancels `node` without a branch.
    #[inline]
    fn other_end(&self, node: u32) -> u32 {
        self.ends[0] ^ self.ends[1] ^ node
    }
}

/// An entry of an adjacency list or of a label. The two share a type because labelling replaces a
/// node's adjacency list with its label in place.
#[derive(Clone, Copy, Debug)]
struct Entry {
    cost: f64,
    /// The neighbour's node; in a label, the hub's rank.
    to: u32,
    /// An index into `edges`; in a label, into `tree_steps`.
    via: u32,
}

/// One node of a hub's shortest-path tree.
#[derive(Clone, Copy, Debug)]
struct TreeStep {
    /// The edge toward the hub, or `NONE` at the hub.
    edge: u32,
    /// The step at the other end of that edge.
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct HubLabels {
    /// The input edges, and then the shortcuts.
    edges: Vec<Edge>,
    /// Each node's position in the contraction order, or `NONE` for a core node.
    order: Vec<u32>,
    /// For a contracted node, its upward edges: those to nodes later in the order. For a core node,
    /// its label, sorted by rank.
    entries: Vec<Vec<Entry>>,
    tree_steps: Vec<TreeStep>,
    /// The number of nodes that are not contracted.
    core_size: usize,
}

impl HubLabels {
    pub fn check_size(node_count: usize) -> Result<(), Error> {
        check_limit("nodes in an index", node_count, MAX_NODES)
    }

    /// The memory in use, in bytes.
    pub fn memory(&self) -> usize {
        let lists = self.entries.iter().map(|list| size_of_val(list) + size_of_val(&list[..]));
        lists.sum::<usize>()
            + size_of_val(&self.edges[..])
            + size_of_val(&self.order[..])
            + size_of_val(&self.tree_steps[..])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NODES: usize = 24;
    type Matrix = [[f64; NODES]; NODES];

    fn adjacency(edges: &[InputEdge]) -> Matrix {
        let mut matrix = [[f64::INFINITY; NODES]; NODES];
        for (node, row) in matrix.iter_mut().enumerate() {
            row[node] = 0.0;
        }
        for edge in edges {
            let [a, b] = edge.ends.map(|end| end as usize);
            matrix[a][b] = matrix[a][b].min(edge.cost);
            matrix[b][a] = matrix[a][b];
        }
        matrix
    }

    fn floyd_warshall(mut matrix: Matrix) -> Matrix {
        for via in 0..NODES {
            for (a, b) in pairs() {
                matrix[a][b] = matrix[a][b].min(matrix[a][via] + matrix[via][b]);
            }
        }
        matrix
    }

    fn pairs() -> impl Iterator<Item = (usize, usize)> {
        (0..NODES).flat_map(|a| (0..NODES).map(move |b| (a, b)))
    }

    fn edge() -> impl Strategy<Value = InputEdge> {
        let ends = [0..NODES as u32, 0..NODES as u32];
        (ends, 0..6u8).prop_map(|(ends, cost)| InputEdge { ends, cost: cost.into() })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_core_size_equals_floyd_warshall(
            edges in prop::collection::vec(edge(), 0..70),
            core_size in 0..=NODES,
        ) {
            let build = |slice: u32| {
                let mut builder = LabelBuilder::with_core(NODES, edges.clone(), core_size).unwrap();
                let mut results = std::iter::repeat_with(|| builder.work(&mut { slice }).unwrap());
                results.find_map(|labels| labels).unwrap().to_bytes(7)
            };
            let bytes = build(crate::unlimited());
            assert_eq!(build(1), bytes);

            let direct = adjacency(&edges);
            let shortest = floyd_warshall(direct);
            let labels = HubLabels::from_bytes(&bytes, 7, NODES, &edges).unwrap();
            let mut query = LabelQuery::default();
            for (a, b) in pairs() {
                query.ends = [a, b].map(|node| vec![Access { node: node as u32, cost: 0.0 }]);
                let cost = labels.shortest_path(&mut query).unwrap_or(f64::INFINITY);
                assert_eq!(cost, shortest[a][b]);
                if cost.is_finite() {
                    assert_eq!(query.nodes.first(), Some(&(a as u32)));
                    assert_eq!(query.nodes.last(), Some(&(b as u32)));
                    let legs = query.nodes.windows(2);
                    let sum: f64 = legs.map(|leg| direct[leg[0] as usize][leg[1] as usize]).sum();
                    assert_eq!(sum, cost);
                }
            }
        }
    }
}
