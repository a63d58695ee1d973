//! The open list: a bucket queue in front of a binary heap.
//!
//! Entries come out in exactly the order of a binary heap. In A* the `f` values rise slowly, so
//! most new entries are only a little above the current minimum. Those entries wait unsorted in a
//! ring of narrow buckets. A bucket moves into the heap only when it is next. By then many of its
//! entries are stale and can be dropped, so the heap stays small.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The buckets in the ring: one for each bit of [`OpenList::occupied`].
const BUCKETS: u64 = 64;
/// The ring then spans 4, and one step on a uniform-cost grid raises `f` by at most 2√2.
const DEFAULT_BUCKETS_PER_UNIT: f64 = 16.0;
/// Ends a linked list.
const END: u32 = u32::MAX;

/// A node's sort key: `f` in the top 64 bits, then `h`, then the node's number.
///
/// Non-negative floats sort as their bits do, so one integer comparison orders two entries. No two
/// live entries are equal. The order of expansion is therefore independent of the list's layout,
/// and a loaded search continues exactly as the original does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u128);

impl Entry {
    /// Sorts after every real entry.
    const NONE: Self = Self(u128::MAX);

    #[inline]
    pub fn new(f_cost: f64, heuristic: f32, node: u32) -> Self {
        let low = u64::from(heuristic.to_bits()) << 32 | u64::from(node);
        Self(u128::from(f_cost.to_bits()) << 64 | u128::from(low))
    }

