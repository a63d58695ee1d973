//! A bucket queue for Dijkstra's algorithm (Dial, "Algorithm 360", 1969).
//!
//! Each bucket covers a range of costs as wide as the cheapest step. No cell can then improve
//! another cell in the same bucket, so a bucket needs no sorting. The next few buckets form a ring,
//! and more distant entries wait in a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Cell;

/// The number of buckets in the ring. Terrain up to about eleven times the cheapest cost stays out
/// of the heap.
const RING: usize = 16;

/// A cell whose cost has fallen, and whose neighbours are still to be relaxed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Entry {
    /// The bits of the cost.
    pub cost: u64,
    pub cell: [i16; 2],
    /// The step by which the cell was reached, or `NO_STEP`.
    #[cfg_attr(feature = "serde", serde(rename = "came"))]
    pub incoming: u8,
}

impl Entry {
    #[inline]
    pub fn new(cost: f64, cell: Cell, incoming: usize) -> Self {
        Self {
            cost: cost.to_bits(),
            cell: [cell.x as i16, cell.y as i16],
            incoming: incoming as u8,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct BucketQueue {
    /// The number of the bucket that is being emptied.
    pub current: u64,
    /// Buckets per unit of cost.
    per_unit: f64,
    ring: [Vec<Entry>; RING],
    far: BinaryHeap<Reverse<Entry>>,
}

impl BucketQueue {
    /// Empties the queue, for a search in which no step costs less than `min_cost`.
    pub fn reset(&mut self, min_cost: f32) {
        for bucket in &mut self.ring {
            bucket.clear();
        }
        self.far.clear();
        self.current = 0;
        self.per_unit = 1.0 / f64::from(min_cost);
    }

    /// Makes room for a search over this many cells.
    pub fn reserve(&mut self, cells: usize) {
        for bucket in &mut self.ring {
            bucket.reserve(cells / RING);
        }
        self.far.reserve(cells / 2);
    }

    pub fn is_empty(&self) -> bool {
        self.far.is_empty() && self.ring.iter().all(Vec::is_empty)
    }

    #[inline]
    fn bucket(&self, entry: Entry) -> u64 {
        // Converting to a signed integer is one instruction on x86-64, and to an unsigned one is
        // several.
        (f64::from_bits(entry.cost) * self.per_unit) as i64 as u64
    }

    #[inline]
    pub fn push(&mut self, entry: Entry) {
        let bucket = self.bucket(entry).max(self.current);
        if bucket - self.current < RING as u64 {
            self.ring[bucket as usize % RING].push(entry);
        } else {
            self.far.push(Reverse(entry));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Entry> {
        if self.ring[self.current as usize % RING].is_empty() {
            self.advance()?;
        }
        self.ring[self.current as usize % RING].pop()
    }

    /// Moves to the next bucket that has an entry, if there is one.
    #[inline(never)]
    fn advance(&mut self) -> Option<()> {
        let waiting = |&bucket: &u64| !self.ring[bucket as usize % RING].is_empty();
        let near = (0..RING as u64).map(|ahead| self.current.saturating_add(ahead)).find(waiting);
        self.current = near.or_else(|| self.far.peek().map(|top| self.bucket(top.0)))?;
        while let Some(&Reverse(entry)) = self.far.peek()
            && self.bucket(entry).saturating_sub(self.current) < RING as u64
        {
            self.far.pop();
            self.push(entry);
        }
        Some(())
    }

    /// The entries, in an order that rebuilds the same queue when they are pushed again.
    #[cfg(feature = "serde")]
    pub fn entries(&self) -> Vec<Entry> {
        let far = self.far.clone().into_sorted_vec();
        self.ring.iter().flatten().copied().chain(far.into_iter().map(|entry| entry.0)).collect()
    }
}
