use ai_steering::SpatialIndex;
use criterion::Criterion;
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
}
