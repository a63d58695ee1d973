//! `for` and `while`. Each round begins from the bindings that there were before the loop.

use super::query;
use crate::Term;
use crate::agent::Agent;
use crate::error::Fallible;
use crate::intention::{Loop, Rounds};
use crate::plan::Step;
use crate::solver::{Context, Solutions, Solver, Values};
use crate::term::{Op, Repr, StepKind};

/// Begins the next round of the loop at a step, if there is one. Returns the step to continue from.
pub(super) fn repeat(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    id: u32,
    index: u32,
    step: &Step,
) -> Fallible<u32> {
    let top = agent.mind.get_mut(id).frames.last_mut();
    let mut inner = match top.and_then(|top| top.loops.pop_if(|inner| inner.step == index)) {
        Some(inner) => inner,
        None => Loop {
            step: index,
            before: agent.env.slots.clone(),
            rounds: rounds(agent, solver, step)?,
        },
    };
    agent.env.clear();
    agent.env.slots.clone_from(&inner.before);
    // If the condition pauses, the loop is begun afresh from the same bindings.
    let goes_on = match &mut inner.rounds {
        Rounds::While => query(agent, solver, &step.term),
        Rounds::Solutions(all) => all.pop().map(|slots| agent.env.slots = slots).is_some(),
        Rounds::Range { slot, range } => {
            range.next().is_some_and(|value| agent.env.unify(&Term::var(*slot), 0, &value, 0))
        }
    };
    if goes_on && let Some(top) = agent.mind.get_mut(id).frames.last_mut() {
        top.loops.push(inner);
        return Ok(step.inner.unwrap_or(index));
    }
    Ok(step.next)
}

fn rounds(agent: &mut Agent<'_>, solver: &mut Solver, step: &Step) -> Fallible<Rounds> {
    if step.kind == StepKind::While {
        return Ok(Rounds::While);
    }
    let mut formula = step.term.clone();
    // A range is counted as it goes, so it can be of any length.
    if matches!(formula.op(), Op::Action(_)) && formula.name() == ".range" {
        formula = solver.resolve(agent, &formula);
        agent.env.check()?;
        if let Solutions::Each(Term(Repr::Var(slot)), Values::Range(range)) =
            agent.perform(&formula, formula.args())
        {
            return Ok(Rounds::Range { slot: slot as u32, range });
        }
    }
    let mut all = solver.solutions(agent, &formula);
    all.reverse();
    agent.env.check().map(|()| Rounds::Solutions(all))
}
