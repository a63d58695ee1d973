//! The standard library: Jason's internal actions and `math` functions.
//!
//! The parser resolves each name to a row of `table::ACTIONS` or `math::FUNCTIONS`, so a call at
//! run time is an array lookup. Saves refer to actions by name.
//!
//! To add an action, write a function that takes an [`Invocation`], and add a row to
//! `table::ACTIONS`. An action cannot pause, so charge the agent with `Invocation::spend` for any
//! work that grows with the input. These charges decide when an agent's turn ends, so changing one
//! changes how agents interleave.

mod agents;
mod beliefs;
mod collections;
mod goals;
mod invocation;
mod lists;
mod math;
mod messages;
mod plans;
mod strings;
mod table;
mod terms;
mod time;

use std::ops::RangeInclusive;

pub(crate) use goals::{Continues, goal_pattern};
pub(crate) use invocation::Invocation;
pub(crate) use table::SEND;

use crate::agent::Agent;
use crate::beliefs::Beliefs;
use crate::bindings::Bindings;
use crate::error::{Fallible, Fault};
use crate::intention::Wait;
use crate::literal::Literal;
use crate::program::Clause;
use crate::solver::{Context, Solutions};
use crate::term::{Aggregate, Node, Op, UNARY};
use crate::{Call, Term};

/// How an action runs, which also decides where a script may use it.
#[derive(Clone, Copy)]
pub(crate) enum Run {
    /// Can be part of a formula, and may have several solutions.
    Formula(fn(&mut Invocation<'_, '_>) -> Fallible<Solutions>),
    /// Must be a step of its own, and may make its intention wait.
    Step(fn(&mut Invocation<'_, '_>) -> Fallible<Option<Box<Wait>>>),
    /// Must be a step of its own, and may end any intention, including the caller. It receives the
    /// calling intention's id and its optional goal argument.
    Control(fn(&mut Agent<'_>, u32, Option<&Literal>) -> Continues),
}

/// One row of the action table.
pub(crate) struct Action {
    name: &'static str,
    arity: RangeInclusive<usize>,
    pub run: Run,
}

/// Returns the standard action for an operator, if it is one.
#[inline]
pub(crate) fn action(op: Op) -> Option<&'static Action> {
    if let Op::Action(row) = op { table::ACTIONS.get(usize::from(row)) } else { None }
}

/// Whether the operator is an action that cannot be part of a formula.
pub(crate) fn is_step_only(op: Op) -> bool {
    action(op).is_some_and(|action| !matches!(action.run, Run::Formula(_)))
}

/// Looks up a built-in operator, standard action or function by name and arity.
pub(crate) fn op(name: &str, arity: usize) -> Option<Op> {
    let action =
        || table::ACTIONS.iter().position(|row| row.name == name && row.arity.contains(&arity));
    let function =
        || math::FUNCTIONS.iter().position(|row| row.name == name && row.arity.contains(&arity));
    Op::of(name, arity)
        .or_else(|| action().map(|row| Op::Action(row as u8)))
        .or_else(|| function().map(|row| Op::Function(row as u8)))
}

/// Iterates over the name and arities of every standard action and function, for error messages.
pub(crate) fn signatures() -> impl Iterator<Item = (&'static str, RangeInclusive<usize>)> {
    let aggregates = Aggregate::ALL
        .iter()
        .map(|aggregate| (aggregate.name(), aggregate.arity()..=aggregate.arity()));
    (table::ACTIONS.iter().map(|row| (row.name, row.arity.clone())))
        .chain(math::FUNCTIONS.iter().map(|row| (row.name, row.arity.clone())))
        .chain(aggregates)
        .chain(UNARY.iter().map(|row| (row.name, 1..=1)))
        .chain([(".count", 1..=1)])
}

/// Runs one of the host's internal actions. If it fails, any bindings that it made are undone.
pub(crate) fn call_host(agent: &mut Agent<'_>, call: &Term, args: &[Term]) -> bool {
    let name = call.as_node().map(|node| &node.name);
    let index = agent.code.internal.iter().position(|known| Some(known) == name);
    if !agent.env.spend(4) {
        return false;
    }
    let mark = agent.env.mark();
    // The host is moved out during the call, because `Call` borrows the whole agent.
    let mut host = agent.host.take();
    let result = match (&mut host, index) {
        (Some(host), Some(index)) => {
            host.internal(&mut Call { caller: agent, name: call, index, args })
        }
        _ => Err(format!("`{}` cannot be called here", call.name())),
    };
    agent.host = host;
    if result != Ok(true) {
        agent.env.undo(mark);
    }
    result.unwrap_or_else(|message| {
        agent.env.stop(Fault::new("wrong_arguments", message));
        false
    })
}

impl<'a> Context<'a> for Agent<'a> {
    #[inline(always)]
    fn env(&mut self) -> &mut Bindings {
        self.env
    }

    #[inline(always)]
    fn env_and_beliefs(&mut self) -> (&mut Bindings, &Beliefs) {
        (self.env, &self.mind.beliefs)
    }

    #[inline(always)]
    fn clauses(&self) -> &'a [Clause] {
        &self.code.beliefs
    }

    fn perform(&mut self, call: &Term, args: &[Term]) -> Solutions {
        let outcome = match action(call.op()).map(|action| action.run) {
            None => return Solutions::Holds(call_host(self, call, args)),
            Some(Run::Formula(run)) => run(&mut Invocation { agent: self, call, args }),
            Some(_) => {
                self.env.stop(Fault::wrong("a query", "a formula", call));
                return Solutions::Holds(false);
            }
        };
        outcome.unwrap_or_else(|fault| {
            // As in Jason, a standard action with wrong arguments is false inside a formula. The
            // failure is still recorded for the inspector.
            match (fault.error, self.running) {
                (Fault::LIMIT | "arithmetic_error", _) => self.env.stop(fault),
                ("ia_failed", _) | (_, None) => {}
                (_, Some(id)) => self.report_at_step(id, &fault, false),
            }
            Solutions::Holds(false)
        })
    }

    fn function(&mut self, call: &Node, args: &[Term]) -> Option<Term> {
        math::evaluate(self, call, args)
    }

    fn draw(&mut self, options: Option<&Term>) -> Option<Term> {
        match options {
            Some(list) => math::random_item(self, list),
            None => Some(self.random().into()),
        }
    }

    fn contents(&mut self, term: Term) -> Term {
        self.with_contents(term)
    }
}
