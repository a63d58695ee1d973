use std::hint::black_box;

use ai_learning::adapt::Rulebase;
use ai_learning::predict::Predictor;
use ai_learning::traits::{Profile, Trait, Traits};
use criterion::Criterion;
use rand::{RngExt, SeedableRng};

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-learning");
    let traits = Traits::new([Trait::new("rushes"), Trait::new("snipes")], &[]).unwrap();
    let (mut profile, snipes, mut taken) =
        (Profile::new(&traits), traits.id("snipes").unwrap(), false);
    group.bench_function("trait-update", |b| {
        b.iter(|| {
            taken ^= true;
            profile.observe(black_box(snipes), black_box(taken)).is_ok()
        });
    });
    let (mut predictor, rng) = (Predictor::new(3).unwrap(), &mut rand_pcg::Pcg32::seed_from_u64(1));
    let mut roll = || Some(rng.random_range(0..3));
    group.bench_function("predict-and-learn", |b| {
        b.iter(|| {
            black_box(predictor.predict(&[]));
            predictor.observe(roll(), roll(), &[]).is_ok()
        });
    });
    // A round with no move to learn from changes every context, so nothing is reused.
    group.bench_function("predict", |b| {
        b.iter(|| predictor.observe(None, roll(), &[]).map(|()| predictor.predict(&[])[0]))
    });
    for rules in [10, 500, 5000, 65_536] {
        let base = Rulebase::new(rules, Default::default()).unwrap();
        let mut script = Vec::new();
        group.bench_function(format!("draw-script/{}-of-{rules}", rules / 5), |b| {
            b.iter(|| base.draw_script(rules / 5, black_box(&mut script), rng));
        });
    }
}
