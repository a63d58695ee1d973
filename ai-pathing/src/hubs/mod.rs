//! Prepared shortest routes on an undirected graph: the one mechanism behind every index.
//!
//! Each node of the graph's *core* has a *label*: its distance to a few dozen hubs, chosen so that
//! any two labels share a hub on a shortest route between them. A query compares labels, and does
//! no search. A large graph is first cut down to such a core by *contracting* its least connected
//! nodes, whose ways through become shortcuts; a query climbs from those to the core.

mod build;
mod cache;
mod contract;
mod label;
mod query;

pub(crate) use self::build::Builder;
pub(crate) use self::query::Route;
use crate::Error;
use crate::error::check_limit;

/// An edge of the given graph: its two nodes and its cost.
pub(crate) type Link = (u32, u32, f64);

const NONE: u32 = u32::MAX;
const MAX_NODES: usize = 1 << 21;

/// A link, or a shortcut made of two earlier edges. The first half touches the first end.
#[derive(Clone, Copy, Debug)]
struct Edge {
    ends: [u32; 2],
    halves: [u32; 2],
}

impl Edge {
    #[inline]
    fn other_end(&self, node: u32) -> u32 {
        self.ends[0] ^ self.ends[1] ^ node
    }
}

/// A way out of a node. In a label, `to` is a hub's rank and `via` a step; elsewhere they are a
/// node and an edge.
#[derive(Clone, Copy, Debug)]
struct Way {
    cost: f64,
    to: u32,
    via: u32,
}

/// A node's place in a hub's tree of routes: the edge toward the hub, and the step after it.
#[derive(Clone, Copy, Debug)]
struct Step {
    edge: u32,
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Hubs {
    edges: Vec<Edge>,
    /// When each node was contracted, or `NONE` for the core.
    order: Vec<u32>,
    /// For a contracted node, its ways to later ones. For the core, its label, in order of rank.
    ways: Vec<Vec<Way>>,
    steps: Vec<Step>,
    core: usize,
}

impl Hubs {
    pub fn check_size(count: usize) -> Result<(), Error> {
        check_limit("nodes in an index", count, MAX_NODES)
    }

    /// Costs must be finite and not negative.
    pub fn new(count: usize, links: &[Link]) -> Result<Self, Error> {
        Builder::new(count, links.to_vec())?.finish()
    }

    fn unjoined(count: usize, links: &[Link]) -> Self {
        let edges =
            links.iter().map(|&(a, b, _)| Edge { ends: [a, b], halves: [NONE; 2] }).collect();
        Self {
            edges,
            order: vec![NONE; count],
            ways: vec![Vec::new(); count],
            steps: Vec::new(),
            core: count,
        }
    }

    pub fn memory(&self) -> usize {
        let ways: usize =
            self.ways.iter().map(|ways| size_of_val(ways) + size_of_val(&ways[..])).sum();
        ways + size_of_val(&self.edges[..])
            + size_of_val(&self.order[..])
            + size_of_val(&self.steps[..])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_size_of_core_equals_floyd_warshall(links in prop::collection::vec((0..24u32, 0..24u32, 0..6u8), 0..70), core in 0..25usize) {
            let links = Vec::from_iter(links.into_iter().map(|(a, b, cost)| (a, b, f64::from(cost))));
            let mut direct = [[f64::INFINITY; 24]; 24];
            for (a, b, cost) in links.iter().map(|&(a, b, cost)| (a as usize, b as usize, cost)).chain((0..24).map(|a| (a, a, 0.0))) {
                direct[a][b] = direct[a][b].min(cost);
                direct[b][a] = direct[a][b];
            }
            let mut best = direct;
            (0..24 * 24 * 24).map(|i| (i / 576, i / 24 % 24, i % 24)).for_each(|(via, a, b)| best[a][b] = best[a][b].min(best[a][via] + best[via][b]));
            let bytes = Builder::with_core(24, links.clone(), core).unwrap().finish().unwrap().to_bytes(7);
            let mut sliced = Builder::with_core(24, links.clone(), core).unwrap();
            let sliced = std::iter::repeat_with(|| sliced.work(&mut 1).unwrap()).flatten().next().unwrap();
            assert_eq!(sliced.to_bytes(7), bytes);
            let (hubs, mut route) = (Hubs::from_bytes(&bytes, 7, 24, &links).unwrap(), Route::default());
            for (a, b) in (0..576).map(|i| (i / 24, i % 24)) {
                route.ends = [vec![(a as u32, 0.0)], vec![(b as u32, 0.0)]];
                assert_eq!(hubs.route(&mut route).unwrap_or(f64::INFINITY), best[a][b]);
                if best[a][b].is_finite() {
                    assert_eq!((route.nodes[0], *route.nodes.last().unwrap()), (a as u32, b as u32));
                    assert_eq!(route.nodes.windows(2).map(|hop| direct[hop[0] as usize][hop[1] as usize]).sum::<f64>(), best[a][b]);
                }
            }
        }
    }
}
