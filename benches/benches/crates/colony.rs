use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use lab::Colony;
use lab::colony::sim::{Area, Command};
use runner::{Options, Session, Simulation, Stopwatch};

/// A colony ten seconds in, when every unit is at work.
fn busy(units: u32) -> Session<Colony> {
    let options = Options { set: vec![format!("units={units}")], ..Options::default() };
    let assets = runner::Assets::new(Colony::GAME.assets, None).unwrap();
    let mut session = Session::open(&options, &assets).unwrap();
    runner::play(&mut session, 300, |_| {});
    session
}

/// Times the slowest tick of the second that follows each of two sets of commands in turn.
fn worst_after(
    b: &mut criterion::Bencher<'_>,
    session: &mut Session<Colony>,
    sets: &[Vec<Command>; 2],
) {
    b.iter_custom(|rounds| {
        let worst = |_| {
            let ticks = sets
                .iter()
                .flat_map(|set| (0..30).map(move |n| if n == 0 { &set[..] } else { &[] }));
            ticks.fold(0.0, |worst: f64, commands| {
                let watch = Stopwatch::start();
                session.tick(commands);
                worst.max(watch.seconds())
            })
        };
        Duration::from_secs_f64((0..rounds).map(worst).sum())
    });
}

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("colony");
    group.sampling_mode(SamplingMode::Flat);
    for units in [2000, 20_000] {
        let mut session = None;
        group.bench_function(format!("tick-{units}-units"), |b| {
            let session = session.get_or_insert_with(|| busy(units));
            b.iter(|| session.tick(&[]));
        });
    }
    let mut session = busy(2000);
    let mines = session.sim().world.mines.clone();
    let orders = [1, 2000].map(|company| {
        let to = |unit: u32| mines[(unit / company) as usize % mines.len()].cell;
        (0..2000)
            .map(|unit| Command::March { unit, to: to(unit), company, queued: false })
            .collect()
    });
    let wall = Area::new([272, 0], [272, 500]);
    let walls = [vec![Command::Build(wall)], vec![Command::Clear(wall)]];
    group.bench_function("worst-tick-after-a-wall", |b| worst_after(b, &mut session, &walls));
    group.bench_function("worst-tick-after-orders", |b| worst_after(b, &mut session, &orders));
}
