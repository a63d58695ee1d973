//! The interpreter. A machine borrows an agent, and runs its cycles.
//!
//! Inlining is forced only without debug assertions: unoptimised, it would swell the frames that
//! recurse past the stack that the limits allow for.

mod actions;
mod changes;
mod choices;
mod cycle;
mod failure;
mod functions;
mod goals;
mod library;
mod loops;
mod messages;
mod percepts;
mod plans;
mod questions;
mod returns;
mod solve;
mod start;
mod step;
mod waits;

use std::mem::ManuallyDrop;
use std::sync::{Mutex, PoisonError};

use choices::Stacks;
pub(crate) use cycle::Timers;

use crate::bindings::{Bindings, Renamer, Slots};
use crate::error::{Fallible, Fault};
use crate::intention::Frame;
use crate::literal::Literal;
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
}

impl Shared {
    #[inline]
    pub fn plan(&self, frame: &Frame) -> &Plan {
        &self.programs[frame.program as usize].0.plans[frame.plan as usize]
    }
}

/// Buffers that are kept warm between calls. They hold no state. The mutex is never locked: it only
/// lets a society be shared between threads.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Mutex<(Bindings, Spares)>);

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Debug, Default)]
struct Spares {
    stacks: Stacks<'static>,
    slots: Vec<Slots>,
    hashes: Vec<u32>,
}

pub(crate) struct Machine<'a> {
    mind: &'a mut Mind,
    /// The agent's slot.
    pub me: u32,
    pub post: &'a mut Post,
    shared: &'a Shared,
    /// The program whose plans and rules the agent now uses.
    code: &'a Code,
    /// None while the host is in an internal action, and when there is none.
    host: Option<&'a mut dyn Host>,
    scratch: &'a mut Spares,
    env: &'a mut Bindings,
    /// Empty, with nothing to drop, until it takes the warm ones; it gives those back.
    stacks: ManuallyDrop<Stacks<'a>>,
    /// Whether it has taken the warm stacks, which it does at its first proof.
    has_stacks: bool,
    /// The intention that is taking a step, and the goal for which a plan is being chosen.
    running: Option<u32>,
    choosing: Option<Literal>,
}

impl<'a> Machine<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        (mind, me): (&'a mut Mind, u32),
        post: &'a mut Post,
        shared: &'a Shared,
        scratch: &'a mut Scratch,
        host: Option<&'a mut dyn Host>,
    ) -> Self {
        let (env, scratch) = scratch.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        let code = &shared.programs[mind.program as usize].0;
        env.refuel(shared.settings.work);
        let (stacks, has_stacks) = (ManuallyDrop::default(), false);
        Self {
            mind,
            me,
            post,
            shared,
            code,
            host,
            scratch,
            env,
            stacks,
            has_stacks,
            running: None,
            choosing: None,
        }
    }

    /// Moves on to another agent.
    #[inline]
    pub fn turn_to(&mut self, mind: &'a mut Mind, me: u32) {
        self.code = &self.shared.programs[mind.program as usize].0;
        (self.mind, self.me) = (mind, me);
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

    #[inline]
    fn my_name(&self) -> Term {
        self.post.addresses[self.me as usize].name.clone().unwrap_or(Term::NIL)
    }

    /// Runs `work` with the slots of an intention's top plan. What it binds stays bound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn within<T>(&mut self, id: u32, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        self.swap_slots(id);
        let result = work(self);
        self.swap_slots(id);
        self.env.check().and(result)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn swap_slots(&mut self, id: u32) {
        if let Some(top) = self.mind.intentions[id as usize].frames.last_mut() {
            self.env.swap(&mut top.slots);
        }
    }

    /// The term with its values put in and its arithmetic worked out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn resolve(&mut self, term: &Term, base: u32) -> Term {
        if let Some(scalar) = term.scalar() {
            return scalar;
        }
        let applied = self.env.apply(term, base);
        if applied.extent().calls { self.work_out(&applied) } else { applied }
    }

    /// [`Self::resolve`], for a term that moves to other slots.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn detach(&mut self, term: &Term, base: u32, names: &mut Renamer) -> Term {
        if !term.extent().calls {
            return self.env.copy_goal(term, base, names);
        }
        let resolved = self.resolve(term, base);
        self.env.copy(&resolved, 0, names)
    }

    /// A step's goal or belief, with `source(self)` unless it has a source.
    fn literal(&mut self, term: &Term, names: &mut Renamer) -> Fallible<Literal> {
        let term = self.detach(term, 0, names);
        self.sourced(term, names.end())
    }

    fn sourced(&mut self, term: Term, vars: u32) -> Fallible<Literal> {
        self.env.check()?;
        if term.key().is_none() {
            return Err(not_literal(&term));
        }
        let literal = Literal::new(term, vars, Term::SELF);
        if literal.fits() { Ok(literal) } else { Err(Fault::limit(MAX_SIZE, "parts in a term")) }
    }
}

impl Drop for Machine<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.has_stacks {
            self.scratch.stacks = std::mem::take(&mut *self.stacks).recycled();
        }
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
