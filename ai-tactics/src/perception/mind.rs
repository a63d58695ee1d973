//! All the memories of one observer.
//!
//! The awareness and confidence of a target that is out of sight are functions of the time since it
//! was perceived. Such a memory therefore costs nothing on a step, until its next event is due.

use super::memory::{Clock, Percept, Record};
use super::{Disturbance, Event, EventKind, Id, Level, Sense, Senses};
use crate::Point;

/// The stored form of a [`Disturbance`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Trace<const D: usize> {
    pub position: Point<D>,
    pub sense: Sense,
    pub time: Clock,
}

impl<const D: usize> Trace<D> {
    /// `None` if it has been forgotten.
    pub fn recall(self, senses: &Senses, now: Clock) -> Option<Disturbance<D>> {
        let age = now.seconds_since(self.time);
        (age < senses.memory_time).then_some(Disturbance {
            position: self.position,
            sense: self.sense,
            age,
        })
    }
}

/// Everything that one observer remembers.
///
/// A step of thousands of observers is limited by cache misses. So the records of targets in sight,
/// which change on most steps, are kept together at the front, and searches read small side arrays.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Mind<const D: usize> {
    pub records: Vec<Record<D>>,
    pub trace: Option<Trace<D>>,
    /// What was perceived up to this time is no longer a lead.
    pub dismissed_until: Option<Clock>,
    /// When allies are next told of every target in sight.
    pub next_report: Clock,
    /// The number of records whose targets are in sight.
    #[cfg_attr(feature = "serde", serde(skip))]
    in_sight: usize,
    /// For each record, its target's slot.
    #[cfg_attr(feature = "serde", serde(skip))]
    slots: Vec<u32>,
    /// For each record, a time before which it has no event.
    #[cfg_attr(feature = "serde", serde(skip))]
    due: Vec<Clock>,
    /// No later than the earliest of `due`.
    #[cfg_attr(feature = "serde", serde(skip))]
    next_due: Clock,
}

impl<const D: usize> Mind<D> {
    /// Rebuilds the fields that are not saved.
    #[cfg(feature = "serde")]
    pub fn reindex(&mut self) {
        self.in_sight = self.records.iter().filter(|record| record.visible).count();
        self.slots = self.records.iter().map(|record| record.target.index).collect();
        self.due = vec![Clock::default(); self.records.len()];
    }

    /// The records of the targets in sight.
    pub fn in_sight(&self) -> &[Record<D>] {
        &self.records[..self.in_sight]
    }

    /// The index of the record of the target in a slot.
    #[inline]
    pub fn find(&self, slot: u32) -> Option<usize> {
        // `contains` is vectorised and `position` is not, so find the right chunk first.
        const CHUNK: usize = 16;
        let start = CHUNK * self.slots.chunks(CHUNK).position(|chunk| chunk.contains(&slot))?;
        Some(start + self.slots[start..].iter().position(|&other| other == slot)?)
    }

    pub fn record(&self, target: Id) -> Option<&Record<D>> {
        Some(&self.records[self.find(target.index)?]).filter(|record| record.target == target)
    }

    /// Adds a record for a target that has none, and gives its index.
    pub fn add(&mut self, target: Id, position: Point<D>, sense: Sense, time: Clock) -> usize {
        self.records.push(Record::new(target, position, sense, time));
        self.slots.push(target.index);
        self.due.push(Clock::NEVER);
        self.records.len() - 1
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.records.swap(a, b);
        self.slots.swap(a, b);
        self.due.swap(a, b);
    }

    /// Removes a record. The records before `index` stay where they are.
    fn remove(&mut self, mut index: usize) -> Record<D> {
        if index < self.in_sight {
            self.in_sight -= 1;
            self.swap(index, self.in_sight);
            index = self.in_sight;
        }
        self.slots.swap_remove(index);
        self.due.swap_remove(index);
        self.records.swap_remove(index)
    }

    fn schedule(&mut self, index: usize, senses: &Senses) {
        self.due[index] = self.records[index].next_due(senses);
        self.next_due = self.next_due.min(self.due[index]);
    }

