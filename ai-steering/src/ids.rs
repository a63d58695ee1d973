//! Stable names for the members of a flock or a crowd, which are stored in a changing order.

use std::fmt;

use crate::Error;
use crate::error::at_most;

/// The most members of one flock or crowd.
const MAX_MEMBERS: usize = 1 << 26;
const VACANT: u32 = u32::MAX;

/// Names one member of the flock or crowd that gave it out. Once that member is removed the id
/// names nobody, even when another takes its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Id {
    slot: u32,
    generation: u32,
}

impl Id {
    /// A small number that no other present member has, for indexing data of your own.
    #[inline]
    pub fn slot(self) -> usize {
        self.slot as usize
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "member {}.{}", self.slot, self.generation)
    }
}

/// Maps ids to places in a list with no gaps, and back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ids {
    /// Each slot's generation, and its member's place.
    slots: Vec<(u32, u32)>,
    free: Vec<u32>,
    /// Each place's slot.
    owners: Vec<u32>,
}

/// Pushes, growing by a quarter and not by double, so that a large flock wastes little memory.
pub(crate) fn push<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(list.len() / 4 + 8);
    }
    list.push(item);
}

/// Sets the length of a working list, with the same thrift as [`push`].
pub(crate) fn resize<T: Clone>(list: &mut Vec<T>, length: usize, item: T) {
    if length > list.capacity() {
        list.reserve_exact(length + length / 8 - list.len());
    }
    list.resize(length, item);
}

impl Ids {
    pub fn len(&self) -> usize {
        self.owners.len()
    }

    /// The id of a new member at the end of the list.
    pub fn add(&mut self) -> Result<Id, Error> {
        at_most("members", self.len() + 1, MAX_MEMBERS)?;
        let slot = self.free.pop().unwrap_or_else(|| {
            push(&mut self.slots, (0, VACANT));
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize].1 = self.len() as u32;
        push(&mut self.owners, slot);
        Ok(self.at(self.len() - 1))
    }

    /// Frees an id. The caller must `swap_remove` the place that is returned.
    pub fn remove(&mut self, id: Id) -> Option<usize> {
        let place = self.place(id)?;
        self.owners.swap_remove(place);
        if let Some(&moved) = self.owners.get(place) {
            self.slots[moved as usize].1 = place as u32;
        }
        self.slots[id.slot()] = (id.generation.wrapping_add(1), VACANT);
        self.free.push(id.slot);
        Some(place)
    }

    #[inline]
    pub fn place(&self, id: Id) -> Option<usize> {
        let &(generation, place) = self.slots.get(id.slot())?;
        (generation == id.generation && place != VACANT).then_some(place as usize)
    }

    #[inline]
    pub fn at(&self, place: usize) -> Id {
        let slot = self.owners[place];
        Id { slot, generation: self.slots[slot as usize].0 }
    }

    /// Every id with its place, by slot.
    pub fn iter(&self) -> impl Iterator<Item = (Id, usize)> + '_ {
        let present = (0..).zip(&self.slots).filter(|(_, entry)| entry.1 != VACANT);
        present.map(|(slot, &(generation, place))| (Id { slot, generation }, place as usize))
    }

    /// Follows the list when place `i` takes what was at `order[i]`.
    pub fn reorder(&mut self, order: &[u32], spare: &mut Vec<u32>) {
        resize(spare, order.len(), 0);
        for (place, (slot, &old)) in (0..).zip(spare.iter_mut().zip(order)) {
            *slot = self.owners[old as usize];
            self.slots[*slot as usize].1 = place;
        }
        self.owners.copy_from_slice(spare);
    }

    /// The ids that will be given out next, last first.
    #[cfg(feature = "serde")]
    pub fn vacant(&self) -> Vec<Id> {
        let id = |&slot: &u32| Id { slot, generation: self.slots[slot as usize].0 };
        self.free.iter().map(id).collect()
    }

    /// Rebuilds the map from the members' ids, in order, and the vacant ones.
    #[cfg(feature = "serde")]
    pub fn restore(present: &[Id], vacant: &[Id]) -> Result<Self, Error> {
        at_most("members", present.len() + vacant.len(), MAX_MEMBERS)?;
        let mut slots = vec![None; present.len() + vacant.len()];
        for (id, place) in present.iter().zip(0..).chain(vacant.iter().map(|id| (id, VACANT))) {
            match slots.get_mut(id.slot()) {
                Some(slot @ None) => *slot = Some((id.generation, place)),
                _ => return Err(Error::Save("an id is repeated or out of range")),
            }
        }
        let [owners, free] = [present, vacant].map(|ids| ids.iter().map(|id| id.slot).collect());
        Ok(Self { slots: slots.into_iter().flatten().collect(), free, owners })
    }
}
