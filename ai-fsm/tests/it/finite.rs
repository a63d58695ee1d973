//! Small machines whose behaviour can be followed by eye.

use ai_fsm::finite::{Agent, Event, Handler, MAX_RAISED, Machine, Raise};

use crate::rng;

ai_fsm::names! {
    pub enum S { A, B, C, D, P, Q }
    pub enum Kind { Go, Back, Next }
    pub enum G { Yes, No }
}
use Kind::*;
use S::*;

pub type Fsm = Machine<S, Kind, G>;

#[derive(Clone, Copy)]
pub struct Message(pub Kind, pub u32);

impl Event for Message {
    type Kind = Kind;
    fn kind(&self) -> Kind {
        self.0
    }
}

/// Writes down every hook, and raises `echo`'s event on entering its state.
#[derive(Default)]
pub struct Log {
    pub lines: Vec<String>,
    pub echo: Option<(S, Kind)>,
}

impl Handler<S, Kind, G> for Log {
    type Event = Message;

    fn check(&mut self, guard: G, _: Option<&Message>) -> bool {
        guard == G::Yes
    }
    fn enter(&mut self, state: S, event: Option<&Message>, events: &mut Raise<Message>) {
        let payload = event.map(|event| event.1).filter(|&n| n > 0);
        self.lines.push(format!("+{state:?}{}", payload.map_or(String::new(), |n| n.to_string())));
        if let Some((_, kind)) = self.echo.filter(|echo| echo.0 == state) {
            events.raise(Message(kind, 0));
        }
    }
    fn exit(&mut self, state: S, _: &mut Raise<Message>) {
        self.lines.push(format!("-{state:?}"));
    }
}

fn machine(text: &str) -> Fsm {
    Fsm::from_ron("test", text).unwrap()
}

fn play(machine: &Fsm, log: &mut Log, events: &[Kind]) -> Agent<S> {
    let mut agent = machine.start(log, &mut rng());
    for &kind in events {
        machine.handle(&mut agent, &Message(kind, 0), log, &mut rng());
    }
    agent
}

const NESTED: &str = "[
    (name: P, history: true, transitions: [(to: C, on: Go), (push: D, on: Back), (to: C, after: 2)]),
    (name: A, parent: P, transitions: [(to: B, on: Next)]),
    (name: B, parent: P, transitions: [(to: A, on: Next, when: [No])]),
    (name: C, transitions: [(to: P, on: Back)]),
    (name: D, transitions: [(pop: true, on: Back)]),
]";

#[test]
fn history_and_pop_restore_earlier_states() {
    let mut log = Log::default();
    play(&machine(NESTED), &mut log, &[Next, Go, Back, Back, Back]);
    assert_eq!(log.lines.join(" "), "+P +A -A +B -B -P +C -C +P +B -B -P +D -D +P +B");
    let forgetful = machine(&NESTED.replace("history: true,", ""));
    assert_eq!(play(&forgetful, &mut log, &[Next, Go, Back]).state(), A);
}

#[test]
fn a_raised_event_waits_its_turn_and_the_entered_state_reads_the_payload() {
    let (machine, mut log) = (machine(NESTED), Log::default());
    let mut agent = play(&machine, &mut log, &[Go]);
    let mut log = Log { lines: vec![], echo: Some((P, Next)) };
    machine.handle(&mut agent, &Message(Back, 7), &mut log, &mut rng());
    assert_eq!(log.lines.join(" "), "-C +P7 +A7 -A +B");
}

#[test]
fn a_stale_event_never_drives_a_later_state() {
    assert_eq!(play(&machine(NESTED), &mut Log::default(), &[Go, Next, Back]).state(), A);
}

#[test]
fn endlessly_raised_events_stop_at_the_limit() {
    let mut log = Log { lines: vec![], echo: Some((A, Go)) };
    play(&machine("[(name: A, transitions: [(to: A, on: Go)])]"), &mut log, &[]);
    assert_eq!(log.lines.len(), 1 + 2 * MAX_RAISED);
}

#[test]
fn a_parents_timeout_runs_on_while_its_children_change() {
    let (machine, mut log) = (machine(NESTED), Log::default());
    let mut agent = play(&machine, &mut log, &[]);
    for tick in 1..=60 {
        assert!(machine.is_in(&agent, P));
        machine.tick(&mut agent, f32::NAN, &mut log, &mut rng());
        machine.tick(&mut agent, 1.0 / 30.0, &mut log, &mut rng());
        if tick == 40 {
            machine.handle(&mut agent, &Message(Next, 0), &mut log, &mut rng());
        }
    }
    assert_eq!(agent.state(), C);
}

