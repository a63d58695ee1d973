use ai_genetic::{Algorithm, Axis, Cmaes, Ga, GenomeOf, MapElites, Permutations, Search};
use benches::genetic::{Problem, budget, racing_bits};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};

const EVALUATIONS: u64 = 5000;

fn run<A: Algorithm + Clone>(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    algorithm: A,
    evaluate: impl Fn(&GenomeOf<A>) -> A::Score,
) {
    let start = || Search::new(algorithm.clone(), budget(EVALUATIONS, 1)).unwrap();
    group.bench_function(name, |b| b.iter(|| start().run(|genome, _| evaluate(genome))));
}

pub fn group(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("ai-genetic");
    group.throughput(Throughput::Elements(EVALUATIONS));
    let sphere = Problem::sphere(30);
    let space = || sphere.space().unwrap();
    run(group, "ga/sphere-30", Ga::new(space()), |x| sphere.cost(x));
    run(group, "ga/onemax-1000", racing_bits(1000).unwrap(), |bits| bits.count_ones().into());
    run(group, "ga/tour-100", Ga::new(Permutations::tours(100).unwrap()), |tour| {
        tour.windows(2).map(|leg| leg[0].abs_diff(leg[1])).sum::<u32>().into()
    });
    run(group, "cmaes/sphere-30", Cmaes::new(space()), |x| sphere.cost(x));
    let grid = MapElites::new(space(), [Axis::new(-5.12..=5.12, 50); 2]);
    run(group, "map-elites/sphere-30", grid, |x| (sphere.cost(x), [x[0], x[1]]));
}
