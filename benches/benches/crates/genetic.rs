use ai_genetic::{Algorithm, Axis, Cmaes, Ga, GenomeOf, MapElites, Nsga2, Permutations, Search};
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
    let nsga2 = Nsga2::new(space(), [ai_genetic::Direction::Minimise; 2]);
    run(group, "nsga2/sphere-30", nsga2, |x| [sphere.cost(x), x[0]].into());
    for size in [10, 100, 1000, 10_000] {
        let start = || Search::new(Ga::new(space()), budget(EVALUATIONS, 1)).unwrap();
        group.bench_function(format!("hall/{size}"), |b| {
            b.iter(|| start().with_hall_of_fame(size, 0.05).unwrap().run(|x, _| sphere.cost(x)));
        });
    }

    // The longest that one call of `run_for` can take is the time of a generation.
    group.throughput(Throughput::Elements(1));
    for (genes, diagonal) in [(100, false), (1000, false), (1000, true), (10_000, true)] {
        let sphere = Problem::sphere(genes);
        let cmaes = Cmaes::new(sphere.space().unwrap());
        let (cmaes, form) = if diagonal { (cmaes.diagonal(), "diagonal") } else { (cmaes, "full") };
        let start = || Search::new(cmaes.clone(), budget(EVALUATIONS, 1)).unwrap();
        let population = start().ask().len() as u32;
        let generation =
            |search: &mut Search<Cmaes>| search.run_for(&mut { population }, |x, _| sphere.cost(x));
        group.bench_function(format!("cmaes-generation/{form}-{genes}"), |b| {
            b.iter_batched_ref(start, generation, criterion::BatchSize::PerIteration);
        });
    }
}