#[test]
fn draws_match_their_weights() {
    let machine = machine(
        "[(name: A, transitions: [(to: B, weight: 0.1), (to: P, weight: 1, when: [No]), (to: Q), (to: C, weight: 0.3),
            (to: D, weight: 0.6)]), (name: B), (name: C), (name: D), (name: P), (name: Q)]",
    );
    let counts = |machine: &Fsm| {
        let (mut counts, rng, handler) = ([0i32; 6], &mut rng(), &mut |guard| guard == G::Yes);
        for _ in 0..10_000 {
            let mut agent = machine.start(handler, rng);
            counts[machine.tick(&mut agent, 0.0, handler, rng).unwrap().to as usize] += 1;
        }
        counts
    };
    let drawn = counts(&machine);
    assert!(
        drawn.iter().zip([0, 1000, 3000, 6000, 0, 0]).all(|(n, due)| (n - due).abs() <= due / 12)
    );
    assert_eq!(counts(&machine.with_weights(&[0.0; 4]).unwrap())[Q as usize], 10_000);
    assert!(machine.with_weights(&[f32::NAN; 4]).is_err() && machine.with_weights(&[0.5]).is_err());
}

#[test]
fn a_reload_keeps_the_state_of_the_same_name_or_else_starts_over() {
    let old = machine(NESTED);
    for (text, state, hooks) in [
        ("[(name: Q), (name: B, parent: P), (name: P)]", B, ""),
        ("[(name: Q), (name: B, parent: Q)]", B, "-B -P +Q +B"),
        ("[(name: D), (name: A)]", D, "-B -P +D"),
        ("[(name: P), (name: B, parent: P), (name: C, parent: B)]", C, "+C"),
    ] {
        let (new, mut log) = (machine(text), Log::default());
        let mut agent = play(&old, &mut Log::default(), &[Next]);
        let mut unadopted = agent.clone();
        new.adopt(&old, &mut agent, &mut log, &mut rng());
        assert_eq!((agent.state(), log.lines.join(" ").as_str()), (state, hooks));
        new.tick(&mut unadopted, 0.1, &mut log, &mut rng());
        assert_eq!(unadopted.state(), state);
    }
}

#[test]
fn the_explanation_says_what_blocks_each_transition() {
    let machine = machine(NESTED);
    let agent = play(&machine, &mut Log::default(), &[Next]);
    let expected = "in P / B\n  to C after 2 s: 2.0 s to go\n  to C on Go: allowed\n  \
                    push D on Back: allowed\n  to A on Next, when No: No is false";
    assert_eq!(machine.explain(&agent, |_| false).to_string(), expected);
    let diagram = machine.to_mermaid();
    assert!(diagram.contains("state s4 {\n        state \"A\" as s0"), "{diagram}");
    assert!(diagram.contains("s1 --> s0: on Next, when No"));
}

#[test]
fn an_agent_is_small_and_a_warm_step_allocates_nothing() {
    assert!(size_of::<Agent<S>>() <= 16);
    let (machine, handler) = (machine(NESTED), &mut |_| true);
    let mut agent = machine.start(handler, &mut rng());
    let mut work = || {
        for event in [Next, Go, Back, Back, Back] {
            machine.handle(&mut agent, &event, handler, &mut rng());
            machine.tick(&mut agent, 0.1, handler, &mut rng());
        }
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

#[test]
fn a_version_1_save_resumes_and_a_damaged_one_is_refused() {
    let saved = include_str!("../fixtures/agent-v1.json");
    let (machine, mut agent): (_, Agent<S>) =
        (machine(NESTED), serde_json::from_str(saved).unwrap());
    machine.handle(&mut agent, &Back, &mut |_| false, &mut rng());
    assert_eq!(agent.state(), B);
    for (from, to) in [("\"D\"", "\"Z\""), ("0.5", "-1"), ("V1", "V2")] {
        assert!(serde_json::from_str::<Agent<S>>(&saved.replace(from, to)).is_err());
    }
}

#[test]
fn a_version_1_postcard_save_keeps_its_bytes_and_resumes() {
    let bytes = include_bytes!("../fixtures/agent-v1.postcard");
    let (mut agent, change): (Agent<S>, Option<_>) = postcard::from_bytes(bytes).unwrap();
    assert_eq!(postcard::to_stdvec(&(&agent, change)).unwrap(), bytes);
    // The fixture holds the change that came next.
    assert_eq!(machine(NESTED).handle(&mut agent, &Back, &mut |_| false, &mut rng()), change);
    assert_eq!(agent.state(), B);
}
