//! Fork and join. Each branch runs as an intention of its own, with a copy of the plan's bindings,
//! while the intention that forked waits.

use super::Agent;
use crate::Term;
use crate::error::Fallible;
use crate::intention::{Awaited, Branch, Frame, Join, Wait};
use crate::term::Trigger;

impl Agent<'_> {
    /// Begins a branch at each of the steps in the list `starts`.
    pub fn fork(&mut self, id: u32, starts: &Term, needs_all: bool) -> Fallible<()> {
        let count = starts.items().count();
        self.check_intention_limit(count)?;
        let ticket = self.new_ticket();
        let Some(top) = self.mind.get(id).frames.last() else { return Ok(()) };
        // A branch is not a goal of its own: `.intend` and failure plans skip its first frame.
        let mut model =
            Frame { trigger: Trigger::Added, answer: Term::NIL, loops: Vec::new(), ..top.clone() };
        model.set_deadline(None);
        model.extras.get_or_insert_default().branch =
            Some(Branch { parent: id, ticket, shared_slots: top.slots.len() as u32 });
        for start in starts.items().filter_map(Term::as_number) {
            let branch = self.mind.new_intention();
            self.charge(model.size());
            self.mind.get_mut(branch).frames.push(Frame { step: start as u32, ..model.clone() });
            self.mind.make_ready(branch, model.atomic);
        }
        let on = Awaited::Join(Join { ticket, needs_all, left: count as u32 });
        self.begin_wait(
            id,
            Box::new(Wait { on, since: self.shared.now, until: None, result: None }),
        );
        Ok(())
    }

    /// Ends a branch that has run its last step, and hands its bindings to the plan that forked.
    pub fn join(&mut self, id: u32) -> Fallible<()> {
        let count = self.mind.get(id).branch().map_or(0, |branch| branch.shared_slots);
        let values =
            self.within(id, |agent| Ok(agent.env.export(&Term::list((0..count).map(Term::var)))))?;
        let fork = self.mind.fork_of(id).filter(|(_, join)| join.left > 0).map(|(parent, join)| {
            let is_last = !join.needs_all || join.left == 1;
            join.left -= 1;
            (parent, is_last)
        });
        self.end(id);
        let Some((parent, is_last)) = fork else { return Ok(()) };
        let merged = self.within(parent, |agent| {
            let kept = agent.env.mark().slots;
            // If two branches bind a variable differently, the first to end decides.
            for (slot, value) in (0..).zip(agent.env.import(&values).items()) {
                let mark = agent.env.mark();
                if !agent.env.unify(&Term::var(slot), 0, value, 0) {
                    agent.env.undo(mark);
                }
            }
            agent.env.keep_solution(kept);
            Ok(())
        });
        if let Err(fault) = merged {
            self.mind.withdraw(parent);
            self.fail(parent, &fault);
        } else if is_last {
            self.mind.withdraw(parent);
            self.advance(parent);
            self.mind.make_ready(parent, self.mind.get(parent).is_atomic());
        }
        Ok(())
    }

    /// Drops the branches whose fork is over, and the forks that can no longer join.
    pub fn clean_up_forks(&mut self) {
        while self
            .mind
            .extras
            .as_mut()
            .is_some_and(|extras| std::mem::take(&mut extras.forks_changed))
        {
            self.env.turn -= self.mind.intentions.len() as i64 / 4;
            for id in 0..self.mind.intentions.len() as u32 {
                let is_orphan =
                    self.mind.get(id).branch().is_some() && self.mind.fork_of(id).is_none();
                let awaited = self.mind.get(id).wait().map(|wait| &wait.on);
                if is_orphan || matches!(awaited, Some(Awaited::Join(Join { left: 0, .. }))) {
                    self.drop_intention(id);
                }
            }
        }
    }
}
