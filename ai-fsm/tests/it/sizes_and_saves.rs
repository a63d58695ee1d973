//! Sizes, allocations and old saves of the fuzzy machines, choosers, trees and task queues.

use ai_fsm::Status;
use ai_fsm::tasks::Order;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{fuzzy, rng, tasks, tree, utility};

const FUZZY: &str = "(states: [(name: A, transitions: [(to: B, weight: 0.5)]), (name: B)])";

/// A handler that notes nothing, and whose every answer is this.
struct Always(bool);

impl ai_fsm::tree::Handler<tree::A, tree::G> for Always {
    fn check(&mut self, _: tree::G) -> bool {
        self.0
    }
    fn act(&mut self, _: tree::A, _: f32) -> Status {
        Status::Running
    }
}

impl ai_fsm::tasks::Handler<tasks::K, tasks::G> for Always {
    type Target = i32;
    fn check(&mut self, _: tasks::G, _: i32) -> bool {
        self.0
    }
    fn act(&mut self, _: tasks::K, _: i32, _: f32) -> Status {
        Status::Success
    }
}

fn size<T: Clone + Send + Sync + 'static>(
    _definition: &(impl Clone + Send + Sync + 'static),
    _: &T,
) -> usize {
    size_of::<T>()
}

#[test]
fn agents_are_small_and_warm_ticks_allocate_nothing() {
    let machine = fuzzy::Fusm::from_ron("m", FUZZY).unwrap();
    let text =
        "(pick: Weighted, actions: [(name: A, base: 0.5), (name: B, factors: [(input: W)])])";
    let chooser = ai_fsm::utility::Chooser::<fuzzy::S, fuzzy::I>::from_ron("m", text).unwrap();
    let fifteen = format!("Sequence([{0}, {0}, Wait(1), Wait(1)])", tree::GUARD);
    let tree = tree::Bt::from_ron("m", &fifteen).unwrap();
    assert_eq!(allocation_counter::measure(|| drop(tree.start())).count_total, 0);
    let jobs = tasks::Jobs::from_ron("m", tasks::FARM).unwrap();
    let (mut degrees, mut choice) = (machine.start(&mut |_| 0.0), ai_fsm::utility::Agent::new());
    let (mut place, mut queue) = (tree.start(), ai_fsm::tasks::Agent::new());
    let sizes = [
        size(&machine, &degrees),
        size(&chooser, &choice),
        size(&tree, &place),
        size(&jobs, &queue),
    ];
    assert!(sizes.iter().zip([24, 12, 64, 24]).all(|(size, most)| *size <= most), "{sizes:?}");
    let mut work = || {
        jobs.order(&mut queue, Order::Replace, tasks::K::Gather, 0, &mut Always(false)).unwrap();
        for tick in 0..20u8 {
            machine.tick(&mut degrees, 0.1, &mut |_| 0.5);
            chooser.tick(&mut choice, 0.1, &mut |_| f32::from(tick % 2), &mut rng());
            tree.tick(&mut place, 0.1, &mut Always(tick > 9), &mut rng());
            jobs.tick(&mut queue, 0.1, &mut Always(false));
        }
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

/// One agent from the fixture. Each of these edits to it must be refused.
fn saved<T: DeserializeOwned>(key: &str, damage: &[(&str, &str)]) -> T {
    let all: Value = serde_json::from_str(include_str!("../fixtures/agents-v1.json")).unwrap();
    let text = all[key].to_string();
    for (from, to) in damage.iter().chain([&("V1", "V9")]) {
        assert!(serde_json::from_str::<T>(&text.replacen(from, to, 1)).is_err(), "{key}: {from}");
    }
    serde_json::from_str(&text).unwrap()
}

#[test]
fn version_1_saves_resume_and_damaged_ones_are_refused() {
    let mut agent =
        saved("fuzzy", &[("0.75", "1.5"), ("\"A\"", "\"Z\""), ("[\"A\",0", "[\"B\",0")]);
    fuzzy::Fusm::from_ron("m", FUZZY).unwrap().tick(&mut agent, 0.1, &mut |_| 0.0);
    assert_eq!((agent.degree(fuzzy::S::B), agent.strongest()), (0.875, fuzzy::S::B));

    let mut agent = saved("utility", &[("1.5", "-1"), ("0.25", "-1"), ("Eat", "Fly")]);
    let mut field = utility::Field::default();
    field.distances = vec![20.0, 50.0];
    let choice = utility::grazer("").tick(&mut agent, 0.5, &mut field, &mut rng());
    assert_eq!((choice, agent.seconds()), (Some((utility::A::Eat, 1)), 2.0));

    let mut agent = saved("tree", &[("8.5", "-1"), ("Idle", "Lost"), ("8.5", "0,0,0,0,0,0,0")]);
    let (tree, mut log) = (tree::Bt::from_ron("m", tree::GUARD).unwrap(), tree::Log::default());
    assert_eq!(tree.tick(&mut agent, 0.5, &mut log, &mut rng()), Status::Failure);
    assert_eq!(log.hooks, [('-', tree::A::Walk)]);

    let damage =
        [("\"ordered\":true", "\"ordered\":false"), ("\"started\":false", "\"started\":true")];
    let mut agent = saved("tasks", &damage);
    tasks::Jobs::from_ron("m", tasks::FARM).unwrap().tick(&mut agent, 0.1, &mut Always(false));
    assert_eq!(Vec::from_iter(agent.doing()), [(tasks::K::Gather, 2), (tasks::K::Deliver, 0)]);
    assert_eq!(agent.orders().last(), Some((tasks::K::Breed, 5)));
}

type Agents = (
    ai_fsm::fuzzy::Agent<fuzzy::S>,
    ai_fsm::utility::Agent<utility::A, usize>,
    ai_fsm::tree::Agent,
    ai_fsm::tasks::Agent<tasks::K, i32>,
    Status,
    Order,
);

/// The agents of the JSON fixture, which are known to resume correctly.
fn agents() -> Agents {
    let (status, order) = (Status::Running, Order::Interrupt);
    (
        saved("fuzzy", &[]),
        saved("utility", &[]),
        saved("tree", &[]),
        saved("tasks", &[]),
        status,
        order,
    )
}

#[test]
fn version_1_postcard_saves_keep_their_bytes_and_hold_the_same_agents() {
    let bytes = include_bytes!("../fixtures/agents-v1.postcard");
    assert_eq!(postcard::from_bytes::<Agents>(bytes).unwrap(), agents());
    assert_eq!(postcard::to_stdvec(&crate::reloaded(&agents())).unwrap(), bytes);
}

#[test]
fn a_version_1_report_names_its_tasks_and_guard() {
    use ai_fsm::Name;
    use ai_fsm::tasks::{Cause, Outcome, Report};
    let outcome = Outcome::Failed(tasks::K::GoTo, Cause::Lacks(tasks::G::ALL[0]));
    let report = Report { task: tasks::K::Gather, target: 2, outcome };
    let json = include_str!("../fixtures/report-v1.json");
    assert_eq!(serde_json::to_string(&report).unwrap(), json.trim());
    assert_eq!(crate::reloaded(&report), report);
}
