//! Intentions that wait for a time, an event, a condition or an answer.

use std::borrow::Cow;

use super::Machine;
use super::library::give;
use super::step::Flow;
use crate::Term;
use crate::error::{Fallible, Fault};
use crate::intention::{Awaited, State, Wait};
use crate::term::{Op, Trigger};

impl Machine<'_> {
    /// The time that is so many milliseconds from now.
    pub(super) fn deadline(&mut self, call: &Term, delay: &Term, base: u32) -> Fallible<u64> {
        let delay = self.resolve(delay, base);
        let wrong = || Fault::wrong(call.name(), "a number of milliseconds", &delay);
        Ok(self.shared.now.saturating_add(delay.as_number().ok_or_else(wrong)? as u64))
    }

    pub(super) fn wait_step(&mut self, call: &Term, next: Flow) -> Fallible<Flow> {
        let (args, since) = (call.args(), self.shared.now);
        let subject = if args[0].is_var() { self.resolve(&args[0], 0) } else { args[0].clone() };
        let result = args.get(2).map(|elapsed| self.resolve(elapsed, 0));
        let mut until = args.get(1).map(|timeout| self.deadline(call, timeout, 0)).transpose()?;
        let on = match subject.op() {
            Op::Event(trigger) => Awaited::Event(trigger, self.resolve(&subject.args()[0], 0)),
            op if op.is_expression() || (op == Op::Plain && subject.key().is_none()) => {
                until = Some(self.deadline(call, &subject, 0)?);
                Awaited::Time
            }
            _ if self.query(Cow::Owned(subject.clone())) => {
                result.map(|elapsed| give(self.env, &elapsed, 0.into()));
                return Ok(next);
            }
            _ => Awaited::Condition(subject),
        };
        Ok(Flow::Wait(Box::new(Wait { on, since, until, result })))
    }

    pub(super) fn begin_wait(&mut self, id: u32, wait: Box<Wait>) {
        self.mind.alarm = self.mind.alarm.into_iter().chain(wait.until).min();
        self.mind.get_mut(id).state = State::Waiting(wait);
        self.mind.waiting.push(id);
        self.mind.claim(id, self.mind.get(id).is_atomic());
    }

    /// Whether any intention waits for an event of this kind.
    #[inline]
    pub(super) fn awaits(&self, trigger: Trigger) -> bool {
        self.mind.waiting.iter().any(|id| {
            matches!(self.mind.get(*id).wait(), Some(Wait { on: Awaited::Event(kind, _), .. }) if *kind == trigger)
        })
    }

    /// Wakes the intentions whose event has come, whose condition holds, or whose time is up.
    pub(super) fn end_waits(&mut self) {
        if std::mem::take(&mut self.mind.stirred) {
            let mut raised = std::mem::take(&mut self.mind.raised);
            let (mut place, mut tests_conditions) = (0, true);
            while let Some(&id) = self.mind.waiting.get(place) {
                let outcome = match self.mind.get(id).wait().map(|wait| &wait.on) {
                    Some(Awaited::Condition(condition)) if tests_conditions => {
                        let condition = Cow::Owned(condition.clone());
                        self.within(id, |machine| Ok(machine.query(condition)))
                    }
                    Some(Awaited::Event(trigger, pattern)) if !raised.is_empty() => {
                        let (trigger, pattern) = (*trigger, pattern.clone());
                        let mut events = raised.iter().filter(|event| event.0 == trigger);
                        self.within(id, |machine| {
                            Ok(events.any(|event| machine.sees(&pattern, &event.1)))
                        })
                    }
                    _ => Ok(false),
                };
                match outcome {
                    Ok(false) => place += 1,
                    Ok(true) => self.wake(id, None),
                    Err(fault) => {
                        self.mind.withdraw(id);
                        self.fail(id, fault);
                        // The other conditions are tested in the next cycle, so that one cycle
                        // stays short.
                        self.mind.stirred = true;
                        tests_conditions = false;
                    }
                }
            }
            raised.clear();
            if self.mind.raised.is_empty() {
                self.mind.raised = raised;
            }
            self.refuel();
        }
        // Of thousands that are due at once, some wake in the next cycles.
        let mut work = 0;
        while let Some(alarm) = self.mind.alarm.filter(|alarm| *alarm <= self.shared.now)
            && work < self.shared.settings.work as usize
        {
            work += self.mind.waiting.len();
            let is_due = |id: &&u32| {
                self.mind.get(**id).wait().is_some_and(|wait| wait.until == Some(alarm))
            };
            let Some(&id) = self.mind.waiting.iter().find(is_due) else {
                return self.mind.set_alarm();
            };
            self.time_out(id);
        }
    }

    fn sees(&mut self, pattern: &Term, event: &crate::literal::Literal) -> bool {
        let mark = self.env.mark();
        let base = self.env.reserve(event.vars);
        let matches = self.env.spend(1) && self.env.matches((pattern, 0), event, base, 0);
        if matches {
            self.env.settle(mark.slots)
        } else {
            self.env.undo(mark)
        }
        matches
    }

    fn time_out(&mut self, id: u32) {
        match self.mind.get(id).wait() {
            Some(Wait { on: Awaited::Answer { expected: None, .. }, .. }) => {
                self.wake(id, Some(Term::atom("timeout")))
            }
            Some(Wait { on: Awaited::Answer { answers, .. }, .. }) => {
                self.wake(id, Some(Term::list(answers.clone())))
            }
            Some(Wait { on: Awaited::Event(..) | Awaited::Condition(_), result: None, .. }) => {
                self.mind.withdraw(id);
                self.fail(id, Fault::new("wait_timeout", "the time ran out in `.wait`"));
            }
            _ => self.wake(id, None),
        }
    }

    /// Ends a wait, giving its result the answer, or else the time that passed.
    fn wake(&mut self, id: u32, answer: Option<Term>) {
        let result = self.mind.get(id).wait().and_then(|wait| {
            let elapsed = || Term::number(self.shared.now.saturating_sub(wait.since) as f64);
            Some((wait.result.clone()?, answer.clone().unwrap_or_else(elapsed)))
        });
        self.mind.withdraw(id);
        if let Some((result, value)) = result {
            let is_late = answer.as_ref().is_none_or(|answer| *answer == Term::atom("timeout"));
            let outcome = self.within(id, |machine| {
                match give(machine.env, &result, value.clone()) || is_late {
                    true => Ok(()),
                    false => Err(Fault::new(
                        "ask_failed",
                        format!("the answer `{}` does not match", value.brief()),
                    )),
                }
            });
            if let Err(fault) = outcome {
                return self.fail(id, fault);
            }
        }
        self.advance(id);
        self.mind.make_ready(id, self.mind.get(id).is_atomic());
    }

    /// Gives an answer to the intention that waits for it. One that comes too late is dropped.
    pub(super) fn take_answer(&mut self, asked: u64, answer: &Term, vars: u32) {
        let waits = |id: &&u32| matches!(self.mind.get(**id).wait(), Some(Wait { on: Awaited::Answer { ticket, .. }, .. }) if *ticket == asked);
        let Some(&id) = self.mind.waiting.iter().find(waits) else { return };
        let placed = self.within(id, |machine| {
            let (base, answer) = (machine.env.reserve(vars), machine.env.fitting(answer.clone()));
            Ok(machine.env.apply(&answer, base))
        });
        let answer = match placed {
            Ok(answer) => answer,
            Err(fault) => {
                self.mind.withdraw(id);
                return self.fail(id, fault);
            }
        };
        self.charge(answer.size());
        if let State::Waiting(wait) = &mut self.mind.get_mut(id).state
            && let Awaited::Answer { expected: Some(expected), answers, .. } = &mut wait.on
        {
            answers.push(answer);
            if answers.len() >= *expected as usize {
                self.time_out(id);
            }
        } else {
            self.wake(id, Some(answer));
        }
    }
}
