//! Every timer ends on the tick at which the exact sum of the time steps reaches it.

use ai_fsm::Status::{Running, Success};
use ai_fsm::finite::Machine;
use ai_fsm::messages::Dispatcher;
use ai_fsm::utility::{Agent, Chooser};

use crate::finite::S;
use crate::rng;
use crate::tree::{A, Bt, G};

const HOUR: f32 = 3600.0;
const YEAR: f32 = 365.0 * 24.0 * HOUR;

struct Quiet;

impl ai_fsm::tree::Handler<A, G> for Quiet {
    fn check(&mut self, _: G) -> bool {
        true
    }
    fn act(&mut self, action: A, _: f32) -> ai_fsm::Status {
        if action == A::Win { Success } else { Running }
    }
}

/// Builds timers of several lengths, and runs the last hour or minute of each at 144 Hz. The time
/// before that passes in one step. A timer takes a time step and says whether it has ended.
fn check<T: FnMut(f32) -> bool>(name: &str, start: impl Fn(f32) -> T) {
    let dt = 1.0 / 144.0;
    for (due, ticked) in [(HOUR, HOUR), (24.0 * HOUR, 64.0), (168.0 * HOUR, 64.0), (YEAR, 64.0)] {
        let mut timer = start(due);
        assert!(!timer(due - ticked), "{name} of {due} s ended early");
        let ticks = (1..=600_000).find(|_| timer(dt));
        let exact = (f64::from(ticked) / f64::from(dt)).ceil() as i32;
        assert!(
            ticks.is_some_and(|ticks| (ticks - exact).abs() <= 1),
            "{name} of {due} s: {ticks:?} for {exact}"
        );
    }
}

#[test]
fn the_timers_of_trees_do_not_drift() {
    for text in [
        "Wait(T)",
        "Wait(T..T)",
        "Timeout(T, Do(Run))",
        "Repeat(2, UntilSuccess(Cooldown(T, Do(Win))))",
    ] {
        check(text, |due| {
            let tree = Bt::from_ron(
                "t",
                &text.replace("(T", &format!("({due}")).replace(".T", &format!(".{due}")),
            )
            .unwrap();
            let mut agent = tree.start();
            let mut rng = rng();
            tree.tick(&mut agent, 0.0, &mut Quiet, &mut rng);
            move |dt| tree.tick(&mut agent, dt, &mut Quiet, &mut rng) != Running
        });
    }
}

#[test]
fn the_timeouts_of_states_and_their_parents_do_not_drift() {
    for child in ["", "(name: C, parent: A)"] {
        check("after", |due| {
            let text =
                format!("[(name: A, transitions: [(to: B, after: {due})]), (name: B), {child}]");
            let machine = Machine::<S>::from_ron("m", &text).unwrap();
            let mut rng = rng();
            let mut agent = machine.start(&mut |_| false, &mut rng);
            move |dt| machine.tick(&mut agent, dt, &mut |_| false, &mut rng).is_some()
        });
    }
}

#[test]
fn holds_and_message_delays_do_not_drift() {
    check("hold", |due| {
        let text = format!(
            "(hold: {due}, actions: [(name: A, base: 0.5), (name: B, factors: [(input: Alarm)])])"
        );
        let chooser = Chooser::<S, G>::from_ron("c", &text).unwrap();
        let mut agent = Agent::new();
        let mut rng = rng();
        chooser.tick(&mut agent, 0.0, &mut |_| 0.0, &mut rng);
        move |dt| chooser.tick(&mut agent, dt, &mut |_| 1.0, &mut rng) == Some((S::B, ()))
    });
    check("a delay", |due| {
        let mut dispatcher = Dispatcher::new();
        dispatcher.send(0, 1, (), due).unwrap();
        move |dt| {
            dispatcher.advance(dt);
            dispatcher.receive().is_some()
        }
    });
}

#[test]
fn a_save_keeps_every_bit_of_a_long_timer() {
    let machine = Machine::<S>::from_ron("m", "[(name: A)]").unwrap();
    let tree = Bt::from_ron("t", "Wait(1e9)").unwrap();
    let chooser = Chooser::<S, G>::from_ron("c", "(actions: [(name: A)])").unwrap();
    let mut agents = (machine.start(&mut |_| false, &mut rng()), tree.start(), Agent::new());
    for dt in [0.0, YEAR, 1.0 / 144.0] {
        machine.tick(&mut agents.0, dt, &mut |_| false, &mut rng());
        tree.tick(&mut agents.1, dt, &mut Quiet, &mut rng());
        chooser.tick(&mut agents.2, dt, &mut |_| 0.0, &mut rng());
    }
    crate::check_fixture("timers-v2", &agents);
    assert_eq!(size_of::<Agent<S, u32>>(), 16);
}
