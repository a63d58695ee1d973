//! Deliberation: selecting a plan for an event, and pushing it onto an intention.
//!
//! A plan is *relevant* if its trigger unifies with the event, and *applicable* if its context also
//! follows from the beliefs. The first applicable plan in source order is selected.

use std::fmt::Write;

use super::{Stage, mail, questions};
use crate::Term;
use crate::agent::{Agent, Location};
use crate::bindings::Renamer;
use crate::error::Fault;
use crate::extras::{PlanId, Site, Timer};
use crate::intention::{Event, Frame, Origin, State};
use crate::literal::Literal;
use crate::plan::{END, Plan};
use crate::solver::Solver;
use crate::term::Trigger;

/// Why no plan was chosen.
enum NoPlan {
    /// None applies.
    None,
    /// The first fault that a context met.
    Fault(Box<Fault>, Location),
    /// The context of this candidate has paused.
    Paused(u32),
}

/// Handles one event, trying its candidate plans from `first` on. Notifications from outside that
/// have no plan do not count.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn deliberate(agent: &mut Agent<'_>, solver: &mut Solver, mut first: u32) -> Stage {
    loop {
        let mind = &mut *agent.mind;
        let event = match mind.exclusive {
            None => mind.events.pop_front(),
            Some(id) if matches!(mind.get(id).state, State::Deciding) => {
                mind.exclusive = None;
                let position = mind.events.iter().rposition(|event| event.intention() == Some(id));
                position.and_then(|position| mind.events.remove(position))
            }
            Some(_) => None,
        };
        let Some(event) = event else { return Ok(()) };
        let is_handled = handle(agent, solver, event, std::mem::take(&mut first))?;
        agent.refuel();
        if is_handled || agent.env.turn <= 0 {
            return Ok(());
        }
    }
}

/// False if the event was skipped.
#[cfg_attr(not(debug_assertions), inline(always))]
fn handle(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    mut event: Event,
    first: u32,
) -> Result<bool, Site> {
    if matches!(event.origin, Origin::Request(..)) {
        // A question that no belief answers becomes a test goal.
        match questions::serve(agent, solver, event)? {
            Some(goal) => event = goal,
            None => return Ok(true),
        }
    }
    if agent.changed_library().is_some() {
        return handle_with_library(agent, solver, event, first);
    }
    let code = agent.code;
    let candidates = code.candidates(event.trigger, &event.subject.term);
    let plans = candidates.iter().map(|position| &code.plans[*position as usize]);
    match choose(agent, solver, &event, plans, first) {
        Ok((chosen, plan)) => adopt(agent, event, plan, PlanId::Own(candidates[chosen as usize])),
        Err(refusal) => handle_without_plan(agent, event, refusal),
    }
}

/// [`handle`], for an agent that has added or removed plans.
#[inline(never)]
fn handle_with_library(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    event: Event,
    first: u32,
) -> Result<bool, Site> {
    let code = agent.code;
    let candidates = agent.candidates(event.trigger, &event.subject.term);
    match choose(agent, solver, &event, candidates.iter().map(|id| id.get(code)), first) {
        Ok((chosen, plan)) => adopt(agent, event, plan, candidates[chosen as usize].clone()),
        Err(refusal) => handle_without_plan(agent, event, refusal),
    }
}

/// The first applicable plan and its place among the candidates. Its bindings are left in the slots.
#[cfg_attr(not(debug_assertions), inline(always))]
fn choose<'p>(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    event: &Event,
    plans: impl Iterator<Item = &'p Plan>,
    first: u32,
) -> Result<(u32, &'p Plan), NoPlan> {
    let mut refusal = NoPlan::None;
    let introspects = agent.code.introspects || agent.mind.extras.is_some();
    for (candidate, plan) in (first..).zip(plans.skip(first as usize)) {
        let own = plan.names.len() as u32;
        let all = own + event.subject.vars;
        agent.env.clear();
        agent.env.reserve(all);
        let mut applies = agent.env.matches((&plan.head, 0), &event.subject, own, 0);
        if applies && let Some(context) = &plan.context {
            if introspects && event.is_desire() {
                agent.choosing = Some((event.subject.clone(), event.intention()));
            }
            solver.may_pause = true;
            applies = solver.holds(agent, context);
            if introspects {
                agent.choosing = None;
            }
        }
        agent.env.keep_solution(all);
        agent.env.spend(1);
        match agent.env.check() {
            Ok(()) if applies => return Ok((candidate, plan)),
            Ok(()) => {}
            Err(fault) if fault.is_pause() => return Err(NoPlan::Paused(candidate)),
            Err(fault) if fault.error == Fault::LIMIT => {
                return Err(NoPlan::Fault(fault, Location::of(plan)));
            }
            Err(fault) => {
                agent.report(&fault, &Location::of(plan), event.trigger, &event.subject, false);
                if matches!(refusal, NoPlan::None) {
                    refusal = NoPlan::Fault(fault, Location::of(plan));
                }
            }
        }
    }
    Err(refusal)
}

