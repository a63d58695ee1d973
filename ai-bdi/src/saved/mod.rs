//! A save holds each program as its text, and the agents' beliefs, queues and plan stacks. Indices,
//! timers and who is awake are rebuilt.
//!
//! Version 2 is version 1 with additions. A value that needs none of them is written as version 1.

mod check;
pub(crate) mod pairs;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::beliefs::{Beliefs, FACT, short_hash};
use crate::extras::{Extras, LearnedPlan};
use crate::intention::FrameExtras;
use crate::literal::Literal;
use crate::mind::Mind;
use crate::plan::Draft;
use crate::post::{Address, Directory, Mail, check_name};
use crate::society::MAX_AGENTS;
use crate::{Program, Settings, Society, Source, Term};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum SavedProgram<S> {
    V1 { file: S, source: S, internal: Vec<S> },
    V2 { file: S, source: S, internal: Vec<S>, included: Vec<Source> },
}

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let file = self.file();
        let source = self.source();
        let internal = self.0.internal_names();
        let included: Vec<Source> = self.included().cloned().collect();
        if included.is_empty() {
            SavedProgram::V1 { file, source, internal }
        } else {
            SavedProgram::V2 { file, source, internal, included }
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (main, internal, included) = match SavedProgram::<String>::deserialize(deserializer)? {
            SavedProgram::V1 { file, source, internal } => {
                (Source { file, text: source }, internal, Vec::new())
            }
            SavedProgram::V2 { file, source, internal, included } => {
                (Source { file, text: source }, internal, included)
            }
        };
        let internal: Vec<&str> = internal.iter().map(String::as_str).collect();
        let mut included = included.into_iter();
        let load = |_: &str, _: &str| included.next().ok_or_else(|| "it is not in the save".into());
        Self::parse_including(&main.file, &main.text, &internal, load).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
struct SavedPlan<'a> {
    term: Term,
    names: Cow<'a, [String]>,
    file: Cow<'a, str>,
    line: u32,
}

impl Serialize for LearnedPlan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let plan = &self.0;
        let file = Cow::Borrowed(plan.source.file.as_str());
        SavedPlan {
            term: plan.term.clone(),
            names: Cow::Borrowed(&plan.names),
            file,
            line: plan.line,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for LearnedPlan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedPlan { term, names, file, line } = Deserialize::deserialize(deserializer)?;
        let draft = Draft::from_term(&term, names.into(), &file, line);
        Ok(Self(Arc::new(draft.ok_or_else(|| D::Error::custom("a plan is damaged"))?.compile())))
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

/// What version 1 holds.
#[derive(Serialize, Deserialize)]
struct SavedBase<'a> {
    seed: u64,
    added: u64,
    now: u64,
    settings: Settings,
    programs: Cow<'a, [Program]>,
    /// The generation of each slot, and its agent.
    slots: Vec<(u32, Option<SavedAgent<'a>>)>,
}

#[derive(Serialize, Deserialize)]
struct SavedFrame<'a> {
    intention: usize,
    depth: usize,
    extras: Cow<'a, FrameExtras>,
}

/// What version 1 has no place for, of one agent.
#[derive(Serialize, Deserialize)]
struct SavedExtras<'a> {
    slot: usize,
    extras: Option<Cow<'a, Extras>>,
    rules: Cow<'a, [Term]>,
    frames: Vec<SavedFrame<'a>>,
}

