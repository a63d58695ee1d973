//! Raising events, now or at a later time.

use super::Agent;
use crate::Term;
use crate::error::{Fallible, Fault};
use crate::extras::Timer;
use crate::intention::{Awaited, Event, Origin, State, Wait};
use crate::literal::{Literal, union};
use crate::term::Trigger;

impl Agent<'_> {
    /// Whether any intention waits for an event of this kind.
    #[inline]
    pub fn awaits(&self, trigger: Trigger) -> bool {
        self.mind.waiting.iter().any(|id| {
            matches!(self.mind.get(*id).wait(), Some(Wait { on: Awaited::Event(kind, _), .. }) if *kind == trigger)
        })
    }

    /// Lets the waiting intentions know of an event.
    fn announce(&mut self, trigger: Trigger, subject: &Literal) {
        self.mind.must_check_waits = true;
        if self.awaits(trigger) {
            self.mind.raised.push((trigger, subject.clone()));
        }
    }

    /// [`Self::raise`] for a ground goal with one source. When nothing stands in its way, the event
    /// is built only once, in the queue.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn raise_goal(&mut self, trigger: Trigger, term: Term, packed: Term, origin: Origin) {
        let is_plain = self.mind.waiting.is_empty()
            && !self.may_observe_itself()
            && match origin {
                Origin::Call(id) => !self.mind.get(id).is_atomic(),
                _ => self.check_event_limit().is_ok(),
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
    pub fn raise(&mut self, trigger: Trigger, subject: Literal, origin: Origin) {
        if !self.mind.waiting.is_empty() && !matches!(origin, Origin::Request(..)) {
            self.announce(trigger, &subject);
        }
        if matches!(origin, Origin::Outside | Origin::Request(..)) {
            if trigger.is_notification() && !self.has_plan_for(trigger, &subject.term) {
                return;
            }
            if let Err(fault) = self.check_event_limit() {
                return self.report_lost(&fault, trigger, &subject);
            }
        }
        if trigger == Trigger::Achieve && self.may_observe_itself() {
            self.goal_changed(&subject, "pending", "");
        }
        self.charge(subject.size());
        self.mind.queue(Event { trigger, subject, origin });
    }

    /// Raises an event for which the intention waits. The goal's variables stand for `outputs`.
    pub fn call_plan(&mut self, id: u32, trigger: Trigger, goal: Literal, outputs: &[u32]) {
        if !outputs.is_empty()
            && let Some(top) = self.mind.get_mut(id).frames.last_mut()
        {
            top.outputs = Term::list(outputs.iter().map(|slot| Term::var(*slot)));
        }
        self.raise(trigger, goal, Origin::Call(id));
    }

    #[inline]
    pub fn check_event_limit(&self) -> Fallible<()> {
        let limit = self.shared.settings.events;
        if self.mind.events.len() + self.mind.held.len() < limit as usize {
            Ok(())
        } else {
            Err(Fault::limit(limit, "events"))
        }
    }

    /// False if the agent certainly has no plan for `^!goal`, `+jag_sleeping` or `+jag_awaking`.
    #[inline(always)]
    pub fn may_observe_itself(&self) -> bool {
        self.code.observes_itself || self.changed_library().is_some()
    }

    /// Raises `^!goal[state(State)[reason(Reason)]]`, ahead of the other kinds of event.
    #[cold]
    pub fn goal_changed(&mut self, goal: &Literal, state: &str, reason: &str) {
        if !self.has_plan_for(Trigger::GoalState, &goal.term) {
            return;
        }
        let reason = if reason.is_empty() { Term::string("") } else { Term::atom(reason) };
        let state = Term::structure("state", [Term::atom(state)])
            .annotated(Term::structure("reason", [reason]));
        let subject =
            Literal::of(goal.term.clone(), &union(&goal.annots(), [state].into_iter()), goal.vars);
        if let Err(fault) = self.check_event_limit() {
            return self.report_lost(&fault, Trigger::GoalState, goal);
        }
        self.announce(Trigger::GoalState, &subject);
        self.charge(subject.size());
        let events = &mut self.mind.events;
        let position =
            events.iter().take_while(|event| event.trigger == Trigger::GoalState).count();
        events.insert(
            position,
            Event { trigger: Trigger::GoalState, subject, origin: Origin::Outside },
        );
    }

    /// Raises the states, innermost goal first, for the goals of an intention from a depth on.
    #[inline(always)]
    pub fn goals_changed(&mut self, id: u32, from: usize, states: &[&str], reason: &str) {
        if self.may_observe_itself() {
            self.raise_goal_states(id, from, states, reason);
        }
    }

    /// [`Self::goals_changed`] for the top plan only.
    #[inline(always)]
    pub fn top_goal_changed(&mut self, id: u32, states: &[&str], reason: &str) {
        if self.may_observe_itself() {
            self.raise_goal_states(
                id,
                self.mind.get(id).frames.len().saturating_sub(1),
                states,
                reason,
            );
        }
    }

    #[cold]
    fn raise_goal_states(&mut self, id: u32, from: usize, states: &[&str], reason: &str) {
        let frames = self.mind.get(id).frames.iter().skip(from).rev();
        let goals: Vec<Literal> =
            frames.filter(|frame| frame.is_goal()).map(|frame| frame.goal.clone()).collect();
        for goal in &goals {
            for state in states {
                self.goal_changed(goal, state, reason);
            }
        }
    }

    /// Sets a timer for a virtual time.
    pub fn schedule(&mut self, time: u64, timer: Timer) {
        let timers = &mut self.mind.extras_mut().timers;
        if matches!(timer, Timer::Deadline) {
            timers.retain(|(other, timer)| !matches!(timer, Timer::Deadline) || *other < time);
            if timers.iter().any(|(_, timer)| matches!(timer, Timer::Deadline)) {
                return;
            }
        }
        timers.insert(timers.partition_point(|(other, _)| *other <= time), (time, timer));
        self.mind.set_alarm();
    }

    /// Gives the agent `+jag_shutting_down(Delay)` now, and the timer after the delay.
    pub fn shut_down(&mut self, delay: u64, timer: Timer) {
        let warning = Term::structure("jag_shutting_down", [delay as f64]);
        self.raise(Trigger::Added, Literal::new(warning, 0, Term::SELF), Origin::Outside);
        self.schedule(self.shared.now.saturating_add(delay), timer);
    }
}
