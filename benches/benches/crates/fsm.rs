use std::hint::black_box;

use ai_fsm::finite::{Machine, State, Transition};
use ai_fsm::planning::Search;
use ai_fsm::tasks::{self, Order, Playbook};
use ai_fsm::tree::{Kind, Node, Tree};
use ai_fsm::{Status, fuzzy, htn, utility};
use benches::decisions::{self, AGENTS, Act, Senses, Trail};
use benches::planning::{GOAL, errands};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

ai_fsm::names! {
    enum Task { Patrol, Chase }
    enum Guard { SeesFoe }
    enum Plant { Seedling, Thriving, Overgrazed, Withering }
    enum Input { Water, Grazing, Light, Erosion }
    enum Job { Gather, GoTo, Fill, Unload }
}

type Group<'a> = BenchmarkGroup<'a, WallTime>;

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-fsm");
    for bench in [finite, fuzzy, utility, tree, reload, tasks, planners] {
        bench(&mut group, &mut Pcg32::seed_from_u64(1));
    }
}

fn finite(group: &mut Group<'_>, rng: &mut Pcg32) {
    let machine = Machine::<Task, ai_fsm::Never, Guard>::new([
        State::new(Task::Patrol, [Transition::to(Task::Chase).when(Guard::SeesFoe)]),
        State::new(Task::Chase, [Transition::to(Task::Patrol).after(0.3)]),
    ])
    .unwrap();
    let mut agents = vec![machine.start(&mut |_| false, rng); AGENTS];
    group.bench_function("tick-10000", |b| {
        b.iter(|| {
            for (id, agent) in agents.iter_mut().enumerate() {
                machine.tick(agent, 0.1, &mut |_| id % 7 == 0, rng);
            }
        });
    });

    let (machine, rounds) = (decisions::machine().unwrap(), decisions::signals());
    let (mut rounds, trail) = (rounds.iter().cycle(), &mut Trail::default());
    let mut agents = vec![machine.start(trail, rng); AGENTS];
    group.bench_function("event-10000", |b| {
        b.iter(|| {
            for (agent, signal) in agents.iter_mut().zip(rounds.next().unwrap()) {
                machine.handle(agent, signal, trail, rng);
            }
            trail.0
        });
    });
}

const READ: &str = "(states: [
    (name: Seedling, degree: [(input: Light)], rise: 0.5, fall: 0.5),
    (name: Thriving, degree: [(input: Water, from: 0.2, to: 0.8)], rise: 0.5, fall: 0.5),
    (name: Overgrazed, degree: [(input: Grazing)], rise: 2, fall: 0.1),
    (name: Withering, degree: [(input: Erosion, from: 0.5)], rise: 0.5, fall: 0.2),
])";

const FLOWING: &str = "(states: [
    (name: Seedling, transitions: [(to: Thriving, when: [(input: Light)], rate: 0.3)]),
    (name: Thriving, transitions: [
        (to: Overgrazed, when: [(input: Grazing, from: 0.3)], rate: 1),
        (to: Withering, when: [(input: Water, from: 0.6, to: 0)], rate: 0.2),
    ]),
    (name: Overgrazed, fall: 0.1, transitions: [(to: Seedling, when: [(input: Erosion, from: 1, to: 0)], rate: 0.1)]),
    (name: Withering, transitions: [(to: Seedling, when: [(input: Water)], rate: 0.2)]),
])";

/// Each plant has inputs of its own, and they change on every tick.
fn fuzzy(group: &mut Group<'_>, rng: &mut Pcg32) {
    let inputs: Vec<[f32; 4]> = (0..100_064).map(|_| rng.random()).collect();
    for (name, text) in [("read", READ), ("flowing", FLOWING)] {
        let machine = fuzzy::Machine::<Plant, Input>::from_ron(name, text).unwrap();
        let (mut agents, mut shift) = (vec![machine.start(&mut |_| 0.0); 100_000], 0);
        group.bench_function(format!("fuzzy-{name}-100000"), |b| {
            b.iter(|| {
                shift = (shift + 1) % 64;
                let inputs = &inputs[shift..];
                machine.tick_all(&mut agents, 1.0 / 30.0, |id, input| inputs[id][input as usize]);
            });
        });
        group.bench_function(format!("fuzzy-{name}-100000-one-by-one"), |b| {
            b.iter(|| {
                shift = (shift + 1) % 64;
                for (agent, inputs) in agents.iter_mut().zip(&inputs[shift..]) {
                    machine.tick(agent, 1.0 / 30.0, &mut |input| inputs[input as usize]);
                }
            });
        });
    }
}

