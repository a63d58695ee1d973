//! The actions with which an agent looks at its own goals, and drops, ends or suspends them.

use super::Machine;
use super::actions::Effect;
use super::choices::Values;
use crate::Term;
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::{Event, Origin, State};
use crate::literal::Literal;
use crate::term::{Control, Op};

/// In these methods `current` is the intention whose step this is, which is in no queue. A
/// pattern's annotations are in its term.
impl Machine<'_> {
    pub(super) fn goal_pattern(&mut self, call: &Term, goal: &Term) -> Fallible<Box<Literal>> {
        let mut names = Renamer::new(0, 0);
        let term = self.detach(goal, 0, &mut names);
        match term.key().is_some() || term.is_var() || term.op() == Op::Marked {
            true => Ok(Box::new(Literal { term, packed: Term::NIL, vars: names.end() })),
            false => Err(Fault::wrong(call.name(), "a goal", &term)),
        }
    }

    /// `.intend`, or `.desire`, which also finds the goals that have no plan yet.
    pub(super) fn goals(&mut self, desires: bool, args: &[Term]) -> Effect {
        let mind = &*self.mind;
        let events = mind.events.iter().chain(&mind.held).filter(|event| event.is_desire());
        let events = self
            .choosing
            .iter()
            .map(|goal| (goal, None))
            .chain(events.map(|event| (&event.subject, event.intention())));
        let others = mind.living().map(|(id, _)| id).filter(|id| Some(*id) != self.running);
        let plans = self.running.into_iter().chain(others).flat_map(|id| {
            let frames = mind.get(id).frames.iter().rev().filter(|frame| frame.is_goal());
            frames.map(move |frame| (&frame.goal, Some(id)))
        });
        let mut found = Vec::new();
        for (goal, id) in events.filter(|_| desires).chain(plans) {
            if self.env.spend(1) && args[0].key().is_none_or(|key| goal.term.key() == Some(key)) {
                let base = self.env.reserve(goal.vars);
                let goal = self.env.apply(&goal.whole(), base);
                let owner =
                    || id.map_or(Term::atom("none"), |id| Term::structure("intention", [id]));
                found.push(if args.len() == 1 { goal } else { Term::list([goal, owner()]) });
            }
        }
        let pattern =
            if args.len() == 1 { args[0].clone() } else { Term::list(args.iter().cloned()) };
        Effect::Each(pattern, Values::Items(self.env.fitting(Term::list(found))))
    }

    /// The place of the outermost plan of each intention that works on a matching goal.
    fn plans_for(&mut self, pattern: &Literal) -> Vec<(u32, usize)> {
        let env = &mut *self.env;
        let found = self.mind.living().filter_map(|(id, intention)| {
            let mut frames = intention.frames.iter();
            Some((
                id,
                frames.position(|frame| frame.is_goal() && is_match(env, pattern, &frame.goal))?,
            ))
        });
        found.collect()
    }

    /// Takes out the events of matching goals that have no plan yet.
    fn take_desires(&mut self, pattern: &Literal, held_too: bool) -> Vec<Event> {
        let env = &mut *self.env;
        let mut matches =
            |event: &Event| event.is_desire() && is_match(env, pattern, &event.subject);
        let (mut taken, kept): (Vec<_>, Vec<_>) =
            self.mind.events.drain(..).partition(&mut matches);
        self.mind.events.extend(kept);
        taken.extend(self.mind.held.extract_if(.., |event| held_too && matches(event)));
        taken
    }

    pub(super) fn drop_intention(&mut self, id: u32) {
        self.mind.withdraw(id);
        self.end(id);
    }

    /// Returns whether `current` was dropped.
    pub(super) fn drop_goals(
        &mut self,
        pattern: &Literal,
        desires: bool,
        current: Option<u32>,
    ) -> bool {
        if desires {
            let owners =
                self.take_desires(pattern, true).into_iter().filter_map(|event| event.intention());
            owners.for_each(|id| self.drop_intention(id));
        }
        let found = self.plans_for(pattern);
        found.iter().for_each(|(id, _)| self.drop_intention(*id));
        found.iter().any(|(id, _)| Some(*id) == current)
    }

    /// Drops every intention but `current`, and perhaps the goals that have no plan yet.
    pub(super) fn drop_all(&mut self, desires: bool, current: Option<u32>) {
        let mind = &mut *self.mind;
        let stays = |event: &Event| match event.origin {
            Origin::Outside => !desires || event.trigger.is_belief(),
            origin => matches!(origin, Origin::Request(..)),
        };
        mind.events.retain(stays);
        mind.held.retain(stays);
        mind.ready.clear();
        mind.finished.clear();
        mind.waiting.clear();
        (mind.exclusive, mind.alarm) = (None, None);
        let others: Vec<u32> =
            mind.living().map(|(id, _)| id).filter(|id| Some(*id) != current).collect();
        others.into_iter().for_each(|id| self.end(id));
    }

    pub(super) fn control(&mut self, current: u32, control: Control, goal: Option<&Literal>) {
        let is_settled = match (control, goal) {
            (Control::DropAllDesires | Control::DropAllIntentions, _) => {
                self.drop_all(control == Control::DropAllDesires, Some(current));
                false
            }
            (Control::Suspend, None) => {
                self.mind.get_mut(current).suspended = true;
                false
            }
            (_, None) => return self.end(current),
            (Control::Suspend, Some(goal)) => {
                self.suspend(goal);
                false
            }
            (Control::Resume, Some(goal)) => {
                self.resume(goal);
                false
            }
            (Control::SucceedGoal | Control::FailGoal, Some(goal)) => {
                self.conclude(goal, control == Control::SucceedGoal, current)
            }
            (_, Some(goal)) => self.drop_goals(goal, control == Control::DropDesire, Some(current)),
        };
        match self.env.check() {
            _ if is_settled => {}
            Err(fault) => self.fail(current, fault),
            Ok(()) => {
                self.advance(current);
                self.go_on_later(current);
            }
        }
    }

    /// A suspended intention keeps even a plan that has ended, so that `.resume` can find it.
    fn go_on_later(&mut self, id: u32) {
        match self.mind.get(id).suspended {
            true => self.mind.make_ready(id, false),
            false => self.go_on(id),
        }
    }

    /// `.succeed_goal` and `.fail_goal`. Returns whether `current` had the goal.
    fn conclude(&mut self, pattern: &Literal, succeeds: bool, current: u32) -> bool {
        let fault =
            Fault::new("fail_goal", format!("`.fail_goal({})` was called", pattern.term.brief()));
        let found = self.plans_for(pattern);
        found.iter().for_each(|(id, _)| self.mind.withdraw(*id));
        let desires = self.take_desires(pattern, true);
        for (id, place) in found.iter().copied() {
            let intention = self.mind.get_mut(id);
            intention.suspended = false;
            // The caller fails, or the goal itself if it has none.
            intention.frames.truncate(if succeeds { place } else { place.max(1) });
            if succeeds {
                self.advance(id);
                self.go_on(id);
            } else {
                self.fail_on_purpose(id, &fault);
            }
        }
        for event in desires {
            if let Some(id) = event.intention() {
                self.mind.withdraw(id);
                self.mind.get_mut(id).suspended = false;
            }
            match (succeeds, self.handler(event.trigger, &event.subject), event.intention()) {
                (true, _, Some(id)) => {
                    self.advance(id);
                    self.go_on(id);
                }
                (false, Some(failed), _) => {
                    let blamed =
                        self.blamed(&event.subject, &fault, (self.mind.program, 0), &event.subject);
                    self.raise(failed, blamed, event.origin);
                }
                (false, None, Some(id)) => self.fail_on_purpose(id, &fault),
                _ => {}
            }
        }
        found.iter().any(|(id, _)| *id == current)
    }

    fn suspend(&mut self, pattern: &Literal) {
        let desires = self.take_desires(pattern, false);
        let owners = self.plans_for(pattern).into_iter().map(|(id, _)| id);
        let mind = &mut *self.mind;
        for id in owners.chain(desires.iter().filter_map(Event::intention)) {
            mind.get_mut(id).suspended = true;
            mind.exclusive.take_if(|holder| *holder == id);
        }
        let is_suspended = |id: u32| mind.intentions[id as usize].suspended;
        mind.ready.retain(|id| !is_suspended(*id));
        let (held, kept): (Vec<_>, Vec<_>) =
            mind.events.drain(..).partition(|event| event.intention().is_some_and(is_suspended));
        mind.events.extend(kept);
        mind.held.extend(desires.into_iter().chain(held));
    }

    fn resume(&mut self, pattern: &Literal) {
        let owners: Vec<u32> = self.plans_for(pattern).into_iter().map(|(id, _)| id).collect();
        let env = &mut *self.env;
        let resumes = |event: &mut Event| {
            event.intention().is_some_and(|id| owners.binary_search(&id).is_ok())
                || (event.is_desire() && is_match(env, pattern, &event.subject))
        };
        for event in self.mind.held.extract_if(.., resumes).collect::<Vec<_>>() {
            event.intention().into_iter().for_each(|id| self.mind.get_mut(id).suspended = false);
            self.mind.queue(event);
        }
        for id in owners {
            let intention = self.mind.get_mut(id);
            if std::mem::take(&mut intention.suspended) && matches!(intention.state, State::Ready) {
                self.mind.make_ready(id, self.mind.get(id).is_atomic());
            }
        }
    }
}

/// Binds nothing.
fn is_match(env: &mut crate::bindings::Bindings, pattern: &Literal, goal: &Literal) -> bool {
    let mark = env.mark();
    let (left, right) = (env.reserve(pattern.vars), env.reserve(goal.vars));
    let matches = env.spend(1) && env.matches((&pattern.term, left), goal, right, 0);
    env.undo(mark);
    matches
}
