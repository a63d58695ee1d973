//! Actions on beliefs and rules.

use super::invocation::{FormulaResult, Invocation, StepResult, holds};
use super::strings::print_line;
use crate::Term;
use crate::beliefs::FACT;
use crate::error::Fallible;
use crate::intention::Origin;
use crate::term::{DEFAULT_NAMESPACE, Op, Trigger};

/// Returns the first argument, which must be a literal or a variable that stands for one.
fn pattern<'i>(call: &Invocation<'i, '_>) -> Fallible<&'i Term> {
    call.arg(0, "a belief", |pattern| pattern.key().is_some() || pattern.is_pattern())
}

/// `.abolish(Pattern)`: removes every matching belief, whatever its source.
pub(super) fn abolish(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.agent.abolish(pattern(call)?);
    holds(true)
}

/// `.belief(Pattern)`: one solution for each matching belief. Rules are not used.
pub(super) fn belief(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let pattern = pattern(call)?;
    let agent = &mut *call.agent;
    let tables = agent
        .mind
        .beliefs
        .tables
        .iter()
        .filter(|table| pattern.key().is_none_or(|key| key == table.key));
    let mut found = Vec::new();
    for belief in tables.flat_map(|table| table.entries()) {
        // An initial belief that contains variables is stored as a rule whose body is `true`.
        let body = agent.code.beliefs.get(belief.rule as usize).and_then(|rule| rule.body.as_ref());
        if (belief.rule == FACT || body == Some(&Term::TRUE)) && agent.env.spend(4) {
            found.push(agent.env.import(&belief.literal.whole()));
        }
    }
    call.solutions(pattern.clone(), found)
}

/// Adds a belief or a rule, before or after the others with the same name and arity.
fn assert(call: &mut Invocation<'_, '_>, at_end: bool) -> StepResult {
    let term = &call.args[0];
    if term.op() == Op::Rule {
        return call.agent.add_rule(term, at_end).map(|()| None);
    }
    let belief = call.agent.literal(term)?;
    if let Some(added) = call.agent.add_belief(belief, at_end)? {
        call.agent.raise(Trigger::Added, added, Origin::Outside);
    }
    Ok(None)
}

pub(super) fn asserta(call: &mut Invocation<'_, '_>) -> StepResult {
    assert(call, false)
}

pub(super) fn assertz(call: &mut Invocation<'_, '_>) -> StepResult {
    assert(call, true)
}

/// `.relevant_rules(Head,Rules)`: the rules whose head unifies with `Head`.
pub(super) fn relevant_rules(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let pattern = pattern(call)?;
    let mut found = Vec::new();
    for (_, rule) in call.agent.rules() {
        let env = &mut *call.agent.env;
        let rule = env.import(&rule);
        let mark = env.mark();
        let matches = env.unify(&pattern.bare(), 0, &rule.args()[0], 0);
        env.undo(mark);
        if matches {
            found.push(rule);
        }
    }
    call.unify_result(Term::list(found))
}

/// `.list_rules`: prints every rule.
pub(super) fn list_rules(call: &mut Invocation<'_, '_>) -> FormulaResult {
    for (_, rule) in call.agent.rules() {
        print_line(call, &format!("{} :- {}", rule.args()[0], rule.args()[1]))?;
    }
    holds(true)
}

/// `.namespace(Name)`: one solution for the default namespace, and for each other that has beliefs.
pub(super) fn namespace(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.spend(call.agent.mind.beliefs.tables.len() as u64)?;
    let first_beliefs =
        call.agent.mind.beliefs.tables.iter().filter_map(|table| table.entries().front());
    let names =
        first_beliefs.map(|belief| belief.literal.term.namespace()).chain([DEFAULT_NAMESPACE]);
    let names = Term::set_onto(names.map(Term::atom), Term::NIL);
    call.solutions(call.args[0].clone(), names.items().cloned())
}