    #[inline]
    pub fn f_cost(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    #[cfg(feature = "serde")]
    pub fn heuristic(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline]
    pub fn node(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    fn bucket(self, buckets_per_unit: f64) -> u64 {
        ((self.f_cost() * buckets_per_unit) as u32).into()
    }
}

/// An element of a bucket's linked list, or of the free list.
#[derive(Clone, Copy, Debug)]
struct Slot {
    entry: Entry,
    next: u32,
}

#[derive(Clone, Debug)]
pub(super) struct OpenList {
    /// The entries of the current bucket, and those too far ahead for the ring.
    heap: BinaryHeap<Reverse<Entry>>,
    /// The best entry for the heap since the last pop. It is often popped next, and then it never
    /// enters the heap.
    pending: Entry,
    buckets_per_unit: f64,
    current_bucket: u64,
    /// For each of the next 63 buckets, by its number modulo 64: whether it has a list, and the
    /// first slot of that list.
    occupied: u64,
    heads: [u32; BUCKETS as usize],
    /// The storage of every list.
    slots: Vec<Slot>,
    first_free: u32,
}

impl Default for OpenList {
    fn default() -> Self {
        Self {
            heap: BinaryHeap::new(),
            pending: Entry::NONE,
            buckets_per_unit: DEFAULT_BUCKETS_PER_UNIT,
            current_bucket: 0,
            occupied: 0,
            heads: [END; BUCKETS as usize],
            slots: Vec::new(),
            first_free: END,
        }
    }
}

impl OpenList {
    pub fn clear(&mut self) {
        self.heap.clear();
        self.slots.clear();
        self.pending = Entry::NONE;
        self.current_bucket = 0;
        self.occupied = 0;
        self.first_free = END;
    }

    /// Sets the range of `f` that the ring covers. The list must be empty.
    pub fn set_span(&mut self, span: f64) {
        self.buckets_per_unit = BUCKETS as f64 / span;
    }

    pub fn is_empty(&self) -> bool {
        self.occupied == 0 && self.pending == Entry::NONE && self.heap.is_empty()
    }

    pub fn reserve(&mut self, entries: usize) {
        self.heap.reserve(entries);
        self.slots.reserve(entries);
    }

    #[inline]
    pub fn push(&mut self, entry: Entry) {
        let bucket = entry.bucket(self.buckets_per_unit);
        if (1..BUCKETS).contains(&bucket.wrapping_sub(self.current_bucket)) {
            let slot = Slot { entry, next: self.head(bucket) };
            let mut index = self.first_free;
            if let Some(free) = self.slots.get_mut(index as usize) {
                self.first_free = free.next;
                *free = slot;
            } else {
                index = self.slots.len() as u32;
                self.slots.push(slot);
            }
            self.heads[(bucket % BUCKETS) as usize] = index;
            self.occupied |= 1 << (bucket % BUCKETS);
        } else if self.pending == Entry::NONE {
            self.pending = entry;
        } else {
            self.heap.push(Reverse(entry.max(self.pending)));
            self.pending = entry.min(self.pending);
        }
    }

    /// Removes the lowest entry that `is_live`. A stale entry must never become live again.
    #[inline(always)]
    pub fn pop(&mut self, is_live: impl Fn(Entry) -> bool) -> Option<Entry> {
        loop {
            let top = self.heap.peek().map_or(Entry::NONE, |top| top.0);
            let best = top.min(self.pending);
            // Rotating the current bucket to bit 0 makes the lowest set bit the next occupied one.
            let rotated = self.occupied.rotate_right((self.current_bucket % BUCKETS) as u32);
            let next_bucket = self.current_bucket + u64::from(rotated.trailing_zeros());
            if self.occupied != 0
                && (best == Entry::NONE || best.bucket(self.buckets_per_unit) >= next_bucket)
            {
                self.move_to_heap(next_bucket, &is_live);
                continue;
            }
            if best == Entry::NONE {
                return None;
            } else if best == self.pending {
                self.pending = Entry::NONE;
            } else if self.pending == Entry::NONE {
                self.heap.pop();
            } else if let Some(mut top) = self.heap.peek_mut() {
                // Replacing the top does a pop and a push in one sift.
                top.0 = std::mem::replace(&mut self.pending, Entry::NONE);
            }
            self.current_bucket = self.current_bucket.max(best.bucket(self.buckets_per_unit));
            if is_live(best) {
                return Some(best);
            }
        }
    }

    /// Every entry, live or stale, in no particular order.
    pub fn entries(&self) -> impl Iterator<Item = Entry> + '_ {
        let slot = |index: u32| self.slots.get(index as usize);
        let list =
            move |bucket| std::iter::successors(slot(self.head(bucket)), move |s| slot(s.next));
        let in_ring = (0..BUCKETS).flat_map(list).map(|slot| slot.entry);
        let pending = Some(self.pending).filter(|&pending| pending != Entry::NONE);
        in_ring.chain(self.heap.iter().map(|entry| entry.0)).chain(pending)
    }

    #[inline]
    fn head(&self, bucket: u64) -> u32 {
        let index = bucket % BUCKETS;
        if self.occupied >> index & 1 == 1 { self.heads[index as usize] } else { END }
    }

    /// Makes `bucket` the current one, and returns its slots to the free list.
    fn move_to_heap(&mut self, bucket: u64, is_live: impl Fn(Entry) -> bool) {
        let mut index = self.head(bucket);
        while let Some(slot) = self.slots.get_mut(index as usize) {
            if is_live(slot.entry) {
                self.heap.push(Reverse(slot.entry));
            }
            let next = slot.next;
            slot.next = self.first_free;
            self.first_free = index;
            index = next;
        }
        self.occupied &= !(1 << (bucket % BUCKETS));
        self.current_bucket = bucket;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// `Some` pushes an entry relative to the last popped `f`, and `None` pops one.
        #[test]
        fn equals_a_binary_heap(offsets: Vec<Option<i8>>, start in 0.0..3e8) {
            let mut list = OpenList::default();
            let mut heap = BinaryHeap::new();
            let mut last = start;
            for (node, offset) in (0..).zip(offsets.iter().chain(&[None; 256])) {
                if let Some(offset) = offset {
                    let entry = Entry::new(f64::abs(last + f64::from(*offset) / 25.0), 0.0, node);
                    list.push(entry);
                    heap.push(Reverse(entry));
                } else {
                    let popped = list.pop(|_| true);
                    assert_eq!(popped, heap.pop().map(|top| top.0));
                    last = popped.map_or(last, Entry::f_cost);
                }
            }
        }
    }
}
