//! Sending messages and reading them.

use smallvec::{SmallVec, smallvec};

use super::Machine;
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::{Awaited, Origin, Wait};
use crate::literal::Literal;
use crate::post::Mail;
use crate::term::{Action, Op, Trigger};
use crate::{Error, Performative, Term};

#[cold]
fn full(error: Error) -> Box<Fault> {
    Fault::new("mailbox_full", error.to_string())
}

impl Machine<'_> {
    pub(super) fn dispatch(&mut self, to: u32, mut mail: Mail) -> Result<(), Error> {
        let (history, receiver) =
            (self.shared.settings.history, &self.post.addresses[to as usize].name);
        let message = receiver.as_ref().filter(|_| history > 0).map(|name| mail.message(name));
        if to == self.me {
            mail.source = Term::SELF;
        }
        self.post.deliver(to, mail, &self.shared.settings)?;
        self.mind.counts.sent = self.mind.counts.sent.wrapping_add(1);
        if let Some(message) = message {
            self.mind.remember(history, || message);
        }
        Ok(())
    }

    pub(super) fn receiver(&self, name: &Term) -> Fallible<u32> {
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
        let (source, vars, time) = (self.my_name(), names.end(), self.shared.now);
        let is_plain = args.len() == 2 && self.shared.settings.history == 0;
        // What `dispatch` does for one other agent, with the message built only once.
        if let Some(slot) =
            to.as_ref().filter(|_| is_plain).and_then(|name| self.post.look_up(name))
            && slot != self.me
        {
            let mail = Mail { source, performative, content, vars, time, ticket: 0 };
            self.post.deliver(slot, mail, &self.shared.settings).map_err(full)?;
            self.mind.counts.sent = self.mind.counts.sent.wrapping_add(1);
            return Ok(None);
        }
        self.send_any(call, base, to, Mail { source, performative, content, vars, time, ticket: 0 })
    }

    /// To any receivers, or to all if there is no `to`.
    #[inline(never)]
    fn send_any(
        &mut self,
        call: &Term,
        base: u32,
        to: Option<Term>,
        mut mail: Mail,
    ) -> Fallible<Option<Box<Wait>>> {
        let mut wait = None;
        if let Some(answer) = call.args().get(3) {
            if !mail.performative.asks() {
                let word = Term::atom(&mail.performative.to_string());
                return Err(Fault::wrong(".send", "askOne or askAll to have an answer", &word));
            }
            self.mind.ticket = self.mind.ticket.wrapping_add(1);
            mail.ticket = self.mind.ticket;
            let expected =
                to.as_ref().filter(|to| to.is_list()).map(|to| to.items().count() as u32);
            let until =
                call.args().get(4).map(|timeout| self.deadline(call, timeout, base)).transpose()?;
            let until = if expected == Some(0) { Some(mail.time) } else { until };
            let on = Awaited::Answer { ticket: mail.ticket, expected, answers: Vec::new() };
            let result = Some(self.resolve(answer, base));
            wait = Some(Box::new(Wait { on, since: mail.time, until, result }));
        }
        let others = || self.post.living().map(|other| other.slot).filter(|slot| *slot != self.me);
        let receivers: SmallVec<[Fallible<u32>; 2]> = match to {
            Some(names) if names.is_list() => {
                names.items().map(|name| self.receiver(name)).collect()
            }
            Some(name) => smallvec![self.receiver(&name)],
            None => others().map(Ok).collect(),
        };
        // One receiver that is missing or full does not keep the message from the rest.
        self.env.spend(receivers.len() as u64);
        let sent =
            receivers.into_iter().map(|slot| self.dispatch(slot?, mail.clone()).map_err(full));
        sent.fold(Ok(()), Result::and).map(|()| wait)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read(&mut self, mail: Mail) {
        self.mind.counts.received = self.mind.counts.received.wrapping_add(1);
        if let Some(name) = &self.post.addresses[self.me as usize].name {
            self.mind.remember(self.shared.settings.history, || mail.message(name));
        }
        if mail.performative == Performative::Achieve
            && mail.ticket == 0
            && mail.vars == 0
            && mail.content.is_simple()
        {
            self.raise_goal(Trigger::Achieve, mail.content, mail.source, Origin::Outside);
        } else {
            self.read_any(mail);
        }
    }

    #[inline(never)]
    fn read_any(&mut self, mail: Mail) {
        let Mail { source, performative, content, vars, ticket, .. } = mail;
        if ticket != 0 && !performative.asks() {
            let sourced = |term: &Term| Literal::heard(term.clone(), 0, source.clone()).whole();
            let answer = match performative {
                Performative::Untell => Term::atom("false"),
                _ if content.is_list() => Term::list(content.items().map(sourced)),
                _ => sourced(&content),
            };
            self.take_answer(ticket, &answer, vars);
        } else if !content.is_list() {
            self.hear(performative, content, vars, &source, ticket);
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
            let request = Literal { term: content, packed: source.clone(), vars };
            return self.raise(Trigger::Test, request, Origin::Request(performative, ticket));
        }
        let content = if performative == Performative::Signal {
            content.annotated(Term::atom("signal"))
        } else {
            content
        };
        let heard = Literal::heard(content, vars, source.clone());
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
}
