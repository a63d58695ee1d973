//! A state machine read at run time against the same one compiled in with `statig`.

use std::path::Path;

use anyhow::Result;
use benches::decisions::{AGENTS, Mode, Signal, Trail, machine, signals};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use statig::blocking::IntoStateMachineExt;

use crate::race::{Race, time};

/// The machine in the peer's form, with a hook on every entry and exit.
mod hooked {
    use benches::decisions::{Mode, Signal, Trail};
    use statig::prelude::*;

    pub struct Guard;

    #[state_machine(initial = "State::idle()")]
    impl Guard {
        #[superstate(entry_action = "enter_calm", exit_action = "exit_calm")]
        fn calm(event: &Signal) -> Outcome<State> {
            if *event == Signal::Spotted { Transition(State::chase()) } else { Super }
        }
        #[state(superstate = "calm", entry_action = "enter_idle", exit_action = "exit_idle")]
        fn idle(event: &Signal, context: &mut Trail) -> Outcome<State> {
            let _ = context; // The macro learns the context's type from a state.
            if *event == Signal::Timer { Transition(State::patrol()) } else { Super }
        }
        #[state(superstate = "calm", entry_action = "enter_patrol", exit_action = "exit_patrol")]
        fn patrol(event: &Signal) -> Outcome<State> {
            if *event == Signal::Timer { Transition(State::idle()) } else { Super }
        }
        #[superstate(entry_action = "enter_alert", exit_action = "exit_alert")]
        fn alert(event: &Signal) -> Outcome<State> {
            if *event == Signal::Lost { Transition(State::idle()) } else { Super }
        }
        #[state(superstate = "alert", entry_action = "enter_chase", exit_action = "exit_chase")]
        fn chase(event: &Signal) -> Outcome<State> {
            if *event == Signal::InRange { Transition(State::attack()) } else { Super }
        }
        #[state(superstate = "alert", entry_action = "enter_attack", exit_action = "exit_attack")]
        fn attack(event: &Signal) -> Outcome<State> {
            if *event == Signal::Timer { Transition(State::chase()) } else { Super }
        }
        #[action]
        fn enter_calm(context: &mut Trail) {
            context.note(1 + Mode::Calm as u32);
        }
        #[action]
        fn exit_calm(context: &mut Trail) {
            context.note(11 + Mode::Calm as u32);
        }
        #[action]
        fn enter_idle(context: &mut Trail) {
            context.note(1 + Mode::Idle as u32);
        }
        #[action]
        fn exit_idle(context: &mut Trail) {
            context.note(11 + Mode::Idle as u32);
        }
        #[action]
        fn enter_patrol(context: &mut Trail) {
            context.note(1 + Mode::Patrol as u32);
        }
        #[action]
        fn exit_patrol(context: &mut Trail) {
            context.note(11 + Mode::Patrol as u32);
        }
        #[action]
        fn enter_alert(context: &mut Trail) {
            context.note(1 + Mode::Alert as u32);
        }
        #[action]
        fn exit_alert(context: &mut Trail) {
            context.note(11 + Mode::Alert as u32);
        }
        #[action]
        fn enter_chase(context: &mut Trail) {
            context.note(1 + Mode::Chase as u32);
        }
        #[action]
        fn exit_chase(context: &mut Trail) {
            context.note(11 + Mode::Chase as u32);
        }
        #[action]
        fn enter_attack(context: &mut Trail) {
            context.note(1 + Mode::Attack as u32);
        }
        #[action]
        fn exit_attack(context: &mut Trail) {
            context.note(11 + Mode::Attack as u32);
        }
    }
}

/// The same with no hooks.
mod bare {
    use benches::decisions::Signal;
    use statig::prelude::*;

    pub struct Guard;

