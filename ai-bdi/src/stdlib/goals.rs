//! Actions with which an agent inspects its own goals, and drops, ends or suspends them.
//!
//! A goal is a desire from the moment that its event is raised, and an intention once a plan has
//! been selected for it. The actions that take an [`Agent`] instead of an [`Invocation`] are
//! control actions, which may remove the intention that calls them.

use super::invocation::{FormulaResult, Invocation, holds};
use crate::Term;
use crate::agent::Agent;
use crate::error::{Fallible, Fault};
use crate::intention::{Awaited, Origin, State};
use crate::literal::{Literal, source, union};
use crate::term::Op;

/// Whether the intention that called a control action continues to its next step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Continues {
    Yes,
    /// The action has ended the intention, or has already advanced it.
    No,
}

impl Continues {
    fn unless_among(affected: &[u32], current: u32) -> Self {
        if affected.contains(&current) { Self::No } else { Self::Yes }
    }
}

/// Returns the first argument as a goal pattern that does not depend on the current bindings.
pub(crate) fn goal_pattern(call: &mut Invocation<'_, '_>) -> Fallible<Literal> {
    let goal = call.arg(0, "a goal", |goal| goal.key().is_some() || goal.is_pattern())?;
    let term = call.agent.env.export(goal);
    Ok(Literal { vars: term.var_count(), term, packed: Term::NIL })
}

/// The id that scripts see for an intention. Ids start at 1.
fn script_id(id: u32) -> Term {
    (id + 1).into()
}

/// Returns the ids of all intentions, starting with the running one.
fn intentions(agent: &Agent<'_>) -> Vec<u32> {
    agent.env.spend(agent.mind.intentions.len() as u64 / 4);
    let others = agent.mind.living().map(|(id, _)| id).filter(|id| Some(*id) != agent.running);
    agent.running.into_iter().chain(others).collect()
}

/// Returns one solution for each goal that is intended. With `include_desires`, also for goals that
/// are suspended or have no plan yet.
fn goals(call: &mut Invocation<'_, '_>, include_desires: bool) -> FormulaResult {
    let pattern = &call.args[0];
    let ids = intentions(call.agent);
    let agent = &mut *call.agent;
    let mind = &*agent.mind;
    let events = mind.events.iter().chain(&mind.held).filter(|event| event.is_desire());
    let events = (agent.choosing.iter().map(|(goal, id)| (goal, *id)))
        .chain(events.map(|event| (&event.subject, event.intention())));
    let plans =
        ids.into_iter().filter(|id| include_desires || !mind.get(*id).suspended).flat_map(|id| {
            let frames = mind.get(id).frames.iter().rev().filter(|frame| frame.is_goal());
            frames.map(move |frame| (&frame.goal, Some(id)))
        });
    let mut found = Vec::new();
    for (goal, id) in events.filter(|_| include_desires).chain(plans) {
        if agent.env.spend(1) && pattern.key().is_none_or(|key| goal.term.key() == Some(key)) {
            let goal = agent.env.import(&goal.whole());
            // For a goal with no intention yet, the second argument is left unchanged.
            let owner = call.args.get(1).map(|given| id.map_or(given.clone(), script_id));
            found.push(Term::list([goal].into_iter().chain(owner)));
        }
    }
    call.solutions(Term::list(call.args.iter().cloned()), found)
}

/// `.desire(Goal[,Id])`.
pub(super) fn desire(call: &mut Invocation<'_, '_>) -> FormulaResult {
    goals(call, true)
}

/// `.intend(Goal[,Id])`.
pub(super) fn intend(call: &mut Invocation<'_, '_>) -> FormulaResult {
    goals(call, false)
}

/// Returns why an intention is waiting or suspended, or `None` if it can run.
fn wait_reason(agent: &Agent<'_>, id: u32) -> Option<Term> {
    let intention = agent.mind.get(id);
    match &intention.state {
        State::Acting { .. } => Some(Term::atom("act")),
        State::Waiting(wait) => Some(match wait.on {
            Awaited::Answer { .. } => Term::atom("waiting_ask"),
            Awaited::Join(_) => Term::atom("join"),
            Awaited::Time => {
                let length = wait.until.unwrap_or_default().saturating_sub(wait.since);
                Term::structure("wait", [script_id(id)])
                    .annotated(Term::structure("time", [length as f64]))
            }
            _ => Term::structure("wait", [script_id(id)]),
        }),
        _ => intention.suspended.then(|| Term::atom("suspend_ia")),
    }
}

/// Returns an intention's state as `.intention` reports it.
fn state(agent: &mut Agent<'_>, id: u32) -> Term {
    let waiting = |name, cause| Term::atom("waiting").annotated(Term::structure(name, [cause]));
    match (&agent.mind.get(id).state, wait_reason(agent, id)) {
        _ if agent.mind.get(id).suspended => Term::atom("suspended"),
        (State::Acting { action, .. }, _) => waiting("action", agent.env.import(action)),
        (_, Some(wait_reason)) => waiting("reason", wait_reason),
        _ => Term::atom("running"),
    }
}

