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

    fn load(mut state: State<D>) -> Result<Self, Error> {
        check_limit("agents", state.slots.len(), MAX_AGENTS)?;
        let mut free = [&state.free[..], &state.removed].concat();
        free.sort_unstable();
        let empty = (0..).zip(&state.slots).filter(|(_, slot)| slot.agent.is_none());
        let lists_empty_slots = empty.map(|(index, _): (u32, _)| index).eq(free);
        require(lists_empty_slots, "the list of free slots", "does not match the agents")?;
        require(state.published <= state.events.len(), "the list of events", "is cut short")?;
        let mut is_free = vec![false; state.slots.len()];
        for &slot in &state.free {
            is_free[slot as usize] = true;
        }
        let is_sorted = state.contacts.is_sorted_by(|a, b| a.key() < b.key());
        require(is_sorted, "the list of contacts", "is out of order")?;
        for contact in &state.contacts {
            let exists = |slot: u32| is_free.get(slot as usize) == Some(&false);
            let is_pair = exists(contact.observer)
                && exists(contact.target)
                && contact.observer != contact.target;
            require(is_pair, "a contact", "refers to a missing agent")?;
            check("a pair's wait", contact.waited, NON_NEGATIVE)?;
        }
        for (index, slot) in state.slots.iter().enumerate() {
            validate_slot(&state, &is_free, index, slot)?;
        }
        for slot in &mut state.slots {
            slot.mind.reindex();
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
    is_free: &[bool],
    index: usize,
    slot: &Slot<D>,
) -> Result<(), Error> {
    let Slot { agent, mind, .. } = slot;
    if let Some(agent) = agent {
        agent.validate()?;
    }
    let is_observer = agent.as_ref().is_some_and(|agent| agent.senses.is_some());
    let is_blank = mind.records.is_empty() && mind.trace.is_none();
    require(is_observer || is_blank, "an agent without senses", "has memories")?;

    let mut remembered: Vec<u32> = mind.records.iter().map(|record| record.target.index).collect();
    remembered.sort_unstable();
    let is_sorted = remembered.is_sorted_by(|a, b| a < b)
        && mind.records.is_sorted_by_key(|record| !record.visible);
    require(is_sorted, "an observer's targets", "are repeated or out of order")?;
    let is_target =
        |slot: u32| is_free.get(slot as usize) == Some(&false) && slot as usize != index;
    for Record { target, position, velocity, awareness, visible, .. } in &mind.records {
        // A target that was removed since the last step has an empty slot.
        let is_known = is_target(target.index)
            && (state.slots[target.index()].agent.is_none() || state.agent(*target).is_some());
        require(is_known, "an observer", "remembers a missing agent")?;
        check_coordinates("a remembered position", position.coords.as_slice())?;
        check_coordinates("a remembered velocity", velocity.as_slice())?;
        check("awareness", *awareness, FRACTION)?;
        let is_in_sight =
            state.contact(index as u32, target.index).is_some_and(|contact| contact.clear != 0);
        require(is_in_sight || !visible, "a visible target", "is not in sight")?;
    }
    match &mind.trace {
        Some(trace) => {
            check_coordinates("a disturbance's position", trace.position.coords.as_slice())
        }
        None => Ok(()),
    }
}
