//! Graph searches, against petgraph's own Dijkstra.

use ai_pathing::graph::{Index, IndexBuilder, IndexSearch, Search, Waypoints, astar, dijkstra};
use ai_pathing::petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use ai_pathing::petgraph::visit::EdgeRef;
use ai_pathing::{Outcome, Queue, petgraph};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::oracle::assert_close;
use crate::reloaded;

fn edges() -> impl Strategy<Value = Vec<(u32, u32, f64)>> {
    let edges = vec((0..30u32, 0..30u32, prop_oneof![Just(0.0), Just(1.0), 0.0..50.0]), 0..120);
    edges.prop_map(|edges| [edges, vec![(29, 29, 1.0)]].concat())
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn searches_equal_petgraphs_even_with_an_inconsistent_heuristic(edges in edges(), shares in vec(0.0..1.0, 30)) {
        let mut graph = DiGraph::<(), f64>::from_edges(edges);
        let mut search = Search::new();
        let start = NodeIndex::new(0);
        let goal = NodeIndex::new(1);
        let truth = petgraph::algo::dijkstra(&graph, start, None, |edge| *edge.weight());
        assert_eq!(dijkstra(&graph, start, |_| false, |edge| *edge.weight(), &mut search), Outcome::Unreachable);
        for node in graph.node_indices() {
            assert_close(search.path_to(&node).map_or(-1.0, |path| path.cost), truth.get(&node).copied().unwrap_or(-1.0));
        }
        graph.reverse();
        let to_goal = petgraph::algo::dijkstra(&graph, goal, None, |edge| *edge.weight());
        graph.reverse();
        let heuristic = |node: NodeIndex| to_goal.get(&node).map_or(99.0, |cost| cost * shares[node.index()]);
        let path = astar(&graph, start, goal, |edge| *edge.weight(), heuristic, &mut search).found();
        assert_close(path.map_or(-1.0, |path| path.cost), truth.get(&goal).copied().unwrap_or(-1.0));
    }

    #[test]
    fn an_index_equals_petgraphs_dijkstra(edges in edges(), start in 0..30usize) {
        let graph = UnGraph::<(), f64>::from_edges(edges);
        let mut search = IndexSearch::default();
        let cache = Index::new(&graph, |edge| *edge.weight()).unwrap().to_bytes();
        assert!(Index::from_bytes(&cache, &graph, |edge| edge.weight() + 1.0).is_err());
        let index = Index::from_bytes(&cache, &graph, |edge| *edge.weight()).unwrap();
        let truth = petgraph::algo::dijkstra(&graph, NodeIndex::new(start), None, |edge| *edge.weight());
        for goal in graph.node_indices() {
            let path = index.find_path(start, goal.index(), &mut search).found();
            assert_close(path.map_or(-1.0, |path| path.cost), truth.get(&goal).copied().unwrap_or(-1.0));
        }
    }

    #[test]
    fn a_sliced_and_saved_search_equals_a_whole_one_and_uses_no_removed_edge(edges in edges(), slice in 1..5u32) {
        let mut graph = DiGraph::<(), f64>::from_edges(edges);
        let run = |graph: &DiGraph<(), f64>, search: &mut Search<u32>, mut budget: u32| {
            let successors = |&node: &u32| graph.edges(node.into()).map(|edge| (edge.target().index() as u32, *edge.weight()));
            let outcome = search.run(&mut budget, successors, |_| 0.0, |&node| node == 1);
            (outcome.is_final(), outcome.path().map(|path| (path.points.to_vec(), path.cost)))
        };
        let mut whole = Search::new();
        let mut sliced = Search::new();
        whole.begin(0);
        sliced.begin(0);
        while !run(&graph, &mut sliced, slice).0 {
            sliced = reloaded(&sliced);
        }
        assert_eq!(run(&graph, &mut sliced, 0), run(&graph, &mut whole, u32::MAX));
        graph.retain_edges(|_, edge| edge.index() % 3 != 0);
        if let (_, Some((points, _))) = run(&graph, &mut sliced, u32::MAX) {
            assert!(points.windows(2).all(|hop| graph.contains_edge(hop[0].into(), hop[1].into())));
        }
    }
}

