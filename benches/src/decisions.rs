//! A state machine and a behaviour tree for 10,000 agents, with random events and facts for them.

use ai_fsm::finite::{self, Machine, Raise};
use ai_fsm::tree::{self, Tree};
use ai_fsm::{Never, Status};
use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// How many agents there are.
pub const AGENTS: usize = 10_000;

#[expect(missing_docs, reason = "the names say what they are")]
mod names {
    ai_fsm::names! {
        pub enum Mode { Calm, Idle, Patrol, Alert, Chase, Attack }
        pub enum Signal { Timer, Spotted, InRange, Lost }
        pub enum Act { Flee, Strike, Pursue, Eat }
        pub enum Fact { Hurt, SeesFoe, Near, Hungry, SeesFood }
    }
}
pub use names::{Act, Fact, Mode, Signal};

/// Twenty rounds of a random byte for each agent: too many for a branch predictor to learn.
pub fn rounds() -> Vec<Vec<u8>> {
    let mut rng = Pcg32::seed_from_u64(1);
    (0..20).map(|_| (0..AGENTS).map(|_| rng.random()).collect()).collect()
}

/// The same as [`rounds`], as events.
pub fn signals() -> Vec<Vec<Signal>> {
    let signal = |byte| signal_and_facts(byte).0;
    rounds().into_iter().map(|round| round.into_iter().map(signal).collect()).collect()
}

/// Four states in two parents.
pub fn machine() -> Result<Machine<Mode, Signal>> {
    let text = "[
        (name: Calm, transitions: [(to: Chase, on: Spotted)]),
        (name: Idle, parent: Calm, transitions: [(to: Patrol, on: Timer)]),
        (name: Patrol, parent: Calm, transitions: [(to: Idle, on: Timer)]),
        (name: Alert, transitions: [(to: Idle, on: Lost)]),
        (name: Chase, parent: Alert, transitions: [(to: Attack, on: InRange)]),
        (name: Attack, parent: Alert, transitions: [(to: Chase, on: Timer)]),
    ]";
    Ok(Machine::from_ron("machine", text)?)
}

/// The same with a guard on every transition.
pub fn guarded_machine() -> Result<Machine<Mode, Signal, Fact>> {
    let text = "[
        (name: Calm, transitions: [(to: Chase, on: Spotted, when: [SeesFoe])]),
        (name: Idle, parent: Calm, transitions: [(to: Patrol, on: Timer, when: [Hungry])]),
        (name: Patrol, parent: Calm, transitions: [(to: Idle, on: Timer, unless: [Hungry])]),
        (name: Alert, transitions: [(to: Idle, on: Lost, unless: [SeesFoe])]),
        (name: Chase, parent: Alert, transitions: [(to: Attack, on: InRange, when: [Near])]),
        (name: Attack, parent: Alert, transitions: [(to: Chase, on: Timer, when: [Hurt])]),
    ]";
    Ok(Machine::from_ron("machine", text)?)
}

/// Splits a random byte into an event and independent facts.
#[inline]
pub fn signal_and_facts(byte: u8) -> (Signal, u8) {
    (<Signal as ai_fsm::Name>::ALL[usize::from(byte % 4)], byte / 4)
}

/// A checksum of the hooks called, and of their order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail(pub u32);

impl Trail {
    /// Adds a hook.
    #[inline]
    pub fn note(&mut self, hook: u32) {
        self.0 = self.0.wrapping_mul(31).wrapping_add(hook);
    }
}

impl finite::Handler<Mode, Signal, Never> for Trail {
    type Event = Signal;

    fn check(&mut self, guard: Never, _: Option<&Signal>) -> bool {
        match guard {}
    }

    #[inline]
    fn enter(&mut self, state: Mode, _: Option<&Signal>, _: &mut Raise<Signal>) {
        self.note(1 + state as u32);
    }

    #[inline]
    fn exit(&mut self, state: Mode, _: &mut Raise<Signal>) {
        self.note(11 + state as u32);
    }
}

/// A selector over four sequences, 15 nodes in all, that are all reactive or all remember.
pub fn tree(reactive: bool) -> Result<Tree<Act, Fact>> {
    let text = "Selector([
        Sequence([Check(Hurt), Do(Flee)]),
        Sequence([Check(SeesFoe), Check(Near), Do(Strike)]),
        Sequence([Check(Hungry), Check(SeesFood), Do(Eat)]),
        Sequence([Check(SeesFoe), Do(Pursue)]),
    ])";
    let reactive_text = text.replace("Sel", "ReactiveSel").replace("Seq", "ReactiveSeq");
    Ok(Tree::from_ron("tree", if reactive { &reactive_text } else { text })?)
}

/// What an agent senses on one tick, and a checksum of what it does.
#[derive(Debug)]
pub struct Senses<'a> {
    /// A bit for each [`Fact`]. An action ends, one time in four, if the top two are clear.
    pub bits: u8,
    /// The actions done.
    pub trail: &'a mut Trail,
}

impl Senses<'_> {
    /// Whether a fact holds.
    #[inline]
    pub fn holds(&self, fact: Fact) -> bool {
        self.bits >> fact as u8 & 1 == 1
    }
}

impl finite::Handler<Mode, Signal, Fact> for Senses<'_> {
    type Event = Signal;

    #[inline]
    fn check(&mut self, fact: Fact, _: Option<&Signal>) -> bool {
        self.holds(fact)
    }

    #[inline]
    fn enter(&mut self, state: Mode, event: Option<&Signal>, events: &mut Raise<Signal>) {
        self.trail.enter(state, event, events);
    }

    #[inline]
    fn exit(&mut self, state: Mode, events: &mut Raise<Signal>) {
        self.trail.exit(state, events);
    }
}

impl tree::Handler<Act, Fact> for Senses<'_> {
    #[inline]
    fn check(&mut self, fact: Fact) -> bool {
        self.holds(fact)
    }

    #[inline]
    fn act(&mut self, action: Act, _: f32) -> Status {
        self.trail.note(1 + action as u32);
        if self.bits < 64 { Status::Success } else { Status::Running }
    }
}
