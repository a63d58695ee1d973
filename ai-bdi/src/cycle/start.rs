//! Giving an agent a program's beliefs, rules and goals.

use crate::agent::Agent;
use crate::error::{Fallible, Fault};
use crate::intention::Origin;
use crate::literal::Literal;
use crate::program::{Clause, Code};
use crate::solver::Solver;
use crate::term::Trigger;
use crate::{Error, Failure, Term};

/// Adds the beliefs from last to first, each in front, so that they stand in source order.
pub(crate) fn start(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    extra: Vec<Term>,
) -> Result<(), Error> {
    for head in extra.into_iter().rev() {
        let source = agent.code.source.clone();
        let clause =
            Clause { vars: head.var_count(), head, body: None, takes_any: false, source, line: 0 };
        adopt(agent, solver, &clause, 0, false)?;
    }
    for (index, clause) in agent.code.beliefs.iter().enumerate().rev() {
        adopt(agent, solver, clause, index, false)?;
    }
    // An agent with nothing to do still needs a cycle in which to fall asleep.
    agent.mind.must_check_waits |= agent.code.observes_itself;
    post_goals(agent, solver)
}

pub(crate) fn restart(agent: &mut Agent<'_>, solver: &mut Solver) -> Result<(), Error> {
    agent.drop_all(true, None);
    agent.drop_all_events();
    post_goals(agent, solver)
}

/// Takes the rules of a new program, and its beliefs of kinds that the old one did not have.
pub(crate) fn change_from(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    old: &Code,
) -> Result<(), Error> {
    agent.mind.beliefs.forget_rules();
    agent.replace_own_plans();
    let facts = old.beliefs.iter().filter(|old| old.body.is_none());
    let mut known: Vec<_> = facts.map(|old| old.head.key()).collect();
    known.sort_unstable();
    for (index, clause) in agent.code.beliefs.iter().enumerate() {
        if clause.body.is_some() || known.binary_search(&clause.head.key()).is_err() {
            adopt(agent, solver, clause, index, true)?;
        }
    }
    agent.mind.must_check_waits |= !agent.mind.waiting.is_empty();
    Ok(())
}

fn post_goals(agent: &mut Agent<'_>, solver: &mut Solver) -> Result<(), Error> {
    for clause in &agent.code.goals {
        let goal = agent.check_event_limit().and_then(|()| evaluate(agent, solver, clause));
        let goal = goal.map_err(|fault| refusal(*fault, Trigger::Achieve, clause))?;
        agent.raise(Trigger::Achieve, goal, Origin::Outside);
    }
    Ok(())
}

fn evaluate(agent: &mut Agent<'_>, solver: &mut Solver, clause: &Clause) -> Fallible<Literal> {
    solver.may_pause = false;
    agent.env.reserve(clause.vars);
    let term = solver.resolve(agent, &clause.head);
    let literal = agent.literal(&term);
    agent.env.clear();
    agent.refuel();
    literal
}

fn adopt(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    clause: &Clause,
    index: usize,
    last: bool,
) -> Result<(), Error> {
    let adopted = if clause.body.is_some() {
        let head = Literal::new(clause.head.clone(), clause.vars, Term::SELF);
        agent
            .check_belief_limits(&head, true)
            .map(|()| agent.mind.beliefs.insert(head, 0, index as u32, last))
    } else {
        evaluate(agent, solver, clause).and_then(|belief| {
            if agent.has_plan_for(Trigger::Added, &belief.term) {
                agent.check_event_limit()?;
            }
            if let Some(added) = agent.add_belief(belief, last)? {
                agent.raise(Trigger::Added, added, Origin::Outside);
            }
            Ok(())
        })
    };
    adopted.map_err(|fault| refusal(*fault, Trigger::Added, clause))
}

fn refusal(fault: Fault, trigger: Trigger, clause: &Clause) -> Error {
    Error::Start(Box::new(Failure {
        error: fault.error.into(),
        message: fault.message,
        file: clause.source.file.clone(),
        line: clause.line as usize,
        goal: format!("{}{}", trigger.sign(), clause.head.brief()),
    }))
}