#[test]
fn bad_costs_and_missing_nodes_are_named() {
    for bad in [-1.0, f32::NAN] {
        let graph = UnGraph::<(), f32>::from_edges([(0, 1, 1.0), (1, 2, bad)]);
        let mut search = Search::new();
        assert_eq!(
            astar(&graph, 0.into(), 2.into(), |edge| *edge.weight(), |_| 0.0, &mut search),
            Outcome::BadCost(2.into())
        );
        assert_eq!(
            astar(&graph, 7.into(), 2.into(), |_| 1.0, |_| 0.0, &mut search),
            Outcome::StartOutside
        );
        assert_eq!(
            astar(&graph, 0.into(), 7.into(), |_| 1.0, |_| 0.0, &mut search),
            Outcome::GoalOutside
        );
        assert!(
            Index::new(&graph, |edge| *edge.weight())
                .unwrap_err()
                .to_string()
                .contains("from node 1 to node 2")
        );
    }
    assert_eq!(
        Waypoints::new([[0.0, f32::NAN]], []).unwrap_err().to_string(),
        "waypoint 0 is not finite"
    );
    assert!(
        Waypoints::new([[0.0, 0.0]], [(0, 4)]).unwrap_err().to_string().starts_with("waypoint 4")
    );
}

#[test]
fn waypoints_take_the_stairs_through_a_queue() {
    let points = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 0.0, 3.0], [0.0, 0.0, 3.0]];
    let house = Waypoints::linked_by_sight(points, 4.5, |a, b| a.z == b.z || a.x > 1.0).unwrap();
    let mut queue = Queue::new();
    queue.request(9, 0usize, 3usize, ());
    while queue.is_waiting(9) {
        queue.work(&house, &mut 1);
    }
    let path = queue.finished().next().unwrap().1.found().unwrap();
    assert_eq!((path.points, path.cost), (&[0, 1, 2, 3][..], 11.0));
}

#[test]
fn an_index_built_in_slices_equals_a_whole_one_and_knows_an_edited_graph() {
    let edges = (0..200).map(|node| (node, (node * 7 + 1) % 200, f64::from(node % 5)));
    let graph = Box::new(UnGraph::<(), f64>::from_edges(edges));
    let whole = Index::new(&*graph, |edge| *edge.weight()).unwrap().to_bytes();
    let mut builder = IndexBuilder::new(graph, |edge| *edge.weight()).unwrap();
    let mut calls = 0;
    let index = loop {
        calls += 1;
        if let Some(index) = builder.build_within(&mut 50).unwrap() {
            break index;
        }
    };
    assert!(calls > 10, "{calls}");
    assert_eq!(index.to_bytes(), whole);

    let mut copy = (**index.graph()).clone();
    assert!(index.is_for(&copy, |edge| *edge.weight()));
    assert!(!index.is_for(&copy, |edge| edge.weight() * 2.0));
    copy.remove_edge(3.into());
    assert!(!index.is_for(&copy, |edge| *edge.weight()));

    let open = petgraph::visit::EdgeFiltered::from_fn(&copy, |edge| edge.source().index() != 0);
    let filtered = Index::new(&open, |edge| *edge.weight()).unwrap();
    assert_eq!(filtered.find_path(3, 3, &mut IndexSearch::default()).found().unwrap().cost, 0.0);
}

#[test]
fn an_invalid_reach_is_refused() {
    for reach in [f32::NAN, -1.0] {
        let error = Waypoints::linked_by_sight([[0.0, 0.0], [1.0, 0.0]], reach, |_, _| true);
        assert!(error.unwrap_err().to_string().starts_with("reach"));
    }
}

#[test]
fn linking_by_sight_equals_testing_every_pair() {
    let points: Vec<[f32; 2]> =
        (0..90u16).map(|i| [i * 7 % 11, i * 5 % 13].map(f32::from)).collect();
    for reach in [0.0, 1.0, 5.0, f32::INFINITY] {
        let mut expected = Vec::new();
        for (b, to) in points.iter().enumerate() {
            for (a, from) in points[..b].iter().enumerate() {
                let [dx, dy] = [from[0] - to[0], from[1] - to[1]];
                if dx * dx + dy * dy <= reach * reach && from[1] != 3.0 {
                    expected.push((a, b));
                }
            }
        }
        let linked =
            Waypoints::linked_by_sight(points.clone(), reach, |from, _| from.y != 3.0).unwrap();
        let edges = linked.graph().raw_edges().iter();
        let found: Vec<_> =
            edges.map(|edge| (edge.source().index(), edge.target().index())).collect();
        assert_eq!(found, expected);
    }
}
