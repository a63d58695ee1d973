//! Hierarchical search against the `hierarchical_pathfinding` crate, with 4-way moves.

use std::path::Path;

use ai_pathing::Grid;
use ai_pathing::grid::{Hierarchy, Method, Moves, Search, Settings};
use ai_pathing::moving_ai::Scenario;
use anyhow::{Context, Result, ensure};
use benches::grids::{GridCase, terrain_cases};
use hierarchical_pathfinding::prelude::{ManhattanNeighborhood, PathCache, PathCacheConfig};

use crate::race::{Race, time};

/// The peer's hierarchy, with the costs in the form that suits it best.
struct Peer {
    width: usize,
    /// Negative for a wall.
    costs: Vec<i8>,
    cache: PathCache<ManhattanNeighborhood>,
}

fn point([x, y]: [i32; 2]) -> (usize, usize) {
    (x as usize, y as usize)
}

impl Peer {
    fn new(grid: &Grid) -> Self {
        let width = grid.width();
        let costs =
            Vec::from_iter(grid.cells().map(|cell| grid.cost(cell).map_or(-1, |c| c as i8)));
        let cache = Self::build(&costs, width);
        Self { width, costs, cache }
    }

    /// Chunks of 32 are 2 to 5 times as fast as chunks of 16.
    fn build(costs: &[i8], width: usize) -> PathCache<ManhattanNeighborhood> {
        let height = costs.len() / width;
        let neighbours = ManhattanNeighborhood::new(width, height);
        let cost = |(x, y): (usize, usize)| costs[y * width + x].into();
        PathCache::new((width, height), cost, neighbours, PathCacheConfig::with_chunk_size(32))
    }

    /// The steps of its path, which is lazy and so must be walked.
    fn steps(&self, query: &Scenario) -> Option<usize> {
        let cost = |(x, y): (usize, usize)| self.costs[y * self.width + x].into();
        self.cache.find_path(point(query.start), point(query.goal), cost).map(Iterator::count)
    }

    /// Turns ground into wall, or the reverse.
    fn toggle(&mut self, cell: [i32; 2]) {
        let (x, y) = point(cell);
        self.costs[y * self.width + x] *= -1;
        let cost = |(x, y): (usize, usize)| self.costs[y * self.width + x].into();
        self.cache.tiles_changed(&[(x, y)], cost);
    }
}

/// Both must agree on which goals can be reached, and our costs must be near the least. Notes give
/// the times to build and to repair, and the lead over our own A* with 8-way moves.
pub fn hpa(data: Option<&Path>) -> Result<Race> {
    let mut race = Race::against("hierarchical_pathfinding 0.5");
    for GridCase { name, grid, queries } in terrain_cases(data)? {
        let mut four = grid.clone().with_moves(Moves::Four);
        let mut hierarchy = built(&four);
        let mut peer = Peer::new(&four);
        let mut search = Search::new();
        for query in &queries {
            let ours = hierarchy.find_path(&four, query.start, query.goal, &mut search).found();
            race.check(name, ours.is_some().into(), peer.steps(query).is_some().into(), 0.0)?;
        }
        let ours_ns = time_queries(&four, &hierarchy, &queries);
        race.record(name, ours_ns, time(&queries, |query| peer.steps(query)));
        eprintln!("    4-way: {}", excess(&four, &hierarchy, &queries)?);

        let builds = [
            time(&[()], |()| built(&four)),
            time(&[()], |()| Peer::build(&peer.costs, peer.width)),
        ];
        eprintln!(
            "    a build takes {:.0} ms, and the peer's {:.0}",
            builds[0] / 1e6,
            builds[1] / 1e6
        );
        // Each cell is walled up and opened again.
        let cells = Vec::from_iter(queries.iter().take(50).flat_map(|query| [query.goal; 2]));
        let ours_ns = time(&cells, |&cell| {
            let edit = four.set_open(cell, !four.is_open(cell));
            four.refresh_regions();
            hierarchy.update(&four);
            edit
        });
        let peer_ns = time(&cells, |&cell| peer.toggle(cell));
        eprintln!("    an edit takes {:.0} µs, and the peer's {:.0}", ours_ns / 1e3, peer_ns / 1e3);

        let hierarchy = built(&grid);
        let astar = Settings { method: Method::AStar, ..Settings::default() };
        let astar_ns = time(&queries, |query| {
            grid.find_path_with(query.start, query.goal, astar, &mut search).is_final()
        });
        let ours_ns = time_queries(&grid, &hierarchy, &queries);
        let excess = excess(&grid, &hierarchy, &queries)?;
        eprintln!("    8-way: {ours_ns:.0} ns, {:.1}× our A*; {excess}", astar_ns / ours_ns);
    }
    Ok(race)
}

fn built(grid: &Grid) -> Hierarchy {
    let mut hierarchy = Hierarchy::new(grid, 1);
    hierarchy.update(grid);
    hierarchy
}

fn time_queries(grid: &Grid, hierarchy: &Hierarchy, queries: &[Scenario]) -> f64 {
    let mut search = Search::new();
    time(queries, |query| {
        let outcome = hierarchy.find_path(grid, query.start, query.goal, &mut search);
        outcome.found().map(|path| path.cost)
    })
}

/// Says how much more the paths cost than the cheapest, which may be 2% on average and 10% at worst.
fn excess(grid: &Grid, hierarchy: &Hierarchy, queries: &[Scenario]) -> Result<String> {
    let mut search = Search::new();
    let mut mean = 0.0;
    let mut worst = 0f64;
    for &Scenario { start, goal, .. } in queries.iter().filter(|query| query.start != query.goal) {
        let least = grid.find_path(start, goal, &mut search).found().context("no path")?.cost;
        let ours =
            hierarchy.find_path(grid, start, goal, &mut search).found().context("no path")?;
        let percent = 100.0 * (ours.cost / least - 1.0);
        mean += percent / queries.len() as f64;
        worst = worst.max(percent);
    }
    let text = format!("paths cost {mean:.2}% more than the least, and {worst:.1}% at worst");
    ensure!(mean <= 2.0 && worst <= 10.0, "{text}");
    Ok(text)
}
