//! Task queues: a worker that fills a cart at a site and empties it at a silo.

use ai_fsm::tasks::{Agent, End, Handler, MAX_ORDERS, Order, Otherwise, Playbook, Task};
use ai_fsm::{Name, Set, Status};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::reloaded;

ai_fsm::names! {
    pub enum K { Gather, Deliver, GoTo, Fill, Unload, Breed }
    pub enum G { Full, Taken, Night }
}
use K::*;

pub type Jobs = Playbook<K, G>;

pub const FARM: &str = "[
    (name: Gather, repeat: true, restart: true, unless: [Taken], until: [Night], steps: [GoTo, Fill, Deliver]),
    (name: Deliver, steps: [GoTo, Unload]),
    (name: GoTo), (name: Fill, until: [Full]), (name: Unload), (name: Breed),
]";

/// Lives on a line, and walks one place a tick.
#[derive(Default)]
pub struct Worker {
    place: i32,
    cart: u32,
    stored: u32,
    silo: Option<i32>,
    taken: bool,
    night: bool,
    hooks: Vec<(K, i32, Option<End>)>,
}

impl Handler<K, G> for Worker {
    type Target = i32;

    fn check(&mut self, guard: G, _: i32) -> bool {
        [self.cart >= 2, self.taken, self.night][guard.index()]
    }
    fn act(&mut self, task: K, target: i32, _: f32) -> Status {
        match task {
            GoTo => self.place += (target - self.place).signum(),
            _ if self.place != target => return Status::Failure,
            Fill => self.cart += 1,
            Unload => self.stored += std::mem::take(&mut self.cart),
            _ => {}
        }
        if task == Fill || self.place != target { Status::Running } else { Status::Success }
    }
    fn aim(&mut self, step: K, outer: i32) -> Option<i32> {
        if step == Deliver { self.silo } else { Some(outer) }
    }
    fn start(&mut self, task: K, target: i32) {
        self.hooks.push((task, target, None));
    }
    fn end(&mut self, task: K, target: i32, why: End) {
        self.hooks.push((task, target, Some(why)));
    }
}

struct Farm(Jobs, Agent<K, i32>, Worker);

impl Farm {
    /// A worker at the silo, with an order to gather two places away.
    fn new(text: &str) -> Self {
        let worker = Worker { silo: Some(0), ..Worker::default() };
        let mut farm = Self(Jobs::from_ron("test", text).unwrap(), Agent::new(), worker);
        farm.order(Order::Replace, Gather, 2);
        farm
    }

    fn order(&mut self, how: Order, task: K, target: i32) {
        self.0.order(&mut self.1, how, task, target, &mut self.2).unwrap();
    }

    /// The reports of so many ticks.
    fn run(&mut self, ticks: usize) -> String {
        let reports = (0..ticks).filter_map(|_| self.0.tick(&mut self.1, 0.1, &mut self.2));
        reports.map(|report| report.to_string()).collect::<Vec<_>>().join("; ")
    }

    /// The hooks since it was last asked.
    fn hooks(&mut self) -> String {
        let word = |(task, _, end): (K, i32, Option<End>)| {
            end.map_or(format!("+{task:?}"), |why| format!("{task:?}:{why:?}"))
        };
        self.2.hooks.drain(..).map(word).collect::<Vec<_>>().join(" ")
    }

    fn explain(&mut self) -> String {
        self.0.explain(&self.1, |guard, target| self.2.check(guard, target)).to_string()
    }
}

#[test]
fn a_job_repeats_until_its_condition_and_then_the_queue_goes_on() {
    let mut farm = Farm::new(FARM);
    farm.order(Order::Join, GoTo, 5);
    farm.order(Order::Join, Breed, 5);
    // A lap is two ticks out, two filling, two back and one unloading.
    assert_eq!((farm.run(75), farm.2.stored), (String::new(), 20));
    assert_eq!(farm.explain(), "Gather / Deliver / GoTo\n  then GoTo\n  then Breed");
    farm.2.night = true;
    assert_eq!(farm.run(20), "Gather is done; GoTo is done; Breed is done");
    assert!(farm.1.is_idle() && farm.explain() == "idle");
}

#[test]
fn a_running_task_is_halted_before_its_replacement_starts() {
    let mut farm = Farm::new(FARM);
    farm.order(Order::Join, Breed, 0);
    farm.run(1);
    farm.order(Order::Replace, GoTo, 0);
    assert_eq!(farm.run(9), "GoTo is done");
    assert_eq!(farm.hooks(), "+Gather +GoTo GoTo:Halted Gather:Halted +GoTo GoTo:Done");
}

#[test]
fn an_interrupted_job_resumes_where_it_was_or_at_its_first_step() {
    for (restart, resumed) in [("true", "+GoTo GoTo:Done"), ("false", "+Deliver +GoTo")] {
        let mut farm = Farm::new(&FARM.replace("restart: true", &format!("restart: {restart}")));
        farm.run(5);
        farm.hooks();
        farm.order(Order::Interrupt, GoTo, 2);
        assert_eq!(farm.run(2), "GoTo is done");
        let left = "GoTo:Interrupted Deliver:Interrupted Gather:Interrupted +GoTo GoTo:Done";
        assert_eq!(farm.hooks(), format!("{left} +Gather {resumed}"));
        assert_eq!((farm.run(3), farm.2.stored), (String::new(), 2));
    }
}

