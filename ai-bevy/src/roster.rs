//! The link between entities and the members of a manager, such as a flock.
//!
//! Each tick compares the manager's members with the entities that have the component. Unlike hooks
//! and change detection, that comparison has no history. It is still right after a rollback, a load,
//! a change of level or a pause, and it adds and removes members in the order of their ids.

use bevy_ecs::prelude::*;

use crate::StableId;

/// One entity's member, and the data `M` that is kept about it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Entry<M> {
    pub id: StableId,
    /// Found again on every tick, because loading or restoring can change it.
    #[cfg_attr(feature = "serde", serde(skip, default = "no_entity"))]
    pub entity: Entity,
    pub member: M,
}

#[cfg(feature = "serde")]
fn no_entity() -> Entity {
    Entity::PLACEHOLDER
}

/// The members of one manager, sorted by id.
#[derive(Clone, Debug)]
pub(crate) struct Roster<M> {
    entries: Vec<Entry<M>>,
}

impl<M> Default for Roster<M> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

/// The entities that have no member yet, sorted by id. It is kept between ticks for its memory.
#[derive(Debug, Default)]
pub(crate) struct Newcomers(Vec<(StableId, Entity)>);

/// Finds the entry of the agent in a manager's slot, because events name agents and not entities.
#[derive(Debug, Default)]
pub(crate) struct BySlot(Vec<usize>);

impl BySlot {
    /// Call it after [`Roster::pair`], which drops members whose slots are out of range.
    pub fn refill<M>(&mut self, roster: &Roster<M>, slot: impl Fn(&M) -> usize) {
        for (index, entry) in roster.entries.iter().enumerate() {
            let slot = slot(&entry.member);
            if self.0.len() <= slot {
                self.0.resize(slot + 1, 0);
            }
            self.0[slot] = index;
        }
    }

    /// An index into the entries. It is stale if the slot has no entry, so compare the ids.
    pub fn index(&self, slot: usize) -> Option<usize> {
        self.0.get(slot).copied()
    }
}

impl<M> Roster<M> {
    /// Pairs the members with the `present` entities, and lists the other entities in `newcomers`.
    ///
    /// `keep` is called for each member, with whether its entity is present. It takes an absent
    /// member out of the manager, and returns whether the manager still has the member.
    pub fn pair<'a>(
        &mut self,
        present: impl IntoIterator<Item = (Entity, &'a StableId)>,
        Newcomers(list): &mut Newcomers,
        mut keep: impl FnMut(&Entry<M>, bool) -> bool,
    ) {
        list.clear();
        list.extend(present.into_iter().map(|(entity, &id)| (id, entity)));
        list.sort_unstable();

        // Both lists are sorted, so one pass merges them.
        let mut next = 0;
        self.entries.retain_mut(|entry| {
            while list.get(next).is_some_and(|&(id, _)| id < entry.id) {
                next += 1;
            }
            let found = list.get_mut(next).filter(|(id, _)| *id == entry.id);
            let is_kept = keep(entry, found.is_some());
            let Some((_, entity)) = found.filter(|_| is_kept) else { return false };
            entry.entity = std::mem::replace(entity, Entity::PLACEHOLDER);
            true
        });
        list.retain(|&(_, entity)| entity != Entity::PLACEHOLDER);
    }

    /// Gives each newcomer the member that `add` makes. One that is refused is offered again on the
    /// next tick.
    pub fn admit(&mut self, newcomers: &Newcomers, mut add: impl FnMut(Entity) -> Option<M>) {
        let before = self.entries.len();
        for &(id, entity) in &newcomers.0 {
            self.entries.extend(add(entity).map(|member| Entry { id, entity, member }));
        }
        if self.entries.len() > before {
            self.entries.sort_unstable_by_key(|entry| entry.id);
        }
    }

    pub fn get(&self, id: StableId) -> Option<&M> {
        let index = self.entries.binary_search_by_key(&id, |entry| entry.id).ok()?;
        Some(&self.entries[index].member)
    }

    pub fn entries(&self) -> &[Entry<M>] {
        &self.entries
    }

    pub fn entries_mut(&mut self) -> &mut [Entry<M>] {
        &mut self.entries
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Entry, Roster};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<List> {
        V1(List),
    }

    impl<M: Serialize> Serialize for Roster<M> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved::V1(&self.entries).serialize(serializer)
        }
    }

    impl<'de, M: Deserialize<'de>> Deserialize<'de> for Roster<M> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::V1(entries) = Saved::<Vec<Entry<M>>>::deserialize(deserializer)?;
            if !entries.is_sorted_by(|a, b| a.id < b.id) {
                return Err(D::Error::custom("cannot load: stable ids are repeated or unsorted"));
            }
            Ok(Self { entries })
        }
    }
}
