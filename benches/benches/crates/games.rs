use criterion::Criterion;
use pheromone_shooter::Shooter;
use runner::{Options, Session};

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("games");
    let options =
        Options { bot: Some("lap".into()), set: vec!["aliens=1000".into()], ..Options::default() };
    let mut session = Session::<Shooter>::unattended(&options).unwrap();
    runner::play(&mut session, 900, |_| {});
    group.bench_function("pheromone-shooter/tick-1000-aliens", |b| b.iter(|| session.tick(&[])));
}
