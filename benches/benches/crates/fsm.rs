use ai_fsm::finite::{Machine, State, Transition};
use criterion::Criterion;
use rand::SeedableRng;

ai_fsm::names! {
    enum Task { Patrol, Chase }
    enum Guard { SeesFoe }
}

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-fsm");
    let machine = Machine::<Task, ai_fsm::Never, Guard>::new([
        State::new(Task::Patrol, [Transition::to(Task::Chase).when(Guard::SeesFoe)]),
        State::new(Task::Chase, [Transition::to(Task::Patrol).after(0.3)]),
    ])
    .unwrap();
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
    let mut agents = vec![machine.start(&mut |_| false, rng); 10_000];
    group.bench_function("tick-10000", |b| {
        b.iter(|| {
            for (id, agent) in agents.iter_mut().enumerate() {
                machine.tick(agent, 0.1, &mut |_| id % 7 == 0, rng);
            }
        });
    });
}
