//! The hall of fame's records, sorted by cost and indexed by their distance from a pivot.
//!
//! By the triangle inequality, two genomes within d of each other differ by at most d in their
//! distance from the pivot. A search therefore reads only one shell around the pivot. The pivot
//! moves to follow the offered genomes, which keeps that shell nearly empty. It affects only speed,
//! so it is not saved.

use std::collections::BTreeSet;

use super::Record;
use crate::cost::Cost;

/// Added to a shell's thickness, so that rounding cannot hide a record.
const SLACK: f64 = 1e-9;

#[derive(Clone, Debug)]
struct Entry<G> {
    record: Record<G>,
    /// Of records with equal costs, the one with the lower number comes first.
    number: u64,
    /// The distance from the pivot. It is a `Cost` only for that type's total order.
    radius: Cost,
}

/// The records. Each has a slot, which changes only when another record is removed.
#[derive(Clone, Debug)]
pub(super) struct Records<G> {
    entries: Vec<Entry<G>>,
    /// Cost, number and slot.
    ranking: BTreeSet<(Cost, u64, usize)>,
    /// Radius and slot.
    shells: BTreeSet<(Cost, usize)>,
    pivot: Option<G>,
    numbers: u64,
    /// How many records have been looked at since the pivot was chosen.
    visits: usize,
}

impl<G> FromIterator<Record<G>> for Records<G> {
    fn from_iter<I: IntoIterator<Item = Record<G>>>(list: I) -> Self {
        let mut records = Self {
            entries: Vec::new(),
            ranking: BTreeSet::new(),
            shells: BTreeSet::new(),
            pivot: None,
            numbers: 0,
            visits: 0,
        };
        for record in list {
            records.insert(record, Cost::FAILED);
        }
        records
    }
}

impl<G> Records<G> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, slot: usize) -> &Record<G> {
        &self.entries[slot].record
    }

    /// The slots, the best record's first.
    pub fn ranked(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + '_ {
        self.ranking.iter().map(|&(_, _, slot)| slot)
    }

    /// The records, the best first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Record<G>> {
        self.ranked().map(|slot| self.get(slot))
    }

    pub fn insert(&mut self, record: Record<G>, radius: Cost) {
        self.entries.push(Entry { record, number: self.numbers, radius });
        self.numbers += 1;
        self.link(self.entries.len() - 1);
    }

    /// Removes a record. The one in the last slot takes its slot.
    pub fn remove(&mut self, slot: usize) -> Record<G> {
        let last = self.entries.len() - 1;
        self.unlink(slot);
        self.unlink(last);
        let entry = self.entries.swap_remove(slot);
        if slot < last {
            self.link(slot);
        }
        entry.record
    }

    fn link(&mut self, slot: usize) {
        let entry = &self.entries[slot];
        self.ranking.insert((entry.record.cost, entry.number, slot));
        self.shells.insert((entry.radius, slot));
    }

    fn unlink(&mut self, slot: usize) {
        let entry = &self.entries[slot];
        self.ranking.remove(&(entry.record.cost, entry.number, slot));
        self.shells.remove(&(entry.radius, slot));
    }

    /// Calls `visit` with each record whose radius is within `range` of `radius`, until it returns
    /// true, and returns that record's slot.
    pub fn find(
        &mut self,
        radius: Cost,
        range: f64,
        mut visit: impl FnMut(usize, &Record<G>) -> bool,
    ) -> Option<usize> {
        if !range.is_finite() {
            return (0..self.len()).find(|&slot| visit(slot, self.get(slot)));
        }
        let [inner, outer] =
            [-1.0, 1.0].map(|side| Cost::new(radius.get() + side * (range + SLACK)));
        let mut slots = self.shells.range((inner, 0)..=(outer, usize::MAX)).map(|&(_, slot)| slot);
        slots.find(|&slot| {
            self.visits += 1;
            visit(slot, &self.entries[slot].record)
        })
    }
}

impl<G: Clone> Records<G> {
    /// A genome's distance from the pivot. The genome first becomes the pivot if searches have cost
    /// many times as much as re-indexing.
    pub fn radius(&mut self, distance: impl Fn(&G, &G) -> f64, genome: &G) -> Cost {
        if self.visits > 16 * self.len() + 64 {
            self.pivot = None;
        }
        let pivot = self.pivot.get_or_insert_with(|| {
            for entry in &mut self.entries {
                entry.radius = Cost::new(distance(genome, &entry.record.genome));
            }
            self.shells = self.entries.iter().map(|entry| entry.radius).zip(0..).collect();
            self.visits = 0;
            genome.clone()
        });
        Cost::new(distance(pivot, genome))
    }
}

/// Records are saved as a list, the best first.
#[cfg(feature = "serde")]
impl<G: serde::Serialize> serde::Serialize for Records<G> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[cfg(feature = "serde")]
impl<'de, G: serde::Deserialize<'de>> serde::Deserialize<'de> for Records<G> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<Record<G>>::deserialize(deserializer).map(Self::from_iter)
    }
}