    #[state_machine(initial = "State::idle()")]
    impl Guard {
        #[superstate]
        fn calm(event: &Signal) -> Outcome<State> {
            if *event == Signal::Spotted { Transition(State::chase()) } else { Super }
        }
        #[state(superstate = "calm")]
        fn idle(event: &Signal) -> Outcome<State> {
            if *event == Signal::Timer { Transition(State::patrol()) } else { Super }
        }
        #[state(superstate = "calm")]
        fn patrol(event: &Signal) -> Outcome<State> {
            if *event == Signal::Timer { Transition(State::idle()) } else { Super }
        }
        #[superstate]
        fn alert(event: &Signal) -> Outcome<State> {
            if *event == Signal::Lost { Transition(State::idle()) } else { Super }
        }
        #[state(superstate = "alert")]
        fn chase(event: &Signal) -> Outcome<State> {
            if *event == Signal::InRange { Transition(State::attack()) } else { Super }
        }
        #[state(superstate = "alert")]
        fn attack(event: &Signal) -> Outcome<State> {
            if *event == Signal::Timer { Transition(State::chase()) } else { Super }
        }
    }
}

pub fn events(_: Option<&Path>) -> Result<Race> {
    let mut race = Race::against("statig 0.4");
    without_hooks(&mut race)?;
    with_hooks(&mut race)?;
    Ok(race)
}

fn without_hooks(race: &mut Race) -> Result<()> {
    let (machine, rounds, rng) = (machine()?, signals(), &mut Pcg32::seed_from_u64(1));
    let mut ours = vec![machine.start(&mut |_| false, rng); AGENTS];
    let new = |_| bare::Guard.uninitialized_state_machine().init();
    let mut theirs: Vec<_> = (0..AGENTS).map(new).collect();
    for round in &rounds {
        for ((agent, peer), signal) in ours.iter_mut().zip(&mut theirs).zip(round) {
            machine.handle(agent, signal, &mut |_| false, rng);
            peer.handle(signal);
            let mode = match peer.state() {
                bare::State::Idle {} => Mode::Idle,
                bare::State::Patrol {} => Mode::Patrol,
                bare::State::Chase {} => Mode::Chase,
                bare::State::Attack {} => Mode::Attack,
            };
            race.check("a state", (agent.state() as u8).into(), (mode as u8).into(), 0.0)?;
        }
    }
    let ours = time(&rounds, |round| {
        for (agent, signal) in ours.iter_mut().zip(round) {
            machine.handle(agent, signal, &mut |_| false, rng);
        }
    });
    let theirs = time(&rounds, |round| {
        theirs.iter_mut().zip(round).for_each(|(peer, signal)| peer.handle(signal));
    });
    race.record("no hooks", ours / AGENTS as f64, theirs / AGENTS as f64);
    Ok(())
}

fn with_hooks(race: &mut Race) -> Result<()> {
    let (machine, rounds, rng) = (machine()?, signals(), &mut Pcg32::seed_from_u64(1));
    let [mut our_trail, mut their_trail] = [Trail::default(); 2];
    let mut ours: Vec<_> = (0..AGENTS).map(|_| machine.start(&mut our_trail, rng)).collect();
    let new = |_| hooked::Guard.uninitialized_state_machine().init_with_context(&mut their_trail);
    let mut theirs: Vec<_> = (0..AGENTS).map(new).collect();
    let mut ours = |round: &Vec<Signal>| {
        for (agent, signal) in ours.iter_mut().zip(round) {
            machine.handle(agent, signal, &mut our_trail, rng);
        }
        our_trail.0
    };
    let mut theirs = |round: &Vec<Signal>| {
        for (peer, signal) in theirs.iter_mut().zip(round) {
            peer.handle_with_context(signal, &mut their_trail);
        }
        their_trail.0
    };
    for round in &rounds {
        race.check("the hooks called", ours(round).into(), theirs(round).into(), 0.0)?;
    }
    let [ours, theirs] = [time(&rounds, ours), time(&rounds, theirs)].map(|t| t / AGENTS as f64);
    race.record("entry and exit hooks", ours, theirs);
    Ok(())
}
