//! Comparisons in guards, deep history and parallel regions.

use ai_fsm::finite::{Handler, Machine, Raise, State, Target, Transition};
use ai_fsm::{HasBlackboard, Name};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::blackboard::Memory;
use crate::finite::G;
use crate::finite::Kind::{self, Back, Go, Next};
use crate::{reloaded, rng};

ai_fsm::names! { enum S { P, L, A, B, R, C, D, Out } }

type Chart = Machine<S, Kind, G, Memory>;

#[derive(Default)]
struct Log {
    memory: Memory,
    hooks: Vec<(char, S)>,
}

impl Log {
    fn take(&mut self) -> String {
        Vec::from_iter(self.hooks.drain(..).map(|(sign, state)| format!("{sign}{state:?}")))
            .join(" ")
    }
}

impl HasBlackboard<Memory> for Log {
    fn blackboard(&mut self) -> &mut Memory {
        &mut self.memory
    }
}

impl Handler<S, Kind, G, Memory> for Log {
    type Event = Kind;

    fn check(&mut self, guard: G, _: Option<&Kind>) -> bool {
        guard == G::Yes
    }
    fn enter(&mut self, state: S, _: Option<&Kind>, _: &mut Raise<Kind>) {
        self.hooks.push(('+', state));
    }
    fn exit(&mut self, state: S, _: &mut Raise<Kind>) {
        self.hooks.push(('-', state));
    }
}

/// The hooks of the start, and of each event. `None` is a tick of one second.
fn play(text: &str, events: &[Option<Kind>]) -> Vec<String> {
    let machine = reloaded(&Chart::from_ron("m", text).unwrap());
    let mut log = Log::default();
    let mut agent = machine.start(&mut log, &mut rng());
    let mut hooks = vec![log.take()];
    for event in events {
        match event {
            Some(event) => machine.handle(&mut agent, event, &mut log, &mut rng()),
            None => machine.tick(&mut agent, 1.0, &mut log, &mut rng()),
        };
        agent = reloaded(&agent);
        hooks.push(log.take());
    }
    hooks
}

#[test]
fn guards_compare_the_blackboard_on_ticks_and_events() {
    let text = "[(name: A, transitions: [
        (to: B, on: Go, when: [Yes, Morale < 0.3], unless: [Alert]),
        (to: C, unless: [Ammo <= Hunger]),
    ]), (name: B), (name: C)]";
    let machine = reloaded(&Chart::from_ron("m", text).unwrap());
    let mut log = Log::default();
    let mut agent = machine.start(&mut log, &mut rng());
    assert_eq!(machine.handle(&mut agent, &Go, &mut log, &mut rng()), None);
    assert_eq!(machine.tick(&mut agent, 0.1, &mut log, &mut rng()), None);
    let explanation = machine.explain_with(&agent, &log.memory, |_| true).to_string();
    assert!(
        explanation.contains("ammo <= hunger is true")
            && explanation.ends_with("morale < 0.3 is false")
    );
    log.memory = Memory { morale: 0.1, ammo: 1, ..log.memory };
    assert_eq!(machine.tick(&mut agent.clone(), 0.1, &mut log, &mut rng()).unwrap().to, S::C);
    let change = machine.handle(&mut agent, &Go, &mut log, &mut rng()).unwrap();
    assert_eq!(
        reloaded(&change).to_string(),
        "A → B on Go, when Yes and morale < 0.3, unless alert == true"
    );
    crate::check_fixture("change-v2", &change);
    assert_eq!(machine.parameters()[0].name, "A.B.morale");
    let error = Chart::from_ron("m", &text.replace("Alert", &"Alert, ".repeat(8))).unwrap_err();
    assert_eq!(error.to_string(), "m:2:14: `A` passes the limit of 8 comparisons in a transition");
}

#[test]
fn deep_history_restores_every_level_and_shallow_history_only_one() {
    let text = "[
        (name: P, deep_history: true, transitions: [(to: Out, on: Go)]),
        (name: C, parent: P, transitions: [(to: B, on: Next)]),
        (name: L, parent: P), (name: A, parent: L), (name: B, parent: L),
        (name: Out, transitions: [(to: P, on: Back), (to: L, on: Next)]),
    ]";
    let last = |text: &str, event| play(text, &[Some(Next), Some(Go), Some(event)]).pop().unwrap();
    assert_eq!(last(text, Back), "-Out +P +L +B");
    assert_eq!(last(&text.replace("deep_", ""), Back), "-Out +P +L +A");
    assert_eq!(last(text, Next), "-Out +P +L +A");
}

const REGIONS: &str = "[
    (name: P, parallel: true, transitions: [(to: Out, on: Go), (to: Out, on: Next), (to: Out, after: 3)]),
    (name: L, parent: P),
    (name: A, parent: L, transitions: [(to: B, on: Next), (to: B, after: 1)]),
    (name: B, parent: L, transitions: [(to: Out, on: Back)]),
    (name: R, parent: P),
    (name: C, parent: R, transitions: [(to: D, on: Next), (to: D, after: 2)]),
    (name: D, parent: R, transitions: [(to: C, on: Back)]),
    (name: Out, transitions: [(to: P, on: Go), (to: D, on: Back)]),
]";

