//! Communication between agents: names, mailboxes, the directory facilitator, and the set of agents
//! that are awake. This is all that one agent can access of another.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use crate::term::{Op, Repr, word};
use crate::{AgentId, Error, Program, Settings, Term};

/// The performative (speech act) of a message, as in KQML: what the sender wants the receiver to do
/// with the content.
#[doc(alias = "illocutionary force", alias = "KQML")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Performative {
    /// Adds a belief whose source is the sender.
    Tell,
    /// Removes the sender as a source of a belief. The belief is removed with its last source.
    Untell,
    /// Raises the event of a new belief, but adds none.
    Signal,
    /// Delegates an achievement goal.
    Achieve,
    /// Drops an achievement goal.
    Unachieve,
    /// Asks for the first solution of a query.
    AskOne,
    /// Asks for every solution of a query.
    AskAll,
    /// Adds a plan, or a list of plans, each as a term or as a string.
    TellHow,
    /// Removes the sender as a source of the plan with this label.
    UntellHow,
    /// Asks for the plans for a trigger.
    AskHow,
    /// Any other kind, for the receiver's own `+!kqml_received` plans. The content is
    /// `kind(Content)`.
    Custom,
}

const PERFORMATIVES: [(Performative, &str); 10] = [
    (Performative::Tell, "tell"),
    (Performative::Untell, "untell"),
    (Performative::Signal, "signal"),
    (Performative::Achieve, "achieve"),
    (Performative::Unachieve, "unachieve"),
    (Performative::AskOne, "askOne"),
    (Performative::AskAll, "askAll"),
    (Performative::TellHow, "tellHow"),
    (Performative::UntellHow, "untellHow"),
    (Performative::AskHow, "askHow"),
];

impl Performative {
    #[inline]
    pub(crate) fn of(name: &Term) -> Option<Self> {
        const WORDS: [u64; PERFORMATIVES.len()] = {
            let mut words = [0; PERFORMATIVES.len()];
            let mut position = 0;
            while position < words.len() {
                words[position] = word(PERFORMATIVES[position].1);
                position += 1;
            }
            words
        };
        match &name.0 {
            Repr::Short(name) if *name != 0 => {
                Some(PERFORMATIVES[WORDS.iter().position(|word| word == name)?].0)
            }
            _ => name.name().parse().ok().filter(|_| name.is_atom()),
        }
    }

    pub(crate) fn asks(self) -> bool {
        matches!(self, Self::AskOne | Self::AskAll | Self::AskHow)
    }

    /// What the content must be for the built-in handling of this kind, if it is not that.
    pub(crate) fn missing(self, content: &Term) -> Option<&'static str> {
        let each = |test: fn(&Term) -> bool| {
            test(content) || content.is_list() && content.items().all(test)
        };
        let (fits, needed) = match self {
            Self::TellHow => (each(|plan| is_code(plan) || plan.op() == Op::Plan), "a plan"),
            Self::AskHow => (is_code(content), "a trigger"),
            Self::UntellHow => (
                each(|label| {
                    label.key().is_some() || label.as_text().is_some() || label.op() == Op::Plan
                }),
                "a plan's label",
            ),
            Self::Custom => (false, "a `+!kqml_received` plan at the receiver"),
            _ => {
                let is_rule = self == Self::Tell && content.op() == Op::Rule;
                (
                    content.key().is_some() || is_rule || content.is_list() && !self.asks(),
                    "an atom or a structure",
                )
            }
        };
        (!fits).then_some(needed)
    }
}

/// Whether the term is a trigger, or a string that may spell a trigger or a plan.
fn is_code(term: &Term) -> bool {
    matches!(term.op(), Op::Event(_)) || term.as_string().is_some()
}

impl fmt::Display for Performative {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(PERFORMATIVES.get(*self as usize).map_or("custom", |known| known.1))
    }
}

impl FromStr for Performative {
    type Err = Error;

