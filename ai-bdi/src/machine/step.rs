//! One step of a plan.

use std::borrow::Cow;

use super::actions::Effect;
use super::{Machine, not_literal};
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::{Origin, State, Wait};
use crate::literal::Literal;
use crate::program::{Deed, END, Step};
use crate::term::{Action, Control, Name, Op, Repr, Trigger};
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
    #[inline]
    pub(super) fn take_step(&mut self, id: u32) {
        let top = self.mind.get(id).frames.last();
        let flow = match top
            .and_then(|top| Some((top.step, self.shared.plan(top).steps.get(top.step as usize)?)))
        {
            None => Ok(Flow::To(END)),
            Some((index, step)) => {
                self.running = Some(id);
                let flow = self.within(id, |machine| machine.execute(id, index, step));
                self.running = None;
                flow
            }
        };
        match flow {
            Ok(Flow::Called) => {}
            Ok(Flow::To(step)) => {
                if let Some(top) = self.mind.get_mut(id).frames.last_mut() {
                    top.step = step;
                }
                self.go_on(id);
            }
            Ok(Flow::Act(action)) => self.act(id, action),
            Ok(Flow::Wait(wait)) => self.begin_wait(id, wait),
            Ok(Flow::Control(control, goal)) => self.control(id, control, goal.as_deref()),
            Err(fault) => {
                self.mind.withdraw(id);
                self.fail(id, fault);
            }
        }
    }

    #[inline]
    fn execute(&mut self, id: u32, index: u32, step: &'a Step) -> Fallible<Flow> {
        let (term, next) = (&step.term, Flow::To(step.next));
        let (trigger, subject, apart) = match step.deed {
            Deed::Achieve => return self.subgoal(id, Trigger::Achieve, term),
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
                    return self.subgoal(id, Trigger::Test, &goal);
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

    #[inline]
    fn subgoal(&mut self, id: u32, trigger: Trigger, term: &Term) -> Fallible<Flow> {
        let mut names = Renamer::new(0, 0);
        let goal = self.literal(term, &mut names)?;
        self.call_plan(id, trigger, goal, &names.seen);
        Ok(Flow::Called)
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
                    Repr::Atom(Name::TRUE) => Ok(next),
                    Repr::Atom(Name::FALSE) => {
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
