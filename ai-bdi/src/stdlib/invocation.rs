//! A call of a standard action: reading its arguments and giving its results.

use crate::Term;
use crate::agent::Agent;
use crate::error::{Fallible, Fault};
use crate::intention::Wait;
use crate::solver::{Solutions, Values};
use crate::term::{MAX_SIZE, Op};

/// The bytes in the longest string.
pub(super) const MAX_TEXT: usize = 8 * (MAX_SIZE as usize - 1);

/// What an action that can be part of a formula returns.
pub(super) type Answer = Fallible<Solutions>;
/// What an action that is a step of its own returns: what its intention must wait for, if anything.
pub(super) type Outcome = Fallible<Option<Box<Wait>>>;

pub(super) fn holds(holds: bool) -> Answer {
    Ok(Solutions::Holds(holds))
}

pub(crate) struct Invocation<'i, 'a> {
    pub agent: &'i mut Agent<'a>,
    pub call: &'i Term,
    /// Evaluated, and as many as the action's row allows.
    pub args: &'i [Term],
}

/// A string as it is, and any other term as it prints.
pub(super) fn text(term: &Term, names: &[String], room: usize) -> Fallible<String> {
    let text = match term.as_string() {
        Some(text) => (text.len() <= room).then(|| text.into()),
        None => term.printed(names, room).ok().filter(|text| text.len() <= room),
    };
    text.ok_or_else(|| Fault::limit(MAX_TEXT, "bytes in a string"))
}

impl<'i> Invocation<'i, '_> {
    pub(super) fn wrong(&self, needs: &str, index: usize) -> Box<Fault> {
        Fault::wrong(self.call.name(), needs, &self.args[index])
    }

    pub(super) fn last(&self) -> usize {
        self.args.len() - 1
    }

    /// An argument that must pass a test.
    pub(super) fn arg(
        &self,
        index: usize,
        needs: &str,
        test: impl Fn(&Term) -> bool,
    ) -> Fallible<&'i Term> {
        Some(&self.args[index]).filter(|arg| test(arg)).ok_or_else(|| self.wrong(needs, index))
    }

    pub(super) fn list(&self, index: usize) -> Fallible<&'i Term> {
        self.arg(index, "a list", Term::is_list)
    }

    pub(super) fn sequence(&self, index: usize) -> Fallible<&'i Term> {
        self.arg(index, "a list or a string", |arg| arg.is_list() || arg.as_string().is_some())
    }

    pub(super) fn string(&self, index: usize) -> Fallible<&'i str> {
        self.args[index].as_string().ok_or_else(|| self.wrong("a string", index))
    }

    /// A number, without its fraction.
    pub(super) fn integer(&self, index: usize) -> Fallible<i64> {
        let value = self.args[index].as_number().filter(|value| !value.is_nan());
        value
            .map(|value| value.clamp(-9e15, 9e15) as i64)
            .ok_or_else(|| self.wrong("a number", index))
    }

    /// A number of milliseconds, which is 0 if the argument is left out.
    pub(super) fn delay(&self, index: usize) -> Fallible<u64> {
        let delay = self.args.get(index).map_or(Some(0.0), Term::as_number);
        delay.map(|delay| delay as u64).ok_or_else(|| self.wrong("a number of milliseconds", index))
    }

    /// A string as it is, and any other argument as it prints.
    pub(super) fn text(&mut self, index: usize) -> Fallible<String> {
        let term = self.agent.with_contents(self.args[index].clone());
        self.spend(term.size())?;
        text(&term, self.agent.variable_names(), MAX_TEXT)
    }

    /// A trigger, as a term or as a string.
    pub(super) fn trigger(&mut self, index: usize) -> Fallible<Term> {
        let event = self.agent.parse_plan(self.call.name(), &self.args[index])?;
        if matches!(event.op(), Op::Event(_)) {
            Ok(event)
        } else {
            Err(self.wrong("a trigger", index))
        }
    }

    pub(super) fn spend(&mut self, work: u64) -> Fallible<()> {
        self.agent.env.spend(work);
        self.agent.env.check()
    }

    /// Pays for building a result as large as all the arguments. A new part takes an allocation,
    /// except in a string.
    pub(super) fn spend_on_arguments(&mut self) -> Fallible<()> {
        let cost = |arg: &Term| if arg.as_string().is_some() { arg.size() } else { 3 * arg.size() };
        self.spend(self.args.iter().map(cost).sum())
    }

    /// Unifies an argument with a result.
    pub(super) fn unify(&mut self, index: usize, result: Term) -> bool {
        let env = &mut *self.agent.env;
        let result = env.within_limits(result);
        env.can_continue() && env.unify(&self.args[index], 0, &result, 0)
    }

    /// One solution, in which the last argument is the result.
    pub(super) fn give(&mut self, result: Term) -> Answer {
        holds(self.unify(self.last(), result))
    }

    /// A solution for each of the results that the pattern matches.
    pub(super) fn each(
        &mut self,
        pattern: Term,
        results: impl IntoIterator<Item = Term>,
    ) -> Answer {
        let mut kept = Vec::new();
        for result in results {
            self.spend(1 + result.size())?;
            kept.push(result);
        }
        Ok(Solutions::Each(pattern, Values::Items(self.agent.env.within_limits(Term::list(kept)))))
    }
}
