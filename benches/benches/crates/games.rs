use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Criterion};
use runner::{Options, Session, Simulation};

pub fn group(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("games");
    ticks::<pheromone_shooter::Shooter>(group, "lap", &["aliens=1000"]);
    ticks::<alien_farm::Colony>(group, "drill", &["aliens=1000"]);
    ticks::<anthill::Anthill>(group, "ai", &["teams=advanced,advanced", "ants=18"]);
    ticks::<trap_duel::Duel>(group, "doorways", &[]);
    ticks::<ecosystem::Ecosystem>(group, "watcher", &[]);
    ticks::<heist::Heist>(group, "sneak", &["guards=200"]);
}

/// Times the same 100 ticks again and again, so that a game cannot end or die down meanwhile.
fn ticks<S: Simulation>(group: &mut BenchmarkGroup<'_, WallTime>, bot: &str, set: &[&str]) {
    let name = [&[S::GAME.name, "100-ticks"], set].concat().join("/");
    let set = set.iter().map(ToString::to_string).collect();
    let options = Options { bot: Some(bot.into()), set, ..Options::default() };
    let mut save = None;
    group.bench_function(name, |bencher| {
        let save = save.get_or_insert_with(|| {
            let mut session = Session::<S>::unattended(&options).unwrap();
            runner::play(&mut session, 300, |_| {});
            session.to_bytes().unwrap()
        });
        bencher.iter_batched_ref(
            || Session::<S>::from_bytes(save).unwrap(),
            |session| (0..100).for_each(|_| session.tick(&[])),
            BatchSize::PerIteration,
        );
    });
}
