//! Actions on the plan library.

use super::agents::load;
use super::invocation::{Answer, Invocation, Outcome, holds};
use super::strings::show;
use crate::Term;
use crate::error::Fallible;
use crate::extras::LibraryEntry;
use crate::intention::Origin;
use crate::plan::Draft;
use crate::program::Clause;
use crate::solver::Solver;
use crate::term::{DEFAULT_NAMESPACE, Op, Trigger};

/// The items of the first argument if it is a list, and otherwise that argument.
fn one_or_many(call: &Invocation<'_, '_>) -> Vec<Term> {
    call.args[0].as_list().unwrap_or_else(|| vec![call.args[0].clone()])
}

fn source<'i>(call: &Invocation<'i, '_>) -> Fallible<&'i Term> {
    static SELF: Term = Term::SELF;
    if call.args.len() > 1 { call.arg(1, "the name of a source", Term::is_atom) } else { Ok(&SELF) }
}

/// `.add_plan(Plans[,Source[,begin]])`.
pub(super) fn add_plan(call: &mut Invocation<'_, '_>) -> Outcome {
    let source = source(call)?;
    let first = call.args.get(2).is_some_and(|position| position.as_text() == Some("begin"));
    for plan in one_or_many(call) {
        call.agent.add_plan(&plan, source, first)?;
    }
    Ok(None)
}

pub(super) fn remove_plan(call: &mut Invocation<'_, '_>) -> Outcome {
    let source = source(call)?;
    call.arg(0, "a plan or its label", |plan| !plan.is_var())?;
    for plan in one_or_many(call) {
        call.agent.remove_plan(&plan, source);
    }
    Ok(None)
}

/// The plans as terms, each with variables of its own.
fn terms(call: &mut Invocation<'_, '_>, entries: &[LibraryEntry]) -> Vec<Term> {
    let agent = &mut *call.agent;
    entries.iter().map(|entry| agent.env.import(&agent.plan_term(entry))).collect()
}

fn relevant(call: &mut Invocation<'_, '_>) -> Fallible<Vec<Term>> {
    let event = call.trigger(0)?;
    let entries = call.agent.relevant_plans(&event);
    Ok(terms(call, &entries))
}

/// `.relevant_plans(Trigger,Plans[,Labels])`.
pub(super) fn relevant_plans(call: &mut Invocation<'_, '_>) -> Answer {
    let plans = relevant(call)?;
    let labels = Term::list(plans.iter().map(|plan| plan.args()[0].clone()));
    holds(call.unify(1, Term::list(plans)) && (call.args.len() == 2 || call.unify(2, labels)))
}

pub(super) fn relevant_plan(call: &mut Invocation<'_, '_>) -> Answer {
    if call.args[0].is_var() && call.args[1].op() == Op::Plan {
        return holds(call.unify(0, call.args[1].args()[1].clone()));
    }
    let plans = relevant(call)?;
    call.each(call.args[1].clone(), plans)
}

pub(super) fn plan_label(call: &mut Invocation<'_, '_>) -> Answer {
    let [plan, label] = call.args else { return holds(false) };
    if plan.op() == Op::Plan && label.is_var() {
        return call.give(plan.args()[0].clone());
    }
    let label = label.as_string().map_or(label.clone(), Term::atom);
    let mut entries = call.agent.library();
    entries.retain(|entry| {
        label.is_pattern() || entry.plan.get(call.agent.code).label().name() == label.name()
    });
    let pairs =
        terms(call, &entries).into_iter().map(|plan| Term::cons(plan.args()[0].clone(), plan));
    call.each(Term::cons(label, plan.clone()), pairs)
}

/// Prints every plan, or those for a trigger.
pub(super) fn list_plans(call: &mut Invocation<'_, '_>) -> Answer {
    let event = if call.args.is_empty() { None } else { Some(call.trigger(0)?) };
    let entries = event
        .map(|event| call.agent.relevant_plans(&event))
        .unwrap_or_else(|| call.agent.library());
    for entry in entries {
        let names = &entry.plan.get(call.agent.code).names;
        let braced = super::invocation::text(
            &call.agent.plan_term(&entry),
            names,
            super::invocation::MAX_TEXT,
        )?;
        show(call, &format!("{}.", &braced["{ ".len()..braced.len() - " }".len()]))?;
    }
    holds(true)
}

/// `.include(Path[,Namespace])`: takes the beliefs, rules, plans and goals of a file. A variable as
/// the namespace is given a new one.
pub(super) fn include(call: &mut Invocation<'_, '_>) -> Outcome {
    let module = match call.args.get(1) {
        None => Term::atom(DEFAULT_NAMESPACE),
        Some(name) if name.is_var() => {
            let name = Term::atom(&format!("ns{}", call.agent.new_ticket()));
            call.unify(1, name.clone());
            name
        }
        Some(_) => call.arg(1, "a namespace", Term::is_atom)?.clone(),
    };
    let code = load(call, call.string(0)?, module.name())?;
    for plan in &code.plans {
        if let Some(draft) =
            Draft::from_term(&plan.term, plan.names.clone(), &plan.source.file, plan.line)
        {
            call.agent.learn(draft, &Term::SELF, false)?;
        }
    }
    for clause in code.beliefs.iter().rev() {
        let term = evaluated(call, clause);
        if clause.body.is_some() {
            call.agent.add_rule(&term, false)?;
            continue;
        }
        let belief = call.agent.literal(&term)?;
        if let Some(added) = call.agent.add_belief(belief, false)? {
            call.agent.raise(Trigger::Added, added, Origin::Outside);
        }
    }
    for clause in &code.goals {
        let term = evaluated(call, clause);
        let goal = call.agent.literal(&term)?;
        call.agent.raise(Trigger::Achieve, goal, Origin::Outside);
    }
    Ok(None)
}

/// An initial belief or goal with its arithmetic evaluated, or a rule as a term.
fn evaluated(call: &mut Invocation<'_, '_>, clause: &Clause) -> Term {
    let term = match &clause.body {
        Some(body) => Term::operator(Op::Rule, [clause.head.clone(), body.clone()]),
        None => clause.head.clone(),
    };
    let term = call.agent.env.import(&term);
    Solver::default().resolve(call.agent, &term)
}
