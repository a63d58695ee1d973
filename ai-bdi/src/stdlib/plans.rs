//! Actions on the plan library.

use super::agents::load;
use super::invocation::{FormulaResult, Invocation, MAX_STRING_BYTES, StepResult, holds, text};
use super::strings::print_line;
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

/// Returns the optional source in the second argument, which is `self` by default.
fn source<'i>(call: &Invocation<'i, '_>) -> Fallible<&'i Term> {
    static SELF: Term = Term::SELF;
    if call.args.len() > 1 { call.arg(1, "the name of a source", Term::is_atom) } else { Ok(&SELF) }
}

/// `.add_plan(Plans[,Source[,begin]])`.
pub(super) fn add_plan(call: &mut Invocation<'_, '_>) -> StepResult {
    let source = source(call)?;
    let at_front = call.args.get(2).is_some_and(|position| position.as_text() == Some("begin"));
    for plan in one_or_many(call) {
        call.agent.add_plan(&plan, source, at_front)?;
    }
    Ok(None)
}

/// `.remove_plan(Labels[,Source])`.
pub(super) fn remove_plan(call: &mut Invocation<'_, '_>) -> StepResult {
    let source = source(call)?;
    call.arg(0, "a plan or its label", |plan| !plan.is_var())?;
    for plan in one_or_many(call) {
        call.agent.remove_plan(&plan, source);
    }
    Ok(None)
}

/// Converts plans to terms, each with new variables.
fn plan_terms(call: &mut Invocation<'_, '_>, entries: &[LibraryEntry]) -> Vec<Term> {
    let agent = &mut *call.agent;
    entries.iter().map(|entry| agent.env.import(&agent.plan_term(entry))).collect()
}

/// Returns the plans whose trigger unifies with the first argument.
fn relevant(call: &mut Invocation<'_, '_>) -> Fallible<Vec<Term>> {
    let event = call.trigger(0)?;
    let entries = call.agent.relevant_plans(&event);
    Ok(plan_terms(call, &entries))
}

/// `.relevant_plans(Trigger,Plans[,Labels])`.
pub(super) fn relevant_plans(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let plans = relevant(call)?;
    let labels = Term::list(plans.iter().map(|plan| plan.args()[0].clone()));
    holds(call.unify(1, Term::list(plans)) && (call.args.len() == 2 || call.unify(2, labels)))
}

/// `.relevant_plan(Trigger,Plan)`: enumerates the plans for a trigger, or returns a given plan's
/// trigger.
pub(super) fn relevant_plan(call: &mut Invocation<'_, '_>) -> FormulaResult {
    if call.args[0].is_var() && call.args[1].op() == Op::Plan {
        return holds(call.unify(0, call.args[1].args()[1].clone()));
    }
    let plans = relevant(call)?;
    call.solutions(call.args[1].clone(), plans)
}

/// `.plan_label(Plan,Label)`: finds a plan by its label, or returns a given plan's label.
pub(super) fn plan_label(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let [plan, label] = call.args else { return holds(false) };
    if plan.op() == Op::Plan && label.is_var() {
        return call.unify_result(plan.args()[0].clone());
    }
    let label = label.as_string().map_or(label.clone(), Term::atom);
    let mut entries = call.agent.library();
    entries.retain(|entry| {
        label.is_pattern() || entry.plan.get(call.agent.code).label().name() == label.name()
    });
    let pairs =
        plan_terms(call, &entries).into_iter().map(|plan| Term::cons(plan.args()[0].clone(), plan));
    call.solutions(Term::cons(label, plan.clone()), pairs)
}

/// Prints every plan, or those for a trigger.
pub(super) fn list_plans(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let entries = if call.args.is_empty() {
        call.agent.library()
    } else {
        let event = call.trigger(0)?;
        call.agent.relevant_plans(&event)
    };
    for entry in entries {
        let names = &entry.plan.get(call.agent.code).names;
        let braced = text(&call.agent.plan_term(&entry), names, MAX_STRING_BYTES)?;
        // Replace the quotation's braces with a final period, as in a source file.
        print_line(call, &format!("{}.", &braced["{ ".len()..braced.len() - " }".len()]))?;
    }
    holds(true)
}

/// `.include(Path[,Namespace])`: adds the beliefs, rules, plans and goals of a file. An unbound
/// `Namespace` is bound to a new, unique name.
pub(super) fn include(call: &mut Invocation<'_, '_>) -> StepResult {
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
    // Each belief is added at the front, so adding them in reverse keeps the source order.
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
    // The agent's own solver is not available inside an action.
    Solver::default().resolve(call.agent, &term)
}
