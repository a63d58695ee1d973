//! The invariants that the interpreter assumes of an agent. They are validated once, when it is loaded.

use crate::Term;
use crate::beliefs::{Belief, Beliefs, FACT};
use crate::bindings::Slots;
use crate::extras::{Extras, PlanId, Timer};
use crate::intention::{Awaited, Event, Frame, Intention, Origin, Rounds, State, Wait};
use crate::literal::Literal;
use crate::mind::Mind;
use crate::plan::END;
use crate::post::Mail;
use crate::program::Code;
use crate::shared::Shared;
use crate::society::check_percepts;
use crate::term::MAX_SIZE;

/// The error says what is damaged.
pub(super) type Checked = Result<(), &'static str>;

pub(super) fn ensure(holds: bool, what: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(what) }
}

fn within(term: &Term, slots: usize) -> bool {
    term.var_count() as usize <= slots
}

fn is_literal(literal: &Literal) -> bool {
    literal.vars <= MAX_SIZE
        && literal.term.key().is_some()
        && [&literal.term, &literal.packed].iter().all(|term| within(term, literal.vars as usize))
}

pub(super) fn is_mail(mail: &Mail) -> bool {
    mail.vars <= MAX_SIZE && within(&mail.content, mail.vars as usize) && mail.source.is_atom()
}

fn is_belief(belief: &Belief, beliefs: &Beliefs, code: &Code) -> bool {
    let rule = code.beliefs.get(belief.rule as usize);
    is_literal(&belief.literal)
        && (belief.rule == FACT
            || rule.is_some_and(|rule| rule.vars <= belief.literal.vars)
            || beliefs
                .learned_body(belief)
                .is_some_and(|body| within(body, belief.literal.vars as usize)))
}

fn is_frame(frame: &Frame, shared: &Shared) -> bool {
    let program = shared.programs.get(frame.program as usize);
    let learned = frame.learned_plan().map(|plan| &**plan);
    let Some(plan) =
        program.and_then(|program| learned.or(program.0.plans.get(frame.plan as usize)))
    else {
        return false;
    };
    let least = plan.names.len() as u64 + u64::from(frame.goal.vars);
    let are_slots = |slots: &Slots| {
        slots.len() as u64 >= least
            && slots.iter().flatten().all(|value| within(value, slots.len()))
    };
    let loops_hold = frame.loops.iter().all(|inner| {
        are_slots(&inner.before)
            && match &inner.rounds {
                Rounds::While => true,
                Rounds::Solutions(all) => all.iter().all(are_slots),
                Rounds::Range { slot, .. } => (*slot as usize) < inner.before.len(),
            }
    });
    (frame.step == END || (frame.step as usize) < plan.steps.len())
        && is_literal(&frame.goal)
        && are_slots(&frame.slots)
        && within(&frame.answer, frame.goal.vars as usize)
        && within(&frame.outputs, frame.slots.len())
        && loops_hold
}

fn is_intention(intention: &Intention, shared: &Shared) -> bool {
    let slots = intention.frames.last().map_or(0, |top| top.slots.len());
    let wait_holds = intention.wait().is_none_or(|wait| {
        let terms = match &wait.on {
            Awaited::Time | Awaited::Join(_) => &[][..],
            Awaited::Event(_, term) | Awaited::Condition(term) => std::slice::from_ref(term),
            Awaited::Answer { answers, .. } => answers,
        };
        terms.iter().chain(&wait.result).all(|term| within(term, slots))
    });
    let stack_holds = match intention.state {
        State::Free => {
            intention.frames.is_empty() && intention.asker.is_none() && !intention.suspended
        }
        State::Deciding => true,
        _ => !intention.frames.is_empty(),
    };
    wait_holds
        && stack_holds
        && intention.frames.iter().all(|frame| is_frame(frame, shared))
        && intention
            .asker
            .as_ref()
            .is_none_or(|asker| is_literal(&asker.question) && asker.source.is_atom())
}

