use benches::fuzzy::FuzzyCase;
use criterion::Criterion;

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-fuzzy");
    let cases = [
        ("combs/5-inputs-of-5", FuzzyCase::combs(5, 5)),
        ("combs/10-inputs-of-5", FuzzyCase::combs(10, 5)),
        ("matrix/5-inputs-of-5", FuzzyCase::matrix(5, 5, false)),
        ("sugeno/2-inputs-of-7", FuzzyCase::matrix(2, 7, true)),
    ];
    for (name, case) in cases {
        let case = case.unwrap();
        let (mut call, mut rows, mut results) =
            (case.caller(), case.rows.iter().cycle(), Vec::new());
        group.bench_function(name, |b| b.iter(|| rows.next().map(|row| call(row, &mut results))));
    }
    let mut batch = FuzzyCase::combs(5, 3).unwrap().engine.batch(10_000).unwrap();
    group.bench_function("batch/10000-agents", |b| b.iter(|| batch.evaluate()));
}
