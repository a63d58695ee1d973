//! The operations on one agent's beliefs, events, messages, plans and intentions.
//!
//! The reasoning cycle and the standard library are built on these. Nothing here proves a formula
//! or runs an action. Each file uses only those before it in this order: `reports`, `plans`, `events`,
//! `beliefs`, `percepts`, `sending`, `intentions`, `failure`, `returns`, `goals`, `forks`.

mod beliefs;
mod events;
mod failure;
mod forks;
mod goals;
mod intentions;
mod percepts;
mod plans;
mod reports;
mod returns;
mod sending;

pub(crate) use plans::KQML_RECEIVED;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
pub(crate) use reports::Location;

use crate::bindings::{Bindings, Slots};
use crate::error::{Fallible, Fault};
use crate::literal::Literal;
use crate::mind::Mind;
use crate::post::Messaging;
use crate::program::Code;
use crate::shared::Shared;
use crate::term::{MAX_SIZE, Op, mix};
use crate::{Host, Term};

/// Memory that is reused between cycles. It holds no state.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    pub env: Bindings,
    pub spare_slots: Vec<Slots>,
    comparison: percepts::Comparison,
}

/// An agent's mind, with all that it can reach while it runs.
pub(crate) struct Agent<'a> {
    pub mind: &'a mut Mind,
    /// The agent's slot.
    pub me: u32,
    pub post: &'a mut Messaging,
    pub shared: &'a Shared,
    /// The program whose plans and rules the agent now uses.
    pub code: &'a Code,
    /// None while the host is in an internal action, and when there is none.
    pub host: Option<&'a mut dyn Host>,
    pub env: &'a mut Bindings,
    pub spare_slots: &'a mut Vec<Slots>,
    comparison: &'a mut percepts::Comparison,
    /// The intention that is taking a step. It is in no queue.
    pub running: Option<u32>,
    /// The goal for which a plan is being chosen, and its intention.
    pub choosing: Option<(Literal, Option<u32>)>,
}

impl<'a> Agent<'a> {
    /// Whoever used the buffers last must have ended by refuelling.
    #[inline]
    pub fn new(
        mind: &'a mut Mind,
        me: u32,
        post: &'a mut Messaging,
        shared: &'a Shared,
        buffers: &'a mut Buffers,
        host: Option<&'a mut dyn Host>,
    ) -> Self {
        let Buffers { env, spare_slots, comparison } = buffers;
        let code = &shared.programs[mind.program as usize].0;
        env.set_limit(shared.settings.work);
        Self {
            mind,
            me,
            post,
            shared,
            code,
            host,
            env,
            spare_slots,
            comparison,
            running: None,
            choosing: None,
        }
    }

    /// Moves on to another agent.
    #[inline]
    pub fn switch_to(&mut self, mind: &'a mut Mind, me: u32) {
        self.code = &self.shared.programs[mind.program as usize].0;
        self.mind = mind;
        self.me = me;
    }

    /// Begins an operation, which may take up to the limit of work.
    #[inline]
    pub fn refuel(&mut self) {
        let spent = self.env.refuel(self.shared.settings.work);
        self.charge(spent);
    }

    /// Notes that the agent may hold this many more parts of terms.
    #[inline]
    pub fn charge(&mut self, parts: u64) {
        self.mind.unmeasured = self.mind.unmeasured.wrapping_add(parts);
    }

    #[inline]
    pub fn name(&self) -> Term {
        self.post.addresses[self.me as usize].name.clone().unwrap_or(Term::NIL)
    }

    /// A number that no other action, question or fork of this agent has.
    pub fn new_ticket(&mut self) -> u64 {
        self.mind.ticket = self.mind.ticket.wrapping_add(1);
        self.mind.ticket
    }

    /// Runs `work` with the slots of an intention's top plan. What it binds stays bound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn within<T>(
        &mut self,
        id: u32,
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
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

    /// The names of the variables of the plan that is taking a step.
    pub fn variable_names(&self) -> &[String] {
        let frame = self.running.and_then(|id| self.mind.get(id).frames.last());
        frame.map_or(&[], |frame| &self.shared.plan(frame).names)
    }

    /// A self-contained goal or belief, with `source(self)` unless it has a source.
    pub fn with_source(&mut self, term: Term, vars: u32) -> Fallible<Literal> {
        self.env.check()?;
        if term.key().is_none() {
            return Err(Fault::not_literal(&term));
        }
        let literal = Literal::new(term, vars, Term::SELF);
        if literal.fits() { Ok(literal) } else { Err(Fault::limit(MAX_SIZE, "parts in a term")) }
    }

    /// An evaluated term as a goal or a belief.
    pub fn literal(&mut self, term: &Term) -> Fallible<Literal> {
        let term = self.env.export(term);
        let vars = term.var_count();
        self.with_source(term, vars)
    }

    /// A number from 0 to 1. Each agent has its own stream, which the others cannot disturb.
    pub fn random(&mut self) -> f64 {
        self.mind.draws = self.mind.draws.wrapping_add(1);
        Pcg64Mcg::seed_from_u64(mix(self.mind.stream, self.mind.draws)).random()
    }

    /// The term with each collection replaced by its contents, for use outside the agent.
    #[inline]
    pub fn with_contents(&mut self, term: Term) -> Term {
        match &self.mind.extras {
            Some(extras) if !extras.collections.is_unused() => self.replace_handles(&term),
            _ => term,
        }
    }

    fn replace_handles(&mut self, term: &Term) -> Term {
        // A collection may hold itself, which then meets the limit of recursion.
        if term.is_small() || !self.env.enter(2) {
            return term.clone();
        }
        let collection = self.mind.extras.as_ref().and_then(|extras| extras.collections.get(term));
        let replaced = match collection.map(|collection| (collection.kind(), collection.items())) {
            Some((kind, items)) => {
                let items = self.env.within_limits(Term::list(items));
                let items = self.env.import(&items);
                Term::operator(Op::Contents(kind), [self.replace_handles(&items)])
            }
            None => {
                self.env.spend(term.items().count() as u64);
                term.map_parts(&mut |part| self.replace_handles(part))
            }
        };
        self.env.leave(2);
        self.env.within_limits(replaced)
    }
}