#[test]
fn a_task_that_may_not_start_fails_or_waits_or_is_skipped() {
    for (otherwise, report, explanation) in [
        ("Fail", "Gather failed at Gather: Taken is true", "idle"),
        ("Wait", "", "Gather\n  Gather cannot start: Taken is true"),
        ("Skip", "Gather is done", "idle"),
    ] {
        let mut farm =
            Farm::new(&FARM.replace("unless", &format!("otherwise: {otherwise}, unless")));
        farm.2.taken = true;
        assert_eq!([farm.run(9), farm.explain(), farm.hooks()], [report, explanation, ""]);
        farm.2.taken = false;
        farm.run(7);
        assert_eq!(farm.2.stored, if otherwise == "Wait" { 2 } else { 0 });
    }
}

#[test]
fn a_failed_order_says_why() {
    let mut farm = Farm::new(FARM);
    farm.2.silo = None;
    farm.order(Order::Join, Breed, 9);
    let expected =
        "Gather failed at Deliver: it has no target; Breed failed at Breed: it could not be done";
    assert_eq!(farm.run(9), expected);
    let mut farm = Farm::new(&FARM.replace("until: [Night]", "abort: [Full]"));
    assert_eq!(farm.run(9), "Gather failed at Gather: Full is true");
    assert!(farm.hooks().ends_with("+Fill Fill:Halted Gather:Failed"));
}

#[test]
fn steps_that_are_all_skipped_do_not_hang_a_tick_and_a_full_queue_refuses() {
    let level = |pair: &[K]| Task::new(pair[0]).steps([pair[1]; 256]);
    let tasks = K::ALL
        .windows(2)
        .map(level)
        .chain([Task::new(Breed).unless(G::Taken).otherwise(Otherwise::Skip)]);
    let mut farm = Farm::new(FARM);
    (farm.0, farm.2.taken) = (Jobs::new(tasks).unwrap(), true);
    assert_eq!(farm.run(5), "");
    assert!(farm.hooks().contains("Unload:Done"));
    (1..MAX_ORDERS).for_each(|_| farm.order(Order::Join, Breed, 0));
    let error = farm.0.order(&mut farm.1, Order::Interrupt, Breed, 0, &mut farm.2).unwrap_err();
    assert_eq!(error.to_string(), "`Breed` passes the limit of 256 orders");
    assert_eq!((farm.1.orders().count(), farm.hooks()), (MAX_ORDERS, String::new()));
}

#[test]
fn a_reload_keeps_the_step_of_the_same_name_or_else_starts_over() {
    for (text, hooks) in [
        (
            FARM.replace("[GoTo, Fill,", "[Breed, Breed, GoTo, Fill,").as_str(),
            "Fill:Done +Deliver +GoTo",
        ),
        (&FARM.replace("Fill, Deliver", "Deliver"), "Fill:Halted +GoTo GoTo:Done +Deliver +GoTo"),
        ("[(name: Fill)]", "Fill:Halted Gather:Halted"),
    ] {
        let mut farm = Farm::new(FARM);
        farm.run(3);
        farm.hooks();
        farm.0 = Jobs::from_ron("new", text).unwrap();
        farm.run(2);
        assert_eq!(farm.hooks(), hooks);
    }
}

fn playbooks() -> impl Strategy<Value = Jobs> {
    let guards = || option::weighted(0.3, select(G::ALL)).prop_map(Set::from_iter);
    let conditions = (guards(), guards(), guards(), guards(), select(Otherwise::ALL));
    vec((vec(0..6usize, 0..5), conditions, any::<[bool; 2]>()), 6).prop_map(|tasks| {
        let tasks =
            tasks.into_iter().enumerate().map(|(at, (steps, conditions, [repeat, restart]))| {
                let steps =
                    steps.into_iter().filter(|&step| step > at).map(|s| K::ALL[s]).collect();
                let (when, unless, until, abort, otherwise) = conditions;
                Task {
                    name: K::ALL[at],
                    steps,
                    when,
                    unless,
                    otherwise,
                    until,
                    abort,
                    repeat,
                    restart,
                }
            });
        Jobs::new(tasks).unwrap()
    })
}

fn orders() -> impl Strategy<Value = Option<(Order, K)>> {
    option::weighted(
        0.3,
        (select(vec![Order::Replace, Order::Join, Order::Interrupt]), select(K::ALL)),
    )
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn starts_and_ends_nest_and_orders_keep_their_turn_across_reloads_and_saves(
        books in [playbooks(), playbooks()], steps in vec((orders(), any::<[bool; 2]>()), 0..60),
    ) {
        let (mut agent, mut worker) = (Agent::new(), Worker { silo: Some(1), ..Worker::default() });
        let mut queue = std::collections::VecDeque::new();
        for (tick, (order, guards)) in (0..).zip(steps) {
            let (book, target) = (&books[tick as usize / 20 % 2], tick % 3);
            [worker.taken, worker.night] = guards;
            if let Some((how, task)) = order {
                book.order(&mut agent, how, task, target, &mut worker).unwrap();
                match how {
                    Order::Replace => queue = [(task, target)].into(),
                    Order::Join => queue.push_back((task, target)),
                    Order::Interrupt => queue.push_front((task, target)),
                }
            }
            if let Some(report) = book.tick(&mut agent, 0.1, &mut worker) {
                assert_eq!(queue.pop_front(), Some((report.task, report.target)));
                assert_eq!(reloaded(&report), report);
            }
            assert_eq!(queue, Vec::from_iter(agent.orders()));
            assert_eq!(reloaded(&agent), agent);
        }
        books[0].stop(&mut agent, &mut worker);
        let mut open = Vec::new();
        for (task, target, end) in worker.hooks {
            match end {
                None => open.push((task, target)),
                Some(_) => assert_eq!(open.pop(), Some((task, target))),
            }
        }
        assert_eq!(open, []);
    }
}
