//! Telling the host and the inspector about failures.

use std::sync::Arc;

use super::Agent;
use crate::error::Fault;
use crate::literal::Literal;
use crate::plan::Plan;
use crate::term::Trigger;
use crate::{Failure, Source};

/// What a failure counts as in the agent's budget: it formats text and allocates, which takes about
/// as long as this many units of a proof.
const FAILURE_WORK: i64 = 150;

/// A file, and a line in it. Line 0 stands for no particular place.
#[derive(Clone)]
pub(crate) struct Location {
    pub source: Arc<Source>,
    pub line: u32,
}

impl Location {
    pub fn of(plan: &Plan) -> Self {
        Self { source: plan.source.clone(), line: plan.line }
    }
}

impl Agent<'_> {
    /// The agent's file, with no line.
    pub fn no_location(&self) -> Location {
        Location { source: self.code.source.clone(), line: 0 }
    }

    /// The step that an intention is at.
    pub fn location(&self, id: u32) -> Option<Location> {
        let top = self.mind.get(id).frames.last()?;
        let plan = self.shared.plan(top);
        let line = self.shared.step(top).map_or(plan.line, |step| step.span.line);
        Some(Location { line, ..Location::of(plan) })
    }

    /// Records a failure for the inspector, and tells the host if it is `serious` or met a limit.
    #[cold]
    pub fn report(
        &mut self,
        fault: &Fault,
        location: &Location,
        trigger: Trigger,
        goal: &Literal,
        serious: bool,
    ) {
        self.env.turn -= FAILURE_WORK;
        let failure = Failure {
            error: fault.error.into(),
            message: fault.message.clone(),
            file: location.source.file.clone(),
            line: location.line as usize,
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

    /// Tells the host of an event, a percept or a message that is lost.
    #[cold]
    pub fn report_lost(&mut self, fault: &Fault, trigger: Trigger, subject: &Literal) {
        self.report(fault, &self.no_location(), trigger, subject, true);
    }

    /// Reports a failure at the step that an intention is at.
    pub fn report_at_step(&mut self, id: u32, fault: &Fault, serious: bool) {
        if let Some((location, top)) = self.location(id).zip(self.mind.get(id).frames.last()) {
            self.report(fault, &location, top.trigger, &top.goal.clone(), serious);
        }
    }
}
