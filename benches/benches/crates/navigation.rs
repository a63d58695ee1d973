use ai_navigation::ai_navmesh::{GROUND, Geometry, NavMesh, Settings};
use ai_navigation::{Agent, Link, Navigation};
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

    let mut world = on_two_storeys();
    let start = world.snapshot();
    group.bench_function("restore-and-step-1000-on-a-mesh", |b| {
        b.iter(|| {
            world.restore(&start);
            world.step(1.0 / 30.0);
        });
    });
}

/// Agents on two floors with pillars, each on its way to the other floor by a ladder.
fn on_two_storeys() -> Navigation<3> {
    let mut level = Geometry::new();
    for y in [0.0, 3.0] {
        level.add_box([0.0, y - 0.2, 0.0], [100.0, y, 100.0], GROUND).unwrap();
    }
    for pillar in 0..81u8 {
        let [x, z] = [pillar % 9, pillar / 9].map(|n| 9.0 + 10.0 * f32::from(n));
        level.add_box([x, 0.0, z], [x + 2.0, 6.0, z + 2.0], GROUND).unwrap();
    }
    let mut world = Navigation::new(NavMesh::bake(&level, &Settings::default()).unwrap()).unwrap();
    for z in [15.0, 35.0, 65.0, 85.0] {
        world.add_link(Link::two_way([95.0, 0.0, z], [95.0, 3.0, z], 3.0)).unwrap();
    }
    for n in 0..1000u16 {
        let x = 2.0 + 2.0 * f32::from(n % 20);
        let y = 3.0 * f32::from(n / 500);
        let z = 2.0 + 4.0 * f32::from(n % 500 / 20);
        let id = world.add(Agent::new([x, y, z], 0.4, 4.0)).unwrap();
        world.set_target(id, [x, 3.0 - y, z]).unwrap();
    }
    world.step(4.0);
    world
}
