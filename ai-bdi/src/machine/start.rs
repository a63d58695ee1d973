//! Giving an agent a program's beliefs, rules and goals.

use super::Machine;
use crate::bindings::Renamer;
use crate::error::Fallible;
use crate::intention::Origin;
use crate::literal::Literal;
use crate::program::{Clause, Code};
use crate::term::Trigger;
use crate::{Error, Term};

impl Machine<'_> {
    /// Adds the beliefs from last to first, each in front, so that they stand in source order.
    pub fn start(&mut self, extra: Vec<Term>) -> Result<(), Error> {
        for head in extra.into_iter().rev() {
            self.adopt(
                &Clause { vars: head.var_count(), head, body: None, takes_any: false, line: 0 },
                0,
                false,
            )?;
        }
        for (index, clause) in self.code.beliefs.iter().enumerate().rev() {
            self.adopt(clause, index, false)?;
        }
        self.post_goals()
    }

    pub fn restart(&mut self) -> Result<(), Error> {
        self.drop_all(true, None);
        self.mind.events.clear();
        self.mind.held.clear();
        self.post_goals()
    }

    /// Takes the rules of a new program, and its beliefs of kinds that the old one did not have.
    pub fn change_from(&mut self, old: &Code) -> Result<(), Error> {
        self.mind.beliefs.forget_rules();
        let mut known: Vec<_> =
            old.beliefs.iter().filter(|old| old.body.is_none()).map(|old| old.head.key()).collect();
        known.sort_unstable();
        for (index, clause) in self.code.beliefs.iter().enumerate() {
            if clause.body.is_some() || known.binary_search(&clause.head.key()).is_err() {
                self.adopt(clause, index, true)?;
            }
        }
        self.mind.stirred |= !self.mind.waiting.is_empty();
        Ok(())
    }

    fn post_goals(&mut self) -> Result<(), Error> {
        for goal in &self.code.goals {
            let posted = self.room_for_event().and_then(|()| self.initial(goal));
            let posted =
                posted.map(|literal| self.raise(Trigger::Achieve, literal, Origin::Outside));
            self.refuse(posted, Trigger::Achieve, goal)?;
        }
        Ok(())
    }

    fn initial(&mut self, clause: &Clause) -> Fallible<Literal> {
        self.env.reserve(clause.vars);
        let literal = self.literal(&clause.head, &mut Renamer::new(0, 0));
        self.env.clear();
        self.refuel();
        literal
    }

    fn adopt(&mut self, clause: &Clause, index: usize, last: bool) -> Result<(), Error> {
        let adopted = if clause.body.is_some() {
            let head = Literal::new(clause.head.clone(), clause.vars, Term::SELF);
            self.room_for_belief(&head, true)
                .map(|()| self.mind.beliefs.insert(head, 0, index as u32, last))
        } else {
            self.initial(clause).and_then(|belief| {
                if self.heeds(Trigger::Added, &belief.term) {
                    self.room_for_event()?;
                }
                let added = self.believe(belief, last)?;
                added
                    .into_iter()
                    .for_each(|added| self.raise(Trigger::Added, added, Origin::Outside));
                Ok(())
            })
        };
        self.refuse(adopted, Trigger::Added, clause)
    }

    fn refuse(
        &self,
        outcome: Fallible<()>,
        trigger: Trigger,
        clause: &Clause,
    ) -> Result<(), Error> {
        outcome.map_err(|fault| {
            Error::Start(Box::new(crate::Failure {
                error: fault.error.into(),
                message: fault.message,
                file: self.code.file.clone(),
                line: clause.line as usize,
                goal: format!("{}{}", trigger.sign(), clause.head.brief()),
            }))
        })
    }
}
