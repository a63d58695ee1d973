use std::hint::black_box;

use ai_pathing::Grid;
use ai_pathing::grid::{Method, Search, Settings};
use criterion::Criterion;

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-pathing");
    for case in benches::grids::generated().unwrap() {
        let (name, grid) = (case.name, &case.grid);
        for (label, method) in [("astar", Method::AStar), ("jps", Method::Fastest)] {
            let (mut search, settings) =
                (Search::new(), Settings { method, ..Settings::default() });
            let mut queries = case.queries.iter().cycle().map(|query| (query.start, query.goal));
            group.bench_function(format!("{label}/{name}"), |b| {
                b.iter(|| {
                    queries.next().map(|(start, goal)| {
                        grid.find_path_with(start, goal, settings, &mut search).is_final()
                    })
                });
            });
        }
        let open: Vec<bool> = grid.cells().map(|cell| grid.is_open(cell)).collect();
        group.bench_function(format!("set-up/{name}"), |b| {
            b.iter(|| Grid::from_slice(512, 512, &open))
        });
    }
    for side in [64, 4096] {
        let (mut grid, mut open) = (Grid::new(side, side).unwrap(), true);
        group.bench_function(format!("edit/{side}"), |b| {
            b.iter(|| {
                open ^= true;
                grid.set_open(black_box([30, 30]), open)
            });
        });
    }
}
