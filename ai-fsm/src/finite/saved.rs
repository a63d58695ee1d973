//! The saved forms of agents and changes. They use names, so that enums and machines can be
//! rearranged. A variant's name is the format's version, and version 1 is written whenever it loses
//! nothing.

use arrayvec::ArrayVec;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::agent::{Memory, Store, Timers};
use super::{
    Agent, Change, Comparisons, MAX_COMPARISONS, MAX_DEPTH, MAX_REGIONS, Target, Transition,
};
use crate::name::{ByName, positions};
use crate::time::Timer;
use crate::{Blackboard, Comparison, Error, Name, Set};

#[derive(Serialize, Deserialize)]
#[serde(bound = "S: Name")]
enum SavedAgent<S> {
    V1 { state: ByName<S>, seconds: f32, memory: Option<MemoryV1<S>> },
    V2 { state: ByName<S>, timer: Timer, memory: Option<Box<Memory<S>>> },
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "S: Name")]
struct MemoryV1<S> {
    seconds: [f32; MAX_DEPTH],
    stack: ArrayVec<ByName<S>, MAX_DEPTH>,
    history: Vec<(ByName<S>, ByName<S>)>,
}

impl<S: Name> Agent<S> {
    fn version_1(&self) -> Option<SavedAgent<S>> {
        let seconds = self.elapsed(0, None).exact_seconds().filter(|_| !self.has_regions())?;
        let mut saved = None;
        if let Some(memory) = self.memory() {
            let mut seconds = [0.0; MAX_DEPTH];
            for (seconds, timer) in seconds.iter_mut().zip(memory.timers.parents) {
                *seconds = timer.exact_seconds()?;
            }
            saved = Some(MemoryV1 {
                seconds,
                stack: memory.stack.clone(),
                history: memory.history.clone(),
            });
        }
        Some(SavedAgent::V1 { state: ByName(self.state()), seconds, memory: saved })
    }

    fn load(saved: SavedAgent<S>) -> Result<Self, Error> {
        let agent = match saved {
            SavedAgent::V1 { state, seconds, memory } => {
                for &time in memory.iter().flat_map(|memory| &memory.seconds).chain([&seconds]) {
                    Error::check_non_negative("an agent", "time", time)?;
                }
                let leaf = Timer::new(seconds);
                let Some(MemoryV1 { seconds, stack, history }) = memory else {
                    return Ok(Self(Store::Inline(state.0, leaf)));
                };
                let timers = Timers { leaf, parents: seconds.map(Timer::new) };
                Self(Store::Extended(
                    state.0,
                    Box::new(Memory { timers, regions: Vec::new(), stack, history }),
                ))
            }
            SavedAgent::V2 { state, timer, memory: None } => Self(Store::Inline(state.0, timer)),
            SavedAgent::V2 { state, memory: Some(memory), .. } => {
                Self(Store::Extended(state.0, memory))
            }
        };
        Error::check_limit("an agent", "parallel regions", agent.states().count(), MAX_REGIONS)?;
        positions(agent.states())?;
        Ok(agent)
    }
}

impl<S: Name> Serialize for Agent<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let version_2 = || SavedAgent::V2 {
            state: ByName(self.state()),
            timer: self.elapsed(0, None),
            memory: self.memory().cloned().map(Box::new),
        };
        self.version_1().unwrap_or_else(version_2).serialize(serializer)
    }
}

impl<'de, S: Name> Deserialize<'de> for Agent<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::load(SavedAgent::deserialize(deserializer)?).map_err(D::Error::custom)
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
struct ChangeV1<S, E, G> {
    from: ByName<S>,
    to: ByName<S>,
    target: SavedTarget<S>,
    on: Option<ByName<E>>,
    when: Set<G>,
    unless: Set<G>,
    after: f32,
    weight: Option<f32>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "S: Name, E: Name, G: Name, B: Blackboard")]
enum SavedChange<S, E, G, B> {
    V1(ChangeV1<S, E, G>),
    V2 { change: ChangeV1<S, E, G>, comparisons: ArrayVec<(Comparison<B>, bool), MAX_COMPARISONS> },
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Serialize for Change<S, E, G, B> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let Transition { target, on, when, unless, comparisons, after, weight } = self.transition;
        let target = match target {
            Target::To(state) => SavedTarget::To(ByName(state)),
            Target::Push(state) => SavedTarget::Push(ByName(state)),
            Target::Pop => SavedTarget::Pop,
            Target::Stay => SavedTarget::Stay,
        };
        let on = on.map(ByName);
        let change = ChangeV1 {
            from: ByName(self.from),
            to: ByName(self.to),
            target,
            on,
            when,
            unless,
            after,
            weight,
        };
        let comparisons = ArrayVec::from_iter(comparisons.iter());
        let saved = if comparisons.is_empty() {
            SavedChange::V1(change)
        } else {
            SavedChange::V2 { change, comparisons }
        };
        saved.serialize(serializer)
    }
}

impl<'de, S: Name, E: Name, G: Name, B: Blackboard> Deserialize<'de> for Change<S, E, G, B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (change, saved_comparisons) = match SavedChange::deserialize(deserializer)? {
            SavedChange::V1(change) => (change, ArrayVec::new()),
            SavedChange::V2 { change, comparisons } => (change, comparisons),
        };
        let ChangeV1 { from, to, target, on, when, unless, after, weight } = change;
        let target = match target {
            SavedTarget::To(state) => Target::To(state.0),
            SavedTarget::Push(state) => Target::Push(state.0),
            SavedTarget::Pop => Target::Pop,
            SavedTarget::Stay => Target::Stay,
        };
        let mut comparisons = Comparisons::NONE;
        for (comparison, expected) in saved_comparisons {
            comparisons = comparisons.with(comparison, expected);
        }
        let transition =
            Transition { target, on: on.map(|on| on.0), when, unless, comparisons, after, weight };
        Ok(Self { from: from.0, to: to.0, transition })
    }
}
