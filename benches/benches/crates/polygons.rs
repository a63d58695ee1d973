use ai_pathing::Link;
use ai_pathing::polygons::{Obstacle, Scene, SceneSettings, Search};
use benches::scenes::SceneCase;
use criterion::Criterion;

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-pathing/polygons");
    let building = SceneCase::building(10).unwrap();
    let doorways = building.obstacles.chunks(2);
    let doors = doorways.map(|walls| Obstacle::rectangle(walls[0][2], walls[1][0])).collect();
    let forest = SceneCase::forest(50, 40).unwrap();
    let circles = forest.queries.iter().map(|query| Obstacle::circle(query.start, 1.2)).collect();

    let cases: [(_, _, Vec<Obstacle>); 2] =
        [(building, "door", doors), (forest, "circle", circles)];
    for (case, kind, edits) in cases {
        let name = &case.name;
        let build = || {
            let obstacles = case.obstacles.iter().cloned().map(Obstacle::polygon);
            let settings = SceneSettings { radius: 0.4, prepare: false, ..Default::default() };
            Scene::new(case.boundary.clone(), obstacles, settings).unwrap()
        };
        group.bench_function(format!("build/{name}"), |b| b.iter(build));

        // One edit an iteration: each obstacle in turn is added, and then removed.
        let mut scene = build();
        let mut edits = edits.iter().cycle();
        let mut added = None;
        let mut edit = |scene: &mut Scene| match added.take() {
            Some(id) => scene.remove(id).unwrap(),
            None => added = edits.next().map(|obstacle| scene.add(obstacle.clone()).unwrap()),
        };
        group.bench_function(format!("{kind}/{name}"), |b| b.iter(|| edit(&mut scene)));
        group.bench_function(format!("{kind}-after-clone/{name}"), |b| {
            b.iter(|| {
                let snapshot = scene.clone();
                edit(&mut scene);
                snapshot
            });
        });

        let mut scene = build();
        let mut blocked = case.obstacles.iter().map(|ring| ring[0]).cycle();
        group.bench_function(format!("nearest-free/{name}"), |b| {
            b.iter(|| blocked.next().map(|point| scene.nearest_free(point)));
        });

        let mut search = Search::new();
        for links in [0, 20] {
            for query in case.queries.iter().rev().take(links) {
                scene.add_link(Link::two_way(query.start, query.goal, 5.0)).unwrap();
            }
            let mut queries = case.queries.iter().cycle();
            group.bench_function(format!("search-{links}-teleporters/{name}"), |b| {
                b.iter(|| {
                    let query = queries.next()?;
                    Some(scene.find_path(query.start, query.goal, &mut search).is_final())
                });
            });
        }
    }
}