fn utility(group: &mut Group<'_>, rng: &mut Pcg32) {
    let text = "(actions: [
        (name: Gather, factors: [(input: Water, weight: 0.6), (input: Light, weight: 0.4)]),
        (name: GoTo, factors: [(input: Grazing, curve: Smooth), (input: Water, weight: -0.3)]),
        (name: Fill, outcomes: [(given: [(input: Light)], value: 1), (chance: 0.1, value: -1)]),
        (name: Unload, base: 0.2, factors: [(input: Erosion, weight: 0.5)]),
    ])";
    let chooser = utility::Chooser::<Job, Input>::from_ron("chooser", text).unwrap();
    let inputs: Vec<[f32; 4]> = (0..AGENTS).map(|_| rng.random()).collect();
    let mut agents = vec![utility::Agent::new(); AGENTS];
    group.bench_function("utility-10000", |b| {
        b.iter(|| {
            for (agent, inputs) in agents.iter_mut().zip(&inputs) {
                black_box(chooser.tick(agent, 0.1, &mut |input| inputs[input as usize], rng));
            }
        });
    });
}

fn tree(group: &mut Group<'_>, rng: &mut Pcg32) {
    let (tree, rounds) = (decisions::tree(true).unwrap(), decisions::rounds());
    let (mut rounds, trail) = (rounds.iter().cycle(), &mut Trail::default());
    let mut agents = vec![tree.start(); AGENTS];
    group.bench_function("tree-10000", |b| {
        b.iter(|| {
            for (agent, &bits) in agents.iter_mut().zip(rounds.next().unwrap()) {
                tree.tick(agent, 0.1, &mut Senses { bits, trail }, rng);
            }
            trail.0
        });
    });
}

/// Moves an agent with many running actions back and forth between two trees of different shapes.
fn reload(group: &mut Group<'_>, rng: &mut Pcg32) {
    for width in [400, 4000] {
        let parallel = Node::new(Kind::Parallel(1), vec![Node::action(Act::Eat); width]);
        let trees =
            [parallel.clone(), parallel.under(Kind::Forever)].map(|root| Tree::new(root).unwrap());
        let senses = &mut Senses { bits: u8::MAX, trail: &mut Trail::default() };
        let mut agent = trees[1].start();
        trees[1].tick(&mut agent, 0.1, senses, rng);
        let mut trees = trees.iter().cycle();
        group.bench_function(format!("tree-reload-{width}"), |b| {
            b.iter(|| trees.next().unwrap().migrate(&mut agent, senses));
        });
    }
}

fn planners(group: &mut Group<'_>, _: &mut Pcg32) {
    let mut search = Search::new();
    for rooms in [10, 20] {
        let planner = errands(rooms).unwrap().problem.planner().unwrap();
        let state = planner.initial_state();
        group.bench_function(format!("goap-errands-{rooms}"), |b| {
            b.iter(|| {
                search.start(&planner, &state, GOAL).unwrap();
                search.run(&planner, &mut 1_000_000)
            });
        });
    }
    let text = "(variables: [wood = 0], actions: [(name: Chop, effects: [wood += 1])],
        tasks: [(name: Stock, methods: [(when: [wood >= 100]), (subtasks: [Chop, Stock])])])";
    let planner: htn::Planner = htn::Planner::from_ron("htn", text).unwrap();
    let state = planner.initial_state();
    group.bench_function("htn-100-steps", |b| {
        b.iter(|| {
            search.start(&planner, &state, "Stock").unwrap();
            search.run(&planner, &mut 1_000_000)
        });
    });
}

/// A worker whose step ends if its byte is low.
struct Worker(u8);

impl tasks::Handler<Job, Guard> for Worker {
    type Target = u32;

    fn check(&mut self, _: Guard, _: u32) -> bool {
        self.0 < 16
    }

    fn act(&mut self, _: Job, _: u32, _: f32) -> Status {
        if self.0 < 32 { Status::Success } else { Status::Running }
    }
}

fn tasks(group: &mut Group<'_>, _: &mut Pcg32) {
    let text = "[(name: Gather, repeat: true, steps: [GoTo, Fill, GoTo, Unload]),
        (name: GoTo), (name: Fill, until: [SeesFoe]), (name: Unload)]";
    let (playbook, mut agent) = (Playbook::from_ron("jobs", text).unwrap(), tasks::Agent::new());
    playbook.order(&mut agent, Order::Replace, Job::Gather, 0, &mut Worker(0)).unwrap();
    let (mut agents, rounds) = (vec![agent; AGENTS], decisions::rounds());
    let mut rounds = rounds.iter().cycle();
    group.bench_function("tasks-10000", |b| {
        b.iter(|| {
            for (agent, &bits) in agents.iter_mut().zip(rounds.next().unwrap()) {
                black_box(playbook.tick(agent, 0.1, &mut Worker(bits)));
            }
        });
    });
}