/// The plan for an event takes its answer from the plan below it or the plan that it replaces.
fn is_event(event: &Event, mind: &Mind) -> bool {
    let owner = event.intention().and_then(|id| mind.intentions.get(id as usize));
    let needed = match (event.origin, owner.and_then(|owner| owner.frames.last())) {
        (Origin::Failure(_), Some(top)) => top.answer.var_count(),
        (_, Some(top)) => top.outputs.items().count() as u32,
        _ => owner.and_then(|owner| owner.asker.as_ref()).map_or(0, |asker| asker.question.vars),
    };
    is_literal(&event.subject) && needed <= event.subject.vars
}

/// Each intention must be in the one queue that its state calls for.
fn queues_agree(mind: &Mind) -> bool {
    let sorted = |ids: &mut dyn Iterator<Item = u32>| {
        let mut ids: Vec<u32> = ids.collect();
        ids.sort_unstable();
        ids
    };
    let those = |test: &dyn Fn(u32, &Intention) -> bool| -> Vec<u32> {
        (0..).zip(&mind.intentions).filter(|(id, each)| test(*id, each)).map(|(id, _)| id).collect()
    };
    let deciding =
        |held| those(&|_, each| matches!(each.state, State::Deciding) && each.suspended == held);
    let is_queued = |id, each: &Intention| {
        matches!(each.state, State::Ready) && !each.suspended && mind.exclusive != Some(id)
    };
    let has_result =
        |_, each: &Intention| matches!(each.state, State::Acting { result: Some(_), .. });
    sorted(&mut mind.free.iter().copied()) == those(&|_, each| matches!(each.state, State::Free))
        && sorted(&mut mind.ready.iter().copied()) == those(&is_queued)
        && sorted(&mut mind.finished.iter().copied()) == those(&has_result)
        && sorted(&mut mind.waiting.iter().copied()) == those(&|_, each| each.wait().is_some())
        && sorted(&mut mind.events.iter().filter_map(Event::intention)) == deciding(false)
        && sorted(&mut mind.held.iter().filter_map(Event::intention)) == deciding(true)
        && mind
            .exclusive
            .is_none_or(|id| mind.living().any(|(other, each)| other == id && !each.suspended))
}

/// A paused proof is not checked here: the solver treats a slot or a task that is missing as free or
/// as failed, so a damaged proof gives a wrong answer at worst.
fn are_extras(extras: &Extras, code: &Code) -> bool {
    let has_plan = |id: &PlanId| !matches!(id, PlanId::Own(position) if *position as usize >= code.plans.len());
    let is_timer =
        |timer: &Timer| !matches!(timer, Timer::Event(_, subject) if !is_literal(subject));
    extras.library.iter().flatten().all(|entry| has_plan(&entry.plan))
        && extras.timers.iter().all(|(_, timer)| is_timer(timer))
        && extras.timers.is_sorted_by_key(|(time, _)| *time)
}

/// A fork begins after the fork that it is a branch of, so no intention is its own ancestor.
fn is_branch(intention: &Intention) -> bool {
    let Some(branch) = intention.branch() else { return true };
    let is_earlier =
        |wait: &Wait| matches!(&wait.on, Awaited::Join(join) if join.ticket <= branch.ticket);
    branch.shared_slots as usize <= intention.frames[0].slots.len()
        && !intention.wait().is_some_and(is_earlier)
}

pub(super) fn mind(mind: &Mind, shared: &Shared) -> Checked {
    let code = &shared.programs.get(mind.program as usize).ok_or("program")?.0;
    ensure(mind.beliefs.iter().all(|belief| is_belief(belief, &mind.beliefs, code)), "beliefs")?;
    ensure(
        check_percepts(&mind.percepts).and(check_percepts(&mind.next_percepts)).is_ok(),
        "percepts",
    )?;
    ensure(mind.intentions.iter().all(|intention| is_intention(intention, shared)), "intentions")?;
    ensure(mind.events.iter().chain(&mind.held).all(|event| is_event(event, mind)), "events")?;
    ensure(mind.raised.iter().all(|event| is_literal(&event.1)), "events")?;
    ensure(mind.intentions.iter().all(is_branch), "forks")?;
    ensure(mind.extras.iter().all(|extras| are_extras(extras, code)), "plans or timers")?;
    ensure(queues_agree(mind), "queues")
}
