//! A save holds each program as its text, and the agents' beliefs, queues and plan stacks. Indices,
//! timers and who is awake are rebuilt.

mod check;

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::beliefs::{Beliefs, FACT, short_hash};
use crate::literal::Literal;
use crate::mind::Mind;
use crate::post::{Address, Mail};
use crate::society::{MAX_AGENTS, check_name};

use crate::{Program, Settings, Society, Term};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum SavedProgram<S> {
    V1 { file: S, source: S, internal: Vec<S> },
}

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let internal = self.0.internal.iter().map(Term::name).collect();
        SavedProgram::V1 { file: self.file(), source: self.source(), internal }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedProgram::<String>::V1 { file, source, internal } =
            Deserialize::deserialize(deserializer)?;
        let internal: Vec<&str> = internal.iter().map(String::as_str).collect();
        Self::parse_with(&file, &source, &internal).map_err(D::Error::custom)
    }
}

/// Each belief, with its place in the program if it is a rule.
impl Serialize for Beliefs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let all = self
            .iter()
            .map(|belief| (&belief.literal, (belief.rule != FACT).then_some(belief.rule)));
        all.collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Beliefs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut beliefs = Self::default();
        for (literal, rule) in Vec::<(Literal, Option<u32>)>::deserialize(deserializer)? {
            let hash = short_hash(&literal.term);
            beliefs.insert(literal, hash, rule.unwrap_or(FACT), true);
        }
        Ok(beliefs)
    }
}

#[derive(Serialize, Deserialize)]
struct SavedAgent<'a> {
    name: Cow<'a, str>,
    mail: Cow<'a, VecDeque<Mail>>,
    mind: Cow<'a, Mind>,
}

#[derive(Serialize, Deserialize)]
enum SavedSociety<'a> {
    V1 {
        seed: u64,
        added: u64,
        now: u64,
        settings: Settings,
        programs: Cow<'a, [Program]>,
        /// The generation of each slot, and its agent.
        slots: Vec<(u32, Option<SavedAgent<'a>>)>,
    },
}

impl Serialize for Society {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let slots = self.post.addresses.iter().zip(&self.minds).map(|(address, mind)| {
            let (mail, mind) = (Cow::Borrowed(&address.mail), Cow::Borrowed(mind));
            (
                address.generation,
                address.name.as_ref().map(|name| SavedAgent {
                    name: name.name().into(),
                    mail,
                    mind,
                }),
            )
        });
        SavedSociety::V1 {
            seed: self.seed,
            added: self.added,
            now: self.shared.now,
            settings: self.shared.settings.clone(),
            programs: Cow::Borrowed(&self.shared.programs),
            slots: slots.collect(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Society {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedSociety::V1 { seed, added, now, settings, programs, slots } =
            Deserialize::deserialize(deserializer)?;
        let mut society = Self::new(seed, settings).map_err(D::Error::custom)?;
        (society.added, society.shared.now, society.shared.programs) =
            (added, now, programs.into());
        if slots.len() > MAX_AGENTS {
            return Err(D::Error::custom("the save has too many agents"));
        }
        for (slot, (generation, agent)) in (0..).zip(slots) {
            society.post.add_slot();
            society.minds.push(Mind::default());
            society.post.addresses[slot as usize].generation = generation;
            if let Some(agent) = agent {
                let name = format!("{:.60}", agent.name);
                let damaged =
                    |what| D::Error::custom(format!("the saved agent `{name}` has damaged {what}"));
                society.restore(slot, agent).map_err(damaged)?;
            }
        }
        Ok(society)
    }
}

impl Society {
    fn restore(
        &mut self,
        slot: u32,
        SavedAgent { name, mail, mind }: SavedAgent<'_>,
    ) -> check::Checked {
        let (mail, mut mind) = (mail.into_owned(), mind.into_owned());
        check::ensure(
            check_name(&name).is_ok() && self.post.slots.insert(Term::atom(&name), slot).is_none(),
            "name",
        )?;
        check::ensure(mail.iter().all(check::is_mail), "mail")?;
        check::mind(&mind, &self.shared)?;

        mind.set_alarm();
        mind.set_timer(slot, &mut self.timers);
        self.minds[slot as usize] = mind;
        let (address, size) = (
            &mut self.post.addresses[slot as usize],
            mail.iter().map(|mail| mail.content.size()).sum(),
        );
        *address = Address { name: Some(Term::atom(&name)), mail, size, ..*address };
        self.post.set_awake(slot, true);
        Ok(())
    }
}