    #[inline]
    fn from_str(word: &str) -> Result<Self, Error> {
        let found = PERFORMATIVES.iter().find(|known| known.1 == word);
        found.map(|known| known.0).ok_or_else(|| Error::Invalid {
            item: format!("{word:.60}"),
            cause: "is not tell, untell, signal, achieve, unachieve, askOne, askAll, tellHow, untellHow or askHow",
        })
    }
}

/// A message, as an inspector shows it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Message {
    /// The sender's name.
    pub from: Term,
    /// The receiver's name.
    pub to: Term,
    /// The kind of message.
    pub performative: Performative,
    /// The content.
    pub content: Term,
    /// When it was sent, in virtual milliseconds.
    pub time: u64,
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { from, to, performative, content, time } = self;
        write!(f, "{time} ms: {from} to {to}: {performative} {}", content.brief())
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Mail {
    /// The sender's name.
    pub source: Term,
    pub performative: Performative,
    pub content: Term,
    pub vars: u32,
    pub time: u64,
    /// Joins a question that an intention waits on to its answer; otherwise 0. An answer of the
    /// kind `Custom` says that the agent that was asked has been removed.
    pub ticket: u64,
}

impl Mail {
    pub fn message(&self, to: &Term) -> Message {
        let from = self.source.clone();
        let content = self.content.clone();
        Message { from, to: to.clone(), performative: self.performative, content, time: self.time }
    }

    /// Whether it answers a question that an intention waits on.
    #[inline]
    pub fn is_answer(&self) -> bool {
        self.ticket != 0 && !self.performative.asks()
    }

    /// The id by which a `+!kqml_received` plan replies.
    pub fn id(&self) -> Term {
        Term::atom(&format!("mid{}", self.ticket))
    }

    /// The ticket in a message's id.
    pub fn ticket_in(id: &Term) -> Option<u64> {
        id.as_text()?.strip_prefix("mid")?.parse().ok()
    }

