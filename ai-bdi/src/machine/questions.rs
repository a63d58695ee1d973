//! The messages that take their turn among the events: questions, `untell` and `unachieve`.

use std::borrow::Cow;

use super::Machine;
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::{Asker, Event, Origin, State};
use crate::literal::{Literal, only, source};
use crate::post::Mail;
use crate::term::Trigger;
use crate::{Performative, Term};

impl Machine<'_> {
    /// The request's term has its annotations, and `packed` is its sender.
    #[inline(never)]
    pub(super) fn serve(&mut self, performative: Performative, request: Literal, ticket: u64) {
        let question = Literal::heard(request.term.clone(), request.vars, request.packed.clone());
        let asker = Asker { source: request.packed.clone(), ticket, question };
        self.env.reserve(request.vars);
        let outcome = match performative {
            _ if !asker.question.fits() => {
                Err(Fault::new(Fault::LIMIT, "the message nests too deeply"))
            }
            Performative::Untell => self.disbelieve(&asker.question.whole()).map(|removed| {
                removed
                    .into_iter()
                    .for_each(|removed| self.raise(Trigger::Removed, removed, Origin::Outside));
            }),
            Performative::Unachieve => {
                self.env.clear();
                self.drop_goals(&Literal { packed: Term::NIL, ..request.clone() }, true, None);
                Ok(())
            }
            _ => self.answer_question(performative, &request.term, &asker),
        };
        self.env.clear();
        if let Err(fault) = self.env.check().and(outcome) {
            self.report(&fault, (self.mind.program, 0), Trigger::Test, &request, true);
            if performative.asks() {
                self.reply(&asker, (performative == Performative::AskAll).then_some(Term::NIL));
            }
        }
    }

    fn answer_question(
        &mut self,
        performative: Performative,
        question: &Term,
        asker: &Asker,
    ) -> Fallible<()> {
        // A tail gathers the annotations of the belief that answers.
        let tail = Term::var(self.env.reserve(1));
        let query = question.with_notes(Term::set_onto(question.annotations().cloned(), tail));
        let (own, mut names) = (source(&Term::SELF), Renamer::new(0, 0));
        let told = |answer: &Term| answer.with_notes(only(answer.notes(), |note| *note != own));
        let answer = if performative == Performative::AskAll {
            let found = self.find_all(&query, Cow::Owned(query.clone()), 0);
            let all = self.env.fitting(Term::list(found.iter().map(told)));
            Some(self.env.copy(&all, 0, &mut names))
        } else {
            self.holds(Cow::Owned(query.clone()), 0)
                .then(|| told(&self.env.copy(&query, 0, &mut names)))
        };
        self.env.check()?;
        if answer.is_some() || !self.heeds(Trigger::Test, question) {
            self.reply(asker, answer);
            return Ok(());
        }
        self.room_for_intention()?;
        let id = self.mind.new_intention();
        (self.mind.get_mut(id).asker, self.mind.get_mut(id).state) =
            (Some(Box::new(asker.clone())), State::Deciding);
        self.handle(Event {
            trigger: Trigger::Test,
            subject: asker.question.clone(),
            origin: Origin::Call(id),
        });
        Ok(())
    }

    /// Tells the answer, or untells the question if there is none. An asker that has gone gets
    /// nothing.
    pub(super) fn reply(&mut self, asker: &Asker, answer: Option<Term>) {
        let performative = if answer.is_some() { Performative::Tell } else { Performative::Untell };
        let content = answer.unwrap_or_else(|| asker.question.term.clone());
        let (source, vars, time) = (self.my_name(), content.var_count(), self.shared.now);
        let mail = Mail { source, performative, content, vars, time, ticket: asker.ticket };
        if let Ok(to) = self.receiver(&asker.source)
            && let Err(error) = self.dispatch(to, mail)
        {
            let fault = Fault::new("mailbox_full", error.to_string());
            self.report(&fault, (self.mind.program, 0), Trigger::Test, &asker.question, true);
        }
    }
}
