//! The reasoning cycle: sense, deliberate, act.
//!
//! Each stage is a module of functions over an [`Agent`] and a [`Solver`]. When a proof uses up the
//! agent's budget, the stage puts its event or intention back at the front of its queue and returns
//! the [`Site`]. The agent does nothing else until the next turn repeats that stage, so the proof
//! sees the same beliefs from start to end.

mod deliberation;
mod loops;
mod mail;
mod memory;
mod questions;
pub(crate) mod start;
mod steps;
mod timers;
mod waits;

use crate::agent::Agent;
use crate::extras::Site;
use crate::intention::State;
use crate::mind::Timers;
use crate::solver::Solver;

/// What a cycle counts as in the agent's budget, on top of its proofs and copies.
const CYCLE_WORK: i64 = 6;

/// An overrun up to this is forgiven: a proof does a little work before it pauses, whatever is left.
const MIN_DEBT: u32 = 512;

/// `Err` if a proof has paused.
type Stage = Result<(), Site>;

/// Gives an agent a turn: runs cycles until it has nothing to do, or `cycles` or `work` is spent.
/// Returns the work that is left.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn run(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    cycles: &mut u32,
    work: u32,
    timers: &mut Timers,
) -> u32 {
    agent.env.turn = work.into();
    let is_awake = loop {
        let has_work = agent.mind.has_work(agent.shared.now) || agent.post.has_mail(agent.me);
        if !has_work || agent.mind.paused || *cycles == 0 || agent.env.turn <= 0 {
            break has_work && !agent.mind.paused;
        }
        *cycles -= 1;
        cycle(agent, solver);
    };
    // An action such as `.sort` cannot pause. If one took a whole further turn, later turns pay.
    if agent.env.turn < -i64::from(work.max(MIN_DEBT)) && is_awake {
        agent.mind.extras_mut().debt = u32::try_from(-agent.env.turn).unwrap_or(u32::MAX);
    }
    agent.post.set_awake(agent.me, is_awake);
    agent.mind.set_timer(agent.me, timers);
    agent.env.turn.max(0) as u32
}

#[inline(never)]
fn cycle(agent: &mut Agent<'_>, solver: &mut Solver) {
    agent.mind.counts.cycles = agent.mind.counts.cycles.wrapping_add(1);
    agent.env.turn -= CYCLE_WORK;
    let mut resumed = None;
    if agent.mind.extras.is_some() {
        if !pay_debt(agent) {
            return;
        }
        resumed = resume_or_run_timers(agent, solver);
    }
    let outcome = stages(agent, solver, resumed);
    agent.refuel();
    if let Err(site) = outcome {
        agent.mind.extras_mut().paused = solver.paused.take().map(|proof| (site, proof));
        return;
    }
    if agent.mind.unmeasured > u64::from(agent.shared.settings.memory / 4) {
        memory::measure(agent);
        agent.refuel();
    }
    if agent.mind.extras.is_some() || agent.code.observes_itself {
        solver.resuming = None;
        finish(agent);
    }
}

/// Whether any of the turn is left once it has gone toward the agent's debt.
#[cold]
fn pay_debt(agent: &mut Agent<'_>) -> bool {
    let debt = &mut agent.mind.extras_mut().debt;
    let paid = agent.env.turn.clamp(0, (*debt).into());
    *debt -= paid as u32;
    agent.env.turn -= paid;
    *debt == 0
}

/// Hands a paused proof to the solver and returns its site, or else runs the timers that are due.
#[cold]
fn resume_or_run_timers(agent: &mut Agent<'_>, solver: &mut Solver) -> Option<Site> {
    let (site, proof) = agent.mind.extras_mut().paused.take().unzip();
    solver.resuming = proof;
    if site.is_none() {
        timers::run_due(agent);
        agent.clean_up_forks();
        timers::note_waking(agent);
    }
    site
}

#[cold]
fn finish(agent: &mut Agent<'_>) {
    agent.clean_up_forks();
    memory::sweep_collections(agent);
    timers::note_sleeping(agent);
    agent.refuel();
    agent.mind.extras.take_if(|extras| extras.is_unused());
}

/// One cycle, or the rest of one from the site at which it paused.
#[cfg_attr(not(debug_assertions), inline(always))]
fn stages(agent: &mut Agent<'_>, solver: &mut Solver, resumed: Option<Site>) -> Stage {
    match resumed {
        None => {
            if agent.mind.has_percepts {
                agent.update_percepts();
            }
            if let Some(mail) = agent.post.collect(agent.me) {
                mail::read(agent, mail);
            }
            if agent.mind.must_check_waits
                || agent.mind.alarm.is_some_and(|alarm| alarm <= agent.shared.now)
            {
                waits::end_waits(agent, solver, 0, false)?;
            }
        }
        Some(Site::Condition { position, after_step }) => {
            waits::end_waits(agent, solver, position, after_step)?;
            if after_step {
                return Ok(());
            }
        }
        Some(_) => {}
    }
    if resumed != Some(Site::Step) {
        let first = if let Some(Site::Event { candidate }) = resumed { candidate } else { 0 };
        if !agent.mind.events.is_empty() {
            deliberation::deliberate(agent, solver, first)?;
        }
        if let Some(id) = agent.mind.finished.pop_front() {
            steps::end_action(agent, id);
        }
    }
    let next = match agent.mind.exclusive {
        None => agent.mind.ready.pop_front(),
        Some(id) if matches!(agent.mind.get(id).state, State::Ready) => agent.mind.exclusive.take(),
        Some(_) => None,
    };
    if let Some(id) = next {
        steps::take_step(agent, solver, id)?;
    }
    if agent.mind.must_check_waits {
        waits::end_waits(agent, solver, 0, true)?;
    }
    Ok(())
}

/// Whether a formula of the running plan holds. Its first solution stays bound.
#[inline]
fn query(agent: &mut Agent<'_>, solver: &mut Solver, formula: &crate::Term) -> bool {
    let kept = agent.env.mark().slots;
    let holds = solver.holds(agent, formula);
    agent.env.keep_solution(kept);
    holds
}
