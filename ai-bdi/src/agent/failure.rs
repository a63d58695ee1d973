//! Finding the plan that handles a failure.

use super::{Agent, Location};
use crate::Term;
use crate::bindings::Renamer;
use crate::error::Fault;
use crate::intention::{Event, Origin};
use crate::literal::{Literal, union};
use crate::term::{StepKind, Trigger};

impl Agent<'_> {
    /// The event that the failure of a goal raises, if the agent has a plan of that name for it.
    pub fn handler(&self, trigger: Trigger, goal: &Literal) -> Option<Trigger> {
        trigger.failed().filter(|failed| self.has_plan_for(*failed, &goal.term))
    }

    /// The position of the nearest plan of an intention whose failure is handled.
    fn nearest_handled(&self, id: u32) -> Option<usize> {
        // A deep stack mostly repeats one goal, which need be looked up only once.
        let mut unhandled = None;
        self.mind.get(id).frames.iter().rposition(|frame| {
            let kind = Some((frame.trigger, frame.goal.term.key()));
            std::mem::replace(&mut unhandled, kind) != kind
                && self.handler(frame.trigger, &frame.goal).is_some()
        })
    }

    /// Whether a failure in the intention would reach a failure plan, or leave other branches of a
    /// `|||` fork to continue.
    fn is_handled(&mut self, mut id: u32) -> bool {
        while self.nearest_handled(id).is_none() {
            match self.mind.fork_of(id) {
                Some((parent, join)) if join.needs_all || join.left <= 1 => id = parent,
                fork => return fork.is_some(),
            }
        }
        true
    }

    /// The goal with the annotations that say why it failed. `code` is self-contained.
    pub fn with_error(
        &mut self,
        goal: &Literal,
        fault: &Fault,
        location: &Location,
        code: &Term,
    ) -> Literal {
        let is_small = code.extent().depth <= 200 && code.size() <= 1000;
        let code = if is_small { code.shifted(goal.vars) } else { Term::atom("unknown") };
        let vars = goal.vars.max(code.var_count());
        let standard = [
            ("code", code),
            ("code_line", location.line.into()),
            ("code_src", Term::string(&location.source.file)),
            ("error", Term::atom(fault.error)),
            ("error_msg", Term::string(&fault.message)),
        ];
        let is_given = |name: &str| fault.annots.iter().any(|annot| annot.name() == name);
        let standard = standard.into_iter().filter(|(name, _)| !is_given(name));
        let standard = standard.map(|(name, value)| Term::structure(name, [value]));
        let annots = union(&goal.annots(), standard.chain(fault.annots.iter().cloned()));
        let annotated = Literal::of(goal.term.clone(), &annots, vars);
        if annotated.fits() { annotated } else { goal.clone() }
    }

    /// Fails the step of an intention that is in no queue.
    #[cold]
    pub fn fail(&mut self, id: u32, fault: &Fault) {
        let is_handled = self.is_handled(id);
        self.report_at_step(id, fault, !is_handled);
        self.fail_silently(id, fault);
    }

    /// [`Self::fail`], where the script asked for it and the host need not know.
    pub fn fail_silently(&mut self, id: u32, fault: &Fault) {
        let step = self.mind.get(id).frames.last().and_then(|top| self.shared.step(top));
        let is_fork = |kind| matches!(kind, StepKind::ForkAll | StepKind::ForkAny);
        let term =
            step.map(|step| if is_fork(step.kind) { &step.statement } else { &step.term }.clone());
        let location = self.location(id).unwrap_or_else(|| self.no_location());
        self.refuel();
        let code = term.and_then(|term| {
            self.within(id, |agent| Ok(agent.env.copy(&term, 0, &mut Renamer::new(0, 0)))).ok()
        });
        self.refuel();
        self.unwind(id, fault, &location, &code.unwrap_or_else(|| Term::atom("unknown")));
    }

    /// Drops the plans above the nearest that has a handler, or the whole intention. The failure of
    /// a fork's branch passes on to the plan that forked.
    fn unwind(&mut self, mut id: u32, fault: &Fault, location: &Location, code: &Term) {
        let position = loop {
            if let Some(position) = self.nearest_handled(id) {
                break position;
            }
            self.goals_changed(id, 0, &["failed", "finished"], fault.error);
            match self.mind.fork_of(id) {
                Some((parent, join)) if join.needs_all || join.left <= 1 => {
                    self.end(id);
                    self.mind.withdraw(parent);
                    id = parent;
                }
                _ => return self.abandon(id),
            }
        };
        self.goals_changed(id, position + 1, &["failed", "finished"], fault.error);
        let intention = self.mind.get_mut(id);
        intention.frames[position].atomic = intention.is_atomic();
        intention.frames.truncate(position + 1);
        let frame = &mut intention.frames[position];
        frame.set_deadline(None);
        let trigger = frame.trigger.failed().unwrap_or(frame.trigger);
        let goal = frame.goal.clone();
        self.top_goal_changed(id, &["failed"], fault.error);
        let goal = self.with_error(&goal, fault, location, code);
        self.raise(trigger, goal, Origin::Failure(id));
    }

    /// Fails an event for which no plan could begin.
    #[cold]
    pub fn fail_event(&mut self, event: &Event, fault: &Fault, location: &Location) {
        let Event { trigger, subject, origin } = event;
        let own = self.handler(*trigger, subject);
        let has_outer = event.intention().is_some_and(|id| self.is_handled(id));
        // Another agent's question that no plan fits is simply answered `false`.
        let is_unanswered = fault.error != Fault::LIMIT
            && *trigger == Trigger::Test
            && event.intention().is_some_and(|id| self.mind.get(id).frames.is_empty());
        let is_handled = (own.is_some() || has_outer) && !trigger.is_failure();
        self.report(fault, location, *trigger, subject, !is_handled && !is_unanswered);
        if event.is_desire() && self.may_observe_itself() {
            self.goal_changed(subject, "failed", fault.error);
            if own.is_none() {
                self.goal_changed(subject, "finished", "");
            }
        }
        match (own, event.intention()) {
            (Some(failed), _) => {
                let goal = self.with_error(subject, fault, location, &subject.term);
                self.raise(failed, goal, *origin);
            }
            (None, Some(id)) if trigger.is_failure() => self.abandon(id),
            (None, Some(id)) => self.unwind(id, fault, location, &subject.term),
            (None, None) => {}
        }
    }

    /// Ends an intention whose failure plans did not apply, and reports the failure that they were
    /// for.
    #[cold]
    pub fn fail_unhandled(&mut self, event: &Event) {
        let annotation = |name| Term::find_annotation(&event.subject.packed, name);
        let text = |name| annotation(name).and_then(Term::as_text).unwrap_or("unknown");
        let message =
            format!("no failure plan applies to {}: {}", text("error"), text("error_msg"));
        let files = [&self.code.source].into_iter().chain(&self.code.included);
        let source = files.into_iter().find(|source| source.file == text("code_src"));
        let location = Location {
            source: source.unwrap_or(&self.code.source).clone(),
            line: annotation("code_line").and_then(Term::as_number).unwrap_or_default() as u32,
        };
        let is_asked = event.intention().is_some_and(|id| self.mind.get(id).asker.is_some());
        let fault = Fault::new("no_applicable", message);
        self.report(&fault, &location, event.trigger, &event.subject, !is_asked);
        if let Some(id) = event.intention() {
            self.goals_changed(id, 0, &["finished"], "");
            self.abandon(id);
        }
    }
}
