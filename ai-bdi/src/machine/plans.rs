//! Choosing a plan for an event, beginning it, and returning from it.

use std::borrow::Cow;

use super::Machine;
use crate::Term;
use crate::bindings::{Renamer, Slots};
use crate::error::{Fallible, Fault};
use crate::intention::{Event, Frame, Origin, State};
use crate::literal::Literal;
use crate::program::END;
use crate::term::{Repr, Trigger};

impl Machine<'_> {
    /// False if the event was skipped.
    #[inline]
    pub(super) fn handle(&mut self, event: Event) -> bool {
        if let Origin::Request(performative, ticket) = event.origin {
            self.serve(performative, event.subject, ticket);
            return true;
        }
        let chosen = self.choose(&event);
        self.choosing = None;
        let fault = match chosen {
            Ok(plan) => match self.room_for_plan(&event) {
                Ok(()) => {
                    self.begin(event, plan);
                    return true;
                }
                Err(fault) => Some((fault, self.code().plans[plan as usize].line)),
            },
            Err(fault) => fault,
        };
        self.env.clear();
        if fault.is_none() && event.trigger.is_belief() {
            if let Some(id) = event.intention() {
                self.advance(id);
                self.mind.make_ready(id, self.mind.get(id).is_atomic());
            }
            return event.intention().is_some();
        }
        self.fail_event(event, fault);
        true
    }

    /// The first applicable plan, whose bindings are left in the slots; or the first fault that a
    /// context met, with its line.
    #[inline]
    fn choose(&mut self, event: &Event) -> Result<u32, Option<(Box<Fault>, u32)>> {
        let (code, mut first_fault) = (self.code(), None);
        for &index in code.candidates(event.trigger, &event.subject.term) {
            let plan = &code.plans[index as usize];
            let (own, all) =
                (plan.names.len() as u32, plan.names.len() as u32 + event.subject.vars);
            self.env.clear();
            self.env.reserve(all);
            let applies = self.env.matches((&plan.head, 0), &event.subject, own, 0)
                && plan.context.as_ref().is_none_or(|context| {
                    if code.introspects && event.is_desire() {
                        self.choosing = Some(event.subject.clone());
                    }
                    self.holds(Cow::Borrowed(context), 0)
                });
            self.env.settle(all);
            self.env.spend(1);
            match self.env.check() {
                Ok(()) if applies => return Ok(index),
                Ok(()) => {}
                Err(fault) if fault.error == Fault::LIMIT => return Err(Some((fault, plan.line))),
                Err(fault) => {
                    let place = (self.mind.program, plan.line);
                    self.report(&fault, place, event.trigger, &event.subject, false);
                    first_fault.get_or_insert((fault, plan.line));
                }
            }
        }
        Err(first_fault)
    }

    #[inline]
    fn room_for_plan(&self, event: &Event) -> Fallible<()> {
        let (settings, mind) = (&self.shared.settings, &self.mind);
        match event.origin {
            Origin::Call(id)
                if mind.get(id).frames.len() >= settings.stack as usize
                    && !self.is_tail_call(id, event) =>
            {
                Err(Fault::limit(settings.stack, "plans in one intention"))
            }
            Origin::Outside => self.room_for_intention(),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn room_for_intention(&self) -> Fallible<()> {
        let limit = self.shared.settings.intentions;
        match self.mind.intentions.len() - self.mind.free.len() < limit as usize {
            true => Ok(()),
            false => Err(Fault::limit(limit, "intentions")),
        }
    }

    /// Whether the event is for the same goal as the plan whose last step raised it.
    #[inline]
    fn is_tail_call(&self, id: u32, event: &Event) -> bool {
        self.mind.get(id).frames.last().is_some_and(|top| {
            matches!(event.trigger, Trigger::Achieve | Trigger::Test)
                && (top.trigger == event.trigger || Some(top.trigger) == event.trigger.failed())
                && top.goal.term.key() == event.subject.term.key()
                && self
                    .shared
                    .plan(top)
                    .steps
                    .get(top.step as usize)
                    .is_some_and(|step| step.next == END)
        })
    }

    #[inline]
    fn begin(&mut self, event: Event, index: u32) {
        let plan = &self.code().plans[index as usize];
        let id = event.intention().unwrap_or_else(|| self.mind.new_intention());
        let is_tail_call = matches!(event.origin, Origin::Call(_)) && self.is_tail_call(id, &event);
        let mut frame = Frame {
            program: self.mind.program,
            plan: index,
            step: plan.first,
            trigger: event.trigger,
            goal: event.subject,
            slots: Slots::new(),
            answer: Term::NIL,
            outputs: Term::NIL,
            loops: Vec::new(),
            atomic: plan.atomic,
        };
        self.env.swap(&mut frame.slots);
        let intention = self.mind.get_mut(id);
        if (is_tail_call || event.origin == Origin::Failure(id))
            && let Some(mut old) = intention.frames.pop()
        {
            frame.atomic |= old.atomic && (!is_tail_call || old.trigger.is_failure());
            if !is_tail_call {
                frame.answer = std::mem::replace(&mut old.answer, Term::NIL);
            } else if !old.answer.is_nil() {
                self.pass_answer(&mut old, &mut frame);
            }
            old.slots.clear();
            self.env.swap(&mut old.slots);
        } else {
            frame.answer = match (intention.frames.last(), &intention.asker) {
                (Some(caller), _) if caller.outputs.is_nil() => Term::NIL,
                (Some(caller), _) => {
                    Term::list((0..).zip(caller.outputs.items()).map(|(slot, _)| Term::var(slot)))
                }
                (None, Some(asker)) => Term::list([asker.question.whole()]),
                (None, None) => Term::NIL,
            };
            self.env.slots = self.scratch.spare.pop().unwrap_or_default();
        }
        let intention = self.mind.get_mut(id);
        let atomic = frame.atomic || intention.is_atomic();
        frame.atomic = atomic;
        if intention.frames.capacity() == 0 {
            intention.frames.reserve_exact(2);
        }
        intention.frames.push(frame);
        self.mind.counts.plans = self.mind.counts.plans.wrapping_add(1);
        match self.env.check() {
            Ok(()) => self.mind.make_ready(id, atomic),
            Err(fault) => self.fail(id, fault),
        }
    }

    /// In a tail call, the new plan takes over what the old one owed its caller.
    fn pass_answer(&mut self, old: &mut Frame, new: &mut Frame) {
        let mut names = Renamer::new(0, 0);
        names.seen.extend(old.outputs.items().map(|output| output.var_count().saturating_sub(1)));
        self.env.swap(&mut old.slots);
        new.answer =
            self.env.copy(&old.answer, self.shared.plan(old).names.len() as u32, &mut names);
        self.env.swap(&mut old.slots);
        // Variables that only the answer has must follow the goal's, before any that the context added.
        let (known, more) = (new.goal.vars, names.end().saturating_sub(new.goal.vars));
        if more > 0 {
            let end = self.shared.plan(new).names.len() as u32 + known;
            self.env.swap(&mut new.slots);
            self.env.slots = self.env.snapshot_apart(end, more);
            self.env.swap(&mut new.slots);
            new.goal.vars += more;
        }
    }

    /// Moves an intention's top plan past its step.
    #[inline]
    pub(super) fn advance(&mut self, id: u32) {
        if let Some(top) = self.mind.intentions[id as usize].frames.last_mut() {
            let step = self.shared.plan(top).steps.get(top.step as usize);
            top.step = step.map_or(END, |step| step.next);
        }
    }

    /// Returns from the plans that have ended, and queues the intention if any is left.
    #[inline]
    pub(super) fn go_on(&mut self, id: u32) {
        // As in Jason, the step that follows an atomic plan is the very next.
        let atomic = self.mind.get(id).is_atomic();
        while let Some(mut frame) = self.mind.get_mut(id).frames.pop_if(|top| top.step == END) {
            if !frame.answer.is_nil()
                && let Err(fault) = self.give_answer(id, &mut frame)
            {
                self.mind.get_mut(id).frames.push(frame);
                return self.fail(id, fault);
            }
            if self.scratch.spare.len() < 64 && frame.slots.capacity() <= 32 {
                frame.slots.clear();
                self.scratch.spare.push(frame.slots);
            }
            self.advance(id);
        }
        match self.mind.get(id).frames.is_empty() {
            true => self.end(id),
            false => self.mind.make_ready(id, atomic),
        }
    }

    fn give_answer(&mut self, id: u32, frame: &mut Frame) -> Fallible<()> {
        let first = self.mind.get(id).frames.last().map_or(0, |caller| caller.slots.len());
        let (mut names, base) =
            (Renamer::new(0, first as u32), self.shared.plan(frame).names.len());
        self.env.swap(&mut frame.slots);
        let answer = self.env.copy(&frame.answer, base as u32, &mut names);
        self.env.swap(&mut frame.slots);
        self.env.check()?;
        let intention = self.mind.get_mut(id);
        if let Some(caller) = intention.frames.last_mut() {
            caller.slots.resize(names.end() as usize, None);
            for (output, value) in caller.outputs.items().zip(answer.items()) {
                if let Repr::Var(slot) = output.0 {
                    caller.slots[slot as usize] = Some(value.clone());
                }
            }
        } else if let Some(value) = answer.items().next()
            && let Some(asker) = intention.asker.take()
        {
            let notes = crate::literal::only(value.notes(), |note| !note.is_source());
            self.reply(&asker, Some(value.with_notes(notes)));
        }
        Ok(())
    }

    /// Frees an intention that is in no queue.
    #[inline]
    pub(super) fn end(&mut self, id: u32) {
        let intention = self.mind.get_mut(id);
        (intention.state, intention.suspended) = (State::Free, false);
        intention.frames.clear();
        if intention.frames.capacity() > 16 {
            intention.frames = Vec::new();
        }
        if let Some(asker) = intention.asker.take() {
            self.reply(&asker, None);
        }
        self.mind.free.push(id);
    }

    /// Raises an event for which the intention waits. The goal's variables stand for `outputs`.
    #[inline]
    pub(super) fn call_plan(&mut self, id: u32, trigger: Trigger, goal: Literal, outputs: &[u32]) {
        if let Some(top) = self.mind.get_mut(id).frames.last_mut() {
            top.outputs = Term::list_onto(outputs.iter().map(|slot| Term::var(*slot)), Term::NIL);
        }
        self.raise(trigger, goal, Origin::Call(id));
    }
}
