//! Actions on beliefs and rules.

use super::invocation::{Answer, Invocation, Outcome, holds};
use super::strings::show;
use crate::Term;
use crate::beliefs::FACT;
use crate::error::Fallible;
use crate::intention::Origin;
use crate::term::{DEFAULT_NAMESPACE, Op, Trigger};

fn pattern<'i>(call: &Invocation<'i, '_>) -> Fallible<&'i Term> {
    call.arg(0, "a belief", |pattern| pattern.key().is_some() || pattern.is_pattern())
}

pub(super) fn abolish(call: &mut Invocation<'_, '_>) -> Answer {
    call.agent.abolish(pattern(call)?);
    holds(true)
}

/// Asks the beliefs, and not the rules.
pub(super) fn belief(call: &mut Invocation<'_, '_>) -> Answer {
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
        let body = agent.code.beliefs.get(belief.rule as usize).and_then(|rule| rule.body.as_ref());
        if (belief.rule == FACT || body == Some(&Term::TRUE)) && agent.env.spend(4) {
            found.push(agent.env.import(&belief.literal.whole()));
        }
    }
    call.each(pattern.clone(), found)
}

fn assert(call: &mut Invocation<'_, '_>, last: bool) -> Outcome {
    let term = &call.args[0];
    if term.op() == Op::Rule {
        return call.agent.add_rule(term, last).map(|()| None);
    }
    let belief = call.agent.literal(term)?;
    if let Some(added) = call.agent.add_belief(belief, last)? {
        call.agent.raise(Trigger::Added, added, Origin::Outside);
    }
    Ok(None)
}

pub(super) fn asserta(call: &mut Invocation<'_, '_>) -> Outcome {
    assert(call, false)
}

pub(super) fn assertz(call: &mut Invocation<'_, '_>) -> Outcome {
    assert(call, true)
}

pub(super) fn relevant_rules(call: &mut Invocation<'_, '_>) -> Answer {
    let pattern = pattern(call)?;
    let mut found = Vec::new();
    for (_, rule) in call.agent.rules() {
        let env = &mut *call.agent.env;
        let rule = env.import(&rule);
        let mark = env.mark();
        let matches = env.unify(&pattern.bare(), 0, &rule.args()[0], 0);
        env.undo(mark);
        found.extend(matches.then_some(rule));
    }
    call.give(Term::list(found))
}

pub(super) fn list_rules(call: &mut Invocation<'_, '_>) -> Answer {
    for (_, rule) in call.agent.rules() {
        show(call, &format!("{} :- {}", rule.args()[0], rule.args()[1]))?;
    }
    holds(true)
}

/// The namespaces in which the agent has beliefs.
pub(super) fn namespace(call: &mut Invocation<'_, '_>) -> Answer {
    call.spend(call.agent.mind.beliefs.tables.len() as u64)?;
    let firsts = call.agent.mind.beliefs.tables.iter().filter_map(|table| table.entries().front());
    let names = firsts.map(|belief| belief.literal.term.namespace()).chain([DEFAULT_NAMESPACE]);
    let names = Term::set_onto(names.map(Term::atom), Term::NIL);
    call.each(call.args[0].clone(), names.items().cloned())
}
