//! A state machine with a guard on every transition, and a hook on every entry and exit, against
//! the same one compiled in with `statig`.

use std::path::Path;

use anyhow::Result;
use benches::decisions::{AGENTS, Fact, Senses, Trail, guarded_machine, rounds, signal_and_facts};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use statig::blocking::IntoStateMachineExt;

use crate::race::{Race, time};

/// What [`Senses`] is to our machine, without the lifetime.
#[derive(Default)]
pub struct Context {
    bits: u8,
    trail: Trail,
}

impl Context {
    #[inline]
    fn holds(&self, fact: Fact) -> bool {
        self.bits >> fact as u8 & 1 == 1
    }
}

/// The machine in the peer's form.
mod peer {
    use benches::decisions::{Fact, Mode, Signal};

    use super::Context;
    use statig::prelude::*;

    pub struct Guard;

    #[state_machine(initial = "State::idle()")]
    impl Guard {
        #[superstate(entry_action = "enter_calm", exit_action = "exit_calm")]
        fn calm(event: &Signal, context: &mut Context) -> Outcome<State> {
            if *event == Signal::Spotted && context.holds(Fact::SeesFoe) {
                Transition(State::chase())
            } else {
                Super
            }
        }
        #[state(superstate = "calm", entry_action = "enter_idle", exit_action = "exit_idle")]
        fn idle(event: &Signal, context: &mut Context) -> Outcome<State> {
            if *event == Signal::Timer && context.holds(Fact::Hungry) {
                Transition(State::patrol())
            } else {
                Super
            }
        }
        #[state(superstate = "calm", entry_action = "enter_patrol", exit_action = "exit_patrol")]
        fn patrol(event: &Signal, context: &mut Context) -> Outcome<State> {
            if *event == Signal::Timer && !context.holds(Fact::Hungry) {
                Transition(State::idle())
            } else {
                Super
            }
        }
        #[superstate(entry_action = "enter_alert", exit_action = "exit_alert")]
        fn alert(event: &Signal, context: &mut Context) -> Outcome<State> {
            if *event == Signal::Lost && !context.holds(Fact::SeesFoe) {
                Transition(State::idle())
            } else {
                Super
            }
        }
        #[state(superstate = "alert", entry_action = "enter_chase", exit_action = "exit_chase")]
        fn chase(event: &Signal, context: &mut Context) -> Outcome<State> {
            if *event == Signal::InRange && context.holds(Fact::Near) {
                Transition(State::attack())
            } else {
                Super
            }
        }
        #[state(superstate = "alert", entry_action = "enter_attack", exit_action = "exit_attack")]
        fn attack(event: &Signal, context: &mut Context) -> Outcome<State> {
            if *event == Signal::Timer && context.holds(Fact::Hurt) {
                Transition(State::chase())
            } else {
                Super
            }
        }
        #[action]
        fn enter_calm(context: &mut Context) {
            context.trail.note(1 + Mode::Calm as u32);
        }
        #[action]
        fn exit_calm(context: &mut Context) {
            context.trail.note(11 + Mode::Calm as u32);
        }
        #[action]
        fn enter_idle(context: &mut Context) {
            context.trail.note(1 + Mode::Idle as u32);
        }
        #[action]
        fn exit_idle(context: &mut Context) {
            context.trail.note(11 + Mode::Idle as u32);
        }
        #[action]
        fn enter_patrol(context: &mut Context) {
            context.trail.note(1 + Mode::Patrol as u32);
        }
        #[action]
        fn exit_patrol(context: &mut Context) {
            context.trail.note(11 + Mode::Patrol as u32);
        }
        #[action]
        fn enter_alert(context: &mut Context) {
            context.trail.note(1 + Mode::Alert as u32);
        }
        #[action]
        fn exit_alert(context: &mut Context) {
            context.trail.note(11 + Mode::Alert as u32);
        }
        #[action]
        fn enter_chase(context: &mut Context) {
            context.trail.note(1 + Mode::Chase as u32);
        }
        #[action]
        fn exit_chase(context: &mut Context) {
            context.trail.note(11 + Mode::Chase as u32);
        }
        #[action]
        fn enter_attack(context: &mut Context) {
            context.trail.note(1 + Mode::Attack as u32);
        }
        #[action]
        fn exit_attack(context: &mut Context) {
            context.trail.note(11 + Mode::Attack as u32);
        }
    }
}

pub fn events(_: Option<&Path>) -> Result<Race> {
    let mut race = Race::against("statig 0.4");
    let machine = guarded_machine()?;
    let rounds = Vec::from_iter(
        rounds().into_iter().map(|round| Vec::from_iter(round.into_iter().map(signal_and_facts))),
    );
    let rng = &mut Pcg32::seed_from_u64(1);
    let trail = &mut Trail::default();
    let context = &mut Context::default();
    let mut agents =
        Vec::from_iter((0..AGENTS).map(|_| machine.start(&mut Senses { bits: 0, trail }, rng)));
    let mut peers = Vec::from_iter(
        (0..AGENTS).map(|_| peer::Guard.uninitialized_state_machine().init_with_context(context)),
    );
    let mut ours = |round: &Vec<_>| {
        for (agent, &(signal, bits)) in agents.iter_mut().zip(round) {
            machine.handle(agent, &signal, &mut Senses { bits, trail }, rng);
        }
        trail.0
    };
    let mut theirs = |round: &Vec<_>| {
        for (peer, &(signal, bits)) in peers.iter_mut().zip(round) {
            context.bits = bits;
            peer.handle_with_context(&signal, context);
        }
        context.trail.0
    };
    for round in &rounds {
        race.check("the hooks called", ours(round).into(), theirs(round).into(), 0.0)?;
    }
    race.record(
        "guards and hooks",
        time(&rounds, ours) / AGENTS as f64,
        time(&rounds, theirs) / AGENTS as f64,
    );
    Ok(race)
}
