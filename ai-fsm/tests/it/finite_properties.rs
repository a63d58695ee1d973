//! What holds for every machine and every run of events.

use ai_fsm::finite::{State, Target, Transition};
use ai_fsm::{Name, Set};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::finite::{Fsm, G, Kind, Log, Message, S};
use crate::rng;

fn machines() -> impl Strategy<Value = Fsm> {
    let target = prop_oneof![
        4 => select(S::ALL).prop_map(Target::To),
        1 => select(S::ALL).prop_map(Target::Push),
        1 => Just(Target::Pop),
        1 => Just(Target::Stay),
    ];
    let transition = (
        target,
        option::of(select(Kind::ALL)),
        option::of(select(G::ALL)),
        0..3u8,
        option::of(0f32..1.0),
    )
        .prop_map(|(target, on, when, after, weight)| Transition {
            target,
            on,
            when: when.into_iter().collect(),
            unless: Set::EMPTY,
            after: after.into(),
            weight,
        });
    let states = vec((option::weighted(0.7, 0..60usize), any::<bool>(), vec(transition, 0..5)), 6)
        .prop_map(|states| {
            let state =
                |(index, (parent, history, transitions)): (usize, (Option<usize>, _, _))| {
                    let parent = parent
                        .and_then(|parent| parent.checked_rem(index))
                        .map(|parent| S::ALL[parent]);
                    State { name: S::ALL[index], parent, history, transitions }
                };
            Vec::from_iter(states.into_iter().enumerate().map(state))
        });
    states.prop_shuffle().prop_map(|states| Fsm::new(states).unwrap())
}

/// The hooks of a whole life, in which `None` is a tick.
fn life(machine: &Fsm, echo: Option<(S, Kind)>, steps: &[Option<Kind>], save: bool) -> Vec<String> {
    let (mut log, rng) = (Log { lines: vec![], echo }, &mut rng());
    let mut agent = machine.start(&mut log, rng);
    for step in steps {
        let change = match *step {
            Some(kind) => machine.handle(&mut agent, &Message(kind, 0), &mut log, rng),
            None => machine.tick(&mut agent, 0.7, &mut log, rng),
        };
        if save {
            let loaded;
            (agent, loaded) = crate::reloaded(&(agent, change));
            assert_eq!(change, loaded);
        }
    }
    machine.stop(agent, &mut log);
    log.lines
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_machine_reads_back_as_it_was_written(machine in machines()) {
        assert_eq!(Fsm::from_ron("m", &machine.to_ron()).unwrap().states(), machine.states());
    }

    /// A guard that always holds sends every event the long way, rule by rule.
    #[test]
    fn planned_jumps_do_what_the_rules_do(
        machine in machines(), echo in option::of((select(S::ALL), select(Kind::ALL))),
        steps in vec(option::weighted(0.7, select(Kind::ALL)), 0..60), history in any::<bool>(),
    ) {
        let [fast, slow] = [None, Some(G::Yes)].map(|guard| {
            let mut states = machine.states().to_vec();
            for state in &mut states {
                state.history &= history;
                for way in state.transitions.iter_mut().filter(|way| way.on.is_some()) {
                    (way.after, way.weight, way.when) = (0.0, None, guard.into_iter().collect());
                }
            }
            life(&Fsm::new(states).unwrap(), echo, &steps, false)
        });
        assert_eq!(fast, slow);
    }

    #[test]
    fn entries_and_exits_nest_and_a_save_changes_nothing(
        machine in machines(), echo in option::of((select(S::ALL), select(Kind::ALL))),
        steps in vec(option::of(select(Kind::ALL)), 0..60),
    ) {
        let hooks = life(&machine, echo, &steps, false);
        let mut active: Vec<S> = Vec::new();
        for hook in &hooks {
            let state = S::from_name(&hook[1..]).unwrap();
            if hook.starts_with('+') {
                let declared = machine.states().iter().find(|s| s.name == state).unwrap();
                assert_eq!(declared.parent, active.last().copied());
                active.push(state);
            } else {
                assert_eq!(active.pop(), Some(state));
            }
        }
        assert!(active.is_empty());
        let first = format!("+{:?}", machine.states()[0].name);
        assert_eq!(life(&machine, None, &[], false).iter().filter(|&hook| *hook == first).count(), 1);
        assert_eq!(life(&machine, echo, &steps, true), hooks);
    }
}
