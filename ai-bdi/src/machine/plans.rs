//! Choosing a plan for an event, and beginning it.

use std::borrow::Cow;

use super::Machine;
use crate::Term;
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::{Event, Frame, Origin};
use crate::literal::Literal;
use crate::program::END;
use crate::term::Trigger;

impl Machine<'_> {
    /// False if the event was skipped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn handle(&mut self, event: Event) -> bool {
        if let Origin::Request(performative, ticket) = event.origin {
            self.serve(performative, event.subject, ticket);
            return true;
        }
        let fault = match self.choose(&event) {
            Ok(plan) => {
                let is_tail_call =
                    matches!(event.origin, Origin::Call(id) if self.is_tail_call(id, &event));
                match if is_tail_call { Ok(()) } else { self.room_for_plan(event.origin) } {
                    Ok(()) => {
                        self.begin(event, plan, is_tail_call);
                        return true;
                    }
                    Err(fault) => Some((fault, self.code.plans[plan as usize].line)),
                }
            }
            Err(fault) => fault,
        };
        self.go_without(event, fault)
    }

    /// An event for which no plan began is a failure, unless it is a change of belief.
    #[inline(never)]
    fn go_without(&mut self, event: Event, fault: Option<(Box<Fault>, u32)>) -> bool {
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn choose(&mut self, event: &Event) -> Result<u32, Option<(Box<Fault>, u32)>> {
        let (code, mut first_fault) = (self.code, None);
        for &index in code.candidates(event.trigger, &event.subject.term) {
            let plan = &code.plans[index as usize];
            let (own, all) =
                (plan.names.len() as u32, plan.names.len() as u32 + event.subject.vars);
            self.env.clear();
            self.env.reserve(all);
            let mut applies = self.env.matches((&plan.head, 0), &event.subject, own, 0);
            if applies && let Some(context) = &plan.context {
                if code.introspects && event.is_desire() {
                    self.choosing = Some(event.subject.clone());
                }
                applies = self.holds(Cow::Borrowed(context), 0);
                if code.introspects {
                    self.choosing = None;
                }
            }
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn room_for_plan(&self, origin: Origin) -> Fallible<()> {
        let limit = self.shared.settings.stack;
        match origin {
            Origin::Call(id) if self.mind.get(id).frames.len() >= limit as usize => {
                Err(Fault::limit(limit, "plans in one intention"))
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_tail_call(&self, id: u32, event: &Event) -> bool {
        let Some(top) = self.mind.get(id).frames.last() else { return false };
        let step = self.shared.plan(top).steps.get(top.step as usize);
        matches!(event.trigger, Trigger::Achieve | Trigger::Test)
            && (top.trigger == event.trigger || Some(top.trigger) == event.trigger.failed())
            && matches!(step, Some(step) if step.next == END)
            && top.goal.term.key() == event.subject.term.key()
    }

    /// Begins a plan with the bindings that chose it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(&mut self, event: Event, index: u32, is_tail_call: bool) {
        let (plan, program) = (&self.code.plans[index as usize], self.mind.program);
        let id = event.intention().unwrap_or_else(|| self.mind.new_intention());
        let Event { trigger, subject: mut goal, origin } = event;
        if is_tail_call && self.mind.get(id).frames.last().is_some_and(|old| !old.answer.is_nil()) {
            self.pass_answer(id, &mut goal, plan.names.len() as u32);
        }
        let intention = &mut self.mind.intentions[id as usize];
        let atomic = match &mut intention.frames[..] {
            [below @ .., top] if is_tail_call || origin == Origin::Failure(id) => {
                // A failure plan is as atomic as the plan that failed.
                let inherits = top.atomic && (!is_tail_call || top.trigger.is_failure());
                top.atomic =
                    plan.atomic || inherits || below.last().is_some_and(|caller| caller.atomic);
                (top.program, top.plan, top.step, top.trigger) =
                    (program, index, plan.first, trigger);
                top.goal.vars = goal.vars;
                self.env.retire(std::mem::replace(&mut top.goal.term, goal.term));
                std::mem::replace(&mut top.goal.packed, goal.packed).discard();
                std::mem::replace(&mut top.outputs, Term::NIL).discard();
                top.loops.clear();
                self.env.swap(&mut top.slots);
                self.env.clear();
                top.atomic
            }
            frames => {
                let answer = match (frames.last(), &intention.asker) {
                    (Some(caller), _) if !caller.outputs.is_nil() => Term::list(
                        (0..).zip(caller.outputs.items()).map(|(slot, _)| Term::var(slot)),
                    ),
                    (None, Some(asker)) => Term::list([asker.question.whole()]),
                    _ => Term::NIL,
                };
                let atomic = plan.atomic || frames.last().is_some_and(|caller| caller.atomic);
                let mut slots = self.scratch.slots.pop().unwrap_or_default();
                self.env.swap(&mut slots);
                if intention.frames.capacity() == 0 {
                    intention.frames.reserve_exact(2);
                }
                let (step, outputs, loops) = (plan.first, Term::NIL, Vec::new());
                intention.frames.push(Frame {
                    program,
                    plan: index,
                    step,
                    trigger,
                    goal,
                    slots,
                    answer,
                    outputs,
                    loops,
                    atomic,
                });
                atomic
            }
        };
        self.mind.counts.plans = self.mind.counts.plans.wrapping_add(1);
        match self.env.check() {
            Ok(()) => self.mind.make_ready(id, atomic),
            Err(fault) => self.fail(id, fault),
        }
    }

    /// In a tail call, the new plan takes over what the old one owed its caller. Its bindings are
    /// in the slots, of which `own` are its variables.
    #[inline(never)]
    fn pass_answer(&mut self, id: u32, goal: &mut Literal, own: u32) {
        let Some(old) = self.mind.intentions[id as usize].frames.last_mut() else { return };
        let (mut names, base) = (Renamer::new(0, 0), self.shared.plan(old).names.len() as u32);
        names.seen.extend(old.outputs.items().map(|output| output.var_count().saturating_sub(1)));
        self.env.swap(&mut old.slots);
        old.answer = self.env.copy(&old.answer, base, &mut names);
        self.env.swap(&mut old.slots);
        // Variables that only the answer has follow the goal's, before any that the context added.
        let more = names.end().saturating_sub(goal.vars);
        if more > 0 {
            self.env.slots = self.env.snapshot_apart(own + goal.vars, more);
            goal.vars += more;
        }
    }

    /// Raises an event for which the intention waits. The goal's variables stand for `outputs`.
    pub(super) fn call_plan(&mut self, id: u32, trigger: Trigger, goal: Literal, outputs: &[u32]) {
        if !outputs.is_empty()
            && let Some(top) = self.mind.get_mut(id).frames.last_mut()
        {
            top.outputs = Term::list(outputs.iter().map(|slot| Term::var(*slot)));
        }
        self.raise(trigger, goal, Origin::Call(id));
    }
}