/// `im(Label,Trigger,RestOfBody,Bindings)` for each plan of an intention, innermost first.
fn stack(agent: &mut Agent<'_>, id: u32) -> Term {
    let mut plans = Vec::new();
    for (depth, frame) in agent.mind.get(id).frames.iter().rev().enumerate() {
        let plan = agent.shared.plan(frame);
        if !agent.env.spend(plan.term.size() + frame.size()) {
            break;
        }
        let slots =
            if depth == 0 && agent.running == Some(id) { &agent.env.slots } else { &frame.slots };
        let values = (0..).zip(slots.iter().take(plan.names.len()));
        let bindings = Term::list(values.filter_map(|(slot, value)| {
            let value = value.clone().filter(Term::is_ground)?;
            Some(Term::structure("map", [Term::var(slot), value]))
        }));
        let origin = [
            Term::structure("code_line", [plan.line]),
            Term::structure("code_src", [Term::string(&plan.source.file)]),
            source(&Term::SELF),
        ];
        let label = plan.label().with_annots(union(plan.label().annots(), origin.into_iter()));
        // Shift the goal's variables past the plan's, so that the two sets stay distinct.
        let goal = frame.goal.whole().shifted(plan.names.len() as u32);
        let event = Term::operator(Op::Event(frame.trigger), [goal]);
        let described = agent
            .env
            .within_limits(Term::structure("im", [label, event, plan.rest(frame.step), bindings]));
        plans.push(agent.env.import(&described));
    }
    Term::list(plans)
}

/// Returns the running intention or, during plan selection, the intention that posted the subgoal.
fn current(agent: &Agent<'_>) -> Option<u32> {
    agent.running.or(agent.choosing.as_ref().and_then(|(_, id)| *id))
}

/// `.intention(Id,State[,Stack[,current]])`.
pub(super) fn intention(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let ids = match call.args.get(3).and_then(Term::as_text) {
        Some("current") => Vec::from_iter(current(call.agent)),
        _ => intentions(call.agent),
    };
    let mut found = Vec::new();
    for id in ids {
        let mut row = vec![script_id(id), state(call.agent, id)];
        if call.args.len() > 2 {
            row.push(stack(call.agent, id));
        }
        found.push(Term::list(row));
    }
    call.solutions(Term::list(call.args.iter().take(3).cloned()), found)
}

/// `.current_intention(I)`: binds `I` to `intention(Id,Stack)`.
pub(super) fn current_intention(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let Some(id) = current(call.agent) else { return holds(false) };
    let stack = stack(call.agent, id);
    call.unify_result(Term::structure("intention", [script_id(id), stack]))
}

/// `.suspended(Goal,Reason)`, which as in Jason also holds for a goal that waits.
pub(super) fn suspended(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let pattern = goal_pattern(call)?;
    let wait_reason =
        call.agent.intentions_for(&pattern).into_iter().find_map(|id| wait_reason(call.agent, id));
    wait_reason.map_or(holds(false), |wait_reason| call.unify_result(wait_reason))
}

/// `.fail(Annotations…)`: the ground arguments become annotations of the failure event.
pub(super) fn fail(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let mut fault = Fault::new("ia_failed", "the plan called `.fail`");
    fault.annots = call.args.iter().filter(|annot| annot.is_ground()).cloned().collect();
    Err(fault)
}

/// `.signal(Trigger[,type_signal])`: raises an event without changing the beliefs.
pub(super) fn signal(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let event = call.trigger(0)?;
    let Op::Event(trigger) = event.op() else { return holds(false) };
    let mut subject = event.args()[0].clone();
    if call.args.get(1).and_then(Term::as_text) == Some("type_signal") {
        subject = subject.annotated(Term::atom("signal"));
    }
    let subject = call.agent.literal(&subject)?;
    call.agent.check_event_limit()?;
    call.agent.raise(trigger, subject, Origin::Outside);
    holds(true)
}

pub(super) fn drop_intention(
    agent: &mut Agent<'_>,
    current: u32,
    goal: Option<&Literal>,
) -> Continues {
    let Some(goal) = goal else {
        agent.drop_intention(current);
        return Continues::No;
    };
    Continues::unless_among(&agent.drop_intentions(goal), current)
}

pub(super) fn drop_event(agent: &mut Agent<'_>, _: u32, goal: Option<&Literal>) -> Continues {
    if let Some(goal) = goal {
        agent.drop_events(goal);
    }
    Continues::Yes
}

pub(super) fn drop_desire(
    agent: &mut Agent<'_>,
    current: u32,
    goal: Option<&Literal>,
) -> Continues {
    drop_event(agent, current, goal);
    drop_intention(agent, current, goal)
}

pub(super) fn drop_all_intentions(
    agent: &mut Agent<'_>,
    current: u32,
    _: Option<&Literal>,
) -> Continues {
    agent.drop_all(false, Some(current));
    Continues::Yes
}

pub(super) fn drop_all_desires(
    agent: &mut Agent<'_>,
    current: u32,
    _: Option<&Literal>,
) -> Continues {
    agent.drop_all(true, Some(current));
    Continues::Yes
}

pub(super) fn drop_all_events(agent: &mut Agent<'_>, _: u32, _: Option<&Literal>) -> Continues {
    agent.drop_all_events();
    Continues::Yes
}

pub(super) fn succeed_goal(
    agent: &mut Agent<'_>,
    current: u32,
    goal: Option<&Literal>,
) -> Continues {
    goal.map_or(Continues::Yes, |goal| {
        Continues::unless_among(&agent.conclude(goal, None), current)
    })
}

pub(super) fn fail_goal(agent: &mut Agent<'_>, current: u32, goal: Option<&Literal>) -> Continues {
    let Some(goal) = goal else { return Continues::Yes };
    let fault = Fault::new("fail_goal", format!("`.fail_goal({})` was called", goal.term.brief()));
    Continues::unless_among(&agent.conclude(goal, Some(&fault)), current)
}

pub(super) fn suspend(agent: &mut Agent<'_>, current: u32, goal: Option<&Literal>) -> Continues {
    match goal {
        Some(goal) => agent.suspend(goal),
        None => agent.suspend_intention(current),
    }
    Continues::Yes
}

pub(super) fn resume(agent: &mut Agent<'_>, _: u32, goal: Option<&Literal>) -> Continues {
    if let Some(goal) = goal {
        agent.resume(goal);
    }
    Continues::Yes
}
