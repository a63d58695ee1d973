//! One step of sight: update the contacts, spend the budget of rays on the most urgent, and update the
//! memories.

use super::contacts::{Contact, Scene};
use super::memory::{Clock, Percept, Record};
use super::stimulus::{Listeners, Report};
use super::{
    Agent, Event, EventKind, Id, Level, LineOfSight, Sense, Senses, Slot, State, StepReport,
};
use crate::bits::low_bits;

/// The number of records that are read into the cache together.
const PREFETCH_BLOCK: usize = 32;

/// The scratch space of a step.
#[derive(Default)]
pub(super) struct Sight<const D: usize> {
    scene: Scene<D>,
    selected: Vec<u32>,
    pub listeners: Listeners<D>,
}

/// The times of one step, and where it puts its results.
struct Step<'a, const D: usize> {
    dt: f32,
    before: Clock,
    now: Clock,
    events: &'a mut Vec<Event<D>>,
    reports: &'a mut Vec<Report<D>>,
}

/// The indices of the contacts for which `is_selected` is true, found without a branch.
#[inline(always)]
fn select<'a>(
    contacts: &[Contact],
    buffer: &'a mut Vec<u32>,
    mut is_selected: impl FnMut(&Contact) -> bool,
) -> &'a [u32] {
    buffer.resize(contacts.len(), 0);
    let mut count = 0;
    for (index, contact) in (0..).zip(contacts) {
        buffer[count] = index;
        count += usize::from(is_selected(contact));
    }
    &buffer[..count]
}

impl<const D: usize> Sight<D> {
    pub fn step(
        &mut self,
        state: &mut State<D>,
        dt: f32,
        budget: &mut u32,
        line_of_sight: &mut LineOfSight<'_, D>,
    ) -> StepReport {
        let State { slots, contacts, events, reports, now, removed, free, .. } = state;
        let before = std::mem::replace(now, now.after(dt));
        let mut step = Step { dt, before, now: *now, events, reports };
        self.scene.gather(slots);
        if !removed.is_empty() {
            self.forget_removed(slots, step.events);
            free.append(removed);
        }
        self.scene.update_contacts(contacts, dt);
        for contact in &self.scene.left {
            step.lose(&mut slots[contact.observer as usize], contact);
        }

        let mut report = self.cast_rays(contacts, *budget, line_of_sight);
        *budget -= report.rays;

        // The bits of a non-negative float sort as the float does.
        let mut longest_wait = 0;
        let changed = select(contacts, &mut self.selected, |contact| {
            longest_wait = longest_wait.max(contact.waited.to_bits());
            contact.is_sighted | contact.is_lost | (contact.clear != 0) & !contact.is_saturated
        });
        report.longest_wait = f32::from_bits(longest_wait);
        for block in changed.chunks(PREFETCH_BLOCK) {
            prefetch_records(block, contacts, slots);
            for &index in block {
                let contact = &mut contacts[index as usize];
                let slot = &mut slots[contact.observer as usize];
                if contact.clear != 0 {
                    step.see(&self.scene, slot, contact);
                } else {
                    step.lose(slot, contact);
                }
                contact.is_sighted = false;
                contact.is_lost = false;
            }
        }
        for observer in &self.scene.observers {
            step.finish(observer.slot as usize, &mut slots[observer.slot as usize]);
        }
        report
    }

    fn forget_removed(&self, slots: &mut [Slot<D>], events: &mut Vec<Event<D>>) {
        for observer in &self.scene.observers {
            let Slot { generation, mind, .. } = &mut slots[observer.slot as usize];
            let is_gone = |slot: u32| !self.scene.targets[slot as usize].is_present;
            mind.forget_where(
                Id { index: observer.slot, generation: *generation },
                is_gone,
                events,
            );
        }
    }

    /// The rank of urgency at which the budget runs out, and the rays that are left for that rank.
    fn cutoff(&self, mut spare: u32) -> (u16, u32) {
        for (rank, &wanted) in self.scene.histogram.iter().enumerate().skip(1).rev() {
            if wanted > spare {
                return (rank as u16, spare);
            }
            spare -= wanted;
        }
        (0, spare)
    }

    fn cast_rays(
        &mut self,
        contacts: &mut [Contact],
        budget: u32,
        line_of_sight: &mut LineOfSight<'_, D>,
    ) -> StepReport {
        let (cutoff, mut spare) = self.cutoff(budget);
        let scene = &self.scene;
        let mut report = StepReport { deferred: contacts.len() as u32, ..StepReport::default() };
        for &index in select(contacts, &mut self.selected, |contact| contact.rank >= cutoff) {
            let contact = &mut contacts[index as usize];
            let target = &scene.targets[contact.target as usize];
            let observer = scene.observer_indices[contact.observer as usize];
            let eye = scene.observers[observer as usize].view.eye();
            let mut allowed = u32::from(target.sample_count - contact.next_sample);
            if contact.rank == cutoff {
                allowed = allowed.min(spare);
                spare -= allowed;
            }
            report.rays += allowed;

            let was_in_sight = contact.clear != 0;
            for _ in 0..allowed {
                let sample = contact.next_sample;
                let point = scene.samples[target.first_sample as usize + usize::from(sample)];
                let is_clear = line_of_sight(eye, point.into());
                contact.clear = contact.clear & !(1 << sample) | u8::from(is_clear) << sample;
                contact.is_sighted |= is_clear;
                contact.next_sample += 1;
            }
            if contact.next_sample == target.sample_count {
                // The target may have had more samples on an earlier step.
                contact.clear &= low_bits(target.sample_count.into()) as u8;
                contact.next_sample = 0;
                contact.waited = 0.0;
                contact.is_tested = true;
                report.deferred -= 1;
            }
            contact.is_lost = was_in_sight & (contact.clear == 0);
        }
        report
    }
}

