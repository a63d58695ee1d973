//! Beginning, moving and ending intentions.

use super::Agent;
use crate::Term;
use crate::error::{Fallible, Fault};
use crate::intention::{Awaited, State, Wait};
use crate::plan::END;

impl Agent<'_> {
    #[inline]
    pub fn check_intention_limit(&self, more: usize) -> Fallible<()> {
        let limit = self.shared.settings.intentions;
        if self.mind.intentions.len() - self.mind.free.len() + more <= limit as usize {
            Ok(())
        } else {
            Err(Fault::limit(limit, "intentions"))
        }
    }

    #[inline]
    pub fn check_stack_limit(&self, id: u32) -> Fallible<()> {
        let limit = self.shared.settings.stack;
        if self.mind.get(id).frames.len() < limit as usize {
            Ok(())
        } else {
            Err(Fault::limit(limit, "plans in one intention"))
        }
    }

    /// Moves an intention's top plan past its step.
    #[inline]
    pub fn advance(&mut self, id: u32) {
        if let Some(top) = self.mind.intentions[id as usize].frames.last_mut() {
            top.step = self.shared.step(top).map_or(END, |step| step.next);
            std::mem::replace(&mut top.outputs, Term::NIL).discard();
        }
    }

    /// Makes an intention that is in no queue wait.
    pub fn begin_wait(&mut self, id: u32, wait: Box<Wait>) {
        // The branches of an atomic plan's fork have the agent to themselves in its place.
        let is_atomic = self.mind.get(id).is_atomic() && !matches!(wait.on, Awaited::Join(_));
        self.mind.alarm = self.mind.alarm.into_iter().chain(wait.until).min();
        self.mind.get_mut(id).state = State::Waiting(wait);
        self.mind.waiting.push(id);
        self.mind.claim(id, is_atomic);
        self.goals_changed(id, 0, &["waiting"], "wait");
    }

    /// Frees an intention that is in no queue.
    #[inline]
    pub fn end(&mut self, id: u32) {
        let intention = self.mind.get_mut(id);
        intention.set_state(State::Free);
        intention.suspended = false;
        intention.frames.clear();
        if intention.frames.capacity() > 16 {
            intention.frames = Vec::new();
        }
        if let Some(asker) = intention.asker.take() {
            self.reply(&asker, None);
        }
        self.mind.free.push(id);
    }

    /// Ends an intention, wherever it is, and runs no failure plan.
    pub fn drop_intention(&mut self, id: u32) {
        if !self.mind.get(id).is_free() {
            self.mind.withdraw(id);
            self.goals_changed(id, 0, &["dropped", "finished"], "");
            self.abandon(id);
        }
    }

    /// Ends an unfinished intention that is in no queue. A fork of which it is a branch is told.
    pub fn abandon(&mut self, id: u32) {
        if let Some((_, join)) = self.mind.fork_of(id) {
            join.left = if join.needs_all { 0 } else { join.left.saturating_sub(1) };
            self.mind.extras_mut().forks_changed = true;
        }
        self.end(id);
    }
}
