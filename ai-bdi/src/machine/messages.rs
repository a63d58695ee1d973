//! Sending messages, reading them, and answering questions.

use std::borrow::Cow;

use super::Machine;
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::{Asker, Awaited, Event, Origin, State, Wait};
use crate::literal::{Literal, has, only};
use crate::post::{Mail, sender};
use crate::term::{Action, Op, Trigger};
use crate::{Error, Performative, Term};

impl Machine<'_> {
    /// `[source(name)]`.
    #[inline]
    pub(super) fn signature(&self) -> Term {
        self.mind.source.clone().unwrap_or(Term::NIL)
    }

    #[inline]
    pub(super) fn dispatch(&mut self, to: u32, mut mail: Mail) -> Result<(), Error> {
        let history = self.shared.settings.history;
        let name = &self.post.addresses[to as usize].name;
        let message = name.as_ref().filter(|_| history > 0).map(|name| mail.message(name));
        if to == self.me {
            mail.source = self.shared.own.clone();
        }
        self.post.deliver(to, mail, &self.shared.settings)?;
        self.mind.counts.sent = self.mind.counts.sent.wrapping_add(1);
        message.into_iter().for_each(|message| self.mind.remember(history, || message));
        Ok(())
    }

    #[inline]
    fn receiver(&self, name: &Term) -> Fallible<u32> {
        let own = || (name.as_text() == Some("self")).then_some(self.me);
        self.post.look_up(name).or_else(own).ok_or_else(|| match name.as_text() {
            Some(_) => {
                Fault::new("receiver_not_found", format!("no agent is named `{}`", name.brief()))
            }
            None => Fault::wrong(".send", "an agent's name", name),
        })
    }

    /// `.send` or `.broadcast`. Returns what the intention must wait for, if anything.
    pub(super) fn send_step(&mut self, call: &Term, base: u32) -> Fallible<Option<Box<Wait>>> {
        let (to, args) = call.args().split_at(usize::from(call.op() == Op::Action(Action::Send)));
        let (word, mut names) = (self.resolve(&args[0], base), Renamer::new(0, 0));
        let content = self.detach(&args[1], base, &mut names);
        let to = to.first().map(|to| self.resolve(to, base));
        self.env.check()?;
        let performative = Performative::of(&word).ok_or_else(|| {
            Fault::wrong(
                call.name(),
                "tell, untell, signal, achieve, unachieve, askOne or askAll",
                &word,
            )
        })?;
        let is_batch = content.is_list() && !performative.asks();
        if content.key().is_none() && !(is_batch && self.env.spend(content.size() / 4)) {
            return Err(Fault::wrong(call.name(), "an atom or a structure", &content));
        }
        let (source, time) = (self.signature(), self.shared.now);
        let mut mail = Mail { source, performative, content, vars: names.end(), time, ticket: 0 };
        let mut wait = None;
        if let Some(answer) = args.get(2) {
            if !performative.asks() {
                return Err(Fault::wrong(".send", "askOne or askAll to have an answer", &word));
            }
            self.mind.ticket = self.mind.ticket.wrapping_add(1);
            mail.ticket = self.mind.ticket;
            let expected =
                to.as_ref().filter(|to| to.is_list()).map(|to| to.items().count() as u32);
            let mut until =
                args.get(3).map(|timeout| self.deadline(call, timeout, base)).transpose()?;
            until = if expected == Some(0) { Some(time) } else { until };
            let on = Awaited::Answer { ticket: mail.ticket, expected, answers: Vec::new() };
            wait = Some(Box::new(Wait {
                on,
                since: time,
                until,
                result: Some(self.resolve(answer, base)),
            }));
        }
        let full = |error: Error| Fault::new("mailbox_full", error.to_string());
        let receivers: Vec<Fallible<u32>> = match to {
            Some(name) if !name.is_list() => {
                return self.dispatch(self.receiver(&name)?, mail).map(|()| wait).map_err(full);
            }
            Some(names) => names.items().map(|name| self.receiver(name)).collect(),
            None => self
                .post
                .living()
                .filter(|other| other.slot != self.me)
                .map(|other| Ok(other.slot))
                .collect(),
        };
        // One receiver that is missing or full does not keep the message from the rest.
        self.env.spend(receivers.len() as u64);
        let sent =
            receivers.into_iter().map(|slot| self.dispatch(slot?, mail.clone()).map_err(full));
        sent.fold(Ok(()), Result::and).map(|()| wait)
    }

    #[inline]
    pub(super) fn read(&mut self, mail: Mail) {
        self.mind.counts.received = self.mind.counts.received.wrapping_add(1);
        if let Some(name) = &self.post.addresses[self.me as usize].name {
            self.mind.remember(self.shared.settings.history, || mail.message(name));
        }
        let Mail { source, performative, content, vars, ticket, .. } = mail;
        if ticket != 0 && !performative.asks() {
            let sourced = |term: &Term| Literal::heard(term.clone(), 0, &source).whole();
            let answer = match performative {
                Performative::Untell => Term::atom("false"),
                _ if content.is_list() => Term::list(content.items().map(sourced)),
                _ => sourced(&content),
            };
            self.take_answer(ticket, &answer, vars);
        } else if !content.is_list() {
            return self.hear(performative, content, vars, &source, ticket);
        } else {
            for item in content.items().filter(|item| item.key().is_some()) {
                let faults = self.mind.counts.faults;
                self.hear(performative, item.clone(), vars, &source, ticket);
                if self.mind.counts.faults != faults {
                    break;
                }
            }
        }
        self.refuel();
    }

    #[inline]
    fn hear(
        &mut self,
        performative: Performative,
        content: Term,
        vars: u32,
        source: &Term,
        ticket: u64,
    ) {
        if !matches!(
            performative,
            Performative::Tell | Performative::Signal | Performative::Achieve
        ) {
            let request = Literal { term: content, notes: source.clone(), vars };
            return self.raise(Trigger::Test, request, Origin::Request(performative, ticket));
        }
        let content = if performative == Performative::Signal {
            content.annotated(Term::atom("signal"))
        } else {
            content
        };
        let heard = Literal::heard(content, vars, source);
        let outcome = match performative {
            _ if !heard.fits() => {
                Err(Fault::new(Fault::LIMIT, "the message is too large or nests too deeply"))
            }
            Performative::Achieve => return self.raise(Trigger::Achieve, heard, Origin::Outside),
            Performative::Signal => return self.raise(Trigger::Added, heard, Origin::Outside),
            _ => {
                self.env.spend(heard.size() + u64::from(self.mind.beliefs.count / 64));
                self.env.check().and_then(|()| self.believe(heard.clone(), false))
            }
        };
        match outcome {
            Ok(Some(added)) => self.raise(Trigger::Added, added, Origin::Outside),
            Ok(None) => {}
            Err(fault) => self.report(&fault, (self.mind.program, 0), Trigger::Added, &heard, true),
        }
    }

    /// Acts on a message that took its turn among the events. Its annotations are its source.
    pub(super) fn serve(&mut self, performative: Performative, request: Literal, ticket: u64) {
        let question = Literal::heard(request.term.clone(), request.vars, &request.notes);
        let asker = Asker { source: request.notes.clone(), ticket, question };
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
                self.drop_goals(&Literal { notes: Term::NIL, ..request.clone() }, true, None);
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
        let (own, mut names) = (&self.shared.own, Renamer::new(0, 0));
        let told = |answer: &Term| answer.with_notes(only(answer.notes(), |note| !has(own, note)));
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

    /// Tells the answer, or untells the question if there is none. An asker that has gone gets nothing.
    pub(super) fn reply(&mut self, asker: &Asker, answer: Option<Term>) {
        let performative = if answer.is_some() { Performative::Tell } else { Performative::Untell };
        let content = answer.unwrap_or_else(|| asker.question.term.clone());
        let (source, vars, time) = (self.signature(), content.var_count(), self.shared.now);
        let mail = Mail { source, performative, content, vars, time, ticket: asker.ticket };
        if let Ok(to) = self.receiver(&sender(&asker.source))
            && let Err(error) = self.dispatch(to, mail)
        {
            let fault = Fault::new("mailbox_full", error.to_string());
            self.report(&fault, (self.mind.program, 0), Trigger::Test, &asker.question, true);
        }
    }
}