#[test]
fn every_region_gets_an_event_and_the_parent_only_an_unused_one() {
    let hooks = play(REGIONS, &[Next, Next, Back, Next, Back].map(Some));
    let expected = [
        "+P +L +A +R +C",
        "-A +B -C +D",
        "-D -R -B -L -P +Out",
        "-Out +P +L +A +R +D",
        "-A +B",
        "-D -R -B -L -P +Out",
    ];
    assert_eq!(hooks, expected);
}

#[test]
fn regions_have_their_own_timers_and_deep_history_restores_them_all() {
    let hooks = play(
        &REGIONS.replace("parallel", "deep_history: true, parallel"),
        &[None, None, None, Some(Go)],
    );
    assert_eq!(hooks[1..], ["-A +B", "-C +D", "-D -R -B -L -P +Out", "-Out +P +L +B +R +D"]);
}

#[test]
fn regions_are_checked_drawn_saved_and_allocate_nothing_once_warm() {
    let error =
        Chart::from_ron("m", &REGIONS.replace("to: C, on", "to: A, on")).unwrap_err().to_string();
    assert!(error.starts_with("m:8:45: `D` and `A` are in different parallel regions"), "{error}");
    let machine = Machine::<S, Kind>::from_ron("m", REGIONS).unwrap();
    assert!(machine.to_mermaid().contains("}\n        --\n        state \"R\""));
    let mut agent = machine.start(&mut |_| false, &mut rng());
    crate::check_fixture("regions-v2", &agent);
    let mut work = || {
        for event in [Next, Next, Go] {
            machine.handle(&mut agent, &event, &mut |_| false, &mut rng());
            machine.tick(&mut agent, 0.1, &mut |_| false, &mut rng());
        }
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

/// Random hierarchies over some of the states. Transitions that a machine would refuse are left out.
fn charts() -> impl Strategy<Value = Chart> {
    let target = prop_oneof![5 => select(S::ALL).prop_map(Target::To), 1 => select(S::ALL).prop_map(Target::Push), 1 => Just(Target::Pop)];
    let transition =
        (target, option::of(select(Kind::ALL)), 0..3u8).prop_map(|(target, on, after)| {
            Transition { on, ..Transition::new(target).after(after.into()) }
        });
    let state = (option::weighted(0.9, 0..840usize), any::<[bool; 3]>(), vec(transition, 0..4));
    vec(state, 4..=8).prop_map(|descriptions| {
        let mut states = Vec::new();
        for (index, &(parent, [history, deep_history, parallel], _)) in
            descriptions.iter().enumerate()
        {
            let parent =
                parent.and_then(|parent| parent.checked_rem(index)).map(|parent| S::ALL[parent]);
            states.push(State {
                parent,
                history,
                deep_history,
                parallel,
                ..State::new(S::ALL[index], [])
            });
        }
        for (index, (_, _, transitions)) in descriptions.iter().enumerate() {
            for &transition in transitions {
                states[index].transitions.push(transition);
                if Chart::new(states.clone()).is_err() {
                    states[index].transitions.pop();
                }
            }
        }
        Chart::new(states).unwrap()
    })
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    /// The hooks alone must describe a legal configuration, which is the agent's, across a reload.
    #[test]
    fn the_configuration_is_always_legal(
        old in charts(), new in charts(), steps in vec(option::of(select(Kind::ALL)), 1..25),
    ) {
        let mut log = Log::default();
        let mut agent = old.start(&mut log, &mut rng());
        let mut active = Vec::new();
        for machine in [&old, &new] {
            let mut unadopted = agent.clone();
            machine.adopt(&old, &mut agent, &mut log, &mut rng());
            machine.handle(&mut unadopted, &Go, &mut Log::default(), &mut rng());
            for step in &steps {
                match step {
                    Some(event) => machine.handle(&mut agent, event, &mut log, &mut rng()),
                    None => machine.tick(&mut agent, 0.7, &mut log, &mut rng()),
                };
                assert_eq!(reloaded(&agent), agent);
                for (sign, state) in log.hooks.drain(..) {
                    assert_eq!(active.contains(&state), sign == '-');
                    active.retain(|&other| other != state);
                    active.extend((sign == '+').then_some(state));
                }
                let active_under = |parent| machine.states().iter().filter(|s| s.parent == parent && active.contains(&s.name)).count();
                assert_eq!(active_under(None), 1);
                for state in machine.states() {
                    let children = machine.states().iter().filter(|s| s.parent == Some(state.name)).count();
                    let is_active = active.contains(&state.name);
                    let expected = if state.parallel { children } else { children.min(1) };
                    assert_eq!(active_under(Some(state.name)), expected * usize::from(is_active));
                    assert_eq!(machine.is_in(&agent, state.name), is_active);
                }
            }
        }
        new.stop(agent, &mut log);
        assert_eq!(log.hooks.len(), active.len());
    }
}
