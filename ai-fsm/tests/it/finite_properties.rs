//! What holds for every machine and every run of events.

use ai_fsm::Name;
use ai_fsm::finite::{State, Target, Transition};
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
            on,
            when: when.into_iter().collect(),
            after: after.into(),
            weight,
            ..Transition::new(target)
        });
    let states = vec((option::weighted(0.7, 0..60usize), any::<bool>(), vec(transition, 0..5)), 6)
        .prop_map(|states| {
            let state =
                |(index, (parent, history, transitions)): (usize, (Option<usize>, _, Vec<_>))| {
                    let parent = parent
                        .and_then(|parent| parent.checked_rem(index))
                        .map(|parent| S::ALL[parent]);
                    State { parent, history, ..State::new(S::ALL[index], transitions) }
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

    /// A state with no children can be marked parallel to no effect, except that the machine then
    /// sends every event through the general interpreter.
    #[test]
    fn the_fast_path_matches_the_interpreter(
        machine in machines(), echo in option::of((select(S::ALL), select(Kind::ALL))),
        steps in vec(option::weighted(0.7, select(Kind::ALL)), 0..60), history in any::<bool>(),
    ) {
        let [fast, slow] = [false, true].map(|interpret| {
            let mut states = machine.states().to_vec();
            for state in &mut states {
                state.history &= history;
                state.parallel = interpret && machine.states().iter().all(|s| s.parent != Some(state.name));
                for transition in state.transitions.iter_mut().filter(|t| t.on.is_some()) {
                    transition.weight = None;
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
