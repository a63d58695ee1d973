//! Saving a manager, and validating it on load.

use super::memory::Record;
use super::{MAX_AGENTS, Perception, Slot, State};
use crate::Error;
use crate::error::{FRACTION, NON_NEGATIVE, check, check_coordinates, check_limit, require};
use crate::saved::{Scratch, versioned};

impl<const D: usize> Perception<D> {
    fn save(&self) -> &State<D> {
        &self.state
    }

    fn load(state: State<D>) -> Result<Self, Error> {
        check_limit("agents", state.slots.len(), MAX_AGENTS)?;
        let mut free = state.free.clone();
        free.sort_unstable();
        let empty = (0..).zip(&state.slots).filter(|(_, slot)| slot.agent.is_none());
        let lists_empty_slots = empty.map(|(index, _): (u32, _)| index).eq(free);
        require(lists_empty_slots, "the list of free slots", "does not match the agents")?;
        require(state.published <= state.events.len(), "the list of events", "is cut short")?;
        for (index, slot) in state.slots.iter().enumerate() {
            validate_slot(&state, index, slot)?;
        }
        for stimulus in &state.stimuli {
            stimulus.validate()?;
        }
        for percept in state.reports.iter().map(|report| &report.percept) {
            check_coordinates("a reported position", percept.position.coords.as_slice())?;
            check_coordinates("a reported velocity", percept.velocity.as_slice())?;
            check("a report's awareness", percept.awareness, FRACTION)?;
        }
        for event in &state.events {
            check_coordinates("an event's position", event.position.coords.as_slice())?;
        }
        Ok(Self { state, sight: Scratch::default() })
    }
}

versioned!(Perception<D>, D);

fn validate_slot<const D: usize>(
    state: &State<D>,
    index: usize,
    slot: &Slot<D>,
) -> Result<(), Error> {
    let Slot { agent, contacts, mind, .. } = slot;
    if let Some(agent) = agent {
        agent.validate()?;
    }
    let is_observer = agent.as_ref().is_some_and(|agent| agent.senses.is_some());
    let is_blank = contacts.is_empty() && mind.records.is_empty() && mind.trace.is_none();
    require(is_observer || is_blank, "an agent without senses", "has memories")?;

    let is_sorted = contacts.is_sorted_by(|a, b| a.target < b.target)
        && mind.records.is_sorted_by(|a, b| a.target.index < b.target.index);
    require(is_sorted, "an observer's targets", "are out of order")?;
    for contact in contacts {
        let target = contact.target as usize;
        let exists = state.slots.get(target).is_some_and(|slot| slot.agent.is_some());
        require(exists && target != index, "an observer", "is looking at a missing agent")?;
        check("a pair's wait", contact.waited, NON_NEGATIVE)?;
    }
    for Record { target, position, velocity, awareness, visible, .. } in &mind.records {
        state.agent(*target).ok_or(Error::UnknownAgent(*target))?;
        check_coordinates("a remembered position", position.coords.as_slice())?;
        check_coordinates("a remembered velocity", velocity.as_slice())?;
        check("awareness", *awareness, FRACTION)?;
        let contact = contacts.binary_search_by_key(&target.index, |contact| contact.target);
        let is_in_sight = contact.is_ok_and(|contact| contacts[contact].clear != 0);
        require(is_in_sight || !visible, "a visible target", "is not in sight")?;
    }
    match &mind.trace {
        Some(trace) => {
            check_coordinates("a disturbance's position", trace.position.coords.as_slice())
        }
        None => Ok(()),
    }
}
