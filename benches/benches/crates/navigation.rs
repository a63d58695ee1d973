use ai_navigation::{Agent, Navigation};
use criterion::Criterion;

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-navigation");
    let case = benches::grids::generated().unwrap().remove(1);
    let mut world = Navigation::new(case.grid.clone()).unwrap();
    for query in case.queries.iter().cycle().take(1000) {
        let id = world.add(Agent::new(case.grid.centre(query.start), 0.4, 5.0)).unwrap();
        world.set_target(id, case.grid.centre(query.goal)).unwrap();
    }
    world.step(8.0);
    let start = world.snapshot();
    group.bench_function("restore-and-step-1000", |b| {
        b.iter(|| {
            world.restore(&start);
            world.step(1.0 / 30.0);
        });
    });
    group.bench_function("snapshot-and-restore-1000", |b| {
        b.iter(|| world.restore(&world.snapshot()));
    });
}