    /// Checks what the host sends.
    pub fn checked(
        source: Term,
        performative: Performative,
        content: Term,
        time: u64,
    ) -> Result<Self, Error> {
        let is_about_plans = matches!(
            performative,
            Performative::TellHow | Performative::UntellHow | Performative::AskHow
        );
        if is_about_plans && content.extent().fits() {
            if performative.missing(&content).is_some() {
                return Err(
                    content.refuse("is not the plan, label or trigger that the message needs")
                );
            }
        } else if content.end().is_nil() && content.extent().fits() {
            content.items().try_for_each(Term::check_literal)?;
        } else {
            content.check_literal()?;
        }
        Ok(Self { source, performative, vars: content.var_count(), content, time, ticket: 0 })
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), Error> {
    let cause = match name {
        "" => "is too short for an agent's name",
        "self" | "percept" => "cannot name an agent, as the language uses it for a source",
        _ if name.len() > 255 => "begins a name of more than 255 bytes",
        _ => return Ok(()),
    };
    Err(Error::Invalid { item: format!("{name:.60}"), cause })
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Address {
    /// An atom, or none if the slot is free.
    pub name: Option<Term>,
    pub generation: u32,
    pub mail: VecDeque<Mail>,
    /// The sum of the sizes of the contents.
    pub size: u64,
    /// Whether the agent has `+!kqml_received` plans, and so may make sense of any message.
    pub handles_messages: bool,
}

impl Address {
    #[cold]
    fn overflow(&self) -> Error {
        Error::MailboxFull(self.name.iter().map(Term::name).collect())
    }
}

/// The directory facilitator. Each entry is a service, as a string, and an agent's name.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Directory {
    pub providers: BTreeSet<(Term, Term)>,
    pub subscribers: BTreeSet<(Term, Term)>,
}

impl Directory {
    /// Removes every entry of an agent. It visits each service once, however many agents offer it.
    pub fn remove_agent(&mut self, name: &Term) {
        for entries in [&mut self.providers, &mut self.subscribers] {
            let mut next = entries.first().map(|entry| entry.0.clone());
            while let Some(service) = next {
                // Services are strings, and appending a NUL gives the least string after this one.
                let after = Term::string(&format!("{}\0", service.as_text().unwrap_or_default()));
                entries.remove(&(service.clone(), name.clone()));
                let later = entries.range((after, Term::NIL)..).next();
                next = later.map(|entry| entry.0.clone()).filter(|later| *later > service);
            }
        }
    }
}

/// A change to the society that the host has permitted, and that is made after the agents' turns.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// With `is_clone`, the new agent takes the creator's beliefs and plans.
    Create {
        name: String,
        program: Program,
        creator: AgentId,
        is_clone: bool,
    },
    Kill {
        agent: AgentId,
        delay: u64,
    },
    Stop {
        delay: u64,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Messaging {
    pub directory: Directory,
    pub changes: Vec<Change>,
    pub addresses: Vec<Address>,
    /// Only for looking up: its order reaches no result.
    pub slots: FxHashMap<Term, u32>,
    /// A bit for each slot that may have something to do.
    awake: Vec<u64>,
    /// No slot below this is free. It only shortens the search for one, and is not saved.
    pub first_free: usize,
}

impl Messaging {
    pub fn id(&self, slot: u32) -> AgentId {
        AgentId { slot, generation: self.addresses[slot as usize].generation }
    }

    pub fn name(&self, agent: AgentId) -> Option<&Term> {
        let address = self.addresses.get(agent.index())?;
        address.name.as_ref().filter(|_| address.generation == agent.generation)
    }

    pub fn living(&self) -> impl Iterator<Item = AgentId> {
        let slots = (0..).zip(&self.addresses).filter(|(_, address)| address.name.is_some());
        slots.map(|(slot, address)| AgentId { slot, generation: address.generation })
    }

    pub fn find(&self, name: &str) -> Option<AgentId> {
        self.slots.get(&Term::atom(name)).map(|slot| self.id(*slot))
    }

    /// The slot of the agent that an atom, a quoted atom or a string names.
    #[inline(always)]
    pub fn look_up(&self, name: &Term) -> Option<u32> {
        if name.is_atom()
            && let Some(slot) = self.slots.get(name)
        {
            return Some(*slot);
        }
        self.find(name.as_text()?.trim_matches('\'')).map(|agent| agent.slot)
    }

    #[inline(always)]
    pub fn deliver(&mut self, slot: u32, mail: Mail, settings: &Settings) -> Result<(), Error> {
        let address = &mut self.addresses[slot as usize];
        let size = address.size + mail.content.size();
        // An answer that is waited for has a place, as nobody would send it again.
        let is_full = address.mail.len() >= settings.mailbox as usize && !mail.is_answer();
        if is_full || size > settings.memory.into() {
            return Err(address.overflow());
        }
        self.push(slot, mail);
        Ok(())
    }

    /// Delivers a message, whatever the limits.
    #[inline(always)]
    pub fn push(&mut self, slot: u32, mail: Mail) {
        let address = &mut self.addresses[slot as usize];
        address.size += mail.content.size();
        address.mail.push_back(mail);
        self.set_awake(slot, true);
    }

    #[inline(always)]
    pub fn collect(&mut self, slot: u32) -> Option<Mail> {
        let address = &mut self.addresses[slot as usize];
        let mail = address.mail.pop_front()?;
        address.size -= mail.content.size();
        Some(mail)
    }

    #[inline]
    pub fn has_mail(&self, slot: u32) -> bool {
        !self.addresses[slot as usize].mail.is_empty()
    }

    pub fn add_slot(&mut self) {
        self.addresses.push(Address::default());
        self.awake.resize(self.addresses.len().div_ceil(64), 0);
    }

    #[inline]
    pub fn set_awake(&mut self, slot: u32, awake: bool) {
        let word = &mut self.awake[slot as usize / 64];
        *word = *word & !(1 << (slot % 64)) | u64::from(awake) << (slot % 64);
    }

    /// The first slot from `slot` on that may have something to do.
    #[inline]
    pub fn next_awake(&self, slot: u32) -> Option<u32> {
        let mut index = slot / 64;
        let mut word = self.awake.get(index as usize)? & (u64::MAX << (slot % 64));
        while word == 0 {
            index += 1;
            word = *self.awake.get(index as usize)?;
        }
        Some(index * 64 + word.trailing_zeros())
    }
}