impl<'a> SavedExtras<'a> {
    fn of((slot, mind): (usize, &'a Mind)) -> Option<Self> {
        let mut frames = Vec::new();
        for (intention, each) in mind.intentions.iter().enumerate() {
            for (depth, frame) in each.frames.iter().enumerate() {
                let extras = frame.extras.as_deref().map(Cow::Borrowed);
                frames.extend(extras.map(|extras| SavedFrame { intention, depth, extras }));
            }
        }
        let extras = mind.extras.as_deref().map(Cow::Borrowed);
        let rules = Cow::Borrowed(&mind.beliefs.learned[..]);
        (extras.is_some() || !rules.is_empty() || !frames.is_empty()).then_some(Self {
            slot,
            extras,
            rules,
            frames,
        })
    }

    /// None if it names an agent or a frame that is not there.
    fn add_to(self, base: &mut SavedBase<'_>) -> Option<()> {
        let mind = base.slots.get_mut(self.slot)?.1.as_mut()?.mind.to_mut();
        mind.extras = self.extras.map(|extras| Box::new(extras.into_owned()));
        mind.beliefs.learned = self.rules.into_owned();
        mind.beliefs.size +=
            mind.beliefs.learned.iter().filter(|body| !body.is_nil()).map(Term::size).sum::<u64>();
        for SavedFrame { intention, depth, extras } in self.frames {
            mind.intentions.get_mut(intention)?.frames.get_mut(depth)?.extras =
                Some(Box::new(extras.into_owned()));
        }
        Some(())
    }
}

#[derive(Serialize, Deserialize)]
enum SavedSociety<'a> {
    V1(SavedBase<'a>),
    V2 { base: SavedBase<'a>, directory: Cow<'a, Directory>, extras: Vec<SavedExtras<'a>> },
}

impl Serialize for Society {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let slots = self.post.addresses.iter().zip(&self.minds).map(|(address, mind)| {
            let agent = address.name.as_ref().map(|name| SavedAgent {
                name: name.name().into(),
                mail: Cow::Borrowed(&address.mail),
                mind: Cow::Borrowed(mind),
            });
            (address.generation, agent)
        });
        let base = SavedBase {
            seed: self.seed,
            added: self.added,
            now: self.shared.now,
            settings: self.shared.settings.clone(),
            programs: Cow::Borrowed(&self.shared.programs),
            slots: slots.collect(),
        };
        let directory = &self.post.directory;
        let extras: Vec<_> = self.minds.iter().enumerate().filter_map(SavedExtras::of).collect();
        if extras.is_empty() && directory.providers.is_empty() && directory.subscribers.is_empty() {
            SavedSociety::V1(base)
        } else {
            SavedSociety::V2 { base, directory: Cow::Borrowed(directory), extras }
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Society {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (base, directory) = match SavedSociety::deserialize(deserializer)? {
            SavedSociety::V1(base) => (base, Directory::default()),
            SavedSociety::V2 { mut base, directory, extras } => {
                for each in extras {
                    let damaged =
                        || D::Error::custom("the save has state for a missing agent or plan");
                    each.add_to(&mut base).ok_or_else(damaged)?;
                }
                (base, directory.into_owned())
            }
        };
        let mut society = Self::new(base.seed, base.settings).map_err(D::Error::custom)?;
        society.added = base.added;
        society.shared.now = base.now;
        society.shared.programs = base.programs.into();
        society.post.directory = directory;
        if base.slots.len() > MAX_AGENTS {
            return Err(D::Error::custom("the save has too many agents"));
        }
        for (slot, (generation, agent)) in (0..).zip(base.slots) {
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
    fn restore(&mut self, slot: u32, agent: SavedAgent<'_>) -> check::Checked {
        let name = Term::atom(&agent.name);
        let mail = agent.mail.into_owned();
        let mut mind = agent.mind.into_owned();
        let is_new = self.post.slots.insert(name.clone(), slot).is_none();
        check::ensure(is_new && check_name(&agent.name).is_ok(), "name")?;
        check::ensure(mail.iter().all(check::is_mail), "mail")?;
        check::mind(&mind, &self.shared)?;

        mind.set_alarm();
        self.minds[slot as usize] = mind;
        let address = &mut self.post.addresses[slot as usize];
        let size = mail.iter().map(|mail| mail.content.size()).sum();
        *address = Address { name: Some(name), mail, size, ..*address };
        self.with_agent(slot, |agent| agent.publish_message_handling());
        Ok(())
    }
}
