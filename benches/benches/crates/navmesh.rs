use ai_navmesh::{Filter, GROUND, Link, NavMesh, Query, Search, Settings, Shape};
use benches::levels::Level;
use criterion::Criterion;
use rand::SeedableRng;

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-navmesh");
    for blocks in [3, 12] {
        let level = Level::generated(blocks).unwrap();
        let name = &level.name;
        let geometry = level.geometry().unwrap();
        let mut mesh = level.bake().unwrap();
        let mut pairs = level.pairs.iter().cycle();
        let mut next = || *pairs.next().unwrap();
        group.bench_function(format!("bake/{name}"), |b| b.iter(|| level.bake()));

        let mut tiled =
            NavMesh::bake(&geometry, &Settings { tile_size: 64, ..level.settings() }).unwrap();
        group.bench_function(format!("rebuild-tile-64/{name}"), |b| {
            b.iter(|| {
                let tile = tiled.bake_tile(tiled.tile_at(next().start), &geometry).unwrap();
                tiled.insert_tile(tile).unwrap();
            });
        });

        // One edit an iteration: each obstacle in turn is added, and then removed.
        let mut added = None;
        let mut edit = |mesh: &mut NavMesh| match added.take() {
            Some(id) => mesh.remove_volume(id).unwrap(),
            None => {
                added = mesh.add_obstacle(Shape::cuboid(next().start, [0.5, 1.0, 0.7], 0.3)).ok()
            }
        };
        let mut edited = mesh.clone();
        group.bench_function(format!("obstacle/{name}"), |b| b.iter(|| edit(&mut edited)));
        group.bench_function(format!("obstacle-after-clone/{name}"), |b| {
            b.iter(|| {
                let snapshot = edited.clone();
                edit(&mut edited);
                snapshot
            });
        });

        let filter = Filter::default();
        group.bench_function(format!("locate/{name}"), |b| {
            b.iter(|| mesh.locate(next().start, &filter))
        });
        let mut walker = mesh.locate(next().start, &filter).unwrap();
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        group.bench_function(format!("random-point/{name}"), |b| {
            b.iter(|| walker = mesh.random_point(walker, 10.0, &filter, &mut rng));
        });
        group.bench_function(format!("move-along/{name}"), |b| {
            b.iter(|| {
                let heading = ai_navmesh::Point::from(next().goal) - walker.point();
                walker =
                    mesh.move_along(walker, walker.point() + heading.cap_magnitude(0.2), &filter);
            });
        });

        let mut search = Search::new();
        for links in [0, 20] {
            for pair in level.pairs.iter().rev().take(links) {
                mesh.add_link(Link::two_way(pair.start, pair.goal, 5.0), GROUND).unwrap();
            }
            group.bench_function(format!("path-{links}-teleporters/{name}"), |b| {
                b.iter(|| {
                    let pair = next();
                    search.find(&mesh, pair.start, pair.goal, &Query::default()).is_final()
                });
            });
        }
    }
}
