//! Returning from the plans that have ended.

use super::Agent;
use crate::Term;
use crate::bindings::{Renamer, truncate_slots};
use crate::error::Fallible;
use crate::literal::only;
use crate::plan::END;
use crate::term::Repr;

impl Agent<'_> {
    /// Returns from the plans that have ended, and queues the intention if any is left.
    #[inline]
    pub fn continue_from(&mut self, id: u32) {
        // As in Jason, the step that follows an atomic plan is the very next.
        let atomic = self.mind.get(id).is_atomic();
        while let Some(top) = self.mind.get(id).frames.last() {
            if top.step != END {
                return self.mind.make_ready(id, atomic);
            }
            if !top.answer.is_nil()
                && let Err(fault) = self.give_answer(id)
            {
                return self.fail(id, &fault);
            }
            self.top_goal_changed(id, &["achieved", "finished"], "");
            let frames = &mut self.mind.intentions[id as usize].frames;
            let below = frames.len() - 1;
            self.env.retire(std::mem::replace(&mut frames[below].goal.term, Term::NIL));
            let slots = &mut frames[below].slots;
            if self.spare_slots.len() < 64 && slots.capacity() <= 32 {
                truncate_slots(slots, 0);
                self.spare_slots.push(std::mem::take(slots));
            }
            frames.truncate(below);
            if below == 0 {
                break;
            }
            self.advance(id);
        }
        self.end(id);
    }

    /// Hands the values that the top plan found to its caller, or to the agent that asked.
    #[inline(never)]
    fn give_answer(&mut self, id: u32) -> Fallible<()> {
        let intention = &mut self.mind.intentions[id as usize];
        let [below @ .., top] = &mut intention.frames[..] else { return Ok(()) };
        let mut names = Renamer::new(0, below.last().map_or(0, |caller| caller.slots.len() as u32));
        let base = self.shared.plan(top).names.len() as u32;
        self.env.swap(&mut top.slots);
        let answer = self.env.copy(&top.answer, base, &mut names);
        self.env.swap(&mut top.slots);
        self.env.check()?;
        if let Some(caller) = below.last_mut() {
            caller.slots.resize(names.end() as usize, None);
            for (output, value) in caller.outputs.items().zip(answer.items()) {
                if let Repr::Var(slot) = output.0
                    && let Some(position) = caller.slots.get_mut(slot as usize)
                {
                    *position = Some(value.clone());
                }
            }
        } else if let Some(value) = answer.items().next()
            && let Some(asker) = intention.asker.take()
        {
            let annots = only(value.annots(), |annot| !annot.is_source());
            self.reply(&asker, Some(value.with_annots(annots)));
        }
        Ok(())
    }
}