/// Reads the records of some contacts into the cache.
///
/// The records are in thousands of small allocations, and the update branches on what it reads, so by
/// itself it would wait for each cache miss in turn. Here the misses overlap.
#[inline(always)]
fn prefetch_records<const D: usize>(block: &[u32], contacts: &[Contact], slots: &[Slot<D>]) {
    let mut checksum = 0;
    for &index in block {
        let contact = &contacts[index as usize];
        let mind = &slots[contact.observer as usize].mind;
        if let Some(record) = mind.records.get(contact.record_hint as usize) {
            checksum ^= record.target.index ^ u32::from(record.visible);
        }
    }
    std::hint::black_box(checksum);
}

impl<const D: usize> Step<'_, D> {
    fn lose(&mut self, slot: &mut Slot<D>, contact: &Contact) {
        let Some(Agent { senses: Some(senses), .. }) = &slot.agent else { return };
        let observer = Id { index: contact.observer, generation: slot.generation };
        slot.mind.lose(observer, senses, contact.target, self.before, self.events);
    }

    /// Updates the memory of a target that is in sight. Its position is noted only if a ray reached it
    /// on this step, because otherwise it may have moved behind a wall.
    #[inline(always)]
    fn see(&mut self, scene: &Scene<D>, slot: &mut Slot<D>, contact: &mut Contact) {
        let Slot { generation, agent: Some(Agent { senses: Some(senses), .. }), mind } = slot
        else {
            return;
        };
        let observer = Id { index: contact.observer, generation: *generation };
        let appearance = &scene.appearances[contact.target as usize];
        let target = Id { index: contact.target, generation: appearance.generation };
        let mut index = contact.record_hint as usize;
        if mind.records.get(index).is_none_or(|record| record.target != target) {
            index = match mind.find(contact.target) {
                Some(index) => index,
                None if contact.is_sighted => {
                    mind.add(target, appearance.position, Sense::Sight, self.now)
                }
                // The game erased the memory. It starts again with the next clear ray.
                None => return,
            };
        }
        let Record { visible: was_in_sight, level: old_level, .. } = mind.records[index];
        if contact.is_sighted {
            mind.records[index].sight(appearance.position, appearance.velocity, self.now);
            if !was_in_sight {
                index = mind.gain(index, senses, self.before);
                self.events.push(mind.records[index].event(observer, EventKind::Gained));
            }
        } else if !was_in_sight {
            return;
        }
        contact.record_hint = index as u32;
        if contact.is_saturated & was_in_sight {
            return;
        }

        let body = &scene.targets[contact.target as usize];
        let view =
            &scene.observers[scene.observer_indices[contact.observer as usize] as usize].view;
        let rate = view.glimpse(body.centre, true).map_or(0.0, |glimpse| glimpse.rate);
        let exposure = (contact.clear.count_ones() as f32 / f32::from(body.sample_count)).min(1.0);
        let record = &mut mind.records[index];
        let awareness = record.awareness + rate * appearance.visibility * exposure * self.dt;
        record.raise(observer, senses, awareness, self.events);
        contact.is_saturated = awareness >= 1.0;

        // News does not wait for the next regular report.
        let is_news = record.level == Level::Alert && (old_level != Level::Alert || !was_in_sight);
        if is_news && senses.share_range > 0.0 && self.now < mind.next_report {
            self.report(observer, senses, record);
        }
    }

    fn report(&mut self, sender: Id, senses: &Senses, record: &Record<D>) {
        let Record { target, position, velocity, time, .. } = *record;
        let percept =
            Percept { target, sense: Sense::Report, position, velocity, time, awareness: 1.0 };
        self.reports.push(Report { sender, due: self.now.after(senses.share_delay), percept });
    }

    /// Sends an observer's regular reports, and lets its memories fade. The reports go together, so that
    /// they share one search for allies.
    #[inline(always)]
    fn finish(&mut self, index: usize, slot: &mut Slot<D>) {
        let Slot { generation, agent: Some(Agent { senses: Some(senses), .. }), mind } = slot
        else {
            return;
        };
        let observer = Id::new(index, *generation);
        if senses.share_range > 0.0 && self.now >= mind.next_report {
            let queued = self.reports.len();
            for record in mind.in_sight().iter().filter(|record| record.level == Level::Alert) {
                self.report(observer, senses, record);
            }
            if self.reports.len() > queued {
                mind.next_report = self.now.after(senses.share_interval);
            }
        }
        mind.fade(observer, senses, self.now, self.events);
    }
}
