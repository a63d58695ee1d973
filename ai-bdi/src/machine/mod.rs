//! The interpreter. A machine borrows an agent, and runs its cycles.

mod actions;
mod changes;
mod cycle;
mod failure;
mod functions;
mod goals;
mod library;
mod loops;
mod messages;
mod plans;
mod solve;
mod start;
mod step;
mod waits;

pub(crate) use cycle::Timers;

use crate::bindings::{Bindings, Renamer, Slots};
use crate::error::{Fallible, Fault};
use crate::intention::Frame;
use crate::literal::{Literal, source};
use crate::mind::Mind;
use crate::post::Post;
use crate::program::{Code, Plan};
use crate::term::MAX_SIZE;
use crate::{AgentId, Error, Host, Performative, Program, Settings, Term};

/// What a [`Call`](crate::Call) can do to the machine.
pub(crate) trait Caller {
    fn id(&self) -> AgentId;
    fn now(&self) -> u64;
    fn find(&self, name: &str) -> Option<AgentId>;
    fn answer(&mut self, arg: &Term, value: &Term) -> bool;
    fn send(&mut self, to: AgentId, kind: Performative, content: Term) -> Result<(), Error>;
}

/// What all the agents read.
#[derive(Clone, Debug)]
pub(crate) struct Shared {
    pub settings: Settings,
    pub programs: Vec<Program>,
    pub now: u64,
    /// `[source(self)]`.
    pub own: Term,
    /// `[source(percept)]`.
    pub perceived: Term,
}

impl Shared {
    pub fn new(settings: Settings, programs: Vec<Program>, now: u64) -> Self {
        Self { settings, programs, now, own: source("self"), perceived: source("percept") }
    }

    #[inline]
    pub fn plan(&self, frame: &Frame) -> &Plan {
        &self.programs[frame.program as usize].0.plans[frame.plan as usize]
    }
}

/// Buffers that are kept warm between calls. They hold no state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    bindings: Bindings,
    stacks: solve::Stacks<'static>,
    spare: Vec<Slots>,
    hashes: Vec<u32>,
}

pub(crate) struct Machine<'a> {
    pub mind: &'a mut Mind,
    /// The agent's slot.
    pub me: u32,
    pub post: &'a mut Post,
    shared: &'a Shared,
    /// None while the host is in an internal action, and when there is none.
    host: Option<&'a mut dyn Host>,
    scratch: &'a mut Scratch,
    env: Bindings,
    stacks: solve::Stacks<'a>,
    /// The intention that is taking a step, and the goal for which a plan is being chosen.
    running: Option<u32>,
    choosing: Option<Literal>,
}

impl<'a> Machine<'a> {
    #[inline]
    pub fn new(
        (mind, me): (&'a mut Mind, u32),
        post: &'a mut Post,
        shared: &'a Shared,
        scratch: &'a mut Scratch,
        host: Option<&'a mut dyn Host>,
    ) -> Self {
        let mut env = std::mem::take(&mut scratch.bindings);
        env.refuel(shared.settings.work);
        let stacks = std::mem::take(&mut scratch.stacks);

        Self { mind, me, post, shared, host, scratch, env, stacks, running: None, choosing: None }
    }

    /// Gives the buffers back.
    #[inline]
    pub fn finish(self) {
        self.scratch.bindings = self.env;
        self.scratch.stacks = self.stacks.recycled();
    }

    /// The program whose plans and rules the agent now uses.
    #[inline]
    fn code(&self) -> &'a Code {
        &self.shared.programs[self.mind.program as usize].0
    }

    #[inline]
    fn refuel(&mut self) {
        let spent = self.env.refuel(self.shared.settings.work);
        self.charge(spent);
    }

    /// Notes that the agent may hold this many more parts of terms.
    #[inline]
    fn charge(&mut self, parts: u64) {
        self.mind.unmeasured = self.mind.unmeasured.wrapping_add(parts);
    }

    fn my_name(&self) -> Term {
        self.post.addresses[self.me as usize].name.clone().unwrap_or(Term::NIL)
    }

    /// Runs `work` with the slots of an intention's top plan. What it binds stays bound.
    #[inline]
    fn within<T>(&mut self, id: u32, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let swap = |machine: &mut Self| {
            if let Some(frame) = machine.mind.intentions[id as usize].frames.last_mut() {
                machine.env.swap(&mut frame.slots);
            }
        };
        swap(self);
        let result = work(self);
        swap(self);
        self.env.check().and(result)
    }

    /// The term with its values put in and its arithmetic worked out.
    #[inline]
    fn resolve(&mut self, term: &Term, base: u32) -> Term {
        let applied = self.env.apply(term, base);
        if applied.extent().calls { self.work_out(&applied) } else { applied }
    }

    /// [`Self::resolve`], for a term that moves to other slots.
    #[inline]
    fn detach(&mut self, term: &Term, base: u32, names: &mut Renamer) -> Term {
        if !term.extent().calls {
            return self.env.copy(term, base, names);
        }
        let resolved = self.resolve(term, base);
        self.env.copy(&resolved, 0, names)
    }

    /// A step's goal or belief, with `source(self)` unless it has a source.
    #[inline]
    fn literal(&mut self, term: &Term, names: &mut Renamer) -> Fallible<Literal> {
        let term = self.detach(term, 0, names);
        self.env.check()?;
        if term.key().is_none() {
            return Err(not_literal(&term));
        }
        let literal = Literal::new(term, names.end(), &self.shared.own);
        if literal.fits() { Ok(literal) } else { Err(Fault::limit(MAX_SIZE, "parts in a term")) }
    }
}

#[cold]
fn not_literal(term: &Term) -> Box<Fault> {
    match term.is_var() || term.op() == crate::term::Op::Marked {
        true => Fault::new("body_var_without_value", "the variable has no value"),
        false => Fault::new(
            "body_var_not_literal",
            format!("`{}` is not an atom or a structure", term.brief()),
        ),
    }
}
