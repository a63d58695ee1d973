//! Finding the plan that handles a failure, and telling the host when there is none.

use std::fmt::Write;

use super::Machine;
use crate::bindings::Renamer;
use crate::error::Fault;
use crate::intention::{Event, Origin};
use crate::literal::{Literal, union};
use crate::term::Trigger;
use crate::{Failure, Term};

/// A program, and a line in it.
pub(super) type Line = (u32, u32);

impl Machine<'_> {
    /// Notes a failure for the inspector, and tells the host if it is `serious` or met a limit.
    #[cold]
    pub(super) fn report(
        &mut self,
        fault: &Fault,
        line: Line,
        trigger: Trigger,
        goal: &Literal,
        serious: bool,
    ) {
        let failure = Failure {
            error: fault.error.into(),
            message: fault.message.clone(),
            file: self.shared.programs[line.0 as usize].file().into(),
            line: line.1 as usize,
            goal: format!("{}{}", trigger.sign(), goal.term.brief()),
        };
        if serious || fault.error == Fault::LIMIT {
            self.mind.counts.faults = self.mind.counts.faults.wrapping_add(1);
            if let Some(host) = &mut self.host {
                host.fault(self.post.id(self.me), &failure);
            }
        }
        self.mind.last_failure = Some(Box::new(failure));
    }

    /// The line of the step that an intention is at.
    fn line_of(&self, id: u32) -> Option<Line> {
        let top = self.mind.get(id).frames.last()?;
        let plan = self.shared.plan(top);
        Some((top.program, plan.steps.get(top.step as usize).map_or(plan.line, |step| step.line)))
    }

    pub(super) fn report_top(&mut self, id: u32, fault: &Fault, serious: bool) {
        if let (Some(line), Some(top)) = (self.line_of(id), self.mind.get(id).frames.last()) {
            self.report(fault, line, top.trigger, &top.goal.clone(), serious);
        }
    }

    /// In a formula, a standard action with wrong arguments is only false, as in Jason.
    pub(super) fn excuse(&mut self, fault: Box<Fault>) {
        match (fault.error, self.running) {
            (Fault::LIMIT | "arithmetic_error", _) => self.env.stop(fault),
            ("ia_failed", _) | (_, None) => {}
            (_, Some(id)) => self.report_top(id, &fault, false),
        }
    }

    /// The event that the failure of a goal raises, if the program has a plan of that name for it.
    pub(super) fn handler(&self, trigger: Trigger, goal: &Literal) -> Option<Trigger> {
        trigger.failed().filter(|failed| self.heeds(*failed, &goal.term))
    }

    /// The place of the nearest plan of an intention whose failure is handled.
    fn nearest_handled(&self, id: u32) -> Option<usize> {
        self.mind
            .get(id)
            .frames
            .iter()
            .rposition(|frame| self.handler(frame.trigger, &frame.goal).is_some())
    }

    /// The goal with the annotations that say why it failed. `code` stands alone.
    pub(super) fn blamed(
        &mut self,
        goal: &Literal,
        fault: &Fault,
        line: Line,
        code: &Literal,
    ) -> Literal {
        let mut names = Renamer::new(0, goal.vars);
        self.env.clear();
        self.refuel();
        self.env.reserve(code.vars);
        let mut step = self.env.copy(&code.term, 0, &mut names);
        self.env.clear();
        if self.env.check().is_err() || step.extent().depth > 200 || step.size() > 1000 {
            (step, names) = (Term::atom("unknown"), Renamer::new(0, goal.vars));
        }
        let notes = [
            ("code", step),
            ("code_line", line.1.into()),
            ("code_src", Term::string(self.shared.programs[line.0 as usize].file())),
            ("error", Term::atom(fault.error)),
            ("error_msg", Term::string(&fault.message)),
        ];
        let is_given = |name: &str| fault.notes.iter().any(|note| note.name() == name);
        let notes = notes.into_iter().filter(|(name, _)| !is_given(name));
        let notes = notes.map(|(name, value)| Term::structure(name, [value]));
        let notes = union(&goal.notes(), notes.chain(fault.notes.iter().cloned()));
        let blamed = Literal::of(goal.term.clone(), &notes, names.end());
        if blamed.fits() { blamed } else { goal.clone() }
    }

    /// Fails the step of an intention that is in no queue.
    #[cold]
    pub(super) fn fail(&mut self, id: u32, fault: Box<Fault>) {
        self.report_top(id, &fault, self.nearest_handled(id).is_none());
        self.fail_on_purpose(id, &fault);
    }

    /// [`Self::fail`], where the script asked for it and the host need not know.
    pub(super) fn fail_on_purpose(&mut self, id: u32, fault: &Fault) {
        let top = self.mind.get(id).frames.last();
        let step = top.and_then(|top| self.shared.plan(top).steps.get(top.step as usize));
        let (line, mut names) =
            (self.line_of(id).unwrap_or((self.mind.program, 0)), Renamer::new(0, 0));
        self.refuel();
        let code = step.and_then(|step| {
            self.within(id, |machine| Ok(machine.env.copy(&step.term, 0, &mut names))).ok()
        });
        let term = code.unwrap_or_else(|| Term::atom("unknown"));
        self.unwind(id, fault, line, &Literal { term, packed: Term::NIL, vars: names.end() });
    }

    /// Drops the plans above the nearest that has a handler, or the whole intention.
    fn unwind(&mut self, id: u32, fault: &Fault, line: Line, code: &Literal) {
        let Some(place) = self.nearest_handled(id) else { return self.end(id) };
        let intention = self.mind.get_mut(id);
        intention.frames[place].atomic = intention.is_atomic();
        intention.frames.truncate(place + 1);
        let (trigger, goal) =
            (intention.frames[place].trigger, intention.frames[place].goal.clone());
        let blamed = self.blamed(&goal, fault, line, code);
        self.raise(trigger.failed().unwrap_or(trigger), blamed, Origin::Failure(id));
    }

    /// Fails an event for which no plan could begin.
    #[cold]
    pub(super) fn fail_event(&mut self, event: Event, fault: Option<(Box<Fault>, u32)>) {
        let Event { trigger, subject, origin } = &event;
        self.refuel();
        let is_limit = fault.as_ref().is_some_and(|fault| fault.0.error == Fault::LIMIT);
        let (fault, line) = match fault {
            Some((fault, line)) => (fault, (self.mind.program, line)),
            None if trigger.is_failure() => {
                let asked = event.intention().is_some_and(|id| self.mind.get(id).asker.is_some());
                return self.fail_for_good(&event, !asked);
            }
            None => {
                let line = event.intention().and_then(|id| self.line_of(id));
                (self.why_no_plan(&event), line.unwrap_or_else(|| self.line_for(&event)))
            }
        };
        let own = self.handler(*trigger, subject);
        let outer = event.intention().filter(|id| self.nearest_handled(*id).is_some());
        let is_unanswered = !is_limit
            && *trigger == Trigger::Test
            && line.1 > 0
            && event.intention().is_some_and(|id| self.mind.get(id).frames.is_empty());
        let is_handled = (own.is_some() || outer.is_some()) && !trigger.is_failure();
        self.report(&fault, line, *trigger, subject, !is_handled && !is_unanswered);
        match (own, event.intention()) {
            (Some(failed), _) => {
                let blamed = self.blamed(subject, &fault, line, subject);
                self.raise(failed, blamed, *origin);
            }
            (None, Some(id)) if trigger.is_failure() => self.end(id),
            (None, Some(id)) => self.unwind(id, &fault, line, subject),
            (None, None) => {}
        }
    }

    /// Ends an intention whose failure plans did not apply, and reports the failure that they were
    /// for.
    fn fail_for_good(&mut self, event: &Event, serious: bool) {
        let note = |name: &str| {
            event.subject.packed.items().find(|note| note.name() == name)?.args().first()
        };
        let said = |name| note(name).and_then(Term::as_text).unwrap_or("unknown");
        let message =
            format!("no failure plan applies to {}: {}", said("error"), said("error_msg"));
        let line = note("code_line").and_then(Term::as_number).unwrap_or_default() as u32;
        let fault = Fault::new("no_applicable", message);
        self.report(&fault, (self.mind.program, line), event.trigger, &event.subject, serious);
        if let Some(id) = event.intention() {
            self.end(id);
        }
    }

    /// The line of the first plan for an event, or of the initial goal that it came from.
    fn line_for(&self, event: &Event) -> Line {
        let code = self.code;
        let plan = code.candidates(event.trigger, &event.subject.term).first();
        let goal = code.goals.iter().find(|goal| goal.head.key() == event.subject.term.key());
        let line = plan.map(|plan| code.plans[*plan as usize].line).or(goal.map(|goal| goal.line));
        (self.mind.program, line.unwrap_or_default())
    }

    fn why_no_plan(&mut self, event: &Event) -> Box<Fault> {
        let code = self.code;
        let candidates = code.candidates(event.trigger, &event.subject.term);
        if candidates.is_empty() {
            return Fault::new("no_relevant", "no plan has that name and number of arguments");
        }
        let mut message = String::from("no plan applies");
        for (place, index) in candidates.iter().take(8).enumerate() {
            let plan = &code.plans[*index as usize];
            self.env.reserve(plan.names.len() as u32 + event.subject.vars);
            let matches =
                self.env.matches((&plan.head, 0), &event.subject, plan.names.len() as u32, 0);
            self.env.clear();
            let cause = if matches { "context is false" } else { "trigger does not match" };
            let _ = write!(
                message,
                "{} on line {} the {cause}",
                if place == 0 { ":" } else { "," },
                plan.line
            );
        }
        self.refuel();
        Fault::new("no_applicable", message)
    }
}