    /// Marks a target that was out of sight as in sight from `time` on, and gives its record's new index.
    pub fn gain(&mut self, index: usize, senses: &Senses, time: Clock) -> usize {
        self.records[index].settle(senses, time);
        self.records[index].visible = true;
        self.swap(index, self.in_sight);
        self.in_sight += 1;
        self.in_sight - 1
    }

    /// Marks the target in a slot as out of sight from `time` on.
    pub fn lose(
        &mut self,
        observer: Id,
        senses: &Senses,
        slot: u32,
        time: Clock,
        events: &mut Vec<Event<D>>,
    ) {
        let Some(index) = self.find(slot).filter(|&index| index < self.in_sight) else { return };
        let record = &mut self.records[index];
        record.settle(senses, time);
        record.visible = false;
        events.push(record.event(observer, EventKind::Lost));
        self.in_sight -= 1;
        self.swap(index, self.in_sight);
        self.schedule(self.in_sight, senses);
    }

    pub fn inform(
        &mut self,
        observer: Id,
        senses: &Senses,
        now: Clock,
        percept: Percept<D>,
        events: &mut Vec<Event<D>>,
    ) {
        let Percept { target, sense, position, velocity, time, awareness } = percept;
        let index =
            self.find(target.index).unwrap_or_else(|| self.add(target, position, sense, time));
        let record = &mut self.records[index];
        // Sight is better than any other sense, and old news does not replace newer knowledge.
        if !record.visible && time >= record.time {
            *record = Record { position, velocity, time, sense, ..*record };
        }
        // Allies repeat their reports, and only one that raises the alert is worth an event.
        if sense != Sense::Report || record.level != Level::Alert {
            events.push(Event { position, ..record.event(observer, EventKind::Sensed(sense)) });
        }
        record.settle(senses, now);
        record.raise(observer, senses, awareness, events);
        self.schedule(index, senses);
    }

    /// Lowers the levels and drops the memories whose time has come.
    #[inline]
    pub fn fade(&mut self, observer: Id, senses: &Senses, now: Clock, events: &mut Vec<Event<D>>) {
        if now < self.next_due {
            return;
        }
        self.next_due = Clock::NEVER;
        let mut index = self.in_sight;
        while let Some(&due) = self.due.get(index) {
            if now >= due {
                let record = &mut self.records[index];
                if now >= record.time.after(senses.memory_time) {
                    self.remove(index).end(observer, events);
                    continue;
                }
                for (level, below) in
                    [(Level::Alert, Level::Suspicious), (Level::Suspicious, Level::Unaware)]
                {
                    if record.level == level && now >= record.level_ends(senses, level) {
                        record.set_level(observer, below, events);
                    }
                }
                self.due[index] = record.next_due(senses);
            }
            self.next_due = self.next_due.min(self.due[index]);
            index += 1;
        }
    }

    /// Applies the decay so far at the old rate, so that new senses do not make awareness jump.
    pub fn change_senses(&mut self, old: &Senses, now: Clock) {
        for record in &mut self.records {
            record.settle(old, now);
        }
        self.due.fill(now);
        self.next_due = now;
    }

    /// Erases the memories of the targets in the slots for which `is_gone` is true.
    pub fn forget_where(
        &mut self,
        observer: Id,
        is_gone: impl Fn(u32) -> bool,
        events: &mut Vec<Event<D>>,
    ) {
        let mut index = 0;
        while let Some(&slot) = self.slots.get(index) {
            if is_gone(slot) {
                self.remove(index).end(observer, events);
            } else {
                index += 1;
            }
        }
    }

    pub fn lead(
        &self,
        senses: &Senses,
        now: Clock,
        is_current: impl Fn(Id) -> bool,
    ) -> Option<Disturbance<D>> {
        let records = self
            .records
            .iter()
            .filter(|record| record.level > Level::Unaware && is_current(record.target));
        let traces =
            records.map(|&Record { position, sense, time, .. }| Trace { position, sense, time });
        let newest = self.trace.into_iter().chain(traces).max_by_key(|trace| trace.time);
        newest.filter(|trace| Some(trace.time) > self.dismissed_until)?.recall(senses, now)
    }
}
