//! Sending messages and replies.

use super::Agent;
use crate::error::{Fallible, Fault};
use crate::host::Caller;
use crate::intention::Asker;
use crate::post::Mail;
use crate::term::Trigger;
use crate::{AgentId, Error, Performative, Term};

impl Agent<'_> {
    /// A message from this agent that belongs to no question. The content must be self-contained.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mail(&self, performative: Performative, content: Term) -> Mail {
        let vars = if content.is_ground() { 0 } else { content.var_count() };
        Mail { source: self.name(), performative, content, vars, time: self.shared.now, ticket: 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dispatch(&mut self, to: u32, mail: Mail) -> Result<(), Error> {
        if self.shared.settings.history > 0 || to == self.me {
            return self.dispatch_and_record(to, mail);
        }
        self.post.deliver(to, mail, &self.shared.settings)?;
        self.mind.counts.sent = self.mind.counts.sent.wrapping_add(1);
        Ok(())
    }

    #[inline(never)]
    fn dispatch_and_record(&mut self, to: u32, mut mail: Mail) -> Result<(), Error> {
        let message = self.post.addresses[to as usize].name.as_ref().map(|name| mail.message(name));
        if to == self.me {
            mail.source = Term::SELF;
        }
        self.post.deliver(to, mail, &self.shared.settings)?;
        self.mind.counts.sent = self.mind.counts.sent.wrapping_add(1);
        if let Some(message) = message {
            self.mind.remember(self.shared.settings.history, || message);
        }
        Ok(())
    }

    /// The slot of the agent that a term names.
    pub fn receiver(&self, name: &Term) -> Fallible<u32> {
        let own = || (name.as_text() == Some("self")).then_some(self.me);
        self.post.look_up(name).or_else(own).ok_or_else(|| match name.as_text() {
            Some(_) => {
                Fault::new("receiver_not_found", format!("no agent is named `{}`", name.brief()))
            }
            None => Fault::wrong(".send", "an agent's name", name),
        })
    }

    /// Tells the answer, or untells the question if there is none.
    pub fn reply(&mut self, asker: &Asker, answer: Option<Term>) {
        let performative = if answer.is_some() { Performative::Tell } else { Performative::Untell };
        self.reply_with(asker, performative, answer.unwrap_or_else(|| asker.question.term.clone()));
    }

    /// An asker that has gone gets nothing.
    pub fn reply_with(&mut self, asker: &Asker, performative: Performative, content: Term) {
        self.mark_answered(&asker.source, asker.ticket);
        let content = self.with_contents(content);
        let mail = Mail { ticket: asker.ticket, ..self.mail(performative, content) };
        if let Ok(to) = self.receiver(&asker.source)
            && let Err(error) = self.dispatch(to, mail)
        {
            self.report_lost(&Fault::mailbox_full(error), Trigger::Test, &asker.question);
        }
    }

    pub fn mark_answered(&mut self, asker: &Term, ticket: u64) {
        if let Some(extras) = &mut self.mind.extras {
            extras.unanswered.retain(|open| open.1 != ticket || open.0 != *asker);
        }
    }
}

impl Caller for Agent<'_> {
    fn id(&self) -> AgentId {
        self.post.id(self.me)
    }

    fn now(&self) -> u64 {
        self.shared.now
    }

    fn find(&self, name: &str) -> Option<AgentId> {
        self.post.find(name)
    }

    fn answer(&mut self, arg: &Term, value: &Term) -> bool {
        let mark = self.env.mark();
        let unified = value.extent().fits()
            && value.var_count() <= mark.slots
            && self.env.unify(arg, 0, value, 0);
        if !unified {
            self.env.undo(mark);
        }
        unified
    }

    fn send(&mut self, to: AgentId, kind: Performative, content: Term) -> Result<(), Error> {
        self.post.name(to).ok_or(Error::NoAgent)?;
        self.env.spend(4);
        self.dispatch(to.slot, Mail::checked(self.name(), kind, content, self.shared.now)?)
    }
}
