use ai_fuzzy::{Defuzzifier, SNorm};
use benches::fuzzy::FuzzyCase;
use criterion::Criterion;

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-fuzzy");
    let cases = [
        ("combs/5-inputs-of-5", FuzzyCase::combs(5, 5)),
        ("combs/10-inputs-of-5", FuzzyCase::combs(10, 5)),
        ("matrix/5-inputs-of-5", FuzzyCase::matrix(5, 5, false)),
        ("sugeno/2-inputs-of-7", FuzzyCase::matrix(2, 7, true)),
        (
            "gaussian/2-inputs-of-7",
            FuzzyCase::gaussian(2, 7, SNorm::Maximum, Defuzzifier::Centroid),
        ),
        ("type-2/2-inputs-of-7", FuzzyCase::matrix(2, 7, false).and_then(|case| case.type_2())),
        (
            "type-2-sugeno/2-inputs-of-7",
            FuzzyCase::matrix(2, 7, true).and_then(|case| case.type_2()),
        ),
    ];
    for (name, case) in cases {
        let case = case.unwrap();
        let mut call = case.caller();
        let mut rows = case.rows.iter().cycle();
        let mut results = Vec::new();
        group.bench_function(name, |b| b.iter(|| rows.next().map(|row| call(row, &mut results))));
    }
    for (name, case) in
        [("combs", FuzzyCase::combs(5, 3)), ("matrix-3125", FuzzyCase::matrix(5, 5, false))]
    {
        let case = case.unwrap();
        let mut batch = case.engine.batch(10_000).unwrap();
        for (agent, row) in case.rows.iter().cycle().take(10_000).enumerate() {
            for (input, &value) in case.engine.inputs().zip(row) {
                batch.set(agent, input, value).unwrap();
            }
        }
        group.bench_function(format!("batch/{name}/10000-agents"), |b| b.iter(|| batch.evaluate()));
    }
}