/// Begins the chosen plan, if there is room for it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn adopt(agent: &mut Agent<'_>, event: Event, plan: &Plan, id: PlanId) -> Result<bool, Site> {
    let is_tail_call = matches!(event.origin, Origin::Call(id) if is_tail_call(agent, id, &event));
    let room = match event.origin {
        Origin::Call(id) if !is_tail_call => agent.check_stack_limit(id),
        Origin::Outside => agent.check_intention_limit(1),
        _ => Ok(()),
    };
    if let Err(fault) = room {
        return handle_without_plan(agent, event, NoPlan::Fault(fault, Location::of(plan)));
    }
    begin(agent, event, plan, id, is_tail_call);
    Ok(true)
}

/// An event for which no plan began is a failure, unless it is a notification or a message.
#[inline(never)]
fn handle_without_plan(agent: &mut Agent<'_>, event: Event, refusal: NoPlan) -> Result<bool, Site> {
    agent.env.clear();
    match refusal {
        NoPlan::Paused(candidate) => {
            agent.mind.events.push_front(event);
            return Err(Site::Event { candidate });
        }
        NoPlan::Fault(fault, location) => {
            agent.refuel();
            agent.fail_event(&event, &fault, &location);
        }
        NoPlan::None
            if event.trigger.is_notification() || mail::handle_by_default(agent, &event) =>
        {
            let Some(id) = event.intention() else { return Ok(!event.trigger.is_notification()) };
            agent.advance(id);
            agent.mind.make_ready(id, agent.mind.get(id).is_atomic());
        }
        NoPlan::None if event.trigger.is_failure() => agent.fail_unhandled(&event),
        NoPlan::None => {
            let candidates = agent.candidates(event.trigger, &event.subject.term);
            let location = event.intention().and_then(|id| agent.location(id));
            let location = location.unwrap_or_else(|| first_mention(agent, &event, &candidates));
            let fault = why_no_plan(agent, &event, &candidates);
            agent.fail_event(&event, &fault, &location);
        }
    }
    Ok(true)
}

/// The first plan for an event, or the initial goal that it came from.
fn first_mention(agent: &Agent<'_>, event: &Event, candidates: &[PlanId]) -> Location {
    let goal = agent.code.goals.iter().find(|goal| goal.head.key() == event.subject.term.key());
    (candidates.first().map(|id| Location::of(id.get(agent.code))))
        .or(goal.map(|goal| Location { source: goal.source.clone(), line: goal.line }))
        .unwrap_or_else(|| agent.no_location())
}

fn why_no_plan(agent: &mut Agent<'_>, event: &Event, candidates: &[PlanId]) -> Box<Fault> {
    if candidates.is_empty() {
        return Fault::new("no_relevant", "no plan has that name and number of arguments");
    }
    let mut message = String::from("no plan applies");
    for (position, id) in candidates.iter().take(8).enumerate() {
        let plan = id.get(agent.code);
        let own = plan.names.len() as u32;
        agent.env.reserve(own + event.subject.vars);
        let matches = agent.env.matches((&plan.head, 0), &event.subject, own, 0);
        agent.env.clear();
        let cause = if matches { "context is false" } else { "trigger does not match" };
        let separator = if position == 0 { ":" } else { "," };
        let _ = write!(message, "{separator} on line {} the {cause}", plan.line);
    }
    agent.refuel();
    Fault::new("no_applicable", message)
}

/// Whether the event is for the same goal as the plan whose last step raised it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_tail_call(agent: &Agent<'_>, id: u32, event: &Event) -> bool {
    let Some(top) = agent.mind.get(id).frames.last() else { return false };
    matches!(event.trigger, Trigger::Achieve | Trigger::Test)
        && (top.trigger == event.trigger || Some(top.trigger) == event.trigger.failed())
        && top.goal.term.key() == event.subject.term.key()
        && agent.shared.step(top).is_some_and(|step| step.next == END)
}

