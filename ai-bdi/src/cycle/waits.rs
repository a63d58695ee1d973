//! Waking the intentions that wait for a time, an event, a condition or an answer.

use super::{Stage, query};
use crate::Term;
use crate::agent::Agent;
use crate::bindings::Bindings;
use crate::error::Fault;
use crate::extras::Site;
use crate::intention::{Awaited, State, Wait};
use crate::literal::Literal;
use crate::solver::Solver;

/// Wakes the intentions whose event has come, whose condition holds, or whose time is up. The
/// first `from` have been tested already.
pub(super) fn end_waits(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    from: u32,
    after_step: bool,
) -> Stage {
    if std::mem::take(&mut agent.mind.must_check_waits) {
        test_waits(agent, solver, from)
            .map_err(|position| Site::Condition { position, after_step })?;
    }
    // Of thousands that are due at once, some wake in the next cycles.
    let mut work = 0;
    while let Some(alarm) = agent.mind.alarm.filter(|alarm| *alarm <= agent.shared.now)
        && work < agent.shared.settings.work as usize
    {
        let mind = &mut *agent.mind;
        work += mind.waiting.len();
        let is_due =
            |id: &&u32| mind.get(**id).wait().is_some_and(|wait| wait.until == Some(alarm));
        let Some(&id) = mind.waiting.iter().find(is_due) else {
            mind.set_alarm();
            break;
        };
        time_out(agent, id);
    }
    agent.env.turn -= work as i64 / 8;
    Ok(())
}

/// `Err` is the position of the intention whose condition has paused.
fn test_waits(agent: &mut Agent<'_>, solver: &mut Solver, mut position: u32) -> Result<(), u32> {
    let mut raised = std::mem::take(&mut agent.mind.raised);
    let mut tests_conditions = true;
    agent.env.turn -= agent.mind.waiting.len() as i64 / 4;
    while let Some(&id) = agent.mind.waiting.get(position as usize) {
        let outcome = match agent.mind.get(id).wait().map(|wait| &wait.on) {
            Some(Awaited::Condition(condition)) if tests_conditions => {
                let condition = condition.clone();
                solver.may_pause = true;
                agent.within(id, |agent| Ok(query(agent, solver, &condition)))
            }
            Some(Awaited::Event(trigger, pattern)) if !raised.is_empty() => {
                let pattern = pattern.clone();
                let trigger = *trigger;
                let mut events = raised.iter().filter(|event| event.0 == trigger);
                agent.within(id, |agent| {
                    Ok(events.any(|event| is_awaited(agent.env, &pattern, &event.1)))
                })
            }
            _ => Ok(false),
        };
        match outcome {
            Ok(false) => position += 1,
            Ok(true) => wake(agent, id, None),
            Err(fault) if fault.is_pause() => {
                raised.append(&mut agent.mind.raised);
                agent.mind.raised = raised;
                agent.mind.must_check_waits = true;
                return Err(position);
            }
            Err(fault) => {
                agent.mind.withdraw(id);
                agent.fail(id, &fault);
                // The other conditions are tested in the next cycle, so that one cycle stays short.
                agent.mind.must_check_waits = true;
                tests_conditions = false;
            }
        }
    }
    raised.clear();
    if agent.mind.raised.is_empty() {
        agent.mind.raised = raised;
    }
    agent.refuel();
    Ok(())
}

/// Whether the pattern matches an event. If so, the match stays bound.
fn is_awaited(env: &mut Bindings, pattern: &Term, event: &Literal) -> bool {
    let mark = env.mark();
    let base = env.reserve(event.vars);
    let matches = env.spend(1) && env.matches((pattern, 0), event, base, 0);
    if matches {
        env.keep_solution(mark.slots)
    } else {
        env.undo(mark)
    }
    matches
}

fn time_out(agent: &mut Agent<'_>, id: u32) {
    match agent.mind.get(id).wait() {
        Some(Wait { on: Awaited::Answer { expected: None, .. }, .. }) => {
            wake(agent, id, Some(Term::atom("timeout")))
        }
        Some(Wait { on: Awaited::Answer { answers, .. }, .. }) => {
            wake(agent, id, Some(Term::list(answers.clone())))
        }
        Some(Wait { on: Awaited::Event(..) | Awaited::Condition(_), result: None, .. }) => {
            agent.mind.withdraw(id);
            agent.fail(id, &Fault::new("wait_timeout", "the time ran out in `.wait`"));
        }
        _ => wake(agent, id, None),
    }
}

/// Ends a wait, giving its result the answer, or else the time that passed.
fn wake(agent: &mut Agent<'_>, id: u32, answer: Option<Term>) {
    let result = agent.mind.get(id).wait().and_then(|wait| {
        let elapsed = || Term::number(agent.shared.now.saturating_sub(wait.since) as f64);
        Some((wait.result.clone()?, answer.clone().unwrap_or_else(elapsed)))
    });
    agent.mind.withdraw(id);
    if let Some((result, value)) = result {
        let may_differ = answer.is_none_or(|answer| answer == Term::atom("timeout"));
        let outcome = agent.within(id, |agent| {
            let value = agent.env.within_limits(value);
            if agent.env.unify(&result, 0, &value, 0) || may_differ {
                return Ok(());
            }
            Err(Fault::new("ask_failed", format!("the answer `{}` does not match", value.brief())))
        });
        if let Err(fault) = outcome {
            return agent.fail(id, &fault);
        }
    }
    agent.goals_changed(id, 0, &["executing"], "wait");
    agent.advance(id);
    agent.mind.make_ready(id, agent.mind.get(id).is_atomic());
}

/// The intention that waits for the answer to a question.
fn asking(agent: &Agent<'_>, question: u64) -> Option<u32> {
    agent.mind.waiting.iter().copied().find(|id| {
        matches!(agent.mind.get(*id).wait(), Some(Wait { on: Awaited::Answer { ticket, .. }, .. }) if *ticket == question)
    })
}

/// Gives an answer to the intention that waits for it. One that comes too late is dropped.
pub(super) fn take_answer(agent: &mut Agent<'_>, question: u64, answer: Term) {
    let Some(id) = asking(agent, question) else { return };
    let placed = agent.within(id, |agent| {
        let answer = agent.env.within_limits(answer);
        Ok(agent.env.import(&answer))
    });
    let answer = match placed {
        Ok(answer) => answer,
        Err(fault) => {
            agent.mind.withdraw(id);
            return agent.fail(id, &fault);
        }
    };
    agent.charge(answer.size());
    if let State::Waiting(wait) = &mut agent.mind.get_mut(id).state
        && let Awaited::Answer { expected: Some(expected), answers, .. } = &mut wait.on
    {
        answers.push(answer);
        if answers.len() >= *expected as usize {
            time_out(agent, id);
        }
    } else {
        wake(agent, id, Some(answer));
    }
}

/// Fails a question whose receiver has been removed. One with a timeout runs out as usual.
pub(super) fn fail_question(agent: &mut Agent<'_>, question: u64, receiver: &Term) {
    let has_no_timeout =
        |id: &u32| agent.mind.get(*id).wait().is_some_and(|wait| wait.until.is_none());
    if let Some(id) = asking(agent, question).filter(has_no_timeout) {
        agent.mind.withdraw(id);
        let message = format!("`{}` was removed before it answered", receiver.brief());
        agent.fail(id, &Fault::new("receiver_not_found", message));
    }
}
