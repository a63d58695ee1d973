//! Our hub labels against the contraction hierarchies of `fast_paths`. Both sides preprocess the
//! graph, and both return every node of a shortest path.

use std::hint::black_box;
use std::path::Path;

use ai_pathing::Grid;
use ai_pathing::graph::{Index, IndexSearch};
use ai_pathing::petgraph::graph::UnGraph;
use ai_pathing::petgraph::visit::EdgeRef;
use anyhow::Result;
use fast_paths::InputGraph;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use runner::Stopwatch;

use crate::race::{Race, time};

/// The peer needs whole-number weights.
type Graph = UnGraph<(), u32>;

const QUERIES: usize = 1_000;

pub fn index(data: Option<&Path>) -> Result<Race> {
    let mut race = Race::against("fast_paths 1");
    for side in [50, 200] {
        run(&mut race, &format!("streets-{side}"), &streets(side))?;
    }
    if data.is_some() {
        for case in benches::grids::cases(data)? {
            if ["den520d", "brc202d"].contains(&case.name) {
                run(&mut race, case.name, &open_cells(&case.grid))?;
            }
        }
    }
    Ok(race)
}

/// A square street grid with random travel times, in which a tenth of the streets are missing.
fn streets(side: u32) -> Graph {
    let mut rng = Pcg32::seed_from_u64(1);
    let mut edges = Vec::new();
    for node in 0..side * side {
        let east = (node % side + 1 < side).then_some(node + 1);
        let south = (node / side + 1 < side).then_some(node + side);
        for neighbour in east.into_iter().chain(south) {
            if rng.random_bool(0.9) {
                edges.push((node, neighbour, rng.random_range(10..100_u32)));
            }
        }
    }
    Graph::from_edges(edges)
}

/// The open cells of a map, joined to their four neighbours.
fn open_cells(grid: &Grid) -> Graph {
    let mut graph = Graph::default();
    let mut nodes = std::collections::BTreeMap::new();
    for cell in grid.cells().filter(|&cell| grid.is_open(cell)) {
        let node = graph.add_node(());
        nodes.insert([cell.x, cell.y], node);
        for earlier in [[cell.x - 1, cell.y], [cell.x, cell.y - 1]] {
            if let Some(&neighbour) = nodes.get(&earlier) {
                graph.add_edge(node, neighbour, 1);
            }
        }
    }
    graph
}

fn run(race: &mut Race, name: &str, graph: &Graph) -> Result<()> {
    let mut input = InputGraph::new();
    for edge in graph.edge_references() {
        input.add_edge_bidir(edge.source().index(), edge.target().index(), *edge.weight() as usize);
    }
    input.freeze();
    let watch = Stopwatch::start();
    let hierarchy = fast_paths::prepare(&input);
    let peer_seconds = watch.seconds();
    let mut calculator = fast_paths::create_calculator(&hierarchy);
    let mut theirs = |&[start, goal]: &[usize; 2]| {
        let path = black_box(calculator.calc_path(&hierarchy, start, goal));
        path.map_or(-1.0, |path| path.get_weight() as f64)
    };

    let watch = Stopwatch::start();
    let index = Index::new(graph, |edge| *edge.weight())?;
    let our_seconds = watch.seconds();
    let mut search = IndexSearch::default();
    let mut ours = |&[start, goal]: &[usize; 2]| {
        black_box(index.find_path(start, goal, &mut search)).found().map_or(-1.0, |path| path.cost)
    };

    let mut rng = Pcg32::seed_from_u64(2);
    let mut node = || rng.random_range(0..input.get_num_nodes());
    let queries: Vec<[usize; 2]> = (0..QUERIES).map(|_| [node(), node()]).collect();
    for query in &queries {
        race.check(name, ours(query), theirs(query), 0.0)?;
    }
    race.record(name, time(&queries, ours), time(&queries, theirs));
    eprintln!(
        "    {} nodes; built in {our_seconds:.2} s and {:.1} MB; the peer in {peer_seconds:.2} s",
        graph.node_count(),
        index.memory() as f64 / 1e6,
    );
    Ok(())
}
