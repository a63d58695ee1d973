//! One call of a standard action, with helpers to check its arguments and return its results.

use crate::Term;
use crate::agent::Agent;
use crate::error::{Fallible, Fault};
use crate::intention::Wait;
use crate::solver::{Solutions, Values};
use crate::term::{MAX_SIZE, Op};

/// The maximum length of a string. A string counts as one term node plus one for each 8 bytes.
pub(super) const MAX_STRING_BYTES: usize = 8 * (MAX_SIZE as usize - 1);

/// The result of an action that can be part of a formula.
pub(super) type FormulaResult = Fallible<Solutions>;
/// The result of an action that is a step of its own: what its intention must wait for, if
/// anything.
pub(super) type StepResult = Fallible<Option<Box<Wait>>>;

/// The result of an action with one solution or none.
pub(super) fn holds(holds: bool) -> FormulaResult {
    Ok(Solutions::Holds(holds))
}

pub(crate) struct Invocation<'i, 'a> {
    pub agent: &'i mut Agent<'a>,
    /// The call as the script wrote it.
    pub call: &'i Term,
    /// The evaluated arguments. The parser has checked their number against the action's arities.
    pub args: &'i [Term],
}

/// Returns a string's contents, or any other term's printed form. Fails above `max_bytes`.
pub(super) fn text(term: &Term, names: &[String], max_bytes: usize) -> Fallible<String> {
    let text = match term.as_string() {
        Some(text) => (text.len() <= max_bytes).then(|| text.into()),
        None => term.printed(names, max_bytes).ok().filter(|text| text.len() <= max_bytes),
    };
    text.ok_or_else(|| Fault::limit(MAX_STRING_BYTES, "bytes in a string"))
}

impl<'i> Invocation<'i, '_> {
    /// Builds the fault for argument `index`. `expected` describes a valid value.
    pub(super) fn wrong_argument(&self, expected: &str, index: usize) -> Box<Fault> {
        Fault::wrong(self.call.name(), expected, &self.args[index])
    }

    /// The index of the last argument.
    pub(super) fn last(&self) -> usize {
        self.args.len() - 1
    }

    /// Returns an argument if it satisfies `predicate`, and otherwise a `wrong_arguments` fault.
    pub(super) fn arg(
        &self,
        index: usize,
        expected: &str,
        predicate: impl Fn(&Term) -> bool,
    ) -> Fallible<&'i Term> {
        let arg = &self.args[index];
        if predicate(arg) { Ok(arg) } else { Err(self.wrong_argument(expected, index)) }
    }

    pub(super) fn list(&self, index: usize) -> Fallible<&'i Term> {
        self.arg(index, "a list", Term::is_list)
    }

    pub(super) fn sequence(&self, index: usize) -> Fallible<&'i Term> {
        self.arg(index, "a list or a string", |arg| arg.is_list() || arg.as_string().is_some())
    }

    pub(super) fn string(&self, index: usize) -> Fallible<&'i str> {
        self.args[index].as_string().ok_or_else(|| self.wrong_argument("a string", index))
    }

    /// Returns a numeric argument, truncated towards zero.
    pub(super) fn integer(&self, index: usize) -> Fallible<i64> {
        // Below 9e15, just under 2^53, every integer is exact in an `f64` and sums cannot overflow.
        let value = self.args[index].as_number().filter(|value| !value.is_nan());
        value
            .map(|value| value.clamp(-9e15, 9e15) as i64)
            .ok_or_else(|| self.wrong_argument("a number", index))
    }

    /// Returns an optional argument in milliseconds. A missing or negative delay is 0.
    pub(super) fn delay(&self, index: usize) -> Fallible<u64> {
        let delay = self.args.get(index).map_or(Some(0.0), Term::as_number);
        delay
            .map(|delay| delay as u64)
            .ok_or_else(|| self.wrong_argument("a number of milliseconds", index))
    }

    /// Returns a string argument's contents, or any other argument's printed form.
    pub(super) fn text(&mut self, index: usize) -> Fallible<String> {
        let term = self.agent.with_contents(self.args[index].clone());
        self.spend(term.size())?;
        text(&term, self.agent.variable_names(), MAX_STRING_BYTES)
    }

    /// Returns a trigger, given as a term or as a string to parse.
    pub(super) fn trigger(&mut self, index: usize) -> Fallible<Term> {
        let event = self.agent.parse_plan(self.call.name(), &self.args[index])?;
        if matches!(event.op(), Op::Event(_)) {
            Ok(event)
        } else {
            Err(self.wrong_argument("a trigger", index))
        }
    }

    /// Charges units of work to the agent. Fails if that exceeds the work limit.
    pub(super) fn spend(&mut self, work: u64) -> Fallible<()> {
        self.agent.env.spend(work);
        self.agent.env.check()
    }

    /// Charges for building a result as large as all the arguments. A term node costs three times
    /// as much as 8 bytes of a string, because it needs an allocation.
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

    /// Unifies the last argument with `result`, as the action's only solution.
    pub(super) fn unify_result(&mut self, result: Term) -> FormulaResult {
        holds(self.unify(self.last(), result))
    }

    /// Returns one solution for each of `results` that unifies with `pattern`.
    pub(super) fn solutions(
        &mut self,
        pattern: Term,
        results: impl IntoIterator<Item = Term>,
    ) -> FormulaResult {
        let mut kept = Vec::new();
        for result in results {
            self.spend(1 + result.size())?;
            kept.push(result);
        }
        Ok(Solutions::Each(pattern, Values::Items(self.agent.env.within_limits(Term::list(kept)))))
    }
}
