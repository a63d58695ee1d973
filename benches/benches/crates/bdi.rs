use ai_bdi::{Performative, Program, Settings, Society, Term};
use benches::agents::{Cast, play};
use criterion::{Criterion, Throughput};

fn crowd(count: u32, text: &str) -> Society {
    let program = Program::parse("crowd.asl", text).unwrap();
    let mut society = Society::new(1, Settings::default()).unwrap();
    for agent in 0..count {
        society.add(&format!("ant{agent}"), &program).unwrap();
    }
    society.step(&mut (), 10);
    society
}

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-bdi");
    let mut sleepers = crowd(10_000, "!doze. +!doze <- .wait(1e15).");
    group.bench_function("tick/10000-asleep", |b| {
        b.iter(|| {
            sleepers.advance(50);
            sleepers.step(&mut (), 10)
        });
    });

    let mut ants = crowd(2000, "+enemy(X,Y) : pos(A,B) <- flee(A-X,B-Y).");
    let (agents, mut tick) = (Vec::from_iter(ants.agents()), 0);
    group.throughput(Throughput::Elements(2000)).bench_function("perceive/4-of-6-changed", |b| {
        b.iter(|| {
            tick += 1;
            for agent in &agents {
                let moved = [("pos", 0), ("friend", 1), ("friend", 2), ("friend", 3)];
                let moved = moved.map(|(name, y)| Term::structure(name, [tick, y]));
                let kept = [Term::structure("hp", [100]), Term::structure("food", [4, 2])];
                ants.perceive(*agent, moved.into_iter().chain(kept)).unwrap();
            }
            ants.step(&mut (), 10)
        });
    });

    // The keys jump about the table, as a scan in order would flatter the cache.
    let script = "+!look <- .count(.range(I,1,1000) & K = I * 7919 mod 49999 & fact(K,_), 1000).";
    let facts = (0..50_000).map(|key| Term::structure("fact", [key, key]));
    let mut library = Society::new(1, Settings::default()).unwrap();
    let reader =
        library.add_with("reader", &Program::parse("reader.asl", script).unwrap(), facts).unwrap();
    group.throughput(Throughput::Elements(1000)).bench_function("lookup/50000-facts", |b| {
        b.iter(|| {
            library.send("bench", reader, Performative::Achieve, Term::atom("look")).unwrap();
            library.step_within(&mut (), 10, u32::MAX)
        });
    });
    assert_eq!(library.counts(reader).faults, 0);

    for (name, cast) in
        [("goals", Cast::goals()), ("messages", Cast::messages()), ("queries", Cast::queries())]
    {
        let society = cast.society().unwrap();
        group.throughput(Throughput::Elements(cast.operations.into()));
        group.bench_function(name, |b| b.iter(|| play(society.clone())));
    }
}
