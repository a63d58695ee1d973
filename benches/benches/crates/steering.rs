use ai_steering::flock::{Boid, BoidN, SettingsN};
use ai_steering::formation::{Assignment, MAX_SLOTS};
use ai_steering::pheromone::{Field, FieldSettings, Marks, MarksSettings};
use ai_steering::{Obstacles, Shape, SpatialIndex, Tile, Tiles};
use benches::{crowds, flocks};
use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Criterion};
use rand::{RngExt, SeedableRng};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-steering");
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
    let points: Vec<[f32; 2]> =
        (0..10_000).map(|_| [(); 2].map(|()| rng.random_range(0.0..400.0))).collect();
    let mut index = SpatialIndex::new(10.0).unwrap();
    index.rebuild(points.iter().copied()).unwrap();
    group.bench_function("index/rebuild-10000", |b| {
        b.iter(|| index.rebuild(points.iter().copied()))
    });
    group.bench_function("index/query-10000", |b| {
        b.iter(|| points.iter().map(|&point| index.within(point, 10.0).count()).sum::<usize>());
    });

    flock_steps(&mut group);
    obstacles(&mut group);
    sparse_worlds(&mut group);

    // By this step the agents have met in the middle.
    let mut crowd = crowds::circle().crowd().unwrap();
    (0..800).for_each(|_| crowd.step(crowds::DT));
    group.bench_function("crowd/jam-step-250", |b| {
        b.iter_batched_ref(|| crowd.clone(), |crowd| crowd.step(crowds::DT), BatchSize::LargeInput)
    });

    let mut field =
        Field::new(FieldSettings { cells: [256; 2], ..FieldSettings::default() }).unwrap();
    points.iter().for_each(|&point| field.deposit(0, point, 1.0).unwrap());
    group.bench_function("field/step-256x256", |b| {
        b.iter_batched_ref(|| field.clone(), |field| field.step(0.1), BatchSize::LargeInput)
    });

    let (mut assignment, members, slots) =
        (Assignment::default(), &points[..MAX_SLOTS], &points[MAX_SLOTS..2 * MAX_SLOTS]);
    group.bench_function("formation/assign-256", |b| {
        b.iter(|| assignment.assign(members, slots).unwrap()[0])
    });
}

fn flock_steps(group: &mut Group) {
    flock_step(group, "flock/step-10000", flocks::scene(10_000, false));
    flock_step(group, "flock/mixed-step-10000", flocks::scene(10_000, true));
    flock_step(group, "flock/3d-step-10000", flocks::scene_3d(10_000));

    let (settings, mut boids) = flocks::scene(5000, false);
    flock_step(group, "flock/step-5000", (settings.clone(), boids.clone()));
    boids[0].sight *= 10.0;
    flock_step(group, "flock/step-5000-one-far-sighted", (settings.clone(), boids.clone()));
    boids[0] = Boid::new([1e9; 2], [0.0; 2], 10.0, 10.0);
    flock_step(group, "flock/step-5000-one-stray", (settings, boids));
}

fn flock_step<const D: usize>(
    group: &mut Group,
    name: &str,
    (settings, boids): (SettingsN<D>, Vec<BoidN<D>>),
) {
    let warm = || {
        let (mut flock, _) = flocks::flock(&settings, &boids).unwrap();
        flock.step(flocks::DT);
        flock
    };
    group.bench_function(name, |b| {
        b.iter_batched_ref(warm, |flock| flock.step(flocks::DT), BatchSize::LargeInput)
    });
}

/// Queries in a clearing among few or many rocks, and edits of obstacles that a snapshot shares.
fn obstacles(group: &mut Group) {
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
    let mut rock = || loop {
        let centre = [(); 2].map(|()| rng.random_range(-2000f32..2000.0));
        if centre.iter().any(|x| x.abs() > 200.0) {
            break Shape::Circle { centre, radius: 1.0 };
        }
    };
    for count in [10, 10_000] {
        let mut rocks = Obstacles::new((0..count).map(|_| rock())).unwrap();
        group.bench_function(format!("obstacles/contains-{count}"), |b| {
            b.iter(|| rocks.contains(std::hint::black_box([3.0, 4.0])))
        });
        group.bench_function(format!("obstacles/long-cast-{count}"), |b| {
            b.iter(|| rocks.cast(std::hint::black_box([-1900.0, -1800.0]), [1900.0; 2]))
        });
        group.bench_function(format!("obstacles/snapshot-and-replace-one-of-{count}"), |b| {
            b.iter(|| {
                let snapshot = rocks.clone();
                rocks.remove(snapshot.iter().next().unwrap().0);
                rocks.add(rock()).unwrap()
            })
        });
    }
    let tiles = Tiles::from_fn(4096, 4096, |_, _| Tile::Open).unwrap();
    group.bench_function("tiles/snapshot-and-set-4096x4096", |b| {
        b.iter(|| tiles.clone().set([9, 9], Tile::Solid))
    });
}

/// Queries at one density, in a small world, a large one and a corridor.
fn sparse_worlds(group: &mut Group) {
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
    for [width, height] in [[200, 200], [2000, 2000], [40_000, 25]] {
        let mut any = || [width, height].map(|side| rng.random_range(0.0..side as f32));
        let points: Vec<_> = (0..width * height / 4).map(|_| any()).collect();
        let mut marks = Marks::new(MarksSettings::default()).unwrap();
        for &point in &points {
            marks.lay((), point, [1.0, 0.0], 99.0).unwrap();
        }
        let queries = &points[..1000];
        group.bench_function(format!("marks/sense-1000-in-{width}x{height}"), |b| {
            b.iter(|| queries.iter().map(|&at| marks.sense(at, 4.0, |_| true).x).sum::<f32>())
        });
        let mut index = SpatialIndex::new(4.0).unwrap();
        index.rebuild(points.iter().copied()).unwrap();
        group.bench_function(format!("index/query-1000-in-{width}x{height}"), |b| {
            b.iter(|| queries.iter().map(|&at| index.within(at, 4.0).count()).sum::<usize>())
        });
    }
}
