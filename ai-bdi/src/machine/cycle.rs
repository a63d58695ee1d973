//! The reasoning cycle: sense, deliberate, act.

use std::collections::BTreeSet;

use super::Machine;
use crate::Term;
use crate::error::Fault;
use crate::intention::{Event, Origin, State};
use crate::literal::Literal;
use crate::term::Trigger;

/// The times at which agents must wake, with their slots.
pub(crate) type Timers = BTreeSet<(u64, u32)>;

impl Machine<'_> {
    /// Runs cycles until the agent has nothing to do or the budget is spent.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run(&mut self, budget: &mut u32, timers: &mut Timers) {
        let awake = loop {
            let has_work = self.mind.has_work(self.shared.now) || self.post.has_mail(self.me);
            if !has_work || self.mind.paused || *budget == 0 {
                break has_work && !self.mind.paused;
            }
            *budget -= 1;
            self.cycle();
        };
        self.post.set_awake(self.me, awake);
        self.mind.set_timer(self.me, timers);
    }

    #[inline(never)]
    fn cycle(&mut self) {
        self.mind.counts.cycles = self.mind.counts.cycles.wrapping_add(1);
        if self.mind.has_percepts {
            self.take_percepts();
        }
        if let Some(mail) = self.post.collect(self.me) {
            self.read(mail);
        }
        if self.mind.stirred || self.mind.alarm.is_some() {
            self.end_waits();
        }
        self.deliberate();
        if let Some(id) = self.mind.finished.pop_front() {
            self.end_action(id);
        }
        let next = match self.mind.exclusive {
            None => self.mind.ready.pop_front(),
            Some(id) if matches!(self.mind.get(id).state, State::Ready) => {
                self.mind.exclusive.take()
            }
            Some(_) => None,
        };
        if let Some(id) = next {
            self.take_step(id);
        }
        if self.mind.stirred {
            self.end_waits();
        }
        self.refuel();
        if self.mind.unmeasured > u64::from(self.shared.settings.memory / 4) {
            self.measure();
        }
    }

    /// Handles one event. Changes of belief from outside that have no plan do not count.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deliberate(&mut self) {
        loop {
            let event = match self.mind.exclusive {
                None => self.mind.events.pop_front(),
                Some(id) if matches!(self.mind.get(id).state, State::Deciding) => {
                    self.mind.exclusive = None;
                    let place =
                        self.mind.events.iter().rposition(|event| event.intention() == Some(id));
                    place.and_then(|place| self.mind.events.remove(place))
                }
                Some(_) => None,
            };
            let Some(event) = event else { return };
            if self.handle(event) {
                return self.refuel();
            }
        }
    }

    fn end_action(&mut self, id: u32) {
        self.mind.exclusive.take_if(|holder| *holder == id);
        match std::mem::replace(&mut self.mind.get_mut(id).state, State::Ready) {
            State::Acting { action, result: Some(false), .. } => {
                self.fail(id, Fault::new("action_failed", format!("`{}` failed", action.brief())));
            }
            _ => {
                self.advance(id);
                self.go_on(id);
            }
        }
    }

    /// Lets the waiting intentions know of an event.
    fn announce(&mut self, trigger: Trigger, subject: Literal) {
        self.mind.stirred = true;
        if self.awaits(trigger) {
            self.mind.raised.push((trigger, subject));
        }
    }

    /// Whether a plan could be chosen for a change of this belief.
    #[inline]
    pub(super) fn heeds(&self, trigger: Trigger, term: &Term) -> bool {
        !self.code.candidates(trigger, term).is_empty()
    }

    /// [`Self::raise`] for a ground goal with one source. When nothing stands in its way, the event
    /// is built only once, in the queue.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn raise_goal(
        &mut self,
        trigger: Trigger,
        term: Term,
        packed: Term,
        origin: Origin,
    ) {
        let is_plain = self.mind.waiting.is_empty()
            && match origin {
                Origin::Call(id) => !self.mind.get(id).is_atomic(),
                _ => self.room_for_event().is_ok(),
            };
        if !is_plain {
            return self.raise(trigger, Literal { term, packed, vars: 0 }, origin);
        }
        if let Origin::Call(id) = origin {
            self.mind.get_mut(id).set_state(State::Deciding);
        }
        self.charge(term.size() + 1);
        self.mind.events.push_back(Event {
            trigger,
            subject: Literal { term, packed, vars: 0 },
            origin,
        });
    }

    /// Queues an event. One from outside is lost, and reported, if the queue is full.
    #[inline(never)]
    pub(super) fn raise(&mut self, trigger: Trigger, subject: Literal, origin: Origin) {
        if !self.mind.waiting.is_empty() && !matches!(origin, Origin::Request(..)) {
            self.announce(trigger, subject.clone());
        }
        if matches!(origin, Origin::Outside | Origin::Request(..)) {
            if trigger.is_belief() && !self.heeds(trigger, &subject.term) {
                return;
            }
            if let Err(fault) = self.room_for_event() {
                return self.report(&fault, (self.mind.program, 0), trigger, &subject, true);
            }
        }
        self.charge(subject.size());
        self.mind.queue(Event { trigger, subject, origin });
    }

    #[inline]
    pub(super) fn room_for_event(&self) -> Result<(), Box<Fault>> {
        let limit = self.shared.settings.events;
        match self.mind.events.len() + self.mind.held.len() < limit as usize {
            true => Ok(()),
            false => Err(Fault::limit(limit, "events")),
        }
    }

    /// Keeps the intentions and events within the limit of memory, by ending the largest.
    #[cold]
    fn measure(&mut self) {
        self.mind.unmeasured = 0;
        let limit = self.shared.settings.memory;
        let events: u64 =
            self.mind.events.iter().chain(&self.mind.held).map(|event| event.subject.size()).sum();
        let mut sizes: Vec<(u64, u32)> =
            self.mind.living().map(|(id, each)| (each.size(), id)).collect();
        let mut total = events + sizes.iter().map(|size| size.0).sum::<u64>();
        let fault = Fault::limit(limit, "parts of terms in an agent's intentions and events");
        if total > limit.into() && events > total / 2 {
            let (outside, own): (Vec<_>, Vec<_>) =
                self.mind.events.drain(..).partition(|event| event.intention().is_none());
            self.mind.events = own.into();
            let held: Vec<_> =
                self.mind.held.extract_if(.., |event| event.intention().is_none()).collect();
            total -= outside.iter().chain(&held).map(|event| event.subject.size()).sum::<u64>();
            if let Some(event) =
                outside.iter().chain(&held).max_by_key(|event| event.subject.size())
            {
                self.report(&fault, (self.mind.program, 0), event.trigger, &event.subject, true);
            }
        }
        sizes.sort_unstable();
        while total > limit.into()
            && let Some((size, id)) = sizes.pop()
        {
            let own = self
                .mind
                .events
                .iter()
                .chain(&self.mind.held)
                .find(|event| event.intention() == Some(id));
            total -= size + own.map_or(0, |event| event.subject.size());
            self.report_top(id, &fault, true);
            self.drop_intention(id);
        }
    }
}
