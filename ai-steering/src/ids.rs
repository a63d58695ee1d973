//! Generational ids for the members of a flock or crowd, whose storage order changes.

use std::fmt;

use crate::Error;
use crate::error::at_most;

/// The maximum number of members in one flock or crowd.
const MAX_MEMBERS: usize = 1 << 26;
const VACANT: u32 = u32::MAX;

/// A handle to one member of a flock or crowd.
///
/// After the member is removed, the id is invalid, even if a new member reuses its slot. Use an id
/// only with the flock or crowd that returned it, or with a clone or save of that one.
#[doc(alias = "Handle")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Id {
    slot: u32,
    generation: u32,
}

impl Id {
    /// A small index that no other current member has. Use it to index your own arrays.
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

/// A slot map: it maps ids to indices in a dense list, and back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ids {
    slots: Vec<Slot>,
    /// The vacant slots, in reverse order of reuse.
    free: Vec<u32>,
    /// The slot of the member at each index.
    owners: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    generation: u32,
    /// The member's index in the dense list, or [`VACANT`].
    index: u32,
}

/// Like `Vec::push`, but grows by a quarter instead of doubling, to save memory in a large flock.
pub(crate) fn push<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(list.len() / 4 + 8);
    }
    list.push(item);
}

/// Like `Vec::resize`, but reserves only an eighth more than it needs.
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
            push(&mut self.slots, Slot { generation: 0, index: VACANT });
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize].index = self.len() as u32;
        push(&mut self.owners, slot);
        Ok(self.id_at(self.len() - 1))
    }

    /// Frees an id. The caller must `swap_remove` the returned index from its own lists.
    pub fn remove(&mut self, id: Id) -> Option<usize> {
        let index = self.index_of(id)?;
        self.owners.swap_remove(index);
        if let Some(&moved) = self.owners.get(index) {
            self.slots[moved as usize].index = index as u32;
        }
        self.slots[id.slot()] = Slot { generation: id.generation.wrapping_add(1), index: VACANT };
        self.free.push(id.slot);
        Some(index)
    }

    #[inline]
    pub fn index_of(&self, id: Id) -> Option<usize> {
        let &Slot { generation, index } = self.slots.get(id.slot())?;
        (generation == id.generation && index != VACANT).then_some(index as usize)
    }

    #[inline]
    pub fn id_at(&self, index: usize) -> Id {
        let slot = self.owners[index];
        Id { slot, generation: self.slots[slot as usize].generation }
    }

    /// Every id with its index, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = (Id, usize)> + '_ {
        let occupied = (0..).zip(&self.slots).filter(|(_, entry)| entry.index != VACANT);
        occupied
            .map(|(slot, entry)| (Id { slot, generation: entry.generation }, entry.index as usize))
    }

    /// Updates the map after the list is permuted so that index `i` holds the former `order[i]`.
    pub fn reorder(&mut self, order: &[u32], scratch: &mut Vec<u32>) {
        resize(scratch, order.len(), 0);
        for (index, (slot, &old)) in (0..).zip(scratch.iter_mut().zip(order)) {
            *slot = self.owners[old as usize];
            self.slots[*slot as usize].index = index;
        }
        self.owners.copy_from_slice(scratch);
    }

    /// The ids that new members will get, in reverse order.
    #[cfg(feature = "serde")]
    pub fn vacant(&self) -> Vec<Id> {
        let id = |&slot: &u32| Id { slot, generation: self.slots[slot as usize].generation };
        self.free.iter().map(id).collect()
    }

    /// Rebuilds the map from the members' ids, in order, and the vacant ones.
    #[cfg(feature = "serde")]
    pub fn restore(present: &[Id], vacant: &[Id]) -> Result<Self, Error> {
        at_most("members", present.len() + vacant.len(), MAX_MEMBERS)?;
        let mut slots = vec![None; present.len() + vacant.len()];
        for (id, index) in present.iter().zip(0..).chain(vacant.iter().map(|id| (id, VACANT))) {
            match slots.get_mut(id.slot()) {
                Some(slot @ None) => *slot = Some(Slot { generation: id.generation, index }),
                _ => return Err(Error::Save("an id is repeated or out of range")),
            }
        }
        let owners = present.iter().map(|id| id.slot).collect();
        let free = vacant.iter().map(|id| id.slot).collect();
        Ok(Self { slots: slots.into_iter().flatten().collect(), free, owners })
    }
}
