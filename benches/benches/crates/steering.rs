use ai_steering::SpatialIndex;
use ai_steering::formation::{Assignment, MAX_SLOTS};
use ai_steering::pheromone::{Field, FieldSettings};
use benches::{crowds, flocks};
use criterion::{BatchSize, Criterion};
use rand::{RngExt, SeedableRng};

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

    for (name, mixed) in [("flock/step-10000", false), ("flock/mixed-step-10000", true)] {
        let (settings, boids) = flocks::scene(10_000, mixed);
        let (mut flock, _) = flocks::flock(&settings, &boids).unwrap();
        flock.step(flocks::DT);
        group.bench_function(name, |b| {
            b.iter_batched_ref(
                || flock.clone(),
                |flock| flock.step(flocks::DT),
                BatchSize::LargeInput,
            )
        });
    }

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
