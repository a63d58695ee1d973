//! Keeping an agent within its limit of memory.

use crate::agent::Agent;
use crate::collections::find_handles;
use crate::error::Fault;
use crate::extras::{PlanId, Timer};
use crate::intention::{Event, Frame};

/// Keeps the intentions and events within the limit, by ending the largest.
#[cold]
pub(super) fn measure(agent: &mut Agent<'_>) {
    let limit = agent.shared.settings.memory;
    let mind = &mut *agent.mind;
    mind.unmeasured = 0;
    let events: u64 = mind.events.iter().chain(&mind.held).map(|event| event.subject.size()).sum();
    let mut sizes: Vec<(u64, u32)> = mind.living().map(|(id, each)| (each.size(), id)).collect();
    let mut total = events + sizes.iter().map(|size| size.0).sum::<u64>();
    let fault = Fault::limit(limit, "parts of terms in an agent's intentions and events");
    if total > limit.into() && events > total / 2 {
        let is_outside = |event: &Event| event.intention().is_none();
        let (mut outside, own): (Vec<_>, Vec<_>) = mind.events.drain(..).partition(is_outside);
        mind.events = own.into();
        outside.extend(mind.held.extract_if(.., |event| is_outside(event)));
        total -= outside.iter().map(|event| event.subject.size()).sum::<u64>();
        if let Some(event) = outside.iter().max_by_key(|event| event.subject.size()) {
            agent.report_lost(&fault, event.trigger, &event.subject);
        }
    }
    sizes.sort_unstable();
    while total > limit.into()
        && let Some((size, id)) = sizes.pop()
    {
        let own = agent
            .mind
            .events
            .iter()
            .chain(&agent.mind.held)
            .find(|event| event.intention() == Some(id));
        total = total.saturating_sub(size + own.map_or(0, |event| event.subject.size()));
        agent.report_at_step(id, &fault, true);
        agent.drop_intention(id);
    }
}

/// Frees the sets, maps and queues that the agent no longer refers to. No proof may be in progress.
pub(super) fn sweep_collections(agent: &mut Agent<'_>) {
    let mind = &*agent.mind;
    let Some(extras) = mind.extras.as_ref().filter(|extras| extras.collections.is_sweep_due())
    else {
        return;
    };
    let timed = extras.timers.iter().filter_map(|(_, timer)| match timer {
        Timer::Event(_, subject) => Some(subject),
        _ => None,
    });
    let literals = (mind.beliefs.iter().map(|belief| &belief.literal))
        .chain(mind.events.iter().chain(&mind.held).map(|event| &event.subject))
        .chain(mind.raised.iter().map(|event| &event.1))
        .chain(timed);
    let plans = extras.library.iter().flatten().filter_map(|entry| match &entry.plan {
        PlanId::Learned(plan) => Some(&plan.0.term),
        PlanId::Own(_) => None,
    });
    let running = mind
        .intentions
        .iter()
        .flat_map(|each| each.frames.iter().flat_map(Frame::terms).chain(each.state_terms()));
    let terms =
        literals.flat_map(|literal| [&literal.term, &literal.packed]).chain(plans).chain(running);
    let mut roots = Vec::new();
    let mut marked = 0;
    for term in terms.chain(&mind.beliefs.learned) {
        find_handles(term, &mut roots);
        marked += term.size();
    }
    agent.env.turn -= (marked / 4) as i64;
    agent.mind.extras_mut().collections.sweep(roots, marked, agent.shared.settings.memory.into());
}
