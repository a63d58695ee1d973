//! Agents and changes as they are saved: by name, so that enums and machines can be rearranged.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::agent::Memory;
use super::{Agent, Change, Target, Transition};
use crate::name::ByName;
use crate::{Name, Set};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
#[serde(bound = "S: Name")]
enum SavedAgent<S> {
    V1 { state: ByName<S>, seconds: f32, memory: Option<Box<Memory<S>>> },
}

impl<S: Name> Serialize for Agent<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let Self { state, seconds, memory } = self.clone();
        SavedAgent::V1 { state: ByName(state), seconds, memory }.serialize(serializer)
    }
}

impl<'de, S: Name> Deserialize<'de> for Agent<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedAgent::V1 { state, seconds, memory } = SavedAgent::deserialize(deserializer)?;
        for &time in memory.iter().flat_map(|memory| &memory.seconds).chain([&seconds]) {
            crate::Error::check_amount("an agent", "time", time).map_err(D::Error::custom)?;
        }
        Ok(Self { state: state.0, seconds, memory })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "S: Name")]
enum SavedTarget<S> {
    To(ByName<S>),
    Push(ByName<S>),
    Pop,
    Stay,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "S: Name, E: Name, G: Name")]
enum SavedChange<S, E, G> {
    V1 {
        from: ByName<S>,
        to: ByName<S>,
        target: SavedTarget<S>,
        on: Option<ByName<E>>,
        when: Set<G>,
        unless: Set<G>,
        after: f32,
        weight: Option<f32>,
    },
}

impl<S: Name, E: Name, G: Name> Serialize for Change<S, E, G> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let Transition { target, on, when, unless, after, weight } = self.transition;
        let target = match target {
            Target::To(state) => SavedTarget::To(ByName(state)),
            Target::Push(state) => SavedTarget::Push(ByName(state)),
            Target::Pop => SavedTarget::Pop,
            Target::Stay => SavedTarget::Stay,
        };
        let (from, to, on) = (ByName(self.from), ByName(self.to), on.map(ByName));
        SavedChange::V1 { from, to, target, on, when, unless, after, weight }.serialize(serializer)
    }
}

impl<'de, S: Name, E: Name, G: Name> Deserialize<'de> for Change<S, E, G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedChange::V1 { from, to, target, on, when, unless, after, weight } =
            SavedChange::deserialize(deserializer)?;
        let target = match target {
            SavedTarget::To(state) => Target::To(state.0),
            SavedTarget::Push(state) => Target::Push(state.0),
            SavedTarget::Pop => Target::Pop,
            SavedTarget::Stay => Target::Stay,
        };
        let transition = Transition { target, on: on.map(|on| on.0), when, unless, after, weight };
        Ok(Self { from: from.0, to: to.0, transition })
    }
}
