//! `for` and `while`. Each round begins from the bindings that there were before the loop.

use std::borrow::Cow;

use super::Machine;
use super::library::Arguments;
use super::step::Flow;
use crate::error::Fallible;
use crate::intention::{Loop, Rounds};
use crate::program::{Deed, Step};
use crate::term::{Action, Op, Repr};

impl<'a> Machine<'a> {
    pub(super) fn repeat(&mut self, id: u32, index: u32, step: &'a Step) -> Fallible<Flow> {
        let top = self.mind.get_mut(id).frames.last_mut();
        let mut inner = match top.and_then(|top| top.loops.pop_if(|inner| inner.step == index)) {
            Some(inner) => inner,
            None => {
                Loop { step: index, before: self.env.slots.clone(), rounds: self.rounds(step)? }
            }
        };
        self.env.clear();
        self.env.slots.clone_from(&inner.before);
        let goes_on = match &mut inner.rounds {
            Rounds::While => self.query(Cow::Borrowed(&step.term)),
            Rounds::Solutions(all) => all.pop().map(|slots| self.env.slots = slots).is_some(),
            Rounds::Range { slot, range } => {
                range.next().map(|value| self.env.slots[*slot as usize] = Some(value)).is_some()
            }
        };
        if goes_on && let Some(top) = self.mind.get_mut(id).frames.last_mut() {
            top.loops.push(inner);
            return Ok(Flow::To(step.inner.unwrap_or(index)));
        }
        Ok(Flow::To(step.next))
    }

    fn rounds(&mut self, step: &'a Step) -> Fallible<Rounds> {
        if step.deed == Deed::While {
            return Ok(Rounds::While);
        }
        // A range is counted as it goes, so it can be of any length.
        if step.term.op() == Op::Action(Action::Range) {
            let args = self.arguments(&step.term, 0)?;
            if let Repr::Var(slot) = args[0].0
                && let Ok(range) = (Arguments { name: &step.term, args: &args }).range()
            {
                return Ok(Rounds::Range { slot: slot as u32, range });
            }
        }
        let (kept, mut all) = (self.env.mark().slots, Vec::new());
        self.solve(Cow::Borrowed(&step.term), 0, &mut |machine| {
            all.push(machine.env.snapshot(kept));
            true
        });
        all.reverse();
        self.env.check().map(|()| Rounds::Solutions(all))
    }
}
