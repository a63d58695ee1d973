//! What the passing of time brings about: deadlines, `.at`, shutting down, sleeping and waking.

use crate::Term;
use crate::agent::Agent;
use crate::error::Fault;
use crate::extras::{Sleep, Timer};
use crate::intention::{Frame, Origin};
use crate::literal::Literal;
use crate::post::Change;
use crate::term::Trigger;

const SLEEPING: &str = "jag_sleeping";
const AWAKING: &str = "jag_awaking";

pub(super) fn run_due(agent: &mut Agent<'_>) {
    let timers = &mut agent.mind.extras_mut().timers;
    let count = timers.partition_point(|(time, _)| *time <= agent.shared.now);
    if count == 0 {
        return;
    }
    for (_, timer) in timers.drain(..count).collect::<Vec<_>>() {
        match timer {
            Timer::Deadline => fail_late_goals(agent),
            Timer::Event(trigger, subject) => agent.raise(trigger, subject, Origin::Outside),
            Timer::Stop => agent.mind.paused = true,
            Timer::Kill => {
                agent.post.changes.push(Change::Kill { agent: agent.post.id(agent.me), delay: 0 });
                agent.mind.paused = true;
            }
        }
    }
    agent.mind.set_alarm();
}

fn fail_late_goals(agent: &mut Agent<'_>) {
    let fault = Fault::new("deadline_reached", "the goal's `hard_deadline` has passed");
    let is_late = |frame: &Frame| frame.deadline().is_some_and(|time| time <= agent.shared.now);
    for id in 0..agent.mind.intentions.len() as u32 {
        if let Some(position) = agent.mind.get(id).frames.iter().position(is_late) {
            agent.fail_plan(id, position, &fault, false);
        }
    }
    let frames = agent.mind.intentions.iter().flat_map(|intention| &intention.frames);
    if let Some(next) = frames.filter_map(Frame::deadline).min() {
        agent.schedule(next, Timer::Deadline);
    }
}

fn is_busy(agent: &Agent<'_>) -> bool {
    let mind = &agent.mind;
    !(mind.events.is_empty() && mind.ready.is_empty() && mind.finished.is_empty())
        || agent.post.has_mail(agent.me)
        || mind.alarm.is_some_and(|alarm| alarm <= agent.shared.now)
}

fn has_plan(agent: &Agent<'_>, name: &str) -> bool {
    agent.has_named_plan_for(Trigger::Added, &Term::atom(name))
}

fn raise(agent: &mut Agent<'_>, name: &str) {
    if has_plan(agent, name) {
        agent.raise(Trigger::Added, Literal::new(Term::atom(name), 0, Term::SELF), Origin::Outside);
    }
}

/// Raises `+jag_awaking` when a sleeping agent has something to do.
pub(super) fn note_waking(agent: &mut Agent<'_>) {
    if agent.mind.extras_mut().sleep != Sleep::Asleep {
        return;
    }
    if agent.mind.has_percepts {
        agent.update_percepts();
    }
    if is_busy(agent) {
        agent.mind.extras_mut().sleep = Sleep::Awake;
        raise(agent, AWAKING);
    }
}

/// Raises `+jag_sleeping` when an agent has run out of things to do.
pub(super) fn note_sleeping(agent: &mut Agent<'_>) {
    let has_work =
        |agent: &Agent<'_>| agent.mind.has_work(agent.shared.now) || agent.post.has_mail(agent.me);
    if !agent.may_observe_itself()
        || has_work(agent)
        || !(has_plan(agent, SLEEPING) || has_plan(agent, AWAKING))
    {
        return;
    }
    if agent.mind.extras_mut().sleep == Sleep::Awake {
        raise(agent, SLEEPING);
    }
    agent.mind.extras_mut().sleep =
        if has_work(agent) { Sleep::FallingAsleep } else { Sleep::Asleep };
}
