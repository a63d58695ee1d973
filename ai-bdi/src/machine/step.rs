//! One step of a plan.

use std::borrow::Cow;

use super::actions::Effect;
use super::{Machine, not_literal};
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::{Origin, State, Wait};
use crate::literal::Literal;
use crate::program::{Deed, Step};
use crate::term::{Action, Control, FALSE, Op, Repr, TRUE, Trigger};
use crate::{ActionId, Outcome, Term};

/// What becomes of the intention after its step.
pub(super) enum Flow {
    /// It goes on from this step.
    To(u32),
    /// It has raised an event, and waits for the plan.
    Called,
    Act(Term),
    Wait(Box<Wait>),
    Control(Control, Option<Box<Literal>>),
}

impl<'a> Machine<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_step(&mut self, id: u32) {
        let Some(top) = self.mind.get(id).frames.last() else { return };
        let index = top.step;
        let Some(step) = self.shared.plan(top).steps.get(index as usize) else {
            return self.go_on(id);
        };
        self.running = Some(id);
        // The two commonest steps are spared the cost of a `Flow`.
        let outcome = match step.deed {
            Deed::Achieve => {
                self.within(id, |machine| machine.subgoal(id, Trigger::Achieve, &step.term))
            }
            Deed::Do
                if step.term.op() == Op::Action(Action::Send) && step.term.args().len() == 3 =>
            {
                let sent = self.within(id, |machine| machine.send_step(&step.term, 0).map(drop));
                sent.map(|()| self.jump(id, step.next))
            }
            _ => self.take_any_step(id, index, step),
        };
        self.running = None;
        if let Err(fault) = outcome {
            self.mind.withdraw(id);
            self.fail(id, fault);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn jump(&mut self, id: u32, step: u32) {
        if let Some(top) = self.mind.get_mut(id).frames.last_mut() {
            top.step = step;
        }
        self.go_on(id);
    }

    #[inline(never)]
    fn take_any_step(&mut self, id: u32, index: u32, step: &'a Step) -> Fallible<()> {
        match self.within(id, |machine| machine.execute(id, index, step))? {
            Flow::Called => {}
            Flow::To(step) => self.jump(id, step),
            Flow::Act(action) => self.act(id, action),
            Flow::Wait(wait) => self.begin_wait(id, wait),
            Flow::Control(control, goal) => self.control(id, control, goal.as_deref()),
        }
        Ok(())
    }

    #[inline]
    fn execute(&mut self, id: u32, index: u32, step: &'a Step) -> Fallible<Flow> {
        let (term, next) = (&step.term, Flow::To(step.next));
        let (trigger, subject, apart) = match step.deed {
            Deed::Achieve => {
                return self.subgoal(id, Trigger::Achieve, term).map(|()| Flow::Called);
            }
            Deed::Do => return self.do_step(Cow::Borrowed(term), next),
            Deed::If if self.query(Cow::Borrowed(term)) => {
                return Ok(step.inner.map_or(next, Flow::To));
            }
            Deed::If => return Ok(next),
            Deed::For | Deed::While => return self.repeat(id, index, step),
            Deed::Test if self.query(Cow::Borrowed(term)) => return Ok(next),
            Deed::Test => {
                let goal = self.resolve(term, 0);
                if goal.key().is_some() && self.heeds(Trigger::Test, &goal) {
                    return self.subgoal(id, Trigger::Test, &goal).map(|()| Flow::Called);
                }
                return Err(self.refusal("test_goal_failed", &goal, "has no answer"));
            }
            Deed::Spawn => {
                self.room_for_event()?;
                (Trigger::Achieve, Some(self.literal(term, &mut Renamer::new(0, 0))?), true)
            }
            Deed::Add { apart, last } => {
                let belief = self.literal(term, &mut Renamer::new(0, 0))?;
                (Trigger::Added, self.believe(belief, last)?, apart)
            }
            Deed::Remove { apart } => {
                let pattern = self.resolve(term, 0);
                (Trigger::Removed, self.disbelieve(&pattern)?, apart)
            }
            Deed::Replace => {
                let belief = self.literal(term, &mut Renamer::new(0, 0))?;
                self.make_way(&belief);
                (Trigger::Added, self.believe(belief, false)?, false)
            }
        };
        match subject {
            Some(subject) if apart => self.raise(trigger, subject, Origin::Outside),
            Some(subject) => {
                self.call_plan(id, trigger, subject, &[]);
                return Ok(Flow::Called);
            }
            None => {}
        }
        Ok(next)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn subgoal(&mut self, id: u32, trigger: Trigger, term: &Term) -> Fallible<()> {
        let mut names = Renamer::new(0, 0);
        let goal = self.detach(term, 0, &mut names);
        if goal.is_simple() && goal.is_ground() && self.env.is_sound() {
            self.raise_goal(trigger, goal, Term::SELF, Origin::Call(id));
            return Ok(());
        }
        let goal = self.sourced(goal, names.end())?;
        self.call_plan(id, trigger, goal, &names.seen);
        Ok(())
    }

    /// Whether a formula of the running plan holds. Its first solution stays bound.
    #[inline]
    pub(super) fn query(&mut self, formula: Cow<'a, Term>) -> bool {
        let kept = self.env.mark().slots;
        let holds = self.holds(formula, 0);
        self.env.settle(kept);
        holds
    }

    #[cold]
    fn refusal(&mut self, error: &'static str, term: &Term, what: &str) -> Box<Fault> {
        let term = self.env.apply(term, 0).brief_with(self.variable_names());
        Fault::new(error, format!("`{term}` {what}"))
    }

    /// An action, an internal action or a constraint.
    fn do_step(&mut self, term: Cow<'a, Term>, next: Flow) -> Fallible<Flow> {
        let holds = match term.op() {
            Op::Plain | Op::Marked => {
                let action = self.resolve(&term, 0);
                return match &action.0 {
                    Repr::Short(TRUE) => Ok(next),
                    Repr::Short(FALSE) => {
                        Err(Fault::new("constraint_failed", "the step is `false`"))
                    }
                    _ if action.key().is_some() => Ok(Flow::Act(action)),
                    Repr::Node(node) if node.op != Op::Marked => {
                        self.do_step(Cow::Owned(action), next)
                    }
                    _ => Err(not_literal(&action)),
                };
            }
            Op::Control(Control::Wait) => return self.wait_step(&term, next),
            Op::Control(control) => {
                let goal = term.args().first().map(|goal| self.goal_pattern(&term, goal));
                return Ok(Flow::Control(control, goal.transpose()?));
            }
            Op::Action(Action::Send) => {
                return Ok(self.send_step(&term, 0)?.map_or(next, Flow::Wait));
            }
            Op::Action(action) => {
                let kept = self.env.mark().slots;
                let holds = self.perform(action, &term, 0).map(|effect| match effect {
                    Effect::Holds(holds) => holds,
                    Effect::Each(term, mut values) => self.unify_next(&term, &mut values),
                });
                self.env.settle(kept);
                holds?
            }
            Op::Host => self.call_host(&term, 0),
            _ if self.query(term.clone()) => true,
            _ => return Err(self.refusal("constraint_failed", &term, "does not hold")),
        };
        if holds { Ok(next) } else { Err(self.refusal("ia_failed", &term, "does not hold")) }
    }

    fn act(&mut self, id: u32, action: Term) {
        self.mind.ticket = self.mind.ticket.wrapping_add(1);
        self.mind.counts.actions = self.mind.counts.actions.wrapping_add(1);
        let (agent, ticket) = (self.post.id(self.me), self.mind.ticket);
        let outcome =
            self.host.as_mut().map(|host| host.act(agent, &action, ActionId { agent, ticket }));
        let result = outcome
            .filter(|outcome| *outcome != Outcome::Running)
            .map(|outcome| outcome == Outcome::Done);
        self.mind.get_mut(id).state = State::Acting { action, ticket, result };
        self.mind.finished.extend(result.map(|_| id));
        self.mind.claim(id, self.mind.get(id).is_atomic());
    }
}
