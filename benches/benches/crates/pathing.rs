use std::hint::black_box;

use ai_pathing::Grid;
use ai_pathing::grid::{FlowField, Hierarchy, Method, Search, Settings};
use ai_pathing::polygons::{Obstacle, Scene, SceneSettings};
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
    for benches::grids::GridCase { name, mut grid, queries } in
        benches::grids::generated_terrain().unwrap()
    {
        let mut search = Search::new();
        let mut hierarchy = Hierarchy::new(&grid, 1);
        hierarchy.update(&grid);
        let mut trips = queries.iter().cycle().map(|query| (query.start, query.goal));
        group.bench_function(format!("weighted-jps/{name}"), |b| {
            b.iter(|| trips.next().map(|(a, b)| grid.find_path(a, b, &mut search).is_final()));
        });
        group.bench_function(format!("hierarchy/{name}"), |b| {
            b.iter(|| {
                trips.next().map(|(a, b)| hierarchy.find_path(&grid, a, b, &mut search).is_final())
            });
        });
        group.bench_function(format!("hierarchy-and-regions/one-edit/{name}"), |b| {
            b.iter(|| {
                grid.set_open([200, 200], !grid.is_open([200, 200])).unwrap();
                grid.refresh_regions();
                hierarchy.update(&grid);
            });
        });
    }
    let mut grid = benches::grids::generated().unwrap().remove(1).grid;
    let (mut field, mut open) =
        (FlowField::new(&grid, [[0, 0]], Default::default()).unwrap(), true);
    group.bench_function("flow-field/repair-one-cell", |b| {
        b.iter(|| {
            open ^= true;
            grid.set_open([400, 511], open).map(|()| field.update(&grid))
        });
    });
    let case = benches::scenes::SceneCase::generated(10, 5).unwrap();
    for radius in [0.0, 5.0] {
        let obstacles = case.obstacles.iter().cloned().map(Obstacle::polygon);
        let settings = SceneSettings { radius, ..SceneSettings::default() };
        let (mut scene, mut added) =
            (Scene::new(case.boundary.clone(), obstacles, settings).unwrap(), None);
        group.bench_function(format!("scene/add-or-remove-among-50/radius-{radius}"), |b| {
            b.iter(|| match added.take() {
                Some(id) => scene.remove(id).unwrap(),
                None => {
                    added = Some(
                        scene.add(Obstacle::rectangle([420.0, 210.0], [530.0, 290.0])).unwrap(),
                    )
                }
            });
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