/// Begins a plan with the bindings that chose it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn begin(agent: &mut Agent<'_>, event: Event, plan: &Plan, plan_id: PlanId, is_tail_call: bool) {
    let program = agent.mind.program;
    let position = if let PlanId::Own(position) = plan_id { position } else { 0 };
    let id = event.intention().unwrap_or_else(|| agent.mind.new_intention());
    let Event { trigger, subject: mut goal, origin } = event;
    if is_tail_call {
        agent.top_goal_changed(id, &["achieved", "finished"], "");
        if agent.mind.get(id).frames.last().is_some_and(|old| !old.answer.is_nil()) {
            pass_answer(agent, id, &mut goal, plan.names.len() as u32);
        }
    }
    let mut has_extras = !goal.packed.is_atom() || matches!(plan_id, PlanId::Learned(_));
    let intention = &mut agent.mind.intentions[id as usize];
    let atomic = match &mut intention.frames[..] {
        [below @ .., top] if is_tail_call || origin == Origin::Failure(id) => {
            // A failure plan is as atomic as the plan that failed.
            let inherits = top.atomic && (!is_tail_call || top.trigger.is_failure());
            top.atomic =
                plan.atomic || inherits || below.last().is_some_and(|caller| caller.atomic);
            top.program = program;
            top.plan = position;
            top.step = plan.first;
            top.trigger = trigger;
            top.goal.vars = goal.vars;
            agent.env.retire(std::mem::replace(&mut top.goal.term, goal.term));
            std::mem::replace(&mut top.goal.packed, goal.packed).discard();
            std::mem::replace(&mut top.outputs, Term::NIL).discard();
            top.loops.clear();
            agent.env.swap(&mut top.slots);
            agent.env.clear();
            has_extras |= top.extras.is_some();
            top.atomic
        }
        frames => {
            let answer = match (frames.last(), &intention.asker) {
                (Some(caller), _) if !caller.outputs.is_nil() => {
                    Term::list((0..).zip(caller.outputs.items()).map(|(slot, _)| Term::var(slot)))
                }
                (None, Some(asker)) => Term::list([asker.question.whole()]),
                _ => Term::NIL,
            };
            let atomic = plan.atomic || frames.last().is_some_and(|caller| caller.atomic);
            let mut slots = agent.spare_slots.pop().unwrap_or_default();
            agent.env.swap(&mut slots);
            if intention.frames.capacity() == 0 {
                intention.frames.reserve_exact(2);
            }
            intention.frames.push(Frame {
                program,
                plan: position,
                step: plan.first,
                trigger,
                goal,
                slots,
                answer,
                outputs: Term::NIL,
                loops: Vec::new(),
                atomic,
                extras: None,
            });
            atomic
        }
    };
    if has_extras {
        set_frame_extras(agent, id, plan_id);
    }
    agent.top_goal_changed(id, &["executing"], "");
    agent.mind.counts.plans = agent.mind.counts.plans.wrapping_add(1);
    match agent.env.check() {
        Ok(()) => agent.mind.make_ready(id, atomic),
        Err(fault) => agent.fail(id, &fault),
    }
}

/// Gives the top frame its learned plan and its `hard_deadline`. A tail call keeps the deadline of
/// the goal that it continues.
#[inline(never)]
fn set_frame_extras(agent: &mut Agent<'_>, id: u32, plan: PlanId) {
    let Some(top) = agent.mind.get_mut(id).frames.last_mut() else { return };
    let delay = Term::find_annotation(&top.goal.packed, "hard_deadline").and_then(Term::as_number);
    let own = delay
        .filter(|_| top.trigger == Trigger::Achieve)
        .map(|delay| agent.shared.now.saturating_add(delay as u64));
    let deadline = own.into_iter().chain(top.deadline()).min();
    top.extras = None;
    top.set_deadline(deadline);
    if let PlanId::Learned(plan) = plan {
        top.extras.get_or_insert_default().plan = Some(plan);
    }
    if let Some(time) = own {
        agent.schedule(time, Timer::Deadline);
    }
}

/// In a tail call, the new plan takes over what the old one owed its caller. Its bindings are in
/// the slots, of which `own` are its variables.
#[inline(never)]
fn pass_answer(agent: &mut Agent<'_>, id: u32, goal: &mut Literal, own: u32) {
    let Some(old) = agent.mind.intentions[id as usize].frames.last_mut() else { return };
    let mut names = Renamer::new(0, 0);
    let base = agent.shared.plan(old).names.len() as u32;
    names.seen.extend(old.outputs.items().map(|output| output.var_count().saturating_sub(1)));
    agent.env.swap(&mut old.slots);
    old.answer = agent.env.copy(&old.answer, base, &mut names);
    agent.env.swap(&mut old.slots);
    // Variables that only the answer has follow the goal's, before any that the context added.
    let more = names.end().saturating_sub(goal.vars);
    if more > 0 {
        agent.env.slots = agent.env.snapshot_apart(own + goal.vars, more);
        goal.vars += more;
    }
}
